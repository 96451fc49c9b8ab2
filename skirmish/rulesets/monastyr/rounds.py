"""Drives the battle on after every command: tasks first, then turns, then the round's melees and morale.

No task is started while a question stands. A task leaves the list as it is started, so one that the GM calls off is
simply skipped.
"""

from dataclasses import replace

from skirmish.api import CommandContext, Question, State, give_turn, in_the_order, next_round
from skirmish.rulesets.monastyr.commands import morale
from skirmish.rulesets.monastyr.commands.duels import DuelRound
from skirmish.rulesets.monastyr.commands.melee import Melee
from skirmish.rulesets.monastyr.contact import clashes, melees, part_fighters
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import Order, Rank, Task, keep, order_of, schedule, update_order
from skirmish.rulesets.monastyr.queue import ReflexTest, ranked_heroes, slots, waiting_squads
from skirmish.rulesets.monastyr.sheet import is_hero, squad_of, with_sheet
from skirmish.rulesets.monastyr.wounds import remove_the_fallen


def settle(context: CommandContext) -> None:
    remove_the_fallen(context)
    checked = None
    while True:
        if _fights(context.state) != checked:
            part_fighters(context)
            checked = _fights(context.state)
        _repair_turn(context)
        state = context.state
        if state.turn.phase == "over" or any(_is_ours(state, each) for each in state.all(Question).values()):
            return
        if not (_start_task(context) or (context.state.turn.phase == "play" and _advance(context))):
            return


def stand_down(context: CommandContext) -> None:
    """Wounds, losses and empty guns outlast a fight. Engagements, duels, Reflex tests and shaken morale do not."""
    keep(context, Order())
    for unit in context.state.units.values():
        if not is_hero(unit):
            context.put(with_sheet(unit, replace(squad_of(unit), has_fought=False, was_tested=False, rally=None)))


def _fights(state: State) -> tuple[object, ...]:
    """All that decides who goes on fighting whom."""
    order = order_of(state)
    return state.units, state.shut, order.engagements, order.duels, order.pinned, order.chosen


def _is_ours(state: State, question: Question) -> bool:
    return any(each.kind == question.procedure for each in state.ruleset.procedures)


def requeue(context: CommandContext, question: Question) -> None:
    """Puts an interrupted step back at the head of the tasks, so that no melee is lost to a ruling."""
    if _is_ours(context.state, question):
        update_order(context, tasks=(Task(question.procedure, question.arguments), *order_of(context.state).tasks))


def _start_task(context: CommandContext) -> bool:
    tasks = order_of(context.state).tasks
    if tasks:
        update_order(context, tasks=tasks[1:])
        context.start(tasks[0].procedure(context.state))
    return bool(tasks)


def _repair_turn(context: CommandContext) -> None:
    """Takes those who can no longer act out of the present turn, and lets new squads into an open slot."""
    if not context.state.turn.acting:
        return
    turn, order, units = context.state.turn, order_of(context.state), in_the_order(context.state)
    acting = [unit for unit in units if unit.id in turn.acting and not order.has_had_turn(unit)]
    if not acting:
        give_turn(context)
    elif not is_hero(acting[0]) and not order.chosen:
        squads = tuple(squad.id for squad in waiting_squads(order, units) if squad.side == order.slot)
        if set(squads) != set(turn.acting):
            context.put(replace(turn, acting=squads))


def _advance(context: CommandContext) -> bool:
    """Takes the next step of the round, and says whether there was one to take."""
    state, order = context.state, order_of(context.state)
    if _test_newcomers(context):
        return True
    if state.turn.acting or not in_the_order(state):
        return False
    if order.stage == "morale":
        _begin_round(context)
    elif order.stage == "melees":
        update_order(context, stage="morale")
        schedule(context, *morale.tests_due(context.state))
    elif not _pass_turn(context):
        update_order(context, stage="melees", chosen="")
        duels = (DuelRound(hero=duel.hero, foe=duel.foe) for duel in order.duels)
        schedule(context, *(Melee(squads=each) for each in melees(clashes(state, order))), *duels)
    return True


def _test_newcomers(context: CommandContext) -> bool:
    ranks = order_of(context.state).ranks
    new = [unit.id for unit in in_the_order(context.state) if unit.id not in ranks and is_hero(unit)]
    if new:
        update_order(context, ranks=ranks | {each: Rank(context.chance.new_id()) for each in new})
        schedule(context, *(ReflexTest(hero=each) for each in new))
    return bool(new)


def _pass_turn(context: CommandContext) -> bool:
    state, order, units = context.state, order_of(context.state), in_the_order(context.state)
    if all(map(order.has_had_turn, units)):
        return False
    heroes, squads = ranked_heroes(order, units), waiting_squads(order, units)
    if hero := next((each for each in heroes if not order.has_had_turn(each)), None):
        update_order(context, chosen="")
        give_turn(context, hero.id)
    elif side := next(slots(state, order, heroes, squads), None):
        update_order(context, chosen="", slot=side.id)
        give_turn(context, *(squad.id for squad in squads if squad.side == side.id))
    return bool(context.state.turn.acting)


def _begin_round(context: CommandContext) -> None:
    order = order_of(context.state).for_next_round()
    keep(context, replace(order, ranks={}) if house_rules(context.state).reflex_every_round else order)
    next_round(context)
    schedule(context, *morale.rallies_due(context.state))
