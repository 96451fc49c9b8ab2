"""What an enemy could do on his next turn."""

from typing import NamedTuple

from skirmish.geometry.movement.paths import MoveAbilities


class Threat(NamedTuple):
    """How far he could shoot, which is 0 if he cannot; and how far he could move and still strike."""

    range_m: float
    charge_m: float
    abilities: MoveAbilities = MoveAbilities()
