"""The parts of a Foundry VTT scene that are read, and where each version keeps them. Points are in pixels."""

import math
from typing import Annotated, Any
from urllib.parse import unquote

import msgspec

from skirmish.formats.maps.source import Coordinate
from skirmish.geometry.shapes import Point

Pixels = Annotated[float, msgspec.Meta(ge=1, le=1e8)]

SQUARES, HEX_ROWS, HEX_COLUMNS = 1, (2, 3), (4, 5)
# From a hex's centre to its neighbour's, in its widths from corner to corner.
HEX_STEP = math.sqrt(3) / 2
# Five feet are taken as 1.5 m, as in every other map.
METRES = {
    **dict.fromkeys(("ft", "feet", "foot", "'", "pi", "pied", "pieds", "pies", "fuß", "stóp", "фт", "футов"), 0.3),
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres", "mètres", "metros", "metri", "metry", "м"), 1.0),
    **dict.fromkeys(("mtrs", "metrów", "schritt"), 1.0),
    **dict.fromkeys(("y", "yd", "yds", "yard", "yards"), 0.9144),
}


def nested(data: Any, *keys: str) -> Any:
    """A value in a module's flags, which may hold anything."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def height(value: Any, unbounded: float) -> float:
    """An elevation in the scene's units. No bound is written as null, as text, or not at all."""
    try:
        return float(value) if abs(float(value)) < 1e6 else unbounded
    except (TypeError, ValueError, OverflowError):
        return unbounded


class SceneWall(msgspec.Struct):
    """One segment. Exporters for versions before 9 write `sense` for `sight`, with 1 for blocked and 2 for limited."""

    c: tuple[Coordinate, Coordinate, Coordinate, Coordinate]
    move: int | None = 20
    sight: int | None = None
    sense: int | None = None
    door: int | None = 0
    ds: int | None = 0
    dir: int | None = 0
    levels: list[str] | None = None
    flags: Any = None

    @property
    def view(self) -> int:
        """0 lets sight through, 10 is limited, 20 blocks, and 30 and 40 depend on how near one stands."""
        value = self.sense if self.sight is None else self.sight
        return 20 if value is None else {1: 20, 2: 10}.get(value, value)

    @property
    def span(self) -> tuple[float, float]:
        """Its bottom and top, by the Wall Height module."""
        new, old = nested(self.flags, "wall-height"), nested(self.flags, "wallHeight")
        bottom = height(nested(new, "bottom"), height(nested(old, "wallHeightBottom"), -math.inf))
        return bottom, height(nested(new, "top"), height(nested(old, "wallHeightTop"), math.inf))


class Grid(msgspec.Struct):
    size: Pixels = 100
    type: int = SQUARES
    distance: Coordinate | None = None
    units: str | None = None


class Background(msgspec.Struct, rename="camel"):
    src: str | None = None
    offset_x: Coordinate | None = None
    offset_y: Coordinate | None = None


class Level(msgspec.Struct):
    id: str | None = msgspec.field(default=None, name="_id")
    name: str | None = None
    elevation: Any = None
    background: Background | None = None
    foreground: Any = None
    textures: Any = None

    @property
    def bottom(self) -> float:
        return height(nested(self.elevation, "bottom"), min(0, height(nested(self.elevation, "top"), 1) - 1))

    @property
    def top(self) -> float:
        return height(nested(self.elevation, "top"), math.inf)

    @property
    def picture(self) -> str:
        path = (self.background and self.background.src) or ""
        return "" if path.startswith("data:") else unquote(path.partition("?")[0])


class Scene(msgspec.Struct, rename="camel"):
    """A scene. Version 9 has the grid's fields and `img` here, and version 14 has the pictures in `levels`."""

    width: Pixels
    height: Pixels
    grid: Grid | Pixels
    name: str | None = None
    padding: Annotated[float, msgspec.Meta(ge=0, le=10)] | None = None
    grid_type: int = SQUARES
    grid_distance: Coordinate | None = None
    grid_units: str | None = None
    shift_x: Coordinate | None = None
    shift_y: Coordinate | None = None
    img: str | None = None
    background: Background | None = None
    levels: list[Level] | None = None
    walls: list[SceneWall] | None = None
    flags: Any = None
    stats: Any = msgspec.field(default=None, name="_stats")

    @property
    def ruling(self) -> Grid:
        if isinstance(self.grid, Grid):
            return self.grid
        return Grid(self.grid, self.grid_type, self.grid_distance, self.grid_units)

    @property
    def is_hex(self) -> bool:
        return self.ruling.type in (*HEX_ROWS, *HEX_COLUMNS)

    @property
    def square_m(self) -> float | None:
        """The size of a square, if its unit is known."""
        metres = METRES.get((self.ruling.units or "").strip(" .").lower())
        return round(metres * self.ruling.distance, 4) if metres and self.ruling.distance else None

    @property
    def step(self) -> float:
        """From one cell's centre to the next. Hexes of version 9 were measured across their corners until 12."""
        version = str(nested(self.stats, "coreVersion") or nested(self.flags, "exportSource", "coreVersion"))
        is_converted = height(version.partition(".")[0], 0) >= 12
        return self.ruling.size * (HEX_STEP if self._has_old_hexes and not is_converted else 1)

    @property
    def origin(self) -> Point:
        """The picture's top left corner on the padded canvas."""
        (x, y), background = self._padding(), self.background or Background()
        return x - (self.shift_x or background.offset_x or 0), y - (self.shift_y or background.offset_y or 0)

    @property
    def all_levels(self) -> list[Level]:
        """Those of version 14, or else of the Levels module, or else the scene itself. The lowest comes first."""
        own = Level(background=self.background or Background(self.img))
        listed = nested(self.flags, "levels", "sceneLevels")
        rows = [row for row in listed if isinstance(row, list) and row[1:]] if isinstance(listed, list) else []
        levels = self.levels or [
            Level(name=str(row[2] or "") if row[2:] else "", elevation={"bottom": row[0], "top": row[1]})
            for row in rows
        ]
        levels = sorted(levels or [own], key=lambda level: level.bottom)
        ground = min(levels, key=lambda level: (level.top <= 0, abs(level.bottom)))
        if not ground.picture:
            ground.background = own.background
        return levels

    @property
    def _has_old_hexes(self) -> bool:
        return self.is_hex and (not isinstance(self.grid, Grid) or bool(nested(self.flags, "core", "legacyHex")))

    def _padding(self) -> Point:
        """Rounded up to whole cells, in Foundry's order of operations: another could be out by a cell."""
        share, size = 0.25 if self.padding is None else self.padding, self.step
        if self._has_old_hexes:
            size = round(size / HEX_STEP)
        if not self.is_hex or self._has_old_hexes:
            x, y = (math.ceil(share * side * (1 / size)) * size for side in (self.width, self.height))
            return x, y
        is_columns = self.ruling.type in HEX_COLUMNS
        along, across = (self.height, self.width) if is_columns else (self.width, self.height)
        ranks = math.ceil(share * across * (1 / (size * HEX_STEP)))
        # Every other rank of hexes is set off by half a hex.
        inset = (math.ceil(share * along * (1 / size)) + ranks % 2 / 2) * size
        return (round(ranks * size * HEX_STEP), inset) if is_columns else (inset, round(ranks * size * HEX_STEP))
