"""Deployment zones for sides that the GM has drawn none for, and places to stand in a zone."""

from collections.abc import Iterator
from math import dist

from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.geometry.shapes import Point, Points, encloses, inner_point, rectangle
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Zone
from skirmish.rules.records.state import State

ZONE_DEPTH = 0.15
SEARCH_CELLS = 20


def edge_strips(grid: Grid) -> tuple[Points, ...]:
    """West, east, north and south, with no overlap."""
    width, height = grid.size_m
    across, down = (max(1, round(cells * ZONE_DEPTH)) * grid.cell_m for cells in (grid.cols, grid.rows))
    return (
        rectangle(0, 0, across, height),
        rectangle(width - across, 0, width, height),
        rectangle(across, 0, width - across, down),
        rectangle(across, height - down, width - across, height),
    )


def zone_of(state: State, side: str) -> Zone | None:
    return next((zone for _id, zone in sorted(state.all(Zone).items()) if zone.side == side), None)


def is_in_zone(state: State, unit: Unit) -> bool:
    """Whether all of a unit is within its side's zones on its level. A zone on the ground takes in the roofs."""
    levels = (unit.level, GROUND) if unit.level == ROOF else (unit.level,)
    zones = [zone for zone in state.all(Zone).values() if zone.side == unit.side and zone.level in levels]
    centres = map(state.field.grid.centre, state.cells_of(unit))
    return all(any(encloses(zone.points, centre) for zone in zones) for centre in centres)


def spare_strip(state: State, side: str, near: Point) -> Points:
    """The nearest edge of the map, of those with open ground and no other side on them if there are any."""
    grid = state.field.grid
    rivals = [inner_point(zone.points) for zone in state.all(Zone).values()]
    rivals += [state.middle_of(unit) for unit in state.fielded if unit.side != side and not unit.hidden]

    def drawbacks(strip: Points) -> tuple[bool, bool, float]:
        is_full = next(open_ground(state, strip), None) is None
        return is_full, any(encloses(strip, each) for each in rivals), dist(inner_point(strip), near)

    return min(edge_strips(grid), key=drawbacks)


def open_ground(state: State, outline: Points) -> Iterator[Position]:
    """The free cells out of doors within an outline, from its middle outward."""
    field = state.field
    return (
        cell
        for cell in field.grid.around(inner_point(outline), SEARCH_CELLS)
        if cell not in state.occupants
        and encloses(outline, field.grid.centre(cell))
        and field.steps.can_stand(cell)
        and not field.obstacles.roofs_over(cell)
    )
