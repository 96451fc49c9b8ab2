"""The plan as decks to stand on and pieces of wall."""

import math
from itertools import pairwise, product
from typing import NamedTuple

from shapely import LineString, Point, Polygon, box, get_parts, shortest_line, union_all
from shapely.affinity import rotate, translate
from shapely.ops import substring

from skirmish.rules.records.plan import Building, Floor, Ladder, Opening, Prop, Stairs, Terrain, Wall
from tests.properties.naive.climbs import by_stairs

PAINTING_ORDER = ["rough", "water", "road", "woods", "impassable"]
HAIR = 1e-9
LEVELS = range(-3, 9)


class Piece(NamedTuple):
    """A straight piece of wall, or a door or window, from its base up to its height above the ground."""

    line: LineString
    height: float
    opening: Opening | None = None
    base: float = 0
    level: int = 0


class Deck(NamedTuple):
    """A roof, or the boards of an upper floor or a cellar."""

    area: Polygon
    height: float
    level: int
    building: str
    ceiling: float = math.inf


class Map:
    """Places are a column, a row and a level. Cells are a metre wide."""

    def __init__(self, things, size, grid_kind):
        def every(kind, level=None):
            return [each for each in things if isinstance(each, kind) and (level is None or each.level == level)]

        self.is_hex = grid_kind == "hex"
        self.cells = list(product(range(size), repeat=2))
        self.sheet = union_all([self.outline(cell) for cell in self.cells]).envelope
        storeys = _storeys(every(Building), every(Floor))
        self.decks = _decks(storeys)
        self.stacks = {cell: [d for d in self.decks if d.area.intersects(self.centre(cell))] for cell in self.cells}
        self.ladders, self.stairs = every(Ladder), every(Stairs)
        self.crates = {(*cell, each.level) for each in every(Prop) if each.blocks for cell in self._under(each)}
        self.pieces = _pieces(storeys, every(Wall), every(Opening), self.decks)
        self.layers = {level: _layers(every(Terrain, level), every(Building, level)) for level in LEVELS}
        self.impassable = {level: self._showing("impassable", level) for level in LEVELS}
        self.screens = {
            level: union_all(
                [
                    self._showing("woods", level),
                    *(Polygon(each.points) for each in every(Terrain, level) if each.kind == "smoke"),
                ]
            )
            for level in LEVELS
        }
        self.places = [(*cell, level) for cell in self.cells for level in LEVELS if self._can_stand((*cell, level))]
        self.flights = list(by_stairs(self))

    def centre(self, place):
        col, row = place[:2]
        if self.is_hex:
            return Point(col + 0.5 + row % 2 / 2, (1 + 1.5 * row) * (1 / math.sqrt(3)))
        return Point(col + 0.5, row + 0.5)

    def cell_at(self, point):
        return min(self.cells, key=lambda cell: self.centre(cell).distance(Point(point)))

    def _under(self, prop):
        (x, y), dx, dy = prop.points[0], max(1, prop.length_cells) / 2, max(1, prop.width_cells) / 2
        # A hair down and to the right, which settles a centre on its very edge.
        shape = translate(rotate(box(x - dx, y - dy, x + dx, y + dy), prop.degrees), 0.001, 0.002)
        covered = [cell for cell in self.cells if max(dx, dy) > 0.5 and shape.contains(self.centre(cell))]
        return [self.cell_at((x, y)), *covered]

    def outline(self, cell):
        x, y = self.centre(cell).coords[0]
        if not self.is_hex:
            return box(x - 0.5, y - 0.5, x + 0.5, y + 0.5)
        turns = [math.radians(60 * corner) for corner in range(6)]
        return Polygon([(x + math.sin(turn) / math.sqrt(3), y + math.cos(turn) / math.sqrt(3)) for turn in turns])

    def line(self, a, b):
        return LineString([self.centre(a), self.centre(b)])

    def deck(self, place):
        """Only the very top of a stack can be a roof to stand on."""
        stack = self.stacks.get(place[:2], [])
        return next((each for each in (stack[:1] if place[2] == 1 else stack) if each.level == place[2]), None)

    def floor(self, place):
        return self.deck(place).height if place[2] else 0

    def landing(self, cell, height):
        """Where someone off the ground comes down in a cell."""
        below = [each for each in self.stacks[cell] if each.height <= height + 1.5 and (each.level < 0) == (height < 0)]
        if not below:
            overhead = [each.level for each in self.stacks[cell] if each.level > 0]
            return None if height < 0 or overhead[-1:] == [1] else (*cell, 0)
        place = (*cell, below[0].level)
        is_buried = height < 0 and below[0].ceiling < min(0, height + 1.5)
        return place if self.deck(place) is below[0] and not is_buried else None

    def grazed(self, shape, floor):
        in_the_way = (each for each in self.pieces if each.height > floor and each.base < floor + 1.5)
        return [each for each in in_the_way if each.line.distance(shape) < 0.05]

    def is_slow(self, place):
        kinds = [kind for kind, area in self.layers[place[2]] if area.intersects(self.centre(place))]
        return bool(kinds) and kinds[-1] in ("rough", "water", "woods")

    def _showing(self, wanted, level):
        showing = Polygon()
        for kind, area in self.layers[level]:
            showing = showing.union(area) if kind == wanted else showing.difference(area)
        return showing

    def _can_stand(self, place):
        if (place[2] and not self.deck(place)) or place in self.crates:
            return False
        centre = self.centre(place)
        return not self.impassable[place[2]].intersects(centre) and not self.grazed(centre, self.floor(place))


