"""The plan as drawings that stand alone, one for each level."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString

from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.rules.records.plan import Floor
from skirmish.rules.records.storeys import level_name
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenPlan, SeenUnit
from skirmish.rules.words import Phrase
from skirmish.web.presenters.areas import areas_section
from skirmish.web.presenters.bodies import BodyView, body_view
from skirmish.web.presenters.night import lamps_section
from skirmish.web.presenters.plan import GridView, plan_layers
from skirmish.web.presenters.tokens import initials
from skirmish.web.rendering.frames import Frame, Layer

# The ground and the grid are drawn apart: a PDF turns the screen's pattern into a blurred picture.
LAYERS_LEFT_OUT = ("ground", "grid", "veil")


@dataclass(frozen=True)
class PrintedLevel:
    """The context of `print/plan.svg`. The roof is the ground with its roofs on. Other levels have `floors`."""

    level: int
    name: Phrase | None
    floors: Sequence[Floor]
    layers: dict[str, SafeString]
    tokens: Sequence[tuple[SeenUnit, str, BodyView | None]]
    notes: Sequence[str]

    @property
    def id(self) -> str:
        return f"plan-level{self.level}" if self.floors else "plan"

    @property
    def has_roofs(self) -> bool:
        return self.level == ROOF


def levels_to_print(plan: SeenPlan, chosen: int | None, *, with_roofs: bool) -> list[int]:
    """The ground comes first, as the others are laid on it."""
    levels = [GROUND, *(each for each in plan.levels if each not in (GROUND, ROOF))] if chosen is None else [chosen]
    return [ROOF if with_roofs and level == GROUND else level for level in levels]


def printed_level(battle_id: str, perspective: Perspective, level: int, *, with_units: bool) -> PrintedLevel:
    plan, grid = perspective.plan, perspective.setting.grid
    shown = (GROUND, ROOF) if level in (GROUND, ROOF) else (level,)
    layers = [_only(level, each) for each in plan_layers(battle_id, perspective, is_plain=True)]
    layers += [_only(level, each) for each in lamps_section(perspective).layers]
    layers += [_only(level, each) for each in areas_section(perspective).layers]
    units = [unit for unit in perspective.units.values() if with_units and unit.position.level in shown]
    units.sort(key=lambda unit: bool(unit.carrier))
    return PrintedLevel(
        level=level,
        name=level_name(level) if plan.floors else None,
        floors=[floor for floor in plan.floors if floor.level == level],
        layers=Frame(layers).html,
        tokens=[(unit, initials(unit.name), body_view(grid, unit.body_size)) for unit in units],
        notes=sorted((each.text for each in plan.labels if each.secret and each.level in shown), key=_as_counted),
    )


def _only(level: int, layer: Layer[Any]) -> Layer[Any]:
    """A layer with no more than the level's drawing shows."""
    if layer.name.startswith("storey_"):
        return layer._replace(sources=[each for each in layer.sources if each.level == level])
    return layer if level in (GROUND, ROOF) and layer.name not in LAYERS_LEFT_OUT else layer._replace(sources=())


def _as_counted(note: str) -> list[str | int]:
    """Sorts as a person counts: room 2 before room 10."""
    parts = re.split(r"([0-9]+)", note.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def grid_lines(grid: Grid) -> dict[str, object]:
    """The context of `print/cells.svg`."""
    origin = grid.centre(Position(0, 0))
    centres = (grid.centre(Position(0, row)) for row in range(grid.rows))
    return {
        "paper": GridView(grid),
        "first_row": [grid.corners(Position(col, 0)) for col in range(grid.cols)],
        "row_offsets": [(x - origin[0], y - origin[1]) for x, y in centres],
    }
