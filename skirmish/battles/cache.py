"""A battle's current state, kept in memory between commands.

States are immutable and revisions are never reused, so a kept one is either current or can be brought up to date from
history. Its geometry travels with it for as long as the plan is unchanged.
"""

import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from django.db import transaction

from skirmish.battles.models import Battle
from skirmish.battles.storage import read_rows
from skirmish.formats.records import unpack_changes
from skirmish.rules.records.base import Record
from skirmish.rules.records.state import Change, State
from skirmish.rules.registry import RULESETS

if TYPE_CHECKING:
    from skirmish.battles.history import LogItem

KEPT_BATTLES = 64
CATCH_UP_ENTRIES = 100


@dataclass(frozen=True)
class LoadedBattle:
    revision: int
    state: State
    changed_in: Mapping[tuple[type[Record], str], int]
    # The latest log lines of those viewpoints that have been asked for: see `history.recent_log`.
    logs: dict[str, "Sequence[LogItem]"] = field(default_factory=dict)

    def changed_since(self, revision: int, record: Record) -> bool:
        return self.changed_in.get((type(record), record.id), 0) > revision

    def followed_by(self, state: State, changes: Sequence[Change]) -> "LoadedBattle":
        revision = self.revision + 1
        touched = {(type(change.record), change.record.id): revision for change in changes}
        return LoadedBattle(revision, state, {**self.changed_in, **touched})


_kept: OrderedDict[tuple[str, int], LoadedBattle] = OrderedDict()
_lock = threading.Lock()


def load(battle: Battle) -> LoadedBattle:
    """The state at the row's revision, or a later one."""
    loaded = _kept.get((battle.uid, battle.epoch))
    if loaded is None or battle.revision - loaded.revision > CATCH_UP_ENTRIES:
        loaded = _read(battle)
    elif loaded.revision < battle.revision:
        for entry in battle.entries.filter(revision__gt=loaded.revision).order_by("revision"):
            changes = unpack_changes(entry.changes, entry.version)
            loaded = loaded.followed_by(loaded.state.changed(changes), changes)
    keep(battle, loaded)
    return loaded


def keep(battle: Battle, loaded: LoadedBattle) -> None:
    """Only committed states may be kept."""
    key = battle.uid, battle.epoch
    with _lock:
        if _kept.setdefault(key, loaded).revision < loaded.revision:
            _kept[key] = loaded
        _kept.move_to_end(key)
        if len(_kept) > KEPT_BATTLES:
            _kept.popitem(last=False)


def forget_all() -> None:
    with _lock:
        _kept.clear()


def _read(battle: Battle) -> LoadedBattle:
    with transaction.atomic():  # Held like a command, so that none lands between two tables.
        battle = Battle.objects.select_for_update().get(pk=battle.pk)
        rows = read_rows(battle)
    state = State.of(RULESETS[battle.ruleset], (record for record, _revision in rows))
    return LoadedBattle(battle.revision, state, {(type(record), record.id): revision for record, revision in rows})