def _storeys(buildings, floors):
    """Each ground floor, upper floor and cellar, with the heights of its boards and its ceiling."""
    storeys = [(each, 0, each.roof_height_m) for each in buildings]
    for floor in floors:
        (house,) = (each for each in buildings if each.id == floor.building)
        own = [each for each in floors if each.building == house.id]
        boards = -sum(each.height_m for each in own if floor.level <= each.level < 0)
        if floor.level > 0:
            boards = house.roof_height_m + sum(each.height_m for each in own if 0 < each.level < floor.level)
        storeys.append((floor, boards, boards + floor.height_m))
    return storeys


def _decks(storeys):
    """From the top down."""
    decks = []
    for each, boards, ceiling in sorted(storeys, key=lambda storey: (storey[0].level != 0, storey[0].id)):
        area, house = Polygon(each.points), getattr(each, "building", each.id)
        if each.level:
            decks.append(Deck(area, boards, each.level, house, ceiling if each.roofed or each.level < 0 else math.inf))
        if each.roofed and each.level >= 0:
            decks.append(Deck(area, ceiling, 1, house))
    return sorted(decks, key=lambda deck: (-deck.height, deck.level == 1))


def _layers(terrain, buildings):
    floors, outdoors, indoors = [Polygon(each.points) for each in buildings], [], []
    for kind, each in product(PAINTING_ORDER, terrain):
        if each.kind == kind:
            area = Polygon(each.points)
            is_indoors = any(floor.intersection(area).area > area.area / 2 for floor in floors)
            (indoors if is_indoors else outdoors).append((kind, area))
    return [*outdoors, *(("floor", floor) for floor in floors), *indoors]


def _pieces(storeys, free_walls, openings, decks):
    whole = [
        (host, index, Piece(LineString(ends), ceiling, None, boards, host.level))
        for host, boards, ceiling in storeys
        if getattr(host, "walled", True)
        for index, ends in enumerate(pairwise([*host.points, host.points[0]]))
    ]
    for host in free_walls:
        whole += [
            (host, index, _stood(host, LineString(ends), decks)) for index, ends in enumerate(pairwise(host.points))
        ]
    walls, leaves = [], []
    for host, index, wall in (each for each in whole if each[2]):
        parts, line = _under_floors(wall, decks) if isinstance(host, Wall) else [wall], wall.line
        walls += parts
        for each in openings:
            if (each.host, each.edge) == (host.id, index) and each.state != "secret":
                width = min(each.width_m, line.length)
                start = min(max(0, each.along * line.length - width / 2), line.length - width)
                leaf = substring(line, start, start + width)
                height = max(part.height for part in parts if part.line.distance(leaf.centroid) < HAIR)
                leaves.append(wall._replace(line=leaf, height=height, opening=each))
    joints = [
        Piece(shortest_line(end, other.line), top, None, base)
        for wall, other in product(walls, repeat=2)
        if (base := max(wall.base, other.base)) < (top := min(wall.height, other.height))
        and wall.line.distance(other.line) < 0.1
        for end in wall.line.boundary.geoms
        if not wall.line.intersects(other.line) and end.distance(other.line) < 0.1 - 1e-6
    ]
    return [*(piece for wall in walls for piece in _pierced(wall, leaves)), *joints, *leaves]


def _stood(wall, line, decks):
    """On whichever deck of its level carries the most of it."""
    if not wall.level:
        return Piece(line, wall.height_m)
    under = [each for each in decks if each.level == wall.level and each.area.distance(line) <= 0.15]
    deck = max(under, key=lambda each: round((line & each.area.buffer(0.15)).length, 3), default=None)
    return deck and Piece(line, min(deck.height + wall.height_m, deck.ceiling), None, deck.height, wall.level)


def _under_floors(wall, decks):
    parts, rest = [], wall.line
    for deck in reversed(decks):
        if deck.level != 1 and wall.base < deck.height < wall.height:
            inside = deck.area.buffer(-1e-7, join_style="mitre")
            parts += [wall._replace(line=each, height=deck.height) for each in get_parts(rest & inside)]
            rest -= inside
    parts += [wall._replace(line=each) for each in get_parts(rest)]
    return [each for each in parts if each.line.length > 1e-5]


def _pierced(wall, leaves):
    start, end = wall.line.coords
    way = [(b - a) / wall.line.length * 100 for a, b in zip(start, end, strict=True)]
    endless = LineString([(start[0] - way[0], start[1] - way[1]), (end[0] + way[0], end[1] + way[1])])
    holes = [
        (*sorted(wall.line.project(each) for each in leaf.line.boundary.geoms), leaf)
        for leaf in leaves
        if abs(leaf.base - wall.base) <= 1.5
        and max(each.distance(endless) for each in leaf.line.boundary.geoms) <= 0.15
    ]
    marks = sorted({0, wall.line.length, *(mark for hole in holes for mark in hole[:2])})
    for a, b in pairwise(marks):
        if b - a > HAIR:
            part = wall._replace(line=substring(wall.line, a, b))
            cuts = [leaf for low, high, leaf in holes if low <= (a + b) / 2 <= high]
            if not cuts:
                yield part
            for leaf in (each for each in cuts if each.level or wall.level):
                under = part._replace(height=min(wall.height, leaf.base))
                over = part._replace(base=max(wall.base, leaf.height))
                yield from (each for each in (under, over) if each.base < each.height)
