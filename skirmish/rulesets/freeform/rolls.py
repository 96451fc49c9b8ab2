"""Dice written as in the chat: rolling them for a unit, and their odds."""

import math
from fractions import Fraction
from itertools import product

from skirmish.api import CommandContext, Dice, Phrase, Roll, Throw, Unit, _, read_notation

# Odds are counted throw by throw, so there are none for more dice than 5d6 or 2d100.
MAX_THROWS = 10_000


def roll_for(context: CommandContext, unit: Unit, dice: str, label: str, purpose: Phrase) -> tuple[int, Roll]:
    """The total, and the roll for the log."""
    throws: list[Throw] = []

    def throw(group: Dice) -> tuple[int, ...]:
        throws.append(context.roll(label, group.count, group.sides, purpose=purpose, by=unit))
        return throws[-1].faces

    rolled = read_notation(dice)[0].roll(throw)
    return rolled.total, Roll(
        throw=Throw(rolled.faces, typed=any(each.typed for each in throws)),
        marks=tuple(mark for _face, mark in rolled.dice),
        purpose=purpose,
        unit=unit.mention,
        detail=_("%(total)s in all", total=rolled.total),
    )


def chance_of_at_least(dice: str, least: int) -> Fraction | None:
    notation = read_notation(dice)[0]
    sides: list[int] = []

    def note(group: Dice) -> list[int]:
        sides.extend([group.sides] * group.count)
        return [1] * group.count

    def total(faces: tuple[int, ...]) -> int:
        left = iter(faces)
        return notation.roll(lambda group: [next(left) for _die in range(group.count)]).total

    notation.roll(note)
    if math.prod(sides) > MAX_THROWS:
        return None
    throws = product(*(range(1, each + 1) for each in sides))
    return Fraction(sum(total(faces) >= least for faces in throws), math.prod(sides))
