"""The kind of field that holds a length, which may be typed in any unit."""

# ruff: noqa: RUF001 (Russian words are meant to be in Cyrillic)

import re
from dataclasses import dataclass, field

from skirmish.rules.display import FEET, METRES, YARDS, Measure
from skirmish.rules.engine.inputs import DECIMAL, Number
from skirmish.rules.words import Length, _

LENGTH = re.compile(rf"({DECIMAL})\s*(\D*?)\.?")
SPELLINGS = {
    **dict.fromkeys(("", "m", "meter", "meters", "metre", "metres", "metry", "metrów", "м", "метра", "метров"), METRES),
    **dict.fromkeys(("ft", "foot", "feet", "'", "′", "’", "stopy", "stóp", "фт", "фут", "фута", "футов"), FEET),
    **dict.fromkeys(("yd", "yds", "yard", "yards", "jd", "jardy", "jardów", "ярд", "ярда", "ярдов"), YARDS),
}
# Bounds are told to one decimal place, so a number this near to one is taken to mean it.
ROUNDING = 0.05


@dataclass(frozen=True)
class Distance(Number):
    """A length, read into metres: `5 ft`, `2 yd`, `12,5 m`, or a bare number of metres.

    Its label names no unit. A form adds the battle's, and sends it with the number.
    """

    foot_m: float = field(default=FEET.metres, kw_only=True)

    widget = "length"

    def parse(self, text: str) -> float:
        match = LENGTH.fullmatch(text.replace("−", "-"))
        measure = SPELLINGS.get(match[2].lower()) if match else None
        if match is None or measure is None:
            raise self.fault(_("“%(text)s” is not a length", text=text[:20]))
        metres = float(match[1].replace(",", "."))
        if measure is not METRES:
            metres = self._converted(metres, measure)
        if not self.admits(metres):
            raise self.fault(_("must be from %(low)s to %(high)s", low=Length(self.low), high=Length(self.high)))
        return metres

    def _converted(self, number: float, measure: Measure) -> float:
        unit_m = self.foot_m if measure is FEET else measure.metres
        metres = round(number * unit_m, 6)
        bounded = min(max(metres, self.low), self.high)
        return bounded if abs(bounded - metres) <= ROUNDING * unit_m else metres
