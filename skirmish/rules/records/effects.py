"""What an event looks like on the map, and the lines that stay there between events."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple

from skirmish.geometry.grid import Position
from skirmish.rules.words import WITHHELD, Phrase, Value, leaves

BLANK = re.compile(r"%\((\w+)\)s")


@dataclass(frozen=True)
class Effect:
    """How one kind of event is drawn. `by`, `at` and `when` name values of the event.

    The `shape` runs from the units in `by` to those in `at`, and the `caption` floats over the latter.
    A caption whose `tone` is "passing" gives way to the next on the same unit.

    It is drawn only `when` that value is true, and the reader was told all that the caption needs. Or else `otherwise`.
    """

    shape: Literal["result", "shot", "blow", "clash", "aim", "call"] = "result"
    _: KW_ONLY
    by: str = ""
    at: str = "unit"
    caption: Phrase | None = None
    tone: Literal["harm", "safe", "passing"] = "harm"
    when: str = ""
    otherwise: "Effect | None" = None

    def fitting(self, values: Mapping[str, Value]) -> "Effect | None":
        """This effect or one of its alternatives: the first that suits an event's values."""
        known = {**self.caption.values, **values} if self.caption else {}
        needed = BLANK.findall(self.caption.text + self.caption.plural) if self.caption else []
        is_told = WITHHELD not in leaves(known.get(name, WITHHELD) for name in needed)
        if is_told and (not self.when or values.get(self.when)):
            return self
        return self.otherwise and self.otherwise.fitting(values)


class Link(NamedTuple):
    """A line that lasts, from a unit along a `path` or to an `other` unit. It is shown to those who see the units."""

    shape: Literal["melee", "duel", "aim", "path"]
    unit: str
    other: str = ""
    path: tuple[Position, ...] = ()
