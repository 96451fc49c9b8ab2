"""A unit's latest move, kept so that it can be taken back."""

from dataclasses import dataclass
from typing import Literal

from skirmish.rules.records.base import Record
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Opening
from skirmish.rules.records.turn import Turn, TurnOrder


@dataclass(frozen=True)
class MoveSnapshot:
    """The records that one move changed, on one side of it. The `agenda` is blank unless it changed too."""

    units: tuple[Unit, ...]
    openings: tuple[Opening, ...]
    turn: Turn
    agenda: TurnOrder


@dataclass(frozen=True, kw_only=True)
class LastMove(Record):
    """A unit's latest move this turn, under the unit's id, kept so that its player can take it back."""

    record_kind = "lastmove"

    side: str
    seat: str
    before: MoveSnapshot
    after: MoveSnapshot
    spoiled_by: Literal["", "dice", "discovery"] = ""
