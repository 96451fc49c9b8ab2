"""Walking a planned route across the field as it really is, and who sees it happen."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.levels import from_the_bottom
from skirmish.geometry.movement.paths import Route
from skirmish.geometry.movement.steps import Step
from skirmish.geometry.sight.lines import Mark
from skirmish.rules.actor import GM, SPECTATORS
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.lasting_effects import stumble_on, tell_if_burnt
from skirmish.rules.engine.placement import put_at, reveal
from skirmish.rules.movement.night_walk import sightings_by_night
from skirmish.rules.movement.planning import stop_clear
from skirmish.rules.records.areas import Area
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Opening
from skirmish.rules.records.state import State
from skirmish.rules.records.storeys import level_name
from skirmish.rules.visibility.known_state import Glimpses, KnownState, Walk, sides_behind, viewpoints
from skirmish.rules.visibility.shared_view import as_spectators_look
from skirmish.rules.words import Length, Phrase, _

MOVED = Wording("moved", _("%(unit)s moves %(length)s"))
SEEN_MOVING = Wording("seen-moving", _("%(unit)s is seen on the move"))
WENT_UP = Wording("went-up", _("%(unit)s goes up to: %(level)s"))
WENT_DOWN = Wording("went-down", _("%(unit)s goes down to: %(level)s"))
STOPPED = Wording("stopped", _("%(unit)s stops short: %(reason)s"))


def walk_route(context: CommandContext, unit: Unit, planned: Route) -> Route:
    """Moves a unit as far along a route as it can really go, and returns the part it walked."""
    route, surprise = _walkable(context, unit, planned)
    _watch(context, unit, route)
    context.glimpses[unit.side].walks.append(Walk(unit, route, context.state.shut))
    doors = context.state.all(Opening)
    context.put(*(replace(doors[door], state="open") for step in route.steps for door in step.doors))
    put_at(context, unit.charged_for(route, context.state.battle.diagonal_rule), route.end)
    if context.state.all(Area):
        body = context.state.bodies(unit)
        tell_if_burnt(context, unit, {cell for step in route.steps for cell in body.cells(step.to)})
    if surprise:
        context.tell(STOPPED, to=(GM, unit.side), unit=unit, reason=surprise)
        context.notice = context.events[-1].phrase
    return route


def _walkable(context: CommandContext, unit: Unit, planned: Route) -> tuple[Route, Phrase | None]:
    """The part of a route that can really be walked, and why it ends early if it does."""
    known = KnownState(context.state, unit.side)
    for taken, step in enumerate(planned.steps):
        if surprise := _surprise(context, unit, step, known, is_last=taken == len(planned.steps) - 1):
            so_far = Route(planned.start, planned.steps[:taken])
            return stop_clear(context.state, unit, so_far, context.state.occupants.values()), surprise
    return planned, None


def _surprise(context: CommandContext, unit: Unit, step: Step, known: KnownState, *, is_last: bool) -> Phrase | None:
    state = context.state
    for opening_id in step.doors + step.windows:
        if opening_id in state.shut and opening_id in known.knowledge.doors:
            return _("the way is shut")
    if state.all(Area) and (area := stumble_on(context, unit.side, state.bodies(unit).cells(step.to))):
        return _("the ground ahead has changed (%(area)s)", area=area.title)
    there = {other.id: other for cell in state.bodies(unit).cells(step.to) if (other := state.occupants.get(cell))}
    met = [other for other in there.values() if not known.sees(other.id) and (is_last or state.bars_the_way(other))]
    for other in met:
        reveal(context, other)
    return _("someone is in the way") if met else None


def _watch(context: CommandContext, unit: Unit, route: Route) -> None:
    """Tells each viewpoint the part of the route it saw."""
    if not route.steps or (context.stand_in and _changes_no_marker(context.state, unit, route)):
        return
    state, in_the_open = context.state, as_spectators_look(context.state)
    by_all = openly = _sightings(state, unit, route, context.glimpses)
    if in_the_open is not state and not unit.hidden:
        openly = _sightings(in_the_open, unit, route, context.glimpses)
    for viewpoint in viewpoints(state):
        behind, sightings = sides_behind(state, viewpoint), openly if viewpoint == SPECTATORS else by_all
        if unit.hidden and viewpoint != GM and behind != [unit.side]:
            continue
        seen = [at for at, sides in zip(route.positions, sightings, strict=True) if sides.issuperset(behind)]
        if len(seen) == len(route.positions):
            context.tell(MOVED, to=[viewpoint], unit=unit, length=Length(route.cost_m), path=seen)
        elif seen:
            context.tell(SEEN_MOVING, to=[viewpoint], unit=unit, path=seen)
        if seen:
            context.glimpses[viewpoint].units[unit.id] = seen[-1]
            _tell_of_stairs(context, unit, viewpoint, seen[0].level, seen[-1].level)


def _changes_no_marker(state: State, unit: Unit, route: Route) -> bool:
    """Whether what is seen on the way can be left untraced: it ends in everyone's sight, and finds nothing new."""
    known, others = KnownState(state, unit.side), [each for each in state.fielded if each.side != unit.side]
    is_plain = state.battle.light == "day" and state.turn.phase == "play" and not (state.out or unit.hidden)
    if not is_plain or known.knowledge.doors or any(step.doors for step in route.steps):
        return False
    (from_the_end,) = _seen_along(
        state, unit, Route(route.end), {cell for each in others for cell in state.cells_of(each)}
    )
    watching = (each for each in others if not (each.hidden or state.ruleset.is_down(each)))
    sides = {each.side for each in watching if not from_the_end.isdisjoint(state.cells_of(each))}
    if len(sides) < len(state.sides) - 1:
        return False
    unseen = {cell for each in others if not (each.hidden or known.sees(each.id)) for cell in state.cells_of(each)}
    return not (unseen := unseen - from_the_end) or not any(_seen_along(state, unit, route, unseen))


