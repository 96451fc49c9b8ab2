"""Keeps every ladder against its roof, and stairs and all else on a floor, after an edit of the plan."""

from dataclasses import replace

from skirmish.geometry.grid import GROUND
from skirmish.geometry.obstacles import Roof
from skirmish.geometry.shapes import Point, distance_to_segment, encloses, nearest_on
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.records.events import Wording
from skirmish.rules.records.floor_index import FURNISHINGS, FloorIndex, Furnishing, building_of
from skirmish.rules.records.plan import (
    Building,
    Floor,
    Label,
    Ladder,
    Opening,
    Prop,
    Shape,
    Stairs,
)
from skirmish.rules.records.state import State
from skirmish.rules.words import Listing, Value, _

LADDER_GONE = Wording("ladder-gone", _("A ladder no longer reaches a roof, and is deleted"))
STAIRS_GONE = Wording("stairs-gone", _("Stairs no longer lead anywhere, and are deleted"))
FLOORLESS = Wording("floorless", _("Left with no floor, and deleted: %(things)s"))
KEPT_ON_FLOOR = Wording("kept-on-floor", _("Left with no floor, and moved to the nearest: %(things)s"))

SEARCH_CELLS = 10


def keep_on_floors(before: State, context: CommandContext) -> None:
    """Stairs, an object or a label that has lost its floor moves to the nearest cell of it. The rest is deleted."""
    state = context.state
    if state.shares(before, Building, Floor) and state.battle.grid == before.battle.grid:
        return
    was, now = FloorIndex(before), FloorIndex(state)
    moved: list[Furnishing] = []
    gone: list[Furnishing] = []
    for kind in FURNISHINGS:
        for _id, shape in sorted(state.all(kind).items()):
            if isinstance(shape, Stairs) and shape.level == shape.to_level:
                gone.append(shape)
            elif now.missing_level(shape) is not None and not _was_adrift(before, was, shape):
                placed = _nearest_place(state, now, shape, _houses(was, before.all(kind).get(shape.id, shape)))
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


def _was_adrift(before: State, floors: FloorIndex, shape: Shape) -> bool:
    """An imported thing that never had a floor is not this edit's doing."""
    return before.holds(shape) and floors.missing_level(shape) is not None


def _warn_of(context: CommandContext, wording: Wording, shapes: list[Furnishing]) -> None:
    titles = {each.title.text: each.title for each in shapes}
    if titles:
        warn(context, wording, things=Listing(tuple(titles.values())))


def _houses(floors: FloorIndex, shape: Shape) -> set[str]:
    footprints = (each for each in floors.footprints(shape) if each.level != GROUND)
    return {building_of(storey) for each in footprints for storey in floors.under(each)}


def _nearest_place(state: State, floors: FloorIndex, shape: Furnishing, houses: set[str]) -> Furnishing | None:
    if not isinstance(shape, Stairs | Prop | Label):
        return None
    grid = state.battle.grid
    x0, y0 = grid.centre(grid.cell_at(shape.points[0]))
    for x1, y1 in map(grid.centre, grid.around((x0, y0), SEARCH_CELLS)):
        moved = replace(shape, points=tuple((round(x + x1 - x0, 6), round(y + y1 - y0, 6)) for x, y in shape.points))
        if floors.missing_level(moved) is None and _houses(floors, moved) <= houses:
            return moved
    return None


def lean_ladders(before: State, context: CommandContext) -> None:
    """A ladder left useless by a change to it, its building or the grid moves to the nearest wall, or is deleted."""
    state, grid = context.state, context.state.field.grid
    same_cells = (before.battle.grid_kind, before.battle.cell_m) == (state.battle.grid_kind, state.battle.cell_m)
    for _id, ladder in sorted(state.all(Ladder).items()):
        now = state.all(Building)[ladder.building]
        was = before.all(Building).get(now.id, now)
        cell = grid.cell_at(ladder.points[0])
        is_misplaced = not before.holds(ladder) and not state.field.steps.can_stand(cell)
        is_disturbed = is_misplaced or was.points != now.points or not same_cells
        if now.roofed and not (is_disturbed and grid.holds(cell)):
            continue
        is_stairs = encloses(was.points, before.all(Ladder).get(ladder.id, ladder).points[0])
        if now.roofed and (foot := _foot_for(state, ladder, now, is_stairs=is_stairs)):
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
