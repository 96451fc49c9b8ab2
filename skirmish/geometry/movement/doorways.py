"""The cells on the two sides of a door or window, which it joins even when it lies askew to the grid."""

from collections.abc import Callable, Iterable, Sequence
from itertools import tee
from typing import NamedTuple

from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.layout import Barrier
from skirmish.geometry.movement.chunks import SEARCH_CELLS
from skirmish.geometry.movement.crossing import barriers_between, lets_through
from skirmish.geometry.obstacles import PARTY_WALL_M, Obstacles
from skirmish.geometry.shapes import Point, between, distance_to_segment, edges, passes_within, side_of

CACHED_DOORWAYS = 16


class Doorway(NamedTuple):
    """An opening's middle and thresholds. `leaves` are it and any right behind it, and `others` the barriers around."""

    middle: Point
    front: Position | None
    back: Position | None
    leaves: Sequence[Barrier]
    others: Sequence[Barrier]


class Doorways:
    """The doorways of one battlefield."""

    def __init__(self, obstacles: Obstacles, can_stand: Callable[[Position], bool]) -> None:
        self._obstacles, self._grid, self._can_stand = obstacles, obstacles.grid, can_stand

    @cached_method(CACHED_DOORWAYS)
    def of(self, opening_id: str) -> Doorway | None:
        """None for one that is off the map, or has nothing under it."""
        opening = self._obstacles.openings[opening_id]
        middle, floor_m = between(opening.a, opening.b, 0.5), opening.base_m
        on_map = all(0 <= at <= most for at, most in zip(middle, self._grid.size_m, strict=True))
        if not on_map or opening.height_m <= floor_m:
            return None
        near = self._obstacles.barriers_near(middle, (SEARCH_CELLS + 1) * self._grid.cell_m)
        leaves = [
            each
            for each in near
            if lets_through(each, opening.level, floor_m)
            and distance_to_segment(middle, each.a, each.b) <= PARTY_WALL_M
        ]
        others = [each for each in near if not (each.opening and each in leaves)]
        front, back = (
            self._threshold(opening, side, cells, others)
            for side, cells in zip((1, -1), tee(self._grid.around(middle, SEARCH_CELLS)), strict=True)
        )
        return Doorway(middle, front, back, leaves, others)

    def _threshold(
        self, opening: Barrier, side: int, cells: Iterable[Position], barriers: Sequence[Barrier]
    ) -> Position | None:
        """The first of the cells on one side of an opening with a clear walk to its middle, or a fall from there."""
        obstacles, middle = self._obstacles, between(opening.a, opening.b, 0.5)
        for cell in cells:
            centre = self._grid.centre(cell)
            if side * side_of(centre, opening.a, opening.b) <= 0:
                continue
            place = cell if opening.level == GROUND else obstacles.landing(cell, opening.base_m)
            if (
                place
                and self._can_stand(place)
                and not barriers_between(centre, middle, max(opening.base_m, obstacles.elevation_m(place)), barriers)
                and not obstacles.impassable_on(place.level).along(centre, middle)
                and not self._brushes_an_object(centre, middle, place.level)
            ):
                return place
        return None

    def _brushes_an_object(self, a: Point, b: Point, level: int) -> bool:
        blocked = self._obstacles.blocked_cells
        return bool(blocked) and any(
            passes_within(a, b, *edge, 1e-6)
            for cell in blocked.intersection(each.on(level) for each in self._grid.around(b, SEARCH_CELLS + 1))
            for edge in edges(self._grid.corners(cell), closed=True)
        )
