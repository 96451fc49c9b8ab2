"""What a benchmark finds, and how it is printed."""

import statistics
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measure, and the release's if that took turns. An aim is for the ratio of the two, or else for the value."""

    name: str
    unit: str
    value: float
    release: float | None = None
    at_most: float | None = None
    at_least: float | None = None

    @property
    def score(self):
        return self.value if self.release is None else self.value / self.release

    @property
    def is_met(self):
        return (self.at_most is None or self.score <= self.at_most) and self.score >= (self.at_least or self.score)

    def __str__(self):
        text, times = f"{self.name}: {_number(self.value)} {self.unit}".rstrip(), ""
        if self.release is not None:
            text, times = f"{text}, release {_number(self.release)}, {self.score:.2f}x", "x"
        for limit, side in ((self.at_most, "less"), (self.at_least, "more")):
            if limit is not None:
                text += f"  [aim {limit:g}{times} or {side}: {'met' if self.is_met else 'MISSED'}]"
        return text


def compared(name, unit, rigs, sample, summary=statistics.median, **aim):
    """A summary of one kind of sample, from the current version's rig and the release's."""
    return Figure(name, unit, *(summary(rig.samples[sample]) for rig in rigs), **aim)


def p95(samples):
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def _number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
