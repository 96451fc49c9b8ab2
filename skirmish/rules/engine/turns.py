"""Passing turns and rounds: the steps that every ruleset's order is built from."""

from dataclasses import replace

from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State, round_name
from skirmish.rules.words import _

ROUND_BEGAN = Wording("round-began", _("%(round)s begins"))


def in_the_order(state: State) -> list[Unit]:
    """The units that have a place in the queue. A hidden one has none, nor one that has stayed out of the fight."""
    return [unit for unit in state.fielded if not unit.hidden and unit.id not in state.out]


def give_turn(context: CommandContext, *unit_ids: str) -> None:
    """Starts a new turn, for one unit, for any one of several, or for nobody."""
    turn = context.state.turn
    context.put(replace(turn, acting=unit_ids, number=turn.number + 1))


def next_round(context: CommandContext) -> None:
    """Starts a round, with everyone's movement restored."""
    state = context.state
    context.put(
        replace(state.turn, round=state.turn.round + 1),
        replace(state.battle, round_limit_m=None) if state.turn.round else state.battle,
        *(unit.with_movement_restored() for unit in state.units.values() if unit.has_used_movement),
    )
    context.tell(ROUND_BEGAN, round=round_name(context.state))
