"""What a diagonal step on squares counts as, where that is not its true length.

Under the alternating rule a search counts every diagonal as a square and a half. A route is then charged in whole
squares, so an odd diagonal leaves half a square for the next one to pay.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from skirmish.geometry.grid import Diagonals
from skirmish.geometry.movement.chunks import Stride
from skirmish.geometry.movement.crossing import Step

SQUARES: dict[Diagonals, float] = {"true": math.sqrt(2), "equal": 1, "alternating": 1.5}


class DiagonalRule(NamedTuple):
    """The rule for one move. `is_odd` says that the mover has already taken an odd number of diagonals."""

    kind: Diagonals = "true"
    cell_m: float = 1.0
    is_odd: bool = False

    @property
    def least_share(self) -> float:
        """No route costs less than this share of the straight line."""
        return min(1.0, SQUARES[self.kind] / math.sqrt(2))

    @property
    def half_m(self) -> float:
        """What an odd diagonal leaves unpaid."""
        return self.cell_m / 2 if self.kind == "alternating" else 0.0

    def priced(self, cost_m: float, diagonals: int) -> float:
        """A true cost with so many diagonals in it, as a search counts it."""
        if self.kind == "true" or not diagonals:
            return cost_m
        return round(cost_m + diagonals * (SQUARES[self.kind] - math.sqrt(2)) * self.cell_m, 9)

    def charged(self, steps: Iterable[Step]) -> Iterator[Step]:
        """The priced steps of a route, each at what it takes from the allowance."""
        rule = self
        for step in steps:
            before, rule = rule, rule.after([step])
            yield step._replace(cost_m=step.cost_m + self.half_m * (before.is_odd - rule.is_odd))

    def after(self, steps: Iterable[Step]) -> "DiagonalRule":
        if not self.half_m:
            return self
        return self._replace(is_odd=bool((self.is_odd + sum(step.diagonals for step in steps)) % 2))

    def across(self, a_m: float, b_m: float) -> float:
        """The distance to a place that lies so far off along each of two axes."""
        if self.kind == "true":
            return math.hypot(a_m, b_m)
        shorter_m, longer_m = sorted(map(abs, (a_m, b_m)))
        return longer_m + (round(shorter_m / self.cell_m, 6) // 2 * self.cell_m if self.half_m else 0)


TRUE_DIAGONALS = DiagonalRule()


@lru_cache(1024)
def priced_strides(rule: DiagonalRule, strides: tuple[Stride, ...]) -> tuple[Stride, ...]:
    return tuple(each._replace(cost_m=rule.priced(each.cost_m, each.diagonals)) for each in strides)
