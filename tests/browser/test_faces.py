"""Choosing and dropping a portrait, and the names on the map."""

from playwright.sync_api import expect

from tests.formats.maps.files import picture

FACE = {"name": "face.png", "mimeType": "image/png", "buffer": picture()}


def drop(seat, point):
    """Drops a picture on whatever is at a point of the screen."""
    script = """([[x, y], bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "face.png", { type: "image/png" }));
        for (const type of ["dragover", "drop"])
            document.elementFromPoint(x, y).dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true }));
    }"""
    seat.page.evaluate(script, [point, list(FACE["buffer"])])


def test_a_player_chooses_and_drops_portraits_and_names_give_way_to_tokens(room):
    player = room.player(room.server.demo("tavern")["sides"]["Adventurers"])
    with player.page.expect_file_chooser() as chooser:
        player["#card .choose-portrait"].press("Enter")
    chooser.value.set_files(FACE)
    expect(player.token("Fighter").locator(".portrait")).to_be_visible()
    expect(player["#queue .portrait, #card .portrait"]).to_have_count(2)

    drop(player, player.cell(8, 18))
    expect(player.token("Ranger").locator(".portrait")).to_be_visible()
    drop(player, player.cell(22, 14))
    expect(player["#upload .reason"]).to_contain_text("Doorman is not yours")
    player["#upload button"].click()
    drop(player, player.cell(15, 18))
    expect(player["#upload .reason"]).to_contain_text("one of your units")
    player["#upload button"].click()

    expect(player.token("Priest")).to_have_attribute("data-named", "below")
    player.moves_to(7, 16)
    expect(player.token("Priest")).to_have_attribute("data-named", "above")


def test_a_picture_dropped_on_a_library_unit_is_its_portrait(room):
    gm = room.gm(room.server.demo("tavern"))
    gm.page.goto(f"{room.url}/library/freeform/new/unit/")
    gm.page.get_by_label("Name", exact=True).fill("Portrayed")
    gm.click("Save")
    row = gm[".library li"].filter(has_text="Portrayed")
    box = row.bounding_box()
    drop(gm, (box["x"] + box["width"] / 2, box["y"] + 10))
    expect(row.locator(".portrait")).to_be_visible()
    row.get_by_role("button", name="Delete").click()
