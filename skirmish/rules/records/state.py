"""A whole battle at one moment."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import product
from operator import attrgetter
from typing import Any

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.bodies import Bodies, bodies, room_near
from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import Position
from skirmish.geometry.lighting import SLACK_M, Lighting, LightSource
from skirmish.geometry.shapes import Point
from skirmish.geometry.sight.haze import Haze
from skirmish.geometry.sight.lines import Line
from skirmish.rules.records.areas import Area, fire_sources, haze_of
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.exploration import Exploration
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.light_sources import DIM_REACH, carried_source, fixed_sources, shines
from skirmish.rules.records.plan import Light, Opening
from skirmish.rules.records.plan_geometry import PlanGeometry, reshapes
from skirmish.rules.records.record_set import RECORD_KINDS, Change, RecordSet
from skirmish.rules.records.ruleset_protocol import RulesetProtocol
from skirmish.rules.records.turn import Turn, TurnOrder
from skirmish.rules.words import Phrase

# A state's cached properties, by the one kind of record each is made from. They pass to the next state with that kind.
MADE_FROM = {
    "battle": Battle,
    "turn": Turn,
    "turn_order": TurnOrder,
    "exploration": Exploration,
    "out": Exploration,
    "sides": Side,
    "units": Unit,
    "fielded": Unit,
    "occupants": Unit,
    "standing": Unit,
    "shut": Opening,
    "closed": Opening,
    "secret": Opening,
    "fixed_lights": Light,
    "haze": Area,
    "fires": Area,
}


@dataclass(frozen=True, eq=False)
class State(RecordSet):
    """Every record of a battle with its ruleset and geometry, and what follows from them."""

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
    def exploration(self) -> Exploration:
        return self.all(Exploration).get(Exploration.id) or Exploration()

    @cached_property
    def out(self) -> frozenset[str]:
        """The ids of the units that have stayed out of the fight."""
        return frozenset(self.exploration.out)

    def explores(self, unit: Unit) -> bool:
        """Whether it walks with no turns and no allowance. One that has stayed out of a fight still does."""
        return self.turn.phase == "exploring" or (self.turn.phase == "play" and unit.id in self.out)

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
        """Who stands on each cell. A large unit is there under all of its own."""
        return {cell: unit for unit in self.fielded if not unit.carrier for cell in self.cells_of(unit)}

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

    @cached_property
    def fixed_lights(self) -> tuple[LightSource, ...]:
        """Those that are burning."""
        return fixed_sources(self.field, self.all(Light).values())

    @cached_property
    def fires(self) -> tuple[LightSource, ...]:
        return tuple(fire_sources(self.battle.grid, self.all(Area).values()))

    @cached_property
    def haze(self) -> Haze:
        return haze_of(self.battle.grid, self.all(Area).values())

    def unobscured(self, lines: list[Line]) -> list[Line]:
        """Those of some lines that no lasting smoke or darkness blocks."""
        return self.haze.clear(lines, self.field.obstacles) if self.haze else lines

    @cached_property
    def lighting(self) -> Lighting:
        """The light as it really is. By day no lights count."""
        if self.battle.light == "day":
            return Lighting(self.field, "day", (), self.shut)
        carried = filter(None, map(self.light_of, filter(shines, self.fielded)))
        lighting = Lighting(self.field, self.battle.light, (*self.fixed_lights, *self.fires, *carried), self.shut)
        earlier: Lighting | None = vars(self).get("_earlier_lighting")
        # Most moves change no light, and what was found out about each cell then still holds.
        return earlier if earlier and earlier.is_like(lighting) else lighting

    def free_near(
        self, position: Position, size: int = 1, *, ignoring: str = "", opens_doors: bool = True
    ) -> Position | None:
        """The nearest empty place for a body that someone could walk to. The unit it is `ignoring` takes up no room."""
        taken: Set[Position] = self.occupants.keys()
        if ignoring:
            others = (unit for unit in self.fielded if not unit.carrier and unit.id != ignoring)
            taken = {cell for unit in others for cell in self.cells_of(unit)}
        return room_near(
            self.field, position, size, taken, self.shut, self.shut - self.closed if opens_doors else self.shut
        )

    # Questions about units. The doors are as they are, unless `shut` and `field` give them as someone knows them.

    def bars_the_way(self, unit: Unit) -> bool:
        """Whether its enemies must go round it."""
        return not self.ruleset.is_down(unit) and (not self.battle.skip_downed or unit.id in self.standing)

    def bodies(self, unit: Unit) -> Bodies:
        """Where a unit of its size fits, and its paths."""
        return bodies(self.field, unit.size)

    def cells_of(self, unit: Unit) -> tuple[Position, ...]:
        """The cells that a unit takes up: fewer while it squeezes, and its carrier's if it has one."""
        size = self.units.get(unit.carrier, unit).size if unit.carrier else unit.size
        return (unit.position,) if size == 1 else bodies(self.field, size).cells(unit.position)

    def middle_of(self, unit: Unit) -> Point:
        return self.field.grid.middle_of(self.cells_of(unit))

    def light_of(self, unit: Unit) -> LightSource | None:
        return carried_source(self.field.grid, unit, self.cells_of(unit))

    def makes_out(self, unit: Unit, cells: Collection[Position]) -> set[Position]:
        """Of cells that a unit has a clear line to, those that are lit, within its dark sight, or in contact."""
        own = self.cells_of(unit)
        return set().union(*(self.lighting.made_out(each, cells, unit.dark_sight_m) for each in own))

    def distance(self, a: Unit, b: Unit) -> float:
        """In metres between their nearest cells, as the ruleset counts a range. Height counts."""
        return min([self.ruleset.distance_m(self, *pair) for pair in self._pairs(a, b)])

    def flat_distance(self, a: Unit, b: Unit) -> float:
        """In metres between their nearest cells, as seen from above."""
        distance_m = self.field.grid.distance_m
        if a.size == b.size == 1 and not (a.carrier or b.carrier):
            return distance_m(a.position, b.position)
        return min([distance_m(*pair) for pair in self._pairs(a, b)])

    def touching(self, unit: Unit, shut: Set[str] | None = None, field: Battlefield | None = None) -> set[Position]:
        """The cells within a unit's reach, other than its own."""
        cells, field, shut = self.cells_of(unit), field or self.field, self.shut if shut is None else shut
        return {other for cell in cells for other in field.touching(cell, shut)}.difference(cells)

    def in_contact(self, a: Unit, b: Unit, shut: Set[str] | None = None) -> bool:
        """Whether any cell of one touches any cell of the other. Units that share their cells are not in contact."""
        touches, shut = self.field.touches, self.shut if shut is None else shut
        if a.size == b.size == 1 and not (a.carrier or b.carrier):
            return touches(a.position, b.position, shut) or touches(b.position, a.position, shut)
        return a.position != b.position and any(
            touches(ours, theirs, shut) or touches(theirs, ours, shut) for ours, theirs in self._pairs(a, b)
        )

    def sees(self, a: Unit, b: Unit, shut: Set[str] | None = None, field: Battlefield | None = None) -> bool:
        """Whether the first has a clear line to a cell of the second that is lit, in its dark sight, or in contact."""
        if a.position == b.position:
            return True
        lines = self.clear_lines(a, b, shut, field)
        if not lines or self.battle.light == "day":
            return bool(lines)
        lighting, own_m = self._light_for(a, DIM_REACH * a.light_m)
        return any(lighting.made_out(ours, [theirs], own_m) for ours, theirs in lines)

    def sees_poorly(self, a: Unit, b: Unit) -> bool:
        """Whether the second is neither in bright light nor within the dark sight of the first."""
        if self.battle.light == "day":
            return False
        (lighting, own_m), distance_m = self._light_for(a, a.light_m), self.field.sight.distance_m
        pairs = self.clear_lines(a, b) or self._pairs(a, b)
        return not any(
            lighting.at(theirs) == "bright" or (own_m and distance_m(ours, theirs) <= own_m + SLACK_M)
            for ours, theirs in pairs
        )

    def _light_for(self, unit: Unit, carried_m: float) -> tuple[Lighting, float]:
        """The light that a unit sees by, and how far it sees without it.

        Foreseen in another place, its own light goes along its lines of sight, so no unknown door is consulted.
        """
        if not shines(unit) or unit.position == self.units.get(unit.id, unit).position:
            return self.lighting, unit.dark_sight_m
        return self.lighting.without(unit.id), max(unit.dark_sight_m, carried_m)

    def cover(self, shooter: Unit, target: Unit) -> bool:
        """Whether the target has cover. Between large units, it must have it along every line of sight."""
        pairs = list(self._pairs(shooter, target))
        if len(pairs) > 1:
            pairs = self.clear_lines(shooter, target) or pairs
        return all(self.field.sight.has_cover(theirs, ours) or self.haze.covers(ours, theirs) for ours, theirs in pairs)

    def _pairs(self, a: Unit, b: Unit) -> Iterator[tuple[Position, Position]]:
        return product(self.cells_of(a), self.cells_of(b))

    def clear_lines(
        self, a: Unit, b: Unit, shut: Set[str] | None = None, field: Battlefield | None = None
    ) -> list[tuple[Position, Position]]:
        """The pairs of their cells with nothing between, whatever the light."""
        shut, range_m = self.shut if shut is None else shut, self.battle.sight_range_m
        lines = (field or self.field).sight.lines(self.cells_of(a), self.cells_of(b))
        return [
            (each.origin, each.mark)
            for each in self.unobscured(lines)
            if isinstance(each.mark, Position) and each.is_clear(shut, range_m)
        ]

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
        if reshaped:
            # Walls decide whether a large unit is squeezed, and from which cell a light shines.
            inherited.pop("occupants", None)
            inherited.pop("fixed_lights", None)
        elif lighting := cached.get("lighting") or cached.get("_earlier_lighting"):
            inherited["_earlier_lighting"] = lighting
        return state


def round_name(state: State) -> Phrase:
    """Such as "Round 3", in the ruleset's own word."""
    return Phrase(state.ruleset.round_title.text, {"number": state.turn.round})


def move_left_m(state: State, unit: Unit) -> float:
    return max(0.0, state.ruleset.allowance_m(state, unit) - unit.spent_m)
