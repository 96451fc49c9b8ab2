"""The plan's layers on the map."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from skirmish.geometry.grid import Grid, HexGrid, Position
from skirmish.geometry.movement.steps import VAULT_HEIGHT_M
from skirmish.geometry.shapes import Point, Points, between, bounds, encloses, inner_point, side_of
from skirmish.rules.records.plan import DOOR_STATES, OPENING_KINDS, Building, Label, Ladder, Thing
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenOpening
from skirmish.rules.words import Listing, Phrase
from skirmish.web.rendering.frames import BY_ID, Layer, Part

T = TypeVar("T")

# Lettering is set in a group scaled so that a cell is this many units: browsers mistreat tiny font sizes.
CELL_UNITS = 40


@dataclass(frozen=True)
class GridView:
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


def plan_layers(battle_id: str, perspective: Perspective) -> list[Layer[Any]]:
    plan, setting, paper = perspective.plan, perspective.setting, GridView(perspective.setting.grid)
    sides, cut_away = perspective.sides, perspective.cut_away
    ground = {
        "paper": paper,
        "picture": setting.picture,
        "battle_id": battle_id,
        "measure": setting.measure,
        "length_pattern": Phrase(setting.measure.phrase.text, {"number": "#"}),
    }

    def part(template: str, thing: Thing | SeenOpening, **data: object) -> Part:
        common = {"paper": paper, "measure": setting.measure, template: thing}
        return Part(f"{template}-{thing.id}", f"map/{template}.html", {**common, **data})

    def layer(name: str, sources: Sequence[T], draw: Callable[[T], Part], key: Callable[[T], str] = BY_ID) -> Layer[T]:
        return Layer(name, sources, draw, (setting.grid, sides), key, is_svg=True)

    def opening_part(opening: SeenOpening) -> Part:
        return part("opening", opening, leaf=OpeningView(opening))

    def floor(building: Building) -> Part:
        return part("floor", building, building=building, house=BuildingView(building))

    def roof(source: tuple[str, Building, bool]) -> Part:
        _id, building, is_cut = source
        return part("roof", building, building=building, house=BuildingView(building), is_cut=is_cut)

    def fixture(thing: Ladder | Label) -> Part:
        return part("ladder" if isinstance(thing, Ladder) else "label", thing)

    buildings, by_height = {each.id for each in plan.buildings}, sorted(plan.buildings, key=attrgetter("roof_height_m"))
    return [
        Layer("ground", [Part("paper", "map/paper.html", ground)], is_svg=True),
        layer("terrain", plan.paint_order.outdoors, partial(part, "terrain")),
        layer("floors", plan.buildings, floor),
        layer("indoors", plan.paint_order.indoors, partial(part, "terrain")),
        Layer("grid", [Part("grid-lines", "map/grid.html", {"paper": paper})], is_svg=True),
        layer(
            "zones", plan.zones, lambda zone: part("zone", zone, side=sides[zone.side], middle=inner_point(zone.points))
        ),
        layer("props", plan.props, partial(part, "prop")),
        layer("walls", plan.walls, lambda wall: part("wall", wall, is_low=wall.height_m <= VAULT_HEIGHT_M)),
        layer("inner_openings", [each for each in plan.openings if each.host not in buildings], opening_part),
        layer("roofs", [(each.id, each, each.id in cut_away) for each in by_height], roof, itemgetter(0)),
        layer("smoke", plan.paint_order.smoke, partial(part, "terrain")),
        layer("openings", [each for each in plan.openings if each.host in buildings], opening_part),
        layer("fixtures", (*plan.ladders, *plan.labels), fixture),
    ]
