"""How far a noise carries through walls and floors."""

import math
from collections.abc import Set

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.levels import is_upstairs
from skirmish.geometry.sight.lines import Sight

# Walls nearer together than this, such as those of two houses that touch, count as one.
ONE_WALL_M = 0.5


def carries_m(sight: Sight, source: Position, hearer: Position, shut: Set[str], radius_m: float) -> float:
    """A noise's radius towards a hearer, halved by each floor and each wall between. An open door is no wall.

    Between levels it goes along whichever of the two has fewer walls in the way.
    """
    (a, from_m), (b, to_m) = sight.eyes(source), sight.eyes(hearer)
    crossed = sight.tracer.barriers_crossed(a, b) if a != b else ()
    solid = [(each, share * math.dist(a, b)) for each, share in crossed if not each.opening or each.opening in shut]
    walls = min(
        _count([along_m for each, along_m in solid if each.base_m <= height_m <= each.height_m])
        for height_m in (from_m, to_m)
    )
    floors = abs(_storey(source.level) - _storey(hearer.level))
    return radius_m * 0.5 ** (walls + floors)


def _count(places_m: list[float]) -> int:
    places_m = sorted(places_m)
    return sum(here - last > ONE_WALL_M for last, here in zip([-math.inf, *places_m], places_m, strict=False))


def _storey(level: int) -> int:
    """A roof is in the open air, as the street is."""
    return GROUND if level == ROOF else level - is_upstairs(level)
