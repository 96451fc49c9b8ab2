"""The ways to win a battle other than by beating every enemy."""

from dataclasses import dataclass
from typing import Annotated, Literal

from skirmish.geometry.grid import Position
from skirmish.rules import limits
from skirmish.rules.records.base import Record

AimKind = Literal["hold", "escape", "last"]


@dataclass(frozen=True, kw_only=True)
class BattleAim(Record):
    """A side wins by holding a `place` for some rounds, by getting a `unit` off the map, or by lasting some rounds.

    With no `unit`, anyone of the side will do. `counted` is the rounds so far. An aim that `is_met` stays so.
    """

    record_kind = "aim"

    side: str
    kind: AimKind
    # The place's, as the players know it.
    name: str = ""
    place: Position | None = None
    radius_m: Annotated[float, limits.AIM_RADIUS_M] = 0.0
    unit: str = ""
    rounds: Annotated[int, limits.AIM_ROUNDS] = 1
    # Only its side and the GM know of it.
    secret: bool = False
    counted: int = 0
    is_met: bool = False
