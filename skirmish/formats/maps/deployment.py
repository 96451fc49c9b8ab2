"""Two deployment zones on an imported map: on open ground, apart, and with a way from one to the other."""

from collections import deque
from collections.abc import Callable, Iterable

import numpy as np
import shapely

from skirmish.formats.maps.draft import Draft
from skirmish.geometry.areas import MILLIMETRE, merged, outlines_of
from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.movement.steps import CLEARANCE_M
from skirmish.geometry.shapes import Points, polygons_in, rectangle
from skirmish.rules.records.state import State

# On a large map the sides start within this many cells of ground, and so a few rounds apart.
ARENA_CELLS = 1000
ZONE_CELLS = 36
MIN_ZONE_CELLS = 6
REGIONS_TRIED = 5


def zone_outlines(state: State, draft: Draft) -> tuple[Points, Points]:
    """The outlines of two deployment zones.

    With no walls to go by, or no room between them, the zones lie either side of the middle.
    """
    for region in _regions(state.field, draft)[:REGIONS_TRIED] if draft.things else ():
        if outlines := _zones_in(state.field, region, draft):
            return outlines
    grid = state.battle.grid
    width, height = grid.size_m
    inset, top = (cells // 5 * grid.cell_m for cells in (grid.cols, grid.rows))
    across, bottom = max(inset, grid.cell_m), height - top
    return rectangle(inset, top, inset + across, bottom), rectangle(width - inset - across, top, width - inset, bottom)


def _regions(field: Battlefield, draft: Draft) -> list[shapely.Polygon]:
    """The stretches of ground that walls and windows part, the likeliest scene of a fight first."""
    obstacles, frame = field.obstacles, shapely.box(0, 0, *draft.size_m)
    lines = list(zip(np.asarray(shapely.linestrings(obstacles.segments.ends)), obstacles.barriers, strict=True))
    lines = [(line, each) for line, each in lines if each.level == GROUND]
    doors = shapely.STRtree([line for line, each in lines if each.opening and not each.is_window])
    walls = [line for line, each in lines if each.is_window or not each.opening]
    # A traced building is the scene of the fight, and often fills its picture. A town's houses are only in the way.
    roofs = () if draft.picture_m else obstacles.roofs.polygons
    solid = [*roofs, *obstacles.impassable_ground.polygons, draft.unfit]
    solid += list(shapely.buffer(walls, CLEARANCE_M, cap_style="square"))
    ground = frame.difference(shapely.disjoint_subset_union_all(solid))

    def appeal(region: shapely.Polygon) -> tuple[bool, float]:
        # What runs all round the edge of a map with rooms or caves in it is usually the rock they are cut from.
        rim = region.intersection(frame.exterior).length / frame.length
        holds_start = (start := draft.entrance or draft.focus) is not None and region.intersects(shapely.Point(start))
        is_roomy = region.area > 4 * ZONE_CELLS * field.grid.cell_m**2
        return holds_start and is_roomy, region.area * (1 - 0.9 * rim) * (1 + len(doors.query(region, "intersects")))

    regions = list(polygons_in(ground))
    return sorted(regions, key=appeal, reverse=True) if len(regions) > 1 else regions


def _zones_in(field: Battlefield, region: shapely.Polygon, draft: Draft) -> tuple[Points, Points] | None:
    grid = field.grid
    shapely.prepare(region)

    def is_usable(cell: Position) -> bool:
        return cell.level == GROUND and bool(shapely.contains_xy(region, *grid.centre(cell)))

    start = draft.entrance or draft.focus
    if start is None or not region.intersects(shapely.Point(start)):
        start = shapely.get_coordinates(shapely.maximum_inscribed_circle(region, grid.cell_m / 2))[0].tolist()
    seeds = [cell for cell in grid.around(start, 2) if is_usable(cell) and field.steps.can_stand(cell)]
    arena = _outward(field, seeds[:1], is_usable, ARENA_CELLS)
    if len(arena) < 2:
        return None
    size = min(ZONE_CELLS, max(1, len(arena) // 6))
    first = arena[0] if start == draft.entrance else arena[-1]
    last = _outward(field, [first], set(arena).__contains__, ARENA_CELLS)[-1]
    ours = _zone_cells(field, first, set(arena) - {last}, size)
    theirs = _zone_cells(field, last, set(arena) - set(ours), size)
    one, other = (_outline(field, cells, region) for cells in (ours, theirs))
    return (one, other) if one and other else None


def _zone_cells(field: Battlefield, cell: Position, free: set[Position], size: int) -> list[Position]:
    """The cells of one zone, around a cell. They stop at doors, unless that would leave too few."""
    room = _outward(field, [cell], free.__contains__, size, doors=False)
    return room if len(room) >= min(size, MIN_ZONE_CELLS) else _outward(field, [cell], free.__contains__, size)


def _outward(
    field: Battlefield, start: list[Position], allowed: Callable[[Position], bool], most: int, *, doors: bool = True
) -> list[Position]:
    """The cells that can be walked to, those the fewest steps away first."""
    found, frontier = dict.fromkeys(start), deque(start)
    while frontier and len(found) < most:
        for step in field.steps.leaving(frontier.popleft()):
            if step.to not in found and not step.windows and (doors or not step.doors) and allowed(step.to):
                found[step.to] = None
                frontier.append(step.to)
    return list(found)[:most]


def _outline(field: Battlefield, cells: Iterable[Position], region: shapely.Polygon) -> Points | None:
    """The largest piece of the ground these cells cover. A pillar within it needs no hole."""
    tiles = merged(shapely.Polygon(field.grid.corners(cell)).buffer(MILLIMETRE, join_style="mitre") for cell in cells)
    piece = max(polygons_in(tiles.intersection(region)), key=lambda each: each.area, default=None)
    return next(outlines_of(shapely.Polygon(piece.exterior).simplify(0.01)), None) if piece else None
