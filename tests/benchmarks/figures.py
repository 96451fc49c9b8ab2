"""What a benchmark finds, and how it is printed."""

import statistics
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measure, and the release's if that took turns. An aim is then for the ratio, unless it `is_absolute`."""

    name: str
    unit: str
    value: float
    release: float | None = None
    at_most: float | None = None
    at_least: float | None = None
    is_absolute: bool = False

    @property
    def is_ratio(self):
        return self.release is not None and not self.is_absolute

    @property
    def is_met(self):
        score = self.value / self.release if self.is_ratio else self.value
        return (self.at_most is None or score <= self.at_most) and (self.at_least is None or score >= self.at_least)

    def __str__(self):
        text, times = f"{self.name}: {_number(self.value)} {self.unit}".rstrip(), "x" if self.is_ratio else ""
        if self.release is not None:
            text += f", release {_number(self.release)}"
        if self.release:
            text += f", {self.value / self.release:.2f}x"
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
