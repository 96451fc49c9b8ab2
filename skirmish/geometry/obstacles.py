"""What stands on the field, indexed for the questions that movement and sight ask.

An instance is shared between threads, so it keeps trees and never a prepared geometry, which is not thread-safe.
"""

import math
from operator import attrgetter

import numpy as np

from skirmish.geometry import rays
from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.ground import Areas, PatchStack, polygons_of
from skirmish.geometry.layout import HEADROOM_M, ROOF_STEP_M, Barrier, Layout, Slab
from skirmish.geometry.levels import from_the_bottom, is_cellar
from skirmish.geometry.shapes import Point
from skirmish.geometry.walls import JOIN_M, PARTY_WALL_M, solid_pieces

__all__ = ["JOIN_M", "PARTY_WALL_M", "Barrier", "Layout", "Obstacles", "Roof"]

CACHED_CELLS = 2_000

Roof = Slab

_BARE = PatchStack(())
_NOWHERE = Areas(())


class Obstacles:
    """A layout indexed by place, with its openings cut into its walls.

    `slabs` are the roofs and then the floors, so a roof has the same index among them as among the roofs.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.grid = grid = layout.grid
        self.barriers = [*solid_pieces(layout.walls, layout.openings), *layout.openings]
        self.openings = {barrier.opening: barrier for barrier in layout.openings}
        self.segments = rays.Segments(rays.as_array((barrier.a, barrier.b) for barrier in self.barriers))
        self.heights = np.array([barrier.height_m for barrier in self.barriers], dtype=np.float64)
        self.bases = np.array([barrier.base_m for barrier in self.barriers], dtype=np.float64)
        self.is_opening = np.arange(len(self.barriers)) >= len(self.barriers) - len(layout.openings)
        self.has_openings_off_the_ground = any(each.level != GROUND for each in layout.openings)

        self.slabs = [*layout.roofs, *layout.floors]
        self.slab_areas = Areas(polygons_of([slab.outline for slab in self.slabs]))
        self.slab_heights = np.array([slab.height_m for slab in self.slabs], dtype=np.float64)
        self.slab_levels = np.array([slab.level for slab in self.slabs], dtype=np.intp)
        self.roofs = Areas(self.slab_areas.polygons[: len(layout.roofs)]) if layout.floors else self.slab_areas
        self.roof_heights = self.slab_heights[: len(layout.roofs)]
        self.levels = from_the_bottom([GROUND, *self.slab_levels.tolist()])

        contents = layout.contents
        self._terrain = {level: PatchStack(each.ground) for level, each in contents.items()}
        self._impassable = {
            level: Areas(patches.showing(attrgetter("is_impassable"))) for level, patches in self._terrain.items()
        }
        self.ground, self.impassable_ground = self._terrain[GROUND], self._impassable[GROUND]
        self.screens_by_level = {
            level: [*self._terrain[level].showing(attrgetter("is_screen")), *polygons_of(each.smoke)]
            for level, each in contents.items()
        }
        self.screens = self.screens_by_level[GROUND]
        self.blocked_cells = {
            grid.cell_at(point).on(level) for level, each in contents.items() for point in each.blocked_spots
        }

    def terrain_on(self, level: int) -> PatchStack:
        return self._terrain.get(level, _BARE)

    def impassable_on(self, level: int) -> Areas:
        return self._impassable.get(level, _NOWHERE)

    def barriers_near(self, point: Point, radius_m: float) -> list[Barrier]:
        """On every level."""
        return [self.barriers[index] for index in sorted(self.segments.near(point, radius_m).tolist())]

    def openings_near(self, point: Point, radius_m: float) -> list[Barrier]:
        first = len(self.barriers) - len(self.layout.openings)
        found = self.segments.near(point, radius_m)
        return [self.barriers[index] for index in sorted(found[found >= first].tolist())]

    def slabs_at(self, cell: Position) -> tuple[int, ...]:
        """The indices of the slabs above and below a cell, highest first. A floor lies on a roof of its own height."""
        return self._slabs_at(cell.col, cell.row)

    def roofs_over(self, cell: Position) -> tuple[int, ...]:
        """The indices of the roofs over a cell, highest first."""
        slabs = self.slabs_at(cell)
        return tuple(each for each in slabs if self.slabs[each].level == ROOF) if self.layout.floors else slabs

    def roof_over(self, cell: Position) -> int | None:
        """The roof that can be stood on at a cell: the topmost, unless an open floor lies on it or over it."""
        slabs = self.slabs_at(cell)
        return slabs[0] if slabs and self.slabs[slabs[0]].level == ROOF else None

    def slab_under(self, position: Position) -> int | None:
        """The index of the roof or floor that a position is on. None on the ground, and in the air or the earth."""
        if position.level == GROUND:
            return None
        if position.level == ROOF:
            return self.roof_over(position)
        return next((each for each in self.slabs_at(position) if self.slabs[each].level == position.level), None)

    def has_floor(self, position: Position) -> bool:
        """Whether its level exists at its cell, whatever stands there."""
        return position.level == GROUND or self.slab_under(position) is not None

    def levels_at(self, cell: Position) -> list[int]:
        """The levels that exist at a cell, from the bottom up. The ground always does."""
        levels = from_the_bottom([GROUND, *(self.slabs[each].level for each in self.slabs_at(cell))])
        return [level for level in levels if level != ROOF or self.roof_over(cell) is not None]

    def elevation_m(self, position: Position) -> float:
        slab = self.slab_under(position)
        return 0.0 if slab is None else self.slabs[slab].height_m

    def ceiling_m(self, position: Position) -> float:
        """The height of the floor overhead, or of an upper floor's or a cellar's own ceiling."""
        if not self.layout.floors:
            return math.inf
        own, floor_m = self.slab_under(position), self.elevation_m(position)
        slabs = (self.slabs[each] for each in self.slabs_at(position))
        overhead = [each.height_m for each in slabs if each.level != ROOF and each.height_m > floor_m]
        return min([*overhead, math.inf if own is None else self.slabs[own].ceiling_m])

    def landing(self, cell: Position, from_m: float) -> Position | None:
        """Where someone comes down who enters a cell with his feet at a height, off the ground.

        It is the highest thing that he could step up to or fall on. It is None in the earth, on a roof under another,
        and in a ground floor's room.
        """
        is_indoors = False
        for index in self.slabs_at(cell):
            slab = self.slabs[index]
            if round(slab.height_m - from_m, 6) <= ROOF_STEP_M and is_cellar(slab.level) == (from_m < 0):
                is_earth = from_m < 0 and slab.ceiling_m < min(0, from_m + HEADROOM_M - 1e-6)
                position = cell.on(slab.level)
                return position if self.slab_under(position) == index and not is_earth else None
            is_indoors = is_indoors if is_cellar(slab.level) else slab.level == ROOF
        return None if from_m < 0 or is_indoors else cell.on(GROUND)

    @cached_method(CACHED_CELLS)
    def _slabs_at(self, col: int, row: int) -> tuple[int, ...]:
        found = self.slab_areas.at(self.grid.centre(Position(col, row)))
        return tuple(sorted(found, key=lambda index: (-self.slabs[index].height_m, self.slabs[index].level == ROOF)))
