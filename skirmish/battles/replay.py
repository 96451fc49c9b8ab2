"""The battle as it stood at any revision, from the stored changes alone."""

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.models import Battle
from skirmish.formats.records import unpack_changes
from skirmish.rules.records.state import State


def state_at(battle: Battle, loaded: LoadedBattle, revision: int) -> State:
    """The state at a revision, reached by applying changes forwards or backwards from a loaded one."""
    low, high = sorted((loaded.revision, revision))
    entries = battle.entries.filter(revision__gt=low, revision__lte=high).values_list("changes", "version")
    if revision > loaded.revision:
        forwards = entries.order_by("revision").iterator()
        return loaded.state.changed(change for entry in forwards for change in unpack_changes(*entry))
    backwards = entries.order_by("-revision").iterator()
    return loaded.state.changed(change.inverse for entry in backwards for change in unpack_changes(*entry))


def start_of_play(battle: Battle) -> int:
    """The revision that began round 1, or that will."""
    return (battle.entries.filter(round=0).order_by("revision").values_list("revision", flat=True).last() or 0) + 1
