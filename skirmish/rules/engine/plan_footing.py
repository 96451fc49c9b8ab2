"""Keeps every ladder against its roof, and stairs and all else on a floor, after an edit of the plan."""

import math
from dataclasses import replace

from skirmish.geometry.grid import GROUND
from skirmish.geometry.obstacles import Roof
from skirmish.geometry.shapes import Point, bounds, distance_to_segment, encloses, nearest_on
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.records.events import Wording
from skirmish.rules.records.floor_index import FURNISHINGS, FloorIndex, Furnishing, building_of
from skirmish.rules.records.plan import (
    Building,
    Floor,
    Label,
    Ladder,
    Light,
    Opening,
    Prop,
    Shape,
    Stairs,
)
from skirmish.rules.records.plan_layout import flight_of
from skirmish.rules.records.state import State
from skirmish.rules.words import Listing, Value, _

LADDER_GONE = Wording("ladder-gone", _("A ladder no longer reaches a roof, and is deleted"))
STAIRS_GONE = Wording("stairs-gone", _("Stairs no longer lead anywhere, and are deleted"))
FLOORLESS = Wording("floorless", _("Left with no floor, and deleted: %(things)s"))
KEPT_ON_FLOOR = Wording("kept-on-floor", _("Left with no floor, and moved to the nearest: %(things)s"))

SEARCH_CELLS = 10
# Left, top, right and bottom.
Box = tuple[float, float, float, float]


def keep_on_floors(before: State, context: CommandContext) -> None:
    """Stairs, objects, lights and labels that lose their floor move to its nearest cell. The rest is deleted."""
    state = context.state
    if state.geometry is before.geometry or not (altered := _altered_ground(before, state)):
        return
    was, now = FloorIndex(before), FloorIndex(state)
    moved: list[Furnishing] = []
    gone: list[Furnishing] = []
    for kind in FURNISHINGS:
        for _id, shape in sorted(state.all(kind).items()):
            earlier = before.all(kind).get(shape.id, shape)
            if isinstance(shape, Stairs) and shape.level == shape.to_level:
                gone.append(shape)
            elif _reaches_into(shape, altered) and _is_stranded(state, now, shape):
                had_floor, has_floor = was.missing_level(earlier) is None, now.missing_level(shape) is None
                if had_floor == has_floor and _is_stranded(before, was, earlier):
                    continue  # It was imported so, or blocked on purpose.
                placed = _nearest_place(state, now, shape, _houses(was, earlier))
                (moved if placed else gone).append(placed or shape)
    ids = {each.id for each in gone}
    context.put(*moved)
    context.drop(*gone, *(each for each in state.all(Opening).values() if each.host in ids))
    _warn_of(context, KEPT_ON_FLOOR, moved)
    if any(isinstance(each, Stairs) for each in gone):
        warn(context, STAIRS_GONE)
    _warn_of(context, FLOORLESS, [each for each in gone if not isinstance(each, Stairs)])


def warn(context: CommandContext, wording: Wording, **values: Value) -> None:
    """Tells the GM, in the log and at once, of what an edit did besides what was asked."""
    context.tell(wording, to=ONLY_GM, rolls=(), path=(), **values)
    context.notice = context.events[-1].phrase


def _altered_ground(before: State, state: State) -> Box | None:
    """The part of the map in which floors or cells have changed."""
    if not _same_cells(before, state):
        return -math.inf, -math.inf, math.inf, math.inf
    versions = (
        each for change in state.changes_since(before, Building, Floor) for each in (change.before, change.after)
    )
    points = [point for each in versions if isinstance(each, Shape) for point in each.points]
    if not points:
        return None
    (left, top, right, bottom), margin_m = bounds(points), 2 * state.battle.cell_m
    return left - margin_m, top - margin_m, right + margin_m, bottom + margin_m


