"""A forecast as charts. Their lengths are percentages, so that they fit any width without scaling their text."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from skirmish.autopilot.forecast import Forecast, Rate, SideForecast

MAX_COLUMNS = 30
LABELS = 6
# The part of its slot that a column fills.
COLUMN_FILL = 0.8


@dataclass(frozen=True)
class Bar:
    """One side's share of the wins or, with no `side`, the draws."""

    side: SideForecast | None
    percent: float
    low: float
    high: float


@dataclass(frozen=True)
class Column:
    """A column of a histogram: the runs that came to between `least` and `most`."""

    least: int
    most: int
    runs: int
    left: float
    width: float
    height: float
    is_labelled: bool

    @property
    def top(self) -> float:
        return 100 - self.height

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


def forecast_charts(forecast: Forecast) -> dict[str, object]:
    sides = [side for side in forecast.sides if side.men]
    return {
        "wins": [*(_bar(side, side.wins) for side in sides), _bar(None, forecast.draws)],
        "losses": [(side, histogram(side.losses, 0, side.men)) for side in sides],
        "lengths": histogram(forecast.lengths, 1, forecast.lengths[-1]),
        "median_length": forecast.median_length,
        "shortest": forecast.lengths[0],
        "longest": forecast.lengths[-1],
    }


def _bar(side: SideForecast | None, rate: Rate) -> Bar:
    low, high = rate.interval
    return Bar(side, 100 * rate.share, 100 * low, 100 * high)


def histogram(values: Sequence[int], least: int, most: int) -> list[Column]:
    step = math.ceil((most - least + 1) / MAX_COLUMNS)
    starts = range(least, most + 1, step)
    counts = Counter((value - least) // step for value in values)
    slot, tallest, label_every = 100 / len(starts), max(counts.values()), math.ceil(len(starts) / LABELS)
    return [
        Column(
            least=start,
            most=min(most, start + step - 1),
            runs=counts[index],
            left=slot * (index + (1 - COLUMN_FILL) / 2),
            width=slot * COLUMN_FILL,
            height=100 * counts[index] / tallest,
            is_labelled=index % label_every == 0,
        )
        for index, start in enumerate(starts)
    ]
