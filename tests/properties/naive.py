"""A second referee, slow and plain, written from docs/battlefield.md. It shares no code with `skirmish.geometry`."""

import math
from itertools import pairwise, product
from typing import NamedTuple

from shapely import LineString, Point, Polygon, box, get_coordinates, get_parts, shortest_line, union_all
from shapely.affinity import rotate, translate
from shapely.ops import substring

from skirmish.rules.records.plan import Building, Floor, Ladder, Opening, Prop, Stairs, Terrain, Wall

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


def _is_usable(piece, place, height):
    return piece.opening and bool(piece.level) == bool(place[2]) and abs(piece.base - height) <= 1.5


class Walker:
    """`steps` has the least cost of every step that a unit could take."""

    def __init__(self, ground, abilities, enemies):
        self.map, self.abilities, self.enemies, self.steps = ground, abilities, enemies, {}
        for a, b in product(ground.places, repeat=2):
            if a[:2] != b[:2] and max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1:
                self._step(a, b)
        for piece in ground.pieces:
            if piece.opening:
                self._pass_through(piece)
        for foot, top, metres, leaves in [*by_ladders(ground), *ground.flights] if abilities.climbs else ():
            self._allow(foot, top, metres, leaves)
            self._allow(top, foot, metres, leaves)

    def costs_from(self, start):
        costs, before = {start: 0}, None
        while costs != before:
            before = dict(costs)
            for (a, b), metres in self.steps.items():
                if costs.get(a, math.inf) + metres < costs.get(b, math.inf) - HAIR:
                    costs[b] = costs[a] + metres
        return costs

    def _allow(self, a, b, metres, leaves=()):
        doors, windows = ([each.opening for each in leaves if each.opening.kind == k] for k in ("door", "window"))
        is_closed = any(door.state == "closed" for door in doors)
        if (
            b not in self.enemies
            and all(each.state in ("open", "closed") for each in doors + windows)
            and (self.abilities.uses_doors or not doors)
            and (self.abilities.opens_doors or not is_closed)
            and (self.abilities.uses_windows or not windows)
        ):
            self.steps[a, b] = min(metres + is_closed + 3 * bool(windows), self.steps.get((a, b), math.inf))

    def _step(self, a, b):
        ground, line = self.map, self.map.line(a, b)
        if line.length > 1.5 or b != (ground.landing(b[:2], ground.floor(a)) if a[2] else (*b[:2], 0)):
            return
        corners = [(a[0], b[1], a[2]), (b[0], a[1], a[2])] if line.length > 1.1 else []
        if corners and self.enemies.issuperset(corners):
            return
        if ground.impassable[a[2]].intersects(line) or any(each in ground.crates for each in corners):
            return
        top = max(ground.floor(a), ground.floor(b))
        met = ground.grazed(line, top)
        walls = [each for each in met if not _is_usable(each, a, top)]
        if all(wall.height - top <= 1.5 for wall in walls):
            metres = line.length * (1 + ground.is_slow(b)) + 2 * bool(walls)
            self._allow_with_fall(a, b, metres, [each for each in met if each not in walls])

    def _allow_with_fall(self, a, b, metres, leaves):
        fall = self.map.floor(a) - self.map.floor(b)
        if -1.5 <= fall <= 3 and not (b[2] and self._gap(a, b) > 0.3 + HAIR):
            self._allow(a, b, metres + (fall if not b[2] or fall > 1.5 else 0), leaves)

    def _gap(self, a, b):
        ground, underfoot = self.map, self.map.line(a, b).buffer(0.3)
        here, there = (ground.deck(each).area & underfoot for each in (a, b))
        return here.distance(there)

    def _pass_through(self, leaf):
        """From the nearest cell on one side to the nearest on the other, by way of its middle."""
        ground, middle = self.map, leaf.line.centroid
        if len(sides := _thresholds(ground, leaf)) == 2:
            a, b = sides.values()
            metres = sum(ground.centre(each).distance(middle) for each in (a, b))
            for start, end in (a, b), (b, a):
                if _is_usable(leaf, start, ground.floor(start)):
                    self._allow_with_fall(start, end, metres * (1 + ground.is_slow(end)), _leaves(ground, leaf))


def _leaves(ground, leaf):
    usable = (each for each in ground.pieces if _is_usable(each, (0, 0, leaf.level), leaf.base))
    return [each for each in usable if each.line.distance(leaf.line.centroid) <= 0.15]


