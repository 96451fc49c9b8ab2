"""Which floors a building has, and which floor lies under a point or a shape."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import shapely

from skirmish.geometry import levels
from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import GROUND, ROOF
from skirmish.geometry.shapes import Point, Points
from skirmish.rules.records.plan import Building, Floor, Label, Light, Prop, Shape, Stairs, Terrain, Wall, Zone
from skirmish.rules.records.state import State

Storey = Building | Floor
# What stands on a floor.
Furnishing = Wall | Terrain | Stairs | Prop | Light | Label | Zone
FURNISHINGS: tuple[type[Furnishing], ...] = (Wall, Terrain, Stairs, Prop, Light, Label, Zone)

# A wall drawn along a floor's edge is on that floor, however its points were rounded.
MARGIN_M = 0.01
LEAST_AREA_M2 = 0.01


class Footprint(NamedTuple):
    """What a thing covers of one level."""

    level: int
    geometry: shapely.Geometry


def building_of(storey: Storey) -> str:
    return storey.building if isinstance(storey, Floor) else storey.id


def towards_ground(level: int) -> int:
    """The level of the floor that an upper floor rests on, or that a cellar lies under."""
    return levels.above(level) if levels.is_cellar(level) else levels.below(level)


def shared_area_m2(a: Points, b: Points) -> float:
    return float(shapely.make_valid(shapely.Polygon(a)).intersection(shapely.make_valid(shapely.Polygon(b))).area)


def covers(outline: Points, geometry: shapely.Geometry) -> bool:
    return bool(shapely.Polygon(outline).buffer(MARGIN_M).covers(geometry))


class FloorIndex:
    """The storeys of one state's buildings. A building is its own ground floor."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._trees: dict[int, tuple[list[Storey], shapely.STRtree]] = {}

    @cached_property
    def _floors(self) -> dict[str, list[Floor]]:
        floors = defaultdict(list)
        for floor in self._state.all(Floor).values():
            floors[floor.building].append(floor)
        return floors

    def floors_of(self, building: str) -> list[Floor]:
        """Its cellars and upper floors, from the bottom."""
        return sorted(self._floors.get(building, ()), key=lambda floor: floor.level)

    def stack(self, building: str) -> dict[int, Storey]:
        """All its storeys by level, from the bottom."""
        storeys: list[Storey] = [self._state.all(Building)[building], *self.floors_of(building)]
        return {each.level: each for each in sorted(storeys, key=lambda storey: storey.level)}

    def roof_bearer(self, storey: Storey) -> Storey:
        """The first storey, from this one up, that is not wholly under the next."""
        over = self.stack(building_of(storey)).get(levels.above(storey.level))
        return self.roof_bearer(over) if over and covers(over.points, shapely.Polygon(storey.points)) else storey

    def has_roof(self, building: str) -> bool:
        """Whether any of it has a roof that can be stood on."""
        storeys = (each for each in self.stack(building).values() if not levels.is_cellar(each.level))
        return any(self.roof_bearer(each).roofed for each in storeys)

    def footprints(self, shape: Shape) -> list[Footprint]:
        """Stairs have one for each end."""
        if isinstance(shape, Stairs):
            grid = self._state.battle.grid
            return [Footprint(end.level, shapely.Point(grid.centre(end))) for end in shape.ends(grid)]
        if isinstance(shape, Terrain | Zone):
            area = shapely.Polygon(shape.points)
            return [Footprint(shape.level, area.buffer(-2 * MARGIN_M) or area)]
        geometry = shapely.LineString(shape.points) if isinstance(shape, Wall) else shapely.Point(shape.points[0])
        return [Footprint(shape.level, geometry)]

    def under(self, footprint: Footprint) -> list[Storey]:
        """The storeys that something stands on, wholly or in part. On the roof, those whose roof it stands on."""
        storeys, tree = self._tree(footprint.level)
        margin_m = 1e-9 if isinstance(footprint.geometry, shapely.Point) else MARGIN_M
        found = [storeys[index] for index in sorted(tree.query(footprint.geometry, "dwithin", margin_m))]
        return [each for each in found if footprint.level != ROOF or self._is_open_above(each, footprint)]

    def meeting(self, outline: Points, level: int) -> list[Storey]:
        return self.under(Footprint(level, shapely.Polygon(outline)))

    def at(self, point: Point, level: int) -> Storey | None:
        return next(iter(self.under(Footprint(level, shapely.Point(point)))), None)

    def levels_at(self, point: Point) -> list[int]:
        """The levels that have something to stand on at a point, from the bottom."""
        possible = {ROOF, *(floor.level for floor in self._state.all(Floor).values())}
        return levels.from_the_bottom([GROUND, *(level for level in possible if self.at(point, level))])

    def missing_level(self, shape: Shape) -> int | None:
        """A level on which a thing needs a floor, and has none."""
        if isinstance(shape, Storey) or (shape.level == GROUND and not isinstance(shape, Stairs)):
            return None
        return next(
            (each.level for each in self.footprints(shape) if each.level != GROUND and not self.under(each)), None
        )

    def detached(self, buildings: Iterable[str]) -> set[str]:
        """The ids of these buildings' floors that lie nowhere over, or under, the next one towards the ground."""
        stacks = (self.stack(each) for each in buildings if each in self._state.all(Building))
        return {
            floor.id
            for stack in stacks
            for level, floor in stack.items()
            if level != GROUND and shared_area_m2(floor.points, stack[towards_ground(level)].points) < LEAST_AREA_M2
        }

    def _is_open_above(self, storey: Storey, footprint: Footprint) -> bool:
        higher = (each for each in self.floors_of(building_of(storey)) if each.level > storey.level)
        return not any(covers(each.points, footprint.geometry) for each in higher)

    def _tree(self, level: int) -> tuple[list[Storey], shapely.STRtree]:
        if level not in self._trees:
            every: list[Storey] = [*self._state.all(Building).values(), *self._state.all(Floor).values()]
            if level == ROOF:
                storeys = [each for each in every if each.roofed and not levels.is_cellar(each.level)]
            else:
                storeys = [each for each in every if each.level == level]
            storeys.sort(key=lambda storey: storey.id)
            self._trees[level] = storeys, shapely.STRtree([shapely.Polygon(each.points) for each in storeys])
        return self._trees[level]
