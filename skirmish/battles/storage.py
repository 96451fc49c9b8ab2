"""Records to rows and back. Only the write path and drafts run `row_statements`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields

from skirmish.battles.models import ROW_MODELS, Battle, PlayRecord
from skirmish.battles.statements import Statement, delete, insert
from skirmish.formats.records import KINDS
from skirmish.rules.limits import MOVE_M
from skirmish.rules.records import battle as records
from skirmish.rules.records.base import Json, Record, from_json
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.plan import Building, Floor, Ladder, Opening, Wall, Zone
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State

# The fields that hold another record's id: for each, the foreign key that stores it, by the kind of that record.
REFERENCES: dict[type[Record], dict[str, dict[type[Record], str]]] = {
    Unit: {"side": {Side: "side_id"}, "carrier": {Unit: "carrier_id"}},
    Floor: {"building": {Building: "building_id"}},
    Opening: {"host": {Building: "building_id", Floor: "floor_id", Wall: "wall_id"}},
    Ladder: {"building": {Building: "building_id"}},
    Zone: {"side": {Side: "side_id"}},
}
OPTIONAL_LIMITS: dict[type[Record], str] = {records.Battle: "round_limit_m", Unit: "move_limit_m"}


def read_rows(battle: Battle) -> list[tuple[Record, int]]:
    """Every record, with the revision that last changed it."""
    settings = {name: getattr(battle, name) for name in column_names(records.Battle)}
    found = [(_from_columns(battle, records.Battle, settings), 0)]
    for name, model in ROW_MODELS.items():
        kind = KINDS[name]
        for row in model._default_manager.filter(battle=battle).values("uid", "changed_in", *column_names(kind)):
            found.append((_from_columns(battle, kind, {**row, "id": row["uid"]}), row["changed_in"]))
    for name, uid, data, revision in battle.play_records.values_list("kind", "uid", "data", "changed_in"):
        found.append((from_json({**data, "id": uid}, KINDS[name]), revision))
    return found


def row_statements(battle: Battle, state: State, changes: Sequence[Change]) -> Iterator[Statement]:
    """Writes the changes that led to a state at the battle's revision, other than to the battle's own row."""
    yield from _saves(battle, state, {(type(each), each.id): each for each in _to_save(state, changes)}.values())
    yield from _deletions(battle, (change.record for change in changes if change.after is None))


def column_names(kind: type[Record]) -> list[str]:
    """The columns that hold a kind's fields, other than its id."""
    references = REFERENCES.get(kind, {})
    plain = [field.name for field in fields(kind) if field.name not in ("id", *references)]
    return [*plain, *(column for keys in references.values() for column in keys.values()), "invalid_values"]


def to_columns(battle: Battle, state: State, record: Record) -> Json:
    """A record's values by column. One that a constraint would refuse goes into `invalid_values`."""
    kind, values, invalid = type(record), _fields(record), {}
    for name, keys in REFERENCES.get(kind, {}).items():
        uid = values.pop(name)
        target = next((each for each in keys if uid in state.all(each)), None)
        values |= {column: battle.row_id(uid) if each is target else None for each, column in keys.items()}
        if target is None and uid != getattr(kind, name, None):  # The field's default means that there is none.
            invalid[name] = uid
    if (limit := OPTIONAL_LIMITS.get(kind)) and not MOVE_M.admits(values[limit]):
        invalid[limit], values[limit] = values[limit], None
    return {**values, "invalid_values": invalid or None}


def _from_columns(battle: Battle, kind: type[Record], values: Json) -> Record:
    for name, keys in REFERENCES.get(kind, {}).items():
        key = next(filter(None, map(values.get, keys.values())), "")
        values[name] = key.removeprefix(battle.row_id(""))
    return from_json(values | (values["invalid_values"] or {}), kind)


def _fields(record: Record) -> Json:
    return {field.name: getattr(record, field.name) for field in fields(record) if field.name != "id"}


def _to_save(state: State, changes: Sequence[Change]) -> Iterator[Record]:
    """The changed records, and any that refer to a record that has come or gone, since their foreign keys change."""
    yield from (change.after for change in changes if change.after and not isinstance(change.after, records.Battle))
    come_or_gone = [change.record for change in changes if not (change.before and change.after)]
    for kind, references in REFERENCES.items():
        for name, keys in references.items():
            if ids := {record.id for record in come_or_gone if type(record) in keys}:
                yield from (record for record in state.all(kind).values() if getattr(record, name) in ids)


def _saves(battle: Battle, state: State, saved: Iterable[Record]) -> Iterator[Statement]:
    rows, play_records = defaultdict(list), []
    for record in saved:
        shared = {"battle_id": battle.pk, "uid": record.id, "changed_in": battle.revision}
        if model := ROW_MODELS.get(record.record_kind):
            rows[model].append({"id": battle.row_id(record.id), **shared, **to_columns(battle, state, record)})
        else:
            play_records.append({**shared, "kind": record.record_kind, "data": _fields(record)})
    for model, batch in rows.items():
        yield from insert(model, batch, key=("id",))
    yield from insert(PlayRecord, play_records, key=("battle_id", "kind", "uid"))


def _deletions(battle: Battle, removed: Iterable[Record]) -> Iterator[Statement]:
    uids = defaultdict(list)
    for record in removed:
        uids[record.record_kind].append(record.id)
    for name, each in uids.items():
        if model := ROW_MODELS.get(name):
            yield from delete(model, each, battle_id=battle.pk)
        else:
            yield from delete(PlayRecord, each, battle_id=battle.pk, kind=name)
