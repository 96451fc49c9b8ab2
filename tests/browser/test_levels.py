"""Playing in a house of several floors, and with a large unit."""

import json

import pytest
from playwright.sync_api import expect

from skirmish.formats.battle_file import BattleFile, write_battle_file
from skirmish.formats.history import BattleHistory
from tests.support.inn import inn


@pytest.fixture
def inn_links(server, tmp_path):
    (scene := inn()).do("add-object", points="20.5,5.5", level=1, name="Chimney")
    scene.do("add-object", points="9.5,5.5", level=1, name="Flagpole")
    history = BattleHistory.starting_at(scene.state)
    (file := tmp_path / "inn.skirmish").write_bytes(write_battle_file(BattleFile(history, {})))
    return json.loads(server.run("import", file, "--json"))


def shows(seat, level):
    expect(seat["#map"]).to_have_attribute("data-level", str(level))
    expect(seat["#levels [aria-pressed=true]"]).to_have_attribute("value", str(level))


def place_of(seat, name):
    unit = seat.unit(name)
    return unit["col"], unit["row"], unit["level"]


def test_a_unit_takes_the_stairs_and_the_view_follows(room, inn_links):
    player, tv = room.player(inn_links["sides"]["Blue"]), room.spectator(inn_links["spectator"])
    tv.page.evaluate("location.hash = 'tv'")
    bedroom, musketeer = player["#storey_labels text"], player.token("Musketeer")
    expect(player["#reach-0"]).to_be_visible()
    expect(bedroom).to_be_hidden()
    expect(musketeer).to_have_attribute("data-away", "0")
    musketeer.locator(".disc").click(force=True)
    expect(player["#card .target[open]"]).to_contain_text("Musketeer")
    shows(player, 0)
    player.click("Its card")
    expect(player["#card h2"]).to_contain_text("Upper floor 1")
    shows(player, 2)
    expect(musketeer).not_to_have_attribute("data-away", "0")
    expect(player.token("Ann")).not_to_have_attribute("data-away", "0")

    player.pick("Ann")
    shows(player, 0)
    player.page.keyboard.press("PageUp")
    expect(bedroom).to_be_visible()
    expect(player["#guidance"]).to_contain_text("Upper floor 1, 1 unit in sight")
    player.page.mouse.move(*player.cell(8, 7))
    expect(player["#drawing .route[data-level='0']"]).to_have_css("opacity", "0.4")
    expect(player["#drawing .route[data-level='2']"]).to_have_css("opacity", "1")
    player.moves_to(8, 11)
    assert place_of(player, "Ann") == (8, 11, 0)

    player.page.keyboard.press("PageDown")
    player.moves_to(6, 7)
    assert place_of(player, "Ann") == (6, 7, 2)
    shows(player, 2)
    shows(tv, 2)
    player.presses("Stairs down: Ground")
    shows(player, 0)

    player.presses("End turn")
    expect(player["#card h2"]).to_contain_text("Ogre")
    player.does(lambda: player.drag(player.cell(13, 16), player.point(17.1, 14.1)))
    assert place_of(player, "Ogre") == (16, 13, 0)
    player.page.keyboard.press("ArrowRight")
    player.does(lambda: player.page.keyboard.press("Enter"))
    assert place_of(player, "Ogre") == (17, 13, 0)


def test_pings_the_ruler_and_the_replay_know_levels(room, inn_links):
    gm, player = room.gm(inn_links), room.player(inn_links["sides"]["Blue"])
    for level, on_roofs in ((3, ["Chimney"]), (-1, []), (0, ["Chimney", "Flagpole"])):
        player[f"#level-{level}"].click()
        assert sorted(player["#storey_props > .prop:visible > title"].all_text_contents()) == on_roofs

    gm["#level-3"].click()
    gm.click("Ping")
    gm.page.mouse.click(*gm.cell(12, 5))
    expect(player["#ping-sign"]).to_contain_text("Upper floor 2")
    player["#ping-sign"].click()
    shows(player, 3)

    player["#level-2"].click()
    player.click("Ruler")
    player.drag(player.cell(12, 8), player.cell(12, 19))
    expect(player["#tip"]).to_contain_text("11.4")

    gm["#level--1"].click()
    badge = gm.token("Ann").locator(".disc").bounding_box()
    gm.page.keyboard.down("Alt")
    gm.does(lambda: gm.drag((badge["x"] + badge["width"] / 2, badge["y"] + badge["height"] / 2), gm.cell(11, 7)))
    assert place_of(gm, "Ann") == (11, 7, -1)
    shows(player, -1)

    gm.page.goto(f"{room.url}/battles/{inn_links['battle']}/replay/")
    gm["#scrubber"].press("End")
    shows(gm, -1)
    gm["#scrubber"].press("Home")
    shows(gm, 0)
