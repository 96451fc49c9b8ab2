"""Walls as they stand: with hairline gaps closed, and doors and windows cut into them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from skirmish.geometry import rays
from skirmish.geometry.grid import GROUND
from skirmish.geometry.layout import Barrier
from skirmish.geometry.shapes import Segment, lies_along, nearest_on, uncovered

# An opening also pierces any wall this close behind it, such as that of the house next door.
PARTY_WALL_M = 0.15
# The end of a wall is joined to any wall nearer than this. Drawn and imported walls seldom meet exactly.
JOIN_M = 0.1


def solid_pieces(walls: Sequence[Barrier], openings: Sequence[Barrier]) -> list[Barrier]:
    ends = rays.as_array((wall.a, wall.b) for wall in walls)
    tree = shapely.STRtree(np.asarray(shapely.linestrings(ends)))
    return [*_pierced(walls, tree, openings), *_joints(walls, ends, tree)]


def _joints(walls: Sequence[Barrier], ends: rays.Floats, tree: shapely.STRtree) -> Iterator[Barrier]:
    """Short walls across the hairline gaps between the end of one wall and another wall."""
    boxes = np.stack([ends.min(axis=1) - JOIN_M, ends.max(axis=1) + JOIN_M], axis=1)
    own_index, other = tree.query(np.asarray(shapely.linestrings(boxes)))
    spots = rays.as_spots(ends)
    # Most walls that come near each other share an end.
    unshared = ~(spots[own_index, :, None] == spots[other, None, :]).any(axis=(1, 2))
    own_index, other = own_index[unshared], other[unshared]
    pair, which = np.nonzero(rays.distances(spots[own_index], spots[other, :1], spots[other, 1:]) <= JOIN_M - 1e-6)
    corner, other = own_index[pair] * 2 + which, other[pair]
    apart = ~shapely.intersects(tree.geometries[corner // 2], tree.geometries[other])
    for index, other_index in zip(corner[apart].tolist(), other[apart].tolist(), strict=True):
        own, wall = walls[index // 2], walls[other_index]
        end = own.b if index % 2 else own.a
        base_m, top_m = max(own.base_m, wall.base_m), min(own.height_m, wall.height_m)
        if base_m < top_m:
            yield Barrier(end, nearest_on(end, wall.a, wall.b), top_m, base_m=base_m, level=own.level)


def _pierced(walls: Sequence[Barrier], tree: shapely.STRtree, openings: Sequence[Barrier]) -> Iterator[Barrier]:
    """The walls, less the stretches that openings on their floor take up."""
    gaps: dict[int, list[Barrier]] = defaultdict(list)
    spans = [(opening.a, opening.b) for opening in openings]
    lines = np.asarray(shapely.linestrings(rays.as_array(spans)))
    for span, index in tree.query(lines, predicate="dwithin", distance=PARTY_WALL_M).T.tolist():
        wall, opening = walls[index], openings[span]
        if wall.is_level_with(opening.base_m) and lies_along(spans[span], wall.a, wall.b, PARTY_WALL_M):
            gaps[index].append(opening)
    for index, wall in enumerate(walls):
        if index in gaps:
            for stretch in uncovered(wall.a, wall.b, [(each.a, each.b) for each in gaps[index]]):
                yield _part_of(wall, stretch, wall.base_m, wall.height_m)
            for opening in gaps[index]:
                yield from _above_and_below(wall, opening)
        else:
            yield wall


def _above_and_below(wall: Barrier, opening: Barrier) -> Iterator[Barrier]:
    """What an opening leaves of a neighbour's wall whose floor or ceiling is not at the height of its own."""
    if wall.level == opening.level == GROUND:
        return
    below = wall.base_m, min(wall.height_m, opening.base_m)
    above = max(wall.base_m, opening.height_m), wall.height_m
    for base_m, top_m in (below, above):
        if base_m < top_m:
            a, b = nearest_on(opening.a, wall.a, wall.b), nearest_on(opening.b, wall.a, wall.b)
            if a != b:
                yield _part_of(wall, (a, b), base_m, top_m)


def _part_of(wall: Barrier, stretch: Segment, base_m: float, top_m: float) -> Barrier:
    return Barrier(*stretch, top_m, base_m=base_m, level=wall.level)
