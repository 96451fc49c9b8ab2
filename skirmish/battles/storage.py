"""Records to rows and back. Only the write path calls `write_rows`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields

from skirmish.battles.models import ROW_MODELS, Battle
from skirmish.formats.records import KINDS
from skirmish.rules.records import battle as records
from skirmish.rules.records.base import Json, Record, from_json, to_json
from skirmish.rules.records.state import Change

BATCH = 500


def columns(record: Record) -> Json:
    return {name: value for name, value in to_json(record).items() if name != "id"}


def column_names(kind: type[Record]) -> list[str]:
    return [field.name for field in fields(kind) if field.name != "id"]


def read_rows(battle: Battle) -> list[tuple[Record, int]]:
    """Every record, with the revision that last changed it."""
    settings = from_json({name: getattr(battle, name) for name in column_names(records.Battle)}, records.Battle)
    found: list[tuple[Record, int]] = [(settings, 0)]
    for name, model in ROW_MODELS.items():
        for row in model._default_manager.filter(battle=battle).values("uid", "changed_in", *column_names(KINDS[name])):
            found.append((from_json({**row, "id": row["uid"]}, KINDS[name]), row["changed_in"]))
    return found


def write_rows(battle: Battle, changes: Iterable[Change]) -> None:
    """Writes the changes, and the battle's own row with its new revision."""
    saved: dict[str, list[Record]] = defaultdict(list)
    removed: dict[str, list[str]] = defaultdict(list)
    are_settings_changed = False
    for change in changes:
        if isinstance(change.after, records.Battle):
            are_settings_changed = True
            for name, value in columns(change.after).items():
                setattr(battle, name, value)
        elif change.after:
            saved[change.after.record_kind].append(change.after)
        else:
            removed[change.record.record_kind].append(change.record.id)
    battle.save(update_fields=None if are_settings_changed else ("revision", "played_at"))

    for name, ids in removed.items():
        for start in range(0, len(ids), BATCH):
            ROW_MODELS[name]._default_manager.filter(battle=battle, uid__in=ids[start : start + BATCH]).delete()
    for name, each in saved.items():
        model = ROW_MODELS[name]
        model._default_manager.bulk_create(
            [model(battle=battle, uid=record.id, changed_in=battle.revision, **columns(record)) for record in each],
            batch_size=BATCH,
            update_conflicts=True,
            unique_fields=("battle", "uid"),
            update_fields=("changed_in", *column_names(KINDS[name])),
        )
