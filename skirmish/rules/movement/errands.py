"""Where a unit's orders send it, and the walks of guards while the party explores."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import TOLERANCE_M, Route
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.noise import LOOKED_CELLS, forget_noises, heard_by
from skirmish.rules.engine.orders import is_on_watch, orders_of, update_orders
from skirmish.rules.movement.exploring import walk_warily
from skirmish.rules.movement.planning import move_conditions, paths_of, stop_clear
from skirmish.rules.movement.room import places_in_contact, places_taken
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.noises import Noise
from skirmish.rules.records.orders import ON_WATCH, Orders
from skirmish.rules.records.questions import Question
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState

# Guards walk this far each time one of the party has, and at most so many stretches for one move of the party's.
STRETCH_M = 6.0
MAX_STRETCHES = 10
# One of the party who has stood still may catch up this far before the guards walk for him too.
MAX_LAG_M = 18.0
# Several units sent to one place stand around it, as far out as this.
CROWD_CELLS = 3

Goals = frozenset[Position]


def errands(state: State, unit: Unit, orders: Orders) -> Iterator[Goals]:
    """The places that a unit has to go to, most pressing first: a guard's noises, and then its post."""
    known = KnownState(state, unit.side)
    if orders.kind in ON_WATCH:
        yield from noises_to_look_into(known, unit)
    ward = state.units.get(orders.ward)
    if ward and ward.id != unit.id and known.sees(ward.id) and not ward.fate:
        yield _free(known, unit, places_in_contact(known, unit, ward))
    elif orders.place:
        yield from around(known, unit, orders.place)


def noises_to_look_into(known: KnownState, unit: Unit) -> Iterator[Goals]:
    """The places near each noise that a unit has heard and is not at, the latest first."""
    for noise in reversed(heard_by(known.state, unit.side).noises):
        if unit.id in noise.hearers and unit.position not in (goals := _near(known, unit, noise)):
            yield goals


def _near(known: KnownState, unit: Unit, noise: Noise) -> Goals:
    grid = known.state.battle.grid
    cells = (cell.on(noise.level) for cell in grid.around(noise.point, math.ceil(LOOKED_CELLS)))
    near = (cell for cell in cells if math.dist(grid.centre(cell), noise.point) <= LOOKED_CELLS * grid.cell_m)
    return _free(known, unit, known.state.bodies(unit).over(near))


def around(known: KnownState, unit: Unit, place: Position) -> Iterator[Goals]:
    """A place, and then the rings of cells about it, in case it is taken or cannot be reached."""
    state, ring = known.state, {place}
    passed = set(ring)
    for _ring in range(CROWD_CELLS + 1):
        if goals := _free(known, unit, state.bodies(unit).over(ring)):
            yield goals
        if place in ring and not known.walkable.steps.can_stand(place):
            ring = {cell.on(place.level) for cell in state.battle.grid.neighbours(place)}
        else:
            ring = {cell for each in ring for cell in known.walkable.touching(each, known.shut)} - passed
        passed |= ring


def _free(known: KnownState, unit: Unit, places: Goals) -> Goals:
    state = known.state
    free = places - places_taken(state, unit, known.units)
    standable = (each for each in free if state.battle.grid.holds(each) and known.walkable.steps.can_stand(each))
    return frozenset(state.bodies(unit).stopping_places(standable))


def let_guards_walk(before: State, context: CommandContext, mover: Unit, walked_m: float) -> None:
    """One of the party has walked while exploring. For each stretch of that, everyone else with an errand walks one.

    The party has gone as far as its furthest member, so that four who each take a turn give the guards no more time.
    """
    state = context.state
    if not state.all(Side)[mover.side].run_by_players or is_on_watch(state, mover):
        return
    guards = [unit for unit in state.fielded if unit.side != mover.side and _has_errand(state, unit)]
    if not guards:
        return
    party = (unit for unit in state.fielded if state.all(Side)[unit.side].run_by_players and unit not in guards)
    ahead_m = {
        unit.id: state.exploration.walked_m.get(unit.id, 0.0)
        + walked_m * (unit.position != before.units[unit.id].position)
        for unit in party
    }
    stretches = max(0, int((ahead_m[mover.id] + TOLERANCE_M) // STRETCH_M))
    left = {each: round(max(length_m - stretches * STRETCH_M, -MAX_LAG_M), 3) for each, length_m in ahead_m.items()}
    context.put(replace(state.exploration, walked_m=left))
    notice = context.notice
    for guard in guards if stretches else ():
        _walk(context, guard.id, min(stretches, MAX_STRETCHES) * STRETCH_M)
    context.notice = notice  # What stops a guard is no news for the party.


def _has_errand(state: State, unit: Unit) -> bool:
    orders = orders_of(state, unit)
    return orders is not None and orders.kind not in ("attack", "flee")


def _walk(context: CommandContext, unit_id: str, left_m: float) -> None:
    """Goes from one errand to the next until the length is walked, or an enemy is sighted."""
    while not _has_sighted(context, unit_id) and (route := _next_leg(context.state, unit_id, left_m)):
        before = context.state
        context.notice = None
        walked = walk_warily(context, before.units[unit_id], route)
        update_orders(before, context)
        forget_noises(before, context)
        if walked != route:
            return
        left_m -= route.cost_m


def _has_sighted(context: CommandContext, unit_id: str) -> bool:
    """Whether a guard himself sees an enemy that his side has glimpsed during this command."""
    state, guard = context.state, context.state.units[unit_id]
    glimpsed = (state.units[each] for each in context.glimpses[guard.side].units if each in state.standing)
    return any(each.side != guard.side and state.sees(guard, each) for each in glimpsed)


def _next_leg(state: State, unit_id: str, left_m: float) -> Route | None:
    orders = orders_of(state, unit := state.units[unit_id])
    is_asked = any(unit.id in question.participants for question in state.all(Question).values())
    is_free = state.explores(unit) and unit.id in state.standing and not unit.carrier and not is_asked
    if orders is None or not is_free or unit.id in state.exploration.alert:
        return None
    for goals in errands(state, unit, orders):
        if unit.position in goals:
            return None
        if route := paths_of(state, unit).nearest(unit.position, goals, move_conditions(state, unit), math.inf, None):
            return first_part(state, unit, route, left_m)
    return None


def first_part(state: State, unit: Unit, route: Route, allowance_m: float) -> Route | None:
    """A route as far as the last free position that an allowance reaches, if it reaches any."""
    costs = accumulate(step.cost_m for step in route.steps)
    within = route.steps[: sum(cost_m <= allowance_m + TOLERANCE_M for cost_m in costs)]
    walk = stop_clear(state, unit, Route(route.start, within))
    return walk if walk.steps else None
