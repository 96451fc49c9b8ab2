"""A party walks, meets an enemy, fights and walks on."""

import json

from playwright.sync_api import expect

from skirmish.formats.battle_file import BattleFile, write_battle_file
from skirmish.formats.history import BattleHistory
from skirmish.rules.records.plan import Wall
from tests.browser.seats import PHONE
from tests.support.scenes import Scene


def test_a_party_walks_meets_fights_and_walks_on(room, server, tmp_path):
    walls = Wall(id="north", points=((0, 2), (10, 2))), Wall(id="east", points=((10, 2), (10, 9)))
    scene = Scene(*walls, cols=12, rows=9, spectators_see="blue")
    scene.add("Ann", "blue", 2, 0).add("Bob", "blue", 1, 0).add("Ghoul", "red", 10, 8, max_hp=1)
    scene.add("Sleeper", "red", 2, 7)
    history = BattleHistory.starting_at(scene.state)
    (file := tmp_path / "walk.skirmish").write_bytes(write_battle_file(BattleFile(history, {})))
    links = json.loads(server.run("import", file, "--json"))
    gm, player, tv = room.gm(links), room.player(links["sides"]["Blue"]), room.spectator(links["spectator"])

    gm["#menu > summary"].click()
    gm.presses("Explore, with no turns")
    expect(tv["#heading"]).to_contain_text("Exploring")
    player.pick("Ann")
    player.presses("Lead the party")
    player.moves_to(11, 4)
    assert player.unit("Ann")["row"] < 4
    assert player.unit("Bob")["col"] > 6
    expect(tv.token("Ghoul")).to_be_visible()

    expect(gm["#prompts"]).to_contain_text("In the fight: Ann, Bob")
    gm.presses("Start the fight")
    expect(tv["#heading"]).to_contain_text("Round 1")
    expect(gm["#queue"]).not_to_contain_text("Sleeper")
    gm.pick("Ghoul")
    gm.presses("−1 HP")
    gm.presses("Go on exploring")

    expect(player["#heading"]).to_contain_text("Exploring")
    player.pick("Ann")
    player.moves_to(11, 6)
    assert player.unit("Bob")["row"] > 3


def test_a_torch_goes_along_with_its_bearer_who_explores_by_touch_and_by_keys(room, server):
    phone = room.player(server.demo("crypt")["sides"]["Adventurers"], device=PHONE)
    phone.page.evaluate(
        """() => {
            const animate = Element.prototype.animate;
            Element.prototype.animate = function (...given) {
                if (this.closest("#pools")) document.body.dataset.poolSlid = "";
                return animate.apply(this, given);
            };
        }"""
    )
    fighter = phone.caught_up().unit("Fighter")
    phone.page.touchscreen.tap(*phone.cell(fighter["col"], fighter["row"]))
    expect(phone["#card h2"]).to_contain_text("Fighter")
    goal = phone.cell(fighter["col"] + 2, fighter["row"] - 2)
    phone.page.touchscreen.tap(*goal)
    phone.does(phone["#confirm"].tap)
    expect(phone["body[data-pool-slid]"]).to_be_attached()

    phone["#map"].focus()
    phone.page.keyboard.press("ArrowUp")
    phone.does(lambda: phone.page.keyboard.press("Enter"))
    assert (phone.unit("Fighter")["col"], phone.unit("Fighter")["row"]) == (fighter["col"] + 2, fighter["row"] - 3)
