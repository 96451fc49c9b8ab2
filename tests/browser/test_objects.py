from playwright.sync_api import expect

from tests.browser.seats import PHONE


def stall(gm):
    prop = next(each for each in gm.state()["plan"]["props"] if each["drawing"] == "stall")
    return (*prop["points"][0], prop["length_cells"], prop["width_cells"], prop["degrees"])


def middle_of(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_an_object_is_chosen_by_sight_sized_and_turned(room, server):
    gm = room.gm(server.demo("tavern"))
    gm.tab("Draw")
    gm.click("Object")
    gm.page.get_by_role("radio", name="Stall").check()
    gm.does(lambda: gm.page.mouse.click(*gm.point(33.1, 15.9)))
    assert stall(gm) == (33, 16, 2, 2, 0)
    expect(gm.page.get_by_role("radio", name="Stall")).to_be_checked()
    expect(gm["#tool-object [name=length_cells]"]).to_have_value("2")

    gm.click("Select")
    gm.page.mouse.click(*gm.point(33, 16))
    gm.does(lambda: gm.drag(middle_of(gm["#sketch polygon.handle"].nth(2)), gm.point(35.3, 17.3)))
    assert stall(gm) == (33.5, 16, 3, 2, 0)
    gm.does(lambda: gm.drag(middle_of(gm["#sketch circle.handle"]), gm.point(38, 16)))
    assert stall(gm) == (34, 16.5, 3, 2, 90)
    gm.does(lambda: gm.page.keyboard.press("Shift+ArrowDown"))
    assert stall(gm) == (34, 17, 4, 2, 90)
    expect(gm["#properties [name=length_cells]"]).to_have_value("4")
    gm.does(lambda: gm.page.keyboard.press("Control+z"))
    assert stall(gm) == (34, 16.5, 3, 2, 90)


def test_the_plain_look_is_kept_by_the_browser(room, server):
    player = room.player(server.demo("tavern")["sides"]["Adventurers"], device=PHONE)
    drawing, plain = (player[f"#props .solid {each}"].first for each in ("use", "rect"))
    expect(drawing).to_be_visible()
    expect(plain).to_be_hidden()
    player["#menu > summary"].click()
    player.click("Plain")
    player.page.reload()
    expect(plain).to_be_visible()
    expect(drawing).to_be_hidden()
