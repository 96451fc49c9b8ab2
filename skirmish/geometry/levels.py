"""The order of levels, which is not that of their numbers: the roof is 1, and lies above them all."""

from collections.abc import Iterable

from skirmish.geometry.grid import GROUND, ROOF

FIRST_FLOOR = 2


def above(level: int) -> int:
    """The next floor up from a floor."""
    return FIRST_FLOOR if level == GROUND else level + 1


def below(level: int) -> int:
    """The next floor down from a floor."""
    return GROUND if level == FIRST_FLOOR else level - 1


def is_cellar(level: int) -> bool:
    return level < GROUND


def is_upstairs(level: int) -> bool:
    return level >= FIRST_FLOOR


def from_the_bottom(levels: Iterable[int]) -> list[int]:
    return sorted(set(levels), key=lambda level: (level == ROOF, level))
