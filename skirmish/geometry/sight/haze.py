"""Smoke and darkness that come and go. Like doors, they are applied to lines that have already been traced."""

import math
from collections import defaultdict
from collections.abc import Iterable

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.caching import cached_method
from skirmish.geometry.cell_sets import ground_of_cells
from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.shapes import Point, between
from skirmish.geometry.sight.lines import Line
from skirmish.geometry.sight.tracer import SCREEN_DEPTH_M

ARMS_REACH_CELLS = 1.5
# A line that only brushes a corner does not pass through.
GRAZE_M = 0.01
CACHED_LINES = 20_000

Grounds = dict[int, BaseGeometry]


class Haze:
    """Any darkness blocks a line, and as much smoke as would if it were drawn. Neither hides a neighbour."""

    def __init__(self, grid: Grid, smoke: Iterable[Position], darkness: Iterable[Position]) -> None:
        self._grid = grid
        self._smoke, self._darkness = self._by_level(smoke), self._by_level(darkness)

    def __bool__(self) -> bool:
        return bool(self._smoke or self._darkness)

    def clear(self, lines: Iterable[Line], obstacles: Obstacles) -> list[Line]:
        """Those of some lines that it lets through."""

        def is_blocked(line: Line) -> bool:
            if isinstance(line.mark, Position):
                return self.blocks(line.origin, line.mark)
            door = obstacles.openings[line.mark]
            return self._blocks(line.origin, between(door.a, door.b, 0.5), door.level)

        return [line for line in lines if not is_blocked(line)]

    def blocks(self, a: Position, b: Position) -> bool:
        return bool(self) and self._blocks(a, self._grid.centre(b), b.level)

    def covers(self, a: Position, b: Position) -> bool:
        """Whether any smoke lies between."""
        return bool(self._smoke) and self._depth_m(self._smoke, a, self._grid.centre(b), b.level) > GRAZE_M

    @cached_method(CACHED_LINES)
    def _blocks(self, origin: Position, end: Point, level: int) -> bool:
        return math.dist(self._grid.centre(origin), end) > ARMS_REACH_CELLS * self._grid.cell_m and (
            self._depth_m(self._darkness, origin, end, level) > GRAZE_M
            or self._depth_m(self._smoke, origin, end, level) > SCREEN_DEPTH_M + GRAZE_M
        )

    def _depth_m(self, grounds: Grounds, origin: Position, end: Point, level: int) -> float:
        """Of a line between two levels, each half counts as on the level of its own end."""
        start = self._grid.centre(origin)
        middle = between(start, end, 0.5)
        stretches = {origin.level: (start, middle), level: (start if level == origin.level else middle, end)}
        return sum(
            grounds[each].intersection(shapely.LineString(ends)).length
            for each, ends in stretches.items()
            if each in grounds and _may_meet(grounds[each].bounds, *ends)
        )

    def _by_level(self, cells: Iterable[Position]) -> Grounds:
        levels = defaultdict(set)
        for cell in cells:
            levels[cell.level].add(cell)
        return {level: ground_of_cells(self._grid, each) for level, each in levels.items()}


def _may_meet(bounds: tuple[float, float, float, float], a: Point, b: Point) -> bool:
    left, top, right, bottom = bounds
    return min(a[0], b[0]) < right and max(a[0], b[0]) > left and min(a[1], b[1]) < bottom and max(a[1], b[1]) > top
