import random

import pytest
import shapely

from skirmish.geometry.grid import HexGrid, Position, SquareGrid


@pytest.mark.parametrize("row", [4, 5])
def test_all_six_hex_neighbours_are_one_cell_away(row):
    grid = HexGrid(10, 10, 0.9144)
    cell = Position(4, row)
    assert [grid.distance_m(cell, each) for each in grid.neighbours(cell)] == pytest.approx([0.9144] * 6)
    assert len(set(grid.neighbours(cell))) == 6


def test_a_corner_square_has_three_neighbours():
    assert set(SquareGrid(5, 5, 1).neighbours(Position(0, 0))) == {(1, 0, 0), (0, 1, 0), (1, 1, 0)}


@pytest.mark.parametrize("kind", [SquareGrid, HexGrid])
def test_the_cell_under_a_point_contains_it(kind):
    grid, rng = kind(10, 10, 1.5), random.Random(1)
    for _ in range(300):
        point = rng.uniform(0, 14), rng.uniform(0, 12)
        assert shapely.Polygon(grid.corners(grid.cell_at(point))).distance(shapely.Point(point)) < 1e-9
