"""The kind of field that holds a length, which may be typed in any unit."""

# ruff: noqa: RUF001 (Russian words are meant to be in Cyrillic)

import re
from collections.abc import Mapping
from typing import ClassVar

from skirmish.rules.display import FEET, METRES, YARDS, Measure
from skirmish.rules.engine.inputs import DECIMAL, Input, Number, one_line
from skirmish.rules.words import Length, _

LENGTH = re.compile(rf"({DECIMAL}) ?([^\d\s.]{{0,10}})\.?")
SPELLINGS = {
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres", "metry", "metrów", "м", "метра", "метров"), METRES),
    **dict.fromkeys(("ft", "foot", "feet", "'", "′", "’", "stopy", "stóp", "фт", "фут", "фута", "футов"), FEET),
    **dict.fromkeys(("yd", "yds", "yard", "yards", "jd", "jardy", "jardów", "ярд", "ярда", "ярдов"), YARDS),
}
# Bounds are told to one decimal place, so a number this near to one is taken to mean it.
ROUNDING = 0.05


class Distance(Number):
    """A length in metres, read from `5 ft`, `2 yd`, `12,5 m` or a bare number.

    Its label names no unit. A form adds the battle's, and sends it with the number.
    """

    # The unit of its value and its bounds, and so of a bare number.
    bare: ClassVar[Measure] = METRES

    widget = "length"

    def parse(self, text: str) -> float:
        number, measure = _read(text, self.bare)
        if measure is None:
            raise self.fault(_("“%(text)s” is not a length", text=text[:20]))
        if measure != self.bare:
            ratio = measure.metres / self.bare.metres
            number = round(number * ratio, 4)
            bounded = min(max(number, self.low), self.high)
            number = bounded if abs(bounded - number) <= ROUNDING * ratio else number
        if not self.admits(number):
            low, high = (Length(each * self.bare.metres) for each in (self.low, self.high))
            raise self.fault(_("must be from %(low)s to %(high)s", low=low, high=high))
        return number


def with_true_feet(form: Mapping[str, str], inputs: Mapping[str, Input]) -> dict[str, str]:
    """A form's fields, with every length in feet put as a third as many yards."""
    lengths = {name: _read(form[name]) for name in form if isinstance(inputs.get(name), Distance)}
    in_yards = {name: f"{number / 3:f} yd" for name, (number, measure) in lengths.items() if measure == FEET}
    return {**form, **in_yards}


def _read(text: str, bare: Measure = METRES) -> tuple[float, Measure | None]:
    """A number and its unit, which is None if the text is no length."""
    if match := LENGTH.fullmatch(one_line(text).replace("−", "-")):
        return float(match[1].replace(",", ".")), SPELLINGS.get(match[2].lower()) if match[2] else bare
    return 0, None
