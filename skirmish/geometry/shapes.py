"""Points, segments and outlines."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

Point = tuple[float, float]
Points = tuple[Point, ...]
Segment = tuple[Point, Point]


def between(a: Point, b: Point, fraction: float) -> Point:
    return a[0] + (b[0] - a[0]) * fraction, a[1] + (b[1] - a[1]) * fraction


def side_of(point: Point, a: Point, b: Point) -> float:
    """Positive on one side of the line from a to b, negative on the other."""
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])


def fraction_along(point: Point, a: Point, b: Point) -> float:
    """Where the foot of the perpendicular from the point falls: 0 at a, 1 at b, and on past both."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    squared = dx * dx + dy * dy
    return ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / squared if squared else 0.0


def nearest_on(point: Point, a: Point, b: Point) -> Point:
    """The point of the segment ab that is nearest to another."""
    fraction = fraction_along(point, a, b)
    return a if fraction <= 0 else b if fraction >= 1 else between(a, b, fraction)


def distance_to_segment(point: Point, a: Point, b: Point) -> float:
    return math.dist(point, nearest_on(point, a, b))


def lies_along(segment: Segment, a: Point, b: Point, distance: float) -> bool:
    """Whether both ends of a segment are within a distance of the line through a and b."""
    return all(abs(side_of(end, a, b)) <= distance * math.dist(a, b) for end in segment)


def uncovered(a: Point, b: Point, covers: Iterable[Segment]) -> Iterator[Segment]:
    """The stretches of ab that are not abreast of any of some segments."""
    start = 0.0
    for low, high in [*sorted(sorted(fraction_along(end, a, b) for end in cover) for cover in covers), [1.0, 1.0]]:
        if (end := min(low, 1.0)) - start > 1e-9:
            yield between(a, b, start), between(a, b, end)
        start = max(start, high)


def gap(a: Point, b: Point, c: Point, d: Point) -> float:
    """The least distance between the segments ab and cd."""
    if side_of(a, c, d) * side_of(b, c, d) < 0 and side_of(c, a, b) * side_of(d, a, b) < 0:
        return 0.0
    return min(
        distance_to_segment(a, c, d),
        distance_to_segment(b, c, d),
        distance_to_segment(c, a, b),
        distance_to_segment(d, a, b),
    )


def passes_within(a: Point, b: Point, c: Point, d: Point, distance: float) -> bool:
    """Whether the gap between ab and cd is less than a distance. Most pairs are told apart by their boxes."""
    for axis in (0, 1):
        low, high = (c[axis], d[axis]) if c[axis] < d[axis] else (d[axis], c[axis])
        if (a[axis] < low - distance > b[axis]) or (a[axis] > high + distance < b[axis]):
            return False
    return gap(a, b, c, d) < distance


def edges(points: Sequence[Point], *, closed: bool) -> list[Segment]:
    return list(pairwise([*points, points[0]] if closed else points))


def turned(point: Point, pivot: Point, degrees: float) -> Point:
    """The point turned clockwise, as seen on the map."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    dx, dy = point[0] - pivot[0], point[1] - pivot[1]
    return pivot[0] + dx * cos - dy * sin, pivot[1] + dx * sin + dy * cos


def bounds(points: Sequence[Point]) -> tuple[float, float, float, float]:
    xs, ys = [x for x, _ in points], [y for _, y in points]
    return min(xs), min(ys), max(xs), max(ys)


def rectangle(left: float, top: float, right: float, bottom: float) -> Points:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def circle(x: float, y: float, radius: float, corners: int = 24) -> Points:
    angles = (math.tau * corner / corners for corner in range(corners))
    return tuple((x + radius * math.cos(each), y + radius * math.sin(each)) for each in angles)


def is_simple_outline(points: Sequence[Point]) -> bool:
    """Whether the points enclose some ground without the outline crossing itself."""
    return len(points) >= 3 and (polygon := shapely.Polygon(points)).is_valid and polygon.area > 0.01


def encloses(outline: Sequence[Point], point: Point) -> bool:
    return shapely.Polygon(outline).intersects(shapely.Point(point))


def inner_point(outline: Sequence[Point]) -> Point:
    """A point well inside the outline, where its name can be written."""
    polygon = shapely.Polygon(outline)
    point = polygon.centroid if polygon.contains(polygon.centroid) else polygon.representative_point()
    return point.x, point.y


def polygons_in(geometry: shapely.Geometry) -> Iterator[shapely.Polygon]:
    """The polygons in whatever an overlay returned."""
    if isinstance(geometry, shapely.Polygon):
        if not geometry.is_empty:
            yield geometry
    elif isinstance(geometry, shapely.MultiPolygon | shapely.GeometryCollection):
        for index in range(shapely.get_num_geometries(geometry)):
            yield from polygons_in(shapely.get_geometry(geometry, index))


def as_one(polygons: Iterable[shapely.Polygon]) -> BaseGeometry:
    """Polygons that do not overlap, as one area."""
    listed = list(polygons)
    return listed[0] if len(listed) == 1 else shapely.MultiPolygon(listed)


def rings_of(geometry: shapely.Geometry) -> tuple[Points, ...]:
    """Every outline and hole of an area, to be filled by the even-odd rule."""
    return tuple(tuple(zip(*ring.T.tolist(), strict=True)) for ring in ring_arrays(geometry))


def ring_arrays(geometry: shapely.Geometry) -> Iterator[NDArray[np.float64]]:
    """The same, each with a row for each corner."""
    for polygon in polygons_in(geometry):
        for ring in shapely.get_rings(polygon) if shapely.get_num_interior_rings(polygon) else (polygon,):
            yield shapely.get_coordinates(ring)[:-1]
