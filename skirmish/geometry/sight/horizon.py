"""How far the eye can reach at most, in each direction from one point.

It is a quick bound that never hides anything in view, and spares the exact work most of a town.
"""

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry import rays
from skirmish.geometry.shapes import Point

SECTORS = 512
SECTOR_RADIANS = 2 * np.pi / SECTORS
FIRST_LOOK_M = 24.0
LOOK_FURTHER = 10


class Horizon:
    """The greatest distance that can be seen in each sector around an origin."""

    def __init__(self, origin: Point, segments: rays.Floats, is_opaque: NDArray[np.bool_]) -> None:
        self._origin = origin
        self._view = view = rays.Angles.of(origin, segments)
        self._first, self._last = _in_sectors(view.start), _in_sectors(view.start + view.sweep)

        # A segment closes the sectors that it spans from edge to edge.
        first, hides = np.ceil(self._first).astype(np.intp), is_opaque & (np.abs(view.cross) > rays.EDGE_ON)
        segment, sector = rays.ranges(first, np.maximum(self._last.astype(np.intp) - first, 0) * hides)
        self._depths = np.full(SECTORS, np.inf)
        (ax, ay), (bx, by) = view.a.T, view.b.T
        furthest = np.sqrt(np.maximum(ax * ax + ay * ay, bx * bx + by * by))
        np.minimum.at(self._depths, sector % SECTORS, furthest[segment])

    def open_beyond(self, since_m: float, until_m: float) -> tuple[rays.Floats, rays.Floats]:
        """The low and high corners of boxes that hold whatever may be seen between two distances."""
        sectors = np.flatnonzero(self._depths > since_m)
        edges = np.exp(1j * (np.array([sectors, sectors + 1]) * SECTOR_RADIANS - np.pi))
        corners = np.concatenate([edges * since_m * 0.99, edges * np.minimum(self._depths[sectors], until_m) * 1.01])
        points = np.stack([corners.real, corners.imag], axis=-1) + self._origin
        return points.min(axis=0), points.max(axis=0)

    def segments_in_view(self) -> rays.Indices:
        """The indices of the segments of which some part may be seen."""
        (ax, ay), (bx, by) = self._view.a.T, self._view.b.T
        nearest = (np.sqrt((ax + bx) ** 2 + (ay + by) ** 2) - np.sqrt((bx - ax) ** 2 + (by - ay) ** 2)) / 2
        first = self._first.astype(np.intp)
        segment, sector = rays.ranges(first, self._last.astype(np.intp) - first + 1)
        return np.flatnonzero(np.bincount(segment[nearest[segment] <= self._depths[sector % SECTORS]]))


def segments_in_view(
    origin: Point, segments: rays.Segments, is_opaque: NDArray[np.bool_], far_m: float
) -> rays.Indices:
    """Those of which some part may be seen. It looks further only in the directions that nearer ones leave open."""
    is_found = np.zeros(len(is_opaque), dtype=bool)
    is_found[segments.near(origin, looked_m := FIRST_LOOK_M)] = True
    while True:
        found = np.flatnonzero(is_found)
        horizon = Horizon(origin, segments.ends[found], is_opaque[found])
        lows, highs = horizon.open_beyond(looked_m, looked_m * LOOK_FURTHER)
        if looked_m >= far_m or not len(lows):
            return np.asarray(found[horizon.segments_in_view()])
        is_found[segments.in_boxes(lows, highs)[1]] = True
        looked_m *= LOOK_FURTHER


def _in_sectors(angles: rays.Floats) -> rays.Floats:
    return (angles + np.pi) / SECTOR_RADIANS
