"""What stands on the field, indexed for the questions that movement and sight ask.

An instance is shared between threads, so it keeps trees and never a prepared geometry, which is not thread-safe.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from skirmish.geometry import rays
from skirmish.geometry.grid import GROUND, Grid, Position
from skirmish.geometry.remembering import remembered
from skirmish.geometry.shapes import Point, Points, between, fraction_along, side_of

# An opening also pierces any wall this close behind it, such as that of the house next door.
PARTY_WALL_M = 0.15
REMEMBERED_CELLS = 24_000


@dataclass(frozen=True, slots=True)
class Barrier:
    """A straight stretch of wall, or with `opening` the door or window of that id."""

    a: Point
    b: Point
    height_m: float
    opening: str = ""
    is_window: bool = False


@dataclass(frozen=True, slots=True)
class Roof:
    id: str
    outline: Points
    height_m: float
    ladders: Points = ()


@dataclass(frozen=True)
class Layout:
    grid: Grid
    walls: Sequence[Barrier] = ()
    openings: Sequence[Barrier] = ()
    roofs: Sequence[Roof] = ()
    slow_ground: Sequence[Points] = ()
    impassable_ground: Sequence[Points] = ()
    screens: Sequence[Points] = ()
    blocked_spots: Points = ()


class Areas:
    def __init__(self, outlines: Sequence[Points]) -> None:
        self.polygons = [shapely.make_valid(shapely.Polygon(outline)) for outline in outlines]
        self._tree = shapely.STRtree(self.polygons)

    def at(self, point: Point) -> list[int]:
        return self._touching(shapely.Point(point)) if self.polygons else []

    def along(self, a: Point, b: Point) -> list[int]:
        return self._touching(shapely.LineString([a, b])) if self.polygons else []

    def _touching(self, geometry: shapely.Geometry) -> list[int]:
        return sorted(self._tree.query(geometry, predicate="intersects").tolist())


class Obstacles:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.grid = layout.grid
        self.barriers = [*_pierced(layout.walls, layout.openings), *layout.openings]
        self.openings = {barrier.opening: barrier for barrier in layout.openings}
        self.roofs = Areas([roof.outline for roof in layout.roofs])
        self.slow_ground = Areas(layout.slow_ground)
        self.impassable_ground = Areas(layout.impassable_ground)
        self.blocked_cells = {self.grid.cell_at(point) for point in layout.blocked_spots}
        self.segments = rays.Segments(rays.as_array((barrier.a, barrier.b) for barrier in self.barriers))

    def barriers_near(self, point: Point, radius_m: float) -> list[Barrier]:
        return [self.barriers[index] for index in sorted(self.segments.near(point, radius_m).tolist())]

    def openings_near(self, point: Point, radius_m: float) -> list[Barrier]:
        first = len(self.barriers) - len(self.layout.openings)
        found = self.segments.near(point, radius_m)
        return [self.barriers[index] for index in sorted(found[found >= first].tolist())]

    @remembered(REMEMBERED_CELLS)
    def roofs_over(self, cell: Position) -> tuple[int, ...]:
        """The indices of the roofs over a cell, highest first."""
        over = self.roofs.at(self.grid.centre(cell))
        return tuple(sorted(over, key=lambda index: -self.layout.roofs[index].height_m))

    def roof_over(self, cell: Position) -> int | None:
        return next(iter(self.roofs_over(cell)), None)

    def elevation_m(self, position: Position) -> float:
        roof = None if position.level == GROUND else self.roof_over(position)
        return 0.0 if roof is None else self.layout.roofs[roof].height_m


def _pierced(walls: Sequence[Barrier], openings: Sequence[Barrier]) -> Iterator[Barrier]:
    """The walls, less the stretches that openings take up."""
    tree = shapely.STRtree(np.asarray(shapely.linestrings(rays.as_array((wall.a, wall.b) for wall in walls))))
    gaps: dict[int, list[list[float]]] = defaultdict(list)
    for opening in openings:
        line = shapely.LineString([opening.a, opening.b])
        for index in tree.query(line, predicate="dwithin", distance=PARTY_WALL_M).tolist():
            wall = walls[index]
            slack = PARTY_WALL_M * math.dist(wall.a, wall.b)
            if all(abs(side_of(end, wall.a, wall.b)) <= slack for end in (opening.a, opening.b)):
                gaps[index].append(sorted(fraction_along(end, wall.a, wall.b) for end in (opening.a, opening.b)))
    for index, wall in enumerate(walls):
        if index not in gaps:
            yield wall
            continue
        start = 0.0
        for gap_start, gap_end in [*sorted(gaps[index]), [1.0, 1.0]]:
            end = min(gap_start, 1.0)
            if end - start > 1e-9:
                yield replace(wall, a=between(wall.a, wall.b, start), b=between(wall.a, wall.b, end))
            start = max(start, gap_end)
