"""What each viewpoint knows, and what each side has in sight."""

from collections import defaultdict
from collections.abc import Callable, Collection, Set
from dataclasses import dataclass, field, replace

from skirmish.geometry.field import Field
from skirmish.geometry.grid import Position
from skirmish.geometry.remembering import cached_property
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.battle import FULL_VIEW
from skirmish.rules.forces import Side, Unit
from skirmish.rules.memory import Knowledge
from skirmish.rules.plan import Opening, OpeningState
from skirmish.rules.state import State


@dataclass
class Glimpse:
    """What one viewpoint saw in passing during a command: doors, and units with where it saw them last."""

    units: dict[str, Position] = field(default_factory=dict)
    doors: set[str] = field(default_factory=set)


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


class Outlook:
    """The state as one viewpoint knows it."""

    def __init__(self, state: State, viewpoint: str) -> None:
        self.state = state
        self.viewpoint = viewpoint
        self.knowledge = state.all(Knowledge).get(viewpoint) or Knowledge(id=viewpoint)
        self._in_sight = frozenset(self.knowledge.in_sight)
        self._units = state.units
        behind = sides_behind(state, viewpoint)
        self.side = behind[0] if len(behind) == 1 else ""

    def sees(self, unit_id: str) -> bool:
        unit = self._units.get(unit_id)
        return unit is not None and (self.viewpoint == GM or unit.side == self.side or unit_id in self._in_sight)

    def reads_sheets_of(self, side: str) -> bool:
        return self.viewpoint == GM or side == self.side or self.state.battle.sheets_open

    @cached_property
    def units(self) -> list[Unit]:
        """The units it sees on the map."""
        if self.viewpoint == GM:
            return self.state.fielded
        return [unit for unit in self.state.fielded if unit.side == self.side or unit.id in self._in_sight]

    @cached_property
    def field(self) -> Field:
        """The geometry, in which a secret door stays a wall until it has been seen."""
        unfound = frozenset(door for door, state in self.knowledge.doors.items() if state == "secret")
        return self.state.field.walled_up(unfound) if unfound else self.state.field

    def opening(self, opening_id: str) -> Opening | None:
        """A door or window as last seen."""
        opening = self.state.all(Opening).get(opening_id)
        if opening is None or opening_id in self._unknown:
            return None
        remembered = self.knowledge.doors.get(opening_id)
        if remembered == "secret":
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
        supposed = [door for door, state in doors.items() if holds(state) and door in openings]
        return truly.difference(doors).union(supposed) - self._unknown


class Lookout:
    """Who has what in sight at this moment, worked out from the field."""

    def __init__(self, state: State, shut: Set[str] | None = None, field: Field | None = None) -> None:
        """To foresee what would be seen, give it the `shut` doors and the `field` as a side knows them."""
        self.state = state
        self.field = field or state.field
        self.shut = state.shut if shut is None else shut

    def posts(self, side: str) -> set[Position]:
        """Where the side has eyes."""
        if places_freely(self.state, side):
            return set()
        is_down = self.state.ruleset.is_down
        return {unit.position for unit in self.state.fielded if unit.side == side and not is_down(unit)}

    def seen_from(self, origin: Position, targets: Collection[Position]) -> set[Position]:
        return self.field.sight.seen_from(origin, targets, self.shut, self.state.battle.sight_range_m)

    def seen_by(self, side: str, openings: Collection[str]) -> set[str]:
        """The ids of the units that a side sees, and of those among some doors and windows."""
        state = self.state
        own = [unit.id for unit in state.fielded if unit.side == side]
        others = [unit for unit in state.fielded if unit.side != side and not unit.hidden]
        if not state.battle.fog:
            return {*own, *(unit.id for unit in others), *openings}
        lines = state.field.sight.watch(side, self.posts(side), [*(unit.position for unit in others), *openings])
        range_m, deploying = state.battle.sight_range_m, state.turn.phase == "deployment"
        seen = {line.mark for line in lines if line.is_clear(self.shut, range_m)}
        return {
            *own,
            *(unit.id for unit in others if unit.position in seen),
            *(unit.id for unit in others if deploying and state.ruleset.deploys(state, side, unit)),
            *(opening for opening in openings if opening in seen),
        }
