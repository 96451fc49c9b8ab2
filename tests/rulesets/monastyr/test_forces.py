"""Mustering, splitting and merging, joining, commanders, and the GM's settings."""

from dataclasses import fields, replace

import pytest

from skirmish.geometry.shapes import rectangle
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.plan import Building, Opening
from skirmish.rules.validation import is_valid
from skirmish.rulesets.monastyr.house_rules import HouseRules, house_rules
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import BLUE


@pytest.mark.parametrize(
    ("men", "enemies", "squads"),
    [
        (10, 10, [4, 3, 3]),
        (2, 0, [2]),
        (9, 20, [5, 4]),
        (7, 20, [4, 3]),
        (5, 0, [3, 2]),
        (4, 0, [4]),
        (10, 11, [5, 5]),
        (17, 0, [6, 6, 5]),
        (101, 0, [17] * 5 + [16]),
        (40, 200, [20, 20]),
    ],
)
def test_mustering_sizes_squads_for_the_largest_side(men, enemies, squads):
    fight = Skirmish()
    fight.do("muster", name="Crew", side="blue", col=5, row=5, men=men, enemies=enemies)
    names = [f"Crew {number}" for number in ("I", "II", "III", "IV", "V", "VI")[: len(squads)]]
    assert {unit.name: fight.sheet(unit.name).size for unit in fight.state.fielded} == dict(
        zip(names, squads, strict=True)
    )


def test_mustering_counts_the_men_already_on_the_map():
    fight = Skirmish().squad("R", "red", 9, 9, men=11)
    fight.do("muster", name="Crew", side="blue", col=5, row=5, men=10)
    assert fight.sheet("Crew II").size == 5


@pytest.mark.parametrize(
    ("kind", "grade", "numbers"),
    [
        ("infantry", "middle", (12, 12, 12, 12)),
        ("cavalry", "low", (10, 5, 11, 10)),
        ("knights", "high", (18, 15, 19, 18)),
        ("orcs", "high", (15, 10, 19, 19)),
        ("elves", "low", (14, 10, 9, 12)),
        ("wolves", "random", (11, 0, 15, 10)),
    ],
)
def test_presets(kind, grade, numbers):
    sheet = Skirmish().squad("S", "blue", 1, 1, kind=kind, grade=grade, dice=[2, 1, 3, 1]).sheet("S")
    assert (sheet.fencing, sheet.shooting, sheet.endurance, sheet.composure) == numbers


@pytest.mark.parametrize(
    ("kind", "door", "gets_in"),
    [("elves", "closed", True), ("wolves", "closed", False), ("wolves", "open", True), ("cavalry", "open", False)],
)
def test_fast_troops_move_twenty_metres_but_not_all_use_doors(kind, door, gets_in):
    house = Building(id="house", points=rectangle(17, 3, 22, 8))
    fight = Skirmish(house, Opening(id="door", host="house", edge=3, state=door)).squad("S", "blue", 0, 5, kind=kind)
    reach = fight.start().choices(BLUE).reach(fight["S"].id)
    assert (16, 5, 0) in reach
    assert ((18, 5, 0) in reach) == gets_in


def test_splitting_and_merging_keep_the_wounds_and_give_nobody_a_second_turn():
    fight = Skirmish().squad("B", "blue", 1, 1).squad("R", "red", 9, 9)
    fight.do("edit-squad", unit="B", fresh=4, wounded=2, out=2)
    fight.start().end("B").do("split", unit="B", men=3)
    assert fight.boxes("B") == fight.boxes("B 2") == (2, 1, 1)
    assert fight.end("R").state.turn.round == 2
    fight.end("B").do("merge", unit="B 2", target="B")
    assert fight.boxes("B 2") == (4, 2, 2)
    assert fight.end("R").state.turn.round == 3


def test_a_joined_hero_moves_with_his_squad_on_one_allowance():
    fight = Skirmish().squad("B", "blue", 6, 5).hero("H", "blue", 1, 5).squad("R", "red", 25, 15).start()
    fight.do("join", BLUE, unit="H", target="B")
    assert fight.refusal("move", BLUE, unit="H", col=7, row=5).code == "carried"
    assert fight.end("H").refusal("move", BLUE, unit="B", col=17, row=5).code == "too-far"
    fight.do("move", BLUE, unit="B", col=15, row=5)
    assert (fight["H"].col, fight["H"].spent_m) == (15, 14)
    fight.do("leave", BLUE, unit="H")
    fight.do("move", BLUE, unit="B", col=21, row=5)
    assert (fight["H"].carrier, fight["H"].spent_m) == ("", 15)


def test_a_commander_has_the_last_word_and_may_reserve_his_squad():
    commander = replace(BLUE, teammates=frozenset({"mate"}))
    mate = replace(BLUE, seat="mate", teammates=frozenset({BLUE.seat}))
    fight = Skirmish().squad("B", "blue", 6, 5).start()
    fight.do("claim", commander, unit="B", claim="command")
    assert fight.refusal("claim", mate, unit="B", claim="reserve").code == "not-yours"
    fight.do("move", mate, unit="B", col=7, row=5)
    fight.do("claim", commander, unit="B", claim="reserve")
    assert fight.refusal("move", mate, unit="B", col=8, row=5).code == "not-yours"
    fight.do("claim", THE_GM, unit="B", claim="release")
    assert fight.choices(mate).movable == (fight["B"].id,)


def test_every_house_rule_is_on_the_settings_page_and_those_not_sent_are_kept():
    fight = Skirmish(house={"earshot_m": "12,5"})
    fight.do("house-rules", least_points=1)
    assert house_rules(fight.state) == HouseRules(earshot_m=12.5, least_points=1)
    actions = fight.state.ruleset.settings_actions(CommandContext(fight.state, THE_GM))
    assert [blank.name for offer in actions for blank in offer.fields] == [each.name for each in fields(HouseRules)]


def test_a_ruling_says_what_it_changed_and_bad_ones_name_their_cause():
    fight = Skirmish().squad("B", "blue", 6, 5).squad("R", "red", 9, 9).start().end("B")
    fight.do("edit-squad", unit="B", fencing=15, has_acted=0)
    assert fight.log()[-1] == "Ruling: the GM changes B. Fencing: 15, Has had its turn this round: no"
    assert fight.end("R").acting == ["B"]
    assert str(fight.refusal("edit-squad", unit="B", out=16)) == "A squad has from 1 to 20 boxes."
    assert str(fight.refusal("edit-squad", unit="B", kind="wolves", firearm="pistol")) == "Wolves carry no firearms."
    assert fight.refusal("edit-squad", BLUE, unit="B", fencing=20).code == "gm-only"


def test_a_melee_that_loses_a_squad_in_mid_question_can_still_be_exported():
    scene = Skirmish().squad("A", "blue", 2, 2).squad("B", "blue", 2, 3).squad("N", "red", 3, 2).start()
    scene.do("engage", unit="A", target="N")
    scene.do("configure", real_dice="yes")
    scene.do("engage", unit="B", target="N")
    gone = scene["B"].id
    scene.do("remove-unit", unit="B")
    assert gone in scene.questions[0].participants
    assert all(is_valid(record, scene.state) for record in scene.state)
