"""Whose eyes count towards what spectators see."""

from skirmish.rules.actor import SPECTATORS
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import sides_behind


def as_spectators_look(state: State) -> State:
    """The state less the hidden units of the rival sides that spectators look through. With none, it is itself.

    A player who found his unit on the spectators' link, with no enemy in sight, would know that a hidden one sees it.
    """
    rivals = sides_behind(state, SPECTATORS)
    if len(rivals) < 2 or not state.battle.fog:
        return state
    return state.changed(Change(unit, None) for unit in state.fielded if unit.hidden and unit.side in rivals)
