"""The lines along which light falls. Like lines of sight, they name the doors they pass, whatever their state."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import Position
from skirmish.geometry.levels import is_cellar
from skirmish.geometry.shapes import Point
from skirmish.geometry.sight.lines import Sight

# When it is full it starts again.
CACHED_LINES = 60_000
CACHED_PLACES = 2_000

Ends = tuple[Position, Position]


class LightLine(NamedTuple):
    """A line that nothing fixed blocks: the doors that must be open for it, and how far it rises."""

    doors: tuple[str, ...]
    rise_m: float


class LightLines:
    """Traces and caches the light of one battlefield. It runs from eye height to eye height, as sight does."""

    def __init__(self, sight: Sight) -> None:
        self._sight, self._obstacles = sight, sight.obstacles
        self._traced: dict[Ends, LightLine | None] = {}

    def between(self, pairs: Sequence[Ends]) -> list[LightLine | None]:
        """For each light's cell and a cell that it might fall on, the line, or None where that is blocked."""
        traced = self._traced
        if len(traced) > CACHED_LINES:
            traced = self._traced = {}
        if unknown := [pair for pair in pairs if pair not in traced]:
            traced.update(self._trace(unknown))
        return [traced[pair] for pair in pairs]

    @cached_method(CACHED_PLACES)
    def cell_of(self, point: Point, level: int) -> Position:
        """The cell from which a light at a point shines: the nearest on its own side of the walls."""
        grid = self._obstacles.grid
        own = grid.cell_at(point).on(level)
        near = (own, *(cell.on(level) for cell in grid.around(point, 1)))
        usable = [cell for cell in near if grid.holds(cell) and self._obstacles.has_floor(cell)]
        return next(
            (cell for cell in usable if not self._sight.is_walled_off(point, cell)), usable[0] if usable else own
        )

    def is_indoors(self, position: Position) -> bool:
        """Whether a roof, a floor or the earth is overhead."""
        obstacles = self._obstacles
        if is_cellar(position.level):
            return True
        slabs = obstacles.slabs_at(position)
        return bool(slabs) and obstacles.slabs[slabs[0]].height_m > obstacles.elevation_m(position)

    def _trace(self, pairs: Sequence[Ends]) -> dict[Ends, LightLine | None]:
        starts, ends = (list(dict.fromkeys(cells)) for cells in zip(*pairs, strict=True))
        rows, columns = ({cell: index for index, cell in enumerate(cells)} for cells in (starts, ends))
        lights, spots = (np.array([(*xy, z) for xy, z in map(self._sight.eyes, cells)]) for cells in (starts, ends))
        tried = np.zeros((len(starts), len(ends)), dtype=bool)
        tried[[rows[start] for start, _end in pairs], [columns[end] for _start, end in pairs]] = True
        found: dict[Ends, LightLine | None] = dict.fromkeys(pairs)
        from_m, to_m = lights[:, 2].tolist(), spots[:, 2].tolist()
        for row, column, doors in self._sight.tracer.open_among(lights, spots, tried):
            found[starts[row], ends[column]] = LightLine(doors, to_m[column] - from_m[row])
        return found
