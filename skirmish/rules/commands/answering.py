"""Answering a pending question, or calling it off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules.actor import GM, Actor
from skirmish.rules.command import Command
from skirmish.rules.commands.doors import ForceDoor
from skirmish.rules.events import Wording
from skirmish.rules.inputs import Ref, Text
from skirmish.rules.limits import NOTE_LENGTH
from skirmish.rules.memory import Query, Question, Reply
from skirmish.rules.procedure import OffScript, Procedure
from skirmish.rules.record import from_json
from skirmish.rules.refusals import Malformed, NotYours, Refusal, Stale
from skirmish.rules.state import State
from skirmish.rules.table import ONLY_GM, Table
from skirmish.rules.words import Listing, Phrase, _

CANCELLED = Wording("question-cancelled", _("Called off: %(question)s"))
DISCARDED = Wording("dice-discarded", _("Typed dice are discarded: %(dice)s"))

QuestionId = Annotated[str, Ref(_("Question"))]


def may_answer(actor: Actor, query: Query) -> bool:
    return actor.is_gm or (actor.role == "player" and query.side == actor.side and query.seat not in actor.teammates)


def cancel(table: Table, question: Question) -> None:
    table.drop(question)
    involved = {unit.side for each in question.participants if (unit := table.state.units.get(each))}
    table.tell(CANCELLED, to=sorted({GM, question.query.side, *involved} - {""}), question=question.query.prompt)
    if not (typed := _typed(question.replies)).items:
        return
    table.tell(DISCARDED, to=ONLY_GM, dice=typed)
    for side in sorted({reply.side for reply in question.replies} - {""}):
        table.tell(DISCARDED, to=[side], dice=_typed(reply for reply in question.replies if reply.side == side))
    if table.actor.is_gm:
        table.notice = _("That discarded the dice already typed in: %(dice)s. Undo brings them back.", dice=typed)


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


def resume(table: Table, question: Question) -> None:
    """Runs a waiting procedure again with the replies it has. With no new one, it asks its question afresh."""
    table.drop(question)
    try:
        table.start(waiting_procedure(table.state, question), question)
    except (OffScript, Refusal):
        cancel(table, question)


def _pending(table: Table, question_id: str) -> Question:
    question = table.state.all(Question).get(question_id)
    if question is None:
        raise Stale("answered", _("That question has already been settled."))
    if not may_answer(table.actor, question.query):
        raise NotYours("not-yours", _("That question is for someone else."))
    return question


@dataclass(frozen=True, kw_only=True)
class Answer(Command):
    """A blank answer takes the default."""

    verb = "answer"
    for_players = True

    question: QuestionId
    answer: Annotated[str, Text(_("Answer"), NOTE_LENGTH, optional=True)] = ""

    def check(self, table: Table) -> None:
        _pending(table, self.question)

    def run(self, table: Table) -> None:
        question = _pending(table, self.question)
        query = question.query
        reply = self._faces(table, query) if query.dice else self._choice(query)
        resume(table, replace(question, replies=(*question.replies, reply)))

    def _choice(self, query: Query) -> Reply:
        answer = self.answer or query.default
        if answer not in (option.value for option in query.options):
            raise Malformed("bad-field", _("That is not one of the choices."), "answer")
        return Reply(query.label, answer)

    def _faces(self, table: Table, query: Query) -> Reply:
        if not self.answer:
            return Reply(query.label, " ".join(str(table.chance.die(query.die_sides)) for _die in range(query.dice)))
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

    def run(self, table: Table) -> None:
        cancel(table, question := _pending(table, self.question))
        waiting_procedure(table.state, question).waive(table)


COMMANDS = (Answer, CancelQuestion)
