"""The steps of a body larger than a cell, from anchor to anchor, made out of the steps of its cells.

Where a body does not fit it squeezes: it is one size smaller, on the same anchor, and each step costs double.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.movement.chunks import Stride
from skirmish.geometry.movement.steps import ASKEW, Step, Steps

SQUEEZE_FACTOR = 2
CACHED_CELLS = 2_000
CACHED_FITS = 8_000


def _squeezed(step: Step) -> Step:
    return step._replace(
        cost_m=step.cost_m * SQUEEZE_FACTOR,
        is_capped=step.is_capped or step.kind == "walk",
        diagonals=step.diagonals * SQUEEZE_FACTOR,
    )


class LargeSteps:
    """The graph that the paths of bodies of one size are found in. It answers `Paths` as `Steps` does."""

    def __init__(self, grid: Grid, steps: Steps, size: int) -> None:
        self._grid, self._steps, self._size = grid, steps, size

    def fits(self, anchor: Position) -> bool:
        """Whether the whole body can stand there with no wall or window through it. A doorway or low wall may be."""
        return self._doors_through(anchor, self._size) is not None

    def can_pass(self, anchor: Position) -> bool:
        return self._doors_through(anchor, self._size - 1) is not None

    def can_stop(self, anchor: Position) -> bool:
        """It stops squeezed only in a gap or at its mouth, and never merely against a wall."""
        return self.fits(anchor) or (self.can_pass(anchor) and self._is_at_a_gap(anchor))

    def cells(self, anchor: Position) -> tuple[Position, ...]:
        """The cells that it takes up there, which are fewer when it is squeezed."""
        if self.fits(anchor):
            return self._grid.body(anchor, self._size)
        return self._grid.body(anchor, self._size - 1) if self.can_pass(anchor) else (anchor,)

    def doors_across(self, anchor: Position) -> frozenset[str]:
        """The doors that it stands in, which must be open."""
        return self._doors_through(anchor, self._size if self.fits(anchor) else self._size - 1) or frozenset()

    def leaving(self, position: Position) -> tuple[Step, ...]:
        (col, row, level), (strides, others) = position, self.onward(position)
        plain = (
            Step(Position(col + each.cols, row + each.rows, level), each.cost_m, diagonals=each.diagonals)
            for each in strides
        )
        return *plain, *(step for _heading, step in others)

    @cached_method(CACHED_CELLS)
    def onward(self, position: Position) -> tuple[Sequence[Stride], Sequence[tuple[int, Step]]]:
        around = self._grid.neighbours(position)
        strides = tuple(map(self._open_strides, self._grid.body(position, self._size)))
        if all(strides) and all(self._doors_through(each, self._size) == frozenset() for each in around):
            return self._dearest(strides, position.row % 2), ()
        headings = {cell: heading for heading, cell in enumerate(around)}
        steps = list(self._whole_steps(position, self._size))
        if len(steps) < len(headings) or self._has_links(position):
            whole = {step.to for step in steps}
            tight = (step for step in self._whole_steps(position, self._size - 1) if step.to not in whole)
            steps += map(_squeezed, tight)
        return (), tuple((headings.get(step.to, ASKEW), self._with_doors(position, step)) for step in steps)

    def stride(self, start: Position, end: Position) -> Step:
        return next(step for step in self.leaving(start) if step.to == end)

    def arriving(self, position: Position) -> Iterator[tuple[Position, Step]]:
        for start in dict.fromkeys(start for start, _step in self._steps.arriving(position)):
            yield from ((start, step) for step in self.leaving(start) if step.to == position)

    def is_way_in(self, position: Position) -> bool:
        return any(map(self._steps.is_way_in, self.cells(position)))

    @cached_method(CACHED_FITS)
    def _open_strides(self, cell: Position) -> tuple[Stride, ...]:
        """A cell's strides if it has one in every direction and no other steps, as most cells have. Else none."""
        strides, others = self._steps.onward(cell) if self._steps.can_stand(cell) else ((), ())
        return () if others or len(strides) < len(self._grid.offsets(cell.row)) else tuple(strides)

    @cached_method(CACHED_CELLS)
    def _dearest(self, strides_by_cell: tuple[tuple[Stride, ...], ...], row: int) -> tuple[Stride, ...]:
        """The strides of a body in the open, whose anchor is on an even or an odd row."""
        dearest = (max(alike, key=attrgetter("cost_m")) for alike in zip(*strides_by_cell, strict=True))
        return tuple(
            stride._replace(cols=cols, rows=rows, has_flanks=False)
            for stride, (cols, rows) in zip(dearest, self._grid.offsets(row), strict=True)
        )

    def _has_links(self, cell: Position) -> bool:
        """Whether any of a cell's steps may lead elsewhere than to a neighbour, as stairs do."""
        return bool(self._steps.onward(cell)[1])

    def _whole_steps(self, anchor: Position, size: int) -> Iterator[Step]:
        """The steps that every cell of a body can take at once, each at the cost of the dearest."""
        if self._doors_through(anchor, size) is None:
            return
        if size == 1:
            yield from self._steps.leaving(anchor)
            return
        ways = [self._ways_from(cell) for cell in self._grid.body(anchor, size)]
        for heading, step in self._ways_from(anchor).items():
            parts = [each[heading] for each in ways if heading in each]
            if len(parts) == len(ways) and self._doors_through(step.to, size) is not None:
                doors = tuple(sorted({door for part in parts for door in part.doors}))
                is_vault, dearest = any(part.kind == "vault" for part in parts), max(parts, key=attrgetter("cost_m"))
                yield Step(step.to, dearest.cost_m, "vault" if is_vault else "walk", doors, diagonals=dearest.diagonals)

    def _with_doors(self, start: Position, step: Step) -> Step:
        """A body takes several steps through a wide door. Only the first names it, so it is opened once."""
        if not (entered := self.doors_across(step.to).union(step.doors)):
            return step
        return step._replace(doors=tuple(sorted(entered - self.doors_across(start))))

    @cached_method(CACHED_CELLS)
    def _ways_from(self, cell: Position) -> dict[int, Step]:
        """By heading, the steps to its neighbours that a cell can take as part of a body."""
        col, row, level = cell
        headings = {(col + cols, row + rows, level): at for at, (cols, rows) in enumerate(self._grid.offsets(row))}
        return {
            headings[step.to]: step
            for step in self._steps.leaving(cell)
            if step.to in headings and step.kind in ("walk", "vault") and not (step.windows or step.via)
        }

    @cached_method(CACHED_FITS)
    def _doors_through(self, anchor: Position, size: int) -> frozenset[str] | None:
        """The doors between the cells of a body, or None if it does not fit."""
        if all(map(self._open_strides, self._grid.body(anchor, size))):
            return frozenset()
        cells, doors = set(self._grid.body(anchor, size)), set[str]()
        if not all(map(self._steps.can_stand, cells)):
            return None
        for col, row, level in cells if size > 1 else ():
            ways = self._ways_from(Position(col, row, level))
            for heading, (cols, rows) in enumerate(self._grid.offsets(row)):
                if (col + cols, row + rows, level) in cells:
                    if heading not in ways:
                        return None
                    doors.update(ways[heading].doors)
        return frozenset(doors)

    def _is_at_a_gap(self, anchor: Position) -> bool:
        """Whether it could squeeze on to some place that no whole body could cover along with this one."""
        grid, small = self._grid, self._size - 1
        around = [grid.body(each, self._size) for each in grid.anchors_over(anchor, self._size) if self.fits(each)]
        swept = (
            {*grid.body(anchor, small), *grid.body(step.to, small)}
            for step in self._whole_steps(anchor, small)
            if step.kind != "drop" and not step.windows
        )
        return any(not any(map(cells.issubset, around)) for cells in swept)
