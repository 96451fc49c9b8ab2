"""The cells that a circle, cone, line or square covers, once walls and floors have stopped it."""

import math
from collections.abc import Iterator, Set
from typing import Literal, NamedTuple

import numpy as np

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.lighting import light_lines
from skirmish.geometry.shapes import Points, circle, rectangle

AreaShape = Literal["circle", "cone", "line", "square"]

# Points are kept to the millimetre, which must not cost a cell on the very edge its place.
SLACK_M = 0.01
ARC_CORNERS = 64
# A cone is as wide as it is far from its tip.
CONE_RADIANS = 2 * math.atan(0.5)


class Aim(NamedTuple):
    """A shape laid on a level. It spreads from its first point, and a cone or a line goes towards its last.

    `size_m` is a circle's radius, a square's side, or the length of a cone or a line.
    """

    shape: AreaShape
    points: Points
    size_m: float
    level: int

    @property
    def has_direction(self) -> bool:
        return self.shape in ("cone", "line")

    @property
    def is_pointed(self) -> bool:
        """Whether it has a direction, if it needs one."""
        return not self.has_direction or self.points[0] != self.points[-1]

    @property
    def reach_m(self) -> float:
        return self.size_m / 2 if self.shape == "square" else self.size_m

    def outline(self, grid: Grid) -> Points:
        """As seen from above, with nothing in its way. A line is one cell wide."""
        (x, y), reach_m = self.points[0], self.reach_m
        if self.shape == "circle":
            return circle(x, y, reach_m, ARC_CORNERS)
        if self.shape == "square":
            return rectangle(x - reach_m, y - reach_m, x + reach_m, y + reach_m)
        if self.shape == "line":
            ahead = np.array([0, reach_m, reach_m, 0]) + 0.5j * grid.cell_m * np.array([-1, -1, 1, 1])
        else:
            ahead = np.append(0, reach_m * np.exp(1j * CONE_RADIANS * np.linspace(-0.5, 0.5, ARC_CORNERS // 4)))
        return tuple((each.real, each.imag) for each in (complex(x, y) + ahead * self._heading).tolist())

    def cells_under(self, grid: Grid) -> list[Position]:
        """The ground cells with their centres in it. Of two edges that run through centres, only one counts."""
        # Rows of hexes lie closer than a cell apart.
        (col, row, _level), span = grid.cell_at(self.points[0]), int(1.2 * self.reach_m / grid.cell_m) + 2
        across, down = (
            slice(max(0, at - span), min(end, at + span + 1)) for at, end in ((col, grid.cols), (row, grid.rows))
        )
        cols, rows = np.mgrid[across, down].reshape(2, -1)
        offsets, reach_m = grid.centres(cols, rows) - complex(*self.points[0]), self.reach_m
        if self.shape == "circle":
            inside = np.abs(offsets) <= reach_m + SLACK_M
        elif self.shape == "square":
            inside = np.maximum(np.abs(offsets.real - SLACK_M), np.abs(offsets.imag - SLACK_M)) <= reach_m
        else:
            ahead, aside = (offsets / self._heading).real, (offsets / self._heading).imag
            inside = (ahead > SLACK_M) & (np.abs(offsets) <= reach_m + SLACK_M)
            if self.shape == "cone":
                inside &= np.abs(aside) <= ahead / 2 + SLACK_M
            else:
                inside &= np.abs(aside - SLACK_M) <= grid.cell_m / 2
        return list(map(Position, cols[inside].tolist(), rows[inside].tolist()))

    def origin(self, field: Battlefield) -> Position:
        """The cell that it spreads from: the nearest on its own side of the walls."""
        return light_lines(field).cell_of(self.points[0], self.level)

    def cells(self, field: Battlefield, shut: Set[str]) -> tuple[Position, ...]:
        """Those that it reaches, on any level. It passes open doors, windows and low walls, as sight does."""
        origin = self.origin(field)
        near = list(self._within_reach(field, origin))
        if not near:
            return ()
        start, *ends = ((*xy, height_m) for xy, height_m in map(field.sight.eyes, (origin, *near)))
        lines = field.sight.tracer.past_solids(np.array([start] * len(ends)), np.array(ends))
        return tuple(sorted(near[index] for index, doors in lines if shut.isdisjoint(doors)))

    def _within_reach(self, field: Battlefield, origin: Position) -> Iterator[Position]:
        elevation_m = field.obstacles.elevation_m
        for cell in self.cells_under(field.grid):
            flat_m = 0 if self.shape == "square" else math.dist(self.points[0], field.grid.centre(cell))
            for place in map(cell.on, field.levels_at(cell)):
                if math.hypot(flat_m, elevation_m(place) - elevation_m(origin)) <= self.reach_m + SLACK_M:
                    yield place

    @property
    def _heading(self) -> complex:
        way = complex(*self.points[-1]) - complex(*self.points[0])
        return way / abs(way)
