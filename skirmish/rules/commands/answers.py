"""Answering a pending question, or calling it off."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules.actor import Actor
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Ref, Text
from skirmish.rules.engine.pending_questions import cancel, resume, waiting_procedure
from skirmish.rules.engine.refusals import Malformed, NotYours, Stale
from skirmish.rules.limits import NOTE_LENGTH
from skirmish.rules.records.questions import Query, Question, Reply
from skirmish.rules.words import _

QuestionId = Annotated[str, Ref(_("Question"))]


def may_answer(actor: Actor, query: Query) -> bool:
    return actor.is_gm or (actor.role == "player" and query.side == actor.side and query.seat not in actor.teammates)


def _pending(context: CommandContext, question_id: str) -> Question:
    question = context.state.all(Question).get(question_id)
    if question is None:
        raise Stale("answered", _("That question has already been settled."))
    if not may_answer(context.actor, question.query):
        raise NotYours("not-yours", _("That question is for someone else."))
    return question


@dataclass(frozen=True, kw_only=True)
class Answer(Command):
    """Answers a pending question. A blank answer takes the default."""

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
    """The GM calls a pending question off."""

    verb = "cancel-question"

    question: QuestionId

    def run(self, context: CommandContext) -> None:
        cancel(context, question := _pending(context, self.question))
        waiting_procedure(context.state, question).waive(context)


COMMANDS = (Answer, CancelQuestion)
