"""The autopilot's simple tactics: squads pick the melee that suits them, muskets stand off, and heroes lead."""

from collections.abc import Iterator

from skirmish.api import Command, Situation, Unit, advance, follow, move_left_m
from skirmish.rulesets.monastyr.commands.duels import Challenge
from skirmish.rulesets.monastyr.commands.heroics import GiveCommand
from skirmish.rulesets.monastyr.commands.melee import Engage
from skirmish.rulesets.monastyr.commands.membership import Join
from skirmish.rulesets.monastyr.commands.shooting import Reload, Shoot
from skirmish.rulesets.monastyr.contact import melees
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import order_of
from skirmish.rulesets.monastyr.sheet import Hero, Squad, hero_of, is_hero, sheet_of, squad_of

# The chance to hit for which muskets stay where they are, and for which a hero spends his one shot.
STANDING_SHOT, HERO_SHOT = 0.15, 0.4
# How many times the enemy's weight muskets want before they close.
MUSKETS_EDGE = 1.5
# Only the nearest enemies are weighed, so that a turn takes no longer in a mass battle.
MAX_TARGETS = 6


def squad_orders(situation: Situation) -> Iterator[Command]:
    unit, order = situation.unit, order_of(situation.state)
    if unit.id in order.pinned:
        return
    if squad_of(unit).firearm == "musket":
        yield from engagements(situation, MUSKETS_EDGE)
        yield from best_shot(situation, STANDING_SHOT)
    yield from engagements(situation)
    if order.duels_of(unit):
        return
    men = min(len(order.free_men(unit)), house_rules(situation.state).forced_duel_men)
    for hero in filter(is_hero, within_a_move(situation)):
        if not situation.known.sees(hero.carrier):
            yield Challenge(unit=unit.id, target=hero.id, men=men)
    yield from advance(situation)
    yield from best_shot(situation)


def hero_orders(situation: Situation) -> Iterator[Command]:
    unit = situation.unit
    squads = [each for each in situation.friends if not is_hero(each) and not squad_of(each).troops.is_beast]
    if order_of(situation.state).duels_of(unit):
        yield from best_shot(situation)
    elif squads and unit.size == 1:
        yield from _leading(situation, squads)
    else:
        yield from best_shot(situation, HERO_SHOT)
        yield from (Challenge(unit=unit.id, target=foe.id) for foe in within_a_move(situation))
        yield from advance(situation)
        yield from best_shot(situation)
    yield Reload(unit=unit.id)


def _leading(situation: Situation, squads: list[Unit]) -> Iterator[Command]:
    """A hero's commands for leading a squad.

    In a squad he can command it, rally it and not be shot at. Muskets have less need of him than the rest.
    """
    unit, order = situation.unit, order_of(situation.state)
    if not (unit.carrier or situation.stays):
        nearest = min(squads, key=lambda squad: squad_of(squad).firearm == "musket")
        yield Join(unit=unit.id, target=nearest.id)
        yield from follow(situation, [nearest])
    unled = [squad for squad in squads if squad.id not in order.bonuses]
    for squad in sorted(unled, key=lambda squad: squad.id not in order.engaged):
        if squad.id in order.engaged or _will_fight(situation, squad):
            yield GiveCommand(unit=unit.id, target=squad.id)
    yield from best_shot(situation, HERO_SHOT)
    if hero_of(unit).loaded:
        yield from (GiveCommand(unit=unit.id, target=squad.id) for squad in unled if situation.foes)


def _will_fight(situation: Situation, squad: Unit) -> bool:
    state = situation.state
    distances = (state.flat_distance(squad, foe) for foe in situation.foes)
    return any(away_m <= move_left_m(state, squad) for away_m in distances)


def within_a_move(situation: Situation) -> list[Unit]:
    state, unit, foes = situation.state, situation.unit, situation.foes[:MAX_TARGETS]
    if situation.stays:
        return [foe for foe in foes if state.in_contact(unit, foe, situation.known.shut)]
    reach_m = move_left_m(state, unit) + 2 * state.battle.cell_m
    return [foe for foe in foes if situation.away_m(foe) <= reach_m]


def engagements(situation: Situation, least_edge: float = 0.0) -> Iterator[Command]:
    """The commands to engage an enemy.

    The best odds first. Any odds will do to help a squad that is already fighting.
    """
    order = order_of(situation.state)
    friends = {each.id for each in situation.friends}
    fought = {each for pair in order.engagements if not friends.isdisjoint(pair) for each in pair}
    edges = {foe.id: _edge(situation, foe) for foe in within_a_move(situation) if not is_hero(foe)}
    for target in sorted(edges, key=lambda each: -edges[each]):
        if edges[target] >= least_edge or target in fought:
            yield Engage(unit=situation.unit.id, target=target)


def _edge(situation: Situation, target: Unit) -> float:
    """Our weight over theirs in the melee that engaging a squad would make, among the squads in sight."""
    state, unit = situation.state, situation.unit
    seen = [pair for pair in order_of(state).engagements if all(map(situation.known.sees, pair))]
    squads = [state.units[each] for each in melees([*seen, (unit.id, target.id)])[-1]]
    ours = sum(weight(situation, squad) for squad in squads if squad.side == unit.side)
    return ours / max(1, sum(weight(situation, squad) for squad in squads if squad.side != unit.side))


def weight(situation: Situation, unit: Unit) -> int:
    """A squad's fighting strength. Men and their kind are plain to see. A closed sheet is taken for an ordinary one."""
    squad = squad_of(unit)
    fencing = squad.fencing if situation.known.reads_sheets_of(unit.side) else Squad.fencing
    return squad.standing * fencing * (house_rules(situation.state).orc_dice if squad.troops.is_savage else 1)


def best_shot(situation: Situation, least_chance: float = 0.0) -> Iterator[Command]:
    """The likeliest shot, if it is likely enough."""
    sheet = sheet_of(situation.unit)
    if sheet.firearm == "none" or (isinstance(sheet, Hero) and not sheet.loaded):
        return
    shots = (Shoot(unit=situation.unit.id, target=foe.id) for foe in situation.foes[:MAX_TARGETS])
    chances = {shot: shot.chance_to_hit(situation.context) for shot in filter(situation.allows, shots)}
    if chances and chances[best := max(chances, key=chances.__getitem__)] > least_chance:
        yield best
