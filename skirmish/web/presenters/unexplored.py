"""Unexplored ground: a black sheet over each level, with holes where it is known. The GM's is faint."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.grid import GROUND, ROOF, Grid
from skirmish.geometry.levels import is_upstairs
from skirmish.geometry.rooms import Block
from skirmish.geometry.shapes import Points, rectangle, rings_of
from skirmish.rules.records.plan import Building, Floor
from skirmish.rules.visibility.explored_ground import Areas
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import Fragment
from skirmish.web.rendering.frames import Layer, Part, Section

# One block of known ground: whose it is, its level and place, and its area.
Hole = tuple[str, tuple[int, Block], BaseGeometry]


def unexplored_sections(perspective: Perspective) -> list[Section]:
    grid, plan, areas = perspective.setting.grid, perspective.plan, perspective.explored_areas
    if areas is None:
        return [Section(_holes, {}), Section(_sheet, None, (), False), Section(_storey_sheets, grid, (), (), ())]
    is_gm = perspective.is_gm
    return [
        Section(_holes, areas),
        Section(_sheet, grid, () if is_gm else list(areas.values()), is_gm),
        Section(_storey_sheets, grid, plan.floors, plan.buildings, plan.fragments),
    ]


def _extent(areas: Sequence[Areas]) -> Points | None:
    """The corners of the box round all known ground, which the camera fits."""
    if not len(every := np.fromiter((area for each in areas for area in each.values()), dtype=object)):
        return None
    left, top, right, bottom = shapely.total_bounds(every).round().tolist()
    return (left, top), (right, bottom)


def _holes(areas: Mapping[str, Areas]) -> Iterator[Layer[Any]]:
    def part(hole: Hole) -> Part:
        whose, (level, (across, down)), area = hole
        data = {"level": level, "rings": rings_of(area)}
        return Part(f"explored-{whose}-{level}-{across}-{down}", "map/explored.html", data)

    holes = [(whose, place, area) for whose, each in areas.items() for place, area in each.items()]
    for name, is_ground in (("explored", True), ("storey_explored", False)):
        shown = [hole for hole in holes if (hole[1][0] == GROUND) == is_ground]
        yield Layer(name, shown, part, key=itemgetter(0, 1), is_svg=True, is_translated=False)


def _sheet(grid: Grid | None, fitted: Sequence[Areas], is_faint: bool) -> Iterator[Layer[Any]]:
    data = {"size": grid and grid.size_m, "extent": _extent(fitted), "is_faint": is_faint}
    yield Layer("unexplored", [Part("unexplored-sheet", "map/unexplored.html", data)] if grid else [], is_svg=True)


def _storey_sheets(
    grid: Grid, floors: Sequence[Floor], buildings: Sequence[Building], fragments: Sequence[Fragment]
) -> Iterator[Layer[Any]]:
    """A cellar's covers the map. Upstairs the street still shows, so it covers only the houses with a known floor."""

    def outlines(level: int) -> list[Points]:
        if not is_upstairs(level):
            return [rectangle(0, 0, *grid.size_m)]
        own = [floor.points for floor in floors if floor.level == level]
        houses = [each.points for each in buildings] + [each.points for each in fragments]
        under = shapely.STRtree([shapely.Polygon(each) for each in houses])
        found = under.query([shapely.Polygon(each).buffer(-0.1) for each in own], "intersects")[1]
        return [*own, *(houses[index] for index in sorted(set(found.tolist())))]

    parts = [
        Part(f"unexplored-{level}", "map/storey_unexplored.html", {"level": level, "outlines": outlines(level)})
        for level in sorted(set(map(attrgetter("level"), floors)) - {ROOF})
    ]
    yield Layer("storey_unexplored", parts, is_svg=True)
