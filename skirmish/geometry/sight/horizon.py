"""How far the eye can reach at most, in each direction from one point.

It is a quick bound that never hides anything in view, and spares the exact work most of a town.
"""

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry import rays
from skirmish.geometry.shapes import Point

SECTORS = 512
SECTOR_RADIANS = 2 * np.pi / SECTORS
# Further segments are looked for in a box for each group of sectors.
GROUPS = 32
GROUP_EDGES = np.exp(1j * np.linspace(-np.pi, np.pi, GROUPS + 1))
FIRST_LOOK_M = 24.0
LOOK_FURTHER = 10


class Horizon:
    """The greatest distance that can be seen in each sector around an origin."""

    def __init__(self, origin: Point, segments: rays.Spots, is_opaque: NDArray[np.bool_]) -> None:
        self._origin = origin
        self._view = view = rays.Angles.of(origin, segments)
        self._first, self._last = _in_sectors(view.start), _in_sectors(view.start + view.sweep)

        # A segment closes the sectors that it spans from edge to edge.
        first, hides = np.ceil(self._first).astype(np.intp), is_opaque & (np.abs(view.cross) > rays.EDGE_ON)
        segment, sector = rays.ranges(first, np.maximum(self._last.astype(np.intp) - first, 0) * hides)
        self._depths = np.full(SECTORS, np.inf)
        np.minimum.at(self._depths, sector % SECTORS, np.maximum(np.abs(view.a), np.abs(view.b))[segment])

    def is_open_beyond(self, distance_m: float) -> bool:
        return bool(self._depths.max() > distance_m)

    def segments_between(self, since_m: float, until_m: float, segments: rays.Segments) -> rays.Indices:
        """Those that may be seen between two distances. Each is taken to fill the circle round it."""
        is_near = np.zeros(len(segments.ends), dtype=bool)
        is_near[segments.in_boxes(*self._boxes(since_m, until_m))[1]] = True
        (near,) = is_near.nonzero()
        middles, radii = segments.middles[near] - complex(*self._origin), segments.half_lengths[near]
        away_m, bearings = np.abs(middles), np.angle(middles)
        spread = np.where(radii < away_m, np.pi / 2 * radii / np.maximum(away_m, rays.SLACK), np.pi)
        # Counted over three turns, so that no span wraps round.
        open_before = np.tile(self._depths > since_m, 3).cumsum()
        first, last = (_in_sectors(bearings + side * spread + 2 * np.pi).astype(np.intp) for side in (-1, 1))
        return np.asarray(near[open_before[last] > open_before[first - 1]])

    def segments_in_view(self) -> rays.Indices:
        """The indices of its own segments of which some part may be seen."""
        a, b, first = self._view.a, self._view.b, self._first.astype(np.intp)
        nearest = (np.abs(a + b) - np.abs(b - a)) / 2
        segment, sector = rays.ranges(first, self._last.astype(np.intp) - first + 1)
        return np.bincount(segment[nearest[segment] <= self._depths.take(sector, mode="wrap")]).nonzero()[0]

    def _boxes(self, since_m: float, until_m: float) -> tuple[rays.Floats, rays.Floats]:
        """The low and high corners of boxes that hold whatever may be seen between two distances."""
        depths = self._depths.reshape(GROUPS, -1).max(axis=1)
        (groups,) = (depths > since_m).nonzero()
        edges = GROUP_EDGES[np.array([groups, groups + 1])]
        corners = np.concatenate([edges * since_m * 0.99, edges * np.minimum(depths[groups], until_m) * 1.01])
        points = np.stack([corners.real, corners.imag], axis=-1) + self._origin
        return points.min(axis=0), points.max(axis=0)


def segments_in_view(
    origin: Point, segments: rays.Segments, is_opaque: NDArray[np.bool_], far_m: float
) -> rays.Indices:
    """Those of which some part may be seen. It looks further only in the directions that nearer ones leave open."""
    is_found = np.zeros(len(is_opaque), dtype=bool)
    is_found[segments.near(origin, looked_m := FIRST_LOOK_M)] = True
    while True:
        (found,) = is_found.nonzero()
        horizon = Horizon(origin, segments.spots.take(found, axis=0), is_opaque[found])
        if looked_m >= far_m or not horizon.is_open_beyond(looked_m):
            return np.asarray(found[horizon.segments_in_view()])
        is_found[horizon.segments_between(looked_m, looked_m * LOOK_FURTHER, segments)] = True
        looked_m *= LOOK_FURTHER


def _in_sectors(angles: rays.Floats) -> rays.Floats:
    return (angles + np.pi) / SECTOR_RADIANS
