"""Drives the battle on after every command: tasks first, then turns, then the round's melees and morale.

No task is started while a question stands. A task leaves the list as it is started, so one that the GM calls off is
simply skipped.
"""

from dataclasses import replace

from skirmish.rules.memory import Question
from skirmish.rules.monastyr import morale
from skirmish.rules.monastyr.contact import clashes, melees, part_fighters
from skirmish.rules.monastyr.duels import DuelRound
from skirmish.rules.monastyr.house import house_rules
from skirmish.rules.monastyr.melee import Melee
from skirmish.rules.monastyr.order import Rank, Task, keep, note, order_of, schedule
from skirmish.rules.monastyr.queue import ReflexTest, ranked_heroes, slots, waiting_squads
from skirmish.rules.monastyr.sheets import is_hero
from skirmish.rules.monastyr.wounds import remove_the_fallen
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.turns import give_turn, in_the_order, next_round


def settle(table: Table) -> None:
    remove_the_fallen(table)
    while True:
        part_fighters(table)
        _mend_turn(table)
        if table.state.turn.phase == "over" or _questions(table.state):
            return
        if not (_start_task(table) or (table.state.turn.phase == "play" and _advance(table))):
            return


def _questions(state: State) -> list[Question]:
    kinds = {each.kind for each in state.ruleset.procedures}
    return [question for question in state.all(Question).values() if question.procedure in kinds]


def take_up_again(table: Table, question: Question) -> None:
    """Puts an interrupted step back at the head of the tasks, so that no melee is lost to a ruling."""
    if question.procedure in {each.kind for each in table.state.ruleset.procedures}:
        note(table, tasks=(Task(question.procedure, question.arguments), *order_of(table.state).tasks))


def _start_task(table: Table) -> bool:
    tasks = order_of(table.state).tasks
    if tasks:
        note(table, tasks=tasks[1:])
        table.start(tasks[0].procedure(table.state))
    return bool(tasks)


def _mend_turn(table: Table) -> None:
    """Takes those who can no longer act out of the present turn, and lets new squads into an open slot."""
    turn, order, units = table.state.turn, order_of(table.state), in_the_order(table.state)
    acting = [unit for unit in units if unit.id in turn.acting and not order.has_had_turn(unit)]
    if turn.acting and not acting:
        give_turn(table)
    elif acting and not is_hero(acting[0]) and not order.chosen:
        squads = tuple(squad.id for squad in waiting_squads(order, units) if squad.side == order.slot)
        if set(squads) != set(turn.acting):
            table.put(replace(turn, acting=squads))


def _advance(table: Table) -> bool:
    """Takes the next step of the round, and says whether there was one to take."""
    state, order = table.state, order_of(table.state)
    if _test_newcomers(table):
        return True
    if state.turn.acting or not in_the_order(state):
        return False
    if order.stage == "morale":
        _begin_round(table)
    elif order.stage == "melees":
        note(table, stage="morale")
        schedule(table, *morale.tests_due(table.state))
    elif not _pass_turn(table):
        note(table, stage="melees", chosen="")
        duels = (DuelRound(hero=duel.hero, foe=duel.foe) for duel in order.duels)
        schedule(table, *(Melee(squads=each) for each in melees(clashes(state, order))), *duels)
    return True


def _test_newcomers(table: Table) -> bool:
    ranks = order_of(table.state).ranks
    new = [unit.id for unit in in_the_order(table.state) if is_hero(unit) and unit.id not in ranks]
    if new:
        note(table, ranks=ranks | {each: Rank(table.chance.new_id()) for each in new})
        schedule(table, *(ReflexTest(hero=each) for each in new))
    return bool(new)


def _pass_turn(table: Table) -> bool:
    state, order, units = table.state, order_of(table.state), in_the_order(table.state)
    heroes, squads = ranked_heroes(order, units), waiting_squads(order, units)
    if hero := next((each for each in heroes if not order.has_had_turn(each)), None):
        note(table, chosen="")
        give_turn(table, hero.id)
    elif side := next(slots(state, order, heroes, squads), None):
        note(table, chosen="", slot=side.id)
        give_turn(table, *(squad.id for squad in squads if squad.side == side.id))
    return bool(table.state.turn.acting)


def _begin_round(table: Table) -> None:
    order = order_of(table.state).for_next_round()
    keep(table, replace(order, ranks={}) if house_rules(table.state).reflex_every_round else order)
    next_round(table)
    schedule(table, *morale.rallies_due(table.state))
