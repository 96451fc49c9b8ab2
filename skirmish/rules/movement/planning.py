"""Planning a move from what the mover's side knows. Previews, reach and the move itself all come through here."""

from collections.abc import Sequence

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.movement.paths import TOLERANCE_M, MoveConditions, Reach, Route
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.blockers import why_no_footing, why_no_route
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import Length, _

# How far past the allowance a route is still looked for, so that a refusal can say how long it is.
OVERSHOOT_CELLS = 40


def move_conditions(state: State, unit: Unit) -> MoveConditions:
    """The doors and enemies that a unit's side knows of, and what the unit is able to do."""
    known = KnownState(state, unit.side)
    closed = known.closed
    enemies = (other for other in known.units if other.side != unit.side and not state.ruleset.is_down(other))
    return MoveConditions(
        closed, known.shut - closed, frozenset(each.position for each in enemies), state.ruleset.abilities(unit)
    )


def ways(state: State, unit: Unit, allowance_m: float) -> Reach:
    """Every position that the unit could get to or pass, with its cost and the route that a move there takes."""
    return KnownState(state, unit.side).field.paths.ways(unit.position, move_conditions(state, unit), allowance_m)


def stops(state: State, unit: Unit, within: Reach) -> dict[Position, float]:
    """Those of the positions where the unit could stop, and their costs."""
    costs = dict(within.costs)
    for other in KnownState(state, unit.side).units:
        if other.position != unit.position:
            costs.pop(other.position, None)
    return costs


def reach(state: State, unit: Unit, allowance_m: float) -> dict[Position, float]:
    """Where the unit could stop, and at what cost."""
    return stops(state, unit, ways(state, unit, allowance_m))


def destination(state: State, col: int, row: int, level: int) -> Position:
    """The position that a cell and level name. The level matters only where a cell has two."""
    cell = Position(col, row)
    has_roof = state.field.grid.holds(cell) and state.field.obstacles.roof_over(cell) is not None
    return cell.on(ROOF if level == ROOF and has_roof else GROUND)


def require_footing(state: State, position: Position) -> None:
    if not state.field.grid.holds(position):
        raise Refusal("off-map", _("That is off the map."))
    if not state.field.steps.can_stand(position):
        raise Refusal("no-footing", why_no_footing(state.field, position))


def require_room(known: KnownState, position: Position, unit: Unit | None = None) -> None:
    """Refuses a place that the viewpoint knows to be no place to stand."""
    require_footing(known.state, position)
    for other in known.units:
        if other.position == position and not other.carrier and (unit is None or other.id != unit.id):
            raise Refusal("occupied", _("%(unit)s is standing there.", unit=other.mention))


def plan_route(state: State, unit: Unit, stops: Sequence[Position], allowance_m: float) -> Route:
    """The cheapest route through the stops, or the refusal that says why there is none."""
    for stop in stops:
        require_footing(state, stop)
    known, conditions = KnownState(state, unit.side), move_conditions(state, unit)
    require_room(known, stops[-1], unit)
    horizon_m = allowance_m + OVERSHOOT_CELLS * state.battle.cell_m
    route = known.field.paths.route(unit.position, stops, conditions, horizon_m)
    if route is None:
        raise why_no_route(known.field, unit, stops, conditions, horizon_m)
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


def in_contact(state: State, unit: Unit, at: Position | None = None) -> list[Unit]:
    """The units a unit touches, or would touch from another position. Hidden ones touch nobody."""
    touching = state.field.touching(at or unit.position, state.shut)
    return [other for other in state.fielded if other.position in touching and other.id != unit.id and not other.hidden]


def foreseen_contact(known: KnownState, unit: Unit, route: Route) -> list[Unit]:
    """The enemies a unit would touch at the end of a route, as far as a viewpoint knows."""
    opened = {door for step in route.steps for door in step.doors}
    touching = known.field.touching(route.end, known.shut - opened)
    return [other for other in known.units if other.position in touching and other.side != unit.side]
