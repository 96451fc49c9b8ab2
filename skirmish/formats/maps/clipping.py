"""Cuts a file's lines to the part of the map that its picture shows. Lengths are in squares."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from skirmish.formats.maps.draft import check_squares
from skirmish.geometry.shapes import Point, Points, Segment, between, edges


@dataclass(frozen=True)
class Clipped:
    """Lines cut to the map. `touching` counts the segments that meet it at all, and `cut` those not wholly on it."""

    lines: list[Points]
    touching: int
    cut: int

    @property
    def length(self) -> float:
        return sum(math.dist(*edge) for line in self.lines for edge in edges(line, closed=False))


class Frame:
    """The rectangle of a file's picture, and the map's top left `corner` in the file's own coordinates."""

    def __init__(self, origin: Point, size: Point) -> None:
        # The grid painted on the picture runs along whole numbers, so only whole squares are taken off the origin.
        self.corner = math.floor(round(origin[0], 3)), math.floor(round(origin[1], 3))
        left, top = (max(0.0, each) for each in self.placed(origin))
        self.bounds = left, top, left + size[0], top + size[1]
        check_squares(*self.bounds[2:])
        self.size_cells = [int(each) if each.is_integer() else each for each in size]

    def placed(self, point: Point) -> Point:
        return point[0] - self.corner[0], point[1] - self.corner[1]

    def clip(self, a: Point, b: Point) -> Segment | None:
        """The part of a segment that is on the map, its edge included, by Liang and Barsky's method."""
        start, end = 0.0, 1.0
        for axis in (0, 1):
            low, high, run = self.bounds[axis] - 1e-6, self.bounds[axis + 2] + 1e-6, b[axis] - a[axis]
            if run:
                enters, leaves = sorted(((low - a[axis]) / run, (high - a[axis]) / run))
                start, end = max(start, enters), min(end, leaves)
            elif not low <= a[axis] <= high:
                return None
        return (between(a, b, start) if start else a, between(a, b, end) if end < 1 else b) if start <= end else None

    def clipped(self, lines: Iterable[Points]) -> Clipped:
        kept: list[list[Point]] = []
        touching = cut = 0
        for line in lines:
            run: list[Point] = []
            for edge in edges(line, closed=False):
                part = self.clip(*edge)
                cut += part != edge
                if part:
                    touching += 1
                    if not run or run[-1] != part[0]:
                        kept.append(run := [part[0]])
                    run.append(part[1])
        return Clipped(list(map(tuple, kept)), touching, cut)
