"""Keeps pending questions in step with a battle that changes while they wait."""

from dataclasses import replace

from skirmish.rules.commands.answering import cancel, resume, waiting_procedure
from skirmish.rules.memory import Query, Question
from skirmish.rules.procedure import OffScript
from skirmish.rules.refusals import Refusal
from skirmish.rules.state import State
from skirmish.rules.table import Table


def interrupt(table: Table, question: Question) -> None:
    """Calls off a question whose matter is still open, so that the ruleset may take it up again."""
    cancel(table, question)
    table.state.ruleset.interrupted(table, question)


def interrupt_disturbed(before: State, table: Table) -> None:
    for question in before.all(Question).values():
        disturbed = any(before.units.get(each) != table.state.units.get(each) for each in question.participants)
        if disturbed and table.state.holds(question):
            interrupt(table, question)


def revise_outdated(before: State, table: Table) -> bool:
    """Deals with each question that its procedure would no longer ask, and says whether there was one."""
    state = table.state
    for question in before.all(Question).values():
        if state is not before and table.state.holds(question):
            _revise(table, question)
    return table.state is not state


def _revise(table: Table, question: Question) -> None:
    """Runs the procedure on a copy of the battle, with real dice so that it stops at the first thing it lacks."""
    copy = Table(table.state.having(replace(table.state.battle, real_dice=True)), table.actor, table.chance)
    copy.drop(question)
    start = copy.state
    try:
        copy.start(waiting_procedure(start, question), question)
    except OffScript:
        interrupt(table, question)
    except Refusal:
        cancel(table, question)
    else:
        asked = [_gist(each.query) for each in copy.state.all(Question).values() if not start.holds(each)]
        if copy.state is start and not copy.events:
            cancel(table, question)
        elif asked != [_gist(question.query)]:
            resume(table, question)


def _gist(query: Query) -> tuple[object, ...]:
    """What is asked, whoever is asked it."""
    return query.label, query.prompt, query.options
