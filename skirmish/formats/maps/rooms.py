"""Finds the rooms that traced walls enclose. No file says where its building ends. Lengths are in metres."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.formats.maps.draft import Rectangle
from skirmish.geometry.areas import MILLIMETRE, lines_in, merged, points_of
from skirmish.geometry.shapes import Point, Points, between, polygons_in

# A wall that stops this short of another was meant to meet it.
NEAR_MISS_M = 0.3
WIDEST_DOORWAY_M = 4.6
NARROWEST_ROOM_M = 0.8


def rooms_within(lines: Sequence[Points], bounds: Rectangle) -> list[shapely.Polygon]:
    """Each stretch of ground that the lines close in, once the doorways between them are bridged."""
    walls = shapely.union_all([shapely.LineString(line) for line in lines], grid_size=MILLIMETRE)
    bridges = [*_bridges(list(lines_in(shapely.line_merge(walls)))), *_along_the_edge(points_of(walls), bounds)]
    faces = shapely.polygonize([shapely.union_all([walls, *bridges], grid_size=MILLIMETRE)])
    rim = rim_of(bounds)
    return [face for face in polygons_in(faces) if not _surrounds_the_rest(face, rim)]


def wells_within(
    floor: BaseGeometry, overlooks: Sequence[Points], walls: Sequence[Points], doors: Sequence[Points]
) -> list[shapely.Polygon]:
    """The parts in the midst of a floor that railings or windows overlook, and that no door or gap leads into."""
    views, ways_in = shapely.MultiLineString(overlooks), merged([shapely.MultiLineString(doors), floor.boundary])
    closed = shapely.union_all([views, shapely.MultiLineString(walls)], grid_size=MILLIMETRE)
    return [
        face
        for face in polygons_in(shapely.polygonize([closed]))
        if floor.contains(face)
        and face.distance(ways_in) > NEAR_MISS_M
        and face.exterior.buffer(0.01).intersection(views).length > NEAR_MISS_M
    ]


def rim_of(bounds: Rectangle) -> BaseGeometry:
    """The strip along a picture's edge, where a wall may be there only to keep tokens on the map."""
    return shapely.box(*bounds).exterior.buffer(NEAR_MISS_M)


def footprints(areas: Sequence[BaseGeometry]) -> list[shapely.Polygon]:
    """The separate outlines round these areas that have room to stand in, without holes, the largest first."""
    filled = merged([shapely.Polygon(each.exterior) for each in polygons_in(merged(areas))])
    outlines = (shapely.set_precision(each.simplify(0.01), MILLIMETRE) for each in polygons_in(filled))
    parts = (part for each in outlines for part in polygons_in(each))
    roomy = (shapely.Polygon(each.exterior) for each in parts if not each.buffer(-NARROWEST_ROOM_M / 2).is_empty)
    return sorted(roomy, key=lambda each: -each.area)


def _surrounds_the_rest(face: shapely.Polygon, rim: BaseGeometry) -> bool:
    """Whether it is only the open air between a building and a wall drawn round the whole picture."""
    outline = face.exterior
    return bool(face.area < 0.9 * shapely.Polygon(outline).area and outline.difference(rim).length < outline.length / 4)


def _bridges(chains: list[shapely.LineString]) -> Iterator[shapely.LineString]:
    """From each loose end: to a wall that it just misses, or else straight on, or else to another loose end."""
    tree = shapely.STRtree(chains)
    loose = [
        (index, end, before)
        for index, points in enumerate(map(points_of, chains))
        for end, before in ((points[0], points[1]), (points[-1], points[-2]))
        if points[0] != points[-1] and len(tree.query(shapely.Point(end), "intersects")) == 1
    ]
    ends = shapely.STRtree([shapely.Point(end) for _index, end, _before in loose])
    for index, end, before in loose:
        point = shapely.Point(end)
        near = [chains[each] for each in tree.query(point, "dwithin", NEAR_MISS_M) if each != index]
        ray = shapely.LineString([end, between(end, before, -WIDEST_DOORWAY_M / math.dist(end, before))])
        ahead = [ray.intersection(chains[each]) for each in tree.query(ray, "intersects")]
        opposite = ends.geometries[ends.query_nearest(point, WIDEST_DOORWAY_M, exclusive=True)]
        for targets in (near, shapely.get_parts(ahead), opposite):
            if reached := _nearest(point, targets):
                # A little past it, or rounding could leave the two apart.
                yield shapely.LineString([end, between(end, reached, 1 + 2 * MILLIMETRE / math.dist(end, reached))])
                break


def _along_the_edge(corners: Points, bounds: Rectangle) -> Iterator[shapely.LineString]:
    """Across each passage that runs off the picture."""
    for side, edge in enumerate(bounds):
        axis = side % 2
        on_edge = sorted({each for each in corners if abs(each[axis] - edge) < 0.01}, key=itemgetter(1 - axis))
        yield from (shapely.LineString(ends) for ends in pairwise(on_edge) if math.dist(*ends) <= WIDEST_DOORWAY_M)


def _nearest(point: shapely.Point, targets: Iterable[BaseGeometry]) -> Point | None:
    ways = [way for each in targets if (way := shapely.shortest_line(point, each)).length > MILLIMETRE / 100]
    if not ways:
        return None
    x, y = min(ways, key=lambda way: way.length).coords[-1]
    return x, y
