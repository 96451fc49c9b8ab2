"""How far the eye can reach at most, in each direction from one point.

It is a quick bound that never hides anything in view, and spares the exact work most of a town.
"""

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry import rays
from skirmish.geometry.shapes import Point

SECTORS = 512
SECTOR_RADIANS = 2 * np.pi / SECTORS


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

    def may_see(self, points: rays.Floats) -> NDArray[np.bool_]:
        sectors = _in_sectors(rays.bearings(self._origin, points)).astype(np.intp) % SECTORS
        distances: rays.Floats = np.hypot(*(points - self._origin).T)
        return distances <= self._depths[sectors]

    def segments_in_view(self) -> rays.Indices:
        """The indices of the segments of which some part may be seen."""
        (ax, ay), (bx, by) = self._view.a.T, self._view.b.T
        nearest = (np.sqrt((ax + bx) ** 2 + (ay + by) ** 2) - np.sqrt((bx - ax) ** 2 + (by - ay) ** 2)) / 2
        first = self._first.astype(np.intp)
        segment, sector = rays.ranges(first, self._last.astype(np.intp) - first + 1)
        return np.unique(segment[nearest[segment] <= self._depths[sector % SECTORS]])


def _in_sectors(angles: rays.Floats) -> rays.Floats:
    return (angles + np.pi) / SECTOR_RADIANS
