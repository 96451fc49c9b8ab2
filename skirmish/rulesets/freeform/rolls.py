"""Dice written as in the chat: rolling them for a unit, and their odds."""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import product

from skirmish.api import CommandContext, Dice, Phrase, Roll, Throw, Unit, _, read_notation
from skirmish.rulesets.freeform.sheet import MAX_HP

# Odds are counted throw by throw, so there are none for more dice than 5d6 or 2d100.
MAX_THROWS = 10_000


def roll_for(context: CommandContext, unit: Unit | None, dice: str, label: str, purpose: Phrase) -> tuple[int, Roll]:
    """The total, and the roll for the log. With no unit, the GM rolls."""
    throws: list[Throw] = []

    def throw(group: Dice) -> tuple[int, ...]:
        throws.append(context.roll(label, group.count, group.sides, purpose=purpose, by=unit))
        return throws[-1].faces

    rolled = read_notation(dice)[0].roll(throw)
    return rolled.total, Roll(
        throw=Throw(rolled.faces, typed=any(each.typed for each in throws)),
        marks=tuple(mark for _face, mark in rolled.dice),
        purpose=purpose,
        unit=unit.mention if unit else None,
        detail=_("%(total)s in all", total=rolled.total),
    )


def roll_amount(context: CommandContext, unit: Unit | None, amount: str, purpose: Phrase) -> tuple[int, list[Roll]]:
    """What a number or dice come to in hit points, and the roll if there was one."""
    if amount.isdecimal():
        return int(amount), []
    total, roll = roll_for(context, unit, amount, "amount", purpose)
    return max(0, min(MAX_HP, total)), [roll]


@lru_cache(256)
def mean_of(amount: str) -> float:
    """Roughly what a number or dice come to: halfway between the least and the most."""
    if amount.isdecimal():
        return int(amount)
    notation = read_notation(amount)[0]
    least, most = notation.roll(lambda dice: [1] * dice.count), notation.roll(lambda dice: [dice.sides] * dice.count)
    return max(0.0, (least.total + most.total) / 2)


@lru_cache(256)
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
