"""The battle as it stood at any revision, from the stored changes alone."""

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.models import Battle
from skirmish.formats.records import unpack_changes
from skirmish.rules.records.state import State


def state_at(battle: Battle, loaded: LoadedBattle, revision: int) -> State:
    """The state at a revision, reached by applying changes forwards or backwards from a loaded one."""
    low, high = sorted((loaded.revision, revision))
    entries = battle.entries.filter(revision__gt=low, revision__lte=high).values_list("changes", "version")
    state, backwards = loaded.state, revision < loaded.revision
    for packed, version in entries.order_by("-revision" if backwards else "revision").iterator():
        changes = unpack_changes(packed, version, state.records, backwards=backwards)
        state = state.changed(change.inverse if backwards else change for change in changes)
    return loaded.state.changed(state.changes_since(loaded.state))


def start_of_play(battle: Battle) -> int:
    """The revision that began round 1, or that will."""
    return (battle.entries.filter(round=0).order_by("revision").values_list("revision", flat=True).last() or 0) + 1
