"""Lines of sight, and the cover along them. A line names the doors it passes and does not depend on their state."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from skirmish.geometry.caching import cached_method
from skirmish.geometry.changes import ChangedArea
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.movement.climbs import Climbs
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.rays import as_spots
from skirmish.geometry.shapes import Point, between, distance_to_segment
from skirmish.geometry.sight.tracer import Tracer

EYES_M = 1.6
ON_A_WALL_M = 1e-3
# Under a low ceiling one stoops, with the eyes this share of the way up.
STOOPING = 0.9
# Whoever stands this near a low wall or a window shoots over it unhindered.
LEANING_M = 1.5
# Lines are remembered one by one only when few are asked for at a time.
FEW_LINES = 150
CACHED_ORIGINS = 100
MARKS_AN_ORIGIN = 500
CACHED_SPOTS = 1_500
CACHED_COVERS = 300

# What is looked at: someone at a position, or the door or window with an id.
Mark = Position | str
Spot = tuple[float, float, float]


class Line(NamedTuple):
    """A line of sight that nothing fixed blocks, with the doors that must be open for it."""

    origin: Position
    mark: Mark
    doors: tuple[str, ...]
    length_m: float

    def is_clear(self, shut: Set[str], range_m: float | None) -> bool:
        return shut.isdisjoint(self.doors) and (range_m is None or self.length_m <= range_m + 1e-6)


class Watch(NamedTuple):
    """One watcher's last question and its answer, kept so that the next need trace only what differs."""

    origins: frozenset[Position] = frozenset()
    marks: frozenset[Mark] = frozenset()
    lines: tuple[Line, ...] = ()


