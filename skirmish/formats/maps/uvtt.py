"""Universal VTT, as written by Dungeondraft, Dungeon Alchemist, DungeonFog and Arkenforge. Lengths are in squares."""

import base64
import math
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any

import msgspec

from skirmish.formats.files import convert_json
from skirmish.formats.maps.clipping import Frame
from skirmish.formats.maps.draft import Draft, check_segments
from skirmish.formats.maps.floor_plan import (
    NARROWEST_PORTAL,
    NO_WALLS,
    Doorway,
    FloorPlan,
    Line,
    clipping_warnings,
    missing_picture,
)
from skirmish.formats.maps.lights import Change, Lamp, Lamps, entries, tallies
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.picture import is_picture
from skirmish.formats.maps.portals import without_duplicates
from skirmish.formats.maps.source import XY, Coordinate
from skirmish.formats.maps.traced import FloorLabel, TracedMap
from skirmish.geometry.shapes import Point, Points, Segment
from skirmish.rules.records.base import Json
from skirmish.rules.words import Phrase, _

# Dungeondraft stops an object's outline just short of its first point.
CLOSING_GAP = 0.05

BAKED = _("The picture has its lighting painted in, so at dusk or in the dark a light that is put out leaves a glow.")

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


class FileLight(msgspec.Struct):
    """A light, with one radius. Its colour is AARRGGBB."""

    position: XY
    range: Coordinate = 0
    intensity: float | None = None
    color: Any = None
    shadows: bool | None = None


class File(msgspec.Struct):
    """The parts of a Universal VTT file that are read."""

    resolution: Resolution
    line_of_sight: list[list[XY]] | None = None
    objects_line_of_sight: list[list[XY]] | None = None
    portals: list[Portal] | None = None
    lights: Any = None
    environment: Any = None
    image: str | None = None
    software: Any = None


class UniversalVtt(TracedMap):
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
        self._frame = frame = Frame((origin.x, origin.y), (size.x, size.y))
        self._lamps = Lamps([self._lamp(each) if each else None for each in entries(file.lights, FileLight)], frame)

        walls = [tuple(map(self._placed, line)) for line in file.line_of_sight or ()]
        objects = [_closed(tuple(map(self._placed, line))) for line in file.objects_line_of_sight or ()]
        self._objects_are_walls = any(objects) and not any(walls)
        if self._objects_are_walls:
            walls, objects = objects, []
        self._walls, self._objects = frame.clipped(walls), frame.clipped(objects)
        on_map = list(self._portals_on_map())
        check_segments(self._walls.touching + len(on_map))
        self._lost_portals = len(file.portals or ()) - len(on_map)
        self._portals, self._jambs = without_duplicates(on_map)

        has_clear_portals = any(not closed for _ends, closed in self._portals)
        asked = {"square_m": True, "clear_portals": has_clear_portals, "objects": self._objects.lines}
        self.floors = (FloorLabel(picture=self._picture_path),)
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

    def plans(self, options: Options) -> list[FloorPlan]:
        lines = [Line(points) for points in (*self._walls.lines, *self._jambs)]
        lines += [Line(points, "object") for points in self._objects.lines if options.objects]
        doorways = (
            Doorway(ends, "door", "closed") if closed else Doorway(ends, options.clear_portals, "open")
            for ends, closed in self._portals
        )
        plan = FloorPlan(
            bounds=self._frame.bounds,
            corner=self._frame.corner,
            lines=tuple(lines),
            doorways=tuple(doorways),
            lamps=self._lamps.kept,
            warnings=tuple(self._warnings()),
            picture_note=None if self.picture else self._why_no_picture(),
        )
        return [plan]

    def figures(self, draft: Draft) -> Json:
        clear = sum(not closed for _ends, closed in self._portals)
        windows = clear if self.defaults.clear_portals == "window" else 0
        return {
            "size_cells": self._frame.size_cells,
            "walls": self._walls.touching,
            "wall_length_cells": round(self._walls.length, 2),
            "doors": len(self._portals) - windows,
            "windows": windows,
            "object_segments": self._objects.touching,
            "lights": self._lamps.total,
        }

    def _placed(self, point: XY) -> Point:
        return self._frame.placed((point.x, point.y))

    def _lamp(self, light: FileLight) -> Lamp:
        """It is bright for half its range, as a carried light is."""
        is_coloured = bool(light.color) and not str(light.color).lower().endswith("ffffff")
        lost: dict[Change, bool] = {"through-walls": light.shadows is False, "colour": is_coloured}
        changes = tuple(change for change, applies in lost.items() if applies)
        return Lamp(self._placed(light.position), light.range / 2, light.range, light.intensity != 0, changes)

    def _portals_on_map(self) -> Iterator[tuple[Segment, bool]]:
        """Each with whether it is closed, as one that does not say is taken to be."""
        for portal in self._file.portals or ():
            if portal.bounds:
                ends = self._frame.clip(self._placed(portal.bounds[0]), self._placed(portal.bounds[-1]))
                if ends and math.dist(*ends) >= NARROWEST_PORTAL:
                    yield ends, portal.closed is not False

    def _warnings(self) -> Iterator[Phrase]:
        yield from clipping_warnings(self._walls.cut + self._objects.cut, self._lost_portals)
        if self._objects_are_walls:
            yield _("The file lists only outlines of objects, so these are its walls.")
        elif not self._walls.lines:
            yield NO_WALLS
        yield from tallies(self._lamps.changed, self._lamps.left_out)
        environment = self._file.environment
        if self._lamps.kept and self.picture and isinstance(environment, dict) and environment.get("baked_lighting"):
            yield BAKED

    @property
    def _picture_path(self) -> str:
        image = (self._file.image or "").strip()
        return image if "." in image[-6:] else ""

    def _why_no_picture(self) -> Phrase:
        if self._picture_path or not (self._file.image or "").strip():
            return missing_picture(self._picture_path)
        return _("The file's picture is in a format that cannot be opened, and was left out.")


def _closed(line: Points) -> Points:
    if len(line) > 3 and 0 < math.dist(line[0], line[-1]) <= CLOSING_GAP:
        return *line[:-1], line[0]
    return line
