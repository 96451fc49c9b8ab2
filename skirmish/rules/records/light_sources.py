"""From lights and their bearers to the sources that geometry works with."""

import math
from collections.abc import Iterable, Sequence

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.lighting import LightSource, light_lines
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Light, LightKind

# The bright radius of each kind. Dim light reaches `DIM_REACH` times as far.
BRIGHT_M: dict[LightKind, float] = {"candle": 1.5, "torch": 4.0, "lantern": 6.0, "hearth": 5.0}
DIM_REACH = 2


def cell_of_light(field: Battlefield, light: Light) -> Position:
    return light_lines(field).cell_of(light.points[0], light.level)


def fixed_sources(field: Battlefield, lights: Iterable[Light]) -> tuple[LightSource, ...]:
    burning = sorted((each for each in lights if each.lit and each.dim_m), key=lambda light: light.id)
    return tuple(
        LightSource(each.id, cell_of_light(field, each), each.points[0], each.bright_m, each.dim_m) for each in burning
    )


def shines(unit: Unit) -> bool:
    """A hidden unit keeps its light covered."""
    return bool(unit.light_m) and unit.light_lit and not unit.hidden and not unit.fate


def carried_source(grid: Grid, unit: Unit, cells: Sequence[Position]) -> LightSource | None:
    """The light of a unit that stands on some cells. A large one carries it at its middle."""
    if not shines(unit):
        return None
    middle = grid.middle_of(cells)
    cell = cells[0] if len(cells) == 1 else min(cells, key=lambda cell: round(math.dist(grid.centre(cell), middle), 6))
    return LightSource(unit.id, cell, middle, unit.light_m, unit.light_m * DIM_REACH)
