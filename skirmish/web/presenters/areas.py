"""Areas on the map: the lasting effects, and the one that is being aimed."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from skirmish.geometry.cell_sets import ground_of_cells
from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.geometry.shapes import rings_of
from skirmish.rules.commands.areas import described
from skirmish.rules.engine.command import AimedArea
from skirmish.rules.records.areas import Area
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.presenters.plan import GridView
from skirmish.web.rendering.frames import Layer, Part, Section

# A fill and its opacity. The drawing carries them, and so looks the same in a printout.
PAINTS = {
    "smoke": ("#8a8a90", "0.7"),
    "fire": ("#f0601a", "0.55"),
    "darkness": ("#140b26", "0.8"),
    "rough": ("#7b6a4a", "0.4"),
}


class AreaPiece(NamedTuple):
    """The part of a lasting effect that lies on one level."""

    id: str
    area: Area
    level: int


def areas_section(perspective: Perspective) -> Section:
    return Section(_areas, perspective.setting.grid, perspective.areas)


def aimed_drawing(perspective: Perspective, aimed: AimedArea) -> dict[str, object]:
    """The context of `map/aim.html`."""
    grid = perspective.setting.grid
    return {
        "outline": aimed.aim.outline(grid),
        "grounds": [(level, rings_of(ground_of_cells(grid, cells))) for level, cells in _by_level(aimed.cells)],
        "caught": [
            (unit, unit.body_size * grid.cell_m * 0.62) for unit in map(perspective.units.get, aimed.caught) if unit
        ],
    }


def _areas(grid: Grid, areas: Sequence[Area]) -> Iterator[Layer[Any]]:
    def part(piece: AreaPiece) -> Part:
        cells = [cell for cell in piece.area.cells if cell.level == piece.level]
        data = {
            "paper": GridView(grid),
            "piece": piece,
            "title": described(piece.area),
            "rings": rings_of(ground_of_cells(grid, cells)),
            "corner": grid.centre(min(cells)),
            "paint": PAINTS[piece.area.kind],
        }
        return Part(piece.id, "map/area.html", data)

    pieces = [
        AreaPiece(f"area-{area.id}-{level}", area, level) for area in areas for level, _cells in _by_level(area.cells)
    ]
    yield Layer("areas", [each for each in pieces if each.level == GROUND], part, grid, is_svg=True)
    yield Layer("roof_areas", [each for each in pieces if each.level == ROOF], part, grid, is_svg=True)
    yield Layer("storey_areas", [each for each in pieces if each.level not in (GROUND, ROOF)], part, grid, is_svg=True)


def _by_level(cells: Collection[Position]) -> list[tuple[int, list[Position]]]:
    levels = sorted({cell.level for cell in cells})
    return [(level, [cell for cell in cells if cell.level == level]) for level in levels]
