"""A second referee, slow and plain, written from docs/battlefield.md. It shares no code with `skirmish.geometry`."""

import math
from itertools import pairwise, product
from typing import NamedTuple

from shapely import LineString, Point, Polygon, box, shortest_line, union_all
from shapely.affinity import rotate, translate
from shapely.ops import substring

from skirmish.rules.records.plan import Building, Ladder, Opening, Prop, Terrain, Wall

PAINTING_ORDER = ["rough", "water", "road", "woods", "impassable"]
HAIR = 1e-9


class Piece(NamedTuple):
    """A straight piece of wall, or a door or window."""

    line: LineString
    height: float
    opening: Opening | None = None


class Map:
    """Places are a column, a row and a level. Cells are a metre wide."""

    def __init__(self, things, size, grid_kind):
        def every(kind):
            return [each for each in things if isinstance(each, kind)]

        self.is_hex = grid_kind == "hex"
        self.cells = list(product(range(size), repeat=2))
        self.sheet = union_all([self.outline(cell) for cell in self.cells]).envelope
        self.roofs = {each: Polygon(each.points) for each in every(Building) if each.roofed}
        self.ladders = every(Ladder)
        self.crates = {cell for each in every(Prop) if each.blocks for cell in self._under(each)}
        self.pieces = _pieces(every(Building | Wall), every(Opening))
        self.layers = _layers(every(Terrain), every(Building))
        self.impassable = self._showing("impassable")
        smoke = [Polygon(each.points) for each in every(Terrain) if each.kind == "smoke"]
        self.screens = union_all([self._showing("woods"), *smoke])
        self.places = [(*cell, level) for cell in self.cells for level in (0, 1) if self._can_stand((*cell, level))]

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

    def roofs_over(self, place):
        over = [roof for roof, area in self.roofs.items() if area.intersects(self.centre(place))]
        return sorted(over, key=lambda roof: (-roof.roof_height_m, roof.id))

    def floor(self, place):
        return self.roofs_over(place)[0].roof_height_m if place[2] else 0

    def grazed(self, shape, floor):
        return [each for each in self.pieces if each.height > floor and each.line.distance(shape) < 0.05]

    def is_slow(self, place):
        kinds = [kind for kind, area in self.layers if area.intersects(self.centre(place))]
        return not place[2] and bool(kinds) and kinds[-1] in ("rough", "water", "woods")

    def _showing(self, wanted):
        showing = Polygon()
        for kind, area in self.layers:
            showing = showing.union(area) if kind == wanted else showing.difference(area)
        return showing

    def _can_stand(self, place):
        is_solid = place[:2] in self.crates or self.impassable.intersects(self.centre(place))
        has_floor = self.roofs_over(place) if place[2] else not is_solid
        return has_floor and not self.grazed(self.centre(place), self.floor(place))


def _layers(terrain, buildings):
    floors, outdoors, indoors = [Polygon(each.points) for each in buildings], [], []
    for kind, each in product(PAINTING_ORDER, terrain):
        if each.kind == kind:
            area = Polygon(each.points)
            is_indoors = any(floor.intersection(area).area > area.area / 2 for floor in floors)
            (indoors if is_indoors else outdoors).append((kind, area))
    return [*outdoors, *(("floor", floor) for floor in floors), *indoors]


def _pieces(hosts, openings):
    walls, leaves = [], []
    for host in hosts:
        corners = [*host.points, host.points[0]] if isinstance(host, Building) else host.points
        for index, ends in enumerate(pairwise(corners)):
            walls.append(Piece(line := LineString(ends), host.height_m))
            for each in openings:
                if (each.host, each.edge) == (host.id, index) and each.state != "secret":
                    width = min(each.width_m, line.length)
                    start = min(max(0, each.along * line.length - width / 2), line.length - width)
                    leaves.append(Piece(substring(line, start, start + width), host.height_m, each))
    joints = [
        Piece(shortest_line(end, other.line), min(wall.height, other.height))
        for wall, other in product(walls, repeat=2)
        for end in wall.line.boundary.geoms
        if not wall.line.intersects(other.line) and end.distance(other.line) < 0.1 - 1e-6
    ]
    return [*(piece for wall in walls for piece in _pierced(wall, leaves)), *joints, *leaves]


def _pierced(wall, leaves):
    start, end = wall.line.coords
    way = [(b - a) / wall.line.length * 100 for a, b in zip(start, end, strict=True)]
    endless = LineString([(start[0] - way[0], start[1] - way[1]), (end[0] + way[0], end[1] + way[1])])
    holes = [
        sorted(wall.line.project(each) for each in leaf.line.boundary.geoms)
        for leaf in leaves
        if max(each.distance(endless) for each in leaf.line.boundary.geoms) <= 0.15
    ]
    marks = sorted({0, wall.line.length, *(mark for hole in holes for mark in hole)})
    return [
        Piece(substring(wall.line, a, b), wall.height)
        for a, b in pairwise(marks)
        if b - a > HAIR and not any(low <= (a + b) / 2 <= high for low, high in holes)
    ]


