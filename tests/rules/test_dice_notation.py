import pytest

from skirmish.rules.dice_notation import roll_notation
from skirmish.rules.refusals import Refusal
from tests.rules.scenes import LoadedDice


@pytest.mark.parametrize(
    ("typed", "faces", "total", "comment"),
    [
        ("3d20+2", (4, 11, 17), 34, ""),
        ("d6", (5,), 5, ""),
        ("2k6 - 1d4 - 1 for the sabre", (6, 6, 3), 8, "for the sabre"),
        ("2D6 3 men", (1, 2), 3, "3 men"),
    ],
)
def test_dice_are_read_as_people_write_them(typed, faces, total, comment):
    dice = LoadedDice()
    dice.faces = list(faces)
    roll, rest = roll_notation(typed, dice)
    assert (roll.faces, roll.total, rest) == (faces, total, comment)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((text, "like this") for text in ("", "7", "3d", "0d6", "d1", "2d6+", "2d6+x", "2d6*2")),
        ("150d6+51d6", "at most 200 dice"),
        ("d1001", "at most 1000 sides"),
    ],
)
def test_what_is_no_roll_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        roll_notation(typed, LoadedDice())
