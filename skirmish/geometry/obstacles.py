"""What stands on the field, indexed for the questions that movement and sight ask.

An instance is shared between threads, so it keeps trees and never a prepared geometry, which is not thread-safe.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import shapely

from skirmish.geometry import rays
from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import GROUND, Grid, Position
from skirmish.geometry.ground import Areas, Patch, PatchStack, polygons_of
from skirmish.geometry.shapes import Point, Points, Segment, lies_along, nearest_on, uncovered

# An opening also pierces any wall this close behind it, such as that of the house next door.
PARTY_WALL_M = 0.15
# The end of a wall is joined to any wall nearer than this. Drawn and imported walls seldom meet exactly.
JOIN_M = 0.1
CACHED_CELLS = 2_000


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
    """A building's roof, with the feet of the ladders that lead to it."""

    id: str
    outline: Points
    height_m: float
    ladders: Points = ()


@dataclass(frozen=True)
class Layout:
    """Everything that a battlefield is built from, in plain shapes."""

    grid: Grid
    walls: Sequence[Barrier] = ()
    openings: Sequence[Barrier] = ()
    roofs: Sequence[Roof] = ()
    ground: Sequence[Patch] = ()
    smoke: Sequence[Points] = ()
    blocked_spots: Points = ()


class Obstacles:
    """A layout indexed by place, with its openings cut into its walls."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.grid = layout.grid
        ends = rays.as_array((wall.a, wall.b) for wall in layout.walls)
        walls = shapely.STRtree(np.asarray(shapely.linestrings(ends)))
        joints = _joints(layout.walls, ends, walls)
        self.barriers = [*_pierced(layout.walls, walls, layout.openings), *joints, *layout.openings]
        self.openings = {barrier.opening: barrier for barrier in layout.openings}
        self.roofs = Areas(polygons_of([roof.outline for roof in layout.roofs]))
        self.ground = PatchStack(layout.ground)
        self.impassable_ground = Areas(self.ground.showing(attrgetter("is_impassable")))
        self.screens = [*self.ground.showing(attrgetter("is_screen")), *polygons_of(layout.smoke)]
        self.blocked_cells = {self.grid.cell_at(point) for point in layout.blocked_spots}
        self.segments = rays.Segments(rays.as_array((barrier.a, barrier.b) for barrier in self.barriers))
        self.heights = np.array([barrier.height_m for barrier in self.barriers], dtype=np.float64)
        self.is_opening = np.arange(len(self.barriers)) >= len(self.barriers) - len(layout.openings)
        self.roof_heights = np.array([roof.height_m for roof in layout.roofs], dtype=np.float64)

    def barriers_near(self, point: Point, radius_m: float) -> list[Barrier]:
        return [self.barriers[index] for index in sorted(self.segments.near(point, radius_m).tolist())]

    def openings_near(self, point: Point, radius_m: float) -> list[Barrier]:
        first = len(self.barriers) - len(self.layout.openings)
        found = self.segments.near(point, radius_m)
        return [self.barriers[index] for index in sorted(found[found >= first].tolist())]

    @cached_method(CACHED_CELLS)
    def roofs_over(self, cell: Position) -> tuple[int, ...]:
        """The indices of the roofs over a cell, highest first."""
        over = self.roofs.at(self.grid.centre(cell))
        return tuple(sorted(over, key=lambda index: -self.layout.roofs[index].height_m))

    def roof_over(self, cell: Position) -> int | None:
        return next(iter(self.roofs_over(cell)), None)

    def elevation_m(self, position: Position) -> float:
        roof = None if position.level == GROUND else self.roof_over(position)
        return 0.0 if roof is None else self.layout.roofs[roof].height_m


def _joints(walls: Sequence[Barrier], ends: rays.Floats, tree: shapely.STRtree) -> list[Barrier]:
    """Short walls across the hairline gaps between the end of one wall and another wall."""
    boxes = np.stack([ends.min(axis=1) - JOIN_M, ends.max(axis=1) + JOIN_M], axis=1)
    own_index, other = tree.query(np.asarray(shapely.linestrings(boxes)))
    spots = rays.as_spots(ends)
    # Most walls that come near each other share an end.
    unshared = ~(spots[own_index, :, None] == spots[other, None, :]).any(axis=(1, 2))
    own_index, other = own_index[unshared], other[unshared]
    pair, which = np.nonzero(rays.distances(spots[own_index], spots[other, :1], spots[other, 1:]) <= JOIN_M - 1e-6)
    corner, other = own_index[pair] * 2 + which, other[pair]
    apart = ~shapely.intersects(tree.geometries[corner // 2], tree.geometries[other])
    joints = []
    for index, other_index in zip(corner[apart].tolist(), other[apart].tolist(), strict=True):
        own, wall = walls[index // 2], walls[other_index]
        end = own.b if index % 2 else own.a
        joints.append(Barrier(end, nearest_on(end, wall.a, wall.b), min(own.height_m, wall.height_m)))
    return joints


def _pierced(walls: Sequence[Barrier], tree: shapely.STRtree, openings: Sequence[Barrier]) -> Iterator[Barrier]:
    """The walls, less the stretches that openings take up."""
    gaps: dict[int, list[Segment]] = defaultdict(list)
    spans = [(opening.a, opening.b) for opening in openings]
    lines = np.asarray(shapely.linestrings(rays.as_array(spans)))
    for span, index in tree.query(lines, predicate="dwithin", distance=PARTY_WALL_M).T.tolist():
        if lies_along(spans[span], walls[index].a, walls[index].b, PARTY_WALL_M):
            gaps[index].append(spans[span])
    for index, wall in enumerate(walls):
        if index in gaps:
            yield from (Barrier(a, b, wall.height_m) for a, b in uncovered(wall.a, wall.b, gaps[index]))
        else:
            yield wall
