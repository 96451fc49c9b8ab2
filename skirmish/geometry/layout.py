"""What a battlefield is built from, in plain shapes. Heights count from the ground, and are negative below it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.geometry.ground import Patch
from skirmish.geometry.shapes import Point, Points

# Floors or roofs that touch, and differ by no more than this, are walked between.
ROOF_STEP_M = 1.5
# Whatever begins this far above one's feet is passed beneath.
HEADROOM_M = 1.5


@dataclass(frozen=True, slots=True)
class Barrier:
    """A straight stretch of wall from `base_m` up to `height_m`, or with `opening` the door or window of that id."""

    a: Point
    b: Point
    height_m: float
    opening: str = ""
    is_window: bool = False
    base_m: float = 0.0
    level: int = GROUND

    def stands_at(self, floor_m: float) -> bool:
        """Whether it is in the way of someone whose feet are at a height."""
        return self.height_m > floor_m and self.base_m < floor_m + HEADROOM_M - 1e-6

    def is_level_with(self, floor_m: float) -> bool:
        return abs(self.base_m - floor_m) <= ROOF_STEP_M + 1e-6


@dataclass(frozen=True, slots=True)
class Slab:
    """A roof, an upper floor or a cellar's floor, of the building `id`. `ladders` are the feet of its ladders."""

    id: str
    outline: Points
    height_m: float
    ladders: Points = ()
    level: int = ROOF
    ceiling_m: float = math.inf


class Flight(NamedTuple):
    """Stairs, a ladder or a trapdoor between two positions. A ladder can lean in at a window."""

    start: Position
    end: Position
    is_ladder: bool = False


class Contents(NamedTuple):
    """What lies on one level."""

    ground: Sequence[Patch] = ()
    smoke: Sequence[Points] = ()
    blocked_spots: Points = ()


@dataclass(frozen=True)
class Layout:
    """A whole plan. `ground`, `smoke` and `blocked_spots` are on the ground, and the other levels' `elsewhere`."""

    grid: Grid
    walls: Sequence[Barrier] = ()
    openings: Sequence[Barrier] = ()
    roofs: Sequence[Slab] = ()
    ground: Sequence[Patch] = ()
    smoke: Sequence[Points] = ()
    blocked_spots: Points = ()
    floors: Sequence[Slab] = ()
    flights: Sequence[Flight] = ()
    elsewhere: Mapping[int, Contents] = field(default_factory=dict)

    @property
    def contents(self) -> dict[int, Contents]:
        return {GROUND: Contents(self.ground, self.smoke, self.blocked_spots), **self.elsewhere}