def _same_cells(before: State, state: State) -> bool:
    return (before.battle.grid_kind, before.battle.cell_m) == (state.battle.grid_kind, state.battle.cell_m)


def _reaches_into(shape: Shape, box: Box) -> bool:
    left, top, right, bottom = bounds(shape.points)
    return right >= box[0] and bottom >= box[1] and left <= box[2] and top <= box[3]


def _is_stranded(state: State, floors: FloorIndex, shape: Shape) -> bool:
    """What has fallen off a smaller map is not: it comes back when the map grows."""
    if isinstance(shape, Stairs) and all(map(state.battle.grid.holds, shape.ends(state.battle.grid))):
        return state.field.fault_in(flight_of(shape, state.battle.grid)) is not None
    return floors.missing_level(shape) is not None


def _warn_of(context: CommandContext, wording: Wording, shapes: list[Furnishing]) -> None:
    titles = {each.title.text: each.title for each in shapes}
    if titles:
        warn(context, wording, things=Listing(tuple(titles.values())))


def _houses(floors: FloorIndex, shape: Shape) -> set[str]:
    footprints = (each for each in floors.footprints(shape) if each.level != GROUND)
    return {building_of(storey) for each in footprints for storey in floors.under(each)}


def _nearest_place(state: State, floors: FloorIndex, shape: Furnishing, houses: set[str]) -> Furnishing | None:
    if not isinstance(shape, Stairs | Prop | Light | Label):
        return None
    grid = state.battle.grid
    x0, y0 = grid.centre(grid.cell_at(shape.points[0]))
    for x1, y1 in map(grid.centre, grid.around((x0, y0), SEARCH_CELLS)):
        moved = replace(shape, points=tuple((round(x + x1 - x0, 6), round(y + y1 - y0, 6)) for x, y in shape.points))
        is_home = floors.missing_level(moved) is None and _houses(floors, moved) <= houses
        if is_home and not _is_stranded(state, floors, moved):
            return moved
    return None


def lean_ladders(before: State, context: CommandContext) -> None:
    """A ladder left useless by a change to it, its building or the grid moves to the nearest wall, or is deleted."""
    state, grid = context.state, context.state.field.grid
    same_cells, old_floors, floors = _same_cells(before, state), FloorIndex(before), FloorIndex(state)
    for _id, ladder in sorted(state.all(Ladder).items()):
        now = state.all(Building)[ladder.building]
        was = before.all(Building).get(now.id, now)
        cell = grid.cell_at(ladder.points[0])
        is_misplaced = not before.holds(ladder) and not state.field.steps.can_stand(cell)
        is_rebuilt = was.points != now.points or old_floors.floors_of(now.id) != floors.floors_of(now.id)
        is_disturbed, has_roof = is_misplaced or is_rebuilt or not same_cells, floors.has_roof(now.id)
        if has_roof and not (is_disturbed and grid.holds(cell)):
            continue
        is_stairs = encloses(was.points, before.all(Ladder).get(ladder.id, ladder).points[0])
        if has_roof and (foot := _foot_for(state, ladder, now, is_stairs=is_stairs)):
            context.put(replace(ladder, points=(foot,)))
        else:
            context.drop(ladder)
            warn(context, LADDER_GONE)


def _foot_for(state: State, ladder: Ladder, building: Building, *, is_stairs: bool) -> Point | None:
    """Where it is if that will do, or else by the nearest wall. Stairs stay indoors, and a ladder outside."""
    grid, foot = state.field.grid, ladder.points[0]
    roof = Roof(building.id, building.points, building.roof_height_m)
    wall = min(building.edges, key=lambda edge: distance_to_segment(foot, *edge))
    spots = [foot, *map(grid.centre, grid.around(nearest_on(foot, *wall), 2))]
    on_its_side = (spot for spot in spots if encloses(building.points, spot) == is_stairs)
    return next((spot for spot in on_its_side if state.field.steps.climbs(roof, spot)), None)
