"""One battlefield's geometry, ready for questions."""

from collections.abc import Container, Iterator, Set

from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.obstacles import Layout, Obstacles
from skirmish.geometry.paths import Paths
from skirmish.geometry.remembering import cached_property
from skirmish.geometry.sight import Sight
from skirmish.geometry.steps import ROOF_STEP_M, Steps
from skirmish.geometry.vistas import Vistas


class Field:
    def __init__(self, layout: Layout) -> None:
        self.grid = layout.grid
        self.obstacles = Obstacles(layout)
        self.steps = Steps(self.obstacles)
        self.paths = Paths(self.grid, self.steps)
        self.sight = Sight(self.obstacles)

    @cached_property
    def vistas(self) -> Vistas:
        return Vistas(self.sight)

    def touching(self, position: Position, shut: Set[str]) -> set[Position]:
        """The positions in contact with this one, given the shut doors and barred windows."""
        elevation_m = self.obstacles.elevation_m
        return {
            step.to
            for step in self.steps.leaving(position)
            if shut.isdisjoint(step.doors + step.windows)
            and (step.manner != "drop" or elevation_m(position) - elevation_m(step.to) <= ROOF_STEP_M)
        }

    def free_near(self, position: Position, taken: Container[Position]) -> Position | None:
        """The nearest place to stand, on the same level where there is one."""
        return next(
            (each for each in self._outward(position) if self.steps.can_stand(each) and each not in taken), None
        )

    def _outward(self, position: Position) -> Iterator[Position]:
        grid = self.grid
        centre = grid.centre(Position(min(position.col, grid.cols - 1), min(position.row, grid.rows - 1)))
        for radius in (1, 4, 20, max(grid.cols, grid.rows)):
            for level in sorted({position.level, GROUND}, reverse=True):
                yield from (cell.on(level) for cell in grid.around(centre, radius))
