"""Answering a pending question, or calling it off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules.actor import GM, Actor
from skirmish.rules.commands.doors import ForceDoor
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.inputs import Ref, Text
from skirmish.rules.engine.procedure import Procedure, ReplyMismatch
from skirmish.rules.engine.refusals import Malformed, NotYours, Refusal, Stale
from skirmish.rules.limits import NOTE_LENGTH
from skirmish.rules.records.base import from_json
from skirmish.rules.records.events import Wording
from skirmish.rules.records.questions import Query, Question, Reply
from skirmish.rules.records.state import State
from skirmish.rules.words import Listing, Phrase, _

CANCELLED = Wording("question-cancelled", _("Called off: %(question)s"))
DISCARDED = Wording("dice-discarded", _("Typed dice are discarded: %(dice)s"))

QuestionId = Annotated[str, Ref(_("Question"))]


def may_answer(actor: Actor, query: Query) -> bool:
    return actor.is_gm or (actor.role == "player" and query.side == actor.side and query.seat not in actor.teammates)


def cancel(context: CommandContext, question: Question) -> None:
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
    kinds: list[type[Procedure]] = [ForceDoor, *state.ruleset.procedures]
    return from_json(question.arguments, {each.kind: each for each in kinds}[question.procedure])


def resume(context: CommandContext, question: Question) -> None:
    """Runs a waiting procedure again with the replies it has. With no new one, it asks its question afresh."""
    context.drop(question)
    try:
        context.start(waiting_procedure(context.state, question), question)
    except (ReplyMismatch, Refusal):
        cancel(context, question)


def _pending(context: CommandContext, question_id: str) -> Question:
    question = context.state.all(Question).get(question_id)
    if question is None:
        raise Stale("answered", _("That question has already been settled."))
    if not may_answer(context.actor, question.query):
        raise NotYours("not-yours", _("That question is for someone else."))
    return question


@dataclass(frozen=True, kw_only=True)
class Answer(Command):
    """A blank answer takes the default."""

    verb = "answer"
    for_players = True

    question: QuestionId
    answer: Annotated[str, Text(_("Answer"), NOTE_LENGTH, optional=True)] = ""

    def check(self, context: CommandContext) -> None:
        _pending(context, self.question)

    def run(self, context: CommandContext) -> None:
        question = _pending(context, self.question)
        query = question.query
        reply = self._faces(context, query) if query.dice else self._choice(query)
        resume(context, replace(question, replies=(*question.replies, reply)))

    def _choice(self, query: Query) -> Reply:
        answer = self.answer or query.default
        if answer not in (option.value for option in query.options):
            raise Malformed("bad-field", _("That is not one of the choices."), "answer")
        return Reply(query.label, answer)

    def _faces(self, context: CommandContext, query: Query) -> Reply:
        if not self.answer:
            return Reply(query.label, " ".join(str(context.chance.die(query.die_sides)) for _die in range(query.dice)))
        faces = [face.lstrip("0") for face in self.answer.replace(",", " ").replace(";", " ").split()]
        if len(faces) != query.dice or not set(faces) <= {str(face + 1) for face in range(query.die_sides)}:
            reason = _(
                "Type one number from 1 to %(sides)s for each die, %(dice)s in all, with spaces between.",
                sides=query.die_sides,
                dice=query.dice,
            )
            raise Malformed("bad-field", reason, "answer")
        return Reply(query.label, " ".join(faces), typed=True, side=query.side)


@dataclass(frozen=True, kw_only=True)
class CancelQuestion(Command):
    verb = "cancel-question"

    question: QuestionId

    def run(self, context: CommandContext) -> None:
        cancel(context, question := _pending(context, self.question))
        waiting_procedure(context.state, question).waive(context)


COMMANDS = (Answer, CancelQuestion)
