"""Lines and outlines cut to an area, such that nothing in the pieces depends on what was cut off."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry import rays
from skirmish.geometry.shapes import Point, Points, Segment, between, bounds, polygons_in, ring_arrays

# An area ends on a wall's line, so a wall is looked for from this far to either side.
BESIDE_M = 0.01
# A wall that ends this near the area's edge is drawn to that edge, just as one that runs on beyond it.
SLACK_M = 0.05
SHORTEST_M = 0.1
# Nothing further than this from a thing bears on what is known of it.
MARGIN_M = 0.1
CACHED_CUTS = 500

# From and to, in metres along a line.
Span = tuple[float, float]


def stretches_in(lines: Sequence[Segment], areas: Iterable[BaseGeometry]) -> list[list[Segment]]:
    """For each line, the stretches that lie in any of some areas or bound it."""
    ordered = tuple((min(each), max(each)) for each in lines)
    spans: list[list[Span]] = [[] for _each in lines]
    for area in areas:
        for index, span in _spans_beside(ordered, area):
            spans[index].append(span)
    return [_stretches(*line, found) for line, found in zip(ordered, spans, strict=True)]


@lru_cache(CACHED_CUTS)
def _spans_beside(lines: tuple[Segment, ...], area: BaseGeometry) -> list[tuple[int, Span]]:
    """Where an area lies just to either side of each line, by the line's index."""
    starts, ends = rays.as_spots(np.array(lines, dtype=np.float64)).T
    lengths = np.abs(ends - starts)
    rim = _rim_of(area)
    # By line, edge and end: how far along the line, and how far to its side.
    turned = (rim - starts[:, None, None]) * ((ends - starts).conj() / np.maximum(lengths, BESIDE_M))[:, None, None]
    beside = np.array([turned - BESIDE_M * 1j, turned + BESIDE_M * 1j])
    side, line, _edge = crossed = np.nonzero((beside[..., 0].imag > 0) != (beside[..., 1].imag > 0))
    a, b = beside[crossed].T
    along = (a.real + (b - a).real * a.imag / (a - b).imag).clip(-SLACK_M, lengths[line] + SLACK_M)
    order = np.lexsort((along, side, line))
    found = zip(line[order[::2]].tolist(), along[order].reshape(-1, 2).tolist(), strict=True)
    return [(index, (start, end)) for index, (start, end) in found if start < end]


@lru_cache(CACHED_CUTS)
def _rim_of(area: BaseGeometry) -> rays.Spots:
    return rays.edges_of(map(rays.as_spots, ring_arrays(area)))


def _stretches(a: Point, b: Point, spans: list[Span]) -> list[Segment]:
    length = math.dist(a, b)
    if length < BESIDE_M:
        return []
    limit = SLACK_M - 1e-6
    spans = [(0 if start < -limit else start, length if end > length + limit else end) for start, end in _joined(spans)]
    return [
        (_rounded(between(a, b, start / length)), _rounded(between(a, b, end / length)))
        for start, end in spans
        if end - start >= min(SHORTEST_M, length - BESIDE_M)
    ]


def is_all_of(edge: Segment, stretches: list[Segment]) -> bool:
    return sum(math.dist(*each) for each in stretches) >= math.dist(*edge) - 2 * SLACK_M


def outlines_in(outline: Points, areas: Iterable[BaseGeometry], without: Iterable[BaseGeometry] = ()) -> list[Points]:
    """The pieces of an outline that lie in some areas and not in others, less slivers, and with their holes filled."""
    parts, others = (tuple(part for area in each for part in _cut_round(area, outline)) for each in (areas, without))
    return _outlines(outline, parts, others) if parts else []


@lru_cache(CACHED_CUTS)
def _area_of(outline: Points) -> BaseGeometry:
    return shapely.make_valid(shapely.Polygon(outline))


@lru_cache(CACHED_CUTS)
def _inside(outline: Points) -> BaseGeometry:
    """An area that only runs along the outline does not meet this."""
    return _area_of(outline).buffer(-BESIDE_M / 4, join_style="mitre")


@lru_cache(CACHED_CUTS)
def _cut_round(area: BaseGeometry, outline: Points) -> tuple[shapely.Polygon, ...]:
    """Joining whole areas takes far longer. Cutting each to the outline would leave hairs along a slanting edge."""
    if not area.intersects(_inside(outline)):
        return ()
    left, top, right, bottom = bounds(outline)
    box = shapely.box(left - MARGIN_M, top - MARGIN_M, right + MARGIN_M, bottom + MARGIN_M)
    return tuple(polygons_in(area.intersection(box)))


@lru_cache(CACHED_CUTS)
def _outlines(
    outline: Points, parts: tuple[shapely.Polygon, ...], without: tuple[shapely.Polygon, ...]
) -> list[Points]:
    area = _union(parts).difference(_union(without)) if without else _union(parts)
    common = _area_of(outline).intersection(area)
    pieces = (shapely.Polygon(each.exterior) for each in polygons_in(common))
    # Simplifying starts from the first corner, so that must be the same one however the piece was come by.
    plain = (each.normalize().simplify(BESIDE_M).normalize() for each in pieces if not _is_a_sliver(each))
    return sorted(tuple(map(_rounded, shapely.get_coordinates(each)[:-1].tolist())) for each in plain)


def _union(parts: Sequence[shapely.Polygon]) -> BaseGeometry:
    return parts[0] if len(parts) == 1 else shapely.union_all(parts)


def _is_a_sliver(piece: shapely.Polygon) -> bool:
    return piece.area <= piece.length * SLACK_M and piece.buffer(-SLACK_M / 2).is_empty


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + SLACK_M:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _rounded(point: Point) -> Point:
    """To the centimetre. The nudge settles halves, which would go either way by the last digits of a far corner."""
    return round(point[0] + 1e-5, 2) + 0.0, round(point[1] + 1e-5, 2) + 0.0
