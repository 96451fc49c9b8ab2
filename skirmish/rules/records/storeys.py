"""What levels are called, and how high a building's floors lie."""

from collections.abc import Iterable

from skirmish.geometry.grid import GROUND, ROOF
from skirmish.geometry.levels import is_cellar, is_upstairs
from skirmish.rules.records.plan import Building, Floor
from skirmish.rules.words import Phrase, _


def level_name(level: int) -> Phrase:
    if is_upstairs(level):
        return _("Upper floor %(number)s", number=level - 1)
    if is_cellar(level):
        return _("Cellar %(number)s", number=-level)
    return {GROUND: _("Ground"), ROOF: _("Roof")}[level]


def elevations_m(building: Building, floors: Iterable[Floor]) -> dict[str, float]:
    """How far above the ground each of a building's floors lies, by its id. A cellar's is negative."""
    elevations, up_m, down_m = {}, building.roof_height_m, 0.0
    for floor in sorted(floors, key=lambda floor: abs(floor.level)):
        if is_cellar(floor.level):
            elevations[floor.id] = down_m = down_m - floor.height_m
        else:
            elevations[floor.id], up_m = up_m, up_m + floor.height_m
    return elevations
