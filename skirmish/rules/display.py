"""What a ruleset gives the page to show: its unit of length, its queue, health, and what play is waiting for."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from skirmish.rules.words import Phrase, Value, _

YARD_M = 0.9144


@dataclass(frozen=True)
class Measure:
    """A unit of length: its size, and how a number of them is written. One with a `key` can be typed too."""

    metres: float
    phrase: Phrase
    key: str = ""

    @property
    def symbol(self) -> Phrase:
        """What is written after a number, with the space before it."""
        return self.phrase.saying({"number": ""})


METRES = Measure(1.0, _("%(number)s m"), "m")
# As at the table, and in imported maps, five feet are 1.5 m.
FEET = Measure(0.3, _("%(number)s ft"), "ft")
TRUE_FEET = replace(FEET, metres=0.3048)
YARDS = Measure(YARD_M, _("%(number)s yd"), "yd")
Status = Literal["acted", "acting", "waiting"]


class Health(NamedTuple):
    """How much of a unit is left, from 0 to 1. Unless it `is_exact`, that says only unhurt, hurt or down."""

    share: float = 1.0
    is_exact: bool = True

    @classmethod
    def of(cls, left: float, whole: float) -> "Health":
        return cls(min(1.0, max(0.0, left / whole)) if whole > 0 else 0.0)

    @classmethod
    def at_a_glance(cls, *, is_hurt: bool, is_down: bool) -> "Health":
        """What anyone can tell of a unit whose sheet is closed."""
        return cls(0.0 if is_down else 0.5 if is_hurt else 1.0, is_exact=False)

    @property
    def grade(self) -> Literal["well", "hurt", "low", "down"]:
        if not self.share:
            return "down"
        return "well" if self.share > 2 / 3 else "hurt" if self.share > 1 / 3 else "low"


class QueueEntry(NamedTuple):
    """One row of the queue: a unit, or a slot that a side will fill. `id` is unique within the queue."""

    id: str
    label: Value
    side: str
    status: Status
    unit: str = ""
    note: Value = ""


@dataclass(frozen=True)
class WaitingFor:
    """What play is waiting for while it is nobody's turn. `is_yours` when that is the actor."""

    words: Phrase
    is_yours: bool = False
