"""How walls divide each level into rooms, and the area that some cells cover once it is cut at those walls."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry import rays
from skirmish.geometry.caching import cached_method, cached_property
from skirmish.geometry.cell_masks import (
    Box,
    Mask,
    Window,
    cells_within,
    centres_of,
    grown,
    no_cells,
    squares_of,
    window_on,
)
from skirmish.geometry.grid import GROUND, Position, SquareGrid
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.shapes import Point, as_one, edges, polygons_in, rectangle
from skirmish.geometry.walls import solid_pieces

BLOCK_CELLS = 32
CACHED_BLOCKS = 3_000
CACHED_LEVELS = 12
CACHED_ROWS = 500
# Half the thickness that a wall is given, to part what lies on its two sides.
HAIR_M = 0.001
# An area keeps this precision through later cuts, which then leave no hairs where two edges all but meet.
PRECISION_M = HAIR_M / 10
# A centre this near a wall is on neither side of it.
ON_A_WALL_M = 0.049

Block = tuple[int, int]


class BlockCells(NamedTuple):
    """Of the cells in and round a block: those that walls cut, and those that its area depends on."""

    cut: Mask
    relevant: Mask


class Rooms:
    """Doors and windows count as wall here, so nothing depends on their state or on a secret one."""

    def __init__(self, obstacles: Obstacles) -> None:
        self._obstacles, self._grid = obstacles, obstacles.grid
        origin = Position(0, 0)
        self._corners = rays.as_spots(np.array(self._grid.corners(origin))) - complex(*self._grid.centre(origin))

    @cached_method(CACHED_LEVELS)
    def floor(self, level: int) -> Mask:
        """The cells that a level has."""
        if level == GROUND:
            return ~cells_within(self._grid)
        slabs = (each for each in self._obstacles.slabs if each.level == level)
        return cells_within(self._grid, *(shapely.Polygon(each.outline) for each in slabs))

    @cached_property
    def outdoors(self) -> Mask:
        """The ground with no roof or floor over it."""
        overhead = [self.floor(level) for level in self._obstacles.levels if level > GROUND]
        return np.asarray(~np.any([~self.floor(GROUND), *overhead], axis=0))

    @cached_method(CACHED_LEVELS)
    def dividers(self, level: int) -> shapely.STRtree:
        """A level's walls, and the edges of its floors or roofs."""
        walls = [each for each in self._obstacles.layout.walls if each.level == level]
        rims = (edges(each.outline, closed=True) for each in self._obstacles.slabs if each.level == level)
        lines = [(each.a, each.b) for each in solid_pieces(walls, ())] + [edge for rim in rims for edge in rim]
        return shapely.STRtree(np.asarray(shapely.linestrings(rays.as_array(lines))))

    def room_at(self, point: Point, level: int) -> Mask:
        """The cells that no wall parts from a point."""
        frame = shapely.LinearRing(rectangle(0, 0, *self._grid.size_m))
        lines = self.dividers(level).geometries
        # Walls are lengthened a little, so that those which should meet do cross.
        ends = rays.as_spots(shapely.get_coordinates(lines).reshape(-1, 2, 2))
        ends += (ends - ends[:, ::-1]) * 2 * HAIR_M / np.maximum(np.abs(ends - ends[:, ::-1]), HAIR_M)
        noded = shapely.union_all([frame, *np.asarray(shapely.linestrings(ends.real, ends.imag))])
        rooms = (each for each in polygons_in(shapely.polygonize([noded])) if each.intersects(shapely.Point(point)))
        room = next(rooms, shapely.Polygon()).buffer(-ON_A_WALL_M, join_style="mitre")
        return cells_within(self._grid, room) & self.floor(level)

    def areas(self, cells: Mask, level: int, box: Box | None = None) -> dict[Block, BaseGeometry]:
        """The area of some cells, by the square blocks of the map that have any. With a box, only those it meets.

        Where a wall cuts a cell, the part beyond it is left out, and the near part of a cell beyond it is taken in.
        """
        if box:
            return self._areas_in(cells, level, box)
        found: dict[Block, BaseGeometry] = {}
        for down in range(math.ceil(self._grid.size_m[1] / (BLOCK_CELLS * self._grid.cell_m))):
            rows, _cols = self._block((0, down))[1]
            found |= self._row_of_areas(down, level, np.packbits(cells[rows]).tobytes())
        return found

    @cached_method(CACHED_ROWS)
    def _row_of_areas(self, down: int, level: int, bits: bytes) -> dict[Block, BaseGeometry]:
        """A move changes few rows of blocks, and the rest are passed over whole."""
        (_left, top, _right, bottom), (rows, _cols) = self._block((0, down))
        cells = no_cells(self._grid)
        cells[rows] = _unpacked(bits, *cells[rows].shape)
        return self._areas_in(cells, level, (0, top + HAIR_M, self._grid.size_m[0], bottom - HAIR_M))

    def _areas_in(self, cells: Mask, level: int, box: Box) -> dict[Block, BaseGeometry]:
        side_m, (width_m, height_m) = BLOCK_CELLS * self._grid.cell_m, self._grid.size_m
        left, top, right, bottom = box
        found = {}
        for down in range(max(0, int(top // side_m)), math.ceil(min(bottom, height_m) / side_m)):
            for across in range(max(0, int(left // side_m)), math.ceil(min(right, width_m) / side_m)):
                near = cells[self._block(block := (across, down))[1]]
                if not near.any():
                    continue
                bits = np.packbits(near & self._cells_of(block, level).relevant).tobytes()
                if (area := self._area(block, level, bits)) is not None:
                    found[block] = area
        return found

    @cached_method(CACHED_BLOCKS)
    def _block(self, block: Block) -> tuple[Box, Window]:
        (across, down), side_m = block, BLOCK_CELLS * self._grid.cell_m
        box = across * side_m, down * side_m, (across + 1) * side_m, (down + 1) * side_m
        return box, window_on(self._grid, box, margin=2)

    @cached_method(CACHED_BLOCKS)
    def _cells_of(self, block: Block, level: int) -> BlockCells:
        (left, top, right, bottom), (rows, cols) = self._block(block)
        centres = self._grid.centres(np.arange(cols.start, cols.stop), np.arange(rows.start, rows.stop)[:, None])
        cut = self._are_cut(centres.ravel(), level).reshape(centres.shape)
        away = centres - complex(left + right, top + bottom) / 2
        across, down = ((right - left) / 2 + each.max() - HAIR_M for each in (self._corners.real, self._corners.imag))
        return BlockCells(cut, ((abs(away.real) < across) & (abs(away.imag) < down)) | grown(grown(cut)))

    @cached_method(CACHED_BLOCKS)
    def _area(self, block: Block, level: int, bits: bytes) -> BaseGeometry | None:
        box, window = self._block(block)
        cells = _unpacked(bits, *(each.stop - each.start for each in window))
        is_cut = grown(cells) & grown(~cells) & self._cells_of(block, level).cut
        if isinstance(self._grid, SquareGrid) and not is_cut.any():
            own = cells[block[1] * BLOCK_CELLS - window[0].start :, block[0] * BLOCK_CELLS - window[1].start :]
            squares = squares_of(own[:BLOCK_CELLS, :BLOCK_CELLS], box[:2], self._grid.cell_m)
            return shapely.set_precision(as_one(squares), PRECISION_M, "pointwise").normalize() or None  # As `tidied`.
        parts = list(self._runs(cells & ~is_cut, window))
        if is_cut.any():
            parts += self._pieces(centres_of(self._grid, is_cut, window), cells[is_cut], parts, level)
        # Growing and shrinking joins the parts, and closes the hairlines where walls ran between them.
        joined = shapely.multipolygons(parts or [shapely.Polygon()]).buffer(2 * HAIR_M, join_style="mitre")
        area = joined.buffer(-2 * HAIR_M, join_style="mitre").intersection(shapely.box(*box))
        return tidied(area) or None

    def _outlines(self, centres: rays.Spots, scale: float = 1) -> np.ndarray:
        corners = centres[:, None] + self._corners * scale
        return np.asarray(shapely.polygons(np.stack([corners.real, corners.imag], axis=-1)))

    def _are_cut(self, centres: rays.Spots, level: int) -> rays.Flags:
        inside = self._outlines(centres, 1 - 6 * HAIR_M / self._grid.cell_m)
        return np.isin(np.arange(len(centres)), self.dividers(level).query(inside, "intersects")[0])

    def _runs(self, cells: Mask, window: Window) -> Iterator[shapely.Polygon]:
        """A polygon for each unbroken run of cells in a row."""
        rows, cols = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
        rows, firsts, stops = rows[::2] + window[0].start, cols[::2] + window[1].start, cols[1::2] + window[1].start
        top, bottom = (np.sort(self._corners[self._corners.imag * sign > 0]) for sign in (-1, 1))
        if isinstance(self._grid, SquareGrid):
            low, high = self._grid.centres(firsts, rows) + top[0], self._grid.centres(stops - 1, rows) + bottom[-1]
            yield from np.asarray(shapely.box(low.real, low.imag, high.real, high.imag))
            return
        for row, first, stop in zip(rows, firsts, stops, strict=True):
            centres = self._grid.centres(np.arange(first, stop), row)[:, None]
            upper, lower = (np.append(centres + edge[:-1], centres[-1] + edge[-1]) for edge in (top, bottom))
            ring = np.concatenate([upper, lower[::-1]])
            yield shapely.Polygon(np.column_stack([ring.real, ring.imag]))

    def _pieces(
        self, centres: rays.Spots, is_in: rays.Flags, whole: list[shapely.Polygon], level: int
    ) -> list[shapely.Polygon]:
        """Of cells that walls cut: the piece round each centre that is in, and the offcuts that adjoin what is."""
        dividers, outlines = self.dividers(level), self._outlines(centres)
        lines = dividers.geometries[np.unique(dividers.query(outlines, "dwithin", HAIR_M)[1])]
        walls = shapely.multilinestrings(lines).buffer(HAIR_M, quad_segs=2)
        pieces, cell = shapely.get_parts(shapely.difference(outlines, walls), return_index=True)
        points = np.asarray(shapely.points(centres.real, centres.imag))
        is_on_a_wall = np.isin(cell, dividers.query(points, "dwithin", ON_A_WALL_M)[0])
        has_centre = shapely.intersects(pieces, points[cell]) & ~is_on_a_wall
        kept, offcuts = list(pieces[has_centre & is_in[cell]]), pieces[~has_centre]
        adjoining = shapely.STRtree([*whole, *kept]).query(offcuts, "dwithin", HAIR_M / 10)[0]
        return [*kept, *offcuts[np.unique(adjoining)]]


def _unpacked(bits: bytes, rows: int, cols: int) -> Mask:
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=rows * cols).reshape(rows, cols).astype(bool)


def tidied(area: BaseGeometry) -> BaseGeometry:
    """Without needless corners and in a fixed order, so that equal areas have equal points however they were made."""
    polygons = as_one(polygons_in(area))
    return shapely.set_precision(polygons.normalize().simplify(2 * HAIR_M), PRECISION_M).normalize()
