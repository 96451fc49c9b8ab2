"""Walking a planned route across the field as it really is, and who sees it happen."""

from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.geometry.paths import Route
from skirmish.geometry.steps import Step
from skirmish.rules.actor import GM
from skirmish.rules.events import Wording
from skirmish.rules.forces import Unit
from skirmish.rules.knowledge import Lookout, Outlook, shut_openings, sides_behind, viewpoints
from skirmish.rules.plan import Opening
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.words import Length, Phrase, _

MOVED = Wording("moved", _("%(unit)s moves %(length)s"))
SEEN_MOVING = Wording("seen-moving", _("%(unit)s is seen on the move"))
STOPPED = Wording("stopped", _("%(unit)s stops short: %(reason)s"))
REVEALED = Wording("revealed", _("%(unit)s comes out of hiding"))


def march(table: Table, unit: Unit, planned: Route) -> Route:
    """Moves a unit as far along a route as it can really go, and returns the part it walked."""
    route, surprise = _walkable(table, unit, planned)
    _watch(table, unit, route)
    doors = table.state.all(Opening)
    table.put(*(replace(doors[door], state="open") for step in route.steps for door in step.doors))
    put_at(table, replace(unit, spent_m=unit.spent_m + route.cost_m), route.end)
    if surprise:
        table.tell(STOPPED, to=(GM, unit.side), unit=unit, reason=surprise)
        table.notice = table.events[-1].phrase
    return route


def put_at(table: Table, unit: Unit, position: Position) -> None:
    """Sets a unit down, with whoever travels with it."""
    passengers = (other for other in table.state.fielded if other.carrier == unit.id)
    table.put(unit.at(position), *(passenger.at(position) for passenger in passengers))


def reveal(table: Table, unit: Unit) -> Unit:
    """A hidden unit gives itself away, by attacking or being walked into."""
    if unit.hidden:
        table.put(unit := replace(unit, hidden=False))
        table.put(*(replace(each, hidden=False) for each in table.state.fielded if each.carrier == unit.id))
        table.tell(REVEALED, unit=unit)
    return unit


def _walkable(table: Table, unit: Unit, planned: Route) -> tuple[Route, Phrase | None]:
    known = Outlook(table.state, unit.side)
    for taken, step in enumerate(planned.steps):
        if surprise := _surprise(table, unit, step, known, is_last=taken == len(planned.steps) - 1):
            steps = list(planned.steps[:taken])
            while steps and table.state.occupants.get(steps[-1].to, unit).id != unit.id:
                steps.pop()
            return Route(planned.start, tuple(steps)), surprise
    return planned, None


def _surprise(table: Table, unit: Unit, step: Step, known: Outlook, *, is_last: bool) -> Phrase | None:
    state = table.state
    for opening_id in step.doors + step.windows:
        if state.all(Opening)[opening_id].state not in ("open", known.openings[opening_id].state):
            return _("the way is shut")
    other = state.occupants.get(step.to)
    if other and not known.sees(other.id) and (is_last or not state.ruleset.is_down(other)):
        reveal(table, other)
        return _("someone is in the way")
    return None


def _watch(table: Table, unit: Unit, route: Route) -> None:
    """Tells each viewpoint the part of the route it saw."""
    if not route.steps:
        return
    state = table.state
    sightings = _sightings(table, unit, route)
    for viewpoint in viewpoints(state):
        behind = sides_behind(state, viewpoint)
        if unit.hidden and viewpoint != GM and behind != [unit.side]:
            continue
        seen = [at for at, sides in zip(route.positions, sightings, strict=True) if sides.issuperset(behind)]
        if len(seen) == len(route.positions):
            table.tell(MOVED, to=[viewpoint], unit=unit, length=Length(route.cost_m), path=seen)
        elif seen:
            table.tell(SEEN_MOVING, to=[viewpoint], unit=unit, path=seen)
        if seen:
            table.glimpses[viewpoint].units[unit.id] = seen[-1]


def _sightings(table: Table, unit: Unit, route: Route) -> list[set[str]]:
    """For each position of the route, the sides that saw the unit there. Notes what the mover saw from each."""
    state = table.state
    shut = set(shut_openings(state.all(Opening).values()))
    lookout = Lookout(state, shut)
    glimpse, misremembered = table.glimpses[unit.side], Outlook(state, unit.side).knowledge.doors
    sightings = []
    for position, doors in zip(route.positions, [(), *(step.doors for step in route.steps)], strict=True):
        shut.difference_update(doors)
        sightings.append({side.id for side in state.sides if lookout.sees(side.id, unit.at(position))})
        glimpse.units.update((other.id, other.position) for other in _in_view(state, lookout, unit, position))
        glimpse.doors.update(doors, (door for door in misremembered if lookout.opening_seen_from(position, door)))
    return sightings


def _in_view(state: State, lookout: Lookout, unit: Unit, position: Position) -> list[Unit]:
    others = [other for other in state.fielded if other.side != unit.side and not other.hidden]
    seen = lookout.seen_from(position, {other.position for other in others}) if state.battle.fog else set()
    return [other for other in others if other.position in seen]
