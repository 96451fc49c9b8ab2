"""What spectators see once a side that they look through is beaten."""

from collections.abc import Mapping, Sequence, Set

from skirmish.rules.actor import SPECTATORS
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState


def victors(was: KnownState, state: State, behind: Sequence[str], seen_by: Mapping[str, set[str]]) -> Set[str]:
    """The units that spectators see besides those which all the sides `behind` them do.

    A beaten side would blind them, so it is passed over. With no other to look through, they keep whom they had in
    sight: showing them everyone would give away the rest of the map.
    """
    if was.viewpoint != SPECTATORS or state.turn.phase == "deployment":
        return set()
    left = [seen_by[side] for side in behind if not _is_beaten(was, state, side)]
    if len(left) == len(behind):
        return set()
    seen = set.intersection(*left) if left else was.knowledge.in_sight_set
    return {unit.id for unit in state.fielded if unit.id in seen and not unit.hidden}


def _is_beaten(was: KnownState, state: State, side: str) -> bool:
    """Whether it has lost all it had in the open. Hidden units do not count, or this would tell of them."""
    own = (unit for unit in state.fielded if unit.side == side and not unit.hidden)
    if not all(map(state.ruleset.is_down, own)):
        return False
    removed = (unit for unit in was.state.units.values() if unit.id not in state.units)
    return any(unit.side == side and not unit.hidden for unit in (*state.units.values(), *removed)) or any(
        count.side == side and not count.standing for count in was.knowledge.last_seen.values()
    )
