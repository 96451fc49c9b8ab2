"""The plan's layers on the map."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter, itemgetter
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from skirmish.geometry.grid import Grid, HexGrid, Position
from skirmish.geometry.movement.steps import VAULT_HEIGHT_M
from skirmish.geometry.shapes import Point, Points, between, bounds, encloses, inner_point, side_of
from skirmish.rules.display import Measure
from skirmish.rules.records.battle import GroundKind, Picture
from skirmish.rules.records.paint_order import PaintOrder
from skirmish.rules.records.plan import (
    DOOR_STATES,
    OPENING_KINDS,
    Building,
    Label,
    Ladder,
    Prop,
    Terrain,
    Thing,
    Wall,
    Zone,
)
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenOpening, SeenSide
from skirmish.rules.words import Listing, Phrase
from skirmish.web.rendering.frames import BY_ID, Layer, Part, Section

T = TypeVar("T")

# Lettering is set in a group scaled so that a cell is this many units: browsers mistreat tiny font sizes.
CELL_UNITS = 40
TREE_RADIUS_M = 4


class GridView(NamedTuple):
    """The grid as the map draws it."""

    grid: Grid

    @property
    def kind(self) -> str:
        return "hex" if isinstance(self.grid, HexGrid) else "square"

    @property
    def scale(self) -> str:
        return f"{self.grid.cell_m / CELL_UNITS:.5f}"

    @property
    def tile(self) -> Point:
        """The size of the pattern that repeats."""
        (left, top), (right, bottom) = self.grid.centre(Position(0, 0)), self.grid.centre(Position(1, 2))
        return right - left, bottom - top

    @property
    def tile_cells(self) -> list[Points]:
        return [self.grid.corners(Position(col, row)) for col in (-1, 0, 1) for row in (-1, 0, 1, 2)]


class MapScale(NamedTuple):
    """The grid and the unit of length: all that drawing a thing takes, besides the thing.

    A plan that `is_plain` names no drawings, and so can stand alone in a file.
    """

    paper: GridView
    measure: Measure
    is_plain: bool = False

    def part(self, template: str, thing: Thing | SeenOpening, **data: object) -> Part:
        return Part(f"{template}-{thing.id}", f"map/{template}.html", {**self._asdict(), template: thing, **data})

    def layer(
        self, name: str, sources: Sequence[T], part: Callable[[T], Part], key: Callable[[T], str] = BY_ID
    ) -> Layer[T]:
        return Layer(name, sources, part, self, key, is_svg=True)


@dataclass(frozen=True)
class BuildingView:
    """A building as the map draws it."""

    building: Building

    @cached_property
    def middle(self) -> Point:
        return inner_point(self.building.points)

    @property
    def top(self) -> Point:
        """Where the name goes when the roof is off, out of the way of those inside."""
        point = self.middle[0], bounds(self.building.points)[1] + 1
        return point if encloses(self.building.points, point) else self.middle

    @property
    def name_scale(self) -> str:
        """The scale of the building's name: as large as suits a house, but no wider than this one."""
        left, _top, right, _bottom = bounds(self.building.points)
        letters = len(self.building.name) + 4
        return f"{min(0.03 + (right - left) / 1500, (right - left) / letters / 10):.4f}"

    @property
    def shadow(self) -> Point:
        length = min(1.0, 0.15 + self.building.roof_height_m * 0.06)
        return length, length

    @property
    def roofing(self) -> str:
        """Sheds are thatched and tall houses slated, which hints at their height."""
        height_m = self.building.roof_height_m
        return "thatch" if height_m <= 3 else "slate" if height_m >= 7 else "tiled"

    @property
    def slopes(self) -> list[tuple[Points, int]]:
        """The four faces of a hipped roof, each with how far it is turned from the light. Other shapes stay flat."""
        corners = self.building.points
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


