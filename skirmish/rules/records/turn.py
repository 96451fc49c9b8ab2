"""Where play has got to: the phase, the round, whose turn it is, and the order of turns."""

from dataclasses import dataclass, field
from typing import Literal

from skirmish.rules.records.base import Json, Record, T, decoded_once

Phase = Literal["deployment", "exploring", "play", "over"]


@dataclass(frozen=True, kw_only=True)
class Turn(Record):
    """The phase, the round and whose turn it is.

    `acting` holds the units that may act now. `number` tells one turn from the next, even of the same unit.
    `winner` is the side that has won a battle that is over, if any has.
    """

    record_kind = "turn"

    id: str = "turn"
    phase: Phase = "deployment"
    round: int = 0
    number: int = 0
    acting: tuple[str, ...] = ()
    winner: str = ""


@dataclass(frozen=True, kw_only=True)
class TurnOrder(Record):
    """The order of turns, in whatever form the ruleset keeps it. Nothing else reads it."""

    record_kind = "agenda"

    id: str = "agenda"
    data: Json = field(default_factory=dict)

    def data_as(self, kind: type[T]) -> T:
        return decoded_once(self, self.data, kind)
