"""A forecast: the statistics of many trials of one battle."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, median_low

from skirmish.autopilot.pilot import strengths
from skirmish.autopilot.trial import Trial
from skirmish.rules.records.state import State

Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Rate:
    """How many of the runs had some outcome."""

    count: int
    runs: int

    @property
    def share(self) -> float:
        return self.count / self.runs

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval.

        Unlike the usual one it claims no certainty when a side has won every run.
        """
        weight = Z_95**2 / self.runs
        spread = math.sqrt(weight * (self.share * (1 - self.share) + weight / 4))
        low, high = ((self.share + weight / 2 + sign * spread) / (1 + weight) for sign in (-1, 1))
        return max(0.0, low), min(1.0, high)


@dataclass(frozen=True)
class SideForecast:
    """One side's wins and losses. `losses` has the men it lost in each run, in rising order."""

    name: str
    rank: int
    men: int
    wins: Rate
    losses: tuple[int, ...]
    mean_escapes: float = 0.0

    @property
    def mean_losses(self) -> float:
        return fmean(self.losses)


@dataclass(frozen=True)
class Forecast:
    """How a battle is likely to end. `lengths` has the rounds of each run, in rising order."""

    sides: tuple[SideForecast, ...]
    draws: Rate
    lengths: tuple[int, ...]

    @property
    def runs(self) -> int:
        return len(self.lengths)

    @property
    def median_length(self) -> int:
        return median_low(self.lengths)


def forecast_from(start: State, trials: Sequence[Trial]) -> Forecast:
    """Sums up one or more trials. Their order makes no difference."""
    wins, men = Counter(trial.winner for trial in trials), strengths(start)
    sides = tuple(
        SideForecast(
            name=side.name,
            rank=side.rank,
            men=men.get(side.id, 0),
            wins=Rate(wins[side.id], len(trials)),
            losses=tuple(sorted(trial.losses.get(side.id, 0) for trial in trials)),
            mean_escapes=fmean(trial.escapes.get(side.id, 0) for trial in trials),
        )
        for side in start.sides
    )
    return Forecast(sides, Rate(wins[""], len(trials)), tuple(sorted(trial.rounds for trial in trials)))
