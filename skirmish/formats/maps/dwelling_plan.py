"""Draws a house from Watabou's Dwellings on a grid: its floors, walls, doors, windows, stairs and room names."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.formats.files import bad_file
from skirmish.formats.maps.draft import Caption, Draft
from skirmish.formats.maps.dwelling_file import GapKind, House, Square, Storey
from skirmish.geometry.areas import MILLIMETRE, lines_in, merged, points_of
from skirmish.geometry.grid import GROUND, Grid, Position
from skirmish.geometry.movement.steps import CLEARANCE_M
from skirmish.geometry.shapes import Point, Points, Segment, between, edges, polygons_in, turned
from skirmish.rules.records.floor_index import towards_ground
from skirmish.rules.records.plan import Building, Floor, Host, Opening, Stairs, Wall
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import _

STOREY_M = Floor.height_m
MAX_PARTS = 20
# Half the width, in squares, of the strip that makes one outline of a floor's separate parts.
NECK = 0.004


@dataclass(frozen=True)
class Site:
    """Where a house stands on a grid. `corner_m` is its top left once it has been turned clockwise by `degrees`."""

    house: House
    grid: Grid
    square_m: float
    corner_m: Point = (0, 0)
    degrees: int = 0

    @property
    def size_m(self) -> Point:
        across, down = self.house.size[::-1] if self.degrees % 180 else self.house.size
        return across * self.square_m, down * self.square_m

    @property
    def middle_m(self) -> Point:
        return self.corner_m[0] + self.size_m[0] / 2, self.corner_m[1] + self.size_m[1] / 2

    @property
    def outlines_m(self) -> list[Points]:
        """The ground that any of its floors lies over or under."""
        covered = area_of({square for storey in self.house.storeys for square in storey.room_at})
        return [self.points_m(_outline(part)) for part in polygons_in(covered)]

    @property
    def front_door_m(self) -> Point:
        return self.point_m(self.house.front_door.middle)

    def point_m(self, point: Point) -> Point:
        left, top, right, bottom = self.house.bounds
        x, y = turned((point[0] - (left + right) / 2, point[1] - (top + bottom) / 2), (0, 0), self.degrees)
        return round(self.middle_m[0] + x * self.square_m, 3), round(self.middle_m[1] + y * self.square_m, 3)

    def points_m(self, points: Iterable[Point]) -> Points:
        return tuple(map(self.point_m, points))

    def area_m(self, area: BaseGeometry) -> BaseGeometry:
        return merged(
            shapely.Polygon(
                self.points_m(points_of(part.exterior)), [self.points_m(points_of(ring)) for ring in part.interiors]
            )
            for part in polygons_in(area)
        )

    def cells_in(self, square: Square, toward: Point | None = None) -> list[Position]:
        """The grid's cells that lie in a square and clear of its sides, the nearest to a point first."""
        middle = square[0] + 0.5, square[1] + 0.5
        (x, y), reach_m = self.point_m(middle), self.square_m / 2 - CLEARANCE_M - 2 * MILLIMETRE
        near = self.grid.around(self.point_m(toward or middle), math.ceil(self.square_m / self.grid.cell_m))
        return [cell for cell in near if max(abs((at := self.grid.centre(cell))[0] - x), abs(at[1] - y)) < reach_m]


def area_of(squares: Iterable[Square]) -> BaseGeometry:
    return merged(shapely.box(x, y, x + 1, y + 1) for x, y in squares)


def add_house(draft: Draft, site: Site, name: str) -> None:
    draft.warnings += site.house.warnings
    buildings: dict[int, str] = {}
    for storey in sorted(site.house.storeys, key=lambda each: abs(each.number)):
        parts = _parts(storey)
        if storey.level == GROUND:
            outlines = _add_buildings(draft, site, parts, name)
        else:
            building = buildings[storey.level] = buildings.get(towards_ground(storey.level)) or _under(
                draft, site, storey
            )
            outlines = _add_floor(draft, site, parts, building, storey.level)
        _add_wells(draft, site, parts, storey.level)
        _add_walls(draft, site, storey, outlines)
        draft.captions += _room_names(site, storey)
    _add_stairs(draft, site)


def _parts(storey: Storey) -> list[shapely.Polygon]:
    """The largest first."""
    parts = sorted(polygons_in(area_of(storey.room_at)), key=lambda part: (-part.area, part.bounds))
    if len(parts) > MAX_PARTS:
        reason = _(
            "Level %(level)s is in more than the limit of %(limit)s parts.", level=storey.number, limit=MAX_PARTS
        )
        raise bad_file("limit", reason)
    return parts


def _under(draft: Draft, site: Site, storey: Storey) -> str:
    """The id of the building that shares the most ground with a storey."""
    area = site.area_m(area_of(storey.room_at))
    return max(draft.all(Building), key=lambda each: area.intersection(shapely.Polygon(each.points)).area).id


def _outline(part: shapely.Polygon) -> Points:
    return points_of(shapely.Polygon(part.exterior).normalize().simplify(0))[:-1]


