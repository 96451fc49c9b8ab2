"""Lines and outlines cut to an area, such that nothing in the pieces depends on what was cut off."""

import math
from collections.abc import Sequence
from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.cell_masks import Box
from skirmish.geometry.shapes import Point, Points, Segment, between, polygons_in

# An area ends on a wall's line, so a wall is looked for from this far to either side.
BESIDE_M = 0.01
# A wall that ends this near the area's edge is drawn to that edge, just as one that runs on beyond it.
SLACK_M = 0.05
SHORTEST_M = 0.1
CACHED_CUTS = 500


def area_within(areas: tuple[BaseGeometry, ...], box: Box) -> BaseGeometry:
    """What some areas cover of a box. Each is cut first, since joining them whole takes far longer."""
    return shapely.union_all([part for area in areas for part in _cut_to(area, box)] or [shapely.Polygon()])


@lru_cache(CACHED_CUTS)
def _cut_to(area: BaseGeometry, box: Box) -> tuple[shapely.Polygon, ...]:
    return tuple(polygons_in(area.intersection(shapely.box(*box))))


def stretches_in(lines: Sequence[Segment], area: BaseGeometry) -> list[list[Segment]]:
    """For each line, the stretches that lie in an area or bound it."""
    ordered = [(min(each), max(each)) for each in lines]
    beside = [_beside(*each, aside) for each in ordered for aside in (-BESIDE_M, BESIDE_M)]
    parts, side = shapely.get_parts(shapely.intersection(shapely.linestrings(beside), area), return_index=True)
    is_line = shapely.length(parts) > 0
    ends = (shapely.get_coordinates(shapely.get_point(parts[is_line], end)).tolist() for end in (0, -1))
    inside: list[list[Segment]] = [[] for _each in lines]
    for index, start, end in zip(side[is_line].tolist(), *ends, strict=True):
        inside[index // 2].append((start, end))
    return [_stretches(*line, found) for line, found in zip(ordered, inside, strict=True)]


def _beside(a: Point, b: Point, aside: float) -> list[Point]:
    length = math.dist(a, b) or 1
    (x, y), dx, dy = a, (b[0] - a[0]) / length, (b[1] - a[1]) / length
    return [(x + dx * along - dy * aside, y + dy * along + dx * aside) for along in (-SLACK_M, length + SLACK_M)]


def _stretches(a: Point, b: Point, inside: list[Segment]) -> list[Segment]:
    """Those of a line that some segments run beside."""
    length = math.dist(a, b)
    if length < BESIDE_M or not inside:
        return []
    (x, y), dx, dy = a, (b[0] - a[0]) / length, (b[1] - a[1]) / length
    distances = ([(px - x) * dx + (py - y) * dy for px, py in each] for each in inside)
    spans = _joined([(min(each), max(each)) for each in distances])
    limit = SLACK_M - 1e-6
    spans = [(0 if start < -limit else start, length if end > length + limit else end) for start, end in spans]
    return [
        (_rounded(between(a, b, start / length)), _rounded(between(a, b, end / length)))
        for start, end in spans
        if end - start >= min(SHORTEST_M, length - BESIDE_M)
    ]


def is_all_of(edge: Segment, stretches: list[Segment]) -> bool:
    return sum(math.dist(*each) for each in stretches) >= math.dist(*edge) - 2 * SLACK_M


def outlines_in(outline: Points, area: BaseGeometry) -> list[Points]:
    """The pieces of an outline that lie in an area, less slivers, and with their holes filled."""
    common = shapely.make_valid(shapely.Polygon(outline)).intersection(area)
    pieces = (shapely.Polygon(each.exterior) for each in polygons_in(common))
    # Simplifying starts from the first corner, so that must be the same one however the piece was come by.
    plain = (each.normalize().simplify(BESIDE_M).normalize() for each in pieces if each.buffer(-SLACK_M / 2))
    return sorted(tuple(map(_rounded, shapely.get_coordinates(each)[:-1].tolist())) for each in plain)


def _joined(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    joined: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + SLACK_M:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _rounded(point: Point) -> Point:
    """To the centimetre. The nudge settles halves, which would go either way by the last digits of a far corner."""
    return round(point[0] + 1e-5, 2) + 0.0, round(point[1] + 1e-5, 2) + 0.0
