"""Woods and smoke, and the heights between which they hide things."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry import rays
from skirmish.geometry.grid import GROUND, ROOF
from skirmish.geometry.levels import is_upstairs
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.rays import Flags, Floats
from skirmish.geometry.shapes import Point, between, edges, rings_of

# In radians. On a grid many rays run through corners, where it is unclear whether they go in.
PAST_A_TIP = 1e-7

Heights = tuple[float, float]


class Screens:
    """On a floor they reach its ceiling. On the ground they reach any height, unless a floor is over them."""

    def __init__(self, obstacles: Obstacles) -> None:
        areas: dict[Heights, list[BaseGeometry]] = defaultdict(list)
        for heights, area in _layers(obstacles):
            if not area.is_empty:
                areas[heights].append(area)
        self._layers = {heights: shapely.union_all(each) for heights, each in areas.items()}
        self._parts = {heights: shapely.STRtree(shapely.get_parts(area)) for heights, area in self._layers.items()}

    def at_height(self, height_m: float) -> BaseGeometry:
        areas = [area for (base_m, top_m), area in self._layers.items() if base_m <= height_m < top_m]
        return areas[0] if len(areas) == 1 else shapely.union_all(areas)

    def may_meet(self, starts: Floats, ends: Floats) -> Flags:
        """For each of many lines on the map, whether it crosses any of them at any height."""
        met = np.zeros(len(starts), dtype=bool)
        if self._parts and len(starts):
            lines = np.asarray(shapely.linestrings(np.stack([starts, ends], axis=1)))
            for parts in self._parts.values():
                met[parts.query(lines, predicate="intersects")[0]] = True
        return met

    def depth_m(self, a: Point, from_m: float, b: Point, to_m: float) -> float:
        """How much of them lies on a line, measured on the map."""
        depth_m = 0.0
        for (base_m, top_m), parts in self._parts.items() if a != b else ():
            if max(from_m, to_m) <= base_m or min(from_m, to_m) >= top_m:
                continue
            ends = [a, b]
            if min(from_m, to_m) < base_m or max(from_m, to_m) > top_m:
                ends = [between(a, b, min(max((each - from_m) / (to_m - from_m), 0), 1)) for each in (base_m, top_m)]
            line = shapely.linestrings(ends)
            if len(crossed := parts.geometries.take(parts.query(line, predicate="intersects"))):
                depth_m += float(shapely.length(shapely.intersection(crossed, line)).sum())
        return depth_m


def edges_round(area: BaseGeometry) -> Floats:
    return rays.as_array(edge for ring in rings_of(area) for edge in edges(ring, closed=True))


def fade(origin: Point, angles: Floats, lengths: Floats, screen: BaseGeometry, rim: Floats, depth_m: float) -> None:
    """Shortens each ray to where it has been through some depth of a screen, whose edges are its `rim`."""
    if not len(rim):
        return
    hits = rays.cast(origin, angles + PAST_A_TIP, rays.as_spots(rim))
    order = np.lexsort((hits.distance, hits.ray))
    ray, distance = hits.ray[order], hits.distance[order]
    first = ray.searchsorted(ray)
    earlier_crossings = np.arange(len(ray)) - first
    leaves = (earlier_crossings + screen.intersects(shapely.Point(origin))) % 2 == 1
    stretches = np.where(earlier_crossings, np.diff(distance, prepend=0), distance) * leaves
    total = stretches.cumsum()
    too_deep_m = total - (total - stretches)[first] - depth_m
    ends = leaves & (too_deep_m > 1e-6)
    np.minimum.at(lengths, ray[ends], (distance - too_deep_m)[ends])


def _layers(obstacles: Obstacles) -> Iterator[tuple[Heights, BaseGeometry]]:
    """Areas that do not overlap where their heights do."""
    slabs, polygons = obstacles.slabs, obstacles.slab_areas.polygons
    areas = {
        level: shapely.union_all([each.buffer(0) for each in screens])
        for level, screens in obstacles.screens_by_level.items()
    }
    in_the_open = areas.pop(GROUND)
    for index in sorted(obstacles.slab_areas.touching(in_the_open), key=lambda each: slabs[each].height_m):
        if is_upstairs(slabs[index].level):
            yield (0.0, slabs[index].height_m), in_the_open.intersection(polygons[index]).buffer(0)
            in_the_open = in_the_open.difference(polygons[index])
    yield (0.0, math.inf), in_the_open
    for level, area in areas.items():
        left = area.difference(in_the_open) if level == ROOF else area
        for index in sorted(obstacles.slab_areas.touching(left), key=lambda each: -slabs[each].height_m):
            if (slab := slabs[index]).level == level:
                yield (slab.height_m, slab.ceiling_m), left.intersection(polygons[index]).buffer(0)
                left = left.difference(polygons[index])