def _add_buildings(draft: Draft, site: Site, parts: list[shapely.Polygon], name: str) -> list[tuple[Host, Points]]:
    """Each building comes with its outline in squares."""
    if len(parts) > 1:
        draft.warnings.append(_("The ground floor is in separate parts, and each became a building."))
    return [
        (draft.add(Building, points=site.points_m(each), name="" if index else name, roof_height_m=STOREY_M), each)
        for index, each in enumerate(map(_outline, parts))
    ]


def _add_floor(
    draft: Draft, site: Site, parts: list[shapely.Polygon], building: str, level: int
) -> list[tuple[Host, Points]]:
    """A floor has one outline. Separate parts are joined by a hair's breadth, and each gets walls of its own."""
    whole, rest = parts[0], parts[1:]
    while rest:
        nearest = min(rest, key=whole.distance)
        rest.remove(nearest)
        neck = shapely.shortest_line(whole, nearest).buffer(NECK, cap_style="square")
        whole = next(polygons_in(merged([whole, nearest, neck])))
    outline, is_one = _outline(whole), len(parts) == 1
    floor = draft.add(Floor, points=site.points_m(outline), building=building, level=level, walled=is_one)
    if not is_one:
        draft.warnings.append(
            _("%(level)s is in separate parts, joined by a strip too thin to walk on.", level=level_name(level))
        )
    return [(floor, outline)] if is_one else []


def _add_wells(draft: Draft, site: Site, parts: list[shapely.Polygon], level: int) -> None:
    """An outline has no holes, so a courtyard lies inside it. Only on the ground is there something to stand on."""
    wells = merged(shapely.Polygon(ring) for part in parts for ring in part.interiors).difference(merged(parts))
    if not wells.is_empty:
        note = _("%(level)s has a courtyard or well, which is walled but lies under the roof.", level=level_name(level))
        draft.warnings.append(note)
        if level != GROUND:
            draft.add_terrain("impassable", site.area_m(wells), level)


def _add_walls(draft: Draft, site: Site, storey: Storey, outlines: list[tuple[Host, Points]]) -> None:
    gaps = site.house.gaps[storey.level]
    places = {middle: place for host, outline in outlines for middle, place in _places(host, (*outline, outline[0]))}
    inner = storey.walls - places.keys()
    # A gap under two cells wide may have no step through it. A door always has.
    if site.square_m > 2 * site.grid.cell_m - MILLIMETRE:
        inner -= {middle for middle, kind in gaps.items() if kind == "doorway"}
    runs = shapely.line_merge(shapely.MultiLineString([_side(middle) for middle in sorted(inner)]))
    for line in (points_of(run.simplify(0)) for run in lines_in(runs)):
        wall = draft.add(Wall, points=site.points_m(line), level=storey.level, height_m=STOREY_M)
        places |= _places(wall, line)
    for middle, kind in gaps.items():
        if middle in places:
            draft.add(Opening, **places[middle], **_opening(kind, site.square_m))


def _side(middle: Point) -> Segment:
    x, y = middle
    return ((x, y - 0.5), (x, y + 0.5)) if x.is_integer() else ((x - 0.5, y), (x + 0.5, y))


def _places(host: Host, line: Points) -> Iterator[tuple[Point, dict[str, Any]]]:
    """The middle of each square's side along a host, and the fields of an opening there."""
    for index, (a, b) in enumerate(edges(line, closed=False)):
        length = round(math.dist(a, b))
        for along in ((step + 0.5) / length for step in range(length)):
            x, y = between(a, b, along)
            yield (round(x, 1), round(y, 1)), {"host": host.id, "edge": index, "along": along}


def _opening(kind: GapKind, square_m: float) -> dict[str, Any]:
    widest_m = 0.8 * square_m
    return {
        "kind": "window" if kind == "window" else "door",
        "state": "closed" if kind == "door" else "open",
        "width_m": round(widest_m if kind == "doorway" else min(widest_m, max(1.0, square_m / 3)), 3),
    }


def _room_names(site: Site, storey: Storey) -> Iterator[Caption]:
    for room in storey.rooms or ():
        if room.name and room.cells:
            area = area_of(cell.square for cell in room.cells)
            spot = area.centroid if area.buffer(-0.4).contains(area.centroid) else area.representative_point()
            yield Caption(site.point_m((spot.x, spot.y)), room.name, level=storey.level)


def _add_stairs(draft: Draft, site: Site) -> None:
    """Flights that share a square and a floor get a cell each, where there are enough."""
    taken: set[Position] = set()
    for edge, level, to_level, kind in site.house.flights:
        cells = site.cells_in(edge.cell.square, edge.middle)
        if cell := min(cells, key=lambda cell: cell.on(level) in taken, default=None):
            taken |= {cell.on(level), cell.on(to_level)}
            x, y = site.grid.centre(cell)
            draft.add(Stairs, points=((round(x, 3), round(y, 3)),), level=level, to_level=to_level, kind=kind)
