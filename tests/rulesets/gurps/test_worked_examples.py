"""The situations of the post that the contest comes from."""

import pytest

from skirmish.rulesets.gurps.facing import hexes_between
from tests.rulesets.gurps.fights import HIT, PISTOL, SWORD, Fight

pytestmark = pytest.mark.worked_example


def facing_a_guard(*weapons, **numbers):
    return Fight().fighter("Hero", "blue", 2, 4, *weapons, **numbers).fighter("Guard", "red", 12).contest()


def test_a_gunman_who_stands_still_has_23_and_his_aim_counts_only_for_the_shot():
    fight = facing_a_guard(PISTOL, speed=6.5, combat_reflexes=1)
    fight.do("preset-aim", unit="Hero", target="Guard", seconds=1)
    assert fight.foresee("declare", unit="Hero", action="attack", target="Guard") == [
        "Skill with Pistol 14",
        "Basic Speed +6",
        "Combat Reflexes +1",
        "standing still +2",
        "Score 23",
    ]
    fight.declare("Hero", "attack", target="Guard").roll(Hero=HIT, Guard=HIT)
    assert fight.row("Hero").score == 23
    fight.do("carry-out", unit="Hero", dice=HIT)
    assert fight.last_roll.target == 14 - 4 + 2


def test_a_fast_draw_from_a_quick_holster_has_18():
    fight = facing_a_guard(PISTOL | {"carry": "holstered"}, speed=6, skills="Fast-Draw 14")
    fight.do("modify-roll", unit="Hero", roll="contest", amount=2, label="quick-draw holster")
    assert fight.declare("Hero", "fast-draw", target="Guard").row("Hero").score == 14 - 4 + 2 + 6


def test_running_four_hexes_to_a_button_has_18_and_five_is_refused():
    fight = facing_a_guard(dx=13, speed=8, move=8)
    assert fight.declare("Hero", "all-out-ready", col=6, row=4).row("Hero").score == 13 + 8 - 3
    assert fight.refusal("declare", unit="Hero", action="all-out-ready", col=7, row=4).code == "too-far"


def test_all_out_defense_on_perception_has_20():
    fight = facing_a_guard(per=13, dx=11, speed=5.25)
    assert fight.declare("Hero", "all-out-dodge").row("Hero").score == 13 + 5 + 2


@pytest.mark.parametrize(
    ("afterwards", "turns"),
    [("ordinary", "Slow Quick Quick Slow Quick Slow"), ("contest", "Slow Quick Slow Quick Slow Quick")],
)
def test_speed_7_loses_the_contest_to_speed_5(afterwards, turns):
    fight = Fight().fighter("Quick", "blue", 2, speed=7).fighter("Slow", "red", 8, speed=5)
    fight.contest(afterwards=afterwards).roll(Quick=[6, 6, 5], Slow=[1, 2, 3])
    assert fight.turns(6) == turns.split()


def test_move_6_and_move_4_meet_halfway_after_3_and_2_hexes():
    fight = Fight().fighter("Quick", "blue", 2, 4, SWORD, move=6).fighter("Slow", "red", 8, 4, SWORD, move=4)
    fight.contest(meet_halfway=1)
    fight.declare("Quick", "all-out-attack", target="Slow", col=5, row=4)
    fight.declare("Slow", "all-out-attack", target="Quick", col=6, row=4)
    fight.roll(Quick=[6, 6, 5], Slow=[1, 2, 3])
    assert (fight["Quick"].col, fight["Slow"].col) == (2 + 3, 8 - 2)
    assert hexes_between(fight["Quick"].position, fight["Slow"].position) == 1
    fight.do("carry-out", unit="Slow", dice=HIT)
    fight.answer("none", dice=[1])
    assert (fight["Slow"].col, fight.sheet("Quick").injury) == (6, 4)
