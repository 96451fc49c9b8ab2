"""Keeps pending questions in step with a battle that changes while they wait."""

from dataclasses import replace

from skirmish.rules.commands.answers import cancel, resume, waiting_procedure
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.procedure import ReplyMismatch
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.questions import Query, Question
from skirmish.rules.records.state import State


def interrupt(context: CommandContext, question: Question) -> None:
    """Calls off a question whose matter is still open, so that the ruleset may take it up again."""
    cancel(context, question)
    context.state.ruleset.interrupted(context, question)


def interrupt_disturbed(before: State, context: CommandContext) -> None:
    for question in before.all(Question).values():
        disturbed = any(before.units.get(each) != context.state.units.get(each) for each in question.participants)
        if disturbed and context.state.holds(question):
            interrupt(context, question)


def revise_outdated(before: State, context: CommandContext) -> bool:
    """Deals with each question that its procedure would no longer ask, and says whether there was one."""
    state = context.state
    for question in before.all(Question).values():
        if state is not before and context.state.holds(question):
            _revise(context, question)
    return context.state is not state


def _revise(context: CommandContext, question: Question) -> None:
    """Runs the procedure on a copy of the battle, with real dice so that it stops at the first thing it lacks."""
    copy = CommandContext(
        context.state.having(replace(context.state.battle, real_dice=True)), context.actor, context.chance
    )
    copy.drop(question)
    start = copy.state
    try:
        copy.start(waiting_procedure(start, question), question)
    except ReplyMismatch:
        interrupt(context, question)
    except Refusal:
        cancel(context, question)
    else:
        asked = [_gist(each.query) for each in copy.state.all(Question).values() if not start.holds(each)]
        if copy.state is start and not copy.events:
            cancel(context, question)
        elif asked != [_gist(question.query)]:
            resume(context, question)


def _gist(query: Query) -> tuple[object, ...]:
    """What is asked, whoever is asked it."""
    return query.label, query.prompt, query.options
