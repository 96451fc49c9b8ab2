"""The autopilot's simple tactics: draw, close or aim until an attack is worth making, then make the best one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from skirmish.api import (
    Command,
    InSight,
    Refusal,
    Situation,
    Unit,
    advance,
    furthest_stop,
    move_to,
    places_in_contact,
    way_to_anyone,
)
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.combat.attacks import aim_bonus, attack_score, require_reach
from skirmish.rulesets.gurps.commands.attacks import Attack, FastDraw, TakeAim, likely_attack
from skirmish.rulesets.gurps.commands.declarations import Declare
from skirmish.rulesets.gurps.commands.manoeuvres import ChooseManoeuvre, Ready
from skirmish.rulesets.gurps.dice import chance_of
from skirmish.rulesets.gurps.sheet import fighter_of
from skirmish.rulesets.gurps.turn import allowance_at, fits

# He aims while his score is under the first, and closes the range while aiming cannot bring it up to the second.
GOOD_SCORE, FAIR_SCORE = 10, 8
FULL_AIM_SECONDS = 3
# An All-Out Attack costs him his defences, so it must be this much better.
ALL_OUT_DISCOUNT = 0.55
# He spends a second on readying a better weapon unless the one in hand does this share of its harm.
WORTH_A_SECOND = 0.5
MAX_TARGETS = 4
MEAN_DIE = 3.5


@dataclass(frozen=True)
class AttackOption:
    """An attack within reach. Its `worth` rests on the attacker's sheet alone."""

    attack: Attack
    weapon: Weapon
    score: int
    worth: float


def manoeuvres(situation: Situation) -> Iterator[Command]:
    unit, fighter = situation.unit, fighter_of(situation.unit)
    openings = openings_with(situation, in_hand(unit))
    if (weapon := wanted(unit)) and not (openings and openings[0].worth >= _promise(weapon) * WORTH_A_SECOND):
        yield FastDraw(unit=unit.id, weapon=weapon.label)
        yield Ready(unit=unit.id, weapon=weapon.label)
    if openings:
        yield from _aim_or_attack(situation, openings[0])
    if fighter.lying:
        yield ChooseManoeuvre(unit=unit.id, manoeuvre="change-posture")
    if arms(unit):
        yield from advance(situation)
        yield from (each.attack for each in openings) if openings else _step_back(situation)
    if situation.foes and not (fighter.manoeuvre or unit.spent_m):
        yield ChooseManoeuvre(unit=unit.id, manoeuvre="all-out-dodge")


def _aim_or_attack(situation: Situation, opening: AttackOption) -> Iterator[Command]:
    """The commands to aim or to attack. Neither, when the range is too long for any aim."""
    unit, weapon, target = situation.unit, opening.weapon, situation.state.units[opening.attack.target]
    aimed = fighter_of(unit).seconds_aimed(target, weapon)
    gain = aim_bonus(weapon, FULL_AIM_SECONDS) - aim_bonus(weapon, aimed) if weapon.is_ranged else 0
    if gain and opening.score < GOOD_SCORE and opening.score + gain >= FAIR_SCORE:
        yield TakeAim(unit=unit.id, target=target.id, weapon=weapon.label)
    if opening.score >= FAIR_SCORE or not weapon.is_ranged:
        yield opening.attack


def _step_back(situation: Situation) -> Iterator[Command]:
    """A step back. From a foe who is too near for a long weapon."""
    state, unit, shut = situation.state, situation.unit, situation.known.shut
    if situation.foes and not situation.stays and any(weapon.least_reach > 1 for weapon in in_hand(unit)):
        too_near = places_in_contact(situation.known, unit, situation.foes[0])
        if unit.position in too_near:
            yield from (move_to(unit, stop) for stop in sorted(state.field.touching(unit.position, shut) - too_near))


def declarations(situation: Situation) -> Iterator[Command]:
    unit = situation.unit
    holstered = [weapon for weapon in arms(unit) if weapon.carry == "holstered"]
    for action, weapons in (("attack", in_hand(unit)), ("fast-draw", holstered)):
        for each in openings_with(situation, weapons):
            yield Declare(unit=unit.id, action=action, weapon=each.weapon.label, target=each.attack.target)
    if unit.hidden:
        yield Declare(unit=unit.id, action="do-nothing")
    if weapon := wanted(unit):
        yield Declare(unit=unit.id, action="draw", weapon=weapon.label)
    if in_hand(unit) and situation.foes and not situation.stays:
        yield from _rushes(situation, situation.foes[0])
    yield Declare(unit=unit.id, action="all-out-dodge")
    yield Declare(unit=unit.id, action="do-nothing")


def _rushes(situation: Situation, foe: Unit) -> Iterator[Command]:
    state, unit, route = situation.state, situation.unit, way_to_anyone(situation, [foe])
    if route and (stop := furthest_stop(situation, route, allowance_at(state, unit, "half"))):
        rush = Declare(unit=unit.id, action="move", target=foe.id, col=stop.col, row=stop.row, level=stop.level)
        if stop == route.end:
            weapon = in_hand(unit)[0].label
            yield from (replace(rush, action=action, weapon=weapon) for action in ("attack", "move-and-attack"))
        yield rush


def harm(weapon: Weapon) -> float:
    damage = weapon.damage
    return max(0.5, MEAN_DIE * damage.dice + damage.adds) * damage.times * damage.wounding if damage else 0.0


def _promise(weapon: Weapon) -> float:
    return harm(weapon) * chance_of(weapon.skill)


def arms(unit: Unit) -> list[Weapon]:
    """A fighter's usable weapons. Best first. A weapon whose effect is the GM's to rule on is of no use here."""
    return sorted(filter(harm, fighter_of(unit).character.weapons), key=_promise, reverse=True)


def in_hand(unit: Unit) -> list[Weapon]:
    return [weapon for weapon in arms(unit) if weapon.carry == "ready" and weapon.shots_left != 0]


def wanted(unit: Unit) -> Weapon | None:
    """His best weapon, if it has yet to be drawn or loaded."""
    best = next(iter(arms(unit)), None)
    return None if best in in_hand(unit) else best


def openings_with(situation: Situation, weapons: list[Weapon]) -> list[AttackOption]:
    """The attacks open to a fighter. Best first, and of equals the nearest."""
    state, unit = situation.state, situation.unit
    discounts = {likely_attack(state, unit): 1.0}
    if fits(state, unit, "all-out-attack"):
        discounts.setdefault("all-out-attack", ALL_OUT_DISCOUNT)
    openings = []
    for foe in situation.foes[:MAX_TARGETS]:
        for weapon in (each for each in weapons if reaches(situation, unit, foe, each)):
            for manoeuvre, discount in discounts.items():
                score = attack_score(state, unit, foe, weapon, manoeuvre).total
                attack = Attack(unit=unit.id, target=foe.id, weapon=weapon.label, manoeuvre=manoeuvre)
                openings.append(AttackOption(attack, weapon, score, discount * chance_of(score) * harm(weapon)))
    return sorted(openings, key=lambda opening: -opening.worth)


def reaches(situation: Situation, unit: Unit, foe: Unit, weapon: Weapon) -> bool:
    state, known = situation.state, situation.known
    try:
        require_reach(state, unit, foe, weapon, InSight(state, known.shut, known.field))
    except Refusal:
        return False
    return True
