"""The autopilot's tactics: squads let the enemy come, fall on him together, leave a bad melee, and shoot from cover."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from skirmish.api import Command, Json, Situation, Tactics, Unit, fall_back, from_json, move_left_m, take_cover, to_json
from skirmish.rulesets.monastyr.commands.duels import BreakOff, Challenge
from skirmish.rulesets.monastyr.commands.melee import Engage
from skirmish.rulesets.monastyr.contact import melees
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import order_of
from skirmish.rulesets.monastyr.sheet import Hero, Squad, hero_of, is_hero, squad_of
from skirmish.rulesets.monastyr.simple_tactics import (
    STANDING_SHOT,
    best_shot,
    engagements,
    hero_orders,
    squad_orders,
    weight,
    within_a_move,
)

# A squad starts a melee with this much of the enemy's weight on its side, and leaves one with less than this much.
ENOUGH_TO_ENGAGE, ENOUGH_TO_STAY = 0.9, 0.6
# A hero picks no more duels once his wounds add up to this.
TOO_HURT_TO_DUEL = 6
WITHDRAWAL_CELLS = 2


class MonastyrTactics(Tactics):
    fights = True
    beaten_share, beaten_odds = 0.6, 1.4

    def orders(self, situation: Situation) -> Iterator[Command]:
        return hero_orders(situation) if is_hero(situation.unit) else squad_orders(situation)

    def wise_orders(self, situation: Situation) -> Iterator[Command]:
        if is_hero(situation.unit):
            return _hero(situation)
        return _in_a_melee(situation) if situation.unit.id in order_of(situation.state).pinned else _free(situation)

    def attacks(self, situation: Situation) -> Iterator[Command]:
        if not is_hero(situation.unit):
            yield from engagements(situation)
        yield from best_shot(situation, STANDING_SHOT)

    def weakened(self, sheet: Json, share: float) -> Json:
        """A squad has fewer men, and a hero less skill."""
        if sheet.get("role") == "hero":
            hero, kept = from_json(sheet, Hero), (1 + share) / 2
            return to_json(replace(hero, fencing=round(hero.fencing * kept), shooting=round(hero.shooting * kept)))
        squad = from_json(sheet, Squad)
        men = squad.men.fittest(max(1, round(squad.standing * share)))
        return to_json(replace(squad, fresh=men.fresh, wounded=men.wounded))


def _hero(situation: Situation) -> Iterator[Command]:
    """A man whom he draws into a duel strikes no blow in his squad's melee, which is worth more than a command."""
    unit, order = situation.unit, order_of(situation.state)
    if not order.duels_of(unit) and hero_of(unit).wounds < TOO_HURT_TO_DUEL:
        squads = (foe for foe in within_a_move(situation) if not is_hero(foe) and len(order.free_men(foe)) > 1)
        yield from (Challenge(unit=unit.id, target=each.id) for each in squads if _is_backed(situation, each))
    yield from hero_orders(situation)


def _is_backed(situation: Situation, foe: Unit) -> bool:
    """Whether two squads of his side could come to his help."""
    squads = (each for each in situation.friends if not is_hero(each))
    near = (each for each in squads if situation.state.flat_distance(each, foe) <= situation.threat_of(each).charge_m)
    return len(list(islice(near, 2))) == 2


def _in_a_melee(situation: Situation) -> Iterator[Command]:
    """It withdraws from bad odds, once no enemy that could follow it has a turn left to do so."""
    state, unit, order = situation.state, situation.unit, order_of(situation.state)
    foes = [state.units[each] for each in order.foes_of(unit)]
    could_follow = (each for each in within_a_move(situation) if not (is_hero(each) or each.id in order.engaged))
    may_leave = foes and not unit.spent_m and all(map(order.has_had_turn, chain(foes, could_follow)))
    if may_leave and _odds(situation, foes[:1])[foes[0].id] < ENOUGH_TO_STAY:
        yield from fall_back(situation, foes, WITHDRAWAL_CELLS * state.battle.cell_m)


def _free(situation: Situation) -> Iterator[Command]:
    state, unit, squad = situation.state, situation.unit, squad_of(situation.unit)
    odds = _odds(situation, [foe for foe in within_a_move(situation) if not is_hero(foe)])
    targets = sorted(odds, key=lambda each: -odds[each])
    yield from (Engage(unit=unit.id, target=each) for each in targets if odds[each] >= ENOUGH_TO_ENGAGE)
    yield from _overwhelming(situation)
    if squad.firearm != "none" and not unit.spent_m and not order_of(state).engagements:
        yield from take_cover(situation, situation.threat_of(unit).range_m, move_left_m(state, unit))
    if _would_be_caught(situation) and situation.may_wait():
        situation.stays = True
    yield from squad_orders(situation)


def _overwhelming(situation: Situation) -> Iterator[Command]:
    """A squad with nothing better to do does not let a hero fight its men one by one, but sets several on him."""
    state, unit, order = situation.state, situation.unit, order_of(situation.state)
    most = min(squad_of(unit).standing, house_rules(state).forced_duel_men)
    duels = order.duels_of(unit)
    if len(duels) == 1 and len(duels[0].men) < most and situation.known.sees(duels[0].hero):
        yield BreakOff(unit=unit.id, target=duels[0].hero)
    for foe in situation.foes[:2] if not duels else ():
        if is_hero(foe) and not foe.carrier and state.in_contact(unit, foe, situation.known.shut):
            yield Challenge(unit=unit.id, target=foe.id, men=most)


def _would_be_caught(situation: Situation) -> bool:
    """Whether an advance would end within the enemy's reach, with no blow struck."""
    if not situation.foes or order_of(situation.state).engagements:
        return False
    foe = situation.foes[0]
    moves = 1 if order_of(situation.state).has_had_turn(foe) else 2
    gap_m = situation.away_m(foe) - move_left_m(situation.state, situation.unit)
    return gap_m <= moves * situation.threat_of(foe).charge_m + 2 * situation.state.battle.cell_m


def _odds(situation: Situation, targets: Sequence[Unit]) -> dict[str, float]:
    """Our weight over theirs in a melee with each of some squads, once all in sight who could still join it have."""
    state, unit, order = situation.state, situation.unit, order_of(situation.state)
    seen = [pair for pair in order.engagements if all(map(situation.known.sees, pair))]
    engaged = {each for pair in seen for each in pair}
    squads = [each for each in (unit, *situation.friends, *situation.foes) if not is_hero(each)] if targets else []
    weights = {each.id: weight(situation, each) for each in squads}
    free = (each for each in squads if each.id not in engaged and not order.has_had_turn(each))
    reaches = [(each, situation.threat_of(each).charge_m) for each in free]
    own, odds = {each.id for each in squads if each.side == unit.side}, {}
    for target in targets:
        melee = set(melees([*seen, (unit.id, target.id)])[-1])
        melee.update(each.id for each, reach_m in reaches if state.flat_distance(each, target) <= reach_m)
        ours, theirs = (sum(weights.get(each, 0) for each in side) for side in (melee & own, melee - own))
        odds[target.id] = ours / max(1, theirs)
    return odds
