"""Shooting, and the autopilot, in the dark."""

import random

import pytest

from skirmish.autopilot.trial import play_out
from skirmish.rules.engine.chance import Chance
from skirmish.rules.records.plan import Light
from skirmish.rules.words import in_english
from tests.rulesets.gurps.fights import MISS, PISTOL, SWORD, Fight
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import BLUE


def glow(fight, name):
    """Dim light on one unit alone."""
    fight.state = fight.state.having(
        Light(id="glow", points=(fight.state.middle_of(fight[name]),), bright_m=0, dim_m=1)
    )
    fight.do("configure", light="dark")
    return fight


def gunfight():
    return glow(
        Fight().fighter("Hero", "blue", 2, 4, PISTOL, speed=7).fighter("Villain", "red", 7, 4, SWORD), "Villain"
    )


def modifiers(roll):
    return {in_english(each.label): each.amount for each in roll.modifiers}


def test_a_gurps_shot_at_a_dim_target_is_at_minus_three_and_marks_the_shooter():
    fight = gunfight().start()

    assert "poor light" in fight.foresee("attack", BLUE, unit="Hero", target="Villain")[0]
    fight.do("attack", BLUE, unit="Hero", target="Villain", dice=MISS)
    assert modifiers(fight.last_roll)["poor light"] == -3
    assert [marker.name for marker in fight.view("red").markers] == ["Hero"]


@pytest.mark.parametrize("aid", [{"dark_sight_m": 5}, {"light_m": 5}])
def test_dark_sight_or_bright_light_does_away_with_the_penalty(aid):
    fight = gunfight().start()
    fight.do("edit-unit", unit="Hero", **aid)
    fight.do("attack", BLUE, unit="Hero", target="Villain", dice=MISS)

    assert "poor light" not in modifiers(fight.last_roll)


def test_a_fighter_cannot_shoot_what_only_his_friend_sees_but_can_foresee_his_own_light_showing_it():
    fight = gunfight().fighter("Scout", "blue", 8, 4).start()
    fight.do("delete-things", things="glow")
    fight.do("edit-unit", unit="Hero", light_m=1.5)
    state, hero, villain = fight.state, fight["Hero"], fight["Villain"]

    refusal = fight.refusal("attack", BLUE, unit="Hero", target="Villain")
    assert in_english(refusal.reason) == "It is too dark for Hero to see Villain."
    assert [state.sees(hero.at(hero.position._replace(col=col)), villain) for col in (3, 4)] == [False, True]


def test_a_monastyr_shot_at_a_dim_target_is_three_harder_and_marks_the_shooter():
    fight = Skirmish().hero("Anna", "blue", 2, 4, firearm="pistol").hero("Orc", "red", 6, 4)
    glow(fight, "Orc").start()
    fight.do("shoot", BLUE, unit="Anna", target="Orc", dice=[20, 20, 20])

    assert modifiers(fight.rolls("missed")[0])["poor light"] == -3
    assert [marker.name for marker in fight.view("red").markers] == ["Anna"]


@pytest.mark.parametrize("ruleset", ["gurps", "monastyr"])
def test_the_autopilot_finds_the_enemy_with_no_light_at_all(ruleset):
    settings = {"light": "dark", "cols": 60, "rows": 40}
    if ruleset == "gurps":
        fight = Fight(**settings).fighter("a", "blue", 1, 1, SWORD).fighter("n", "red", 58, 30, SWORD)
    else:
        fight = Skirmish(**settings).squad("a", "blue", 1, 1).squad("n", "red", 58, 30)

    assert play_out(fight.state, Chance(random.Random(0))).winner
