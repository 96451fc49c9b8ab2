"""The queue as one viewpoint sees it: the ruleset's order of play, or while exploring the units in sight."""

from collections.abc import Iterable

from skirmish.rules.display import QueueEntry
from skirmish.rules.records.forces import Side
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import _


def seen_queue(known: KnownState) -> Iterable[QueueEntry]:
    state = known.state
    if state.turn.phase == "exploring":
        units = sorted(known.units, key=lambda unit: state.all(Side)[unit.side].rank)
        return (QueueEntry(unit.id, unit.name, unit.side, "waiting", unit.id) for unit in units)
    entries = state.ruleset.queue(known)
    if state.out:
        entries = [entry for entry in entries if entry.unit not in state.out]
    if state.turn.phase != "play":
        return (entry._replace(status="waiting") for entry in entries)
    if not (surprised := state.exploration.surprised):
        return entries
    return (entry._replace(note=_("surprised")) if entry.unit in surprised else entry for entry in entries)
