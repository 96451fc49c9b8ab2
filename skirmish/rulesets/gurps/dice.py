"""Three dice against a score, and the exact odds of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Literal

from skirmish.api import Modifier, Phrase, Value, _

Verdict = Literal["critical", "success", "failure", "fumble"]

VERDICTS: dict[Verdict, Phrase] = {
    "critical": _("critical success"),
    "success": _("success"),
    "failure": _("failure"),
    "fumble": _("critical failure"),
}
PASSES: tuple[Verdict, ...] = ("critical", "success")

# How many of the throws of 3d6 give each total.
WAYS = Counter(map(sum, product(range(1, 7), repeat=3)))
THROWS = WAYS.total()


@dataclass(frozen=True)
class Score:
    """A number to roll against, with all that went into it."""

    label: Value
    base: int
    modifiers: tuple[Modifier, ...] = ()
    cap: int | None = None

    @property
    def total(self) -> int:
        total = self.base + sum(each.amount for each in self.modifiers)
        return total if self.cap is None else min(total, self.cap)

    @property
    def capped(self) -> Value:
        return "" if self.cap is None else _("at most %(cap)s", cap=self.cap)

    @property
    def lines(self) -> tuple[Phrase, ...]:
        terms = [(self.label, str(self.base)), *((each.label, signed(each.amount)) for each in self.modifiers)]
        lines = tuple(_("%(label)s %(amount)s", label=label, amount=amount) for label, amount in terms)
        return (*lines, self.capped) if isinstance(self.capped, Phrase) else lines

    def plus(self, modifiers: Iterable[Modifier]) -> "Score":
        return replace(self, modifiers=(*self.modifiers, *modifiers))


def judge(total: int, score: int) -> Verdict:
    if total <= 4 or (total == 5 and score >= 15) or (total == 6 and score >= 16):
        return "critical"
    if total == 18 or (total == 17 and score <= 15) or total - score >= 10:
        return "fumble"
    return "success" if total <= min(score, 16) else "failure"


def chance_of(score: int, verdicts: tuple[Verdict, ...] = PASSES) -> Fraction:
    return Fraction(sum(ways for total, ways in WAYS.items() if judge(total, score) in verdicts), THROWS)


def percent(chance: Fraction) -> Phrase:
    """A chance as a percentage. Never 0 or 100 for what is only very unlikely or very likely."""
    if 0 < chance < Fraction(1, 1000):
        return _("under 0.1%%")
    if Fraction(999, 1000) < chance < 1:
        return _("over 99.9%%")
    return _("%(number)s%%", number=round(float(chance) * 100, 1))


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−")
