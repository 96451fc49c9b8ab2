"""From shapely's geometry to the outlines and lines that a plan holds."""

from collections.abc import Iterable, Iterator

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.shapes import Points, is_simple_outline, polygons_in

MILLIMETRE = 0.001

Geometries = NDArray[np.object_]


def points_of(line: BaseGeometry) -> Points:
    return tuple((round(x, 3), round(y, 3)) for x, y in shapely.get_coordinates(line).tolist())


def lines_in(geometry: BaseGeometry) -> Iterator[shapely.LineString]:
    for part in shapely.get_parts(shapely.get_parts(geometry)):
        if isinstance(part, shapely.LineString) and not part.is_empty:
            yield part


def merged(areas: Iterable[BaseGeometry]) -> BaseGeometry:
    return shapely.union_all(list(areas))


def outlines_of(area: BaseGeometry | Geometries) -> Iterator[Points]:
    """Outlines that together cover an area, or each of many. The plan has no holes, so any are cut through."""
    parts = shapely.get_parts(shapely.set_precision(area, MILLIMETRE))
    for polygon in polygons_in(shapely.GeometryCollection(list(parts))):
        holes = [hole for ring in polygon.interiors if (hole := shapely.Polygon(ring)).area > 0.05]
        if holes:
            cut = sorted(hole.representative_point().x for hole in holes)[len(holes) // 2]
            left, top, right, bottom = polygon.bounds
            yield from outlines_of(polygon.intersection(shapely.box(left, top, cut, bottom)))
            yield from outlines_of(polygon.intersection(shapely.box(cut, top, right, bottom)))
        elif is_simple_outline(outline := points_of(shapely.simplify(shapely.polygons(polygon.exterior), 0))[:-1]):
            yield outline


def boundaries_of(area: BaseGeometry) -> Iterator[Points]:
    """Every outline and hole as a line that ends where it began, with no corner where it runs straight on."""
    for polygon in polygons_in(shapely.set_precision(area, MILLIMETRE).simplify(0)):
        yield from map(points_of, (polygon.exterior, *polygon.interiors))
