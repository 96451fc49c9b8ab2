"""What was stored before a field existed lacks that field, and must open as if it held the default."""

import io
import json
import zipfile
from dataclasses import MISSING, fields

import pytest
from django.contrib.auth.models import User

from skirmish.battles import cache
from skirmish.battles.battle_files import export_battle, import_battle
from skirmish.formats.battle_file import read_battle_file
from skirmish.formats.records import KINDS, VERSION, pack_changes, unpack_changes
from skirmish.rules.records.base import to_json
from skirmish.rules.records.record_set import Change
from tests.kept import KEPT
from tests.kept.battles import IN_MID_QUESTION
from tests.support.tables import Party

DEFAULTS = {
    kind: {
        each.name: to_json({"value": each.default_factory() if each.default is MISSING else each.default})["value"]
        for each in fields(record_class)
        if (each.default, each.default_factory) != (MISSING, MISSING)
    }
    for kind, record_class in KINDS.items()
}
# The fields that have no default, of the kinds that no kept file holds too.
REQUIRED = {
    "level": 0,
    "to_level": 2,
    "kind": "smoke",
    "cells": [[1, 1, 0]],
    **dict.fromkeys(("id", "name", "side", "seat", "host", "building", "text", "procedure", "viewpoint"), "a"),
    "col": 1,
    "row": 1,
    "points": [[0, 0]],
    "arguments": {},
    "participants": [],
    "query": {"label": "a", "prompt": {"type": "phrase", "text": "a"}},
    **{when: {"units": [], "openings": [], "turn": {}, "agenda": {}} for when in ("before", "after")},
}


def drop_defaults(stored):
    """Removes every field that holds its default from these changes or records."""
    for each in stored:
        for record in filter(None, map(each.get, ("record", "before", "after"))):
            for name, default in DEFAULTS[each["kind"]].items():
                if record.get(name, MISSING) == default:
                    del record[name]


def as_stored(state):
    return {(record.record_kind, record.id): to_json(record) for record in state}


def test_the_stored_kinds_never_change():
    released = "battle turn agenda side unit building wall opening terrain ladder prop label zone knowledge lastmove"
    assert {*released.split(), "question"} <= set(KINDS)


@pytest.mark.parametrize("kind", KINDS)
def test_a_record_stored_with_none_of_its_defaults_is_stored_again_with_all(kind):
    bare = {each.name: REQUIRED[each.name] for each in fields(KINDS[kind]) if each.name not in DEFAULTS[kind]}
    bare |= {"kind": "last"} if kind == "aim" else {}
    (change,) = unpack_changes([{"kind": kind, "before": None, "after": bare}], VERSION)
    (packed,) = pack_changes([Change(None, change.after)])
    assert packed["after"].items() >= DEFAULTS[kind].items()


@pytest.mark.parametrize("name", IN_MID_QUESTION)
def test_a_battle_file_without_its_defaults_imports_whole(db, name):
    data = (KEPT / "v1" / f"{name}.skirmish").read_bytes()
    older = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as original, zipfile.ZipFile(older, "w") as archive:
        document = json.loads(original.read("battle.json"))
        drop_defaults([*document["records"], *(each for entry in document["history"] for each in entry["changes"])])
        archive.writestr("battle.json", json.dumps(document))
        for picture in original.namelist()[1:]:
            archive.writestr(picture, original.read(picture))

    battle = import_battle(User.objects.create(), older.getvalue())
    imported, expected = (read_battle_file(each).history for each in (export_battle(battle), data))
    expected = expected.with_pictures(dict(zip(expected.pictures, imported.pictures, strict=True)))
    assert as_stored(imported.state) == as_stored(expected.state)
    assert [step.changes for step in imported.steps] == [step.changes for step in expected.steps]


def test_history_without_its_defaults_is_undone_and_redone(db):
    party = Party.at_tavern()

    def rows():
        cache.forget_all()
        party.battle.refresh_from_db()
        return as_stored(cache.load(party.battle).state)

    before = rows()
    party.blue.do("move", unit=party.id_of("Fighter"), col=21, row=12)
    party.gm.do("remove-unit", unit=party.id_of("Doorman"))
    party.gm.do("delete-things", things=party.gm.state()["plan"]["buildings"][0]["id"])
    party.gm.do("configure", move_limit_m=20)
    after = rows()
    for entry in party.battle.entries.all():
        drop_defaults(entry.changes)
        entry.save()

    for verb, expected in (("undo", before), ("redo", after)):
        for _ in range(4):
            party.gm.do(verb)
        assert rows() == expected
