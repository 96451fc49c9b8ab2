"""Lines up floors that were exported with different frames. Lengths are in squares."""

import math
from collections import Counter
from itertools import product

import shapely

from skirmish.formats.maps.floor_plan import FloorPlan
from skirmish.geometry.shapes import Point, Segment, edges

CORNERS_COMPARED = 200
SHIFTS_TRIED = 8
SAME_WALL = 0.2


def has_same_frame(plan: FloorPlan, other: FloorPlan) -> bool:
    return (plan.corner, plan.bounds) == (other.corner, other.bounds)


def shift_onto(plan: FloorPlan, other: FloorPlan) -> Point:
    """The whole squares by which to move a plan so that most of its walls lie on the other's."""
    if has_same_frame(plan, other):
        return 0, 0
    as_exported = plan.corner[0] - other.corner[0], plan.corner[1] - other.corner[1]
    centred = _whole(*((sum(other.bounds[axis::2]) - sum(plan.bounds[axis::2])) / 2 for axis in (0, 1)))
    votes = Counter(_whole(a[0] - b[0], a[1] - b[1]) for a, b in product(_corners(other), _corners(plan)))
    shifts = [as_exported, centred, *(shift for shift, _count in votes.most_common(SHIFTS_TRIED))]
    frame, walls = shapely.box(*other.bounds), shapely.STRtree([shapely.LineString(each) for each in _walls(other)])
    samples = shapely.get_coordinates(shapely.segmentize(shapely.MultiLineString(_walls(plan)), 0.5))

    def fit(shift: Point) -> tuple[int, bool]:
        touching = walls.query(shapely.points(samples + shift), "dwithin", SAME_WALL)[0]
        middle = shapely.Point([sum(plan.bounds[axis::2]) / 2 + shift[axis] for axis in (0, 1)])
        # A few walls meet by chance wherever a plan is put.
        return math.floor(4 * len(set(touching.tolist())) / max(1, len(samples))), frame.contains(middle)

    return max(shifts, key=fit)


def _walls(plan: FloorPlan) -> list[Segment]:
    return [edge for line in plan.outer_lines("wall") for edge in edges(line, closed=False) if math.dist(*edge) > 0.01]


def _corners(plan: FloorPlan) -> list[Point]:
    corners = sorted({point for line in _walls(plan) for point in line})
    return corners[:: 1 + len(corners) // CORNERS_COMPARED]


def _whole(x: float, y: float) -> Point:
    return round(x), round(y)
