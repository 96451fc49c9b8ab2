"""Records and events as versioned JSON: the form that history stores.

To change a stored shape, raise `VERSION`, so that an older Skirmish refuses what it would misread. Add an upgrader from
the version before, unless the change only adds fields with defaults.
"""

from collections.abc import Callable, Iterable

from skirmish.rules.records.base import Json, Record, from_json, to_json
from skirmish.rules.records.events import Event
from skirmish.rules.records.state import RECORD_KINDS, Change

VERSION = 2

# By the version each one reads. It takes the kind (`event`, or a record's) and the data, and returns the data.
UPGRADERS: dict[int, Callable[[str, Json], Json]] = {}

KINDS: dict[str, type[Record]] = {kind.record_kind: kind for kind in RECORD_KINDS}


def upgraded(kind: str, data: Json, version: int) -> Json:
    for older in range(version, VERSION):
        if upgrade := UPGRADERS.get(older):
            data = upgrade(kind, data)
    return data


def pack_changes(changes: Iterable[Change]) -> list[Json]:
    return [
        {
            "kind": change.record.record_kind,
            "before": change.before and to_json(change.before),
            "after": change.after and to_json(change.after),
        }
        for change in changes
    ]


def unpack_changes(packed: Iterable[Json], version: int) -> list[Change]:
    def record(kind: str, data: Json | None) -> Record | None:
        return None if data is None else from_json(upgraded(kind, data, version), KINDS[kind])

    return [Change(record(each["kind"], each["before"]), record(each["kind"], each["after"])) for each in packed]


def unpack_event(data: Json, version: int) -> Event:
    return from_json(upgraded("event", data, version), Event)
