"""The plan's layers on the map."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from skirmish.geometry.grid import Grid, HexGrid, Position
from skirmish.geometry.shapes import Point, Points, between, bounds, encloses, heart, side_of
from skirmish.geometry.steps import VAULT_HEIGHT_M
from skirmish.rules.perspective import Perspective, SeenOpening
from skirmish.rules.plan import DOOR_STATES, OPENING_KINDS, TERRAIN_KINDS, Building, Terrain
from skirmish.rules.words import Listing, Phrase
from skirmish.web.live.frames import Layer, Part

# Lettering is set in a group scaled so that a cell is this many units: browsers mistreat tiny font sizes.
CELL_UNITS = 40


@dataclass(frozen=True)
class Paper:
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
class House:
    building: Building

    @cached_property
    def middle(self) -> Point:
        return heart(self.building.points)

    @property
    def top(self) -> Point:
        """Where the name goes when the roof is off, out of the way of those inside."""
        point = self.middle[0], bounds(self.building.points)[1] + 1
        return point if encloses(self.building.points, point) else self.middle

    @property
    def name_scale(self) -> str:
        """As large as suits a house, but no wider than this one."""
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
class Leaf:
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


def plan_layers(battle_id: str, perspective: Perspective) -> list[Layer]:
    plan, setting, paper = perspective.plan, perspective.setting, Paper(perspective.setting.grid)
    houses = [House(building) for building in plan.buildings]
    house_ids = {building.id for building in plan.buildings}
    ground = {
        "paper": paper,
        "picture": setting.picture,
        "battle_id": battle_id,
        "measure": setting.measure,
        "length_pattern": Phrase(setting.measure.phrase.text, {"number": "#"}),
    }

    def thing(thing_id: str, template: str, **data: object) -> Part:
        return Part(
            f"{template}-{thing_id}", f"map/{template}.html", {"paper": paper, "measure": setting.measure, **data}
        )

    def leaves(*, in_houses: bool) -> list[Part]:
        openings = (each for each in plan.openings if (each.host in house_ids) == in_houses)
        return [thing(each.id, "opening", leaf=Leaf(each), opening=each) for each in openings]

    layers = {
        "ground": [Part("paper", "map/paper.html", ground)],
        "terrain": [thing(each.id, "terrain", terrain=each) for each in _in_painting_order(plan.terrain)],
        "floors": [thing(each.building.id, "floor", house=each, building=each.building) for each in houses],
        "grid": [Part("grid-lines", "map/grid.html", {"paper": paper})],
        "zones": [
            thing(each.id, "zone", zone=each, side=perspective.sides[each.side], middle=heart(each.points))
            for each in plan.zones
        ],
        "props": [thing(each.id, "prop", prop=each) for each in plan.props],
        "walls": [thing(each.id, "wall", wall=each, is_low=each.height_m <= VAULT_HEIGHT_M) for each in plan.walls],
        "inner_openings": leaves(in_houses=False),
        "roofs": [
            thing(
                each.building.id,
                "roof",
                house=each,
                building=each.building,
                is_cut=each.building.id in perspective.cut_away,
            )
            for each in sorted(houses, key=lambda each: each.building.roof_height_m)
        ],
        "openings": leaves(in_houses=True),
        "fixtures": [
            *(thing(each.id, "ladder", ladder=each) for each in plan.ladders),
            *(thing(each.id, "label", label=each) for each in plan.labels),
        ],
    }
    return [Layer(name, parts, is_svg=True) for name, parts in layers.items()]


def _in_painting_order(terrain: Iterable[Terrain]) -> list[Terrain]:
    kinds = list(TERRAIN_KINDS)
    return sorted(terrain, key=lambda each: kinds.index(each.kind))
