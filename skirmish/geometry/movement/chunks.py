"""Footing and strides, found for a square of cells at a time.

A stride is a step to a neighbour with nothing in its way. A step that a high wall surely blocks is left out. Any other
is only marked as hindered, for `steps` to work out. Points are complex numbers here, x + yj.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry.changes import ChangedArea
from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.geometry.layout import HEADROOM_M, ROOF_STEP_M, Barrier
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.rays import Floats, Indices, Spots, distances, gaps
from skirmish.geometry.shapes import between, distance_to_segment

# Passing nearer than this grazes a wall.
CLEARANCE_M = 0.05
VAULT_HEIGHT_M = 1.5
SLOW_FACTOR = 2
# How far from an opening a step through it may start.
SEARCH_CELLS = 3
CHUNK_CELLS = 16
# A length this near to a limit is left to the exact code.
DOUBT_M = 1e-6

Flags = NDArray[np.bool_]
# With a border of neighbours, a chunk is this wide. Its own cells have these indices in it.
_SPAN = CHUNK_CELLS + 2
_ROWS, _COLS = np.indices((_SPAN, _SPAN)).reshape(2, -1) - 1
_OWN = np.arange(_SPAN**2).reshape(_SPAN, _SPAN)[1:-1, 1:-1].ravel()
_INDEX_AMONG_OWN = np.full(_SPAN**2, -1)
_INDEX_AMONG_OWN[_OWN] = np.arange(len(_OWN))


class Stride(NamedTuple):
    """An unhindered step. Its heading is the index of its offset among the grid's. `diagonals` are as a `Step`'s."""

    heading: int
    cols: int
    rows: int
    cost_m: float
    has_flanks: bool
    diagonals: int = 0


class Chunk(NamedTuple):
    """A square of cells on one level, row by row.

    `hindered` has a bit for each heading, and `hindrances` are all the barriers that those steps may meet.
    """

    footing: bytes
    strides: Sequence[tuple[Stride, ...]]
    hindered: bytes
    hindrances: Sequence[Barrier]
    by_opening: bytes
    openings: Sequence[tuple[str, int, int]]

    def openings_by(self, cell: Position) -> list[str]:
        """The openings that a step from a cell could lead through. `by_opening` marks the cells that have any."""
        return [
            opening
            for opening, col, row in self.openings
            if abs(col - cell.col) <= SEARCH_CELLS and abs(row - cell.row) <= SEARCH_CELLS
        ]


class Floor(NamedTuple):
    """What is underfoot in each cell of a chunk and its border. Only cells of one `surface` are joined by strides.

    `may_rise` marks the cells from which a step could lead up to a slab a little higher, where other walls count.
    """

    exists: Flags
    surface: Indices
    height_m: Floats
    is_slow: Flags
    may_rise: Flags


class Chunks:
    """The chunks of one battlefield, each worked out when first needed. One takes about 5 KB."""

    def __init__(self, obstacles: Obstacles) -> None:
        self._obstacles = obstacles
        self._grid = grid = obstacles.grid
        self.found: dict[tuple[int, int, int], Chunk] = {}
        offsets = np.array([grid.offsets(0), grid.offsets(1)])[_ROWS[_OWN] % 2]
        self._neighbours = _OWN[:, None] + offsets[..., 0] + offsets[..., 1] * _SPAN
        self._step_m = max(grid.distance_m(Position(0, 0), Position(*offset)) for offset in grid.offsets(0))

    def at(self, position: Position) -> tuple[Chunk, int]:
        """The chunk that holds a position, and the index of its cell there."""
        col, row, level = position
        key = col // CHUNK_CELLS, row // CHUNK_CELLS, level
        chunk = self.found.get(key) or self.found.setdefault(key, self._survey(*key))
        return chunk, row % CHUNK_CELLS * CHUNK_CELLS + col % CHUNK_CELLS

    def footing(self, position: Position) -> bool | None:
        """Whether one can stand there, if its chunk has been surveyed."""
        col, row, level = position
        chunk = self.found.get((col // CHUNK_CELLS, row // CHUNK_CELLS, level))
        return bool(chunk.footing[row % CHUNK_CELLS * CHUNK_CELLS + col % CHUNK_CELLS]) if chunk else None

    def can_stand(self, position: Position) -> bool:
        """One cell is not worth surveying its chunk for."""
        if not self._grid.holds(position):
            return False
        if (known := self.footing(position)) is not None:
            return known
        obstacles, centre = self._obstacles, self._grid.centre(position)
        if not obstacles.has_floor(position) or position in obstacles.blocked_cells:
            return False
        floor_m = obstacles.elevation_m(position)
        return not obstacles.impassable_on(position.level).at(centre) and not any(
            each.stands_at(floor_m) and distance_to_segment(centre, each.a, each.b) < CLEARANCE_M
            for each in obstacles.barriers_near(centre, CLEARANCE_M)
        )

    def take_over(self, earlier: "Chunks", changed: ChangedArea) -> None:
        reach_m = (_SPAN / 2 + SEARCH_CELLS) * self._step_m * 1.5
        for (across, down, level), chunk in earlier.found.copy().items():
            middle = Position(across * CHUNK_CELLS + CHUNK_CELLS // 2, down * CHUNK_CELLS + CHUNK_CELLS // 2)
            if not changed.is_near(complex(*self._grid.centre(middle)), reach_m):
                self.found[across, down, level] = chunk

    def _survey(self, across: int, down: int, level: int) -> Chunk:
        obstacles, grid, neighbours = self._obstacles, self._grid, self._neighbours
        corner = Position(across * CHUNK_CELLS, down * CHUNK_CELLS, level)
        cols, rows = corner.col + _COLS, corner.row + _ROWS
        centres = grid.centres(cols, rows)
        floor = self._floor(corner, centres)
        near = self._barriers_about(centres, floor, level)

        cell, barrier, away_m = self._beside(centres, floor, near)
        on_map = (cols >= 0) & (cols < grid.cols) & (rows >= 0) & (rows < grid.rows)
        is_low = obstacles.bases[barrier] < floor.height_m[cell] + HEADROOM_M - DOUBT_M
        footing = floor.exists & on_map & ~self._on_walls(centres, cell[is_low], barrier[is_low], away_m[is_low])
        is_met, is_blocked, hindrances = self._barriers_met(centres, floor, cell, barrier)
        is_level = floor.surface[neighbours] == floor.surface[_OWN, None]
        is_free = footing[neighbours] & is_level & ~is_met
        # Off the edge of a roof or a floor there may be footing on another level.
        is_hindered = on_map[neighbours] & ~is_free & ~is_blocked & (footing[neighbours] if level == GROUND else True)
        ways = zip(*map(_bits, (is_free, is_free & floor.is_slow[neighbours])), (rows[_OWN] % 2).tolist(), strict=True)
        table = _stride_table(type(grid), grid.cell_m)
        openings = self._openings(near[obstacles.is_opening[near]], level)
        return Chunk(
            footing=footing[_OWN].tobytes(),
            strides=[table[each] for each in ways],
            hindered=_bits(is_hindered),
            hindrances=[obstacles.barriers[index] for index in hindrances.tolist()],
            by_opening=_cells_by(openings, corner),
            openings=openings,
        )

    def _floor(self, corner: Position, centres: Spots) -> Floor:
        """A cell beside an object or impassable ground is a surface of its own, since a step may brush those."""
        obstacles, level = self._obstacles, corner.level
        slab, height_m, may_rise = self._slabs(centres, level)
        exists, impassable = (slab >= 0) | (level == GROUND), obstacles.impassable_on(level)
        is_beside = np.zeros((_SPAN, _SPAN), dtype=bool)
        exists[impassable.near_each(centres)[0]] = False
        is_beside.flat[impassable.near_each(centres, self._step_m / 2 + DOUBT_M)[0]] = True
        for cell in obstacles.blocked_cells:
            col, row = cell.col - corner.col + 1, cell.row - corner.row + 1
            if 0 <= col < _SPAN and 0 <= row < _SPAN and cell.level == level:
                exists[row * _SPAN + col] = False
                is_beside[max(0, row - 1) : row + 2, col] = True
        surface = np.where(is_beside.ravel(), -2 - np.arange(len(centres)), slab)
        return Floor(exists, surface, height_m, obstacles.terrain_on(level).are_slow(centres), may_rise)

    def _slabs(self, centres: Spots, level: int) -> tuple[Indices, Floats, Flags]:
        """For each cell, the slab on a level or else -1, its height, and whether any near is a little higher."""
        under, height_m = np.full(len(centres), -1), np.zeros(len(centres))
        if level == GROUND:
            return under, height_m, np.zeros(len(centres), dtype=bool)
        heights, levels = self._obstacles.slab_heights, self._obstacles.slab_levels
        cell, slab = self._obstacles.slab_areas.near_each(centres)
        heights_near = np.unique(heights[slab])
        if level != ROOF:
            cell, slab = cell[levels[slab] == level], slab[levels[slab] == level]
        # Of those that overlap, the highest counts.
        order = np.lexsort((slab, levels[slab] == ROOF, -heights[slab]))
        cell, first = np.unique(cell[order], return_index=True)
        slab = slab[order][first]
        cell, slab = cell[levels[slab] == level], slab[levels[slab] == level]
        under[cell], height_m[cell] = slab, heights[slab]
        rise_m = heights_near - height_m[:, None]
        return under, height_m, np.asarray(((rise_m > 0) & (rise_m <= ROOF_STEP_M + DOUBT_M)).any(axis=1))

    def _barriers_about(self, centres: Spots, floor: Floor, level: int) -> Indices:
        """Those round a chunk, less the ones that are too high or too low to matter on any of its floors."""
        obstacles, middle = self._obstacles, centres.mean()
        radius_m = (_SPAN / 2 + SEARCH_CELLS) * self._grid.cell_m
        near = np.sort(obstacles.segments.near((middle.real, middle.imag), radius_m))
        floors_m = floor.height_m[floor.exists] if level != GROUND and floor.exists.any() else floor.height_m
        rise_m = ROOF_STEP_M if floor.may_rise.any() else 0
        is_high = obstacles.bases[near] > floors_m.max() + rise_m + HEADROOM_M + DOUBT_M
        return np.asarray(near[~is_high & (obstacles.is_opening[near] | (obstacles.heights[near] > floors_m.min()))])

    def _beside(self, centres: Spots, floor: Floor, near: Indices) -> tuple[Indices, Indices, Floats]:
        """Each cell and barrier at its height that are within a step of each other, and how far apart they are."""
        reach_m, segments = self._step_m + CLEARANCE_M + DOUBT_M, self._obstacles.segments
        (left, top), (right, bottom) = segments.ends[near].min(axis=1).T, segments.ends[near].max(axis=1).T
        x, y = centres.real[:, None], centres.imag[:, None]
        in_box = (x > left - reach_m) & (x < right + reach_m) & (y > top - reach_m) & (y < bottom + reach_m)
        cell, index = np.divmod(np.flatnonzero(in_box), len(near))
        barrier = near[index]
        away_m = distances(centres[cell], *segments.spots[barrier].T)
        head_m = floor.height_m + HEADROOM_M - DOUBT_M + ROOF_STEP_M * floor.may_rise
        counts = (away_m < reach_m) & (self._obstacles.heights[barrier] > floor.height_m[cell])
        counts &= self._obstacles.bases[barrier] < head_m[cell]
        return cell[counts], barrier[counts], away_m[counts]

    def _on_walls(self, centres: Spots, cell: Indices, barrier: Indices, away_m: Floats) -> Flags:
        on_a_wall = np.zeros(len(centres), dtype=bool)
        on_a_wall[cell[away_m < CLEARANCE_M - DOUBT_M]] = True
        for pair in np.flatnonzero(np.abs(away_m - CLEARANCE_M) <= DOUBT_M):
            centre, wall = centres[cell[pair]], self._obstacles.barriers[barrier[pair]]
            on_a_wall[cell[pair]] |= distance_to_segment((centre.real, centre.imag), wall.a, wall.b) < CLEARANCE_M
        return on_a_wall

    def _barriers_met(
        self, centres: Spots, floor: Floor, cell: Indices, barrier: Indices
    ) -> tuple[Flags, Flags, Indices]:
        """By cell and heading, whether a step may meet a barrier or surely fails; and the barriers in doubt."""
        obstacles, own = self._obstacles, _INDEX_AMONG_OWN[cell]
        own, barrier = own[own >= 0], barrier[own >= 0]
        a, b = obstacles.segments.spots[barrier].T
        pair, heading, gap_m = gaps(centres[_OWN[own]], centres[self._neighbours[own]], a, b, CLEARANCE_M + DOUBT_M)
        own, barrier = own[pair], barrier[pair]
        is_high = obstacles.heights[barrier] > floor.height_m[_OWN[own]] + VAULT_HEIGHT_M + DOUBT_M
        blocks = is_high & ~obstacles.is_opening[barrier] & (gap_m < CLEARANCE_M - DOUBT_M) & ~floor.may_rise[_OWN[own]]
        is_met, is_blocked = np.zeros((2, *self._neighbours.shape), dtype=bool)
        is_met[own, heading] = True
        is_blocked[own[blocks], heading[blocks]] = True
        return is_met, is_blocked, np.array(sorted(set(barrier[~blocks].tolist())))

    def _openings(self, indices: Indices, level: int) -> list[tuple[str, int, int]]:
        """The id of each that might be used from a level, and the column and row of its middle."""
        near = map(self._obstacles.barriers.__getitem__, indices.tolist())
        openings = (each for each in near if (each.level == GROUND) == (level == GROUND))
        return [(each.opening, *self._grid.cell_at(between(each.a, each.b, 0.5))[:2]) for each in openings]


def _cells_by(openings: Sequence[tuple[str, int, int]], corner: Position) -> bytes:
    def within(at: int) -> slice:
        return slice(max(0, at - SEARCH_CELLS), max(0, at + SEARCH_CELLS + 1))

    cells = np.zeros((CHUNK_CELLS, CHUNK_CELLS), dtype=bool)
    for _opening, col, row in openings:
        cells[within(row - corner.row), within(col - corner.col)] = True
    return cells.tobytes()


def _bits(by_heading: Flags) -> bytes:
    return np.packbits(by_heading, axis=1, bitorder="little").tobytes()


class StrideTable(dict[tuple[int, int, int], tuple[Stride, ...]]):
    """A cell's strides, by the bits of its free headings, those of its slow ones, and whether its row is odd."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def __missing__(self, key: tuple[int, int, int]) -> tuple[Stride, ...]:
        free, slow, row = key
        grid, start, strides = self._grid, Position(0, row), []
        for heading, (cols, rows) in enumerate(grid.offsets(row)):
            if free >> heading & 1:
                end = Position(cols, row + rows)
                factor, has_flanks = SLOW_FACTOR if slow >> heading & 1 else 1, bool(grid.flanks(start, end))
                cost_m = round(grid.distance_m(start, end), 14) * factor
                strides.append(Stride(heading, cols, rows, cost_m, has_flanks, factor * has_flanks))
        return self.setdefault(key, tuple(strides))


@lru_cache(8)
def _stride_table(kind: type[Grid], cell_m: float) -> StrideTable:
    return StrideTable(kind(1, 1, cell_m))
