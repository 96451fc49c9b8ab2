"""The plan as a drawing that stands alone, and cut into pages at true scale."""

import math
import re
from dataclasses import dataclass

from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.shapes import Point
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.presenters.plan import GridView, plan_layers
from skirmish.web.presenters.tokens import initials
from skirmish.web.rendering.frames import Frame

# print.css has the same sizes. The margin here leaves room for the frame: a page that overflowed would be shrunk.
PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN_MM, CAPTION_MM = 10.6, 7
MAX_PAGES = 200
# The ground and the grid are drawn apart: a PDF turns the screen's pattern into a blurred picture.
LAYERS_LEFT_OUT = ("ground", "grid")
# What XML 1.0 allows nowhere, not even escaped.
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Area:
    """A rectangle of the map, in metres."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Tile:
    """The piece of the map that one page shows."""

    name: str
    area: Area
    size_mm: Point

    @property
    def middle(self) -> Point:
        return self.area.x + self.area.width / 2, self.area.y + self.area.height / 2


def pitch_m(grid: Grid) -> Point:
    """The distance from one column to the next, and from one row to the next."""
    return grid.cell_m, grid.centre(Position(0, 1))[1] - grid.centre(Position(0, 0))[1]


def area_of(grid: Grid, cols: range, rows: range) -> Area:
    """The least area that holds these cells whole."""
    (across, down), (width, height) = pitch_m(grid), grid.size_m
    overhang = width - grid.cols * across, height - grid.rows * down
    return Area(
        cols.start * across, rows.start * down, len(cols) * across + overhang[0], len(rows) * down + overhang[1]
    )


class Tiling:
    """Pages of whole columns and rows, upright or sideways, whichever takes fewer."""

    def __init__(self, grid: Grid, area: Area, paper: str, cell_mm: float) -> None:
        self.area, self.mm_per_m, self._pitch = area, cell_mm / grid.cell_m, pitch_m(grid)
        short, long = PAPERS_MM[paper]
        upright, sideways = self._page_m(short, long), self._page_m(long, short)
        self.is_sideways = math.prod(self._counts(sideways)) < math.prod(self._counts(upright))
        self._page = sideways if self.is_sideways else upright
        self.across, self.down = self._counts(self._page)
        self.count = self.across * self.down

    @property
    def tiles(self) -> list[Tile]:
        return [self._tile(col, row) for row in range(self.down) for col in range(self.across)]

    @property
    def lettering(self) -> float:
        """The scale of the pages' names on the key."""
        return min(self._page) / 110

    def _page_m(self, width_mm: float, height_mm: float) -> Point:
        room = width_mm - 2 * MARGIN_MM, height_mm - 2 * MARGIN_MM - CAPTION_MM
        width, height = (mm // (pitch * self.mm_per_m) * pitch for mm, pitch in zip(room, self._pitch, strict=True))
        return width, height

    def _counts(self, page: Point) -> tuple[int, int]:
        return math.ceil(round(self.area.width / page[0], 6)), math.ceil(round(self.area.height / page[1], 6))

    def _tile(self, col: int, row: int) -> Tile:
        (width, height), whole = self._page, self.area
        x, y = col * width, row * height
        area = Area(whole.x + x, whole.y + y, min(width, whole.width - x), min(height, whole.height - y))
        return Tile(f"{row + 1}–{col + 1}", area, (area.width * self.mm_per_m, area.height * self.mm_per_m))


def drawing(battle_id: str, perspective: Perspective, *, with_units: bool) -> dict[str, object]:
    """The context of `print/plan.svg`."""
    grid = perspective.setting.grid
    layers = [each for each in plan_layers(battle_id, perspective, is_plain=True) if each.name not in LAYERS_LEFT_OUT]
    units = sorted(perspective.units.values(), key=lambda unit: bool(unit.carrier)) if with_units else []
    origin = grid.centre(Position(0, 0))
    centres = (grid.centre(Position(0, row)) for row in range(grid.rows))
    return {
        "paper": GridView(grid),
        "layers": Frame(layers).html,
        "first_row": [grid.corners(Position(col, 0)) for col in range(grid.cols)],
        "row_offsets": [(x - origin[0], y - origin[1]) for x, y in centres],
        "tokens": [(unit, initials(unit.name)) for unit in units],
    }


def notes_for_key(perspective: Perspective) -> list[str]:
    """The GM's notes, in the order a person counts: room 2 before room 10."""

    def order(note: str) -> list[str | int]:
        parts = re.split(r"([0-9]+)", note.casefold())
        return [int(part) if index % 2 else part for index, part in enumerate(parts)]

    return sorted((label.text for label in perspective.plan.labels if label.secret), key=order)


def well_formed(document: str) -> str:
    """The document with a replacement mark for each character that XML forbids."""
    return NOT_XML.sub("\N{REPLACEMENT CHARACTER}", document)
