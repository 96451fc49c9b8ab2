"""The ground in sight of one position, as an outline for shading the rest.

This is only the picture. Who sees whom is decided by `Sight`. It shows the floors at the viewer's own height, and
the ground and the roofs below him; what he sees by looking up, or down into a room, is left shaded.
"""

import math
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.geometry import rays
from skirmish.geometry.caching import cached_method
from skirmish.geometry.cell_runs import Runs, runs_within
from skirmish.geometry.changes import ChangedArea
from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.geometry.layout import ROOF_STEP_M
from skirmish.geometry.obstacles import PARTY_WALL_M
from skirmish.geometry.shapes import Point, Points, edges, polygons_in, rectangle, ring_arrays
from skirmish.geometry.sight.dead_ground import dead_ground
from skirmish.geometry.sight.glances import Glances
from skirmish.geometry.sight.horizon import segments_in_view
from skirmish.geometry.sight.lines import EYES_M, Sight
from skirmish.geometry.sight.screens import edges_round, fade
from skirmish.geometry.sight.tracer import SCREEN_DEPTH_M

# The angles of rays, in radians: to either side of a corner, all round a curve, and all round when there is none.
PAST_A_CORNER = np.array([-1e-4, 1e-4])
EVEN_RAYS = np.linspace(-np.pi, np.pi, 360, endpoint=False)
QUARTERS = EVEN_RAYS[::90]
DETAIL_M = 0.05
# Twice the units that a battle may have. When it is full it starts again.
CACHED_POLYGONS = 2_000
CACHED_DOOR_STATES = 4
CACHED_HEIGHTS = 16


class Ground:
    """An area, as a sequence of rings that takes a tenth of the memory that tuples would."""

    def __init__(self, area: shapely.Geometry) -> None:
        self.rings = [ring.astype(np.float32) for ring in ring_arrays(area)]

    def __iter__(self) -> Iterator[Points]:
        return (ring.tolist() for ring in self.rings)

    def area(self) -> BaseGeometry:
        area: BaseGeometry = shapely.Polygon()
        for outline in map(shapely.Polygon, self.rings):
            inside = outline if outline.is_valid else outline.buffer(0)
            area = inside if area.is_empty else area.symmetric_difference(inside)
        return area

    @cached_method(1)
    def runs(self, grid: Grid) -> Runs:
        return runs_within([rays.as_spots(ring.astype(np.float64)) for ring in self.rings], grid)

    def meets(self, changed: ChangedArea) -> bool:
        return not self.rings or any(map(changed.meets, self.rings))


NOTHING = Ground(shapely.Polygon())


class VisibilityPolygon(NamedTuple):
    """The ground in sight of one position, with the doors in view and which of them were shut."""

    ground: Ground
    doors: tuple[str, ...]
    shut: tuple[bool, ...]


