"""The autopilot's tactics: take cover, let the enemy come, get behind him, and strike at whoever is most dangerous."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from skirmish.api import (
    YARD_M,
    Command,
    Json,
    Position,
    Route,
    Situation,
    State,
    Tactics,
    Unit,
    from_json,
    furthest_stop,
    move_along,
    move_left_m,
    move_to,
    places_in_contact,
    reach,
    take_cover,
    to_json,
    way_to_anyone,
)
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.combat.attacks import aim_bonus, attack_score
from skirmish.rulesets.gurps.combat.defences import why_defenceless
from skirmish.rulesets.gurps.commands.attacks import Attack, TakeAim
from skirmish.rulesets.gurps.commands.contests import Reveal, RollContest
from skirmish.rulesets.gurps.commands.declarations import CarryOut, Declare
from skirmish.rulesets.gurps.commands.manoeuvres import ChooseManoeuvre, NextManoeuvre
from skirmish.rulesets.gurps.dice import chance_of
from skirmish.rulesets.gurps.facing import arc_of
from skirmish.rulesets.gurps.manoeuvres import ATTACKS
from skirmish.rulesets.gurps.order import order_of
from skirmish.rulesets.gurps.sheet import Fighter, fighter_of
from skirmish.rulesets.gurps.simple_tactics import (
    FAIR_SCORE,
    FULL_AIM_SECONDS,
    MAX_TARGETS,
    declarations,
    harm,
    in_hand,
    manoeuvres,
    openings_with,
    reaches,
    wanted,
)
from skirmish.rulesets.gurps.turn import allowance_at, fits

# What an ordinary fighter rolls against to dodge a shot, and to parry a blow.
USUAL_DODGE, USUAL_PARRY = 8, 9
# An enemy who is stunned is this much of the danger that he would be on his feet.
STUNNED_SHARE = 0.5
# What an All-Out Attack's worth is multiplied by, for each enemy who could strike back.
EXPOSED_TO_A_SHOT, EXPOSED_TO_A_BLOW = 0.97, 0.88
# A shot that lands less often than this a second is not worth standing still for.
LEAST_RATE = 0.05
# What the least part of a fighter has off his weapon skills.
WEAKEST_BY = 5


class GurpsTactics(Tactics):
    fights = True
    rounds_in_hiding = 10
    max_rounds = 180

    def due(self, state: State) -> list[Unit]:
        if contest := order_of(state).contest_at("declaring"):
            return [state.units[each] for each, entry in sorted(contest.entries.items()) if not entry.declaration]
        return super().due(state)

    def orders(self, situation: Situation) -> Iterator[Command]:
        return _turn(situation, manoeuvres(situation))

    def wise_orders(self, situation: Situation) -> Iterator[Command]:
        return _turn(situation, _wise_manoeuvres(situation))

    def go(self, situation: Situation, route: Route) -> Iterator[Command]:
        state, unit = situation.state, situation.unit
        if not order_of(state).contest_at("declaring"):
            yield CarryOut(unit=unit.id)
            if fighter_of(unit).lying:
                yield ChooseManoeuvre(unit=unit.id, manoeuvre="change-posture")
            yield from move_along(situation, route)
        elif stop := furthest_stop(situation, route, allowance_at(state, unit, "half")):
            yield Declare(unit=unit.id, action="move", col=stop.col, row=stop.row, level=stop.level)

    def attacks(self, situation: Situation) -> Iterator[Command]:
        openings = openings_with(situation, in_hand(situation.unit))
        return (each.attack for each in openings if each.score >= FAIR_SCORE)

    def weakened(self, sheet: Json, share: float) -> Json:
        """Fewer HP, and less skill with every weapon."""
        fighter = from_json(sheet, Fighter)
        character, penalty = fighter.character, round(WEAKEST_BY * (1 - share))
        weapons = tuple(
            replace(each, skill=max(min(each.skill, 3), each.skill - penalty)) for each in character.weapons
        )
        hp = max(1, round(character.full_hp * (1 + 3 * share) / 4))
        return to_json(replace(fighter, character=replace(character, hp=hp, weapons=weapons)))

    def formality(self, state: State) -> Command | None:
        order = order_of(state)
        return Reveal() if order.contest_at("declaring") else RollContest() if order.contest_at("revealed") else None


def _turn(situation: Situation, choices: Iterator[Command]) -> Iterator[Command]:
    if order_of(situation.state).contest_at("declaring"):
        yield from declarations(situation)
        return
    if not fighter_of(situation.unit).done:
        yield CarryOut(unit=situation.unit.id)
        yield from choices
    yield NextManoeuvre(unit=situation.unit.id)


class Choice(NamedTuple):
    """The command that an attack begins with, the chance a second that it lands, and what it is worth."""

    command: Command
    rate: float
    worth: float


def _wise_manoeuvres(situation: Situation) -> Iterator[Command]:
    """Whatever it has no better way to do, such as draw a weapon or search, it does by the simple tactics."""
    state, unit, weapons = situation.state, situation.unit, in_hand(situation.unit)
    if situation.foes and weapons and not wanted(unit):
        fighter, guns = fighter_of(unit), [each for each in weapons if each.is_ranged]
        if guns and not (unit.spent_m or fighter.aim) and situation.threat_of(situation.foes[0]).range_m:
            yield from take_cover(situation, guns[0].reach * YARD_M, move_left_m(state, unit))
        choices = (each for foe in situation.foes[:MAX_TARGETS] for each in _choices(situation, foe, weapons))
        ranked = sorted(choices, key=lambda each: -each.worth)
        yield from (each.command for each in ranked if each.rate >= LEAST_RATE)
        if not guns:
            yield from _let_him_come(situation, situation.foes[0])
    yield from manoeuvres(situation)


def _choices(situation: Situation, foe: Unit, weapons: list[Weapon]) -> Iterator[Choice]:
    state, unit = situation.state, situation.unit
    stakes = STUNNED_SHARE if fighter_of(foe).stunned else 1.0
    for weapon in weapons:
        for moved in [unit, *([] if weapon.is_ranged else _beside(situation, foe))]:
            if not reaches(situation, moved, foe, weapon):
                continue
            undefended = _undefended(state, moved, foe, weapon)
            for manoeuvre in (each for each in ATTACKS if fits(state, moved, each)):
                worth = stakes * harm(weapon) * (_exposure(situation, moved) if manoeuvre == "all-out-attack" else 1)
                score = attack_score(state, moved, foe, weapon, manoeuvre).total
                attack = Attack(unit=unit.id, target=foe.id, weapon=weapon.label, manoeuvre=manoeuvre)
                rate = chance_of(score) * undefended
                yield Choice(attack if moved is unit else move_to(unit, moved.position), rate, rate * worth)
                if weapon.is_ranged and manoeuvre != "move-and-attack":
                    rate = _rate_with_aim(unit, foe, weapon, score) * undefended
                    yield Choice(TakeAim(unit=unit.id, target=foe.id, weapon=weapon.label), rate, rate * worth)


def _beside(situation: Situation, foe: Unit) -> list[Unit]:
    """The fighter as he would stand in each place that he could strike from, if he has not moved yet."""
    state, unit = situation.state, situation.unit
    half_m = allowance_at(state, unit, "half")
    if unit.spent_m or situation.stays or situation.away_m(foe) > half_m + 1.5 * YARD_M:
        return []
    costs = reach(state, unit, half_m)
    places: list[Position] = sorted(places_in_contact(situation.known, unit, foe) & costs.keys() - {unit.position})
    return [replace(unit.at(each), spent_m=costs[each]) for each in sorted(places, key=costs.__getitem__)]


def _undefended(state: State, unit: Unit, foe: Unit, weapon: Weapon) -> float:
    """The chance that an enemy fails to defend, going by what anyone can see of him."""
    if why_defenceless(state, foe, unit):
        return 1.0
    fighter = fighter_of(foe)
    is_flanked = arc_of(state, foe, fighter.facing, unit) == "side"
    defence = USUAL_DODGE if weapon.kind == "gun" else USUAL_PARRY
    return float(1 - chance_of(defence - 2 * is_flanked - 4 * fighter.stunned - 3 * fighter.lying))


def _exposure(situation: Situation, unit: Unit) -> float:
    share = 1.0
    for foe in (each for each in situation.foes[:MAX_TARGETS] if not fighter_of(each).stunned):
        threat = situation.threat_of(foe)
        if situation.state.flat_distance(unit, foe) <= threat.charge_m / 2 + YARD_M:
            share *= EXPOSED_TO_A_BLOW
        elif threat.range_m:
            share *= EXPOSED_TO_A_SHOT
    return share


def _rate_with_aim(unit: Unit, foe: Unit, weapon: Weapon, score: int) -> float:
    """The best chance a second of being on target, by aiming longer first. Time already spent counts for nothing."""
    aimed = fighter_of(unit).seconds_aimed(foe, weapon)
    bare = score - aim_bonus(weapon, aimed)
    longer = range(aimed + 1, FULL_AIM_SECONDS + 1)
    return float(max((chance_of(bare + aim_bonus(weapon, each)) / (each - aimed + 1) for each in longer), default=0))


def _let_him_come(situation: Situation, foe: Unit) -> Iterator[Command]:
    """Whoever runs the last yards strikes wildly. So he stops short of an enemy with no known gun, on his guard."""
    state, unit, threat = situation.state, situation.unit, situation.threat_of(foe)
    short_m, left_m = threat.charge_m + 1.5 * YARD_M, move_left_m(state, unit)
    is_near = 1.5 * YARD_M < situation.away_m(foe) <= left_m + short_m
    if not is_near or fighter_of(foe).stunned or 0 < threat.range_m < math.inf:
        return
    if situation.may_wait():
        route = None if unit.spent_m or situation.stays else way_to_anyone(situation, [foe])
        if route and (stop := furthest_stop(situation, route, min(route.cost_m + YARD_M - short_m, left_m))):
            yield move_to(unit, stop)
        if not fighter_of(unit).manoeuvre:
            yield ChooseManoeuvre(unit=unit.id, manoeuvre="all-out-parry")
        situation.stays = True
