from fractions import Fraction

import pytest

from skirmish.rulesets.freeform.rolls import chance_of_at_least
from tests.support.scenes import BLUE, RED, Scene


def facing(col=6):
    return Scene(cols=30).add("Knight", "blue", 1, 1, initiative=9).add("Orc", "red", col, 1).start()


def test_closing_in_is_a_move_into_contact_that_can_be_taken_back():
    scene = facing()
    scene.do("close-in", BLUE, unit="Knight", target="Orc")
    assert (scene["Knight"].col, scene["Knight"].spent_m) == (5, 4)
    assert scene.refusal("close-in", BLUE, unit="Knight", target="Orc").code == "in-contact"
    scene.do("take-back", BLUE, unit="Knight")
    assert scene["Knight"].col == 1
    assert facing(col=20).refusal("close-in", BLUE, unit="Knight", target="Orc").code == "out-of-reach"


@pytest.mark.parametrize(
    ("needs", "line"),
    [
        ("", "Knight attacks Orc: 14"),
        (14, "Knight hits Orc: 14, needing 14"),
        (15, "Knight misses Orc: 14, needing 15"),
    ],
)
def test_an_attack_rolls_any_dice(needs, line):
    scene = facing()
    scene.do("attack", BLUE, unit="Knight", target="Orc", needs=needs, dice=[14])
    assert line in scene.log("red")


def test_only_the_acting_unit_attacks_and_not_itself():
    assert facing().refusal("attack", RED, unit="Orc", target="Knight").code == "not-your-turn"
    assert facing().refusal("attack", BLUE, unit="Knight", target="Knight").code == "own-target"


@pytest.mark.parametrize(
    ("dice", "least", "chance"),
    [("1d20+5", 15, Fraction(11, 20)), ("2d20kh1", 11, Fraction(3, 4)), ("3d6", 19, 0), ("20d6", 70, None)],
)
def test_the_odds_are_exact_or_not_given(dice, least, chance):
    assert chance_of_at_least(dice, least) == chance
