"""The battle as it stood at any revision, from the stored changes alone."""

import threading
from collections.abc import Iterator
from typing import Any

import msgspec
from cachetools import FIFOCache
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from skirmish.battles.cache import LoadedBattle, cached_for, load
from skirmish.battles.models import Battle, Entry
from skirmish.formats.records import Records, unpack_changes
from skirmish.rules.records.base import Json, Record
from skirmish.rules.records.exploration import Exploration
from skirmish.rules.records.state import State

CHECKPOINT_EVERY = 500
MAX_CHECKPOINTS = 100


class Checkpoints:
    """A battle's records at revisions that were passed on the way to others, so that the next seek is short."""

    def __init__(self, battle_id: str) -> None:
        self._records: FIFOCache[tuple[int, int], Records] = FIFOCache(MAX_CHECKPOINTS)
        self._lock = threading.Lock()

    def of(self, epoch: int) -> dict[int, Records]:
        with self._lock:
            return {revision: each for (made_in, revision), each in self._records.items() if made_in == epoch}

    def put(self, epoch: int, revision: int, records: Records) -> None:
        with self._lock:
            self._records[epoch, revision] = records


def state_at(battle: Battle, loaded: LoadedBattle, revision: int) -> State:
    """The state at a revision, reached from the nearest of a loaded one, a checkpoint and the start."""
    state, checkpoints = loaded.state, cached_for(battle.uid, Checkpoints)
    empty = State.of(state.ruleset, (), state.geometry)
    known = {0: empty.records, **checkpoints.of(battle.epoch), loaded.revision: state.records}
    start = min(known, key=lambda each: abs(each - revision))
    records = _copied(known[start])
    for reached in _walk(battle, records, start, revision):
        if reached % CHECKPOINT_EVERY == 0:
            checkpoints.put(battle.epoch, reached, _copied(records))
    # As changes to the loaded state, it keeps the geometry if the plan is the same.
    return state.changed(State(state.ruleset, records, state.geometry).changes_since(state))


def states_back(battle: Battle, loaded: LoadedBattle, first: int) -> Iterator[State]:
    """The loaded state, and then each earlier one back to a revision."""
    yield (state := loaded.state)
    entries = battle.entries.filter(revision__gt=first, revision__lte=loaded.revision).order_by("-revision")
    for packed, version in packed_changes(entries):
        changes = unpack_changes(packed, version, state.records, backwards=True)
        yield (state := state.changed(change.inverse for change in changes))


def _walk(battle: Battle, records: dict[type[Record], dict[str, Any]], start: int, end: int) -> Iterator[int]:
    """Changes the records in place, and yields each revision that they reach."""
    backwards = end < start
    entries = battle.entries.filter(revision__gt=min(start, end), revision__lte=max(start, end))
    stored = packed_changes(entries.order_by("-revision" if backwards else "revision"))
    for steps, (packed, version) in enumerate(stored, start=1):
        for change in unpack_changes(packed, version, records, backwards=backwards):
            if record := change.before if backwards else change.after:
                records[type(record)][record.id] = record
            else:
                records[type(change.record)].pop(change.record.id, None)
        yield start - steps if backwards else start + steps


def _copied(records: Records) -> dict[type[Record], dict[str, Any]]:
    return {kind: dict(each) for kind, each in records.items()}


def packed_changes(entries: QuerySet[Entry]) -> Iterator[tuple[list[Json], int]]:
    """Each entry's changes and version. msgspec decodes them several times as fast as the field would."""
    for text, version in entries.values_list(Cast("changes", TextField()), "version").iterator(200):
        yield msgspec.json.decode(text), version


def start_of_play(battle: Battle) -> int:
    """The revision that ended the preparation, by beginning round 1 or the exploring before it, or that will."""
    loaded = load(battle)
    early = (
        battle.entries.filter(round=0, revision__lte=loaded.revision)
        .order_by("revision")
        .values_list("revision", flat=True)
    )
    last = early.last() or 0
    if not (last and loaded.state.all(Exploration) and state_at(battle, loaded, last).all(Exploration)):
        return last + 1
    latest_first = early.filter(command__command="explore").reverse()
    # A battle may be made with its exploring already begun.
    return next((each for each in latest_first if not state_at(battle, loaded, each - 1).all(Exploration)), 1)
