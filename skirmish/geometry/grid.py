"""Square and hex grids, and positions on them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry.shapes import Point, Points, rectangle

# A level is a name and not a height: the floors upstairs are 2, 3 and so on, and the cellars -1, -2 and so on.
GROUND = 0
ROOF = 1
# A body of any greater size covers the same 19 hexes.
LARGEST_ON_HEXES = 3

# What a diagonal step on squares counts as: its true length, one square, or one and two squares by turns.
Diagonals = Literal["true", "equal", "alternating"]


class Position(NamedTuple):
    """A cell, and a level in it: the ground, a roof, a floor upstairs or a cellar."""

    col: int
    row: int
    level: int = GROUND

    def on(self, level: int) -> "Position":
        return Position(self.col, self.row, level)


@dataclass(frozen=True)
class Grid(ABC):
    """The map's cells. Nearest neighbours are `cell_m` apart, centre to centre."""

    cols: int
    rows: int
    cell_m: float

    @property
    @abstractmethod
    def size_m(self) -> Point: ...

    @abstractmethod
    def centre(self, cell: Position) -> Point: ...

    @abstractmethod
    def corners(self, cell: Position) -> Points: ...

    @abstractmethod
    def cell_at(self, point: Point) -> Position:
        """The cell under a point, which may be off the map."""

    @abstractmethod
    def offsets(self, row: int) -> tuple[tuple[int, int], ...]:
        """From a cell of this row to each of its neighbours."""

    @abstractmethod
    def body(self, anchor: Position, size: int) -> tuple[Position, ...]:
        """The cells that a unit of some size covers, always in the same order. Some may be off the map."""

    @abstractmethod
    def anchors_over(self, cell: Position, size: int) -> tuple[Position, ...]:
        """The anchors of all the bodies of some size that cover a cell."""

    @abstractmethod
    def middle(self, anchor: Position, size: int) -> Point:
        """The centre of a body."""

    def middle_of(self, cells: Sequence[Position]) -> Point:
        if len(cells) == 1:
            return self.centre(cells[0])
        xs, ys = zip(*map(self.centre, cells), strict=True)
        return fmean(xs), fmean(ys)

    def flanks(self, a: Position, b: Position) -> tuple[Position, ...]:
        """The cells whose corners a step between two neighbours brushes."""
        return ()

    def holds(self, cell: Position) -> bool:
        return 0 <= cell.col < self.cols and 0 <= cell.row < self.rows

    def on_edge(self, cell: Position) -> bool:
        return cell.col in (0, self.cols - 1) or cell.row in (0, self.rows - 1)

    def neighbours(self, cell: Position) -> list[Position]:
        around = (Position(cell.col + dc, cell.row + dr, cell.level) for dc, dr in self.offsets(cell.row))
        return [neighbour for neighbour in around if self.holds(neighbour)]

    def distance_m(self, a: Position, b: Position) -> float:
        return math.dist(self.centre(a), self.centre(b))

    def distance_from(self, a: Position) -> Callable[[Position], float]:
        point, centre = self.centre(a), self.centre
        return lambda b: math.dist(point, centre(b))

    def centres(self, cols: NDArray[np.intp], rows: NDArray[np.intp]) -> NDArray[np.complex128]:
        """The centres of many cells at once, each as x + yj."""
        cells: Any = Position._make((cols, rows, GROUND))
        x, y = self.centre(cells)
        return np.asarray(x + 1j * y)

    def around(self, point: Point, radius: int) -> Iterator[Position]:
        """The ground cells within `radius` columns and rows of a point, nearest first."""
        col, row, _ = self.cell_at(point)
        cols = np.arange(max(0, col - radius), min(self.cols, col + radius + 1))
        rows = np.arange(max(0, row - radius), min(self.rows, row + radius + 1))
        away_m = np.abs(self.centres(cols[:, None], rows) - complex(*point)).round(6)
        left, top, height = max(0, col - radius), max(0, row - radius), len(rows)
        nearest_first = away_m.argsort(axis=None, kind="stable").tolist()
        return (Position(left + index // height, top + index % height) for index in nearest_first)


class SquareGrid(Grid):
    """Square cells, each with eight neighbours."""

    @property
    def size_m(self) -> Point:
        return self.cols * self.cell_m, self.rows * self.cell_m

    def centre(self, cell: Position) -> Point:
        return (cell.col + 0.5) * self.cell_m, (cell.row + 0.5) * self.cell_m

    def corners(self, cell: Position) -> Points:
        size = self.cell_m
        return rectangle(cell.col * size, cell.row * size, (cell.col + 1) * size, (cell.row + 1) * size)

    def cell_at(self, point: Point) -> Position:
        return Position(math.floor(point[0] / self.cell_m), math.floor(point[1] / self.cell_m))

    def offsets(self, row: int) -> tuple[tuple[int, int], ...]:
        return (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)

    def body(self, anchor: Position, size: int) -> tuple[Position, ...]:
        col, row, level = anchor
        return tuple([Position(col + cols, row + rows, level) for rows in range(size) for cols in range(size)])

    def anchors_over(self, cell: Position, size: int) -> tuple[Position, ...]:
        return self.body(Position(cell.col - size + 1, cell.row - size + 1, cell.level), size)

    def middle(self, anchor: Position, size: int) -> Point:
        return (anchor.col + size / 2) * self.cell_m, (anchor.row + size / 2) * self.cell_m

    def flanks(self, a: Position, b: Position) -> tuple[Position, ...]:
        if a.col == b.col or a.row == b.row:
            return ()
        return Position(a.col, b.row, a.level), Position(b.col, a.row, a.level)


class HexGrid(Grid):
    """Pointy-topped hexes; odd rows are shifted half a cell to the right."""

    @property
    def radius_m(self) -> float:
        return self.cell_m / math.sqrt(3)

    @property
    def size_m(self) -> Point:
        return (self.cols + 0.5) * self.cell_m, (1.5 * self.rows + 0.5) * self.radius_m

    def centre(self, cell: Position) -> Point:
        return (cell.col + 0.5 + cell.row % 2 / 2) * self.cell_m, (1 + 1.5 * cell.row) * self.radius_m

    def corners(self, cell: Position) -> Points:
        x, y = self.centre(cell)
        angles = (math.radians(30 + 60 * corner) for corner in range(6))
        return tuple((x + self.radius_m * math.cos(angle), y + self.radius_m * math.sin(angle)) for angle in angles)

    def cell_at(self, point: Point) -> Position:
        above = math.floor((point[1] / self.radius_m - 1) / 1.5)
        candidates = (Position(math.floor(point[0] / self.cell_m - row % 2 / 2), row) for row in (above, above + 1))
        return min(candidates, key=lambda cell: math.dist(self.centre(cell), point))

    def offsets(self, row: int) -> tuple[tuple[int, int], ...]:
        """Clockwise from the east."""
        shift = row % 2
        return (1, 0), (shift, 1), (shift - 1, 1), (-1, 0), (shift - 1, -1), (shift, -1)

    def body(self, anchor: Position, size: int) -> tuple[Position, ...]:
        (col, row, level), rings = anchor, min(size, LARGEST_ON_HEXES) - 1
        return tuple(
            Position(col + across + (row + down) // 2 - row // 2, row + down, level)
            for down in range(-rings, rings + 1)
            for across in range(max(-rings, -rings - down), min(rings, rings - down) + 1)
        )

    def anchors_over(self, cell: Position, size: int) -> tuple[Position, ...]:
        return self.body(cell, size)

    def middle(self, anchor: Position, size: int) -> Point:
        return self.centre(anchor)
