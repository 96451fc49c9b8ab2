"""What a fighter threatens, and his odds against one who moves within his reach."""

import math

from skirmish.api import YARD_M, KnownState, MoveAbilities, State, Threat, Unit
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.combat.attacks import attack_score
from skirmish.rulesets.gurps.combat.defences import defences
from skirmish.rulesets.gurps.dice import chance_of
from skirmish.rulesets.gurps.facing import yards_apart
from skirmish.rulesets.gurps.sheet import Fighter, fighter_of


def threat(unit: Unit, *, is_open: bool) -> Threat:
    """A closed sheet is taken for an ordinary one, with a gun on it."""
    fighter = fighter_of(unit) if is_open else Fighter()
    ranges = [weapon.reach * YARD_M for weapon in _loaded(fighter) if weapon.is_ranged]
    move_m = max(1, fighter.move) * YARD_M
    return Threat(max(ranges, default=0.0) if is_open else math.inf, move_m, MoveAbilities(whole_move_m=move_m))


def chance_of_shot(known: KnownState, shooter: Unit, target: Unit) -> float | None:
    yards = yards_apart(known.state, shooter, target)
    guns = (each for each in _loaded(fighter_of(shooter)) if each.is_ranged and yards <= each.reach)
    return max((chance_to_land(known.state, shooter, target, each, "attack") for each in guns), default=None)


def chance_of_charge(known: KnownState, charger: Unit, target: Unit) -> float | None:
    """With the best manoeuvre that so long a run leaves him, short of giving up his defences."""
    manoeuvre = "attack" if charger.spent_m <= YARD_M * 1.01 else "move-and-attack"
    blades = (each for each in _loaded(fighter_of(charger)) if not each.is_ranged)
    return max((chance_to_land(known.state, charger, target, each, manoeuvre) for each in blades), default=None)


def chance_to_land(state: State, unit: Unit, target: Unit, weapon: Weapon, manoeuvre: str) -> float:
    """That an attack is on target, and gets past the best defence."""
    score = attack_score(state, unit, target, weapon, manoeuvre).total
    best = next(iter(defences(state, target, unit, weapon).values()), None)
    critical = chance_of(score, ("critical",))
    return float(critical + (chance_of(score) - critical) * (1 - chance_of(best.total) if best else 1))


def _loaded(fighter: Fighter) -> list[Weapon]:
    return [each for each in fighter.character.weapons if each.carry != "dropped" and each.shots_left != 0]
