"""What a unit threatens with its saved attacks, and their odds."""

import math
from collections.abc import Iterable

from skirmish.api import TOLERANCE_M, KnownState, State, Threat, Unit
from skirmish.rulesets.freeform.rolls import chance_of_at_least
from skirmish.rulesets.freeform.sheet import SavedAttack, sheet_of


def fighting_attacks(unit: Unit) -> list[SavedAttack]:
    """Those that do damage."""
    return [attack for attack in sheet_of(unit).attacks if attack.damage]


def range_of(unit: Unit) -> float:
    return max((attack.range_m or 0.0 for attack in fighting_attacks(unit)), default=0.0)


def threat(state: State, unit: Unit, *, is_open: bool) -> Threat:
    """A sheet that is closed, or has no attacks saved on it, may shoot at any range."""
    if not is_open:
        return Threat(math.inf, state.battle.move_limit_m)
    return Threat(range_of(unit) if fighting_attacks(unit) else math.inf, state.ruleset.allowance_m(state, unit))


def carries_to(known: KnownState, unit: Unit, attack: SavedAttack, target: Unit) -> bool:
    state = known.state
    if state.in_contact(unit, target, known.shut):
        return True
    is_in_range = state.distance(unit, target) <= (attack.range_m or 0) + TOLERANCE_M
    return is_in_range and state.sees(unit, target, known.shut, known.field)


def chance_to_hit(attack: SavedAttack, defence: int | None) -> float | None:
    chance = None if defence is None else chance_of_at_least(attack.to_hit, defence)
    return None if chance is None else float(chance)


def best_chance(attacks: Iterable[SavedAttack], target: Unit) -> float | None:
    chances = (chance_to_hit(attack, sheet_of(target).defence) for attack in attacks)
    return max((each for each in chances if each is not None), default=None)
