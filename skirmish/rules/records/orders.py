"""The GM's standing orders to the autopilot. Nobody else is shown them."""

from dataclasses import dataclass
from typing import Literal

from skirmish.geometry.grid import Position
from skirmish.rules.records.base import Record

OrderKind = Literal["", "attack", "hold", "guard", "patrol", "reach", "flee"]

# The kinds whose unit looks into noises, and raises the alarm.
ON_WATCH = ("guard", "patrol")


@dataclass(frozen=True, kw_only=True)
class Orders(Record):
    """The orders of the unit or side whose id this is. A unit's own come before its side's.

    `places` has the one place that they name, or a patrol's stops, of which `stop` is the next. With none, a unit
    holds or guards wherever it stands. A guard with a `ward` keeps by that unit instead.
    """

    record_kind = "orders"

    kind: OrderKind = ""
    places: tuple[Position, ...] = ()
    stop: int = 0
    ward: str = ""
    # Of a side: whether it only ever closes and attacks.
    simple_tactics: bool = False

    @property
    def place(self) -> Position | None:
        return self.places[self.stop] if self.places else None
