"""Records and events as versioned JSON: the form that history stores.

To change a stored shape, raise `VERSION`, so that an older Skirmish refuses what it would misread. Add an upgrader from
the version before, unless the change only adds fields with defaults.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import msgspec

from skirmish.formats.differences import difference, patched
from skirmish.rules.records.base import Json, Record, from_json, to_json
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.events import Event
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.last_move import LastMove, MoveSnapshot
from skirmish.rules.records.pictures import picture_of
from skirmish.rules.records.record_set import RECORD_KINDS, Change
from skirmish.rules.records.turn import Turn, TurnOrder

VERSION = 2

# A battle's records by kind and id, as `State.records` has them.
Records = Mapping[type[Record], Mapping[str, Any]]

# By the version each one reads. It takes the kind (`event`, or a record's) and the data, and returns the data.
# A record's difference has a kind such as `unit edit`, and its data is the difference of each changed field.
UPGRADERS: dict[int, Callable[[str, Json], Json]] = {}

KINDS: dict[str, type[Record]] = {kind.record_kind: kind for kind in RECORD_KINDS}


def upgraded(kind: str, data: Json, version: int) -> Json:
    for older in range(version, VERSION):
        if upgrade := UPGRADERS.get(older):
            data = upgrade(kind, data)
    return data


def pack_changes(changes: Iterable[Change], records: Records | None = None) -> list[Json]:
    """An entry's changes as JSON. With the records on either side of the entry, only what differs is stored."""
    # In this order, a last move comes after the records that it is compared with.
    ordered = sorted(changes, key=lambda change: RECORD_KINDS.index(type(change.record)))
    packed = [_pack(change, ordered, records) for change in ordered]
    return msgspec.json.decode(msgspec.json.encode(packed), type=list[Json])


def unpack_changes(
    packed: Iterable[Json], version: int, records: Records | None = None, *, backwards: bool = False
) -> list[Change]:
    """An entry's changes, given the records before it, or if `backwards` those after it.

    Whole records need none. A difference that does not fit raises `LookupError`, `TypeError` or `ValueError`.
    """
    changes: list[Change] = []
    for each in packed:
        changes.append(_unpack(each, version, changes, records or {}, backwards=backwards))
    return changes


def pack_event(event: Event) -> Json:
    """An event as a line of the log holds it: without its audience, or any field that is empty."""
    return {name: value for name, value in to_json(event).items() if value and name != "audience"}


def unpack_event(data: Json, version: int) -> Event:
    return from_json(upgraded("event", data, version), Event)


def _pack(change: Change, changes: Sequence[Change], records: Records | None) -> Json:
    record = change.record
    # These are stored whole, so that a battle's names and pictures can be found without replaying it.
    is_whole = isinstance(record, Battle) or picture_of(change.before) or picture_of(change.after)
    if records is not None and not is_whole:
        named: Json = {"kind": record.record_kind, "id": record.id}
        if change.before and change.after:
            return {**named, "edit": difference(change.before, change.after)}
        if isinstance(record, LastMove):
            how = "made" if change.after else "removed"
            named["ordered"] = record.after.agenda != TurnOrder()
            return {**named, how: difference(_standing_still(named, how, changes, records), record)}
    return {"kind": record.record_kind, "before": change.before, "after": change.after}


def _unpack(data: Json, version: int, earlier: Sequence[Change], records: Records, *, backwards: bool) -> Change:
    name, kind = data["kind"], KINDS[data["kind"]]

    def whole(stored: Json | None) -> Record | None:
        return None if stored is None else from_json(upgraded(name, stored, version), kind)

    def edited(base: Record, how: str, *, backwards: bool = False) -> Record:
        edit = upgraded(f"{name} edit", data[how], version)
        return from_json(patched(base, edit, backwards=backwards), kind)

    if "id" not in data or kind is Battle:
        return Change(whole(data["before"]), whole(data["after"]))
    if "edit" in data:
        known = records[kind][data["id"]]
        other = edited(known, "edit", backwards=backwards)
        if other.id != known.id:
            raise ValueError("an edit changes an id")
        return Change(other, known) if backwards else Change(known, other)
    how = "made" if "made" in data else "removed"
    move = edited(_standing_still(data, how, earlier, records), how)
    return Change(None, move) if how == "made" else Change(move, None)


def _standing_still(data: Json, how: str, changes: Iterable[Change], records: Records) -> LastMove:
    """A move that changes nothing, on the side of the entry where the real one exists.

    A last move is mostly copies of its unit, the turn and, if it is `ordered`, the turn order. So it is stored as
    its difference from this.
    """
    changed: dict[object, Any] = {
        (type(each.record), each.record.id): each.after if how == "made" else each.before for each in changes
    }

    def find(kind: type[Record], uid: str) -> Any:
        return changed.get((kind, uid), records[kind].get(uid))

    unit, order = find(Unit, data["id"]), find(TurnOrder, TurnOrder.id) if data["ordered"] else TurnOrder()
    snapshot = MoveSnapshot((unit,) if unit else (), (), find(Turn, Turn.id), order)
    return LastMove(id=data["id"], side="", seat="", before=snapshot, after=snapshot)
