"""What is drawn over the map for one browser: a unit's reach, and a route."""

from collections.abc import Iterable, Set

import shapely

from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.paths import Route
from skirmish.geometry.shapes import Points, rings_of


def reach_outlines(grid: Grid, reach: Set[Position], tokens: Iterable[Position]) -> dict[int, tuple[Points, ...]]:
    """By level. A token in the midst of the reach leaves no hole in it, which would only be clutter."""
    reach = {*reach, *(each for each in tokens if sum(near in reach for near in grid.neighbours(each)) > 4)}
    outlines = {}
    for level in sorted({position.level for position in reach}):
        # Rounding makes neighbours share their corners exactly, which the fast union needs.
        cells = [[(round(x, 4), round(y, 4)) for x, y in grid.corners(each)] for each in reach if each.level == level]
        outlines[level] = rings_of(shapely.coverage_union_all(shapely.polygons(cells)).simplify(0.001))
    return outlines


def route_drawing(grid: Grid, route: Route) -> dict[str, object]:
    line = [grid.centre(route.start)]
    for step in route.steps:
        line += [step.via, grid.centre(step.to)] if step.via else [grid.centre(step.to)]
    return {"line": line, "end": grid.corners(route.end)}
