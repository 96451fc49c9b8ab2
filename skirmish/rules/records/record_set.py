"""A battle's records by kind: finding one, and how two sets of them differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from skirmish.geometry.shapes import Segment
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.areas import Area
from skirmish.rules.records.base import Record, differing
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.exploration import Exploration
from skirmish.rules.records.explored import Explored
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.records.noises import Heard
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.plan import THING_KINDS, Building, Floor, Host, Opening, Thing, Wall
from skirmish.rules.records.questions import Question
from skirmish.rules.records.turn import Turn, TurnOrder

R = TypeVar("R", bound=Record)

RECORD_KINDS: tuple[type[Record], ...] = (
    Battle,
    Turn,
    TurnOrder,
    Side,
    Unit,
    *THING_KINDS,
    Knowledge,
    Explored,
    LastMove,
    Question,
    Exploration,
    Area,
    Orders,
    BattleAim,
    Heard,
)


@dataclass(frozen=True)
class Change:
    """One record before and after. It is made when `before` is None, and removed when `after` is."""

    before: Record | None
    after: Record | None

    @property
    def record(self) -> Record:
        record = self.after or self.before
        assert record is not None
        return record

    @property
    def inverse(self) -> "Change":
        return Change(self.after, self.before)


class RecordSet:
    """The records come in no particular order: sort them wherever order shows or decides."""

    records: Mapping[type[Record], Mapping[str, Any]]

    def __iter__(self) -> Iterator[Record]:
        return (record for records in self.records.values() for record in records.values())

    def all(self, kind: type[R]) -> Mapping[str, R]:
        return self.records[kind]

    def holds(self, record: Record) -> bool:
        return bool(self.records[type(record)].get(record.id) == record)

    @property
    def hosts(self) -> list[Host]:
        """Whatever can have a door or window in it."""
        return [*self.all(Building).values(), *self.all(Floor).values(), *self.all(Wall).values()]

    def thing(self, thing_id: str) -> Thing | None:
        return next((found for kind in THING_KINDS if (found := self.records[kind].get(thing_id))), None)

    def host_of(self, opening: Opening) -> Host:
        host = opening.host
        return self.all(Building).get(host) or self.all(Floor).get(host) or self.all(Wall)[host]

    def span_of(self, opening: Opening) -> Segment:
        return opening.span(self.host_of(opening))

    def shares(self, other: "RecordSet", *kinds: type[Record]) -> bool:
        """A quick test that no record of these kinds differs. It may say no of two states that were made apart."""
        return all(self.records[kind] is other.records[kind] for kind in kinds)

    def changes_since(self, earlier: "RecordSet", *kinds: type[Record]) -> list[Change]:
        """Of some kinds of record, or of all."""
        return [
            Change(old.get(record_id), new.get(record_id))
            for kind in kinds or RECORD_KINDS
            if (old := earlier.records[kind]) is not (new := self.records[kind])
            for record_id in sorted([*differing(old, new), *old.keys() - new.keys()])
        ]
