"""A length in a form: shown in the battle's unit, and marked so that `core/lengths.js` sends that unit with it."""

import re

from skirmish.rules.display import METRES, Measure
from skirmish.rules.engine.inputs import DECIMAL
from skirmish.rules.words import Value
from skirmish.web.rendering.wording import as_text


def typed_in(measure: Measure | None) -> Measure:
    """A ruleset's own kind of unit cannot be typed, so its forms are in metres."""
    return measure if measure and measure.key else METRES


def label_with_unit(label: Value, measure: Measure) -> str:
    return f"{as_text(label, measure)} ({as_text(measure.symbol).strip()})"


def box_attributes(text: str, measure: Measure, bare: Measure = METRES) -> dict[str, str]:
    """The attributes of a box that holds this text. If that is a bare number, it counts `bare` units."""
    if not re.fullmatch(DECIMAL, text):
        return {"value": text, "data-measure": measure.key}
    number = float(text.replace(",", ".")) * bare.metres / measure.metres
    shown = text if measure == bare else f"{number:.2f}".rstrip("0").rstrip(".")
    return {"value": shown, "data-measure": measure.key, "data-exact": f"{text} {bare.key}"}