class Walker:
    """`steps` has the least cost of every step that a unit could take."""

    def __init__(self, ground, abilities, enemies):
        self.map, self.abilities, self.enemies, self.steps = ground, abilities, enemies, {}
        for a, b in product(ground.places, repeat=2):
            if a[:2] != b[:2] and max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1:
                self._step(a, b)
        for ladder in ground.ladders if abilities.climbs else ():
            self._climb(ladder)
        for piece in ground.pieces:
            if piece.opening:
                self._pass_through(piece)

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
        if line.length > 1.5 or b[2] != (a[2] and bool(ground.roofs_over(b))):
            return
        corners = [(a[0], b[1], b[2]), (b[0], a[1], b[2])] if line.length > 1.1 else []
        if corners and self.enemies.issuperset(corners):
            return
        if not a[2] and (ground.impassable.intersects(line) or any(each[:2] in ground.crates for each in corners)):
            return
        fall, top = ground.floor(a) - ground.floor(b), max(ground.floor(a), ground.floor(b))
        if not -1.5 <= fall <= 3 or (b[2] and self._gap(a, b) > 0.3 + HAIR):
            return
        met = ground.grazed(line, top)
        walls = [each for each in met if a[2] or not each.opening]
        if all(wall.height - top <= 1.5 for wall in walls):
            dropped = fall if a[2] > b[2] or fall > 1.5 else 0
            metres = line.length * (1 + ground.is_slow(b)) + 2 * bool(walls) + dropped
            self._allow(a, b, metres, [each for each in met if each not in walls])

    def _gap(self, a, b):
        ground, underfoot = self.map, self.map.line(a, b).buffer(0.3)
        here, there = (ground.roofs[ground.roofs_over(each)[0]] & underfoot for each in (a, b))
        return here.distance(there)

    def _climb(self, ladder):
        ground, foot = self.map, (*self.map.cell_at(ladder.points[0]), 0)
        overhead = [roof.id for roof in ground.roofs_over(foot)]
        if foot not in ground.places or (overhead and ladder.building not in overhead):
            return
        tops = [each for each in ground.places if each[2] and ground.roofs_over(each)[0].id == ladder.building]
        lengths = {top: round(ground.line(foot, top).length, 9) for top in tops}
        for top, length in lengths.items():
            if length == min(lengths.values()) <= 1.75:
                height = ground.floor(top)
                walls = ground.grazed(ground.line(foot, top), height)
                if all(wall.height - height <= 1.5 for wall in walls):
                    for a, b in (foot, top), (top, foot):
                        self._allow(a, b, length + height + 2 * bool(walls))

    def _pass_through(self, leaf):
        """From the nearest cell on one side to the nearest on the other, by way of its middle."""
        ground, middle = self.map, leaf.line.centroid
        leaves = [each for each in ground.pieces if each.opening and each.line.distance(middle) <= 0.15]
        (ax, ay), (bx, by) = leaf.line.coords
        nearest, (col, row) = {}, ground.cell_at(middle)
        for place in sorted(ground.places, key=lambda each: (round(ground.centre(each).distance(middle), 6), each)):
            centre = ground.centre(place)
            walk = LineString([centre, middle])
            if (
                not place[2]
                and (side := (bx - ax) * (centre.y - ay) > (by - ay) * (centre.x - ax)) not in nearest
                and max(abs(place[0] - col), abs(place[1] - row)) <= 3
                and all(each in leaves for each in ground.grazed(walk, 0))
                and not ground.impassable.intersects(walk)
                and all(ground.outline(crate).distance(walk) > 1e-6 for crate in ground.crates)
            ):
                nearest[side] = place, walk.length
        if len(nearest) == 2 and ground.sheet.intersects(middle):
            (a, to_a), (b, to_b) = nearest.values()
            for start, end in (a, b), (b, a):
                self._allow(start, end, (to_a + to_b) * (1 + ground.is_slow(end)), leaves)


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
    line, eyes = ground.line(a, b), [ground.floor(each) + 1.6 for each in (a, b)]
    for piece, fraction in crossings(ground, a, b):
        height, opening = _height(*eyes, fraction), piece.opening
        is_hole = opening and height <= 2.2 and (height >= 1 if opening.kind == "window" else opening.state == "open")
        if height <= piece.height and not is_hole:
            return False
    for roof, area in ground.roofs.items():
        if min(eyes) < roof.roof_height_m < max(eyes):
            fraction = (roof.roof_height_m - eyes[0]) / (eyes[1] - eyes[0])
            if area.distance(line.interpolate(fraction, normalized=True) if line.length else ground.centre(a)) < 1e-6:
                return False
    return not line.length or ground.screens.intersection(line).length <= 5 + 1e-6


def has_cover(ground, target, shooter):
    """For a target in sight."""
    line, feet, eye = ground.line(shooter, target), ground.floor(target), ground.floor(shooter) + 1.6
    for piece, fraction in crossings(ground, shooter, target):
        if piece.line.distance(ground.centre(shooter)) <= 1.5 + 1e-6 < piece.line.distance(ground.centre(target)):
            continue
        if _height(eye, feet + 1.6, fraction) <= piece.height:
            if piece.opening.kind == "window":
                return True
        elif piece.height > (_height(eye, feet, fraction) if ground.floor(shooter) > feet else feet):
            return True
    return bool(line.length) and ground.screens.intersection(line).length > 0
