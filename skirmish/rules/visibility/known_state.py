"""Viewpoints, and the state as each of them knows it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import Route
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.records.areas import Area
from skirmish.rules.records.battle import FULL_VIEW
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.plan import Opening, OpeningState, Prop
from skirmish.rules.records.state import State
from skirmish.rules.visibility.explored_ground import ExploredGround, ground_of


class Walk(NamedTuple):
    """A route that a unit has walked, and the doors that were shut when it set off."""

    unit: Unit
    route: Route
    shut: frozenset[str]


@dataclass
class Glimpse:
    """What one viewpoint saw in passing during a command: doors, and units with where it saw them last."""

    units: dict[str, Position] = field(default_factory=dict)
    doors: set[str] = field(default_factory=set)
    walks: list[Walk] = field(default_factory=list)


Glimpses = defaultdict[str, Glimpse]


def viewpoints(state: State) -> list[str]:
    return [GM, *(side.id for side in state.sides), SPECTATORS]


def sides_behind(state: State, viewpoint: str) -> list[str]:
    """The sides that must all see a thing for this viewpoint to see it. With none, fog hides nothing from it."""
    if viewpoint == GM:
        return []
    if viewpoint != SPECTATORS:
        return [viewpoint]
    policy = state.battle.spectators_see
    if policy in state.all(Side):
        return [policy]
    return [] if policy == FULL_VIEW else [side.id for side in state.sides if side.run_by_players]


def places_freely(state: State, side: str) -> bool:
    """Whether a side may still try its units anywhere on the map. They see nothing meanwhile, or it could scout."""
    return state.turn.phase == "deployment" and any(
        state.ruleset.deploys(state, side, unit) == "anywhere" for unit in state.fielded if unit.side == side
    )


@lru_cache(16)
def _nothing_known(viewpoint: str) -> Knowledge:
    return Knowledge(id=viewpoint)


class KnownState:
    """The state as one viewpoint knows it.

    It is cheap to make. A state keeps none, since the two would then hold each other in memory.
    """

    def __init__(self, state: State, viewpoint: str) -> None:
        self.state = state
        self.viewpoint = viewpoint
        self.knowledge = state.all(Knowledge).get(viewpoint) or _nothing_known(viewpoint)
        self._in_sight = self.knowledge.in_sight_set
        self._units = state.units
        behind = sides_behind(state, viewpoint)
        self.side = behind[0] if len(behind) == 1 else ""

    def sees(self, unit_id: str) -> bool:
        unit = self._units.get(unit_id)
        return unit is not None and (self.viewpoint == GM or unit.side == self.side or unit_id in self._in_sight)

    def sees_portrait(self, file: str) -> bool:
        """Whether it is on a unit in sight, or on a marker."""
        on_a_unit = any(unit.portrait == file and self.sees(unit.id) for unit in self._units.values())
        return on_a_unit or any(marker.portrait == file for marker in self.knowledge.markers)

    def reads_sheets_of(self, side: str) -> bool:
        return self.viewpoint == GM or side == self.side or self.state.battle.sheets_open

    @cached_property
    def units(self) -> list[Unit]:
        """The units it sees on the map."""
        if self.viewpoint == GM:
            return self.state.fielded
        return [unit for unit in self.state.fielded if unit.side == self.side or unit.id in self._in_sight]

    @cached_property
    def field(self) -> Battlefield:
        """The geometry, in which a secret door stays a wall until it has been seen."""
        unfound = frozenset(door for door, state in self.knowledge.doors.items() if state == "secret")
        return self.state.field.walled_up(unfound) if unfound else self.state.field

    @cached_property
    def explored(self) -> ExploredGround | None:
        """The ground it knows, or None if it knows it all."""
        if self.viewpoint == SPECTATORS and self.state.battle.spectators_see == FULL_VIEW:
            return None
        return ground_of(self.state, self.side or self.viewpoint)

    @cached_property
    def walkable(self) -> Battlefield:
        """The geometry that routes are planned on, whose steps keep to explored ground."""
        return self.field.within(self.explored) if self.explored else self.field

    def has_explored(self, position: Position) -> bool:
        return self.explored is None or position in self.explored

    def prop(self, prop_id: str) -> Prop | None:
        """An object, if it is on explored ground."""
        prop = self.state.all(Prop).get(prop_id)
        return None if prop and self.explored and not self.explored.has_point(prop.points[0], prop.level) else prop

    def area(self, area: Area) -> Area | None:
        """A lasting effect, with only the cells that it has seen."""
        cells = area.cells_seen(self.viewpoint) if sides_behind(self.state, self.viewpoint) else area.cells
        cells = tuple(filter(self.has_explored, cells))
        return replace(area, cells=cells, seen={}) if cells else None

    @property
    def areas(self) -> tuple[Area, ...]:
        return tuple(filter(None, (self.area(area) for _id, area in sorted(self.state.all(Area).items()))))

    def opening(self, opening_id: str) -> Opening | None:
        """A door or window as last seen, if it is in or beside explored ground."""
        opening = self.state.all(Opening).get(opening_id)
        if opening is None or opening_id in self._unknown:
            return None
        remembered = self.knowledge.doors.get(opening_id)
        if remembered == "secret":
            return None
        if self.explored and not self.explored.has_opening(opening, self.state.host_of(opening)):
            return None
        return replace(opening, state=remembered) if remembered else opening

    @cached_property
    def openings(self) -> dict[str, Opening]:
        return {each: opening for each in self.state.all(Opening) if (opening := self.opening(each))}

    @cached_property
    def shut(self) -> frozenset[str]:
        return self._as_remembered(self.state.shut, lambda state: state != "open")

    @cached_property
    def closed(self) -> frozenset[str]:
        return self._as_remembered(self.state.closed, lambda state: state == "closed")

    @property
    def _unknown(self) -> frozenset[str]:
        return frozenset() if self.viewpoint == GM else self.state.secret

    def _as_remembered(self, truly: frozenset[str], holds: Callable[[OpeningState], bool]) -> frozenset[str]:
        doors, openings = self.knowledge.doors, self.state.all(Opening)
        if not doors and not self._unknown:
            return truly
        supposed = [door for door, state in doors.items() if holds(state) and door in openings]
        return truly.difference(doors).union(supposed) - self._unknown
