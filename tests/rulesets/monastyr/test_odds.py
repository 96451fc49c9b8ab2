"""The odds shown, against enumerations that share no code with them."""

from fractions import Fraction
from itertools import product

import pytest

from skirmish.rules.engine.context import CommandContext
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import in_english
from skirmish.rulesets.monastyr.commands.morale import composure_test
from skirmish.rulesets.monastyr.commands.shooting import Shoot
from skirmish.rulesets.monastyr.dice import counting_die, percent
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.pools import melee_odds
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import BLUE

D20 = range(1, 21)


def two_of_three(target):
    return sum(sum(die <= target for die in dice) >= 2 for dice in product(D20, repeat=3)) / 20**3


def outcomes(*targets):
    """Every way for these dice to succeed or fail, as (successes, chance)."""
    for hits in product([True, False], repeat=len(targets)):
        chance = Fraction(1)
        for hit, target in zip(hits, targets, strict=True):
            chance *= Fraction(target if hit else 20 - target, 20)
        yield sum(hits), chance


def odds_of(fight):
    return melee_odds(KnownState(fight.state, "gm"), fight.order, fight.state.fielded)


def test_the_chance_to_win_matches_every_throw_of_three_dice():
    fight = Skirmish().squad("A", "blue", 5, 5, men=2, wounded=1, fencing=13).squad("B", "red", 6, 5, men=1, fencing=9)
    wins = sum((fresh <= 13) + (hurt <= 10) > (theirs <= 9) for fresh, hurt, theirs in product(D20, repeat=3))
    assert odds_of(fight).wins["blue"] == pytest.approx(wins / 20**3)


def test_three_sides_with_orcs_and_elves():
    fight = Skirmish().squad("Orcs", "blue", 5, 5, men=2, kind="orcs", fencing=13)
    fight.squad("Elves", "red", 6, 5, men=3, kind="elves", fencing=16).do("add-side", name="Green")
    fight.squad("Men", fight.state.sides[-1].id, 5, 6, men=4, fencing=11)
    wins = [0, 0, 0]
    for (orcs, a), (elves, b), (men, c) in product(outcomes(*[13] * 4), outcomes(*[16] * 3), outcomes(*[11] * 4)):
        for index, won in enumerate([orcs > max(elves, men), elves >= max(orcs, men), men > max(orcs, elves)]):
            wins[index] += won * a * b * c
    odds = odds_of(fight)
    assert [odds.wins[side.id] for side in fight.state.sides] == pytest.approx(list(map(float, wins)))


def test_expected_losses_of_a_lone_man():
    """Two points buy a Heavy wound, which fells him if he fails Endurance; three or more buy a Mortal one."""
    fight = Skirmish().squad("A", "blue", 5, 5, men=4, fencing=14).squad("B", "red", 6, 5, men=1, endurance=11)
    fells = {0: 0, 1: 1 - two_of_three(11), 2: 1 - two_of_three(11), 3: 1, 4: 1}
    lost = sum(
        a * b * fells[max(0, ours - theirs)] for (ours, a), (theirs, b) in product(outcomes(*[14] * 4), outcomes(12))
    )
    assert odds_of(fight).losses["red"] == pytest.approx(float(lost))


def test_the_button_shows_the_chance_of_the_pooled_melee_it_would_join():
    fight = Skirmish().squad("A", "blue", 5, 5, men=2).squad("B", "blue", 2, 6, men=2).squad("C", "red", 6, 5, men=3)
    fight.start().do("engage", BLUE, unit="A", target="C")
    wins = sum(a * b for (ours, a), (theirs, b) in product(outcomes(*[12] * 4), outcomes(*[12] * 3)) if ours > theirs)
    assert f"Fight C · wins {round(wins * 100)}%" in fight.actions("B", BLUE)


@pytest.mark.parametrize("skill", [1, 2, 5])
def test_skill_is_spent_to_best_effect(skill):
    spendings = [each for each in product(range(skill + 1), repeat=3) if sum(each) == skill]
    for dice in product([1, 2, 5, 6, 9, 20], repeat=3):
        best = min(sorted(max(1, die - spent) for die, spent in zip(dice, each, strict=True))[1] for each in spendings)
        assert counting_die(dice, skill) == best


def test_the_chances_to_hit_and_to_hold():
    fight = Skirmish().hero("Mate", "blue", 1, 5, pistol_skill=0, shooting=15).squad("Watch", "red", 21, 5, men=3)
    fight.do("edit-squad", unit="Watch", out=2)
    shot = Shoot(unit=fight["Mate"].id, target=fight["Watch"].id)
    assert shot.chance_to_hit(CommandContext(fight.state, BLUE)) == pytest.approx(((15 - 4 + 1) / 20) ** 3)
    assert composure_test(house_rules(fight.state), fight["Watch"]).chance == pytest.approx(two_of_three(12 - 4))


def test_only_a_certainty_reads_as_one():
    assert [in_english(percent(each)) for each in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "1%", "50%", "99%", "100%"]
