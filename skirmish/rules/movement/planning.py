"""Planning a move from what the mover's side knows. Previews, reach and the move itself all come through here."""

from collections.abc import Iterable, Sequence, Set

from skirmish.geometry.bodies import bodies
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.movement.paths import TOLERANCE_M, MoveConditions, Paths, Reach, Route
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.blockers import why_no_route
from skirmish.rules.movement.room import (
    places_in_contact,
    places_taken,
    require_explored,
    require_footing,
    require_room,
    too_large,
)
from skirmish.rules.records.areas import SLOW_KINDS, cells_of_kind
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import Length, _

# How far past the allowance a route is still looked for, so that a refusal can say how long it is.
OVERSHOOT_CELLS = 40
# Ladders and stairs aside, no step into contact is longer than a diagonal.
DIAGONAL_CELLS = 1.5


def move_conditions(state: State, unit: Unit) -> MoveConditions:
    """The doors and enemies that a unit's side knows of, and what the unit is able to do."""
    known = KnownState(state, unit.side)
    closed = known.closed
    enemies = (other for other in known.units if other.side != unit.side and state.bars_the_way(other))
    blocked = places_taken(state, unit, enemies)
    abilities, diagonals = state.ruleset.abilities(unit), state.battle.diagonal_rule._replace(is_odd=unit.odd_diagonal)
    return MoveConditions(closed, known.shut - closed, blocked, abilities, _slowed(known, unit), diagonals)


def _slowed(known: KnownState, unit: Unit) -> frozenset[Position]:
    """Where a lasting effect slows some cell of a unit's body. Ground that was slow already gets no slower."""
    grid, terrain_on = known.state.battle.grid, known.state.field.obstacles.terrain_on
    cells = cells_of_kind(known.areas, *SLOW_KINDS)
    return frozenset(
        anchor
        for cell in cells
        if not terrain_on(cell.level).is_slow(grid.centre(cell))
        for anchor in grid.anchors_over(cell, unit.size)
    )


def paths_of(state: State, unit: Unit) -> Paths:
    """The path-finder for a unit's size, on the field as its side knows it."""
    return bodies(KnownState(state, unit.side).walkable, unit.size).paths


def ways(state: State, unit: Unit, allowance_m: float) -> Reach:
    """Every position that the unit could get to or pass, with its cost and the route that a move there takes."""
    return paths_of(state, unit).ways(unit.position, move_conditions(state, unit), allowance_m)


def stops(state: State, unit: Unit, within: Reach) -> dict[Position, float]:
    """Those of the positions where the unit could stop, and their costs."""
    known = KnownState(state, unit.side)
    taken = places_taken(state, unit, known.units) - {unit.position}
    places = bodies(known.walkable, unit.size).stopping_places(within.costs)
    return {place: within.costs[place] for place in places if place not in taken}


def stop_clear(state: State, unit: Unit, route: Route, others: Iterable[Unit] | None = None) -> Route:
    """The route, less any last steps to where the unit cannot stop, or where its side knows that someone stands."""
    taken = places_taken(state, unit, KnownState(state, unit.side).units if others is None else others)
    steps, body = list(route.steps), bodies(KnownState(state, unit.side).walkable, unit.size)
    while steps and (steps[-1].to in taken or not body.can_stop(steps[-1].to)):
        steps.pop()
    return Route(route.start, tuple(steps))


def reach(state: State, unit: Unit, allowance_m: float) -> dict[Position, float]:
    """Where the unit could stop, and at what cost."""
    return stops(state, unit, ways(state, unit, allowance_m))


def plan_route(state: State, unit: Unit, stops: Sequence[Position], allowance_m: float) -> Route:
    """The cheapest route through the stops, or the refusal that says why there is none."""
    known, conditions = KnownState(state, unit.side), move_conditions(state, unit)
    for stop in stops:
        require_explored(known, stop)
        require_footing(state, stop)
    require_room(known, stops[-1], unit, may_squeeze=True)
    if unit.size > 1 and not all(map(bodies(known.walkable, unit.size).can_pass, stops)):
        raise too_large(state, unit.size)
    horizon_m = allowance_m + OVERSHOOT_CELLS * state.battle.cell_m
    route = paths_of(state, unit).route(unit.position, stops, conditions, horizon_m)
    if route is None:
        raise why_no_route(known.walkable, unit, stops, conditions, horizon_m)
    if not route.steps:
        raise Refusal("already-there", _("%(unit)s is already there.", unit=unit.mention))
    if route.cost_m > allowance_m + TOLERANCE_M:
        reason = _(
            "Too far: the way there is %(length)s, and %(unit)s has %(left)s left.",
            length=Length(route.cost_m),
            unit=unit.mention,
            left=Length(allowance_m),
        )
        raise Refusal("too-far", reason)
    return route


def way_into_contact(state: State, unit: Unit, target: Unit, limit_m: float) -> Route | None:
    """The cheapest way to a free place in contact that the unit's side knows of, if one lies within a limit."""
    # The ground round a distant target is not worth working out. Stairs, though, may be of any length.
    gap_m = state.flat_distance(unit, target) - DIAGONAL_CELLS * state.battle.cell_m
    is_far = gap_m * state.battle.diagonal_rule.least_share > limit_m + state.battle.diagonal_rule.half_m
    if is_far and {unit.level, target.level} <= {GROUND, ROOF}:
        return None
    known = KnownState(state, unit.side)
    free = places_in_contact(known, unit, target) - places_taken(state, unit, known.units)
    return paths_of(state, unit).nearest(unit.position, free, move_conditions(state, unit), limit_m, target.position)


def in_contact(state: State, unit: Unit, at: Position | None = None) -> list[Unit]:
    """The units a unit touches, or would touch from another position. Hidden ones touch nobody."""
    touched = standing_on(state, state.touching(unit.at(at) if at else unit), state.fielded)
    return [other for other in touched if other.id != unit.id and not other.hidden]


def foreseen_contact(known: KnownState, unit: Unit, route: Route) -> list[Unit]:
    """The enemies a unit would touch at the end of a route, as far as a viewpoint knows."""
    opened = {door for step in route.steps for door in step.doors}
    touching = known.state.touching(unit.at(route.end), known.shut - opened, known.walkable)
    return [other for other in standing_on(known.state, touching, known.units) if other.side != unit.side]


def standing_on(state: State, cells: Set[Position], units: Iterable[Unit]) -> list[Unit]:
    """Those of the units that take up any of some cells."""
    return [unit for unit in units if not cells.isdisjoint(state.cells_of(unit))]
