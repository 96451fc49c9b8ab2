"""Who sees whom, and who has cover."""

import math
from itertools import pairwise

from shapely import Point, get_coordinates, union_all

from tests.properties.naive.ground import (
    HAIR,
)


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
