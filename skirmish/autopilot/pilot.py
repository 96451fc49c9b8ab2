"""Picks the next command for the units that the autopilot has been given."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, field

from skirmish.autopilot.conduct import commands_for
from skirmish.autopilot.search import Search
from skirmish.autopilot.situation import Situation
from skirmish.autopilot.tactics import tactics_of
from skirmish.rules.commands.answers import Answer
from skirmish.rules.commands.doors import DOOR_QUESTION
from skirmish.rules.commands.play import EndTurn
from skirmish.rules.engine.aims import aim_met
from skirmish.rules.engine.command import Command
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.questions import Query, Question
from skirmish.rules.records.state import State


def strengths(state: State) -> dict[str, int]:
    """The men standing on each side that has anyone left in the fight, hidden or not."""
    totals: dict[str, int] = defaultdict(int)
    for unit_id, strength in state.standing.items():
        if unit_id not in state.out:
            totals[state.units[unit_id].side] += strength
    return dict(totals)


def is_decided(state: State) -> bool:
    """Whether an aim is met or at most one side is left, and no question is pending."""
    return (len(strengths(state)) < 2 or bool(aim_met(state))) and not state.all(Question)


@dataclass
class Pilot:
    """Chooses commands, to be given as the GM. It returns None when someone else must act or answer first."""

    searches: dict[str, Search] = field(default_factory=dict)

    def for_sides(self, state: State, sides: Set[str]) -> Command | None:
        plays_everyone = {unit.side for unit in state.fielded if unit.id not in state.out} <= sides
        if questions := _questions(state):
            ours = (each for each in questions if plays_everyone or _side_asked(state, each) in sides)
            return next((_answer(state, each) for each in ours), None)
        tactics = tactics_of(state)
        if due := [self.situation(state, unit) for unit in tactics.due(state) if unit.side in sides]:
            return _order(due[0] if len(due) == 1 else min(due, key=_urgency))
        return tactics.formality(state) if plays_everyone else None

    def for_unit(self, state: State, unit: Unit) -> Command | None:
        if questions := _questions(state):
            ours = (
                each for each in questions if unit.id in each.participants and _side_asked(state, each) == unit.side
            )
            return next((_answer(state, each) for each in ours), None)
        return _order(self.situation(state, unit))

    def situation(self, state: State, unit: Unit) -> Situation:
        return Situation(state, unit, self.searches.setdefault(unit.side, Search()))


def _questions(state: State) -> list[Question]:
    return [question for _id, question in sorted(state.all(Question).items())]


def answer_to(state: State, query: Query) -> str:
    """The default. But by that no door would ever give, so one does in every second round."""
    return "yes" if query.label == DOOR_QUESTION and state.turn.round % 2 == 0 else query.default


def _answer(state: State, question: Question) -> Answer:
    answer = answer_to(state, question.query)
    return Answer(question=question.id, answer="" if answer == question.query.default else answer)


def _side_asked(state: State, question: Question) -> str:
    """The side that chooses or rolls, even if the GM runs it. A call of the referee's goes with the doer's side."""
    units = (state.units.get(each) for each in (question.query.unit, *question.participants))
    return question.query.side or next((unit.side for unit in units if unit), "")


def _urgency(situation: Situation) -> float:
    """A sort key: of several that could act, the one nearest the enemy goes before he can catch it."""
    return situation.away_m(situation.foes[0]) if situation.foes else 0.0


def _order(situation: Situation) -> Command:
    return situation.first_allowed(commands_for(situation)) or EndTurn(unit=situation.unit.id)