def _side(leaf, point):
    (ax, ay), (bx, by) = leaf.line.coords
    return (bx - ax) * (point.y - ay) > (by - ay) * (point.x - ax)


def _thresholds(ground, leaf):
    middle, leaves = leaf.line.centroid, _leaves(ground, leaf)
    nearest, (col, row) = {}, ground.cell_at(middle)
    for cell in sorted(ground.cells, key=lambda each: (round(ground.centre(each).distance(middle), 6), each)):
        place = ground.landing(cell, leaf.base) if leaf.level else (*cell, 0)
        if (
            place in ground.places
            and (side := _side(leaf, ground.centre(cell))) not in nearest
            and max(abs(cell[0] - col), abs(cell[1] - row)) <= 3
            and (walk := LineString([ground.centre(cell), middle]))
            and all(each in leaves for each in ground.grazed(walk, max(leaf.base, ground.floor(place))))
            and not ground.impassable[place[2]].intersects(walk)
            and all(ground.outline(crate).distance(walk) > 1e-6 for crate in ground.crates if crate[2] == place[2])
        ):
            nearest[side] = place
    return nearest if ground.sheet.intersects(middle) else {}


def by_ladders(ground):
    """Each climb is its foot, its top, its cost, and the doors and windows on the way."""
    for ladder in ground.ladders:
        foot = (*ground.cell_at(ladder.points[0]), 0)
        overhead = [each.building for each in ground.stacks[foot[:2]] if each.level == 1]
        if foot in ground.places:
            tops = [each for each in ground.places if each[2] > 0 and ground.deck(each).building == ladder.building]
            if not overhead or ladder.building in overhead:
                yield from _to_the_nearest(ground, foot, [each for each in tops if each[2] == 1])
            yield from _in_at_windows(ground, foot, tops)


def by_stairs(ground):
    for stairs in ground.stairs:
        ends = [
            (*ground.cell_at(stairs.points[0]), stairs.level),
            (*ground.cell_at(stairs.points[-1]), stairs.to_level),
        ]
        foot, top = sorted(ends, key=lambda end: 99 if end[2] == 1 else end[2])
        if top[2] == 1 and all(ground.deck(end) for end in ends) and ground.floor(top) < ground.floor(foot):
            foot, top = top, foot
        if foot not in ground.places:
            continue
        climbs = []
        if top in ground.places:
            is_indoors = foot[2] < 0 or any(each is ground.deck(top) for each in ground.stacks[foot[:2]])
            climbs = [(foot, top, ground.line(foot, top).length + _rise(ground, foot, top), [])]
            climbs = climbs if is_indoors else list(_from_outside(ground, foot, top))
        if not climbs and stairs.kind == "ladder" and is_outdoors(ground, foot):
            tops = [each for each in ground.places if each[2] == top[2]]
            climbs = list(_in_at_windows(ground, foot, tops)) or _to_the_nearest(ground, foot, tops)
        yield from climbs


def is_outdoors(ground, place):
    return place[2] >= 0 and all(each.height <= ground.floor(place) for each in ground.stacks[place[:2]])


def _rise(ground, foot, top):
    return abs(ground.floor(top) - ground.floor(foot))


def _from_outside(ground, foot, top):
    line, height = ground.line(foot, top), ground.floor(top)
    met = ground.grazed(line, height)
    walls = [each for each in met if not _is_usable(each, top, height)]
    if all(wall.height - height <= 1.5 for wall in walls):
        metres = line.length + _rise(ground, foot, top) + 2 * bool(walls)
        yield foot, top, metres, [each for each in met if each not in walls]


def _to_the_nearest(ground, foot, tops):
    lengths = {top: round(ground.line(foot, top).length, 9) for top in tops}
    nearest = [top for top, length in lengths.items() if length == min(lengths.values()) <= 1.75]
    return [climb for top in nearest for climb in _from_outside(ground, foot, top)]


def _in_at_windows(ground, foot, tops):
    for leaf in ground.pieces if is_outdoors(ground, foot) else ():
        walk = LineString([ground.centre(foot), middle := leaf.line.centroid])
        if leaf.opening and leaf.level > 1 and walk.length <= 1.75 + 1e-6:
            top, leaves = _thresholds(ground, leaf).get(not _side(leaf, ground.centre(foot))), _leaves(ground, leaf)
            if top in tops and top[2] == leaf.level and all(each in leaves for each in ground.grazed(walk, leaf.base)):
                yield foot, top, walk.length + middle.distance(ground.centre(top)) + _rise(ground, foot, top), leaves


