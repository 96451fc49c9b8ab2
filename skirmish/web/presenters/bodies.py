"""How a large unit's token fills its body."""

from functools import lru_cache
from typing import NamedTuple

from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.shapes import Point, Points
from skirmish.web.presenters.overlays import body_outline

# Far enough from the map's edges for any body.
ANCHOR = Position(4, 4)


class BodyView(NamedTuple):
    """A body that is `across` cells wide. `middle` is measured from its anchor's centre, and `outline` from that."""

    across: int
    middle: Point
    outline: Points


@lru_cache(maxsize=64)
def body_view(grid: Grid, size: int) -> BodyView | None:
    """None for a unit of one cell."""
    if size == 1:
        return None
    (x, y), (anchor_x, anchor_y) = grid.middle(ANCHOR, size), grid.centre(ANCHOR)
    outline = body_outline(grid, ANCHOR, size)
    return BodyView(
        across=sum(cell.row == ANCHOR.row for cell in grid.body(ANCHOR, size)),
        middle=(x - anchor_x, y - anchor_y),
        outline=tuple((corner_x - x, corner_y - y) for corner_x, corner_y in outline),
    )
