import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE
from tests.formats.maps.files import as_file, cottage, picture, town

DRAG = """([name, bytes, type]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector("main").dispatchEvent(event);
}"""


def drop(seat, name, data):
    seat.page.wait_for_load_state()
    seat.page.evaluate(DRAG, [name, list(data), "dragover"])
    expect(seat["#upload .invitation"]).to_be_visible()
    seat.page.evaluate(DRAG, [name, list(data), "drop"])


def choose(seat, button, name, data):
    with seat.page.expect_file_chooser() as chooser:
        seat.click(button)
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def box_of(seat):
    return [float(seat["#paper image"].get_attribute(name)) for name in ("x", "y", "width", "height")]


def test_a_dropped_map_is_previewed_and_opens_with_its_walls_on_its_picture(room, links):
    gm = room.signed_in(links["sign_in"])
    drop(gm, "cut.dd2vtt", as_file(cottage())[:-9])
    expect(gm.page.get_by_role("alert")).to_contain_text("cut short")
    gm.click("Close")

    drop(gm, "old_mill.dd2vtt", as_file(cottage()))
    expect(gm["#preview"]).to_contain_text("1 window")
    gm.page.get_by_label("Openings that let light through").select_option("Open doors")
    gm.page.get_by_label("One square is").fill("2")
    expect(gm["#preview"]).to_contain_text("8 × 6 cells of 2 m")
    expect(gm["#preview"]).to_contain_text("2 doors")
    gm.click("Import")

    expect(gm.live()["h1"]).to_have_text("Old mill")
    assert box_of(gm) == [0, 0, 16, 12]
    expect(gm['.wall[data-points="6,2 2,2 2,8 6,8"]']).to_be_visible()
    assert gm.page.request.get(room.url + gm["#paper image"].get_attribute("href")).ok


def test_a_part_of_a_town_is_picked_by_a_tap_on_a_phone(room, links):
    gm = room.signed_in(links["sign_in"], PHONE)
    choose(gm, "Import a map or battle", "town.json", as_file(town(houses=[(0, 0), (0, 20), (300, 300)])))
    expect(gm["#preview"]).to_contain_text("3 buildings")
    gm[".overview svg"].tap(position={"x": 20, "y": 160})
    expect(gm["#preview"]).to_contain_text("2 buildings")
    assert gm.page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_picture_is_added_aligned_and_removed_while_a_spectator_watches(room, links):
    gm, watcher = room.gm(links), room.spectator(links["spectator"])
    gm.tab("Settings")
    choose(gm, "Add a picture", "inn.png", picture((400, 200)))
    expect(watcher["#paper image"]).to_be_visible()
    _x, _y, width, _height = box_of(watcher)

    gm.page.get_by_text("Align by two points").click()
    expect(gm["#map"]).to_have_attribute("data-tool", "align")
    gm.page.mouse.click(*gm.point(4, 4))
    gm.page.mouse.click(*gm.point(14, 4))
    expect(gm["#sketch circle"]).to_have_count(2)
    gm.page.keyboard.type("5 m")
    gm.presses("Align")
    assert box_of(watcher.caught_up())[:3] == pytest.approx([2, 2, width / 2], abs=0.1)
    expect(gm["#map"]).to_have_attribute("data-tool", "play")

    gm.presses("Remove the picture")
    expect(watcher["#paper image"]).to_have_count(0)
    gm.presses("Undo")
    assert box_of(watcher.caught_up())[2] == pytest.approx(width / 2, abs=0.1)


def test_floors_are_chosen_together_given_levels_and_joined_by_another(room, links):
    gm = room.signed_in(links["sign_in"])
    floor = {"mimeType": "application/octet-stream", "buffer": as_file(cottage())}
    with gm.page.expect_file_chooser() as chooser:
        gm.click("Import a map or battle")
    chooser.value.set_files([{"name": f"mill_{name}.dd2vtt", **floor} for name in ("upstairs", "ground")])
    expect(gm[".sketches figcaption"]).to_have_text(["Ground", "Upper floor 1"])
    gm.page.get_by_label("One square is").fill("2")

    drop(gm, "mill_store.dd2vtt", floor["buffer"])
    gm.page.get_by_label("mill_store").select_option("Cellar 1")
    gm.page.get_by_label("mill_upstairs").select_option("Upper floor 1")
    expect(gm[".sketches figcaption"]).to_have_text(["Cellar 1", "Ground", "Upper floor 1"])
    gm.click("Import")
    expect(gm.live()["h1"]).to_have_text("Mill")
    assert box_of(gm) == [0, 0, 16, 12]
