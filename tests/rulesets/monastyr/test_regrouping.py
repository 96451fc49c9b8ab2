"""What a split or a merge does to a fight, a charge and a squad's morale."""

import pytest

from skirmish.rules.actor import THE_GM
from skirmish.rules.records.plan import Wall
from skirmish.rules.words import in_english
from tests.rulesets.monastyr.muster import FAIL, HIT, MISS, PASS, Skirmish


def ruling(fight, name, label):
    actions = fight.choices(THE_GM).rare_unit_actions(fight[name].id, ())
    return next((offer for offer in actions if in_english(offer.label) == label), None)


def notes(fight, name, label):
    return list(map(in_english, ruling(fight, name, label).notes))


def dice_by_squad(rolls):
    return {roll.unit.name: len(roll.throw.faces) for roll in rolls}


def charge(col=15, row=5, **settings):
    fight = Skirmish(**settings).squad("Riders", "blue", 1, 5, kind="cavalry", men=10).squad("R", "red", col, row)
    fight.squad("Idle", "red", 25, 15).start().do("engage", unit="Riders", target="R")
    return fight


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
@pytest.mark.parametrize(("col", "row"), [(15, 5), (11, 14), (1, 18)])
def test_ten_charging_riders_split_in_two_still_roll_twenty_dice(grid_kind, col, row):
    fight = charge(col, row, grid_kind=grid_kind)
    fight.do("split", unit="Riders", men=5)
    fight.end("Idle", dice=[MISS] * 25)
    assert dice_by_squad(fight.rolls("melee-tied")) == {"Riders": 10, "Riders 2": 10, "R": 5}


def test_a_squad_split_while_its_melee_waits_for_dice_is_all_in_it():
    fight = charge(real_dice=True).end("Idle")
    fight.do("split", unit="Riders", men=4)
    for _squad in range(3):
        fight.answer(dice=[MISS] * 12)
    assert dice_by_squad(fight.rolls("melee-tied")) == {"Riders": 12, "Riders 2": 8, "R": 5}


def test_a_split_in_a_passage_warns_that_there_is_no_room_to_fight():
    walls = (Wall(id=f"wall-{y}", points=((0, y), (30, y))) for y in (5, 6))
    fight = Skirmish(*walls).squad("B", "blue", 5, 5).squad("R", "red", 6, 5).squad("Idle", "red", 25, 15).start()
    fight.do("engage", unit="B", target="R")
    assert notes(fight, "B", "Split") == ["No cell in contact is free, so the new squad will be out of the fight"]


def bloodied(**settings):
    fight = Skirmish(house={"automatic_wounds": 1}, **settings).squad("B", "blue", 5, 5).squad("R", "red", 6, 5)
    fight.start().do("engage", unit="B", target="R", dice=[HIT] * 3 + [MISS] * 7)
    return fight


def test_both_halves_take_the_composure_test_that_the_gm_was_asked_about():
    fight = bloodied()
    fight.do("split", unit="R", men=2)
    assert fight.asked == "R lost a melee and a man. Test its Composure?"
    fight.answer("no")
    assert fight.asked == "R 2 lost a melee and a man. Test its Composure?"


def test_a_cause_for_a_test_at_the_rounds_end_holds_for_both_halves():
    fight = Skirmish(house={"ask_morale": 0}).squad("B", "blue", 1, 1).squad("R", "red", 9, 9, men=4).start()
    for _man in range(2):
        fight.do("wound", unit="R", wound="mortal")
    fight.do("split", unit="R", men=1)
    fight.finish_round(FAIL * 2)
    assert fight["R"].fate == fight["R 2"].fate == "scattered"


def test_halves_merged_again_take_one_test():
    fight = bloodied()
    fight.do("split", unit="R", men=2)
    fight.do("merge", unit="R 2", target="R")
    fight.answer(dice=PASS)
    assert (fight.sheet("R 2").was_tested, fight.questions, fight.state.turn.round) == (True, [], 2)


def test_a_merge_keeps_the_shorter_countdown_and_says_so():
    fight = Skirmish().squad("A", "blue", 1, 1).squad("B", "blue", 2, 1).start()
    fight.do("edit-squad", unit="B", rallied_until=3, rally_difficulty=7, was_tested=1)
    assert notes(fight, "A", "Merge another squad in") == ["The merged squad will waver, held to the end of round 3"]
    fight.do("merge", unit="A", target="B")
    sheet = fight.sheet("A")
    assert (sheet.rally.last_round, sheet.rally.difficulty, sheet.was_tested) == (3, 7, True)
    assert fight.log()[-1] == "A now wavers too, and is held to the end of round 3"


@pytest.mark.parametrize(("col", "row"), [(25, 1), (1, 3)], ids=["far off", "behind a wall"])
def test_a_squad_merges_only_into_one_that_it_could_walk_to(col, row):
    fight = Skirmish(Wall(id="wall", points=((0, 3), (30, 3)))).squad("A", "blue", 1, 2).squad("B", "blue", col, row)
    assert ruling(fight.start(), "A", "Merge another squad in") is None
    assert fight.refusal("merge", unit="A", target="B").code == "out-of-reach"


def test_a_merge_warns_of_the_fight_that_it_ends():
    fight = Skirmish().squad("A", "blue", 4, 5).squad("B", "blue", 5, 5).squad("R", "red", 6, 5).start()
    fight.do("engage", unit="B", target="R")
    assert notes(fight, "A", "Merge another squad in") == ["B will leave its fight with R"]
    fight.do("merge", unit="A", target="B")
    assert "B and R break contact" in fight.log()


def test_a_duel_goes_on_in_a_merged_squad_that_touches_the_hero():
    fight = Skirmish().hero("H", "red", 6, 5).squad("A", "blue", 5, 4).squad("B", "blue", 5, 5).start()
    fight.do("duel", unit="H", target="B", men=2)
    fight.do("merge", unit="A", target="B")
    assert len(fight.order.free_men(fight["A"])) == 8
