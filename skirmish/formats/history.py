"""A battle's whole history, apart from any database: what a battle file holds, and what a branch is made from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from skirmish.rules.records.base import Json, Record
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.events import Event
from skirmish.rules.records.pictures import PICTURED_KINDS, picture_of, with_picture
from skirmish.rules.records.portraits import portraits_in, with_portraits
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State

EntryKind = Literal["set-up", "command", "idle", "undo", "redo"]
# The fields whose contents are up to a ruleset.
RULESETS_OWN = ("sheet", "data", "house_rules", "arguments")


def packed_settings(packed: list[Json]) -> list[Json]:
    """The battle's settings before and after an entry, if it changed them. They are always stored whole."""
    changes = (each for each in packed if each["kind"] == Battle.record_kind)
    return [settings for each in changes for settings in (each["before"], each["after"]) if settings]


def packed_pictures(packed: list[Json], sides: tuple[str, ...] = ("before", "after")) -> list[Json]:
    """The pictures of the map and the floors that an entry changed. A record that has one is always stored whole."""
    records = (each.get(side) for each in packed if each["kind"] in PICTURED_KINDS for side in sides)
    return [record["picture"] for record in records if record and record.get("picture")]


def packed_portraits(packed: object) -> Iterator[tuple[Any, str | int]]:
    """Each place where packed changes name a portrait, as a dict and its key or a list and its index."""
    if isinstance(packed, list):
        for each in packed:
            yield from packed_portraits(each)
    elif isinstance(packed, dict):
        match packed.get("portrait"):
            case str(file) if file:
                yield packed, "portrait"
            case ["set", _old, _new] as difference:
                yield from ((difference, place) for place in (1, 2) if difference[place])
        yield from packed_portraits([value for key, value in packed.items() if key not in RULESETS_OWN])


def rename(packed: list[Json], old: str, new: str) -> None:
    """Edits an entry's packed changes, so that wherever the battle had one name it has another."""
    for settings in packed_settings(packed):
        if settings["name"] == old:
            settings["name"] = new


@dataclass(frozen=True, kw_only=True)
class HistoryEntry:
    """One entry of a history. Its revision is its place there, from 1. An undo, redo or rewind has a `target`."""

    kind: EntryKind
    by: str = ""
    command: Json
    target: int | None = None
    changes: tuple[Change, ...]
    events: tuple[Event, ...]


@dataclass(frozen=True)
class BattleHistory:
    """A battle's present state, and the entries that led to it."""

    state: State
    steps: tuple[HistoryEntry, ...]

    @classmethod
    def starting_at(cls, state: State, events: tuple[Event, ...] = ()) -> "BattleHistory":
        """The history of a new battle: one entry, which holds every record."""
        changes = tuple(Change(None, record) for record in state)
        return cls(state, (HistoryEntry(kind="set-up", command={}, changes=changes, events=events),))

    @property
    def pictures(self) -> list[str]:
        """The file of every picture and portrait the battle has ever had."""
        records = [change.after for step in self.steps for change in step.changes]
        maps = {picture.file for picture in map(picture_of, records) if picture}
        return sorted(maps.union(*map(portraits_in, records)))

    def with_pictures(self, files: Mapping[str, str]) -> "BattleHistory":
        """The same history, with its pictures under other names."""

        def refiled(record: Record) -> Record:
            return with_portraits(with_picture(record, files.__getitem__), files.__getitem__)

        return self._with_records(refiled)

    def named(self, name: str) -> "BattleHistory":
        """The same history, with this in place of the battle's present name."""
        present = self.state.battle.name
        return self._with_records(
            lambda each: replace(each, name=name) if isinstance(each, Battle) and each.name == present else each
        )

    def _with_records(self, change: Callable[[Record], Record]) -> "BattleHistory":
        def changed(record: Record | None) -> Record | None:
            return record and change(record)

        steps = tuple(
            replace(step, changes=tuple(Change(changed(each.before), changed(each.after)) for each in step.changes))
            for step in self.steps
        )
        return BattleHistory(self.state.having(*(new for old in self.state if (new := change(old)) != old)), steps)
