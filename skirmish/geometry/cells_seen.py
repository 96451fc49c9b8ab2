"""The cells in sight of many positions at once, read off their visibility polygons, and the roofs that show."""

from collections.abc import Iterable

import numpy as np
import shapely

from skirmish.geometry import rays
from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_method
from skirmish.geometry.cell_masks import Mask, cells_within, centres_of, grown, no_cells, window_on
from skirmish.geometry.grid import ROOF, Grid, Position
from skirmish.geometry.sight.polygons import Ground

# How far in from a wall its roof is known to those who see the wall.
ROOF_DEPTH_M = 4.0


def cells_in(grid: Grid, grounds: Iterable[Ground]) -> Mask:
    """Those whose centres are in any of the areas."""
    cells = no_cells(grid)
    starts, stops = np.hstack([np.empty((2, 0), np.intp), *(_runs(each, grid) for each in set(grounds))])
    if len(starts):
        first, count = starts.min(), stops.max() - starts.min() + 1
        depth = np.bincount(starts - first, minlength=count) - np.bincount(stops - first, minlength=count)
        cells.ravel()[first : first + count - 1] = depth.cumsum()[:-1] > 0
    return cells


@cached_method(1)
def _runs(ground: Ground, grid: Grid) -> rays.Indices:
    """Two rows: where each run of cells starts and stops, numbered row by row. They are kept with the area."""
    rings = [rays.as_spots(np.array(ring)) for ring in ground]
    if not rings:
        return np.empty((2, 0), np.intp)
    a, b = np.concatenate(rings), np.concatenate([np.roll(ring, -1) for ring in rings])
    firsts = grid.centres(np.zeros(grid.rows, np.intp), np.arange(grid.rows))
    top, bottom = (np.searchsorted(firsts.imag, end(a.imag, b.imag)) for end in (np.minimum, np.maximum))
    edge, row = rays.ranges(top, bottom - top)
    a, b, first = a[edge], b[edge], firsts[row]
    x = a.real + (b - a).real * (first - a).imag / (b - a).imag
    crossings = row * grid.cols + np.ceil((x - first.real) / grid.cell_m).clip(0, grid.cols).astype(np.intp)
    return np.sort(crossings).reshape(-1, 2).T


def roofs_beside(field: Battlefield, ground: Mask) -> Mask:
    """The roof cells that show from some ground: those near the walls that it adjoins out of doors."""
    grid, rooms, roofs = field.grid, field.rooms, no_cells(field.grid)
    beside = ground & rooms.outdoors & grown(rooms.floor(ROOF))
    if not beside.any():
        return roofs
    points = centres_of(grid, beside, window_on(grid, (0, 0, *grid.size_m)))
    point, roof = field.obstacles.roofs.near_each(points, grid.cell_m)
    for index in np.unique(roof).tolist():
        outline = shapely.Polygon(field.obstacles.slabs[index].outline)
        window = window_on(grid, outline.bounds)
        missing = cells_within(grid, outline)[window] & ~roofs[window]
        away_m = np.abs(centres_of(grid, missing, window)[:, None] - points[point[roof == index]]).min(axis=1)
        roofs[window][missing] = away_m <= ROOF_DEPTH_M + grid.cell_m / 2
    return roofs


def positions_in(cells: Mask, level: int) -> list[Position]:
    rows, cols = np.nonzero(cells)
    return [Position(col, row, level) for col, row in zip(cols.tolist(), rows.tolist(), strict=True)]
