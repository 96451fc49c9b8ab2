"""A whole battle at one moment."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import Position
from skirmish.geometry.shapes import Segment
from skirmish.rules.records.base import Record, differing
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.records.plan import THING_KINDS, Building, Floor, Host, Opening, Thing, Wall
from skirmish.rules.records.plan_geometry import PlanGeometry, reshapes
from skirmish.rules.records.questions import Question
from skirmish.rules.records.ruleset_protocol import RulesetProtocol
from skirmish.rules.records.turn import Turn, TurnOrder
from skirmish.rules.words import Phrase

R = TypeVar("R", bound=Record)

RECORD_KINDS: tuple[type[Record], ...] = (
    Battle,
    Turn,
    TurnOrder,
    Side,
    Unit,
    *THING_KINDS,
    Knowledge,
    LastMove,
    Question,
)
# A state's cached properties, by the one kind of record each is made from. They pass to the next state with that kind.
MADE_FROM = {
    "battle": Battle,
    "turn": Turn,
    "turn_order": TurnOrder,
    "sides": Side,
    "units": Unit,
    "fielded": Unit,
    "occupants": Unit,
    "standing": Unit,
    "shut": Opening,
    "closed": Opening,
    "secret": Opening,
}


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


@dataclass(frozen=True, eq=False)
class State:
    """Every record of a battle, with its ruleset and geometry.

    Records come in no particular order: sort them wherever order shows or decides.
    """

    ruleset: RulesetProtocol["State"]
    records: Mapping[type[Record], Mapping[str, Any]]
    geometry: PlanGeometry

    @classmethod
    def of(
        cls, ruleset: RulesetProtocol["State"], records: Iterable[Record], geometry: PlanGeometry | None = None
    ) -> "State":
        by_kind: dict[type[Record], dict[str, Any]] = {kind: {} for kind in RECORD_KINDS}
        for record in (Turn(), TurnOrder(), *records):
            by_kind[type(record)][record.id] = record
        return cls(ruleset, by_kind, geometry or PlanGeometry(by_kind))

    def __iter__(self) -> Iterator[Record]:
        return (record for records in self.records.values() for record in records.values())

    def all(self, kind: type[R]) -> Mapping[str, R]:
        return self.records[kind]

    def holds(self, record: Record) -> bool:
        return bool(self.records[type(record)].get(record.id) == record)

    @cached_property
    def battle(self) -> Battle:
        return self.all(Battle)[Battle.id]

    @cached_property
    def turn(self) -> Turn:
        return self.all(Turn)[Turn.id]

    @cached_property
    def turn_order(self) -> TurnOrder:
        return self.all(TurnOrder)[TurnOrder.id]

    @cached_property
    def units(self) -> Mapping[str, Unit]:
        return self.all(Unit)

    @property
    def field(self) -> Battlefield:
        return self.geometry.field

    @cached_property
    def sides(self) -> list[Side]:
        return sorted(self.all(Side).values(), key=lambda side: side.rank)

    @cached_property
    def fielded(self) -> list[Unit]:
        """The units on the map, by name."""
        return sorted([unit for unit in self.units.values() if not unit.fate], key=attrgetter("name", "id"))

    @cached_property
    def occupants(self) -> dict[Position, Unit]:
        return {unit.position: unit for unit in self.fielded if not unit.carrier}

    @cached_property
    def standing(self) -> dict[str, int]:
        """The strength of each unit on the map that has any left, by its id."""
        return {unit.id: strength for unit in self.fielded if (strength := self.ruleset.strength(unit))}

    @cached_property
    def shut(self) -> frozenset[str]:
        """The ids of the doors and windows that are not open."""
        return frozenset([each.id for each in self.all(Opening).values() if each.state != "open"])

    @cached_property
    def closed(self) -> frozenset[str]:
        """Those of them that anyone can open."""
        return frozenset([each.id for each in self.all(Opening).values() if each.state == "closed"])

    @cached_property
    def secret(self) -> frozenset[str]:
        return frozenset([each.id for each in self.all(Opening).values() if each.state == "secret"])

    @property
    def hosts(self) -> list[Host]:
        """Whatever can have a door or window in it."""
        return [*self.all(Building).values(), *self.all(Floor).values(), *self.all(Wall).values()]

    def free_near(self, position: Position) -> Position | None:
        """The nearest empty place that someone could walk to from a position."""
        return self.field.free_near(position, self.occupants, self.shut - self.closed)

    def thing(self, thing_id: str) -> Thing | None:
        return next((found for kind in THING_KINDS if (found := self.records[kind].get(thing_id))), None)

    def host_of(self, opening: Opening) -> Host:
        host = opening.host
        return self.all(Building).get(host) or self.all(Floor).get(host) or self.all(Wall)[host]

    def span_of(self, opening: Opening) -> Segment:
        return opening.span(self.host_of(opening))

    def changed(self, changes: Iterable[Change]) -> "State":
        return self._with((change.record, change.after) for change in changes)

    def having(self, *records: Record) -> "State":
        return self._with(zip(records, records, strict=True))

    def _with(self, replacements: Iterable[tuple[Record, Record | None]]) -> "State":
        """The state with what is stored under each record's id replaced or removed. It is itself if nothing differs."""
        copies: dict[type[Record], dict[str, Any]] = {}
        reshaped = False
        for record, after in replacements:
            kind = type(record)
            before = copies.get(kind, self.records[kind]).get(record.id)
            if before == after:
                continue
            if kind not in copies:
                copies[kind] = dict(self.records[kind])
            reshaped = reshaped or reshapes(before, after)
            if after:
                copies[kind][record.id] = after
            else:
                del copies[kind][record.id]
        if not copies:
            return self
        records = {**self.records, **copies}
        state = State(self.ruleset, records, self.geometry.reshaped(records) if reshaped else self.geometry)
        cached, inherited = vars(self), vars(state)
        for name, source in MADE_FROM.items():
            if source not in copies and name in cached:
                inherited[name] = cached[name]
        return state

    def shares(self, other: "State", *kinds: type[Record]) -> bool:
        """A quick test that no record of these kinds differs. It may say no of two states that were made apart."""
        return all(self.records[kind] is other.records[kind] for kind in kinds)

    def changes_since(self, earlier: "State", *kinds: type[Record]) -> list[Change]:
        """Of some kinds of record, or of all."""
        return [
            Change(old.get(record_id), new.get(record_id))
            for kind in kinds or RECORD_KINDS
            if (old := earlier.records[kind]) is not (new := self.records[kind])
            for record_id in sorted([*differing(old, new), *old.keys() - new.keys()])
        ]


def round_name(state: State) -> Phrase:
    """Such as "Round 3", in the ruleset's own word."""
    return Phrase(state.ruleset.round_title.text, {"number": state.turn.round})


def move_left_m(state: State, unit: Unit) -> float:
    return max(0.0, state.ruleset.allowance_m(state, unit) - unit.spent_m)
