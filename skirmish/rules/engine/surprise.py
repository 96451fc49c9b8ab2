"""Surprise. Under any rules, a surprised unit loses its turn in the fight's first round."""

from dataclasses import replace

from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.events import Wording
from skirmish.rules.records.questions import Question
from skirmish.rules.words import _

LOST_TURN = Wording("surprised", _("%(unit)s is surprised, and loses the turn"))


def pass_surprised_turn(context: CommandContext) -> bool:
    """Ends the turn of one surprised unit, if it has come, and says whether it did."""
    state = context.state
    exploration, turn = state.exploration, state.turn
    if not exploration.surprised or turn.phase != "play":
        return False
    if turn.round > exploration.first_round:
        context.put(replace(exploration, surprised=()))
        return False
    due = next((each for each in turn.acting if each in exploration.surprised), None)
    # An answer may yet change the order, as a roll for initiative does.
    if due is None or state.all(Question):
        return False
    context.put(replace(exploration, surprised=tuple(each for each in exploration.surprised if each != due)))
    context.tell(LOST_TURN, unit=state.units[due])
    state.ruleset.end_turn(context, state.units[due])
    return True
