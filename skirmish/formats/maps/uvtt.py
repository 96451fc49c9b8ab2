"""Universal VTT, as written by Dungeondraft, Dungeon Alchemist, DungeonFog and Arkenforge. Lengths are in squares."""

import base64
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import msgspec

from skirmish.formats.files import convert_json
from skirmish.formats.maps.draft import Draft, check_segments, check_squares
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.picture import is_picture
from skirmish.formats.maps.portals import without_duplicates
from skirmish.formats.maps.source import XY, MapSource
from skirmish.geometry.shapes import Point, Points, Segment, between, edges
from skirmish.rules.commands.plan_checks import tidy
from skirmish.rules.records.base import Json
from skirmish.rules.records.plan import Wall
from skirmish.rules.words import Phrase, _, ngettext

# Dungeondraft stops an object's outline just short of its first point.
CLOSING_GAP = 0.05
NARROWEST_PORTAL = 0.02

Extent = Annotated[float, msgspec.Meta(gt=0)]


class Size(msgspec.Struct):
    x: Extent
    y: Extent


class Resolution(msgspec.Struct):
    map_size: Size
    map_origin: XY | None = None


class Portal(msgspec.Struct):
    """A door or window.

    `position` and `rotation` are not read: some exporters write ones that disagree with `bounds`.
    """

    bounds: list[XY] | None = None
    closed: bool | None = None


class File(msgspec.Struct):
    """The parts of a Universal VTT file that are read."""

    resolution: Resolution
    line_of_sight: list[list[XY]] | None = None
    objects_line_of_sight: list[list[XY]] | None = None
    portals: list[Portal] | None = None
    lights: Any = None
    image: str | None = None
    software: Any = None


@dataclass(frozen=True)
class Clipped:
    """Lines cut to the map. `touching` counts the segments that meet it at all, and `cut` those not wholly on it."""

    lines: list[Points]
    touching: int
    cut: int

    @property
    def length(self) -> float:
        return sum(math.dist(*edge) for line in self.lines for edge in edges(line, closed=False))


