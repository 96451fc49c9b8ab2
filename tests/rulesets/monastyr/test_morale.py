"""Composure, routs and rallies."""

import pytest

from tests.rulesets.monastyr.muster import FAIL, HIT, MISS, PASS, Skirmish, middle
from tests.support.scenes import BLUE

RED_LOSES_A_MAN = [HIT] * 3 + [MISS] * 7


def locked(**house):
    return Skirmish(house={"automatic_wounds": 1, **house}).squad("B", "blue", 5, 5).squad("R", "red", 6, 5)


def test_the_gm_is_asked_once_about_a_squad_that_lost_a_melee_and_a_man():
    fight = locked().start()
    fight.do("engage", BLUE, unit="B", target="R", dice=RED_LOSES_A_MAN)
    assert fight.asked == "R lost a melee and a man. Test its Composure?"
    fight.answer(dice=middle(10))
    assert (fight.rolls("holds")[0].target, fight.state.turn.round) == (10, 2)


@pytest.mark.parametrize(("house", "fate"), [({"ask_morale": 0}, "scattered"), ({"no_morale": 1}, "")])
def test_the_house_rules_test_at_once_or_never(house, fate):
    fight = locked(**house).start()
    fight.do("engage", BLUE, unit="B", target="R", dice=RED_LOSES_A_MAN + FAIL)
    assert (fight["R"].fate, fight.questions) == (fate, [])


def test_a_squad_once_tested_tests_again_whenever_it_loses():
    fight = locked().start()
    fight.do("test-composure", unit="R", dice=PASS)
    fight.do("engage", BLUE, unit="B", target="R", dice=[HIT, *[MISS] * 9, *PASS, *FAIL])
    assert (fight.boxes("R"), fight["R"].fate) == ((4, 1, 0), "scattered")


def test_half_strength_a_fallen_commander_and_gunfire_at_wolves_are_causes():
    fight = Skirmish().squad("B", "blue", 1, 5, firearm="pistol").squad("Pack", "red", 9, 5, kind="wolves")
    fight.squad("R", "red", 9, 9, men=2).hero("H", "red", 9, 8, joins="R").start().end("H", "R")
    fight.do("wound", unit="R", wound="mortal")
    fight.do("wound", unit="H", wound="mortal")
    fight.do("shoot", BLUE, unit="B", target="Pack", dice=[MISS])
    assert fight.finish_round().asked == "Pack was shot at. Test its Composure?"
    fight.answer("no")
    assert fight.asked == "R is down to half strength, saw its commander fall. Test its Composure?"


def test_in_a_mass_battle_each_full_fifth_lost_adds_two():
    fight = Skirmish(house={"mass_battle": 1}).squad("R", "red", 6, 5, men=20).start()
    fight.do("edit-squad", unit="R", fresh=9, out=11)
    fight.do("test-composure", unit="R", dice=PASS)
    assert fight.rolls("holds")[0].target == 12 - 4


def rallied_for_one_more_round():
    """Composure fails by 2, so Authority 12 needs 7. The better hero passes by 1."""
    fight = locked().hero("H", "red", 7, 5, joins="R").hero("I", "red", 7, 5, joins="R").start()
    fight.do("test-composure", unit="R", dice=middle(14) + middle(7) + middle(6))
    assert "I keeps R fighting to the end of round 2" in fight.log()
    return fight


def test_when_the_countdown_ends_authority_is_tested_again_and_the_heroes_stay_behind():
    fight = rallied_for_one_more_round().finish_round()
    assert fight["R"].fate == ""
    fight.finish_round(middle(8) * 2)
    assert [roll.target for roll in fight.rolls("scattered")] == [7, 7]
    assert (fight["H"].position, fight["H"].carrier) == (fight["R"].position, "")
    assert fight["I"].position != fight["H"].position


@pytest.mark.parametrize(("dice", "last_round"), [(PASS, None), (FAIL, 2)])
def test_a_rallied_squad_out_of_contact_retests_and_is_steadied_or_left_as_it_was(dice, last_round):
    fight = rallied_for_one_more_round()
    fight.do("place", unit="B", col=1, row=1)
    rally = fight.finish_round(dice).sheet("R").rally
    assert (rally and rally.last_round) == last_round


def test_a_squad_ruled_to_flee_is_held_by_the_officer_who_commands_it():
    fight = locked().hero("H", "blue", 1, 5, profession="officer").start()
    fight.do("command", BLUE, unit="H", target="B")
    assert fight.refusal("flee", unit="B", difficulty=2).code == "bad-field"
    fight.do("flee", unit="B", difficulty=5, dice=middle(7))
    fight.do("flee", unit="R")
    assert (fight.sheet("B").rally.last_round, fight["R"].fate) == (1, "scattered")


@pytest.mark.parametrize(("points", "last_round"), [(0, 3), (1, 3), (2, 4)])
def test_a_test_repeated_at_a_rounds_start_holds_for_one_round_a_point(points, last_round):
    fight = rallied_for_one_more_round().finish_round().finish_round(middle(7 - points) + FAIL)
    assert (fight.state.turn.round, fight.sheet("R").rally.last_round) == (3, last_round)


def test_a_squad_that_the_gm_steadies_owes_no_repeated_test():
    fight = rallied_for_one_more_round().finish_round()
    fight.do("configure", real_dice="yes")
    assert "Authority" in fight.finish_round().asked
    fight.do("edit-squad", unit="R", rallied_until="")
    assert fight.questions == []


def test_with_no_morale_a_squad_is_not_tested_and_one_ruled_to_flee_simply_goes():
    fight = locked(no_morale=1).hero("H", "red", 7, 5, joins="R", authority=30).start()
    assert fight.refusal("test-composure", unit="R").code == "no-morale"
    fight.do("flee", unit="R")
    assert fight["R"].fate == "scattered"
