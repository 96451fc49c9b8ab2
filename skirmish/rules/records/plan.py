"""The plan: the things that a GM draws."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from skirmish.geometry.grid import GROUND, Grid, Position
from skirmish.geometry.shapes import Points, Segment, between, edges, rectangle, turned
from skirmish.rules import limits
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Picture
from skirmish.rules.records.drawings import DRAWINGS, DrawingKind
from skirmish.rules.words import Phrase, _

OpeningKind = Literal["door", "window"]
OpeningState = Literal["open", "closed", "locked", "barred", "secret"]
LightKind = Literal["candle", "torch", "lantern", "hearth"]
StairsKind = Literal["stairs", "ladder", "trapdoor"]
TerrainKind = Literal["road", "rough", "water", "woods", "impassable", "smoke"]

OPENING_KINDS: dict[OpeningKind, Phrase] = {"door": _("Door"), "window": _("Window")}
DOOR_STATES: dict[OpeningState, Phrase] = {
    "closed": _("Closed"),
    "open": _("Open"),
    "locked": _("Locked"),
    "barred": _("Barred"),
    "secret": _("Secret"),
}
WINDOW_STATES: dict[OpeningState, Phrase] = {"open": _("Open"), "barred": _("Barred")}
STAIRS_KINDS: dict[StairsKind, Phrase] = {"stairs": _("Stairs"), "ladder": _("Ladder"), "trapdoor": _("Trapdoor")}
LIGHT_KINDS: dict[LightKind, Phrase] = {
    "candle": _("Candle"),
    "torch": _("Torch"),
    "lantern": _("Lantern"),
    "hearth": _("Hearth"),
}
# In the order they are painted.
TERRAIN_KINDS: dict[TerrainKind, Phrase] = {
    "rough": _("Rough ground"),
    "water": _("Water"),
    "road": _("Road"),
    "woods": _("Woods"),
    "impassable": _("Impassable"),
    "smoke": _("Smoke"),
}


@dataclass(frozen=True, kw_only=True)
class Shape(Record):
    """Anything placed by its points, in metres from the map's top left corner, on one level."""

    points: Points
    level: Annotated[int, limits.LEVEL] = GROUND


@dataclass(frozen=True, kw_only=True)
class Building(Shape):
    """A walled outline on the ground, with or without a roof. Any `Floor` upstairs lies at its roof's height."""

    record_kind = "building"

    name: str = ""
    roof_height_m: Annotated[float, limits.ROOF_HEIGHT_M] = 4.0
    roofed: bool = True

    @property
    def title(self) -> Phrase:
        return _("Building")

    @property
    def height_m(self) -> float:
        return self.roof_height_m

    @property
    def edges(self) -> list[Segment]:
        return edges(self.points, closed=True)


@dataclass(frozen=True, kw_only=True)
class Floor(Shape):
    """One of a building's upper floors or cellars. It has at most one on a level, and no level between is missing.

    `height_m` is from its boards to its ceiling. With no `walled` outline it is a gallery or a platform.
    """

    record_kind = "floor"

    building: str
    height_m: Annotated[float, limits.FLOOR_HEIGHT_M] = 3.0
    walled: bool = True
    roofed: bool = True
    picture: Picture | None = None

    @property
    def title(self) -> Phrase:
        return _("Floor")

    @property
    def edges(self) -> list[Segment]:
        return edges(self.points, closed=True)


@dataclass(frozen=True, kw_only=True)
class Wall(Shape):
    """A free-standing wall along a line of points."""

    record_kind = "wall"

    height_m: Annotated[float, limits.WALL_HEIGHT_M] = 3.0

    @property
    def title(self) -> Phrase:
        return _("Wall")

    @property
    def edges(self) -> list[Segment]:
        return edges(self.points, closed=False)


@dataclass(frozen=True, kw_only=True)
class Opening(Record):
    """A door or window, centred `along` (0 to 1) one edge of its host, which it follows and whose level it is on.

    `bar_side` is the side of that edge (1 or -1) a unit barred it from, and 0 when only the GM can lift the bar.
    """

    record_kind = "opening"

    host: str
    edge: int = 0
    along: float = 0.5
    width_m: Annotated[float, limits.OPENING_WIDTH_M] = 1.0
    kind: OpeningKind = "door"
    state: OpeningState = "closed"
    bar_side: Annotated[int, limits.BAR_SIDE] = 0

    @property
    def title(self) -> Phrase:
        return OPENING_KINDS[self.kind]

    def span(self, host: Building | Floor | Wall) -> Segment:
        """Its two ends, kept within the edge."""
        a, b = host.points[self.edge], host.points[(self.edge + 1) % len(host.points)]
        half = min(0.5, self.width_m / 2 / (math.dist(a, b) or 1))
        middle = min(1 - half, max(half, self.along))
        return between(a, b, middle - half), between(a, b, middle + half)


