"""What a process keeps in memory for each battle in use: its state, and what the web layer has rendered from it.

States are immutable and revisions are never reused, so a cached one is either current or can be brought up to date
from history. Its geometry travels with it for as long as the plan is unchanged.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from cachetools import TTLCache

from skirmish.battles.concurrency import Overtaken, exclusively
from skirmish.battles.log_item import LogItem
from skirmish.battles.models import Battle, Seat
from skirmish.battles.storage import read_rows
from skirmish.formats.records import unpack_changes
from skirmish.rules.records.base import Record
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State
from skirmish.rules.registry import RULESETS

T = TypeVar("T")

MAX_BATTLES = 64
# A battle that is open on any page is used at each heartbeat.
IDLE_SECONDS = 10 * 60
# A state that is further behind is quicker to read afresh.
CATCH_UP_ENTRIES = 100


@dataclass(frozen=True)
class LoadedBattle:
    """A battle's state at one revision, with the revision that last changed each record."""

    revision: int
    state: State
    changed_in: Mapping[tuple[type[Record], str], int]
    # The latest log lines of those viewpoints that have been asked for: see `history.recent_log`.
    logs: dict[str, Sequence[LogItem]] = field(default_factory=dict)

    def changed_since(self, revision: int, record: Record) -> bool:
        return self.changed_in.get((type(record), record.id), 0) > revision

    def followed_by(self, state: State, changes: Sequence[Change]) -> "LoadedBattle":
        revision = self.revision + 1
        touched = {(type(change.record), change.record.id): revision for change in changes}
        return LoadedBattle(revision, state, {**self.changed_in, **touched})


@dataclass
class BattleCache:
    """All that is cached for one battle. It is dropped as a whole."""

    epoch: int = 0
    loaded: LoadedBattle | None = None
    # With the `seating` at which they were read.
    seats: tuple[int, Sequence[Seat]] | None = None
    attached: dict[Callable[[str], Any], Any] = field(default_factory=dict)

    def loaded_in(self, epoch: int) -> LoadedBattle | None:
        """Restoring a backup starts a new epoch, in which the same revisions come round again."""
        return self.loaded if epoch == self.epoch else None


_battles: TTLCache[str, BattleCache] = TTLCache(MAX_BATTLES, IDLE_SECONDS)
# Those that were cached when `drop_idle` last looked.
_seen: set[str] = set()
_lock = threading.Lock()


def cached_for(battle_id: str, make: Callable[[str], T]) -> T:
    """The result of `make(battle_id)`, made once and kept for as long as the battle is cached."""
    with _lock:
        attached: dict[Callable[[str], Any], T] = _cache_of(battle_id).attached
        if make not in attached:
            attached[make] = make(battle_id)
        return attached[make]


def load(battle: Battle) -> LoadedBattle:
    """The state at the row's revision, or a later one."""
    with _lock:
        loaded = _cache_of(battle.uid).loaded_in(battle.epoch)
    if loaded is None or battle.revision - loaded.revision > CATCH_UP_ENTRIES:
        loaded = exclusively(battle, partial(_read, battle))
    elif loaded.revision < battle.revision:
        for entry in battle.entries.filter(revision__gt=loaded.revision).order_by("revision"):
            changes = unpack_changes(entry.changes, entry.version, loaded.state.records)
            loaded = loaded.followed_by(loaded.state.changed(changes), changes)
    keep(battle, loaded)
    return loaded


def keep(battle: Battle, loaded: LoadedBattle) -> None:
    """Caches a state, unless a later one is there. It must have been committed."""
    with _lock:
        cache = _cache_of(battle.uid)
        earlier = cache.loaded_in(battle.epoch)
        if earlier is None or earlier.revision < loaded.revision:
            cache.epoch, cache.loaded = battle.epoch, loaded


def drop_idle() -> bool:
    """Drops the battles that nobody has used lately. True if any has gone since the last call, by this or otherwise."""
    with _lock:
        _battles.expire()
        gone = _seen - _battles.keys()
        _seen.clear()
        _seen.update(_battles)
    return bool(gone)


def seats_of(battle: Battle) -> Sequence[Seat]:
    """The seats as the battle's row has them, or later ones. Threads share them, so they must not be changed."""
    with _lock:
        cache = _cache_of(battle.uid)
    known = cache.seats
    if known is None or known[0] != battle.seating:
        known = cache.seats = battle.seating, list(battle.seats.all())
    return known[1]


def forget_all() -> None:
    with _lock:
        _battles.clear()


def _cache_of(battle_id: str) -> BattleCache:
    """Storing it again restarts its time, so only an idle battle expires. The caller holds the lock."""
    cache = _battles[battle_id] = _battles.get(battle_id) or BattleCache()
    return cache


def _read(battle: Battle) -> LoadedBattle:
    """The state from its rows, unless another thread has read it while this one waited."""
    with _lock:
        loaded = _cache_of(battle.uid).loaded_in(battle.epoch)
    if loaded and loaded.revision >= battle.revision:
        return loaded
    battle = Battle.objects.get(pk=battle.pk)
    rows = read_rows(battle)
    if not Battle.objects.filter(pk=battle.pk, revision=battle.revision).exists():
        raise Overtaken  # A command landed between two tables.
    state = State.of(RULESETS[battle.ruleset], (record for record, _revision in rows))
    loaded = LoadedBattle(battle.revision, state, {(type(record), record.id): revision for record, revision in rows})
    keep(battle, loaded)
    return loaded
