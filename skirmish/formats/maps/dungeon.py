"""Watabou's One Page Dungeon. The file has no walls: they are the outline of its rectangles of floor."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from skirmish.formats.files import bad_file, convert_json
from skirmish.formats.maps.draft import Caption, Draft, check_segments, check_squares
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.source import XY, Coordinate, MapSource, wall_figures
from skirmish.geometry.areas import boundaries_of, merged
from skirmish.geometry.shapes import Point, Segment, between
from skirmish.rules.commands.plan_checks import nearest_edge
from skirmish.rules.records.base import Json
from skirmish.rules.records.plan import Opening, Prop, Wall
from skirmish.rules.words import Listing, Phrase, _

ENTRANCE, SECRET = 3, 6
# By the file's door type: doorways with no leaf, and doors. Some are named on the map.
PASSAGES: dict[int, Phrase | None] = {0: None, 2: None, ENTRANCE: _("Entrance"), 8: _("Stairs"), 9: _("Steps")}
DOORS: dict[int, Phrase | None] = {1: None, 4: _("Portcullis"), 5: None, SECRET: None, 7: None}

ROCK_MARGIN = 1
COLUMN_RADIUS = 0.17
PLINTH = 0.8
# A leaf in the middle of its cell would leave nobody room to stand there.
LEAF_DEPTH = 0.25
# Thin enough that one opening pierces both its faces.
FALSE_WALL_M = 0.08

Extent = Annotated[float, msgspec.Meta(ge=0, le=1e8)]


class Rect(msgspec.Struct):
    """One rectangle of floor. A rotunda is the circle within it."""

    x: Coordinate
    y: Coordinate
    w: Extent
    h: Extent
    rotunda: bool | None = None

    def __post_init__(self) -> None:
        # shapely divides by zero on an edge a hair long.
        self.x, self.y, self.w, self.h = (round(each, 6) for each in (self.x, self.y, self.w, self.h))

    @property
    def box(self) -> shapely.Polygon:
        return shapely.box(self.x, self.y, self.x + self.w, self.y + self.h)


class Door(msgspec.Struct):
    """A whole cell, which is passed through in the direction `dir`."""

    x: Coordinate
    y: Coordinate
    dir: XY = XY(0, 1)
    type: int = 1

    def across(self, depth: float) -> Segment:
        """The line across the cell, from 0 where it is entered to 1 where it is left."""
        if abs(self.dir.x) > abs(self.dir.y):
            x = self.x + (depth if self.dir.x > 0 else 1 - depth)
            return (x, self.y), (x, self.y + 1)
        y = self.y + (depth if self.dir.y >= 0 else 1 - depth)
        return (self.x, y), (self.x + 1, y)


class Note(msgspec.Struct):
    """A room's description."""

    pos: XY
    text: str | None = None
    ref: str | int | None = None


class File(msgspec.Struct):
    """The parts of a dungeon's JSON that are read."""

    rects: list[Rect]
    doors: list[Door] | None = None
    notes: list[Note] | None = None
    columns: list[XY] | None = None
    water: list[XY] | None = None
    title: str | None = None
    story: str | None = None