def crossings(ground, a, b):
    """The pieces that the line between two places crosses, each with the fraction of the way."""
    line = ground.line(a, b)
    for piece in ground.pieces:
        if line.length and piece.line.distance(line) < HAIR:
            (ax, ay), (bx, by), (cx, cy), (dx, dy) = *line.coords, *piece.line.coords
            if abs(slant := (bx - ax) * (dy - cy) - (by - ay) * (dx - cx)) > HAIR:
                fraction = ((cx - ax) * (dy - cy) - (cy - ay) * (dx - cx)) / slant
                if HAIR < fraction < 1 - HAIR:
                    yield piece, fraction


def _height(start, end, fraction):
    return round(start + (end - start) * fraction, 6)


def sees(ground, a, b):
    for foot, top, _metres, leaves in ground.flights:
        if {a, b} == {foot, top} and all(
            each.opening.state == "open" for each in leaves if each.opening.kind == "door"
        ):
            return True
    return is_clear(ground, a, b)


def is_clear(ground, a, b):
    """In a straight line, as light goes."""
    line, eyes = ground.line(a, b), [ground.floor(each) + 1.6 for each in (a, b)]
    if (a[2] < 0) != (b[2] < 0):
        return False
    for piece, fraction in crossings(ground, a, b):
        height, opening = _height(*eyes, fraction), piece.opening
        up = round(height - piece.base, 6)
        is_hole = opening and up <= 2.2 and (up >= 1 if opening.kind == "window" else opening.state == "open")
        if piece.base <= height <= piece.height and not is_hole:
            return False
    for deck in ground.decks:
        for height in (deck.height, deck.ceiling):
            if min(eyes) < height < max(eyes):
                fraction = (height - eyes[0]) / (eyes[1] - eyes[0])
                spot = line.interpolate(fraction, normalized=True) if line.length else ground.centre(a)
                if deck.area.distance(spot) < 1e-6:
                    return False
    cellars = [each.area for each in ground.decks if each.height < max(eyes) and min(eyes) < each.ceiling <= 0]
    if a[2] < 0 and line.length and (line - union_all(cellars)).length > 0.3 + 1e-6:
        return False
    return _screened(ground, a, b) <= 5 + 1e-6


def _screened(ground, a, b):
    """The line is cut wherever anything could change, and each stretch is judged by its middle."""
    line, eyes = ground.line(a, b), [ground.floor(each) + 1.6 for each in (a, b)]
    screens = {level: area for level, area in ground.screens.items() if line.length and area.intersects(line)}
    if not screens:
        return 0
    cuts = {0, 1}
    for area in [*screens.values(), *(each.area for each in ground.decks)]:
        cuts |= {line.project(Point(each), normalized=True) for each in get_coordinates(area & line)}
    for height in (height for deck in ground.decks for height in (deck.height, deck.ceiling)):
        if min(eyes) < height < max(eyes):
            cuts.add((height - eyes[0]) / (eyes[1] - eyes[0]))

    def is_screened(fraction):
        spot, height = line.interpolate(fraction, normalized=True), _height(*eyes, fraction)
        stack = [each for each in ground.decks if each.area.distance(spot) < HAIR]
        for level in (level for level, area in screens.items() if area.distance(spot) < HAIR):
            deck = next((each for each in stack if each.level == level), None)
            if deck and deck.height < height < deck.ceiling:
                return True
            if not level and 0 < height < min((each.height for each in stack if each.level > 1), default=math.inf):
                return True
        return False

    stretches = ((low, high) for low, high in pairwise(sorted(cuts)) if high - low > HAIR)
    return sum(high - low for low, high in stretches if is_screened((low + high) / 2)) * line.length


def has_cover(ground, target, shooter):
    """For a target in sight."""
    feet, eye = ground.floor(target), ground.floor(shooter) + 1.6
    on_stairs = any({target, shooter} == {foot, top} for foot, top, *_rest in ground.flights)

    def leans(place, piece):
        return piece.line.distance(ground.centre(place)) <= 1.5 + 1e-6 and piece.base <= ground.floor(place) + 1.6

    for piece, fraction in () if on_stairs else crossings(ground, shooter, target):
        height = _height(eye, feet + 1.6, fraction)
        if height < piece.base or (leans(shooter, piece) and not leans(target, piece)):
            continue
        if height <= piece.height:
            if piece.opening.kind == "window":
                return True
        elif piece.height > (_height(eye, feet, fraction) if ground.floor(shooter) > feet else feet):
            return True
    return _screened(ground, shooter, target) > 0
