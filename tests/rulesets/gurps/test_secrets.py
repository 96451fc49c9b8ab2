"""Fights that differ only in a secret must look the same to a side that is not in on it."""

import re
from dataclasses import replace

import pytest

from skirmish.geometry.shapes import between
from skirmish.rules.movement.ruler import measure
from skirmish.rules.records.plan import Building, Opening
from skirmish.rules.words import in_english
from tests.rulesets.gurps.fights import FAIL, HIT, PISTOL, Fight
from tests.support.scenes import BLUE

SHED = Building(id="shed", points=((14, 1), (20, 1), (20, 8), (14, 8)))


def blues_view(fight):
    view, choices = fight.view("blue"), fight.choices(BLUE)
    hero = fight["Hero"].id
    return (
        view.queue,
        view.panel,
        view.units,
        list(choices.general_actions()),
        list(choices.unit_actions(hero)),
        list(choices.rare_unit_actions(hero, [])),
        [replace(asked, id="") for asked in choices.questions],
        choices.reach(hero),
        [replace(event, audience=None) for event in fight.events if "blue" in event.audience],
    )


def played(lurker=None, villain=None, weapon=PISTOL, **settings):
    """All that Blue is shown, step by step, from the declarations to the second second."""
    fight = Fight(SHED, **settings).fighter("Hero", "blue", 2, 4, PISTOL, st=40)
    fight.fighter("Villain", "red", 4, 4, weapon, **{"st": 30, **(villain or {})})
    if lurker:
        fight.fighter("Zealot", "red", *lurker["at"], PISTOL, hidden=lurker.get("hidden", 0), speed=lurker["speed"])
    fight.contest()
    views = [blues_view(fight)]

    def step(verb, **fields):
        fight.do(verb, **fields)
        while fight.acting == ["Zealot"]:
            fight.end_turn()
        views.append(blues_view(fight))

    def answer(choice, dice=()):
        step("answer", question=fight.questions[0].id, answer=choice, dice=dice)

    step("declare", unit="Hero", action="attack", target="Villain")
    step("declare", unit="Villain", action="attack", target="Hero")
    if lurker and lurker.get("dice", not lurker.get("hidden")):
        fight.declare("Zealot", "attack", target="Hero")
    step("reveal-declarations")
    step("roll-contest", dice=[1, 1, 1, 6, 6, 6, *(lurker or {}).get("dice", ())])
    step("carry-out", unit="Hero", dice=HIT)
    answer("dodge", [*FAIL, 2, 2])
    step("end-turn", unit="Hero")
    answer("yes")
    step("carry-out", unit="Villain", dice=[2, 2, 3])
    answer("dodge", [1, 2, 2])
    step("end-turn", unit="Villain")
    assert fight.state.turn.round == 2
    return views


@pytest.mark.parametrize("sheets_open", [False, True])
@pytest.mark.parametrize(
    "lurker",
    [
        {"at": (3, 5), "hidden": 1, "speed": 9},
        {"at": (3, 5), "hidden": 1, "speed": 30, "dice": [1, 1, 1]},
        {"at": (3, 5), "hidden": 1, "speed": 5, "dice": [1, 1, 1]},
        {"at": (3, 5), "hidden": 1, "speed": 0, "dice": [6, 6, 6]},
        {"at": (18, 4), "speed": 30},
        {"at": (17, 7), "speed": 0},
    ],
    ids=["hidden", "holds back, first", "holds back, tied", "holds back, last", "unseen and first", "unseen and slow"],
)
def test_an_unseen_fighter_leaves_no_trace(lurker, sheets_open):
    same = {"villain": {"dx": 9}, "sheets_open": sheets_open}
    assert played(lurker, **same) == played(**same)


def test_no_number_of_a_closed_sheet_reaches_the_enemy():
    stronger = {"st": 33, "dx": 8, "iq": 13, "ht": 11, "dr": 1, "dodge": 11, "move": 9, "skills": "Poisons 17"}
    better = PISTOL | {"skill": 13, "acc": 5, "damage": "2d+3 pi+", "shots": 7}
    assert played(villain=stronger, weapon=better) == played(villain={"dx": 9})
    assert played(villain=stronger, sheets_open=True) != played(villain={"dx": 9}, sheets_open=True)


def test_with_closed_sheets_the_queue_shows_an_enemys_dice_and_no_more():
    assert in_english(played()[4][0][1].note) == "rolled 6+6+6"
    assert not re.search("Past|Dodge", " ".join(in_english(note) for offer in played()[4][4] for note in offer.notes))


def test_a_secret_door_opened_out_of_sight_does_not_show_on_the_ruler():
    door = Opening(id="door", host="shed", edge=1, state="secret")
    fight = Fight(SHED, door).fighter("Hero", "blue", 2).fighter("Villain", "red", 4).start()
    fight.do("edit-things", things="door", state="open")
    x, y = between(*fight.state.span_of(door), 0.5)
    ends = [fight.state.field.grid.cell_at((x + across, y)) for across in (-2, 2)]
    assert [measure(fight.state, viewpoint, *ends).in_sight for viewpoint in ("gm", "blue")] == [True, False]


def test_a_house_rule_lays_declarations_open():
    fight = Fight().fighter("Hero", "blue", 2).fighter("Villain", "red", 4).contest().declare("Villain", "move")
    assert fight.row("Villain", "blue").declaration == ""
    assert fight.refusal("house-rules", sealed=0).code == "sealed"
    fight.do("cancel-contest")
    fight.rules(sealed=0).contest().declare("Villain", "move")
    assert in_english(fight.row("Villain", "blue").declaration) == "Move"