class UniversalVtt(MapSource):
    """The reader of a Universal VTT file."""

    format = "uvtt"
    format_title = _("Universal VTT")

    @staticmethod
    def recognises(document: Json) -> bool:
        resolution = document.get("resolution")
        has_size = isinstance(resolution, dict) and "map_size" in resolution
        return has_size or "line_of_sight" in document or "objects_line_of_sight" in document

    def __init__(self, document: Json) -> None:
        self._file = file = convert_json(document, File)
        origin, size = file.resolution.map_origin or XY(0, 0), file.resolution.map_size
        # The grid painted on the picture runs along whole numbers, so only whole squares are taken off the origin.
        self._corner = math.floor(round(origin.x, 3)), math.floor(round(origin.y, 3))
        left, top = (max(0.0, each) for each in self._placed(origin))
        self._bounds = left, top, left + size.x, top + size.y
        check_squares(*self._bounds[2:])

        walls = [tuple(map(self._placed, line)) for line in file.line_of_sight or ()]
        objects = [_closed(tuple(map(self._placed, line))) for line in file.objects_line_of_sight or ()]
        self._objects_are_walls = any(objects) and not any(walls)
        if self._objects_are_walls:
            walls, objects = objects, []
        self._walls, self._objects = self._clipped(walls), self._clipped(objects)
        on_map = list(self._portals_on_map())
        check_segments(self._walls.touching + len(on_map))
        self._lost_portals = len(file.portals or ()) - len(on_map)
        self._portals, self._jambs = without_duplicates(on_map)

        has_clear_portals = any(not closed for _ends, closed in self._portals)
        asked = {"square_m": True, "clear_portals": has_clear_portals, "objects": self._objects.lines}
        self.questions = tuple(name for name, matters in asked.items() if matters)

    @property
    def defaults(self) -> Options:
        """Arkenforge marks open doors as the others mark windows."""
        return Options(clear_portals="door" if "arkenforge" in str(self._file.software).lower() else "window")

    @cached_property
    def picture(self) -> bytes | None:
        text = (self._file.image or "").rpartition("base64,")[2]
        try:
            data = base64.urlsafe_b64decode(text + "==")
        except ValueError:
            return None
        return data if is_picture(data) else None

    def lightened(self, document: Json) -> Json:
        """The document without most of its picture. The first bytes stay, to say that it has one."""
        return {**document, "image": base64.b64encode(self.picture[:40]).decode()} if self.picture else document

    def draft(self, options: Options) -> Draft:
        scale = options.square_m
        left, top, right, bottom = (each * scale for each in self._bounds)
        draft = Draft(size_m=(right, bottom), cell_m=scale, picture_m=(left, top, right - left, bottom - top))
        draft.warnings += self._warnings()
        for line in [*self._walls.lines, *self._jambs, *(self._objects.lines if options.objects else ())]:
            if points := _in_metres(line, scale):
                draft.add(Wall, points=points)
        for ((x0, y0), (x1, y1)), closed in self._portals:
            ends = (x0 * scale, y0 * scale), (x1 * scale, y1 * scale)
            draft.add_portal(ends, "door" if closed else options.clear_portals, "closed" if closed else "open")
        return draft

    def figures(self, draft: Draft) -> Json:
        size, clear = self._file.resolution.map_size, sum(not closed for _ends, closed in self._portals)
        windows = clear if self.defaults.clear_portals == "window" else 0
        return {
            "size_cells": [int(each) if each.is_integer() else each for each in (size.x, size.y)],
            "walls": self._walls.touching,
            "wall_length_cells": round(self._walls.length, 2),
            "doors": len(self._portals) - windows,
            "windows": windows,
            "object_segments": self._objects.touching,
        }

    def _placed(self, point: XY) -> Point:
        return point.x - self._corner[0], point.y - self._corner[1]

    def _clip(self, a: Point, b: Point) -> Segment | None:
        """The part of a segment that is on the map, its edge included, by Liang and Barsky's method."""
        start, end = 0.0, 1.0
        for axis in (0, 1):
            low, high, run = self._bounds[axis] - 1e-6, self._bounds[axis + 2] + 1e-6, b[axis] - a[axis]
            if run:
                enters, leaves = sorted(((low - a[axis]) / run, (high - a[axis]) / run))
                start, end = max(start, enters), min(end, leaves)
            elif not low <= a[axis] <= high:
                return None
        return (between(a, b, start) if start else a, between(a, b, end) if end < 1 else b) if start <= end else None

    def _clipped(self, lines: Iterable[Points]) -> Clipped:
        kept: list[list[Point]] = []
        touching = cut = 0
        for line in lines:
            run: list[Point] = []
            for edge in edges(line, closed=False):
                part = self._clip(*edge)
                cut += part != edge
                if part:
                    touching += 1
                    if not run or run[-1] != part[0]:
                        kept.append(run := [part[0]])
                    run.append(part[1])
        return Clipped(list(map(tuple, kept)), touching, cut)

    def _portals_on_map(self) -> Iterator[tuple[Segment, bool]]:
        """Each with whether it is closed, as one that does not say is taken to be."""
        for portal in self._file.portals or ():
            if portal.bounds:
                ends = self._clip(self._placed(portal.bounds[0]), self._placed(portal.bounds[-1]))
                if ends and math.dist(*ends) >= NARROWEST_PORTAL:
                    yield ends, portal.closed is not False

    def _warnings(self) -> Iterator[Phrase]:
        if cut := self._walls.cut + self._objects.cut:
            yield ngettext(
                "%(count)s wall segment lies partly or wholly off the map, and was clipped.",
                "%(count)s wall segments lie partly or wholly off the map, and were clipped.",
                cut,
            )
        if lost := self._lost_portals:
            yield ngettext(
                "%(count)s door or window is off the map or has no width, and was left out.",
                "%(count)s doors and windows are off the map or have no width, and were left out.",
                lost,
            )
        if self._objects_are_walls:
            yield _("The file lists only outlines of objects, so these are its walls.")
        elif not self._walls.lines:
            yield _("The file has no walls on the map. You can draw them over the picture.")
        if self.picture is None:
            yield self._why_no_picture()
        if self._file.lights:
            yield _("Lights are not imported. For darkness, set a range of sight in the battle's settings.")

    def _why_no_picture(self) -> Phrase:
        image = (self._file.image or "").strip()
        if not image:
            return _("The file holds no picture. You can add one in the battle's settings.")
        if "." in image[-6:]:
            name = image.replace("\\", "/").rpartition("/")[2][-80:]
            return _("The file only names its picture, “%(name)s”. Add it in the battle's settings.", name=name)
        return _("The file's picture is in a format that cannot be opened, and was left out.")


def _closed(line: Points) -> Points:
    if len(line) > 3 and 0 < math.dist(line[0], line[-1]) <= CLOSING_GAP:
        return *line[:-1], line[0]
    return line


def _in_metres(line: Points, scale: float) -> Points | None:
    """Without points too close to edit. The ends stay exactly where they are, since other walls meet them."""
    points = tuple((round(x * scale, 3) + 0.0, round(y * scale, 3) + 0.0) for x, y in line)
    kept = tidy(points, closed=False)
    kept = (*(kept[:-1] or kept), points[-1])
    return kept if len(set(kept)) > 1 else None
