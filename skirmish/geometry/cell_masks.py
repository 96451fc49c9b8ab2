"""Sets of cells on one level, as tables of yes and no by row and column."""

from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.grid import Grid
from skirmish.geometry.shapes import Point

CACHED_DISCS = 1_200

Mask = NDArray[np.bool_]
Box = tuple[float, float, float, float]
Window = tuple[slice, slice]


def no_cells(grid: Grid) -> Mask:
    return np.zeros((grid.rows, grid.cols), dtype=bool)


def window_on(grid: Grid, box: Box, margin: int = 1) -> Window:
    """The rows and columns of the map that a box in metres touches, and some more all round."""
    first, last = grid.cell_at(box[:2]), grid.cell_at(box[2:])

    def span(low: int, high: int, count: int) -> slice:
        return slice(min(max(0, low - margin), count), min(max(0, high + margin + 1), count))

    return span(first.row, last.row, grid.rows), span(first.col, last.col, grid.cols)


def centres_of(grid: Grid, mask: Mask, window: Window) -> NDArray[np.complex128]:
    """Of the cells in a mask that covers only a window."""
    rows, cols = np.divmod(np.flatnonzero(mask), max(1, mask.shape[1]))
    return grid.centres(cols + window[1].start, rows + window[0].start)


@lru_cache(CACHED_DISCS)
def disc(grid: Grid, middle: Point, radius_m: float) -> tuple[Window, Mask]:
    """The cells whose centres are within a radius, in a window round them. Nobody may change the mask."""
    x, y = middle
    rows, cols = window = window_on(grid, (x - radius_m, y - radius_m, x + radius_m, y + radius_m))
    centres = grid.centres(np.arange(cols.start, cols.stop), np.arange(rows.start, rows.stop)[:, None])
    return window, np.abs(centres - complex(x, y)) <= radius_m + 1e-6


def mark_within(mask: Mask, grid: Grid, area: BaseGeometry) -> None:
    """Adds the cells whose centres are in an area. This prepares the area, so no other thread may have it."""
    if not area.is_empty:
        window = window_on(grid, area.bounds)
        missing = ~mask[window]
        centres = centres_of(grid, missing, window)
        mask[window][missing] = shapely.intersects_xy(area, centres.real, centres.imag)


def cells_within(grid: Grid, *areas: BaseGeometry) -> Mask:
    mask = no_cells(grid)
    for area in areas:
        mark_within(mask, grid, area)
    return mask


def squares_of(mask: Mask, corner: Point, cell_m: float) -> list[shapely.Polygon]:
    """The area of a mask's cells on a square grid, given the top left corner of the first."""
    framed = np.zeros(np.add(mask.shape, 2), dtype=np.int8)
    framed[1:-1, 1:-1] = mask
    sides = np.concatenate([_sides(framed), _sides(framed.T)[..., ::-1]])
    faces = shapely.get_parts(shapely.polygonize(np.asarray(shapely.linestrings(sides * cell_m + corner))))
    cols, rows = ((shapely.get_coordinates(shapely.point_on_surface(faces)) - corner) // cell_m).astype(np.intp).T
    return list(faces[mask[rows, cols]])


def _sides(framed: NDArray[np.int8]) -> NDArray[np.intp]:
    """The ends of each straight stretch of outline between two rows, as columns and rows."""
    steps = framed[1:] - framed[:-1]
    turns = steps[:, 1:] != steps[:, :-1]
    (rows, starts), (_rows, stops) = np.nonzero(turns & (steps[:, 1:] != 0)), np.nonzero(turns & (steps[:, :-1] != 0))
    return np.array([[starts, rows], [stops, rows]]).transpose(2, 0, 1)


def grown(mask: Mask) -> Mask:
    """With the eight cells round each, among which are a hex's six."""
    tall = mask.copy()
    tall[1:] |= mask[:-1]
    tall[:-1] |= mask[1:]
    wide = tall.copy()
    wide[:, 1:] |= tall[:, :-1]
    wide[:, :-1] |= tall[:, 1:]
    return wide
