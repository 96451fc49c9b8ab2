"""The steps of a field, for someone who knows only part of it."""

import math
from collections.abc import Iterator, Sequence
from typing import Protocol

from skirmish.geometry.caching import cached_method
from skirmish.geometry.cell_masks import Mask, grown
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.chunks import Stride
from skirmish.geometry.movement.steps import CACHED_CELLS, Step, Steps
from skirmish.geometry.rooms import CACHED_LEVELS
from skirmish.geometry.shapes import Point, between

# How far into a cell from its corner a diagonal step needs to know the ground.
CORNER_M = 0.045


class KnownGround(Protocol):
    """The part of a field that someone knows. Those that are equal share their paths."""

    def __contains__(self, position: Position) -> bool: ...
    def __hash__(self) -> int: ...
    def cells(self, level: int) -> Mask: ...
    def has_point(self, point: Point, level: int) -> bool: ...


class KnownSteps(Steps):
    """Unknown ground is as solid rock, so that nothing in it can bear on a route, a cost or a squeeze."""

    def __init__(self, steps: Steps, ground: KnownGround) -> None:
        self._all, self._ground = steps, ground
        self._obstacles, self._grid = steps._obstacles, steps._grid
        self.chunks, self.between_levels = steps.chunks, steps.between_levels

    def can_stand(self, position: Position) -> bool:
        return position in self._ground and self._all.can_stand(position)

    def onward(self, position: Position) -> tuple[Sequence[Stride], Sequence[tuple[int, Step]]]:
        strides, others = self._all.onward(position)
        if others or not self._inner(position.level)[position.row, position.col]:
            return self._onward_at_the_edge(position)
        return strides, others

    def arriving(self, position: Position) -> Iterator[tuple[Position, Step]]:
        steps = self._all.arriving(position)
        return ((start, step) for start, step in steps if self._is_known(start, step.to, step.flanks))

    @cached_method(CACHED_LEVELS)
    def _inner(self, level: int) -> Mask:
        """The known cells whose neighbours all are."""
        return ~grown(~self._ground.cells(level))

    @cached_method(CACHED_CELLS)
    def _onward_at_the_edge(self, start: Position) -> tuple[Sequence[Stride], Sequence[tuple[int, Step]]]:
        (col, row, level), (strides, others) = start, self._all.onward(start)
        ends, flanks = (Position(col + each.cols, row + each.rows, level) for each in strides), self._grid.flanks
        return (
            [each for each, end in zip(strides, ends, strict=True) if self._is_known(start, end, flanks(start, end))],
            [(heading, step) for heading, step in others if self._is_known(start, step.to, step.flanks)],
        )

    def _is_known(self, start: Position, end: Position, flanks: tuple[Position, ...]) -> bool:
        """Both ends must be, and the corners that the step brushes, where an object would bar it."""
        ground, grid = self._ground, self._grid
        if start not in ground or end not in ground:
            return False
        for flank in flanks:
            if flank not in ground and self._obstacles.has_floor(flank):
                corner = between(grid.centre(start), grid.centre(end), 0.5)
                inside = between(corner, grid.centre(flank), CORNER_M / math.dist(corner, grid.centre(flank)))
                if not ground.has_point(inside, flank.level):
                    return False
        return True
