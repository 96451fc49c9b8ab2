"""One floor as a virtual tabletop has it: a picture with walls, doors and windows traced over it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import shapely

from skirmish.formats.maps.draft import Draft, Rectangle
from skirmish.formats.maps.lights import Lamp
from skirmish.geometry.grid import GROUND
from skirmish.geometry.shapes import Point, Points, Segment
from skirmish.rules.commands.plan_checks import tidy
from skirmish.rules.records.plan import Floor, OpeningKind, OpeningState, Wall
from skirmish.rules.words import Phrase, _, ngettext

NO_WALLS = _("The file has no walls on the map. You can draw them over the picture.")
# In squares.
NARROWEST_PORTAL = 0.02


class Line(NamedTuple):
    """A wall, a railing, or the outline of an object. With no height it reaches the ceiling."""

    points: Points
    kind: Literal["wall", "railing", "object"] = "wall"
    height_m: float | None = None


class Doorway(NamedTuple):
    """A door or window in a gap between walls."""

    ends: Segment
    kind: OpeningKind
    state: OpeningState


@dataclass(frozen=True, kw_only=True)
class FloorPlan:
    """One floor's things. Its points are in the file's squares until it is `scaled`; heights are always metres."""

    # The left, top, right and bottom of its picture.
    bounds: Rectangle
    # Where its point (0, 0) lies in the file's own coordinates, which the floors of one export share.
    corner: Point
    lines: tuple[Line, ...]
    doorways: tuple[Doorway, ...]
    woods: tuple[Points, ...] = ()
    lamps: tuple[Lamp, ...] = ()
    height_m: float = Floor.height_m
    warnings: tuple[Phrase, ...] = ()
    # What to say about its picture, such as that there is none.
    picture_note: Phrase | None = None

    @property
    def picture_m(self) -> Rectangle:
        left, top, right, bottom = self.bounds
        return left, top, right - left, bottom - top

    @property
    def notes(self) -> tuple[Phrase, ...]:
        return (*self.warnings, self.picture_note) if self.picture_note else self.warnings

    @property
    def closed_objects(self) -> list[Points]:
        outlines = (each.points for each in self.lines if each.kind == "object")
        return [points for points in outlines if len(points) > 3 and points[0] == points[-1]]

    def outer_lines(self, *kinds: str) -> list[Points]:
        """The lines of these kinds, with the doors and windows between them."""
        return [*(each.points for each in self.lines if each.kind in kinds), *(each.ends for each in self.doorways)]

    def scaled(self, square_m: float) -> "FloorPlan":
        plan = self._mapped(lambda point: (point[0] * square_m, point[1] * square_m))
        lines = (line._replace(points=_editable(line.points)) for line in plan.lines)
        lamps = tuple(lamp.scaled(square_m) for lamp in plan.lamps)
        return replace(plan, lines=tuple(line for line in lines if len(set(line.points)) > 1), lamps=lamps)

    def moved(self, by: Point) -> "FloorPlan":
        return self._mapped(lambda point: (point[0] + by[0], point[1] + by[1]))

    def draw(self, draft: Draft, level: int = GROUND, height_m: float = Wall.height_m) -> None:
        for line in self.lines:
            draft.add(Wall, points=line.points, height_m=line.height_m or height_m, level=level)
        for doorway in self.doorways:
            draft.add_portal(*doorway, height_m, level)
        for outline in self.woods:
            draft.add_terrain("woods", shapely.Polygon(outline).buffer(0), level)

    def _mapped(self, move: Callable[[Point], Point]) -> "FloorPlan":
        return replace(
            self,
            bounds=(*move(self.bounds[:2]), *move(self.bounds[2:])),
            lines=tuple(each._replace(points=tuple(map(move, each.points))) for each in self.lines),
            doorways=tuple(each._replace(ends=(move(each.ends[0]), move(each.ends[1]))) for each in self.doorways),
            woods=tuple(tuple(map(move, each)) for each in self.woods),
            lamps=tuple(each._replace(point=move(each.point)) for each in self.lamps),
        )


def clipping_warnings(cut_walls: int, lost_portals: int) -> Iterator[Phrase]:
    if cut_walls:
        yield ngettext(
            "%(count)s wall segment lies partly or wholly off the map, and was clipped.",
            "%(count)s wall segments lie partly or wholly off the map, and were clipped.",
            cut_walls,
        )
    if lost_portals:
        yield ngettext(
            "%(count)s door or window is off the map or has no width, and was left out.",
            "%(count)s doors and windows are off the map or have no width, and were left out.",
            lost_portals,
        )


def base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2][-80:]


def missing_picture(path: str) -> Phrase:
    if path:
        return _("The file only names its picture, “%(name)s”. Add it as a second file.", name=base_name(path))
    return _("The file holds no picture. You can add one as a second file.")


def _editable(line: Points) -> Points:
    """Without points too close to edit. The ends stay exactly where they are, since other walls meet them."""
    points = tuple((round(x, 3) + 0.0, round(y, 3) + 0.0) for x, y in line)
    kept = tidy(points, closed=False)
    return *(kept[:-1] or kept), points[-1]
