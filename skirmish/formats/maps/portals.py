"""Removes doubled portals from a Universal VTT map. Lengths are in squares.

Map makers often lay a frame over a door, and export both as portals.
"""

import math
from collections.abc import Sequence

import shapely

from skirmish.geometry.shapes import Segment, distance_to_segment, lies_along, nearest_on, uncovered

SAME_LINE = 0.15
# What sticks out of a portal by less than this is its frame.
WIDEST_JAMB = 0.3

# Its ends, and whether it is closed.
Portal = tuple[Segment, bool]


def without_duplicates(portals: Sequence[Portal]) -> tuple[list[Portal], list[Segment]]:
    """One portal in each place, and the bits of wall that fill what the others took up.

    A closed portal is kept before a clear one, and a wider before a narrower.
    """
    lines = [shapely.LineString(ends) for ends, _closed in portals]
    tree, jambs = shapely.STRtree(lines), []
    kept: dict[int, list[Segment]] = {}
    for index in sorted(range(len(portals)), key=lambda index: (not portals[index][1], -lines[index].length)):
        ends = portals[index][0]
        near = tree.query(lines[index], predicate="dwithin", distance=SAME_LINE).tolist()
        covers = [cover for other in near for cover in kept.get(other, ()) if _overlap(cover, ends)]
        left = list(uncovered(*ends, covers)) if covers else [ends]
        kept[index] = [each for each in left if not covers or math.dist(*each) >= WIDEST_JAMB]
        jambs += [each for each in left if each not in kept[index]]
        jambs += [jamb for cover in covers for jamb in _ties(cover, ends)]
    return [(ends, portals[index][1]) for index in sorted(kept) for ends in kept[index]], jambs


def _overlap(one: Segment, other: Segment) -> bool:
    """Whether they share a line and most of the shorter one. The leaves of a double door may share a little."""
    shorter, longer = sorted((one, other), key=lambda ends: math.dist(*ends))
    outside = sum(math.dist(*each) for each in uncovered(*shorter, [longer]))
    return lies_along(shorter, *longer, SAME_LINE) and outside < math.dist(*shorter) * (1 - WIDEST_JAMB)


def _ties(cover: Segment, ends: Segment) -> list[Segment]:
    """Walls across the slits between two portals that lie side by side."""
    return [
        (end, nearest_on(end, *other))
        for one, other in ((cover, ends), (ends, cover))
        for end in one
        if 0 < distance_to_segment(end, *other) <= SAME_LINE
    ]
