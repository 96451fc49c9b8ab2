"""Through doors and windows, and up ladders and stairs."""

from shapely import LineString


def is_usable(piece, place, height):
    return piece.opening and bool(piece.level) == bool(place[2]) and abs(piece.base - height) <= 1.5


def leaves_of(ground, leaf):
    usable = (each for each in ground.pieces if is_usable(each, (0, 0, leaf.level), leaf.base))
    return [each for each in usable if each.line.distance(leaf.line.centroid) <= 0.15]


def _side(leaf, point):
    (ax, ay), (bx, by) = leaf.line.coords
    return (bx - ax) * (point.y - ay) > (by - ay) * (point.x - ax)


def thresholds_of(ground, leaf):
    middle, leaves = leaf.line.centroid, leaves_of(ground, leaf)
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
    walls = [each for each in met if not is_usable(each, top, height)]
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
            top, leaves = thresholds_of(ground, leaf).get(not _side(leaf, ground.centre(foot))), leaves_of(ground, leaf)
            if top in tops and top[2] == leaf.level and all(each in leaves for each in ground.grazed(walk, leaf.base)):
                yield foot, top, walk.length + middle.distance(ground.centre(top)) + _rise(ground, foot, top), leaves
