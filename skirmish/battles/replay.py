"""The battle as it stood at any revision, from the stored changes alone."""

from collections.abc import Iterator

import msgspec
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.models import Battle, Entry
from skirmish.formats.records import unpack_changes
from skirmish.rules.records.base import Json
from skirmish.rules.records.state import State


def state_at(battle: Battle, loaded: LoadedBattle, revision: int) -> State:
    """The state at a revision, reached from a loaded one or from the start, whichever is nearer."""
    state, start = loaded.state, loaded.revision
    if revision < abs(start - revision):
        state, start = State.of(state.ruleset, (), state.geometry), 0
    low, high = sorted((start, revision))
    entries = battle.entries.filter(revision__gt=low, revision__lte=high)
    records = {kind: dict(each) for kind, each in state.records.items()}
    backwards = revision < start
    for packed, version in packed_changes(entries.order_by("-revision" if backwards else "revision")):
        for change in unpack_changes(packed, version, records, backwards=backwards):
            if record := change.before if backwards else change.after:
                records[type(record)][record.id] = record
            else:
                records[type(change.record)].pop(change.record.id, None)
    return loaded.state.changed(State(state.ruleset, records, state.geometry).changes_since(loaded.state))


def packed_changes(entries: QuerySet[Entry]) -> Iterator[tuple[list[Json], int]]:
    """Each entry's changes and version. msgspec decodes them several times as fast as the field would."""
    for text, version in entries.values_list(Cast("changes", TextField()), "version").iterator(200):
        yield msgspec.json.decode(text), version


def start_of_play(battle: Battle) -> int:
    """The revision that began round 1, or that will."""
    return (battle.entries.filter(round=0).order_by("revision").values_list("revision", flat=True).last() or 0) + 1
