"""How the plan's things are drawn: what their templates need besides the records."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from skirmish.geometry.levels import from_the_bottom, is_upstairs
from skirmish.geometry.shapes import Point, Points, between, bounds, encloses, inner_point, side_of
from skirmish.rules.records.plan import DOOR_STATES, OPENING_KINDS, Building, Floor, Prop, Stairs, Terrain
from skirmish.rules.records.storeys import elevations_m, level_name
from skirmish.rules.visibility.seen import SeenOpening
from skirmish.rules.words import Listing, Phrase, _

# Lettering is set in a group scaled so that a cell is this many units: browsers mistreat tiny font sizes.
CELL_UNITS = 40
TREE_RADIUS_M = 4


def roofing(height_m: float) -> str:
    """Sheds are thatched and tall houses slated, which hints at their height."""
    return "thatch" if height_m <= 3 else "slate" if height_m >= 7 else "tiled"


@dataclass(frozen=True)
class RoofView:
    """The top of one floor of a building, `height_m` above the ground."""

    floor: Building | Floor
    height_m: float

    @cached_property
    def middle(self) -> Point:
        return inner_point(self.floor.points)

    @property
    def shadow(self) -> Point:
        length = min(1.0, 0.15 + self.height_m * 0.06)
        return length, length

    @property
    def roofing(self) -> str:
        return roofing(self.height_m)

    @property
    def slopes(self) -> list[tuple[Points, int]]:
        """The four faces of a hipped roof, each with how far it is turned from the light. Other shapes stay flat."""
        corners = self.floor.points
        turns = [side_of(corners[index], corners[index - 2], corners[index - 1]) for index in range(len(corners))]
        if len(corners) != 4 or min(turns) * max(turns) <= 0:
            return []
        if math.dist(corners[0], corners[1]) < math.dist(corners[1], corners[2]):
            corners = (*corners[1:], corners[0])
        a, b, c, d = corners
        start, end = between(a, d, 0.5), between(b, c, 0.5)
        inset = min(0.5, math.dist(a, d) / 2 / math.dist(start, end))
        near, far = between(start, end, inset), between(end, start, inset)
        faces: list[Points] = [(a, b, far, near), (b, c, far), (c, d, near, far), (d, a, near)]
        return [(face, self._shade(between(face[0], face[1], 0.5))) for face in faces]

    def _shade(self, eaves: Point) -> int:
        facing = math.atan2(eaves[1] - self.middle[1], eaves[0] - self.middle[0])
        return round(1.5 + 1.5 * math.cos(facing - math.radians(65)))


@dataclass(frozen=True)
class BuildingView:
    """A building as the map draws it from above. Its `floors` are those upstairs, from the bottom."""

    building: Building
    floors: tuple[Floor, ...] = ()

    @cached_property
    def roofs(self) -> list[RoofView]:
        """From the bottom, without those that the next floor hides exactly."""
        elevations = elevations_m(self.building, self.floors)
        tops = [RoofView(self.building, self.building.roof_height_m)]
        tops += [RoofView(floor, elevations[floor.id] + floor.height_m) for floor in self.floors]
        return [*(low for low, high in pairwise(tops) if low.floor.points != high.floor.points), tops[-1]]

    @property
    def highest(self) -> RoofView:
        return next((roof for roof in reversed(self.roofs) if roof.floor.roofed), self.roofs[0])

    @property
    def height_m(self) -> float:
        return self.highest.height_m if self.floors else self.building.roof_height_m

    @property
    def top(self) -> Point:
        """Where the name goes when the roof is off, out of the way of those inside."""
        middle = inner_point(self.building.points)
        point = middle[0], bounds(self.building.points)[1] + 1
        return point if encloses(self.building.points, point) else middle

    @property
    def name_scale(self) -> str:
        """The scale of the building's name: as large as suits a house, but no wider than this one."""
        left, _top, right, _bottom = bounds(self.building.points)
        letters = len(self.building.name) + 4
        return f"{min(0.03 + (right - left) / 1500, (right - left) / letters / 10):.4f}"


def building_views(buildings: Iterable[Building], floors: Iterable[Floor]) -> list[BuildingView]:
    upstairs = defaultdict(list)
    for floor in sorted(floors, key=attrgetter("level")):
        if is_upstairs(floor.level):
            upstairs[floor.building].append(floor)
    return [BuildingView(building, tuple(upstairs[building.id])) for building in buildings]


@dataclass(frozen=True)
class StairsEnd:
    """Stairs as they show on one of their two levels."""

    stairs: Stairs
    is_first: bool

    @property
    def id(self) -> str:
        return self.stairs.id if self.is_first else f"end-{self.stairs.id}"

    @property
    def level(self) -> int:
        return self.stairs.level if self.is_first else self.stairs.to_level

    @property
    def point(self) -> Point:
        return self.stairs.points[0 if self.is_first else -1]

    @property
    def other(self) -> "StairsEnd":
        return StairsEnd(self.stairs, not self.is_first)

    @property
    def leads_up(self) -> bool:
        return from_the_bottom([self.level, self.other.level])[0] == self.level

    @property
    def title(self) -> Phrase:
        named = {"stairs": self.stairs.title, "level": level_name(self.other.level)}
        return _("%(stairs)s up: %(level)s", **named) if self.leads_up else _("%(stairs)s down: %(level)s", **named)


def stairs_ends(stairs: Iterable[Stairs]) -> list[StairsEnd]:
    return [StairsEnd(each, is_first) for each in stairs for is_first in (True, False)]


@dataclass(frozen=True)
class OpeningView:
    """A door or window, drawn along the x axis and then turned into place."""

    opening: SeenOpening

    @property
    def title(self) -> Listing:
        return Listing((OPENING_KINDS[self.opening.kind], DOOR_STATES[self.opening.state]))

    @property
    def width_m(self) -> float:
        return math.dist(self.opening.a, self.opening.b)

    @property
    def degrees(self) -> float:
        (x0, y0), (x1, y1) = self.opening.a, self.opening.b
        return math.degrees(math.atan2(y1 - y0, x1 - x0))

    @property
    def middle_m(self) -> float:
        return self.width_m / 2

    @property
    def swing_m(self) -> float:
        return min(self.width_m, 1.5)

    @property
    def ends(self) -> Points:
        return self.opening.a, self.opening.b


class PropView(NamedTuple):
    """An object, drawn about its middle with its length along the x axis, and then turned into place."""

    prop: Prop

    @property
    def size(self) -> Point:
        return self.prop.length_cells * CELL_UNITS, self.prop.width_cells * CELL_UNITS

    @property
    def corner(self) -> Point:
        return -self.size[0] / 2, -self.size[1] / 2

    @property
    def plain_size(self) -> Point:
        """A little smaller, so that the grid shows round it."""
        return self.size[0] - 8, self.size[1] - 8

    @property
    def name_y(self) -> float:
        return bounds(self.prop.corners(CELL_UNITS))[3] - self.prop.points[0][1] + 14


def lone_tree(terrain: Terrain) -> tuple[Point, float] | None:
    """The corner and the width of the square that holds a small round wood, which is drawn as one tree."""
    if terrain.kind != "woods" or len(terrain.points) < 8:
        return None
    x, y = map(fmean, zip(*terrain.points, strict=True))
    radii = [math.dist((x, y), point) for point in terrain.points]
    radius = max(radii)
    return ((x - radius, y - radius), 2 * radius) if radius <= min(TREE_RADIUS_M, 1.2 * min(radii)) else None
