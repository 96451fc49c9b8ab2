"""Smoke and darkness that come and go. Like doors, they are applied to lines and outlines already worked out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry import rays
from skirmish.geometry.caching import cached_method
from skirmish.geometry.cell_sets import ground_of_cells
from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.shapes import Point, as_one, between, polygons_in
from skirmish.geometry.sight.glances import Glances
from skirmish.geometry.sight.lines import Line
from skirmish.geometry.sight.polygons import DETAIL_M, EVEN_RAYS, PAST_A_CORNER, Ground
from skirmish.geometry.sight.screens import edges_round, fade
from skirmish.geometry.sight.tracer import SCREEN_DEPTH_M

ARMS_REACH_CELLS = 1.5
# A line that only brushes a corner does not pass through.
GRAZE_M = 0.01
CACHED_LINES = 20_000
CACHED_VIEWS = 1_000

# An area, and how deep into it one can see.
Screen = tuple[BaseGeometry, float]
Grounds = dict[int, BaseGeometry]


class Haze:
    """Any darkness blocks a line, and as much smoke as would if it were drawn. Neither hides a neighbour."""

    def __init__(self, grid: Grid, smoke: Iterable[Position], darkness: Iterable[Position]) -> None:
        self._grid, self._cells = grid, (frozenset(smoke), frozenset(darkness))
        self._smoke, self._darkness = map(self._by_level, self._cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Haze) and self._cells == other._cells

    def __hash__(self) -> int:
        return hash(self._cells)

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

    def cut(self, ground: Ground, post: Position) -> Ground:
        """The ground in sight of a post, less what is hidden by the haze on its own level."""
        return self._cut(ground, post) if post.level in self._smoke or post.level in self._darkness else ground

    def dim(self, glances: Glances, posts: Sequence[Position]) -> None:
        for post, angles, lengths in zip(posts, glances.angles, glances.lengths, strict=True) if self else ():
            np.minimum(lengths, self._reach(post, angles, self._screens(post.level)), out=lengths)

    @cached_method(CACHED_VIEWS)
    def _cut(self, ground: Ground, post: Position) -> Ground:
        view, origin = ground.area(), self._grid.centre(post)
        # What lies out of view must not add corners, which would give it away.
        screens = [(as_one(polygons_in(area & view)), depth_m) for area, depth_m in self._screens(post.level)]
        corners = shapely.get_coordinates([area for area, _depth_m in screens])
        if not len(corners):
            return ground
        angles = np.unique(np.append(EVEN_RAYS, rays.bearings(origin, corners)[:, None] + PAST_A_CORNER) % math.tau)
        ends = complex(*origin) + np.exp(1j * angles) * self._reach(post, angles, screens)
        clear = view & shapely.Polygon(np.array([ends.real, ends.imag]).T).simplify(DETAIL_M).buffer(0)
        return ground if math.isclose(clear.area, view.area) else Ground(clear)

    def _screens(self, level: int) -> list[Screen]:
        kinds = (self._smoke, SCREEN_DEPTH_M + GRAZE_M), (self._darkness, GRAZE_M)
        return [(grounds[level], depth_m) for grounds, depth_m in kinds if level in grounds]

    def _reach(self, post: Position, angles: rays.Floats, screens: Iterable[Screen]) -> rays.Floats:
        """How far it lets a post see in each of some directions."""
        lengths = np.full(len(angles), 2 * math.hypot(*self._grid.size_m))
        for area, depth_m in screens:
            fade(self._grid.centre(post), angles, lengths, area, edges_round(area), depth_m)
        return lengths.clip(min=ARMS_REACH_CELLS * self._grid.cell_m)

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