def _tell_of_stairs(context: CommandContext, unit: Unit, viewpoint: str, start: int, end: int) -> None:
    """A climb between the ground and a roof shows on the map, and needs no line of its own."""
    if start != end and {start, end} != {GROUND, ROOF}:
        wording = WENT_UP if from_the_bottom([start, end])[0] == start else WENT_DOWN
        context.tell(wording, to=[viewpoint], unit=unit, level=level_name(end))


def _sightings(state: State, unit: Unit, route: Route, glimpses: Glimpses) -> list[set[str]]:
    """For each position of the route, the sides that saw the unit there. Notes what the mover saw from each."""
    glimpse = glimpses[unit.side]
    glimpse.doors.update(door for step in route.steps for door in step.doors)
    if not state.battle.fog:
        return [{side.id for side in state.sides if side.id == unit.side or not unit.hidden}] * len(route.positions)
    if state.battle.light != "day":
        return sightings_by_night(state, unit, route, glimpses)

    others: dict[Position, list[Unit]] = defaultdict(list)
    for other in state.fielded:
        if other.side != unit.side:
            for cell in state.cells_of(other):
                others[cell].append(other)
    sightings = []
    for seen in _seen_along(state, unit, route, [*others, *KnownState(state, unit.side).knowledge.doors]):
        met = [other for mark in seen if isinstance(mark, Position) for other in others[mark]]
        watchers = (other.side for other in met if not (unit.hidden or state.ruleset.is_down(other)))
        sightings.append({unit.side, *watchers})
        glimpse.units.update((other.id, other.position) for other in met if not other.hidden)
        glimpse.doors.update(mark for mark in seen if isinstance(mark, str))
    return sightings


def _seen_along(state: State, unit: Unit, route: Route, marks: Collection[Mark]) -> Iterator[set[Mark]]:
    """The marks in sight of each position, with the doors passed so far standing open."""
    eyes = [state.bodies(unit).cells(position) for position in route.positions]
    lines, shut = state.unobscured(state.field.sight.lines(set().union(*eyes), marks)), state.shut
    range_m = state.battle.sight_range_m
    for cells, doors in zip(eyes, [(), *(step.doors for step in route.steps)], strict=True):
        shut = shut.difference(doors) if doors else shut
        yield {line.mark for line in lines if line.origin in cells and line.is_clear(shut, range_m)}
