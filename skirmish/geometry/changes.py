"""Where two versions of a plan differ, so that what was worked out elsewhere can be kept."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry import rays
from skirmish.geometry.layout import Contents
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.shapes import Points, bounds

T = TypeVar("T", bound=Hashable)

# Covers the walls' clearance and the detail that outlines leave out.
MARGIN_M = 0.25
# Past either of these it is as quick to start again.
MAX_SHAPES = 2_000
MAX_PLACES = 16


class ChangedArea:
    """Boxes that hold all that has changed, and for quick tests a circle round each cluster of them."""

    def __init__(self, shapes: Sequence[Points]) -> None:
        boxes = np.array([bounds(each) for each in shapes]).reshape(-1, 4) + np.array([-1, -1, 1, 1]) * MARGIN_M
        self._area = shapely.union_all(shapely.box(*boxes.T))
        self.circles = [
            (complex(left + right, top + bottom) / 2, abs(complex(right - left, bottom - top)) / 2)
            for left, top, right, bottom in shapely.bounds(shapely.get_parts(self._area)).tolist()
        ]

    @classmethod
    def between(cls, old: Obstacles, new: Obstacles) -> "ChangedArea | None":
        """None when too much has changed for anything to be kept."""
        shapes = list(_changed_shapes(old, new))
        if old.grid != new.grid or len(shapes) > MAX_SHAPES:
            return None
        area = cls(shapes)
        return area if len(area.circles) <= MAX_PLACES else None

    def is_near(self, point: complex, distance_m: float) -> bool:
        return any(abs(point - centre) <= radius_m + distance_m for centre, radius_m in self.circles)

    def crossed(self, starts: rays.Spots, ends: rays.Spots) -> NDArray[np.bool_]:
        """For each start and each end, whether the line between them passes through it."""
        crossed = np.zeros((len(starts), len(ends)), dtype=bool)
        for centre, radius_m in self.circles:
            crossed |= rays.distances(np.array(centre), starts[:, None], ends) <= radius_m
        return crossed

    def meets(self, ring: NDArray[np.float32]) -> bool:
        """Whether it reaches the ground within a ring."""
        return bool(shapely.dwithin(self._area, shapely.polygons(ring), 0))


def _changed_shapes(old: Obstacles, new: Obstacles) -> Iterator[Points]:
    was, now = old.layout, new.layout
    for row in _walls(old) ^ _walls(new):
        ax, ay, bx, by, _base_m, _height_m = np.frombuffer(row).tolist()
        yield (ax, ay), (bx, by)
    yield from ((each.a, each.b) for each in set(was.openings) ^ set(now.openings))
    yield from (each.outline for each in _differing(was.roofs, now.roofs))
    yield from (each.outline for each in _differing(was.floors, now.floors))
    for level in was.contents.keys() | now.contents.keys():
        before, after = (each.contents.get(level, Contents()) for each in (was, now))
        yield from (each.outline for each in _differing(before.ground, after.ground))
        yield from _differing(before.smoke, after.smoke)
    yield from map(new.grid.corners, old.blocked_cells ^ new.blocked_cells)


def _walls(obstacles: Obstacles) -> set[bytes]:
    """The ends and heights of each, as bytes, which compare far sooner than 20,000 records do."""
    rows = np.column_stack([obstacles.segments.ends.reshape(-1, 4), obstacles.bases, obstacles.heights])[
        ~obstacles.is_opening
    ]
    return set(np.ascontiguousarray(rows).view(f"V{6 * rows.itemsize}").ravel().tolist())


def _differing(old: Sequence[T], new: Sequence[T]) -> set[T]:
    """The things in only one of two stacks; or all of them, if the rest lie in another order."""
    odd = set(old) ^ set(new)
    in_order = [each for each in old if each not in odd] == [each for each in new if each not in odd]
    return odd if in_order else {*old, *new}
