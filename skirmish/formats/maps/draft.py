"""A plan being put together from a file, in metres, before it has a grid, sides or lasting ids."""

import math
from dataclasses import dataclass, field
from typing import Any, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.formats.files import bad_file
from skirmish.geometry.areas import boundaries_of, outlines_of
from skirmish.geometry.grid import GROUND
from skirmish.geometry.shapes import Point, Points, Segment
from skirmish.rules import limits
from skirmish.rules.commands.drawing import WIDTH
from skirmish.rules.records.battle import GroundKind
from skirmish.rules.records.plan import Host, Opening, OpeningKind, OpeningState, Terrain, TerrainKind, Thing, Wall
from skirmish.rules.words import Phrase, Value, _

T = TypeVar("T", bound=Thing)

Rectangle = tuple[float, float, float, float]


@dataclass(frozen=True)
class Caption:
    """Words for the map, which become a label once the GM's language is known."""

    point: Point
    text: Value
    secret: bool = False
    level: int = GROUND


@dataclass(kw_only=True)
class Draft:
    """The things, captions and warnings read from a map file so far.

    The `file` of a floor's picture is whatever its reader calls it, until the picture has been stored.
    """

    size_m: Point
    cell_m: float
    ground: GroundKind = "earth"
    # The left, top, width and height of the ground that the file's picture shows.
    picture_m: Rectangle | None = None
    things: list[Thing] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)
    warnings: list[Phrase] = field(default_factory=list)
    # Where the first side comes in, or else the spot that the fight should be around.
    entrance: Point | None = None
    focus: Point | None = None
    # The two deployment zones, if the reader has chosen them.
    zones: tuple[Points, Points] | None = None
    # Ground that can be walked on, but where nobody would choose to start.
    unfit: BaseGeometry = field(default_factory=shapely.Polygon)
    # Whether all beyond `size_m` is solid, should the grid be a little larger.
    in_rock: bool = False
    # The ids of the doors that have been tried on this grid, and can be walked through.
    passable: frozenset[str] = frozenset()
    _segments: int = 0

    @property
    def size_cells(self) -> list[int]:
        return [math.ceil(round(each / self.cell_m, 3)) for each in self.size_m]

    def all(self, kind: type[T]) -> list[T]:
        return [thing for thing in self.things if isinstance(thing, kind)]

    def add(self, kind: type[T], /, **values: Any) -> T:
        thing = kind(id=str(len(self.things)), **values)
        if isinstance(thing, Host):
            self._segments += len(thing.edges)
            check_segments(self._segments)
        self.things.append(thing)
        return thing

    def add_terrain(self, kind: TerrainKind, area: BaseGeometry, level: int = GROUND) -> None:
        for outline in outlines_of(area):
            self.add(Terrain, points=outline, kind=kind, level=level)

    def add_masonry(self, area: BaseGeometry, height_m: float = Wall.height_m, level: int = GROUND) -> None:
        """Something solid right through, such as a pillar: nobody sees past it or stands in it."""
        self.add_terrain("impassable", area, level)
        for boundary in boundaries_of(area):
            self.add(Wall, points=boundary, height_m=height_m, level=level)

    def add_portal(
        self,
        ends: Segment,
        kind: OpeningKind,
        state: OpeningState,
        height_m: float = Wall.height_m,
        level: int = GROUND,
    ) -> None:
        """A door or window in a gap between walls. It fills a short wall of its own, or several when very wide."""
        line, count = shapely.LineString(ends), math.ceil(math.dist(*ends) / WIDTH.high)
        stops = [line.interpolate(index / count, normalized=True) for index in range(count + 1)]
        points: Points = tuple((round(stop.x, 3), round(stop.y, 3)) for stop in stops)
        host = self.add(Wall, points=points, height_m=height_m, level=level)
        for index, edge in enumerate(host.edges):
            # Rounded up, so that no sliver of the wall is left at its ends.
            width_m = min(WIDTH.high, max(WIDTH.low, math.ceil(math.dist(*edge) * 1000) / 1000))
            self.add(Opening, host=host.id, edge=index, width_m=width_m, kind=kind, state=state)


def check_segments(count: int) -> None:
    if count > limits.WALL_SEGMENTS:
        reason = _("The map has more than the limit of %(limit)s wall segments.", limit=limits.WALL_SEGMENTS)
        raise bad_file("limit", reason)


def check_squares(cols: float, rows: float) -> None:
    if max(cols, rows) > limits.MAP_CELLS:
        reason = _(
            "The map is %(cols)s by %(rows)s cells, and the limit is %(limit)s a side.",
            cols=math.ceil(cols),
            rows=math.ceil(rows),
            limit=limits.MAP_CELLS,
        )
        raise bad_file("limit", reason)


def cell_for(span_m: float) -> float:
    """The finest round size of cell with which a map this wide or high is within the limit, on either grid."""
    sizes = (1.0, 1.5, 2.0, 2.5, 3.0, 4.0)
    return next((size for size in sizes if span_m / size <= 0.85 * limits.MAP_CELLS), limits.CELL_M.high)