class Dungeon(MapSource):
    """The reader of a One Page Dungeon."""

    format = "watabou-dungeon"
    format_title = _("Watabou dungeon")
    questions = ("square_m",)

    @staticmethod
    def recognises(document: Json) -> bool:
        return "rects" in document

    def __init__(self, document: Json) -> None:
        self._file = file = convert_json(document, File)
        self.title = (file.title or "").strip()
        rects = [rect for rect in file.rects if rect.w and rect.h]
        if not rects:
            raise bad_file("empty", _("The dungeon has no rooms."))
        check_segments(max(len(rects), len(file.doors or ()), len(file.columns or ())))
        left, top, right, bottom = shapely.total_bounds([rect.box for rect in rects]).tolist()
        self._corner, self._size = (left - ROCK_MARGIN, top - ROCK_MARGIN), (right - left, bottom - top)
        check_squares(*(each + 2 * ROCK_MARGIN for each in self._size))
        self._floor = merged(_floors(rects))
        self._doors = [door for door in file.doors or () if self._is_floor(door.x + 0.5, door.y + 0.5)]

    @property
    def suggestions(self) -> Json:
        return {"unexplored": True}

    def draft(self, options: Options) -> Draft:
        scale = options.square_m
        width, height = ((each + 2 * ROCK_MARGIN) * scale for each in self._size)
        draft = Draft(
            size_m=(width, height), cell_m=scale, in_rock=True, ground="flagstones", warnings=list(self._warnings())
        )
        floor = self._area_m(self._floor, scale)
        draft.add_terrain("impassable", shapely.box(0, 0, width, height).difference(floor))
        water = merged(shapely.box(x, y, x + 1, y + 1) for x, y in {(at.x, at.y) for at in self._file.water or ()})
        draft.add_terrain("water", self._area_m(water, scale).intersection(floor))
        self._add_walls(draft, scale)
        self._add_doors(draft, scale)
        for column in self._file.columns or ():
            if self._is_floor(column.x, column.y):
                foot = shapely.Point(column.x, column.y).buffer(COLUMN_RADIUS, quad_segs=2)
                draft.add_masonry(self._area_m(foot, scale))
                middle = self._point_m((column.x, column.y), scale)
                draft.add(Prop, points=(middle,), drawing="pillar", length_cells=PLINTH, width_cells=PLINTH)
        self._add_notes(draft, scale)
        return draft

    def figures(self, draft: Draft) -> Json:
        return {
            "size_cells": [round(each) for each in self._size],
            **wall_figures(list(boundaries_of(self._floor)), 1),
            "doors": len(self._doors),
            "doors_without_leaf": sum(door.type in PASSAGES for door in self._doors),
            "secret_doors": sum(door.type == SECRET for door in self._doors),
            "notes": len(self._file.notes or ()),
            "title": self.title,
        }

    def _add_walls(self, draft: Draft, scale: float) -> None:
        """Adds the walls and secret doors.

        The wall runs straight on past a secret door, which is no separate piece for players to notice.
        """
        secret = [door for door in self._doors if door.type == SECRET]
        false_walls = merged(
            shapely.MultiPoint([*each.across(0), *each.across(FALSE_WALL_M / scale)]).envelope for each in secret
        )
        for boundary in boundaries_of(self._area_m(self._floor.difference(false_walls), scale)):
            draft.add(Wall, points=boundary)
        walls = draft.all(Wall)
        for door in secret:
            if nearest := nearest_edge(walls, self._point_m(between(*door.across(0), 0.5), scale)):
                _distance, host, edge, along = nearest
                draft.add(Opening, host=host, edge=edge, along=along, width_m=scale, state="secret")

    def _add_doors(self, draft: Draft, scale: float) -> None:
        for door in self._doors:
            middle = self._point_m((door.x + 0.5, door.y + 0.5), scale)
            if door.type == ENTRANCE and draft.entrance:
                continue  # A back way in is for the GM's notes to tell of.
            if name := (PASSAGES | DOORS).get(door.type):
                draft.captions.append(Caption(middle, name))
            if door.type == ENTRANCE:
                draft.entrance = middle
            if door.type not in PASSAGES and door.type != SECRET:
                a, b = (self._point_m(end, scale) for end in door.across(LEAF_DEPTH))
                draft.add_portal((a, b), "door", "closed")

    def _add_notes(self, draft: Draft, scale: float) -> None:
        """Adds the notes as secret captions, since they give away treasure and traps."""
        for note in self._file.notes or ():
            text = ". ".join(str(part) for part in (note.ref, note.text) if part)
            draft.captions.append(Caption(self._point_m((note.pos.x, note.pos.y), scale), text, secret=True))
        if self._file.story:
            draft.captions.append(Caption((draft.size_m[0] / 2, 0.5 * scale), self._file.story, secret=True))

    def _warnings(self) -> Iterator[Phrase]:
        if unknown := sorted({door.type for door in self._doors} - PASSAGES.keys() - DOORS.keys()):
            yield _("Doors of unknown type (%(types)s) became ordinary doors.", types=Listing(tuple(unknown[:10])))
        if len(self._doors) < len(self._file.doors or ()):
            yield _("Some doors are in solid rock, and were left out.")

    def _is_floor(self, x: float, y: float) -> bool:
        return bool(shapely.intersects_xy(self._floor, x, y))

    def _point_m(self, point: Point, scale: float) -> Point:
        return (point[0] - self._corner[0]) * scale, (point[1] - self._corner[1]) * scale

    def _area_m(self, area: BaseGeometry, scale: float) -> BaseGeometry:
        return shapely.transform(area, lambda points: (points - self._corner) * scale)


def _floors(rects: list[Rect]) -> Iterator[BaseGeometry]:
    """The shapes of the floor.

    A rotunda is stored as its bounding square, so each way into it is carried on until it meets the circle.
    """
    plain = [rect.box for rect in rects if not rect.rotunda]
    yield from plain
    tree = shapely.STRtree(plain)
    for rect in (rect for rect in rects if rect.rotunda):
        centre = rect.box.centroid
        yield affinity.scale(centre.buffer(1, quad_segs=8), rect.w / 2, rect.h / 2)
        for index in tree.query(rect.box, predicate="touches").tolist():
            left, top, right, bottom = rect.box.intersection(plain[index]).bounds
            if left < right:
                yield shapely.box(left, min(top, centre.y), right, max(top, centre.y))
            elif top < bottom:
                yield shapely.box(min(left, centre.x), top, max(left, centre.x), bottom)
