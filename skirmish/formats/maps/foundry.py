"""A scene exported from Foundry VTT, versions 9 to 14. Its pictures are files of their own."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from skirmish.formats.files import bad_file, convert_json
from skirmish.formats.maps.clipping import Frame
from skirmish.formats.maps.draft import Draft, check_segments
from skirmish.formats.maps.floor_levels import Levels, is_roof, levels_from_heights
from skirmish.formats.maps.floor_plan import (
    NARROWEST_PORTAL,
    NO_WALLS,
    FloorPlan,
    clipping_warnings,
    missing_picture,
)
from skirmish.formats.maps.foundry_file import SQUARES, Level, Scene, SceneWall, nested
from skirmish.formats.maps.foundry_lights import SceneLight, daylight_of
from skirmish.formats.maps.foundry_walls import (
    PORTALS,
    Piece,
    Role,
    chains,
    doorways_among,
    line_of,
    role_of,
    with_glass,
)
from skirmish.formats.maps.lights import Lamp, Lamps, entries, tallies
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.traced import FloorLabel, TracedMap
from skirmish.geometry.shapes import Point, Segment
from skirmish.rules import limits
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.records.base import Json
from skirmish.rules.records.plan import Floor
from skirmish.rules.words import Phrase, _

MOST_LEVELS = 30
# A wall whose foot is higher than this above a floor is over people's heads.
HEADROOM_M = 2.0
# By the scene's key for each.
NOT_READ = {
    "tokens": _("tokens"),
    "tiles": _("tiles"),
    "drawings": _("drawings"),
    "notes": _("journal notes"),
    "sounds": _("sounds"),
    "regions": _("regions"),
    "templates": _("measured templates"),
}
UNMOVED_PICTURE = {"scaleX": 1, "scaleY": 1, "rotation": 0}


class FoundryScene(TracedMap):
    """The reader of a Foundry scene."""

    format = "foundry"
    format_title = _("Foundry scene")

    @staticmethod
    def recognises(document: Json) -> bool:
        walls = document.get("walls")
        has_walls = isinstance(walls, list) and any(isinstance(wall, dict) and "c" in wall for wall in walls[:10])
        return has_walls or ({"grid", "width"} <= document.keys() and bool({"walls", "padding"} & document.keys()))

    def __init__(self, document: Json) -> None:
        self._document, self._scene = document, (scene := convert_json(document, Scene))
        self.title, self._levels = scene.name or "", scene.all_levels
        if len(self._levels) > MOST_LEVELS:
            raise bad_file("limit", _("The scene has more than the limit of %(limit)s levels.", limit=MOST_LEVELS))
        self._step = step = scene.step
        # Only squares are painted along whole numbers. On any other grid the picture starts at the map's corner.
        self._zero = (0.0, 0.0) if scene.ruling.type == SQUARES else scene.origin
        origin = (scene.origin[0] - self._zero[0]) / step, (scene.origin[1] - self._zero[1]) / step
        self._frame = Frame(origin, (scene.width / step, scene.height / step))
        self._cut = self._lost_portals = 0
        pieces = [piece for wall in scene.walls or () if (piece := self._piece(wall))]
        check_segments(len(pieces))
        self._pieces = list(with_glass(pieces))
        self._roles = Counter(piece.role for piece in self._pieces)
        self._bottoms = self._floor_elevations()
        lights = entries(document.get("lights"), SceneLight)
        self._lamps = Lamps([self._lamp(each) if each else None for each in lights], self._frame)
        self.floors = tuple(FloorLabel(self._name_of(level), level.picture) for level in self._levels)
        self.questions = ("square_m", "objects") if self._roles["terrain"] else ("square_m",)

    @property
    def defaults(self) -> Options:
        square_m = min(max(self._scene.square_m or Options.square_m, limits.CELL_M.low), limits.CELL_M.high)
        return Options(square_m=square_m, grid_kind="hex" if self._scene.is_hex else "square", levels=self._guess())

    @property
    def suggestions(self) -> Json:
        return {"light": daylight_of(self._document)}

    def plans(self, options: Options) -> list[FloorPlan]:
        return [self._plan(index, options) for index in range(len(self._levels))]

    def figures(self, draft: Draft) -> Json:
        """A wall that stands on several levels counts once."""
        walls = [piece.ends for piece in self._pieces if piece.role in ("wall", "railing")]
        return {
            "size_cells": [round(each, 2) for each in self._frame.size_cells],
            "walls": len(walls),
            "wall_length_cells": round(sum(math.dist(*ends) for ends in walls), 2),
            "doors": self._roles["door"],
            "windows": self._roles["window"] + self._roles["glass"],
            "buildings": 0,
            "object_segments": self._roles["terrain"],
            "lights": self._lamps.total,
        }

    def warnings(self) -> Iterator[Phrase]:
        yield from clipping_warnings(self._cut, self._lost_portals)
        if not any(self._roles[role] for role in ("wall", "railing", "terrain")):
            yield NO_WALLS
        yield from self._grid_warnings()
        yield from tallies(self._changed(), self._left_out())
        if self._moves_a_picture():
            yield _(
                "The scene scales, turns or moves its picture. Here it fills the map, so check the walls against it."
            )

    def _placed(self, x: float, y: float) -> Point:
        return self._frame.placed(((x - self._zero[0]) / self._step, (y - self._zero[1]) / self._step))

    def _lamp(self, light: SceneLight) -> Lamp:
        bright, dim = (radius / self._square_units for radius in light.shine.radii)
        return Lamp(self._placed(light.x, light.y), bright, dim, not light.hidden, light.changes, self._floor_of(light))

    def _floor_of(self, light: SceneLight) -> int:
        """Of the levels that it shows on, the highest that is not above it."""
        named = [index for index, level in enumerate(self._levels) if level.id in (light.levels or ())]
        floors = named or range(len(self._levels))
        under = (index for index in floors if self._bottoms[index] <= light.bottom)
        return max(under, key=self._bottoms.__getitem__, default=floors[0])

    def _piece(self, wall: SceneWall) -> Piece | None:
        role, a, b = role_of(wall), self._placed(*wall.c[:2]), self._placed(*wall.c[2:])
        ends = self._frame.clip(a, b)
        if role in PORTALS and (ends is None or math.dist(*ends) < NARROWEST_PORTAL):
            self._lost_portals += 1
            return None
        self._cut += role not in PORTALS and ends != (a, b)
        return Piece(ends, role, wall) if ends and ends[0] != ends[1] else None

    def _floor_elevations(self) -> list[float]:
        """In the scene's units. A scene of one upper floor may have all its walls high up, and then starts there."""
        if len(self._levels) > 1:
            return [level.bottom for level in self._levels]
        bottom, spans = self._levels[0].bottom, [piece.wall.span for piece in self._pieces]
        if all(high <= bottom or low > bottom for low, high in spans):
            return [min((low for low, _high in spans if math.isfinite(low)), default=bottom)]
        return [bottom]

    def _name_of(self, level: Level) -> str:
        name = one_line(level.name or "", limits.NAME_LENGTH) or f"{level.bottom:g} – {level.top:g}"
        return name if len(self._levels) > 1 else ""

    def _guess(self) -> Levels:
        """By their elevations. Of two levels at one elevation, the second is left out."""
        if len(self._levels) == 1:
            return ()
        firsts = sorted({self._bottoms.index(bottom) for bottom in self._bottoms})
        heights = [max(0, self._bottoms[index]) if self._levels[index].top > 0 else -1 for index in firsts]
        levels = levels_from_heights(heights, has_roof=is_roof(self.floors[firsts[-1]].name))
        return tuple(map(dict(zip(firsts, levels, strict=True)).get, range(len(self._levels))))

    @property
    def _square_units(self) -> float:
        """The size of a square in the scene's units."""
        return abs(self._scene.ruling.distance or 0) or 5

    def _unit_m(self, options: Options) -> float:
        """What one of the scene's units of height comes to."""
        return options.square_m / self._square_units

    def _is_on(self, wall: SceneWall, index: int, unit_m: float) -> bool:
        if wall.levels and self._scene.levels and len(self._levels) > 1:
            return self._levels[index].id in wall.levels
        low, high = ((each - self._bottoms[index]) * unit_m for each in wall.span)
        return low < HEADROOM_M and high > 0

    def _plan(self, index: int, options: Options) -> FloorPlan:
        unit_m, storey_m = self._unit_m(options), self._storey_m(index, options)
        pieces = [piece for piece in self._pieces if self._is_on(piece.wall, index, unit_m)]
        groups: dict[tuple[Role, float | None], list[Segment]] = defaultdict(list)
        for piece in pieces:
            top_m = (piece.wall.span[1] - self._bottoms[index]) * unit_m
            groups[piece.role, _within(top_m, limits.WALL_HEIGHT_M) if 0 < top_m < math.inf else None].append(
                piece.ends
            )
        drawn = ("wall", "railing", "terrain") if options.objects else ("wall", "railing")
        lines = (
            line_of(points, role, height_m)
            for (role, height_m), segments in groups.items()
            if role in drawn
            for points in chains(segments)
        )
        foliage = chains([piece.ends for piece in pieces if piece.role == "foliage"])
        return FloorPlan(
            bounds=self._frame.bounds,
            corner=self._frame.corner,
            lines=tuple(lines),
            doorways=doorways_among(pieces),
            woods=tuple(points for points in foliage if len(points) > 3 and points[0] == points[-1]),
            lamps=tuple(lamp for lamp in self._lamps.kept if lamp.floor == index),
            height_m=storey_m,
            picture_note=missing_picture(self._levels[index].picture),
        )

    def _storey_m(self, index: int, options: Options) -> float:
        """Up to the next level's floor, or else to this one's top."""
        level = self._levels[index]
        top = min((bottom for bottom in self._bottoms if bottom > level.bottom), default=level.top)
        if len(self._levels) == 1 or top == math.inf:
            return Floor.height_m
        return _within((top - level.bottom) * self._unit_m(options), limits.FLOOR_HEIGHT_M)

    def _count(self, key: str) -> int:
        return len(things) if isinstance(things := self._document.get(key), list) else 0

    def _grid_warnings(self) -> Iterator[Phrase]:
        grid = self._scene.ruling
        if self._scene.square_m != self.defaults.square_m:
            size = one_line(f"{grid.distance or 0:g} {grid.units or ''}", 30)
            yield _(
                "The scene's squares are “%(size)s”, which cannot be used here. Check the size of a square.", size=size
            )
        if self._scene.is_hex:
            yield _("The scene's hexes keep their size, but any that are painted on the picture may not meet the grid.")
        elif grid.type != SQUARES:
            yield _("The scene has no grid, so one was laid over it at the scene's scale.")

    def _changed(self) -> Iterator[tuple[Phrase, int]]:
        yield _("railings to low walls"), self._roles["railing"]
        yield _("glass to barred windows"), self._roles["glass"]
        yield _("terrain walls to objects or low walls"), self._roles["terrain"]
        yield _("foliage to woods, where it forms an outline"), self._roles["foliage"]
        yield _("one-way walls to two-way"), sum(bool(each.wall.dir and each.wall.move) for each in self._pieces)
        clear_doors = sum(each.role == "door" and each.wall.view in (0, 30, 40) for each in self._pieces)
        yield _("see-through doors to solid"), clear_doors
        yield from self._lamps.changed

    def _left_out(self) -> Iterator[tuple[Phrase, int]]:
        yield _("walls that stop nobody"), self._roles["curtain"] + self._roles["nothing"]
        unit_m, floors = self._unit_m(self.defaults), range(len(self._levels))
        off_floor = sum(not any(self._is_on(each.wall, floor, unit_m) for floor in floors) for each in self._pieces)
        yield _("walls above or below the floor"), off_floor
        foregrounds = [self._document.get("foreground"), *(nested(level.foreground, "src") for level in self._levels)]
        yield _("foreground pictures"), sum(map(bool, foregrounds))
        yield from ((name, self._count(key)) for key, name in NOT_READ.items())
        yield from self._lamps.left_out

    def _moves_a_picture(self) -> bool:
        placings = [(self._document.get("background"), UNMOVED_PICTURE)]
        placings += [(level.textures, UNMOVED_PICTURE | {"offsetX": 0, "offsetY": 0}) for level in self._levels]
        return any(nested(own, key) not in (None, value) for own, usual in placings for key, value in usual.items())


def _within(metres: float, allowed: limits.Range) -> float:
    low, high = allowed.in_forms
    return round(min(max(metres, low), high), 2)
