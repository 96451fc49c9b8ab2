"""Lines of sight in three dimensions, and the cover along them."""

import math
from collections.abc import Collection, Sequence, Set

import numpy as np
import shapely

from skirmish.geometry import rays
from skirmish.geometry.grid import Position
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.shapes import Point, between, distance_to_segment, gap, side_of
from skirmish.geometry.steps import VAULT_HEIGHT_M

EYES_M = 1.6
SILL_M = 1.0
LINTEL_M = 2.2
SCREEN_DEPTH_M = 5.0
# Whoever stands this near a low wall or a window shoots over it unhindered.
LEANING_M = 1.5
FACE_M = 0.02
REMEMBERED_LINES = 100_000

Spot = tuple[Point, float]
# The doors a line passes through, or None when something fixed blocks it.
Line = tuple[str, ...] | None


class Sight:
    def __init__(self, obstacles: Obstacles) -> None:
        self.obstacles = obstacles
        barriers = obstacles.barriers
        self.segments = rays.as_array((barrier.a, barrier.b) for barrier in barriers)
        self.heights = np.array([barrier.height_m for barrier in barriers], dtype=np.float64)
        self.is_window = np.array([barrier.is_window for barrier in barriers], dtype=bool)
        self.is_door = np.array([bool(barrier.opening) for barrier in barriers], dtype=bool) & ~self.is_window
        self.screens = shapely.union_all([shapely.Polygon(ring).buffer(0) for ring in obstacles.layout.screens])
        self._screen_parts = shapely.STRtree(shapely.get_parts(self.screens))
        self._lines: dict[tuple[Position, Position], Line] = {}

    def eyes(self, position: Position) -> Spot:
        return self.obstacles.grid.centre(position), self.obstacles.elevation_m(position) + EYES_M

    def distance_m(self, a: Position, b: Position) -> float:
        (here, height), (there, other_height) = self.eyes(a), self.eyes(b)
        return math.hypot(math.dist(here, there), height - other_height)

    def seen_from(
        self, origin: Position, targets: Collection[Position], shut: Set[str], range_m: float | None = None
    ) -> set[Position]:
        """The targets in sight of the origin, which are also those that have the origin in sight."""
        if len(self._lines) > REMEMBERED_LINES:
            self._lines = {}
        lines = self._lines
        if unknown := [target for target in targets if (origin, target) not in lines]:
            traced = self._trace(self.eyes(origin), [self.eyes(target) for target in unknown])
            for target, line in zip(unknown, traced, strict=True):
                lines[origin, target] = lines[target, origin] = line
        seen = {target for target in targets if _is_clear(lines[origin, target], shut)}
        return seen if range_m is None else {each for each in seen if self.distance_m(origin, each) <= range_m + 1e-6}

    def sees_opening(self, origin: Position, opening: str, shut: Set[str], range_m: float | None = None) -> bool:
        """Whether some part of a door or window is in sight."""
        barrier, eyes = self.obstacles.openings[opening], self.eyes(origin)
        (x0, y0), (x1, y1) = barrier.a, barrier.b
        # The points looked at lie just off its nearer face.
        off = math.copysign(FACE_M, side_of(eyes[0], barrier.a, barrier.b)) / math.dist(barrier.a, barrier.b)
        points = (between(barrier.a, barrier.b, fraction) for fraction in (0.1, 0.5, 0.9))
        faces = ((x - (y1 - y0) * off, y + (x1 - x0) * off) for x, y in points)
        spots = [(face, EYES_M) for face in faces if range_m is None or math.dist(eyes[0], face) <= range_m]
        return bool(spots) and any(_is_clear(line, shut - {opening}) for line in self._trace(eyes, spots))

    def has_cover(self, target: Position, shooter: Position) -> bool:
        a, b = self.obstacles.grid.centre(shooter), self.obstacles.grid.centre(target)
        if self._screened_m(a, b) > 0:
            return True
        floor = self.obstacles.elevation_m(target)
        return any(
            ((each.is_window and floor == 0) or 0 < each.height_m - floor <= VAULT_HEIGHT_M)
            and gap(a, b, each.a, each.b) < 1e-9
            and (
                distance_to_segment(b, each.a, each.b) <= LEANING_M
                or distance_to_segment(a, each.a, each.b) > LEANING_M
            )
            for each in self.obstacles.barriers_near(between(a, b, 0.5), math.dist(a, b) / 2)
        )

    def _trace(self, eyes: Spot, spots: Sequence[Spot]) -> list[Line]:
        origin, eye_m = eyes
        ends = np.array([point for point, _ in spots])
        lengths = np.hypot(*(ends - origin).T)
        rises = np.array([height for _, height in spots]) - eye_m

        hits = rays.cast(origin, rays.bearings(origin, ends), self.segments)
        short = hits.distance < lengths[hits.ray]
        ray, segment = hits.ray[short], hits.segment[short]
        height = np.round(eye_m + rises[ray] * hits.distance[short] / lengths[ray], 6)
        through_door = self.is_door[segment] & (height <= LINTEL_M)
        through_window = self.is_window[segment] & (height >= SILL_M) & (height <= LINTEL_M)
        met = height <= self.heights[segment]

        blocked = set(ray[met & ~through_door & ~through_window].tolist())
        doors: dict[int, list[str]] = {}
        for index, door in zip(ray[met & through_door].tolist(), segment[met & through_door].tolist(), strict=True):
            doors.setdefault(index, []).append(self.obstacles.barriers[door].opening)
        return [
            None if index in blocked or self._is_veiled(eyes, spot) else tuple(doors.get(index, ()))
            for index, spot in enumerate(spots)
        ]

    def _is_veiled(self, eyes: Spot, spot: Spot) -> bool:
        return self._meets_roof(eyes, spot) or self._screened_m(eyes[0], spot[0]) > SCREEN_DEPTH_M + 1e-6

    def _meets_roof(self, eyes: Spot, spot: Spot) -> bool:
        (a, from_m), (b, to_m) = eyes, spot
        if from_m == to_m:
            return False
        roofs = self.obstacles.roofs
        for index in roofs.at(a) if a == b else roofs.along(a, b):
            fraction = (self.obstacles.layout.roofs[index].height_m - from_m) / (to_m - from_m)
            if 0 <= fraction <= 1 and roofs.polygons[index].distance(shapely.Point(between(a, b, fraction))) < 1e-6:
                return True
        return False

    def _screened_m(self, a: Point, b: Point) -> float:
        """How much woods and smoke lie between two points."""
        if self.screens.is_empty or a == b:
            return 0.0
        line = shapely.LineString([a, b])
        crossed = self._screen_parts.geometries.take(self._screen_parts.query(line, predicate="intersects"))
        return float(shapely.length(shapely.intersection(crossed, line)).sum())


def _is_clear(line: Line, shut: Set[str]) -> bool:
    return line is not None and shut.isdisjoint(line)
