"""What is drawn over the map for one browser: a unit's reach, and a route."""

from collections.abc import Iterable, Set

import numpy as np
import shapely

from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.movement.paths import Route
from skirmish.geometry.shapes import Points, rings_of

# Keeps a corner that falls just between two roundings from going one way for one cell, and the other for the next.
ROUNDING_NUDGE = 1e-8


def reach_outlines(grid: Grid, reach: Set[Position], tokens: Iterable[Position]) -> dict[int, tuple[Points, ...]]:
    """The outline of a unit's reach on each level.

    A token in the midst of the reach leaves no hole in it, which would only be clutter.
    """
    cols, rows = {each.col for each in reach}, {each.row for each in reach}
    near = (each for each in tokens if each.col in cols and each.row in rows)
    reach = {*reach, *(each for each in near if sum(cell in reach for cell in grid.neighbours(each)) > 4)}
    corners = np.subtract(grid.corners(Position(0, 0)), grid.centre(Position(0, 0)))
    outlines = {}
    for level in sorted({position.level for position in reach}):
        centres = np.array([grid.centre(each) for each in reach if each.level == level])
        # Rounding makes neighbours share their corners exactly, which the fast union needs.
        cells = shapely.polygons(np.round(centres[:, None] + corners + ROUNDING_NUDGE, 4))
        outlines[level] = rings_of(shapely.coverage_union_all(cells).simplify(0.001))
    return outlines


def route_drawing(grid: Grid, route: Route) -> dict[str, object]:
    line = [grid.centre(route.start)]
    for step in route.steps:
        line += [step.via, grid.centre(step.to)] if step.via else [grid.centre(step.to)]
    return {"line": line, "end": grid.corners(route.end)}