class Sight:
    """Line-of-sight and cover queries on one battlefield."""

    def __init__(self, obstacles: Obstacles, climbs: Climbs | None = None) -> None:
        self.obstacles = obstacles
        self._climbs = climbs if obstacles.layout.flights else None
        self.tracer = Tracer(obstacles)
        self._watches: dict[Hashable, Watch] = {}
        # A move asks for the lines from its whole route, and then for those from where it ends.
        self._last_bulk = Watch()

    def is_walled_off(self, point: Point, cell: Position) -> bool:
        """Whether a wall, a door or a window stands between a point and a cell's centre."""
        centre, eye_m = self.eyes(cell)
        return centre != point and any(
            each.base_m <= eye_m <= each.height_m and distance_to_segment(point, each.a, each.b) > ON_A_WALL_M
            for each, _fraction in self.tracer.barriers_crossed(point, centre)
        )

    def eyes(self, position: Position) -> tuple[Point, float]:
        floor_m = self.obstacles.elevation_m(position)
        return self.obstacles.grid.centre(position), _eye_height_m(floor_m, self.obstacles.ceiling_m(position))

    def distance_m(self, a: Position, b: Position) -> float:
        return math.dist(self._spots(a)[0], self._spots(b)[0])

    def seen_from(
        self, origin: Position, targets: Collection[Position], shut: Set[str], range_m: float | None = None
    ) -> set[Position]:
        """The targets in sight of the origin, which are also those that have the origin in sight."""
        seen = {line.mark for line in self.lines([origin], targets) if line.is_clear(shut, range_m)}
        return {target for target in targets if target in seen}

    def sees_opening(self, origin: Position, opening: str, shut: Set[str], range_m: float | None = None) -> bool:
        """Whether some part of a door or window is in sight."""
        return any(line.is_clear(shut, range_m) for line in self.lines([origin], [opening]))

    def lines(self, origins: Collection[Position], marks: Collection[Mark]) -> list[Line]:
        """The lines from any origin to any mark that nothing fixed blocks."""
        origins, marks, bulk = frozenset(origins), frozenset(marks), self._last_bulk
        if origins <= bulk.origins and marks <= bulk.marks:
            return [line for line in bulk.lines if line.origin in origins and line.mark in marks]
        if origins <= bulk.marks and marks <= bulk.origins:
            return _reversed(line for line in bulk.lines if line.origin in marks and line.mark in origins)
        if len(origins) * len(marks) > FEW_LINES:
            lines = self._trace(origins, marks)
            self._last_bulk = Watch(origins, marks, tuple(lines))
            return lines
        # Sight is mutual, and the lines of one who has moved are remembered under his own place.
        if len(marks) == 1 < len(origins) and isinstance(mark := next(iter(marks)), Position):
            return _reversed(self.lines([mark], origins))
        kept = {origin: self._lines_from(origin) for origin in origins}
        kept = {origin: lines if len(lines) < MARKS_AN_ORIGIN else {} for origin, lines in kept.items()}
        known = {(origin, mark): kept[origin] for origin in origins for mark in marks}
        if unknown := [pair for pair, lines in known.items() if pair[1] not in lines]:
            traced: dict[tuple[Position, Mark], tuple[Line, ...]] = defaultdict(tuple)
            for line in self._trace({origin for origin, _mark in unknown}, {mark for _origin, mark in unknown}):
                traced[line.origin, line.mark] += (line,)
            for origin, mark in unknown:
                known[origin, mark][mark] = traced[origin, mark]
        return [line for (_origin, mark), lines in known.items() for line in lines[mark]]

    def keep_lines(self, origins: int) -> None:
        """Remembers more lines than a server could afford, for a battle that is played out again and again."""
        self._lines_from = lru_cache(origins)(lambda _origin: {})  # type: ignore[method-assign]

    def watch(self, watcher: Hashable, origins: Iterable[Position], marks: Iterable[Mark]) -> tuple[Line, ...]:
        """As `lines`, but it traces only what differs from the same watcher's last question."""
        last, origins, marks = self._watches.get(watcher, Watch()), frozenset(origins), frozenset(marks)
        if origins == last.origins and marks == last.marks:
            return last.lines
        lines = (
            *(line for line in last.lines if line.origin in origins and line.mark in marks),
            *self.lines(origins - last.origins, marks),
            *self.lines(origins & last.origins, marks - last.marks),
        )
        self._watches[watcher] = Watch(origins, marks, lines)
        return lines

    def take_over(self, earlier: "Sight", changed: ChangedArea) -> None:
        """Keeps an earlier layout's watches, and traces again only the lines that cross what has changed."""

        def stays(mark: Mark) -> bool:
            is_gone = isinstance(mark, str) and mark not in self.obstacles.openings
            return not is_gone and self._spots(mark) == earlier._spots(mark)

        for watcher, last in earlier._watches.copy().items():
            origins, marks = list(filter(stays, last.origins)), list(filter(stays, last.marks))
            if origins and marks:
                self._watches[watcher] = self._revised(earlier, last.lines, origins, marks, changed)

    def _revised(
        self, earlier: "Sight", lines: Iterable[Line], origins: list[Position], marks: list[Mark], changed: ChangedArea
    ) -> Watch:
        eyes = np.array([self._spots(origin)[0] for origin in origins])
        owners = np.array([index for index, mark in enumerate(marks) for _spot in self._spots(mark)])
        spots = np.array([spot for mark in marks for spot in self._spots(mark)])
        eye, spot = np.nonzero(changed.crossed(as_spots(eyes), as_spots(spots)))
        is_stale = np.zeros((len(origins), len(marks)), dtype=bool)
        is_stale[eye, owners[spot]] = True
        rows, columns = {each: row for row, each in enumerate(origins)}, {each: at for at, each in enumerate(marks)}
        along_stairs = list(self._along_stairs(origins, columns))
        for line in (*earlier._along_stairs(origins, columns), *along_stairs):
            is_stale[rows[line.origin], columns[line.mark]] = True
        remaining = (line for line in lines if line.origin in rows and line.mark in columns)
        kept = (line for line in remaining if not is_stale[rows[line.origin], columns[line.mark]])
        traced = (
            Line(origins[row], marks[owners[at]], doors, math.dist(eyes[row], spots[at]))
            for row, at, doors in self.tracer.open_among(eyes, spots, is_stale[:, owners])
        )
        return Watch(frozenset(origins), frozenset(marks), (*kept, *traced, *along_stairs))

    @cached_method(CACHED_COVERS)
    def has_cover(self, target: Position, shooter: Position) -> bool:
        """Whether something hides part of a target that is in sight."""
        (a, from_m), (b, to_m) = self.eyes(shooter), self.eyes(target)
        if self.tracer.screens.depth_m(a, from_m, b, to_m) > 0:
            return True
        if any(self._along_stairs([shooter], [target])):
            return False
        # From above, a wall hides what lies behind its top. From level or below, any wall above the target's feet does.
        feet_m = self.obstacles.elevation_m(target)
        downward_m = from_m - feet_m if self.obstacles.elevation_m(shooter) > feet_m else 0.0
        for each, fraction in self.tracer.barriers_crossed(a, b):
            height_m = round(from_m + (to_m - from_m) * fraction, 6)
            if height_m <= each.height_m:
                hides = each.is_window and height_m >= each.base_m
            else:
                hides = each.height_m > feet_m + downward_m * (1 - fraction) + 1e-6
            shooter_leans, target_leans = (
                distance_to_segment(end, each.a, each.b) <= LEANING_M + 1e-6 and eye_m >= each.base_m
                for end, eye_m in ((a, from_m), (b, to_m))
            )
            if hides and (target_leans or not shooter_leans):
                return True
        return False

    @cached_method(CACHED_ORIGINS)
    def _lines_from(self, origin: Position) -> dict[Mark, tuple[Line, ...]]:
        """The lines traced so far from an origin, for `lines` to add to."""
        return {}

    def _trace(self, origins: Collection[Position], marks: Collection[Mark]) -> list[Line]:
        viewers, eyes = zip(*((origin, self._spots(origin)[0]) for origin in origins), strict=True)
        owners, spots = zip(*((mark, spot) for mark in marks for spot in self._spots(mark)), strict=True)
        traced = (
            Line(viewers[eye], owners[spot], doors, math.dist(eyes[eye], spots[spot]))
            for eye, spot, doors in self.tracer.open_lines(np.array(eyes), np.array(spots))
        )
        return [*traced, *self._along_stairs(origins, marks)]

    def _along_stairs(self, origins: Iterable[Position], marks: Collection[Mark]) -> Iterator[Line]:
        """The two ends of stairs see each other, whatever lies between but a shut door."""
        if self._climbs:
            for origin in origins:
                for step in self._climbs.by_flights(origin):
                    if step.to in marks:
                        yield Line(origin, step.to, step.doors, self.distance_m(origin, step.to))

    @cached_method(CACHED_SPOTS)
    def _spots(self, mark: Mark) -> tuple[Spot, ...]:
        if isinstance(mark, str):
            opening = self.obstacles.openings[mark]
            height_m = EYES_M if opening.level == GROUND else _eye_height_m(opening.base_m, opening.height_m)
            return tuple((*between(opening.a, opening.b, fraction), height_m) for fraction in (0.1, 0.5, 0.9))
        centre, height_m = self.eyes(mark)
        return ((*centre, height_m),)


def _reversed(lines: Iterable[Line]) -> list[Line]:
    return [Line(to, origin, doors, length_m) for origin, to, doors, length_m in lines if isinstance(to, Position)]


def _eye_height_m(floor_m: float, ceiling_m: float) -> float:
    return floor_m + min(EYES_M, (ceiling_m - floor_m) * STOOPING)
