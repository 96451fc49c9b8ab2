# ruff: noqa: RUF001 (look-alike signs are what people type)

import pytest

from skirmish.rules.engine.dice_notation import roll_notation
from skirmish.rules.engine.refusals import Refusal
from tests.support.scenes import LoadedDice


@pytest.mark.parametrize(
    ("typed", "faces", "total", "comment"),
    [
        ("3d20+2", (4, 11, 17), 34, ""),
        ("d6", (5,), 5, ""),
        ("2k6 - 1d4 - 1 for the sabre", (6, 6, 3), 8, "for the sabre"),
        ("2D6 3 men", (1, 2), 3, "3 men"),
        ("2d20 kh1", (4, 17), 17, ""),
        ("2d20kh1+5", (17, 4), 22, ""),
        ("2d20KL stealth", (17, 4), 4, "stealth"),
        ("4d6dl1", (3, 1, 6, 5), 14, ""),
        ("4d6dh1", (3, 1, 6, 5), 9, ""),
        ("4k6k3", (3, 1, 6, 5), 14, ""),
        ("4d6d1", (3, 1, 6, 5), 14, ""),
        ("2d6 khan", (1, 2), 3, "khan"),
        *((f"2d6{times}10", (1, 2), 30, "") for times in (" x ", "x", "*", " × ", " х ", " X")),
        *((f"2d6 {minus} 1", (1, 2), 2, "") for minus in "-−–—"),
        ("1+2d6*10", (1, 2), 31, ""),
        ("(2d6+1) x 10 gold", (1, 2), 40, "gold"),
        ("2d6/2", (3, 4), 3, ""),
        ("1d20+-1", (5,), 4, ""),
        ("-d4", (3,), -3, ""),
        ("3d", (1, 2, 6), 9, ""),
        ("2d+1 pi+", (1, 2), 4, "pi+"),
        ("6dx2 cr ex", (1,) * 6, 12, "cr ex"),
        ("3 д6 + 2 damage", (1, 2, 3), 8, "damage"),
        ("d%", (73,), 73, ""),
        ("2k6, atak", (1, 2), 3, "atak"),
        ("2d6 xbow (far)", (1, 2), 3, "xbow (far)"),
        ("3d6 Guns-14 vs 12", (1, 2, 3), 6, "Guns-14 vs 12"),
        ("2d20kh1 advantage", (4, 17), 17, "advantage"),
        ("d20 disarm, drop the sword", (7,), 7, "disarm, drop the sword"),
        ("d20 # +1 sword", (7,), 7, "+1 sword"),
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
        *((text, "like this") for text in ("", "7", "d", "0d6", "d1", "2d6+", "2d6+x", "(2d6", "d20 – STR")),
        *((f"2d6{rest}", "cannot be rolled") for rest in ("!", " !", ">4", " >= 4", " x", " ^2", ")", "r1", " r1")),
        *((f"2d6{rest}", "cannot be rolled") for rest in (" 3", " d8", "*1.5", "*1,5 fire", " : 2", ", +1", " (+1)")),
        *((f"2d6{rest}", "cannot be rolled") for rest in (" fire + 1d4", " fire+1d4", " gold x 10", "+5 kh1", "kh 1")),
        *((f"4d6 {rest}", "cannot be rolled") for rest in ("drop lowest", "keep 3", "h3", "plus 3", "razy 10")),
        *((text, "2d20kh1 for advantage") for text in ("2d20 adv", "d20+5 with advantage", "2d20 dis")),
        *((text, "keep no dice") for text in ("2d20kh3", "2d20kh0", "2d6dl2")),
        *((text, "divided only") for text in ("d6/0", "d6/d6")),
        ("d6*999999999*999999999", "come to at most"),
        ("(" * 1000, "200 characters"),
        ("150d6+51d6", "at most 200 dice"),
        ("d1001", "at most 1000 sides"),
    ],
)
def test_what_is_no_roll_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        roll_notation(typed, LoadedDice())


@pytest.mark.parametrize(("typed", "sides"), [("3d", [6, 6, 6]), ("2k+1", [6, 6]), ("d% + k8", [100, 8])])
def test_a_die_has_six_sides_unless_it_says(typed, sides):
    highest = LoadedDice()
    highest.die = lambda sides: sides
    assert list(roll_notation(typed, highest)[0].faces) == sides


def test_the_dropped_dice_are_marked_in_the_order_thrown():
    dice = LoadedDice()
    dice.faces = [2, 5, 5, 3, 3]
    roll, _comment = roll_notation("d4 + 2d20kh1 + 2d6dl1", dice)
    assert (roll.total, roll.dropped) == (10, (2, 4))
