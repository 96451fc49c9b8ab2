"""The battle report: each side's losses, the chart of strength by round, and the log."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from skirmish.battles.log_item import LogItem
from skirmish.geometry.shapes import Points
from skirmish.rules.records.forces import FATES
from skirmish.rules.visibility.losses import LossLedger, Tally
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenSide
from skirmish.rules.words import Phrase, _

HEADINGS = (_("Men"), _("Standing"), _("Of them wounded"), _("Out"), _("Escaped"), _("Captured"), _("Scattered"))
# The chart's plotting area, in the units of its drawing.
LEFT, RIGHT, TOP, BOTTOM = 44, 584, 14, 214
MAX_TICKS_UP, MAX_TICKS_ACROSS = 5, 12


@dataclass(frozen=True)
class LossRow:
    """One unit's row in the table of losses. `figures` go under the `HEADINGS`."""

    name: str
    figures: tuple[int, ...]
    note: Phrase | None


@dataclass(frozen=True)
class Losses:
    """One side's table of losses."""

    side: SeenSide
    lines: list[LossRow]

    @property
    def totals(self) -> list[int]:
        return [sum(column) for column in zip(*(line.figures for line in self.lines), strict=True)]


def losses(perspective: Perspective, ledger: LossLedger) -> list[Losses]:
    tallies = sorted(ledger.latest.values(), key=lambda tally: tally.name)
    sides = [
        Losses(side, [_row(each) for each in tallies if each.side == side.id]) for side in perspective.sides.values()
    ]
    return [each for each in sides if each.lines]


def _row(tally: Tally) -> LossRow:
    """A unit's row. A unit merged into another is removed too, so counting one would count its men twice."""
    if tally.is_removed:
        return LossRow(tally.name, (0,) * len(HEADINGS), _("Removed or merged"))
    gone = (tally.standing * (tally.fate == fate) for fate in ("escaped", "captured", "scattered"))
    figures = (tally.standing + tally.out, tally.on_field, 0 if tally.fate else tally.wounded, tally.out, *gone)
    if tally.lost_from_sight_in is not None:
        return LossRow(tally.name, figures, _("As last seen, in round %(round)s", round=tally.lost_from_sight_in))
    return LossRow(tally.name, figures, FATES[tally.fate] if tally.fate else None)


class Chart:
    """A line for each side, of a figure at the end of some rounds."""

    def __init__(self, rounds: Sequence[int], figures: Sequence[tuple[SeenSide, Sequence[int]]], most: int = 1) -> None:
        self.rounds, self.figures = rounds, figures
        most = max([most, *(each for _side, course in figures for each in course)])
        self._step = _round_step(most, MAX_TICKS_UP)
        self._most = -(-most // self._step) * self._step

    @classmethod
    def of_strength(cls, ledger: LossLedger, sides: Iterable[SeenSide]) -> "Chart":
        """Its first point is the start, or for a copy the round its history begins after."""
        rounds = range(ledger.since, len(ledger.rounds))
        return cls(rounds, [(side, ledger.strengths(side.id)[ledger.since :]) for side in sides])

    @classmethod
    def of_chances(cls, chances: Mapping[int, Mapping[str, float]], sides: Iterable[SeenSide]) -> "Chart":
        rounds = sorted(chances)
        return cls(
            rounds, [(side, [round(100 * chances[each].get(side.id, 0)) for each in rounds]) for side in sides], 100
        )

    @property
    def levels(self) -> list[tuple[int, float]]:
        return [(men, self._y(men)) for men in range(0, self._most + 1, self._step)]

    @property
    def ticks(self) -> list[tuple[int, float]]:
        first, last = self.rounds[0], self.rounds[-1]
        return [(each, self._x(each)) for each in range(first, last + 1, _round_step(last - first, MAX_TICKS_ACROSS))]

    @property
    def lines(self) -> list[tuple[SeenSide, Points, Points]]:
        """Each side's line: its points, and those of them that carry the side's shape."""
        step = _round_step(len(self.rounds) - 1, 2 * MAX_TICKS_ACROSS)
        courses = (
            (side, tuple(zip(map(self._x, self.rounds), map(self._y, figures), strict=True)))
            for side, figures in self.figures
        )
        return [(side, points, points[::step]) for side, points in courses]

    def _x(self, number: int) -> float:
        return LEFT + (RIGHT - LEFT) * (number - self.rounds[0]) / max(1, self.rounds[-1] - self.rounds[0])

    def _y(self, men: int) -> float:
        return BOTTOM - (BOTTOM - TOP) * men / self._most


def _round_step(span: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20… that covers a span in so many steps."""
    steps: list[int] = [first * 10**power for power in range(10) for first in (1, 2, 5)]
    return next(step for step in steps if step * most >= span)


def story(log: Sequence[LogItem], since: int) -> list[LogItem]:
    """The log from a revision on, oldest first."""
    return [item for item in reversed(log) if item.revision >= since]
