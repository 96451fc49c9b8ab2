"""What is drawn over the map for one browser: a unit's reach, and a route."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache

import numpy as np

from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.geometry.movement.paths import Route
from skirmish.geometry.rays import as_spots
from skirmish.geometry.shapes import Points

# Keeps a corner that falls just between two roundings from going one way for one cell, and the other for the next.
ROUNDING_NUDGE = 1e-8
STRAIGHT_M = 0.001


def reach_outlines(grid: Grid, reach: Set[Position], tokens: Iterable[Position]) -> dict[int, tuple[Points, ...]]:
    """The outline of a unit's reach on each level.

    A token in the midst of the reach leaves no hole in it, which would only be clutter.
    """
    cols, rows = {each.col for each in reach}, {each.row for each in reach}
    near = (each for each in tokens if each.col in cols and each.row in rows)
    reach = {*reach, *(each for each in near if sum(cell in reach for cell in grid.neighbours(each)) > 4)}
    levels = sorted({position.level for position in reach})
    return {level: _outline(grid, frozenset(each for each in reach if each.level == level)) for level in levels}


@lru_cache(8)  # The acting unit's card is made for each viewer who may move it.
def _outline(grid: Grid, cells: frozenset[Position]) -> tuple[Points, ...]:
    return tuple(_rings(_border(grid, cells)))


def _border(grid: Grid, cells: Iterable[Position]) -> list[list[complex]]:
    """The sides that no two of the cells share, each from one corner to the next. A corner is x + yj."""
    cols, rows, _levels = np.array(list(zip(*cells, strict=True)))
    shape = as_spots(np.subtract(grid.corners(Position(0, 0)), grid.centre(Position(0, 0))) + ROUNDING_NUDGE)
    # Rounding makes neighbours share their corners exactly.
    corners = np.round(grid.centres(cols, rows)[:, None] + shape, 4)
    sides = np.stack([np.roll(corners, 1, axis=1).ravel(), corners.ravel()], axis=1)
    _middles, first, counts = np.unique(sides.mean(axis=1), return_index=True, return_counts=True)
    return list(sides[first[counts == 1]].tolist())


def _rings(sides: Iterable[Sequence[complex]]) -> Iterator[Points]:
    """The sides joined end to end, with no corner where they run straight on."""
    ends = defaultdict(list)
    for start, end in sides:
        ends[start].append(end)
    for start, onward in ends.items():
        while onward:
            ring = [onward.pop()]
            while ring[-1] != start:
                ring.append(ends[ring[-1]].pop())
            bends = zip([start, *ring[:-1]], ring, [*ring[1:], ring[0]], strict=True)
            yield tuple((at.real, at.imag) for a, at, b in bends if abs(a + b - 2 * at) > STRAIGHT_M)


def body_outline(grid: Grid, anchor: Position, size: int) -> Points:
    return grid.corners(anchor) if size == 1 else next(_rings(_border(grid, grid.body(anchor, size))))


def route_drawing(grid: Grid, route: Route, size: int = 1) -> dict[str, object]:
    """A line for each stretch on one level. The ground and the roofs show together, and count as one."""
    legs = [(_shown_on(route.start), [grid.middle(route.start, size)])]
    for step in route.steps:
        middle = grid.middle(step.to, size)
        legs[-1][1].extend([step.via, middle] if step.via else [middle])
        if _shown_on(step.to) != legs[-1][0]:
            legs.append((_shown_on(step.to), [middle]))
    return {"legs": legs, "end": body_outline(grid, route.end, size)}


def _shown_on(position: Position) -> int:
    return GROUND if position.level == ROOF else position.level
