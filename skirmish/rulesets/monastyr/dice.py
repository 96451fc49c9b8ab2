"""The two ways to roll: a test on three dice, and one die a man. Each has its exact chance beside it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from skirmish.api import CommandContext, Mark, Modifier, Phrase, Roll, Unit, _, ngettext
from skirmish.rulesets.monastyr.house_rules import HouseRules
from skirmish.rulesets.monastyr.sheet import ATTRIBUTES, Hero, sheet_of

D20 = 20


def counting_die(faces: Sequence[int], skill: int | None) -> int:
    """The middle die; with a weapon skill of 0 the worst; with more, the middle one lowered as far as it goes."""
    low, middle, high = sorted(faces)
    if skill is None:
        return middle
    if skill == 0:
        return high
    # Once it is down to the lowest die, both must be lowered together.
    alone = min(skill, middle - low)
    return max(1, middle - alone - (skill - alone) // 2)


@cache
def _counting_dice(skill: int | None) -> Counter[int]:
    return Counter(counting_die(faces, skill) for faces in product(range(1, D20 + 1), repeat=3))


@cache
def _chance_of_passing(skill: int | None, target: int) -> float:
    return sum(ways for die, ways in _counting_dice(skill).items() if die <= target) / D20**3


@dataclass(frozen=True)
class TargetNumber:
    """A number to roll at or under, and how it came about."""

    unit: Unit
    purpose: Phrase
    base: int
    modifiers: tuple[Modifier, ...]

    @property
    def target(self) -> int:
        return self.base + sum(each.amount for each in self.modifiers)


@dataclass(frozen=True)
class Test(TargetNumber):
    skill: int | None = None

    @property
    def chance(self) -> float:
        return _chance_of_passing(self.skill, self.target)

    def roll(self, context: CommandContext) -> tuple[int, Roll]:
        """The margin: success points from zero up, failure points below."""
        throw = context.roll(f"test {self.unit.id}", 3, D20, purpose=self.purpose, by=self.unit)
        die = counting_die(throw.faces, self.skill)
        margin = self.target - die
        points = (
            ngettext("%(count)s success point", "%(count)s success points", margin)
            if margin >= 0
            else ngettext("%(count)s failure point", "%(count)s failure points", -margin)
        )
        if self.skill:
            detail = _("skill %(skill)s makes it %(die)s: %(points)s", skill=self.skill, die=die, points=points)
        else:
            detail = _("the %(die)s counts: %(points)s", die=die, points=points)
        return margin, Roll(
            throw=throw,
            purpose=self.purpose,
            unit=self.unit.mention,
            marks=_marks(throw.faces, self.target),
            outcome=_("passed") if margin >= 0 else _("failed"),
            base=self.base,
            modifiers=self.modifiers,
            target=self.target,
            detail=detail,
            chance=self.chance,
        )


@dataclass(frozen=True)
class Blows(TargetNumber):
    """Single dice. One at or under `sure` succeeds whatever the target."""

    dice: int = 1
    sure: int = 0

    @property
    def chance(self) -> float:
        """Of each die."""
        return min(D20, max(self.target, self.sure)) / D20

    def roll(self, context: CommandContext) -> tuple[int, Roll]:
        """The number of successes."""
        throw = context.roll(f"blows {self.unit.id}", self.dice, D20, purpose=self.purpose, by=self.unit)
        marks = _marks(throw.faces, max(self.target, self.sure))
        successes = marks.count("hit")
        return successes, Roll(
            throw=throw,
            purpose=self.purpose,
            unit=self.unit.mention,
            marks=marks,
            outcome=ngettext("%(count)s success", "%(count)s successes", successes),
            base=self.base,
            modifiers=self.modifiers,
            target=self.target,
            chance=self.chance,
        )


def attribute_test(rules: HouseRules, unit: Unit, attribute: str, *modifiers: Modifier) -> Test:
    """A hero's test of an attribute. A hero's wounds count against every test."""
    sheet = sheet_of(unit)
    wounds = Modifier(_("wounds"), -sheet.wound_penalty(rules) if isinstance(sheet, Hero) else 0)
    skill = 0 if rules.worst_die_counts else None
    return Test(unit, ATTRIBUTES[attribute], getattr(sheet, attribute), telling(*modifiers, wounds), skill)


def difficulty(amount: int) -> Modifier:
    return Modifier(_("difficulty"), -amount)


def telling(*modifiers: Modifier) -> tuple[Modifier, ...]:
    return tuple(each for each in modifiers if each.amount)


def percent(chance: float) -> Phrase:
    """A chance as a percentage. Only what is certain reads as 0% or 100%."""
    whole = round(chance * 100)
    return _("%(number)s%%", number=min(99, max(1, whole)) if 1e-12 < chance < 1 - 1e-12 else whole)


def _marks(faces: Sequence[int], target: int) -> tuple[Mark, ...]:
    return tuple("hit" if face <= target else "miss" for face in faces)
