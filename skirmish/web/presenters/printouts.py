"""The plan at true scale, cut into pages or in one file."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.shapes import Point
from skirmish.rules.records.plan import Floor

# print.css has the same sizes. The margin here leaves room for the frame: a page that overflowed would be shrunk.
PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN_MM, CAPTION_MM = 10.6, 7
MAX_PAGES = 200
# A floor that only touches a page is not on it.
SLIVER_M = 0.01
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

    def places(self, floors: Sequence[Floor] = ()) -> list[tuple[int, int]]:
        """The column and row of each page, or of each that has a piece of these floors on it."""
        rows, cols = np.divmod(np.arange(self.across * self.down), self.across)
        if floors:
            (width, height), whole = self._page, self.area
            left, top = whole.x + cols * width, whole.y + rows * height
            right, bottom = (
                np.minimum(left + width, whole.x + whole.width),
                np.minimum(top + height, whole.y + whole.height),
            )
            pages = shapely.box(left + SLIVER_M, top + SLIVER_M, right - SLIVER_M, bottom - SLIVER_M)
            outlines = shapely.STRtree([shapely.Polygon(floor.points) for floor in floors])
            used = np.unique(outlines.query(pages, "intersects")[0])
            rows, cols = rows[used], cols[used]
        return list(zip(cols.tolist(), rows.tolist(), strict=True))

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

    def tile(self, col: int, row: int) -> Tile:
        (width, height), whole = self._page, self.area
        x, y = col * width, row * height
        area = Area(whole.x + x, whole.y + y, min(width, whole.width - x), min(height, whole.height - y))
        return Tile(f"{row + 1}–{col + 1}", area, (area.width * self.mm_per_m, area.height * self.mm_per_m))


def stacked(area: Area, count: int, grid: Grid) -> tuple[Area, list[Area]]:
    """The area that holds some drawings of an area, one below another, and the place of each. Several get captions."""
    caption_m = 2 * grid.cell_m if count > 1 else 0
    step_m = area.height + caption_m
    places = [replace(area, y=area.y + caption_m + index * step_m) for index in range(count)]
    return replace(area, height=count * step_m), places


def well_formed(document: str) -> str:
    """The document with a replacement mark for each character that XML forbids."""
    return NOT_XML.sub("\N{REPLACEMENT CHARACTER}", document)
