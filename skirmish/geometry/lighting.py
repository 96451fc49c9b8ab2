"""How well lit each cell is, and what can be made out by that light."""

import math
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_method, cached_property
from skirmish.geometry.grid import Position
from skirmish.geometry.layout import ROOF_STEP_M
from skirmish.geometry.shapes import Point
from skirmish.geometry.sight.light_lines import LightLines

Daylight = Literal["day", "dusk", "dark"]
Brightness = Literal["bright", "dim", "dark"]

SLACK_M = 1e-6
# Lighting that has been asked about more cells than this is not passed on from state to state.
CACHED_CELLS = 20_000


class LightSource(NamedTuple):
    """A burning light. Its radii run from `point`, and its shadows from the centre of `cell`.

    `id` is that of the fixed light, or of the unit that carries it.
    """

    id: str
    cell: Position
    point: Point
    bright_m: float
    dim_m: float


@cached_method(1)
def light_lines(field: Battlefield) -> LightLines:
    """They are kept with the field, and freed with it."""
    return LightLines(field.sight)


@dataclass(frozen=True, eq=False)
class Lighting:
    """The light on a battlefield at one moment, with some doors `shut`."""

    field: Battlefield
    daylight: Daylight
    sources: Sequence[LightSource]
    shut: Set[str]

    def at(self, cell: Position) -> Brightness:
        return self.of([cell])[cell]

    def of(self, cells: Collection[Position]) -> dict[Position, Brightness]:
        """Many cells are asked about far more cheaply at once."""
        if self.daylight == "day":
            return dict.fromkeys(cells, "bright")
        found = self._found
        if unknown := [cell for cell in cells if cell not in found]:
            lit = self._lit_by_sources(unknown)
            found.update({cell: lit.get(cell) or self.ambient(cell) for cell in unknown})
        return {cell: found[cell] for cell in cells}

    def ambient(self, cell: Position) -> Brightness:
        """What the sky alone gives."""
        if self.daylight == "dusk":
            return "dark" if light_lines(self.field).is_indoors(cell) else "dim"
        return "bright" if self.daylight == "day" else "dark"

    def made_out(self, origin: Position, cells: Collection[Position], dark_sight_m: float = 0.0) -> set[Position]:
        """Of cells that are in a clear line from an origin, those that are lit, within dark sight, or in contact."""
        return {
            cell
            for cell, brightness in self.of(cells).items()
            if brightness != "dark" or self.needs_no_light(origin, cell, dark_sight_m)
        }

    def needs_no_light(self, origin: Position, cell: Position, dark_sight_m: float) -> bool:
        """Whether a cell is within dark sight of an origin, or in contact with it."""
        field, flat_m = self.field, self.field.grid.distance_m(origin, cell)
        if flat_m <= dark_sight_m + SLACK_M and field.sight.distance_m(origin, cell) <= dark_sight_m + SLACK_M:
            return True
        is_near = flat_m <= 2 * field.grid.cell_m + ROOF_STEP_M
        if not is_near and origin.level == cell.level:
            return False
        return field.touches(origin, cell, self.shut) or (is_near and field.touches(cell, origin, self.shut))

    def is_like(self, other: "Lighting") -> bool:
        same = self.field is other.field and self.daylight == other.daylight
        return same and self.sources == other.sources and self.shut == other.shut and len(self._found) < CACHED_CELLS

    def without(self, light_id: str) -> "Lighting":
        return replace(self, sources=[each for each in self.sources if each.id != light_id])

    @cached_property
    def _found(self) -> dict[Position, Brightness]:
        return {}

    @cached_property
    def _reaches(self) -> tuple[NDArray[np.complex128], NDArray[np.float64]]:
        points = [complex(*each.point) for each in self.sources]
        return np.array(points, dtype=np.complex128), np.array([each.dim_m + SLACK_M for each in self.sources])

    def _lit_by_sources(self, cells: Sequence[Position]) -> dict[Position, Brightness]:
        near = list(self._within_reach(cells))
        lines = light_lines(self.field).between([(source.cell, cell) for source, cell, _flat_m in near])
        lit: dict[Position, Brightness] = {}
        for (source, cell, flat_m), line in zip(near, lines, strict=True):
            if line and self.shut.isdisjoint(line.doors):
                distance_m = math.hypot(flat_m, line.rise_m) - SLACK_M
                if source.bright_m and distance_m <= source.bright_m:
                    lit[cell] = "bright"
                elif distance_m <= source.dim_m:
                    lit.setdefault(cell, "dim")
        return lit

    def _within_reach(self, cells: Sequence[Position]) -> Iterable[tuple[LightSource, Position, float]]:
        """Each light with each cell that it might reach, and their distance as seen from above."""
        points, radii = self._reaches
        cols, rows, _levels = map(np.array, zip(*cells, strict=True))
        centres = self.field.grid.centres(cols, rows)
        middle = centres.sum() / len(cells)
        nearby = np.flatnonzero(np.abs(points - middle) <= radii + np.abs(centres - middle).max())
        distances = np.abs(points[nearby, None] - centres)
        rows, columns = np.nonzero(distances <= radii[nearby, None])
        found = zip(nearby[rows].tolist(), columns.tolist(), distances[rows, columns].tolist(), strict=True)
        return ((self.sources[source], cells[cell], flat_m) for source, cell, flat_m in found)
