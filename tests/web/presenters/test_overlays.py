"""The outline of a unit's reach."""

import random

import pytest

from skirmish.geometry.grid import GROUND, HexGrid, Position, SquareGrid
from skirmish.geometry.shapes import encloses
from skirmish.web.presenters.overlays import reach_outlines


def test_hexes_whose_corners_lie_on_a_rounding_tie_still_make_one_outline():
    cells = {Position(col, row) for col in range(12) for row in range(10)}
    assert len(reach_outlines(HexGrid(12, 10, 0.6501), cells, [])[GROUND]) == 1


def test_a_block_of_squares_has_four_corners():
    cells = {Position(col, row) for col in (1, 2, 3) for row in (0, 1)}
    (ring,) = reach_outlines(SquareGrid(5, 5, 2), cells, [])[GROUND]
    assert sorted(ring) == [(2, 0), (2, 4), (8, 0), (8, 4)]


@pytest.mark.parametrize("grid", [SquareGrid(12, 10, 1.524), HexGrid(12, 10, 0.6501)])
def test_a_ragged_reach_is_outlined_with_its_holes_and_islands(grid):
    everywhere = [Position(col, row) for col in range(12) for row in range(10)]
    cells = set(random.Random(1).sample(everywhere, 80))
    rings = reach_outlines(grid, cells, [])[GROUND]
    assert {cell for cell in everywhere if sum(encloses(ring, grid.centre(cell)) for ring in rings) % 2} == cells
