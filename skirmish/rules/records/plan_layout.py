"""The plan's records as plain shapes, each at its height."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from skirmish.geometry.foundations import Foundations
from skirmish.geometry.grid import GROUND, Grid
from skirmish.geometry.ground import Patch
from skirmish.geometry.layout import Barrier, Contents, Flight, Layout, Slab
from skirmish.geometry.levels import is_cellar
from skirmish.geometry.shapes import Point, between
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.paint_order import paint_order
from skirmish.rules.records.plan import Building, Floor, Host, Ladder, Opening, Prop, Stairs, Terrain, Wall
from skirmish.rules.records.storeys import elevations_m

R = TypeVar("R", bound=Record)
Records = Mapping[type[Record], Mapping[str, Any]]
# The heights of the boards and of the ceiling, by the id of a building or a floor.
Heights = Mapping[str, tuple[float, float]]


def layout_of(records: Records) -> Layout:
    grid, heights = _all(records, Battle)[0].grid, _heights(records)
    roofs = list(_roofs(records, heights))
    floors = [_slab(each, *heights[each.id]) for each in _all(records, Floor) if each.id in heights]
    foundations = Foundations(roofs, floors)
    hosts: dict[str, Host] = {**records[Building], **records[Floor], **records[Wall]}
    levels = {each.level for kind in (Terrain, Prop) for each in records[kind].values()}
    return Layout(
        grid=grid,
        walls=[wall for _, host in sorted(hosts.items()) for wall in _walls(host, heights, foundations)],
        # A secret door is left out: until it is revealed it is a wall, for paths and sight alike.
        openings=[
            _opening(each, hosts[each.host], heights, foundations)
            for each in _all(records, Opening)
            if each.state != "secret"
        ],
        roofs=roofs,
        floors=floors,
        flights=[flight_of(each, grid) for each in _all(records, Stairs)],
        **_contents(records, grid, GROUND)._asdict(),
        elsewhere={level: _contents(records, grid, level) for level in levels - {GROUND}},
    )


def flight_of(stairs: Stairs, grid: Grid) -> Flight:
    return Flight(*stairs.ends(grid), is_ladder=stairs.kind == "ladder")


def _all(records: Records, kind: type[R]) -> list[R]:
    return [record for _, record in sorted(records[kind].items())]


def _heights(records: Records) -> Heights:
    floors: dict[str, list[Floor]] = defaultdict(list)
    for floor in _all(records, Floor):
        floors[floor.building].append(floor)
    heights = {}
    for building in records[Building].values():
        heights[building.id] = 0.0, building.roof_height_m
        if own := floors.get(building.id):
            boards = elevations_m(building, own)
            for floor in own:
                # Adding a cellar's height to its depth could miss the floor above it by a rounding error.
                above = [each for each in (0.0, *boards.values()) if each > boards[floor.id]]
                heights[floor.id] = boards[floor.id], min(above, default=boards[floor.id] + floor.height_m)
    return heights


def _slab(floor: Floor, boards_m: float, ceiling_m: float) -> Slab:
    is_covered = floor.roofed or is_cellar(floor.level)
    return Slab(floor.building, floor.points, boards_m, (), floor.level, ceiling_m if is_covered else math.inf)


def _roofs(records: Records, heights: Heights) -> Iterator[Slab]:
    """A building's ladders go with the first of its roofs."""
    ladders: dict[str, list[Point]] = defaultdict(list)
    for ladder in _all(records, Ladder):
        ladders[ladder.building].append(ladder.points[0])
    storeys: list[Building | Floor] = [*_all(records, Building), *_all(records, Floor)]
    for each in storeys:
        if each.roofed and not is_cellar(each.level) and each.id in heights:
            building = each.building if isinstance(each, Floor) else each.id
            yield Slab(building, each.points, heights[each.id][1], tuple(ladders.pop(building, ())))


def _walls(host: Host, heights: Heights, foundations: Foundations) -> Sequence[Barrier]:
    if isinstance(host, Wall):
        standing = (foundations.stand(edge, host.height_m, host.level) for edge in host.edges)
        return [stretch for wall in standing for stretch in foundations.under_floors(wall)]
    if isinstance(host, Floor) and not (host.walled and host.id in heights):
        return []
    base_m, top_m = heights[host.id]
    return [Barrier(a, b, top_m, "", False, base_m, host.level) for a, b in host.edges]


def _opening(opening: Opening, host: Host, heights: Heights, foundations: Foundations) -> Barrier:
    """One in the outline of a floor with no walls has no height."""
    a, b = opening.span(host)
    if isinstance(host, Wall):
        wall = foundations.stand(
            (host.points[opening.edge], host.points[(opening.edge + 1) % len(host.points)]), host.height_m, host.level
        )
        base_m, top_m = wall.base_m, foundations.top_at(wall, between(a, b, 0.5))
    else:
        base_m, top_m = heights.get(host.id, (0.0, 0.0))
        top_m = base_m if isinstance(host, Floor) and not host.walled else top_m
    return Barrier(a, b, top_m, opening.id, opening.kind == "window", base_m, host.level)


def _contents(records: Records, grid: Grid, level: int) -> Contents:
    buildings = _all(records, Building) if level == GROUND else []
    outdoors, indoors, smoke = paint_order([each for each in _all(records, Terrain) if each.level == level], buildings)
    floors = [Patch(each.points) for each in buildings] if outdoors else []
    props = (each for each in records[Prop].values() if each.blocks and each.level == level)
    return Contents(
        ground=[*map(_patch, outdoors), *floors, *map(_patch, indoors)],
        smoke=[each.points for each in smoke],
        blocked_spots=tuple(map(grid.centre, sorted({cell for prop in props for cell in prop.cells(grid)}))),
    )


def _patch(terrain: Terrain) -> Patch:
    return Patch(
        terrain.points,
        is_slow=terrain.kind in ("rough", "water", "woods"),
        is_impassable=terrain.kind == "impassable",
        is_screen=terrain.kind == "woods",
    )
