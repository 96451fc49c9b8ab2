"""The outlines of light on the ground, and the part of them that is in sight.

Like the visibility polygons that they are cut from, these are only the picture. `Lighting` decides what is lit.
"""

import math
from collections.abc import Iterable, Set
from itertools import compress, filterfalse

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry import rays
from skirmish.geometry.caching import cached_method, cached_property
from skirmish.geometry.cell_masks import window_on
from skirmish.geometry.cell_runs import are_in, numbers_in
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.levels import is_cellar
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.shapes import Point, Points, as_one, circle, polygons_in, rings_of
from skirmish.geometry.sight.haze import Haze
from skirmish.geometry.sight.polygons import DETAIL_M, Ground, VisibilityPolygons

CACHED_PATCHES = 3_000
CACHED_SIGHTINGS = 600
# For each patch. When it is full it starts again.
CACHED_OVERLAPS = 400
UNIT_CIRCLE = np.array(circle(0, 0, 1, corners=40))
STRAIGHT_M = 0.005
ROUNDING_NUDGE = 1e-5

Rings = tuple[Points, ...]


class Patch:
    """An area that is compared by identity, which makes it a cheap key."""

    def __init__(self, area: BaseGeometry, ground: Ground | None = None) -> None:
        self.area, self.is_empty = area, area.is_empty
        # For each view that it has been tried against, a bit for each of its cells that lies there.
        self.cells_in_view: dict[Patch, int] = {}
        if ground:
            self.ground = ground

    @cached_property
    def ground(self) -> Ground:
        return Ground(self.area)

    @cached_property
    def _box(self) -> tuple[float, float, float, float]:
        return self.area.bounds

    def is_near(self, other: "Patch") -> bool:
        (left, top, right, bottom), (x0, y0, x1, y1) = self._box, other._box
        return bool(left <= x1 and x0 <= right and top <= y1 and y0 <= bottom)

    @cached_property
    def rings(self) -> Rings:
        """In one order, rounded, and without needless corners, which would tell what it was cut from."""
        plain = as_one(polygons_in(self.area)).normalize().simplify(STRAIGHT_M, preserve_topology=False)
        return rings_of(shapely.transform(plain, lambda points: np.round(points + ROUNDING_NUDGE, 2)).normalize())


NOWHERE = Patch(shapely.Polygon())


