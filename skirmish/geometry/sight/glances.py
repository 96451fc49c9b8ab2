"""Which of some spots can be seen from each of some points, on a plan with no heights."""

from collections.abc import Sequence

import numpy as np

from skirmish.geometry import rays
from skirmish.geometry.shapes import Point
from skirmish.geometry.sight.horizon import FIRST_LOOK_M, segments_in_view
from skirmish.geometry.sight.lines import ON_A_WALL_M

# With more long lines than this from one point, it is quicker to find its horizon than to follow each.
FEW_LINES = 100


class Glances:
    """The lines from some origins to some spots, as tables with a row for each origin.

    `lengths` says how far each may run, and only ever shrinks.
    """

    def __init__(self, origins: Sequence[Point], spots: rays.Spots, range_m: float | None) -> None:
        self._origins = origins
        self._ways = spots - rays.as_spots(np.array(origins))[:, None]
        self.away_m = np.abs(self._ways)
        self.angles = np.angle(self._ways)
        self.lengths = np.full(self._ways.shape, range_m or np.inf, dtype=float)

    @property
    def arrive(self) -> rays.Flags:
        return np.asarray(self.away_m - ON_A_WALL_M <= self.lengths)

    def stop_at(self, segments: rays.Segments, is_opaque: rays.Flags) -> None:
        """Most lines end at a wall near by, and only the rest are followed. `is_opaque` has a row for each origin."""
        for row, origin in enumerate(self._origins):
            self._cast(row, segments, segments.near(origin, FIRST_LOOK_M), is_opaque[row])
        is_long = self.arrive & (self.away_m > FIRST_LOOK_M)
        for row in np.flatnonzero(is_long.sum(axis=1) > FEW_LINES).tolist():
            in_view = segments_in_view(self._origins[row], segments, is_opaque[row], self.away_m[row].max())
            self._cast(row, segments, in_view, is_opaque[row])
            is_long[row] = False
        if is_long.any():
            self._follow(is_long, segments, is_opaque)

    def _cast(self, row: int, segments: rays.Segments, tried: rays.Indices, is_opaque: rays.Flags) -> None:
        hits = rays.cast(self._origins[row], self.angles[row], segments.spots.take(tried[is_opaque[tried]], axis=0))
        np.minimum.at(self.lengths[row], hits.ray, hits.distance)

    def _follow(self, is_long: rays.Flags, segments: rays.Segments, is_opaque: rays.Flags) -> None:
        rows, columns = np.nonzero(is_long)
        ways, away_m = self._ways[rows, columns], self.away_m[rows, columns]
        starts, steps = np.array(self._origins)[rows], np.array([ways.real, ways.imag]).T
        line, segment, fraction = segments.crossed(starts, steps, FIRST_LOOK_M / away_m, np.ones(len(rows)))
        is_stopped = is_opaque[rows[line], segment]
        line, fraction = line[is_stopped], fraction[is_stopped]
        np.minimum.at(self.lengths, (rows[line], columns[line]), fraction * away_m[line])
