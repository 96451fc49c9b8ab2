"""Which position a command means, and whether there is room for a unit on it."""

from collections.abc import Iterable

from skirmish.geometry.bodies import bodies
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.blockers import unexplored, why_no_footing
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.records.storeys import level_name
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import _, ngettext


def destination(state: State, col: int, row: int, level: int | None, otherwise: int = GROUND) -> Position:
    """The position that a cell and level name. Where there is no roof, the roof's level means the ground.

    With no level it is on `otherwise`, where the cell has that, and else on the ground.
    """
    cell = Position(col, row, otherwise if level is None else level)
    if cell.level == GROUND or not state.field.grid.holds(cell):
        return cell.on(GROUND)
    if state.field.obstacles.has_floor(cell):
        return cell
    if level in (None, ROOF):
        return cell.on(GROUND)
    raise Refusal("no-floor", _("There is no floor there on this level: %(level)s.", level=level_name(cell.level)))


def known_destination(known: KnownState, col: int, row: int, level: int | None, otherwise: int = GROUND) -> Position:
    """As `destination`, where a viewpoint can know only of the floors and roofs that it has explored."""
    if known.explored is None:
        return destination(known.state, col, row, level, otherwise)
    cell = Position(col, row, otherwise if level is None else level)
    if cell not in known.explored and level in (None, ROOF):
        cell = cell.on(GROUND)
    require_explored(known, cell)
    return cell


def require_explored(known: KnownState, position: Position) -> None:
    if not known.state.battle.grid.holds(position):
        raise Refusal("off-map", _("That is off the map."))
    if not known.has_explored(position):
        raise unexplored()


def require_footing(state: State, position: Position) -> None:
    if not state.field.grid.holds(position):
        raise Refusal("off-map", _("That is off the map."))
    if not state.field.steps.can_stand(position):
        raise Refusal("no-footing", why_no_footing(state.field, position))


def require_room(
    known: KnownState, position: Position, unit: Unit | None = None, *, size: int = 1, may_squeeze: bool = False
) -> None:
    """Refuses a place that the viewpoint knows to be no place for a unit, or for a new one of some `size`."""
    state, size = known.state, unit.size if unit else size
    require_explored(known, position)
    require_footing(state, position)
    body = bodies(known.walkable, size)
    if size > 1 and not (body.can_stop(position) if may_squeeze else body.fits(position)):
        if not all(map(state.field.grid.holds, state.field.grid.body(position, size))):
            raise Refusal("off-map", _("Part of so large a body would be off the map."))
        is_known = all(map(known.has_explored, state.field.grid.body(position, size)))
        raise too_large(state, size) if is_known else unexplored()
    if not (may_squeeze or known.shut.isdisjoint(body.doors_across(position))):
        raise Refusal("too-large", _("A shut door would run through so large a body."))
    cells = set(body.cells(position))
    for other in known.units:
        if not other.carrier and (unit is None or other.id != unit.id) and not cells.isdisjoint(state.cells_of(other)):
            raise Refusal("occupied", _("%(unit)s is standing there.", unit=other.mention))


def too_large(state: State, size: int) -> Refusal:
    reason = ngettext(
        "There is no room there for so large a body: it needs %(count)s cell of floor, with no wall through it.",
        "There is no room there for so large a body: it needs %(count)s cells of floor, with no wall through it.",
        len(state.field.grid.body(Position(0, 0), size)),
    )
    return Refusal("too-large", reason)


def places_taken(state: State, unit: Unit, others: Iterable[Unit]) -> frozenset[Position]:
    """The anchors on which a unit would overlap any of the others, its own passengers apart."""
    apart = (other for other in others if unit.id not in (other.id, other.carrier))
    return state.bodies(unit).over([cell for other in apart for cell in state.cells_of(other)])


def places_in_contact(known: KnownState, unit: Unit, target: Unit) -> frozenset[Position]:
    """The anchors on which a unit could stop and touch a target, whoever else may stand there."""
    state, body = known.state, bodies(known.walkable, unit.size)
    beside = body.over(state.touching(target, known.shut, known.walkable)) - body.over(state.cells_of(target))
    return frozenset(body.stopping_places(beside))
