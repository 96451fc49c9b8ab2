"""Follows straight lines through the field in three dimensions, to find what blocks them."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry import rays
from skirmish.geometry.layout import Barrier
from skirmish.geometry.levels import is_cellar
from skirmish.geometry.obstacles import PARTY_WALL_M, Obstacles
from skirmish.geometry.shapes import Point, between
from skirmish.geometry.sight.screens import Screens

SILL_M = 1.0
LINTEL_M = 2.2
SCREEN_DEPTH_M = 5.0
# Most lines are blocked early, so each is followed a stretch at a time, every stretch twice as long as the last.
FIRST_STRETCH_M = 32.0
# With this many lines from one point, it pays to rule most out by the walls this near it.
MANY_LINES = 30
NEAR_M = 16.0
EYES_AT_ONCE = 16
# Nearer than this to a shadow's edge, in square metres of cross product, a line is traced in full.
MARGIN = 1e-3
# Above this many lines, the walls beside them cost more than the extra stretches do.
CROWD_OF_LINES = 1_000


class Tracer:
    """Traces lines of sight past one battlefield's obstacles. A spot is a row of x, y and height."""

    def __init__(self, obstacles: Obstacles) -> None:
        self._obstacles = obstacles
        barriers = obstacles.barriers
        self.segments = obstacles.segments
        self.bases, self.heights = obstacles.bases, obstacles.heights
        self.is_window = np.array([barrier.is_window for barrier in barriers], dtype=bool)
        self.is_door = obstacles.is_opening & ~self.is_window
        self.sills = np.where(self.is_window, np.round(self.bases + SILL_M, 6), -np.inf)
        self.lintels = np.round(self.bases + LINTEL_M, 6)
        self.screens = Screens(obstacles)

    def open_lines(self, eyes: rays.Floats, spots: rays.Floats) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """The indices of each eye and spot with nothing fixed between them, and the doors that are."""
        if len(eyes) > len(spots):
            yield from ((eye, spot, doors) for spot, eye, doors in self.open_lines(spots, eyes))
            return
        may_see = np.ones((len(eyes), len(spots)), dtype=bool)
        if len(spots) >= MANY_LINES:
            for first in range(0, len(eyes), EYES_AT_ONCE):
                some = slice(first, first + EYES_AT_ONCE)
                may_see[some] = ~self._surely_hidden(eyes[some], spots)
        yield from self.open_among(eyes, spots, may_see)

    def open_among(
        self, eyes: rays.Floats, spots: rays.Floats, tried: NDArray[np.bool_]
    ) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """As `open_lines`, for the pairs marked in a table with a row for each eye."""
        eye, spot = np.nonzero(tried)
        past = dict(self._past_walls(eyes[eye], spots[spot]))
        eye, spot = eye[list(past)], spot[list(past)]
        starts, ends = eyes[eye], spots[spot]
        screened = self.screens.may_meet(starts[:, :2], ends[:, :2]).tolist()
        for index, ((x0, y0, from_m), (x1, y1, to_m), doors) in enumerate(
            zip(starts.tolist(), ends.tolist(), past.values(), strict=True)
        ):
            line = (x0, y0), from_m, (x1, y1), to_m
            is_screened = screened[index] and self.screens.depth_m(*line) > SCREEN_DEPTH_M + 1e-6
            if not (is_screened or self._meets_slab(*line) or self._meets_earth(*line)):
                yield int(eye[index]), int(spot[index]), doors

    def past_solids(self, starts: rays.Floats, ends: rays.Floats) -> Iterator[tuple[int, tuple[str, ...]]]:
        """The index of each line that no wall, floor or earth stops, and its doors. Woods and smoke do not count."""
        for index, doors in self._past_walls(starts, ends):
            (x0, y0, from_m), (x1, y1, to_m) = starts[index].tolist(), ends[index].tolist()
            line = (x0, y0), from_m, (x1, y1), to_m
            if not (self._meets_slab(*line) or self._meets_earth(*line)):
                yield index, doors

    def barriers_crossed(self, a: Point, b: Point) -> Iterator[tuple[Barrier, float]]:
        """Whatever their height, each with the fraction of the way at which it stands."""
        _line, segment, fraction = self.segments.crossed(np.array([a]), np.array([b]) - a, np.zeros(1), np.ones(1))
        return zip(map(self._obstacles.barriers.__getitem__, segment.tolist()), fraction.tolist(), strict=True)

    def _surely_hidden(self, eyes: rays.Floats, spots: rays.Floats) -> NDArray[np.bool_]:
        """For each eye and spot, whether a solid wall near the eye stands squarely between them."""
        eye, wall = self.segments.in_boxes(eyes[:, :2] - NEAR_M, eyes[:, :2] + NEAR_M)
        is_high = (
            ~self._obstacles.is_opening[wall]
            & (self.bases[wall] <= eyes[eye, 2])
            & (self.heights[wall] >= eyes[eye, 2])
        )
        eye, wall = eye[is_high], wall[is_high]
        origin, (a, b) = rays.as_spots(eyes)[eye], self.segments.spots[wall].T
        facing = ((a - origin).conj() * (b - origin)).imag
        # A wall's shadow has three sides: the rays past its ends, and the wall itself.
        starts = np.array([origin, origin, a])
        ways = np.array([a - origin, origin - b, a - b]) * np.where(np.abs(facing) > MARGIN, np.sign(facing), 0)
        sides = np.stack([-ways.imag, ways.real, -(ways.conj() * starts).imag], axis=-1)
        in_shadow = (sides @ np.array([spots[:, 0], spots[:, 1], np.ones(len(spots))]) > MARGIN).all(axis=0)
        if np.ptp(np.concatenate([eyes[:, 2], spots[:, 2]])):
            in_shadow &= (self.bases[wall, None] <= spots[:, 2]) & (spots[:, 2] <= self.heights[wall, None])
        hidden = np.zeros((len(eyes), len(spots)), dtype=bool)
        firsts = np.flatnonzero(np.diff(eye, prepend=-1))
        hidden[eye[firsts]] = np.logical_or.reduceat(in_shadow, firsts)
        return hidden

    def _past_walls(self, starts: rays.Floats, ends: rays.Floats) -> Iterator[tuple[int, tuple[str, ...]]]:
        ways = ends - starts
        lengths = np.maximum(np.hypot(ways[:, 0], ways[:, 1]), rays.SLACK)
        is_open = np.ones(len(ways), dtype=bool)
        doors: dict[int, set[str]] = defaultdict(set)
        since_m, first_m = 0.0, FIRST_STRETCH_M / (4 if len(ways) > CROWD_OF_LINES else 1)
        while len(live := np.flatnonzero(is_open & (lengths > since_m))):
            until_m = 2 * since_m + first_m
            since, until = since_m / lengths[live], np.minimum(until_m / lengths[live], 1)
            line, segment, fraction = self.segments.crossed(starts[live, :2], ways[live, :2], since, until)
            line = live[line]
            height = np.round(starts[line, 2] + ways[line, 2] * fraction, 6)
            met = (height <= self.heights[segment]) & (height >= self.bases[segment])
            in_the_gap = (height >= self.sills[segment]) & (height <= self.lintels[segment])
            through_door, through_window = self.is_door[segment] & in_the_gap, self.is_window[segment] & in_the_gap
            is_open[line[met & ~through_door & ~through_window]] = False
            passed = met & through_door & is_open[line]
            for index, door in zip(line[passed].tolist(), segment[passed].tolist(), strict=True):
                doors[index].add(self._obstacles.barriers[door].opening)
            since_m = until_m
        return ((index, tuple(doors.get(index, ()))) for index in np.flatnonzero(is_open).tolist())

    def _meets_slab(self, a: Point, from_m: float, b: Point, to_m: float) -> bool:
        if from_m == to_m:
            return False
        areas = self._obstacles.slab_areas
        for index in areas.at(a) if a == b else areas.along(a, b):
            slab = self._obstacles.slabs[index]
            for height_m in (slab.height_m, slab.ceiling_m) if is_cellar(slab.level) else (slab.height_m,):
                fraction = (height_m - from_m) / (to_m - from_m)
                if 0 <= fraction <= 1 and areas.polygons[index].distance(shapely.Point(between(a, b, fraction))) < 1e-6:
                    return True
        return False

    def _meets_earth(self, a: Point, from_m: float, b: Point, to_m: float) -> bool:
        """Whether a line leaves the cellars, by a door that leads nowhere or a side with no wall."""
        low_m, high_m = min(from_m, to_m), max(from_m, to_m)
        if low_m >= 0 or high_m >= 0 or a == b:
            return low_m < 0 <= high_m
        areas, slabs = self._obstacles.slab_areas, self._obstacles.slabs
        cellars = [
            areas.polygons[each]
            for each in areas.along(a, b)
            if slabs[each].height_m < high_m and slabs[each].ceiling_m > low_m
        ]
        in_the_earth = shapely.LineString([a, b]).difference(shapely.union_all(cellars))
        return bool(in_the_earth.length > 2 * PARTY_WALL_M + 1e-6)
