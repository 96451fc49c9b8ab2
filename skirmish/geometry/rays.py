"""Vectorised ray casting: many rays against many segments at once."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry.shapes import Point, Segment

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
# Points, each as x + yj.
Spots = NDArray[np.complex128]

# A ray through the very end of a segment hits it, so that nothing is seen through a joint.
SLACK = 1e-9
EDGE_ON = 1e-7
THREE_TURNS = np.array([[-2 * np.pi], [0], [2 * np.pi]])


class Hits(NamedTuple):
    """Where rays meet segments, as three arrays of one length."""

    ray: Indices
    segment: Indices
    distance: Floats


class Angles(NamedTuple):
    """Segments as seen from a point: their ends relative to it, and the angles they span."""

    a: Spots
    b: Spots
    cross: Floats
    start: Floats
    sweep: Floats

    @classmethod
    def of(cls, origin: Point, segments: Spots) -> "Angles":
        a, b = (segments - complex(*origin)).T
        turn = a.conj() * b
        first = np.where(turn.imag > 0, a, b)
        return cls(a, b, turn.imag, np.arctan2(first.imag, first.real), np.arctan2(np.abs(turn.imag), turn.real))


def as_array(segments: Iterable[Segment]) -> Floats:
    return np.fromiter(chain.from_iterable(chain.from_iterable(segments)), dtype=np.float64).reshape(-1, 2, 2)


def as_spots(points: Floats) -> Spots:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def bearings(origin: Point, points: Floats) -> Floats:
    return np.arctan2(points[..., 1] - origin[1], points[..., 0] - origin[0])


def ranges(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Every number of several ranges, after the index of the range it is in."""
    index = np.arange(len(counts)).repeat(counts)
    return index, np.arange(len(index)) + (starts + counts - counts.cumsum())[index]


def distances(points: Spots, a: Spots, b: Spots) -> Floats:
    """From points to the segments ab."""
    way, off = b - a, points - a
    fraction = (off * (way.conj() / np.maximum(np.abs(way) ** 2, 1e-30))).real
    return np.asarray(np.abs(off - way * np.minimum(np.maximum(fraction, 0), 1)))


def gaps(starts: Spots, ends: Spots, a: Spots, b: Spots, within: float) -> tuple[Indices, Indices, Floats]:
    """Each start has a row of ends, and one segment ab. Gives the row, column and gap of each way near it."""
    ways = ends - starts[:, None]
    lengths = np.abs(ways)
    # Turned so that each way runs from 0 along the x axis.
    turn = ways.conj() / lengths
    u, v = (a - starts)[:, None] * turn, (b - starts)[:, None] * turn
    abreast = (np.maximum(u.real, v.real) > -within) & (np.minimum(u.real, v.real) < lengths + within)
    row, column = np.nonzero(abreast & (np.maximum(u.imag, v.imag) > -within) & (np.minimum(u.imag, v.imag) < within))
    u, v, end = u[row, column], v[row, column], lengths[row, column] + 0j
    start = np.zeros_like(end)
    gap = distances(np.array([start, end, u, v]), np.array([u, u, start, start]), np.array([v, v, end, end])).min(
        axis=0
    )
    gap[(u.imag * v.imag < 0) & ((u.conj() * v).imag * ((u - end).conj() * (v - end)).imag < 0)] = 0
    return row[gap < within], column[gap < within], gap[gap < within]


def cast(origin: Point, angles: Floats, segments: Spots) -> Hits:
    """Every meeting of a ray from one point with a segment. Only the rays within a segment's span are tried on it."""
    a, b, cross, start, sweep = Angles.of(origin, segments)
    order = angles.argsort()
    circle = (angles[order] + THREE_TURNS).ravel()
    low, high = circle.searchsorted(start - SLACK), circle.searchsorted(start + sweep + SLACK)

    segment, place = ranges(low, (high - low) * (np.abs(cross) > EDGE_ON))
    ray, along = order.take(place, mode="wrap"), (b - a)[segment]
    return Hits(ray, segment, cross[segment] / (np.cos(angles)[ray] * along.imag - np.sin(angles)[ray] * along.real))


class Segments:
    """Segments indexed by place."""

    def __init__(self, ends: Floats) -> None:
        self.ends = ends
        self.spots: Spots = as_spots(ends)
        a, b = self.spots.T
        self.middles, self.half_lengths = (a + b) / 2, np.abs(b - a) / 2
        low, high = np.minimum(ends[:, 0], ends[:, 1]) - 1e-6, np.maximum(ends[:, 0], ends[:, 1]) + 1e-6
        self._tree = shapely.STRtree(np.asarray(shapely.linestrings(np.stack([low, high], axis=1))))

    def near(self, point: Point, radius_m: float) -> Indices:
        x, y = point
        return self._tree.query(shapely.linestrings([(x - radius_m, y - radius_m), (x + radius_m, y + radius_m)]))

    def in_boxes(self, lows: Floats, highs: Floats) -> Indices:
        """Two rows of indices: of boxes, and of the segments whose own boxes they meet."""
        return self._tree.query(np.asarray(shapely.linestrings(np.stack([lows, highs], axis=1))))

    def crossed(self, starts: Floats, ways: Floats, since: Floats, until: Floats) -> tuple[Indices, Indices, Floats]:
        """Which lines cross which segments, and at what fraction of the way. Each line is tried between two fractions.

        A segment seen edge-on, or one on which a line starts or ends, is not crossed.
        """
        stretches = np.stack([starts + ways * since[:, None], starts + ways * until[:, None]], axis=1)
        line, segment = self._tree.query(np.asarray(shapely.linestrings(stretches)))
        a, b = self.spots.take(segment, axis=0).T
        off, edge, way = a - as_spots(starts)[line], b - a, as_spots(ways)[line]
        (ax, ay), (ex, ey), (wx, wy) = (off.real, off.imag), (edge.real, edge.imag), (way.real, way.imag)
        slant = wx * ey - wy * ex
        slant[np.abs(slant) < SLACK] = np.nan
        fraction, along = (ax * ey - ay * ex) / slant, (ax * wy - ay * wx) / slant
        met = (np.abs(fraction - 0.5) < 0.5 - SLACK) & (np.abs(along - 0.5) <= 0.5 + SLACK)
        return line[met], segment[met], fraction[met]


def edges_of(rings: Iterable[Spots]) -> Spots:
    """A row for each edge of some closed rings, with its two ends."""
    return np.concatenate([np.array([ring, np.concatenate([ring[1:], ring[:1]])]).T for ring in rings])
