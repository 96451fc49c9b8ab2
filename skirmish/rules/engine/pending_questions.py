"""Pending questions: resuming one, calling one off, and keeping them in step with a battle that changes meanwhile."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from skirmish.rules.actor import GM
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.procedure import Procedure
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.engine.replies import ReplyMismatch
from skirmish.rules.records.base import from_json
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.questions import Query, Question, Reply
from skirmish.rules.records.state import State
from skirmish.rules.words import Listing, Phrase, _

CANCELLED = Wording("question-cancelled", _("Called off: %(question)s"))
DISCARDED = Wording("dice-discarded", _("Typed dice are discarded: %(dice)s"))


def interrupt(context: CommandContext, question: Question) -> None:
    """Calls off a question whose matter is still open, so that the ruleset may take it up again."""
    cancel(context, question)
    context.state.ruleset.interrupted(context, question)


def interrupt_disturbed(before: State, context: CommandContext) -> None:
    """Calls off each question one of whose participants this command has changed."""
    for question in before.all(Question).values():
        disturbed = any(_faceless(before, each) != _faceless(context.state, each) for each in question.participants)
        if disturbed and context.state.holds(question):
            interrupt(context, question)


def _faceless(state: State, unit_id: str) -> Unit | None:
    """All of a unit that a rule can depend on."""
    unit = state.units.get(unit_id)
    return unit and replace(unit, portrait="", emblem="")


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
        asked = [_content(each.query) for each in copy.state.all(Question).values() if not start.holds(each)]
        if copy.state is start and not copy.events:
            cancel(context, question)
        elif asked != [_content(question.query)]:
            resume(context, question)


def _content(query: Query) -> tuple[object, ...]:
    """What is asked, whoever is asked it."""
    return query.label, query.prompt, query.options


def cancel(context: CommandContext, question: Question) -> None:
    """Drops a question, and tells those concerned, with any typed dice that are lost."""
    context.drop(question)
    involved = {unit.side for each in question.participants if (unit := context.state.units.get(each))}
    context.tell(CANCELLED, to=sorted({GM, question.query.side, *involved} - {""}), question=question.query.prompt)
    if not (typed := _typed(question.replies)).items:
        return
    context.tell(DISCARDED, to=ONLY_GM, dice=typed)
    for side in sorted({reply.side for reply in question.replies} - {""}):
        context.tell(DISCARDED, to=[side], dice=_typed(reply for reply in question.replies if reply.side == side))
    if context.actor.is_gm:
        context.notice = _("That discarded the dice already typed in: %(dice)s. Undo brings them back.", dice=typed)


def ruling_warnings(state: State, unit_id: str) -> Iterator[Phrase]:
    """What the GM would lose by changing a unit now."""
    for _id, question in sorted(state.all(Question).items()):
        if unit_id not in question.participants:
            continue
        if (typed := _typed(question.replies)).items:
            yield _("A ruling on this unit now discards the dice already typed in: %(dice)s.", dice=typed)
        else:
            yield _("A ruling on this unit now calls off the question that it is waiting on.")


def _typed(replies: Iterable[Reply]) -> Listing:
    return Listing(tuple(reply.value for reply in replies if reply.typed))


def waiting_procedure(state: State, question: Question) -> Procedure:
    """The procedure that asked a question, rebuilt from its stored arguments."""
    kind: type[Procedure] = state.ruleset.procedure_kinds[question.procedure]
    return from_json(question.arguments, kind)


def resume(context: CommandContext, question: Question) -> None:
    """Runs a waiting procedure again with the replies it has. With no new one, it asks its question afresh."""
    context.drop(question)
    try:
        context.start(waiting_procedure(context.state, question), question)
    except (ReplyMismatch, Refusal):
        cancel(context, question)