@dataclass(frozen=True, kw_only=True)
class Terrain(Shape):
    """An outline of one kind of ground."""

    record_kind = "terrain"

    kind: TerrainKind = "rough"

    @property
    def title(self) -> Phrase:
        return TERRAIN_KINDS[self.kind]


@dataclass(frozen=True, kw_only=True)
class Ladder(Shape):
    """A ladder or stairs from the ground to a building's roof. Its one point is its foot."""

    record_kind = "ladder"

    building: str

    @property
    def title(self) -> Phrase:
        return _("Ladder")


@dataclass(frozen=True, kw_only=True)
class Stairs(Shape):
    """A way between two levels, from its first point on `level` to its last on `to_level`. It may have only one."""

    record_kind = "stairs"

    to_level: Annotated[int, limits.LEVEL]
    kind: StairsKind = "stairs"

    @property
    def title(self) -> Phrase:
        return STAIRS_KINDS[self.kind]

    def ends(self, grid: Grid) -> tuple[Position, Position]:
        return grid.cell_at(self.points[0]).on(self.level), grid.cell_at(self.points[-1]).on(self.to_level)


@dataclass(frozen=True, kw_only=True)
class Prop(Shape):
    """An object, such as a lever or a cart. Its one point is its middle.

    Its length lies across the map until it is turned, by `degrees` clockwise.
    """

    record_kind = "prop"

    name: str = ""
    blocks: bool = False
    drawing: DrawingKind = ""
    length_cells: Annotated[float, limits.OBJECT_CELLS] = 1.0
    width_cells: Annotated[float, limits.OBJECT_CELLS] = 1.0
    degrees: Annotated[float, limits.DEGREES] = 0.0

    @property
    def title(self) -> Phrase:
        return DRAWINGS[self.drawing].title

    @property
    def is_large(self) -> bool:
        return max(self.length_cells, self.width_cells) > 1

    @property
    def is_scenery(self) -> bool:
        """Whether it is there only to be looked at."""
        return bool(self.drawing) and not (self.name or self.blocks)

    def corners(self, cell_m: float) -> Points:
        (x, y), dx, dy = self.points[0], self.length_cells * cell_m / 2, self.width_cells * cell_m / 2
        return tuple(turned(corner, (x, y), self.degrees) for corner in rectangle(x - dx, y - dy, x + dx, y + dy))

    def cells(self, grid: Grid) -> set[Position]:
        """The cell under its middle and, if it is large, every cell whose centre it covers.

        A thin one counts as a cell thick, so that there are no gaps in it however it is turned.
        """
        middle = self.points[0]
        length_m, width_m = (max(1, cells) * grid.cell_m for cells in (self.length_cells, self.width_cells))

        def is_covered(cell: Position) -> bool:
            x, y = grid.centre(cell)
            # Nudged, so that of two centres on opposite edges exactly one counts.
            x, y = turned((x - 0.001, y - 0.002), middle, -self.degrees)
            return abs(x - middle[0]) < length_m / 2 and abs(y - middle[1]) < width_m / 2

        # Half its diagonal, with some to spare for rows of hexes, which are less than a cell apart.
        radius = math.ceil(0.6 * math.hypot(length_m, width_m) / grid.cell_m) + 1
        return {grid.cell_at(middle), *filter(is_covered, grid.around(middle, radius) if self.is_large else ())}


@dataclass(frozen=True, kw_only=True)
class Light(Shape):
    """A fixed light at one point. Both radii are measured from there, so `dim_m` is the larger."""

    record_kind = "light"

    kind: LightKind = "torch"
    bright_m: Annotated[float, limits.LIGHT_M] = 4.0
    dim_m: Annotated[float, limits.LIGHT_M] = 8.0
    lit: bool = True

    @property
    def title(self) -> Phrase:
        return LIGHT_KINDS[self.kind]


@dataclass(frozen=True, kw_only=True)
class Label(Shape):
    """Words on the map, at one point. A `secret` one is a note for the GM alone."""

    record_kind = "label"

    text: str
    secret: bool = False

    @property
    def title(self) -> Phrase:
        return _("Note") if self.secret else _("Label")


@dataclass(frozen=True, kw_only=True)
class Zone(Shape):
    """Where a side may deploy."""

    record_kind = "zone"

    side: str

    @property
    def title(self) -> Phrase:
        return _("Deployment zone")


Host = Building | Floor | Wall
Thing = Building | Floor | Wall | Opening | Terrain | Ladder | Stairs | Prop | Light | Label | Zone
THING_KINDS: tuple[type[Thing], ...] = (
    Building,
    Floor,
    Wall,
    Opening,
    Terrain,
    Ladder,
    Stairs,
    Prop,
    Light,
    Label,
    Zone,
)
