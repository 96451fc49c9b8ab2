"""What each viewpoint knows, and how a command changes that."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from skirmish.geometry.grid import Position
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.battle import FULL_VIEW
from skirmish.rules.forces import Side, Unit
from skirmish.rules.memory import Knowledge, Marker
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


def shut_openings(openings: Iterable[Opening]) -> frozenset[str]:
    return frozenset(opening.id for opening in openings if opening.state != "open")


class Outlook:
    """The state as one viewpoint knows it."""

    def __init__(self, state: State, viewpoint: str) -> None:
        self.state = state
        self.viewpoint = viewpoint
        self.knowledge = state.all(Knowledge).get(viewpoint) or Knowledge(id=viewpoint)
        self._in_sight = frozenset(self.knowledge.in_sight)
        behind = sides_behind(state, viewpoint)
        self.side = behind[0] if len(behind) == 1 else ""

    def sees(self, unit_id: str) -> bool:
        unit = self.state.units.get(unit_id)
        return unit is not None and (self.viewpoint == GM or unit.side == self.side or unit_id in self._in_sight)

    def reads_sheets_of(self, side: str) -> bool:
        return self.viewpoint == GM or side == self.side or self.state.battle.sheets_open

    @cached_property
    def units(self) -> list[Unit]:
        """The units it sees on the map."""
        return [unit for unit in self.state.fielded if self.sees(unit.id)]

    @cached_property
    def openings(self) -> dict[str, Opening]:
        """Each door and window as last seen."""
        remembered = self.knowledge.doors
        return {
            opening.id: replace(opening, state=remembered[opening.id]) if opening.id in remembered else opening
            for opening in self.state.all(Opening).values()
            if opening.state != "secret" or self.viewpoint == GM
        }

    @cached_property
    def shut(self) -> frozenset[str]:
        return shut_openings(self.openings.values())


class Lookout:
    """Who has what in sight at this moment, worked out from the field."""

    def __init__(self, state: State, shut: Set[str] | None = None) -> None:
        self.state = state
        self.shut = shut_openings(state.all(Opening).values()) if shut is None else shut

    def posts(self, side: str) -> set[Position]:
        """Where the side has eyes."""
        state = self.state
        return {unit.position for unit in state.fielded if unit.side == side and not state.ruleset.is_down(unit)}

    def seen_from(self, origin: Position, targets: Collection[Position]) -> set[Position]:
        return self.state.field.sight.seen_from(origin, targets, self.shut, self.state.battle.sight_range_m)

    def sees(self, side: str, unit: Unit) -> bool:
        return unit.id in self.units_seen(side, [unit])

    def units_seen(self, side: str, units: Collection[Unit]) -> set[str]:
        state = self.state
        seen = {unit.id for unit in units if unit.side == side}
        others = [unit for unit in units if unit.side != side and not unit.hidden]
        if not state.battle.fog:
            return seen | {unit.id for unit in others}
        posts = self.posts(side)
        deploying = state.turn.phase == "deployment"
        return seen | {
            unit.id
            for unit in others
            if self.seen_from(unit.position, posts) or (deploying and state.ruleset.deploys(state, side, unit))
        }

    def sees_opening(self, side: str, opening: Opening) -> bool:
        return not self.state.battle.fog or any(self.opening_seen_from(post, opening.id) for post in self.posts(side))

    def opening_seen_from(self, origin: Position, opening_id: str) -> bool:
        return self.state.field.sight.sees_opening(origin, opening_id, self.shut, self.state.battle.sight_range_m)


def learn(before: State, state: State, glimpses: Glimpses) -> list[Knowledge]:
    """Every viewpoint's knowledge after a command that led from `before` to `state`."""
    lookout = Lookout(state)
    seen_by = {side.id: lookout.units_seen(side.id, state.fielded) for side in state.sides}
    learned = []
    for viewpoint in viewpoints(state)[1:]:
        behind = sides_behind(state, viewpoint)
        in_sight = (
            set.intersection(*(seen_by[side] for side in behind))
            if behind
            else {unit.id for unit in state.fielded if not unit.hidden}
        )
        was = Outlook(before, viewpoint)
        learned.append(
            Knowledge(
                id=viewpoint,
                in_sight=tuple(sorted(in_sight)),
                markers=_markers(was, state, in_sight, glimpses[viewpoint].units),
                doors=_doors(was, lookout, behind, glimpses),
            )
        )
    return learned


def _markers(was: Outlook, state: State, in_sight: Set[str], glimpsed: Mapping[str, Position]) -> tuple[Marker, ...]:
    if state.turn.phase == "deployment":
        return ()
    now = state.all(Knowledge).get(was.viewpoint)
    markers = {marker.unit: marker for marker in (now.markers if now else ()) if marker.side in state.all(Side)}
    last_seen = {unit_id: was.state.units[unit_id].position for unit_id in was.knowledge.in_sight} | dict(glimpsed)
    for unit_id, position in last_seen.items():
        unit = state.units.get(unit_id)
        if unit and not unit.fate and not unit.hidden and not unit.carrier:
            markers[unit_id] = Marker(unit_id, unit.name, unit.side, position, state.turn.round)
    return tuple(marker for unit_id, marker in sorted(markers.items()) if unit_id not in in_sight)


def _doors(was: Outlook, lookout: Lookout, behind: list[str], glimpses: Glimpses) -> dict[str, OpeningState]:
    """Everyone knows the plan as it is drawn before the fight. After that, a change must be seen to be known."""
    state = lookout.state
    if state.turn.phase == "deployment" or (not was.knowledge.doors and was.state.all(Opening) is state.all(Opening)):
        return {}
    return {
        known.id: known.state
        for known in was.openings.values()
        if (opening := state.all(Opening).get(known.id))
        and opening.state not in (known.state, "secret")
        and opening.kind == known.kind
        and not all(opening.id in glimpses[side].doors or lookout.sees_opening(side, opening) for side in behind)
    }


def is_news(before: Knowledge, after: Knowledge, glimpsed: Collection[str]) -> bool:
    """Whether a side has seen a unit it had not in sight, or found a door other than it remembered."""
    return not set(before.in_sight).issuperset([*after.in_sight, *glimpsed]) or bool(before.doors.keys() - after.doors)
