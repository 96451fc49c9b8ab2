"""A GM of another game, from a monster list to the third round in feet, with the clicks counted."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, Room, at_most

MONSTERS = "Name,Size,AC,HP,Speed,Attack,To hit,Damage\nGoblin,Small,15,30,30 ft.,Knife,+4,1d6+2\n" + "".join(
    f"Beast {number},Large,11,59,40 ft.,,,\n" for number in range(200)
)
METRES = re.compile(r"\d\sm\b|\(m\)|metre")


def types(seat, selector, text):
    seat[selector].click(click_count=1)
    seat.page.keyboard.press("ControlOrMeta+A")
    seat.page.keyboard.type(text)


def hit_points(gm, name):
    gm.pick(name)
    return int(gm["#card .stats dd"].first.inner_text().split("/")[0])


def assert_no_metres(seat):
    titles = "[...document.querySelectorAll('[title]')].map(each => each.title)"
    text = seat.page.evaluate(f"() => document.body.textContent + {titles}")
    assert not METRES.findall(text)


@contextmanager
def before_its_scripts(seat, url):
    """The page is used as on a slow line: its modules come only after the block."""
    held = []
    seat.page.route("**/js/core/page.js", lambda route: held.append(route), times=1)
    with seat.page.expect_request("**/js/core/page.js"):
        seat.page.goto(url, wait_until="commit")
    yield
    held[0].continue_()
    seat.page.wait_for_load_state()


@pytest.fixture
def own_room(browser, own_server):
    """The shared server's library must stay as other tests expect it."""
    with Room(browser, own_server) as room:
        yield room


@pytest.fixture
def gm(own_room):
    room = own_room
    gm = room.signed_in(room.server.sign_in_path)
    gm.page.goto(f"{room.url}/library/freeform/")
    gm["#upload input"].set_input_files({"name": "foes.csv", "mimeType": "text/csv", "buffer": MONSTERS.encode()})
    gm.click("Import 201 units")
    expect(gm[".library > li"]).to_have_count(201)
    with before_its_scripts(gm, f"{room.url}/library/freeform/"):
        gm.page.get_by_label("Search").fill("GOB")
    expect(gm[".library > li:visible"]).to_have_count(1)
    with before_its_scripts(gm, f"{room.url}/new/"):
        gm.page.get_by_label("Name", exact=True).fill("Ambush")
        gm.page.get_by_label("Rules").select_option("freeform")
        gm.page.get_by_label("Five-foot squares").check()
    expect(gm.page.get_by_label("Cell size (ft)")).to_have_value("5")
    expect(gm.page.get_by_label("Downed enemies")).to_be_checked()
    gm.click("Create and draw")
    gm.live().click("Unit")
    knight = "#tool-unit details[open]"
    for name, text in {"name": "Knight", "speed_m": "30", "initiative": "30", "max_hp": "59"}.items():
        gm[f"{knight} [name={name}]"].fill(text)
    gm.does(lambda: gm.page.mouse.click(*gm.cell(5, 10)))
    gm.click("Select")
    gm.tab("Play")
    return gm


def test_three_rounds_against_eight_goblins(gm):
    with at_most(gm, 8):
        gm.tab("Draw")
        gm.click("Unit")
        gm["#tool-unit summary"].get_by_text("From the library").click()
        types(gm, "#tool-unit [type=search]", "gob")
        gm["#tool-unit details[open] [name=side]"].click()
        gm.page.keyboard.type("V\n")
        types(gm, "#tool-unit [name=copies]", "8")
        gm.does(lambda: gm.page.mouse.click(*gm.cell(20, 10)))
        assert_no_metres(gm)
        gm.tab("Play")
    expect(gm["#queue .place"]).to_have_count(9)
    gm.presses("Start the battle")
    expect(gm["#card .movement"]).to_contain_text("30 ft of 30 ft left")
    gm.moves_to(11, 16)

    with at_most(gm, 8):
        gm.click("Area")
        types(gm, "#area-panel [name=size_m]", "20")
        gm.page.mouse.click(*gm.cell(20, 10))
        gm.page.keyboard.type("8")
        expect(gm["#area-panel input[name=saved]"]).to_have_count(8)
        for name in ("Goblin 2", "Goblin 3"):
            gm["#area-panel"].get_by_label(name).check()
        assert_no_metres(gm)
        gm.presses("Apply")
    assert [hit_points(gm, name) for name in ("Goblin", "Goblin 2")] == [22, 26]
    gm.presses("Undo")
    expect(gm["#card .stats dd"].first).to_contain_text("30 / 30")

    with at_most(gm, 2):
        gm.page.mouse.click(*gm.cell(11, 16))
        types(gm, "#card > div > .offers [name=amount]", "-28")
        gm.does(lambda: gm.page.keyboard.press("Enter"))
    expect(gm["#card .stats dd"].first).to_contain_text("31 / 59")
    types(gm, "#card > div > .offers [name=amount]", "lots\n")
    expect(gm["#card [aria-invalid]"]).to_have_value("lots")
    gm["#map"].focus()

    for goal in (15, 12):
        gm.presses("End turn")
        gm.click("Move the group together")
        expect(gm["#several h2"]).to_contain_text("8 units picked")
        gm.moves_to(goal, 12)
        assert_no_metres(gm)
        gm.presses("End the group's turn")
        expect(gm["#card h2"]).to_contain_text("Knight")
    assert (gm.state()["round"], gm.unit("Goblin")["col"] < 15) == (3, True)
    gm.tab("Settings")
    expect(gm.page.get_by_label("Movement limit (ft)")).to_have_value("50")
    assert_no_metres(gm)


def test_an_area_and_several_units_by_touch_and_by_keys(room, links):
    gm = room.gm(links, PHONE)
    unit = next(each for each in gm.state()["units"] if each["acting"])
    gm.page.get_by_text("Add a condition").tap()
    gm.does(lambda: gm["#card [data-command=add-condition] .primary"].tap())
    expect(gm.token(unit["name"]).locator(".condition-icon")).to_have_count(1)
    gm.caught_up().page.get_by_role("button", name="Area", exact=True).tap()
    gm["#area-panel [name=kind]"].select_option("smoke")
    gm.page.touchscreen.tap(*gm.cell(unit["col"], unit["row"]))
    expect(gm["#area-panel fieldset"]).to_contain_text(unit["name"])
    gm.presses("Apply")
    expect(gm["#areas > *"]).to_have_count(1)

    gm["#map"].focus()
    gm.page.keyboard.press("g")
    expect(gm["#several h2"]).to_contain_text("1 unit picked")
    for key in ("ArrowRight", "ArrowLeft", "Enter"):
        gm.page.keyboard.press(key)
    expect(gm["#several h2"]).to_contain_text("0 units picked")
    gm.page.touchscreen.tap(*gm.cell(unit["col"], unit["row"]))
    expect(gm["#several h2"]).to_contain_text("1 unit picked")
    gm.page.keyboard.press("Escape")
    expect(gm["#several"]).to_be_empty()
    gm.page.keyboard.press("b")
    expect(gm["#area-panel form"]).to_be_visible()
    gm.page.keyboard.press("ArrowDown")
    gm.page.keyboard.press("Enter")
    gm.page.keyboard.type("2d6")
    gm.does(lambda: gm.page.keyboard.press("Enter"))
    expect(gm["#area-panel"]).to_be_empty()
    gm.pick(unit["name"])
