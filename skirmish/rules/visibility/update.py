"""How a command changes what each viewpoint knows."""

from collections.abc import Collection, Mapping, Set

from skirmish.geometry.grid import Position
from skirmish.rules.actor import SPECTATORS
from skirmish.rules.records.areas import Area
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.knowledge import Knowledge, Marker
from skirmish.rules.records.plan import Light, Opening, OpeningState
from skirmish.rules.records.state import State
from skirmish.rules.visibility.in_sight import InSight
from skirmish.rules.visibility.known_state import Glimpses, KnownState, places_freely, sides_behind, viewpoints
from skirmish.rules.visibility.shared_view import as_spectators_look
from skirmish.rules.visibility.victors import victors


def updated_knowledge(before: State, state: State, glimpses: Glimpses) -> list[Knowledge]:
    """Every viewpoint's knowledge after a command that led from `before` to `state`."""
    known_states = [KnownState(before, viewpoint) for viewpoint in viewpoints(state)[1:]]
    changed = [change.record.id for change in state.changes_since(before, Opening)]
    outdated = {was.viewpoint: _outdated_doors(was, state, changed) for was in known_states}
    doors, in_the_open = set[str]().union(*outdated.values()), as_spectators_look(state)
    seen_by_all = _seen_by_each_side(before, state, doors)
    seen_openly = seen_by_all if in_the_open is state else _seen_by_each_side(before, in_the_open, doors)

    learned = []
    for was in known_states:
        behind = sides_behind(state, was.viewpoint)
        seen_by = seen_openly if was.viewpoint == SPECTATORS else seen_by_all
        in_sight = (
            (set.intersection(*(seen_by[side] for side in behind)) - doors).union(victors(was, state, behind, seen_by))
            if behind
            else {unit.id for unit in state.fielded if not unit.hidden}
        )
        remembered = {
            door: last_seen
            for door, last_seen in outdated[was.viewpoint].items()
            if not all(door in glimpses[side].doors or door in seen_by[side] for side in behind)
        }
        markers = _markers(was, state, in_sight, glimpses[was.viewpoint].units)
        fallen = _fallen(was, state, in_sight, glimpses[was.viewpoint].units)
        learned.append(
            Knowledge(
                id=was.viewpoint,
                in_sight=tuple(sorted(in_sight)),
                markers=markers,
                doors=remembered,
                last_seen=was.knowledge.last_seen,
                fallen=fallen,
            )
        )
    return learned


def _seen_by_each_side(before: State, state: State, doors: Set[str]) -> dict[str, set[str]]:
    sight = InSight(state)
    return {side.id: sight.seen_by(side.id, doors) | _still_known(before, state, side.id) for side in state.sides}


def could_change_knowledge(before: State, state: State) -> bool:
    """Whether anything that knowledge is worked out from differs. Most turns end, and most blows land, without that."""
    if not (before.turn.phase == state.turn.phase == "play" and before.all(Knowledge)):
        return True
    if state.geometry is not before.geometry or not state.shares(before, Battle, Side, Opening, Light, Area, Knowledge):
        return True
    changes = state.changes_since(before, Unit)
    return any(_presence(state, each.before) != _presence(state, each.after) for each in changes)


def _presence(state: State, unit: Record | None) -> tuple[object, ...]:
    """All of a unit that bears on seeing and being seen."""
    if not isinstance(unit, Unit):
        return ()
    place, light = (unit.position, unit.size, unit.carrier), (unit.light_m, unit.light_lit, unit.dark_sight_m)
    return place, light, unit.side, unit.hidden, unit.fate, state.ruleset.is_down(unit)


def has_learned(before: Knowledge, after: Knowledge, glimpsed: Collection[str]) -> bool:
    """Whether a side has seen a unit it had not in sight, or found a door other than it remembered."""
    return not before.in_sight_set.issuperset([*after.in_sight, *glimpsed]) or bool(before.doors.keys() - after.doors)


def _still_known(before: State, state: State, side: str) -> set[str]:
    """A side that places freely goes on seeing the units it saw before, for as long as they stay put."""
    if not places_freely(state, side):
        return set()
    seen = {unit.id: unit.position for unit in KnownState(before, side).units}
    return {unit.id for unit in state.fielded if seen.get(unit.id) == unit.position and not unit.hidden}


def _markers(was: KnownState, state: State, in_sight: Set[str], glimpsed: Mapping[str, Position]) -> tuple[Marker, ...]:
    if state.turn.phase == "deployment":
        return ()
    now, sides = state.all(Knowledge).get(was.viewpoint), state.all(Side)
    markers = {marker.unit: marker for marker in (now.markers if now else ()) if marker.side in sides}
    lost = {each: was.state.units[each].position for each in was.knowledge.in_sight if each not in in_sight}
    for unit_id, position in (lost | dict(glimpsed)).items():
        unit = state.units.get(unit_id)
        if unit and not unit.fate and not unit.hidden and not unit.carrier:
            emblem = unit.emblem or state.ruleset.emblem_of(unit)
            size = was.state.units.get(unit_id, unit).size
            when = 0 if state.turn.phase == "exploring" else state.turn.round
            markers[unit_id] = Marker(unit_id, unit.name, unit.side, position, when, unit.portrait, emblem, size)
    return tuple(markers[unit_id] for unit_id in sorted(markers) if unit_id not in in_sight)


def _fallen(was: KnownState, state: State, in_sight: Set[str], glimpsed: Mapping[str, Position]) -> tuple[Marker, ...]:
    """Where a viewpoint saw units fall or left them lying. A mark stays until its unit is seen again, or is removed."""
    now, sides = state.all(Knowledge).get(was.viewpoint), state.all(Side)
    marks = {mark.unit: mark for mark in (now.fallen if now else ()) if mark.side in sides}
    lost = {each: was.state.units[each].position for each in was.knowledge.in_sight if each not in in_sight}
    for unit_id, position in (lost | dict(glimpsed)).items():
        unit = state.units.get(unit_id)
        if unit and (_lies_down(was.state, state, unit) or (unit.fate == "fallen" and unit.position == position)):
            if not unit.hidden:
                marks[unit_id] = Marker(unit_id, unit.name, unit.side, position, state.turn.round, size=unit.size)
        elif unit and not (unit.fate or unit.hidden):
            marks.pop(unit_id, None)
    return tuple(marks[each] for each in sorted(marks) if each in state.units and each not in in_sight)


def _lies_down(before: State, state: State, unit: Unit) -> bool:
    """Whether it is on the map and out of the fight. One that has only just gone down may not have been seen to."""
    is_on_its_feet = unit.id in before.standing or unit.id in state.standing
    return not (is_on_its_feet or unit.fate or unit.hidden or unit.carrier or state.turn.phase == "deployment")


def _outdated_doors(was: KnownState, state: State, changed: Collection[str]) -> dict[str, OpeningState]:
    """Everyone knows the plan as it is drawn before the fight. After that, a change must be seen to be known."""
    if state.turn.phase == "deployment":
        return {}
    outdated, before, after = {}, was.state.all(Opening), state.all(Opening)
    for door in sorted({*was.knowledge.doors, *changed}):
        if door in before and door in after:
            last_seen = was.knowledge.doors.get(door, before[door].state)
            is_same_thing = last_seen == "secret" or before[door].kind == after[door].kind
            if is_same_thing and after[door].state not in (last_seen, "secret"):
                outdated[door] = last_seen
    return outdated
