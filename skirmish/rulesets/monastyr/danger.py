"""What a unit threatens, and its odds against one that moves within its reach."""

from dataclasses import replace

from skirmish.api import KnownState, State, Threat, Unit
from skirmish.rulesets.monastyr.commands.shooting import chance_to_hit
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import Order
from skirmish.rulesets.monastyr.pools import melee_odds
from skirmish.rulesets.monastyr.sheet import hero_of, is_hero, sheet_of, squad_of
from skirmish.rulesets.monastyr.troops import ON_FOOT


def threat(state: State, unit: Unit, *, is_open: bool) -> Threat:
    """The kind of troops is plain to see. A closed sheet may have a musket on it, unless that kind carries none."""
    rules, troops = house_rules(state), None if is_hero(unit) else squad_of(unit).troops
    firearm = sheet_of(unit).firearm if is_open else "none" if troops and not troops.shooting else "musket"
    if is_open and not troops and not hero_of(unit).loaded:
        firearm = "none"
    pace_m = rules.fast_move_m if troops and troops.is_fast else state.battle.move_limit_m
    return Threat(
        range_m={"none": 0.0, "pistol": rules.pistol_range_m, "musket": rules.musket_range_m}[firearm],
        charge_m=(unit.move_limit_m if is_open else None) or pace_m,
        abilities=troops.abilities if troops else ON_FOOT,
    )


def chance_of_shot(known: KnownState, shooter: Unit, target: Unit) -> float:
    return chance_to_hit(known.state, shooter, target)


def chance_of_charge(known: KnownState, charger: Unit, target: Unit) -> float | None:
    """Of winning a melee of the two squads alone. Duels have no odds."""
    if is_hero(charger) or is_hero(target):
        return None
    order, squad = Order(engagements=((charger.id, target.id),)), squad_of(charger)
    if squad.troops.charges and not squad.has_fought:
        order = replace(order, charging=(charger.id,))
    odds = melee_odds(known, order, [charger, target])
    return odds.wins[charger.side] if odds else None