def plan_sections(battle_id: str, perspective: Perspective, *, is_plain: bool = False) -> list[Section]:
    """Divided by what changes together, and by what all viewpoints see alike."""
    plan, setting = perspective.plan, perspective.setting
    scale = MapScale(GridView(setting.grid), setting.measure, is_plain)
    return [
        Section(_paper, scale, battle_id, setting.picture, setting.ground),
        Section(_ground, scale, plan.paint_order, plan.buildings),
        Section(_walls_and_props, scale, plan.walls, plan.props),
        Section(_openings, scale, plan.openings, plan.buildings),
        Section(_roofs, scale, plan.buildings, perspective.cut_away),
        Section(_fixtures, scale, plan.ladders, plan.labels),
        Section(_zones, scale, plan.zones, perspective.sides),
    ]


def plan_layers(battle_id: str, perspective: Perspective, *, is_plain: bool = False) -> list[Layer[Any]]:
    return [layer for section in plan_sections(battle_id, perspective, is_plain=is_plain) for layer in section.layers]


def _paper(scale: MapScale, battle_id: str, picture: Picture | None, kind: GroundKind) -> Iterator[Layer[Any]]:
    ground = {
        **scale._asdict(),
        "picture": picture,
        "ground": kind,
        "battle_id": battle_id,
        "length_pattern": Phrase(scale.measure.phrase.text, {"number": "#"}),
    }
    yield Layer("ground", [Part("paper", "map/paper.html", ground)], is_svg=True)
    yield Layer("grid", [Part("grid-lines", "map/grid.html", {"paper": scale.paper})], is_svg=True)


def _ground(scale: MapScale, terrain: PaintOrder, buildings: Sequence[Building]) -> Iterator[Layer[Any]]:
    def floor(building: Building) -> Part:
        return scale.part("floor", building, building=building, house=BuildingView(building))

    def patch(each: Terrain) -> Part:
        return scale.part("terrain", each, tree=lone_tree(each))

    yield scale.layer("terrain", terrain.outdoors, patch)
    yield Layer("floors", buildings, floor, is_svg=True, is_translated=False)
    yield scale.layer("indoors", terrain.indoors, patch)
    yield scale.layer("smoke", terrain.smoke, patch)


def _walls_and_props(scale: MapScale, walls: Sequence[Wall], props: Sequence[Prop]) -> Iterator[Layer[Any]]:
    yield scale.layer("walls", walls, lambda wall: scale.part("wall", wall, is_low=wall.height_m <= VAULT_HEIGHT_M))
    lowest_first = sorted(props, key=lambda prop: (prop.drawing != "rug", prop.blocks, prop.drawing == "tree"))
    yield scale.layer("props", lowest_first, lambda prop: scale.part("prop", prop, view=PropView(prop)))


def _openings(scale: MapScale, openings: Sequence[SeenOpening], buildings: Sequence[Building]) -> Iterator[Layer[Any]]:
    def part(opening: SeenOpening) -> Part:
        return scale.part("opening", opening, leaf=OpeningView(opening))

    outer = set(map(BY_ID, buildings))
    yield scale.layer("inner_openings", [each for each in openings if each.host not in outer], part)
    yield scale.layer("openings", [each for each in openings if each.host in outer], part)


def _roofs(scale: MapScale, buildings: Sequence[Building], cut_away: frozenset[str]) -> Iterator[Layer[Any]]:
    def roof(source: tuple[str, Building, bool]) -> Part:
        _id, building, is_cut = source
        return scale.part("roof", building, building=building, house=BuildingView(building), is_cut=is_cut)

    by_height = sorted(buildings, key=attrgetter("roof_height_m"))
    yield scale.layer("roofs", [(each.id, each, each.id in cut_away) for each in by_height], roof, itemgetter(0))


def _fixtures(scale: MapScale, ladders: Sequence[Ladder], labels: Sequence[Label]) -> Iterator[Layer[Any]]:
    def fixture(thing: Ladder | Label) -> Part:
        return scale.part("ladder" if isinstance(thing, Ladder) else "label", thing)

    yield scale.layer("fixtures", (*ladders, *labels), fixture)


def _zones(scale: MapScale, zones: Sequence[Zone], sides: Mapping[str, SeenSide]) -> Iterator[Layer[Any]]:
    def part(zone: Zone) -> Part:
        return scale.part("zone", zone, side=sides[zone.side], middle=inner_point(zone.points))

    yield Layer("zones", zones, part, (scale, sides), is_svg=True)