class Pools:
    """Cuts and caches the patches of one battlefield."""

    def __init__(self, polygons: VisibilityPolygons, obstacles: Obstacles) -> None:
        self._polygons, self._obstacles, self.grid = polygons, obstacles, obstacles.grid

    def levels_from(self, position: Position) -> tuple[int, ...]:
        """The levels that have an outline from a position."""
        if position.level == GROUND or is_cellar(position.level):
            return (position.level,)
        return tuple(dict.fromkeys([GROUND, ROOF, position.level]))

    def radius_on(self, level: int, origin: Position, radius_m: float) -> float:
        """How far a radius reaches across a level. From above, some of it is spent on the way down."""
        if level != GROUND or origin.level == GROUND:
            return radius_m
        return math.sqrt(max(0.0, radius_m**2 - self._obstacles.elevation_m(origin) ** 2))

    def view(
        self, origin: Position, level: int, shut: Set[str], range_m: float | None = None, haze: Haze | None = None
    ) -> Patch:
        """What has a clear line to a position on one level."""
        ground = self._polygons.ground_seen(origin, shut, range_m, level)
        patch = self._patch(haze.cut(ground, origin) if haze else ground)
        return self.outdoors(patch) if level == GROUND != origin.level else patch

    @cached_method(CACHED_PATCHES)
    def outdoors(self, patch: Patch) -> Patch:
        slabs, heights_m = self._obstacles.slab_areas, self._obstacles.slab_heights
        overhead = [slabs.polygons[each] for each in slabs.touching(patch.area) if heights_m[each] > 0]
        return Patch(self._on_cells(patch.area.difference(shapely.union_all(overhead)))) if overhead else patch

    @cached_method(CACHED_PATCHES)
    def within(self, patch: Patch, centre: Point, radius_m: float) -> Patch:
        disc = shapely.Polygon(UNIT_CIRCLE * radius_m + centre) if radius_m else NOWHERE.area
        return patch if disc.covers(patch.area) else _patch_of(polygons_in(patch.area.intersection(disc)))

    @cached_method(CACHED_SIGHTINGS)
    def seen(self, patch: Patch, views: tuple[Patch, ...]) -> Patch:
        """The part of a patch that lies in any of some views, less the slivers of those that would add no cell."""
        if len(patch.cells_in_view) > CACHED_OVERLAPS + len(views):
            patch.cells_in_view = {}
        found = patch.cells_in_view
        for view in filterfalse(found.__contains__, views):
            found[view] = self._cells_shared(patch, view)
        return self._seen_from(patch, tuple(compress(views, map(found.__getitem__, views))))

    @cached_method(CACHED_PATCHES)
    def among(self, patch: Patch, areas: tuple[BaseGeometry, ...]) -> Patch:
        return _patch_of(polygons_in(patch.area.intersection(shapely.union_all(areas))))

    @cached_method(CACHED_PATCHES)
    def cells_in(self, view: Patch, cells: frozenset[Position]) -> frozenset[Position]:
        numbers = np.array([cell.row * self.grid.cols + cell.col for cell in cells])
        return frozenset(compress(cells, are_in(view.ground.runs(self.grid), numbers)))

    @cached_method(CACHED_PATCHES)
    def joined(self, patches: tuple[Patch, ...]) -> Patch:
        if len(patches) < 2:
            return patches[0] if patches else NOWHERE
        return Patch(shapely.union_all([each.area for each in patches]))

    @cached_method(CACHED_PATCHES)
    def without(self, patch: Patch, others: tuple[Patch, ...]) -> Patch:
        return _patch_of(polygons_in(patch.area.difference(self.joined(others).area))) if others else patch

    @cached_method(CACHED_PATCHES)
    def _patch(self, ground: Ground) -> Patch:
        return Patch(ground.area(), ground)

    @cached_method(CACHED_PATCHES)
    def _numbers(self, patch: Patch) -> rays.Indices:
        return numbers_in(patch.ground.runs(self.grid))

    def _cells_shared(self, patch: Patch, view: Patch) -> int:
        if not patch.is_near(view):
            return 0
        return int.from_bytes(np.packbits(are_in(view.ground.runs(self.grid), self._numbers(patch))).tobytes())

    @cached_method(CACHED_SIGHTINGS)
    def _seen_from(self, patch: Patch, views: tuple[Patch, ...]) -> Patch:
        """Each time the view is taken that adds most cells. A few then do, and most moves leave those as they were."""
        unseen = {view: patch.cells_in_view.get(view) or self._cells_shared(patch, view) for view in views}
        count = len(self._numbers(patch))
        if any(bits.bit_count() == count and self._overlap(patch, view) is patch for view, bits in unseen.items()):
            return patch
        seen = NOWHERE
        while unseen:
            best = max(unseen, key=lambda view: unseen[view].bit_count())
            seen, taken = self._with(seen, self._overlap(patch, best)), unseen[best]
            unseen = {view: left for view, bits in unseen.items() if (left := bits & ~taken)}
        return seen

    @cached_method(CACHED_PATCHES)
    def _with(self, patch: Patch, other: Patch) -> Patch:
        return other if patch.is_empty else patch if other.is_empty else Patch(patch.area.union(other.area))

    @cached_method(CACHED_PATCHES)
    def _overlap(self, patch: Patch, view: Patch) -> Patch:
        shared = patch.area.intersection(view.area)
        if math.isclose(shared.area, patch.area.area, rel_tol=1e-6):
            return patch
        return Patch(shared) if (shared := self._on_cells(shared)) else NOWHERE

    def _on_cells(self, area: BaseGeometry) -> BaseGeometry:
        """Without the slivers that hold no cell's centre. One along a wall would give away a light behind it."""
        return as_one(filter(self._holds_a_cell, polygons_in(area)))

    def _holds_a_cell(self, polygon: shapely.Polygon) -> bool:
        if polygon.area > polygon.length * self.grid.cell_m:
            return True
        rows, cols = window_on(self.grid, polygon.bounds, margin=0)
        centres = self.grid.centres(np.arange(cols.start, cols.stop), np.arange(rows.start, rows.stop)[:, None])
        inside = centres[shapely.contains_xy(polygon, centres.real, centres.imag)].tolist()
        return any(polygon.boundary.distance(shapely.points(each.real, each.imag)) > DETAIL_M for each in inside)


def _patch_of(polygons: Iterable[shapely.Polygon]) -> Patch:
    return Patch(as_one(polygons))
