"""Some cells taken together: the ground that they cover, and their middle."""

import math
from collections.abc import Collection

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.shapes import Point


def ground_of_cells(grid: Grid, cells: Collection[Position]) -> BaseGeometry:
    """Some cells as one area, as seen from above."""
    corners = np.array([grid.corners(cell) for cell in cells]).round(3)
    return shapely.union_all(shapely.polygons(corners), grid_size=0.001).simplify(0.002)


def middle_cell(grid: Grid, cells: Collection[Position]) -> Position:
    middle: Point = tuple(np.mean([grid.centre(cell) for cell in cells], axis=0))
    return min(cells, key=lambda cell: round(math.dist(grid.centre(cell), middle), 6))
