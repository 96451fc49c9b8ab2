"""Many rays from one point against many segments at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry.shapes import Point, Segment

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# A ray through the very end of a segment hits it, so that nothing is seen through a joint.
SLACK_RADIANS = 1e-9


class Hits(NamedTuple):
    ray: Indices
    segment: Indices
    distance: Floats


def as_array(segments: Iterable[Segment]) -> Floats:
    return np.array(list(segments), dtype=np.float64).reshape(-1, 2, 2)


def bearings(origin: Point, points: Floats) -> Floats:
    return np.arctan2(points[..., 1] - origin[1], points[..., 0] - origin[0])


def cast(origin: Point, angles: Floats, segments: Floats) -> Hits:
    """Every meeting of a ray with a segment. Only the rays within a segment's span of angles are tried against it."""
    a, b = segments[:, 0] - origin, segments[:, 1] - origin
    cross = a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
    first = np.where((cross > 0)[:, None], a, b)
    start = np.arctan2(first[:, 1], first[:, 0])
    sweep = np.arctan2(np.abs(cross), (a * b).sum(axis=1))

    order = np.argsort(angles)
    circle = np.concatenate([angles[order] + turn for turn in (-2 * np.pi, 0, 2 * np.pi)])
    low = np.searchsorted(circle, start - SLACK_RADIANS)
    high = np.searchsorted(circle, start + sweep + SLACK_RADIANS)
    counts = np.where(np.abs(cross) > 1e-7, high - low, 0)

    segment = np.repeat(np.arange(len(segments)), counts)
    within = np.arange(len(segment)) - np.repeat(np.cumsum(counts) - counts, counts)
    ray = order[(low[segment] + within) % max(1, len(angles))]
    along = (b - a)[segment]
    distance = cross[segment] / (np.cos(angles)[ray] * along[:, 1] - np.sin(angles)[ray] * along[:, 0])
    return Hits(ray, segment, distance)
