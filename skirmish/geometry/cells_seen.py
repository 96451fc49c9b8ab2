"""The cells in sight of many positions at once, read off their visibility polygons, and the roofs that show."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_method
from skirmish.geometry.cell_masks import Mask, Window, cells_within, centres_of, disc, grown, no_cells, window_on
from skirmish.geometry.cell_runs import numbers_in
from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.geometry.lighting import LightSource
from skirmish.geometry.sight.polygons import Ground

# How far in from a wall its roof is known to those who see the wall.
ROOF_DEPTH_M = 4.0
CACHED_ROOFS = 200
CACHED_LIGHTINGS = 8
CACHED_POOLS = 1_200


def cells_in(grid: Grid, grounds: Iterable[Ground]) -> Mask:
    """Those whose centres are in any of the areas."""
    cells = no_cells(grid)
    if runs := [ground.runs(grid) for ground in set(grounds)]:
        cells.ravel()[numbers_in(np.concatenate(runs))] = True
    return cells


@cached_method(CACHED_LIGHTINGS)
def within_reach(field: Battlefield, sources: Sequence[LightSource]) -> Mask:
    """The cells that some lights would fall on if nothing stood in the way. Nobody may change the mask."""
    cells = no_cells(field.grid)
    for source in sources:
        window, within = disc(field.grid, source.point, source.dim_m)
        cells[window] |= within
    return cells


@cached_method(CACHED_LIGHTINGS)
def in_pools(field: Battlefield, sources: Sequence[LightSource], shut: frozenset[str]) -> Mask:
    """As `within_reach`, less the shadows of those on the ground. From above, light also falls outside its outline."""
    cells = within_reach(field, tuple(each for each in sources if each.cell.level != GROUND)).copy()
    for source in (each for each in sources if each.cell.level == GROUND):
        window, within = _pool(field, source, field.visibility_polygons.ground_seen(source.cell, shut, None))
        cells[window] |= within
    return cells


@cached_method(CACHED_POOLS)
def _pool(field: Battlefield, source: LightSource, ground: Ground) -> tuple[Window, Mask]:
    window, within = disc(field.grid, source.point, source.dim_m)
    return window, within & cells_in(field.grid, [ground])[window]


def roofs_beside(field: Battlefield, ground: Mask) -> Mask:
    """The roof cells that show from some ground: those near the walls that it adjoins out of doors."""
    grid, rooms, roofs = field.grid, field.rooms, no_cells(field.grid)
    beside = ground & rooms.outdoors & grown(rooms.floor(ROOF))
    if not beside.any():
        return roofs
    points = centres_of(grid, beside, window_on(grid, (0, 0, *grid.size_m)))
    point, roof = field.obstacles.roofs.near_each(points, grid.cell_m)
    for index in np.unique(roof).tolist():
        window, cells = _cells_of_slab(field, index)
        missing = cells & ~roofs[window]
        away_m = np.abs(centres_of(grid, missing, window)[:, None] - points[point[roof == index]]).min(axis=1)
        roofs[window][missing] = away_m <= ROOF_DEPTH_M + grid.cell_m / 2
    return roofs


@cached_method(CACHED_ROOFS)
def _cells_of_slab(field: Battlefield, index: int) -> tuple[Window, Mask]:
    outline = shapely.Polygon(field.obstacles.slabs[index].outline)
    window = window_on(field.grid, outline.bounds)
    return window, cells_within(field.grid, outline)[window].copy()


def positions_in(cells: Mask, level: int) -> list[Position]:
    rows, cols = np.divmod(np.flatnonzero(cells), cells.shape[1])
    return [Position(col, row, level) for col, row in zip(cols.tolist(), rows.tolist(), strict=True)]
