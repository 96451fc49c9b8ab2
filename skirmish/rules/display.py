"""What a ruleset gives the page to show: its unit of length, its queue, and what play is waiting for."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from skirmish.rules.words import Phrase, Value, _

YARD_M = 0.9144


@dataclass(frozen=True)
class Measure:
    """A unit of length: its size, and how a number of them is written."""

    metres: float
    phrase: Phrase


METRES = Measure(1.0, _("%(number)s m"))
YARDS = Measure(YARD_M, _("%(number)s yd"))
Status = Literal["acted", "acting", "waiting"]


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
