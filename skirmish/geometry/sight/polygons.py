"""The ground in sight of one position, as an outline for shading the rest.

This is only the picture. Who sees whom is decided by `Sight`.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry import rays
from skirmish.geometry.caching import cached_method
from skirmish.geometry.changes import ChangedArea
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.shapes import Point, Points, edges, rectangle, rings_of
from skirmish.geometry.sight.horizon import segments_in_view
from skirmish.geometry.sight.lines import EYES_M, Sight
from skirmish.geometry.sight.tracer import SCREEN_DEPTH_M

PAST_A_CORNER_RADIANS = 1e-4
EVEN_RAYS = 360
DETAIL_M = 0.05
# Twice the units that a battle may have. When it is full it starts again.
CACHED_POLYGONS = 2_000
CACHED_DOOR_STATES = 2


class Ground:
    """An area, as a sequence of rings that takes a tenth of the memory that tuples would."""

    def __init__(self, area: shapely.Geometry) -> None:
        self._rings = [np.array(ring, dtype=np.float32) for ring in rings_of(area)]

    def __iter__(self) -> Iterator[Points]:
        return (ring.tolist() for ring in self._rings)

    def meets(self, changed: ChangedArea) -> bool:
        return not self._rings or any(map(changed.meets, self._rings))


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
        self._found: dict[tuple[Position, float | None], VisibilityPolygon] = {}
        self._doors = {
            self._obstacles.barriers[index].opening: index for index in np.flatnonzero(self._tracer.is_door).tolist()
        }
        self._frame = rays.as_array(edges(rectangle(0, 0, *self._obstacles.grid.size_m), closed=True))
        self._screens = sight.tracer.screens.at_height(EYES_M)
        self._screen_edges = rays.as_array(
            edge for ring in rings_of(self._screens) for edge in edges(ring, closed=True)
        )

    def ground_seen(self, position: Position, shut: Set[str], range_m: float | None) -> Ground:
        """The ground in sight of a position. It is worked out again only when a door in view has opened or shut."""
        polygon = self._found.get((position, range_m))
        if polygon is None or tuple(map(shut.__contains__, polygon.doors)) != polygon.shut:
            if len(self._found) >= CACHED_POLYGONS:
                self._found = {}
            polygon = self._found[position, range_m] = self._compute(position, shut, range_m)
        return polygon.ground

    def take_over(self, earlier: "VisibilityPolygons", changed: ChangedArea) -> None:
        """Keeps the outlines clear of a change. One seen from a roof has holes that hide what it depends on."""
        if np.array_equal(self._screen_edges, earlier._screen_edges):
            for (position, range_m), polygon in earlier._found.copy().items():
                if position.level == GROUND and not polygon.ground.meets(changed):
                    self._found[position, range_m] = polygon

    def _compute(self, position: Position, shut: Set[str], range_m: float | None) -> VisibilityPolygon:
        tracer, segments = self._tracer, self._tracer.segments.ends
        origin, eye_m = self._sight.eyes(position)
        opaque = self._opaque_on_the_ground(frozenset(shut)) if position.level == GROUND else tracer.heights >= eye_m
        near = segments_in_view(origin, tracer.segments, opaque, math.hypot(*self._obstacles.grid.size_m))
        ground = self._fan(origin, np.concatenate([segments[near[opaque[near]]], self._frame]), range_m)
        near_doors = near[tracer.is_door[near]]
        in_view = near_doors[shapely.dwithin(ground, shapely.linestrings(segments[near_doors]), DETAIL_M * 2)]
        doors = tuple(self._obstacles.barriers[index].opening for index in in_view)
        if position.level != GROUND:
            ground = ground.difference(self._dead_ground(origin, eye_m, ~opaque & (tracer.heights > EYES_M)))
        return VisibilityPolygon(Ground(ground), doors, tuple(door in shut for door in doors))

    @cached_method(CACHED_DOOR_STATES)
    def _opaque_on_the_ground(self, shut: frozenset[str]) -> NDArray[np.bool_]:
        opaque: NDArray[np.bool_] = (
            (self._tracer.heights >= EYES_M) & (self._tracer.bases <= EYES_M) & ~self._tracer.is_window
        )
        opaque[[self._doors[door] for door in self._doors.keys() - shut]] = False
        return opaque

    def _fan(self, origin: Point, segments: rays.Floats, range_m: float | None) -> shapely.geometry.base.BaseGeometry:
        corners = rays.bearings(origin, segments)
        is_curved = range_m or len(self._screen_edges)
        even = np.linspace(-np.pi, np.pi, EVEN_RAYS if is_curved else 4, endpoint=False)
        past = (np.hstack([corners - PAST_A_CORNER_RADIANS, corners + PAST_A_CORNER_RADIANS]) + np.pi) % (
            2 * np.pi
        ) - np.pi
        angles = np.union1d(past, even)

        lengths = np.full(len(angles), range_m or math.hypot(*self._obstacles.grid.size_m))
        hits = rays.cast(origin, angles, segments)
        np.minimum.at(lengths, hits.ray, hits.distance)
        self._fade_in_screens(origin, angles, lengths)
        # A wall out of view must not add points, or an outline kept through its edit would differ from a new one.
        in_view = hits.segment[hits.distance <= lengths[hits.ray]]
        kept = np.searchsorted(angles, np.union1d(past[in_view], even))
        ends = (np.column_stack([np.cos(angles), np.sin(angles)]) * lengths[:, None] + origin)[kept]
        return shapely.Polygon(ends).simplify(DETAIL_M, preserve_topology=False).buffer(0)

    def _fade_in_screens(self, origin: Point, angles: rays.Floats, lengths: rays.Floats) -> None:
        """Ends each ray where it has been through as much woods or smoke as the eye can pierce."""
        if not len(self._screen_edges):
            return
        hits = rays.cast(origin, angles, self._screen_edges)
        crossings = defaultdict(set)
        for ray, distance in zip(hits.ray.tolist(), hits.distance.round(6).tolist(), strict=True):
            crossings[ray].add(distance)
        start = [0.0] if self._screens.intersects(shapely.Point(origin)) else []
        for ray, distances in crossings.items():
            marks, depth_m = start + sorted(distances), SCREEN_DEPTH_M
            for enter, leave in zip(marks[::2], marks[1::2], strict=False):
                if leave - enter > depth_m:
                    lengths[ray] = min(lengths[ray], enter + depth_m)
                    break
                depth_m -= leave - enter

    def _dead_ground(self, origin: Point, eye_m: float, lower: NDArray[np.bool_]) -> shapely.Geometry:
        """What a viewer on a roof cannot see: the ground under roofs, and close behind the walls he looks over."""
        near = self._tracer.segments.ends[lower]
        stretch = (eye_m - EYES_M) / (eye_m - self._tracer.heights[lower])
        far = (near - origin) * stretch[:, None, None] + origin
        shadows = np.asarray(shapely.polygons(np.concatenate([near, far[:, ::-1]], axis=1)))
        shadows = shadows[shapely.area(shadows) > 1e-6]
        return shapely.union_all([*shadows, *self._obstacles.roofs.polygons], grid_size=0.001)
