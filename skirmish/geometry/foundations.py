"""How high a free-standing wall begins and ends, given the floors and roofs around it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import GROUND, ROOF
from skirmish.geometry.ground import Areas, polygons_of
from skirmish.geometry.layout import Barrier, Slab
from skirmish.geometry.shapes import Point, Segment, between, fraction_along
from skirmish.geometry.walls import PARTY_WALL_M


class Foundations:
    """The slabs of a plan, for standing walls on."""

    def __init__(self, roofs: Sequence[Slab], floors: Sequence[Slab]) -> None:
        self._slabs = [*roofs, *floors]
        self._lowest_upstairs_m = min((each.height_m for each in floors if each.height_m > 0), default=float("inf"))

    def stand(self, edge: Segment, height_m: float, level: int) -> Barrier:
        """An edge of a wall on its level. With nothing under it, it has no height."""
        if level == GROUND:
            return Barrier(*edge, height_m)
        line = shapely.LineString(edge)
        under = [each for each in self._areas.touching(line.buffer(PARTY_WALL_M)) if self._slabs[each].level == level]
        if not under:
            return Barrier(*edge, 0.0, level=level)

        def bears(index: int) -> tuple[float, float]:
            carried = self._areas.polygons[index].buffer(PARTY_WALL_M).intersection(line)
            return round(carried.length, 3), self._slabs[index].height_m

        slab = self._slabs[max(under, key=bears)]
        return Barrier(*edge, min(slab.height_m + height_m, slab.ceiling_m), base_m=slab.height_m, level=level)

    def under_floors(self, wall: Barrier) -> Iterator[Barrier]:
        """A wall in stretches, each of which stops at any floor over it."""
        floors = self._floors_through(wall)
        if not floors:
            yield wall
            return
        line = shapely.LineString([wall.a, wall.b])
        rims = shapely.intersection(shapely.boundary([self._areas.polygons[each] for each in floors]), line)
        cuts = (round(fraction_along((x, y), wall.a, wall.b), 9) for x, y in shapely.get_coordinates(rims).tolist())
        since = 0.0
        for until in sorted({*cuts, 1.0} - {0.0}):
            top_m = self.top_at(wall, between(wall.a, wall.b, (since + until) / 2))
            yield replace(wall, a=between(wall.a, wall.b, since), b=between(wall.a, wall.b, until), height_m=top_m)
            since = until

    def top_at(self, wall: Barrier, point: Point) -> float:
        """How high a wall is at one of its points. Along a floor's very edge it is not under that floor."""
        spot, polygons = shapely.Point(point), self._areas.polygons if self._floors_through(wall) else ()
        over = (
            self._slabs[each].height_m
            for each in self._floors_through(wall)
            if polygons[each].contains(spot) and polygons[each].boundary.distance(spot) > 1e-6
        )
        return min(over, default=wall.height_m)

    def _floors_through(self, wall: Barrier) -> list[int]:
        if wall.height_m <= self._lowest_upstairs_m:
            return []
        slabs = ((index, self._slabs[index]) for index in self._areas.along(wall.a, wall.b))
        return [index for index, each in slabs if each.level != ROOF and wall.base_m < each.height_m < wall.height_m]

    @cached_property
    def _areas(self) -> Areas:
        return Areas(polygons_of([slab.outline for slab in self._slabs]))