class VisibilityPolygons:
    """Works out and caches the visibility polygons of one battlefield."""

    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self._obstacles, self._tracer = sight.obstacles, sight.tracer
        self._found: dict[tuple[Position, float | None, int], VisibilityPolygon] = {}
        self._doors = {
            self._obstacles.barriers[index].opening: index for index in np.flatnonzero(self._tracer.is_door).tolist()
        }
        self._frame = rays.as_array(edges(rectangle(0, 0, *self._obstacles.grid.size_m), closed=True))

    def ground_seen(self, position: Position, shut: Set[str], range_m: float | None, level: int = GROUND) -> Ground:
        """What is in sight of a position on one level. It is worked out again when a door in view opens or shuts."""
        if position.level == GROUND != level:
            return NOTHING
        polygon = self._found.get(key := (position, range_m, level))
        if polygon is None or tuple(map(shut.__contains__, polygon.doors)) != polygon.shut:
            if len(self._found) >= CACHED_POLYGONS:
                self._found = {}
            polygon = self._found[key] = self._compute(position, shut, range_m, level)
        return polygon.ground

    def glances(
        self, posts: Sequence[Position], shut: frozenset[str], range_m: float | None, spots: rays.Spots
    ) -> Glances:
        """From posts on the ground to some spots. Those arrive that end in the post's outline, which is not drawn."""
        origins, eyes_m = zip(*map(self._sight.eyes, posts), strict=True)
        glances = Glances(origins, spots, range_m)
        glances.stop_at(self._tracer.segments, np.array([self._opaque(shut, eye_m) for eye_m in eyes_m]))
        for each in zip(origins, eyes_m, glances.angles, glances.lengths, strict=True):
            self._fade_in_screens(*each)
        return glances

    def take_over(self, earlier: "VisibilityPolygons", changed: ChangedArea) -> None:
        """Keeps the outlines clear of a change. One seen from above has holes that hide what it depends on."""
        if np.array_equal(self._screens_at(EYES_M)[1], earlier._screens_at(EYES_M)[1]):
            for key, polygon in earlier._found.copy().items():
                if key[0].level == GROUND and not polygon.ground.meets(changed):
                    self._found[key] = polygon

    def _compute(self, position: Position, shut: Set[str], range_m: float | None, level: int) -> VisibilityPolygon:
        tracer, segments, floor_m = self._tracer, self._tracer.segments.ends, self._obstacles.elevation_m(position)
        if not (floor_m >= 0 if level == GROUND else self._slabs_shown(level, floor_m).any()):
            return VisibilityPolygon(NOTHING, (), ())
        origin, eye_m = self._sight.eyes(position)
        opaque = self._opaque(frozenset(shut), eye_m)
        far_m = range_m + DETAIL_M * 2 if range_m else math.hypot(*self._obstacles.grid.size_m)
        near = segments_in_view(origin, tracer.segments, opaque, far_m)
        ground = self._fan(origin, eye_m, np.concatenate([segments[near[opaque[near]]], self._frame]), range_m)
        near_doors = near[tracer.is_door[near] & (tracer.bases[near] <= eye_m) & (eye_m <= tracer.lintels[near])]
        in_view = near_doors[shapely.dwithin(ground, shapely.linestrings(segments[near_doors]), DETAIL_M * 2)]
        doors = tuple(self._obstacles.barriers[index].opening for index in in_view)
        if level != GROUND:
            ground = self._on_slabs(ground, origin, self._slabs_shown(level, floor_m), floor_m)
        elif position.level != GROUND:
            looked_over = near[~opaque[near] & (tracer.bases[near] < eye_m)]
            ground = ground.difference(dead_ground(self._sight, origin, eye_m, ground, looked_over))
        return VisibilityPolygon(Ground(ground), doors, tuple(door in shut for door in doors))

    def _slabs_shown(self, level: int, floor_m: float) -> NDArray[np.bool_]:
        heights_m = self._obstacles.slab_heights
        is_within_a_step = (heights_m <= floor_m + ROOF_STEP_M) & (
            (heights_m >= floor_m - ROOF_STEP_M) | (level == ROOF)
        )
        return np.asarray(
            (self._obstacles.slab_levels == level) & is_within_a_step & ((heights_m < 0) == (floor_m < 0))
        )

    def _on_slabs(
        self, in_view: BaseGeometry, origin: Point, is_shown: NDArray[np.bool_], floor_m: float
    ) -> BaseGeometry:
        """The part of a view that lies on some slabs, less any cellars beyond the earth."""
        touched = self._obstacles.slab_areas.touching(in_view)
        slabs = shapely.union_all([self._bare(each, is_shown) for each in touched if is_shown[each]])
        if floor_m < 0:
            joined = polygons_in(slabs.buffer(PARTY_WALL_M, join_style="mitre"))
            slabs &= shapely.union_all([each for each in joined if each.intersects(shapely.Point(origin))])
        return in_view.intersection(slabs)

    def _bare(self, index: int, is_shown: NDArray[np.bool_]) -> BaseGeometry:
        """A slab, less any part of a roof that is built over."""
        areas, heights_m = self._obstacles.slab_areas, self._obstacles.slab_heights
        above = areas.touching(areas.polygons[index]) if self._obstacles.slabs[index].level == ROOF else []
        covers = [areas.polygons[each] for each in above if heights_m[each] >= heights_m[index] and not is_shown[each]]
        return areas.polygons[index].difference(shapely.union_all(covers)) if covers else areas.polygons[index]

    @cached_method(CACHED_DOOR_STATES)
    def _opaque(self, shut: frozenset[str], eye_m: float) -> NDArray[np.bool_]:
        tracer, is_open = self._tracer, self._tracer.is_window.copy()
        is_open[[self._doors[door] for door in self._doors.keys() - shut]] = True
        is_seen_through = is_open & (tracer.sills <= eye_m) & (eye_m <= tracer.lintels)
        return np.asarray((tracer.bases <= eye_m) & (eye_m <= tracer.heights) & ~is_seen_through)

    @cached_method(CACHED_HEIGHTS)
    def _screens_at(self, height_m: float) -> tuple[BaseGeometry, rays.Floats]:
        """The woods and smoke at a height, and their edges."""
        screens = self._tracer.screens.at_height(height_m)
        return screens, edges_round(screens)

    def _fan(self, origin: Point, eye_m: float, segments: rays.Floats, range_m: float | None) -> BaseGeometry:
        even = EVEN_RAYS if range_m or len(self._screens_at(eye_m)[1]) else QUARTERS
        past = (rays.bearings(origin, segments)[..., None] + PAST_A_CORNER + np.pi).reshape(-1, 4) % (2 * np.pi) - np.pi
        angles = _in_order(past, even)

        lengths = np.full(len(angles), range_m or math.hypot(*self._obstacles.grid.size_m), dtype=float)
        hits = rays.cast(origin, angles, rays.as_spots(segments))
        np.minimum.at(lengths, hits.ray, hits.distance)
        unscreened = lengths.copy()
        self._fade_in_screens(origin, eye_m, angles, lengths)
        # Nothing out of view may add points. They would give it away, and differ in an outline kept through its edit.
        even = even if range_m or (lengths < unscreened).any() else QUARTERS
        kept = _in_order(past[hits.segment[hits.distance <= lengths[hits.ray]]], even)
        lengths = lengths[angles.searchsorted(kept)]
        ends = np.array([np.cos(kept) * lengths + origin[0], np.sin(kept) * lengths + origin[1]]).T
        outline = shapely.Polygon(ends).simplify(DETAIL_M, preserve_topology=False)
        return outline if outline.is_valid else outline.buffer(0)

    def _fade_in_screens(self, origin: Point, eye_m: float, angles: rays.Floats, lengths: rays.Floats) -> None:
        fade(origin, angles, lengths, *self._screens_at(eye_m), SCREEN_DEPTH_M)


def _in_order(past: rays.Floats, even: rays.Floats) -> rays.Floats:
    """The angles of both, each once. `np.union1d` takes three times as long."""
    angles = np.concatenate([past.ravel(), even, [np.inf]])
    angles.sort()
    return np.asarray(angles[:-1][angles[:-1] < angles[1:]])
