"""The outline of a unit's reach."""

from skirmish.geometry.grid import GROUND, HexGrid, Position
from skirmish.web.presenters.overlays import reach_outlines


def test_hexes_whose_corners_lie_on_a_rounding_tie_still_make_one_outline():
    cells = {Position(col, row) for col in range(12) for row in range(10)}
    assert len(reach_outlines(HexGrid(12, 10, 0.6501), cells, [])[GROUND]) == 1
