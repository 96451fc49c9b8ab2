"""The release's database, with everything odd that it could hold, is upgraded whole on SQLite and PostgreSQL."""

import json
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest

from tests.kept import KEPT
from tests.kept.battles import outline
from tests.support.server import ROOT, Server, Visitor, run_skirmish

RELEASE = KEPT / "v1"
MANAGE = (sys.executable, str(ROOT / "manage.py"))
KINDS = "side unit building wall opening terrain ladder prop label zone turn agenda knowledge lastmove question"
UNTOUCHED = ("entry", "logline", "link", "seat", "message", "libraryunit", "signintoken")
# Battle 9 is a binned copy of battle 1, with the same record ids and with what only a script could have stored.
ODDITIES = """
    UPDATE battles_battle SET uid = 'binned', deleted_at = '2026-01-01 00:00:00', round_limit_m = 3 WHERE id = 9;
    UPDATE battles_unit SET move_limit_m = 60, carrier = 'nobody' WHERE battle_id = 9 AND name = 'Fighter';
    UPDATE battles_unit SET side = 'gone' WHERE battle_id = 9 AND name = 'Boss';
    UPDATE battles_unit SET move_limit_m = 20, carrier = (SELECT uid FROM battles_unit WHERE name = 'Boss')
        WHERE battle_id = 9 AND name = 'Ranger';
    DELETE FROM battles_building WHERE battle_id = 9 AND name LIKE '%Lantern%';
    INSERT INTO battles_zone (uid, changed_in, points, side, battle_id) VALUES ('z', 1, '[[0, 0]]', '', 9);
    INSERT INTO battles_wall (uid, changed_in, points, height_m, battle_id) VALUES ('w', 1, '[[0, 0], [4, 0]]', 3, 9);
    INSERT INTO battles_opening (uid, changed_in, host, edge, along, width_m, kind, state, bar_side, battle_id)
        VALUES ('gate', 2, 'w', 0, 0.5, 0.1, 'door', 'barred', -1, 9);
    INSERT INTO battles_lastmove (uid, changed_in, side, seat, "before", "after", spoiled_by, battle_id)
        VALUES ('moved', 2, 'gone', '', SNAPSHOT, SNAPSHOT, 'dice', 9);
    INSERT INTO battles_seat (uid, side, name, token, battle_id)
        SELECT 'ann', uid, 'Ann', 'anns-token', 1 FROM battles_side WHERE battle_id = 1 AND rank = 0;
    INSERT INTO battles_seat (uid, side, name, token, battle_id) VALUES ('bob', 'removed', 'Bob', 'bobs-token', 1);
    INSERT INTO battles_libraryunit (uid, ruleset, name, version, sheet, owner_id)
        SELECT 'kept', 'freeform', 'Старый друг', 1, sheet, 1 FROM battles_unit WHERE battle_id = 1 AND name = 'Boss';
    INSERT INTO battles_signintoken (digest, expires_at, user_id) VALUES ('digest', '2999-01-01 00:00:00', 1);
"""
SNAPSHOT = {
    "units": [],
    "openings": [],
    "turn": {"id": "turn", "phase": "play", "round": 1, "number": 1, "acting": []},
    "agenda": {"id": "agenda", "data": {}},
}
PRINT_RECORDS = """
import json
from skirmish.battles.storage import read_rows
from skirmish.rules.records.base import to_json
rows = ((battle.pk, *row) for battle in Battle.objects.all() for row in read_rows(battle))
print(json.dumps([(pk, record.record_kind, revision, to_json(record)) for pk, record, revision in rows]))
"""


def rows_of(database, table):
    cursor = database.execute(f"SELECT * FROM {table} ORDER BY id")
    return [dict(zip([each[0] for each in cursor.description], row, strict=True)) for row in cursor.fetchall()]


def insert(database, table, row, mark="?"):
    columns = ", ".join(f'"{name}"' for name in row)
    database.execute(f"INSERT INTO {table} ({columns}) VALUES ({', '.join([mark] * len(row))})", [*row.values()])


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    data = tmp_path_factory.mktemp("release")
    with closing(sqlite3.connect(data / "skirmish.db", isolation_level=None)) as database:
        database.executescript((RELEASE / "database.sql").read_text(encoding="utf-8"))
        succeed(data, "migrate", "battles", "0003", command=MANAGE)
        insert(database, "battles_battle", rows_of(database, "battles_battle")[0] | {"id": 9, "uid": "copy"})
        for kind in KINDS.split():
            for row in rows_of(database, f"battles_{kind}"):
                if row["battle_id"] == 1:
                    insert(database, f"battles_{kind}", row | {"id": None, "battle_id": 9})
        database.executescript(ODDITIES.replace("SNAPSHOT", f"'{json.dumps(SNAPSHOT)}'"))
        yield database


def released_records(release):
    """By battle, kind and id: the revision that wrote each record, and its fields."""
    records = {}
    for kind in KINDS.split():
        types = {column[1]: column[2].lower() for column in release.execute(f"PRAGMA table_info(battles_{kind})")}
        for row in rows_of(release, f"battles_{kind}"):
            row = {name: json.loads(v) if types[name] == "text" and name != "text" else v for name, v in row.items()}
            row["id"] = row.pop("uid")
            records[row.pop("battle_id"), kind, row["id"]] = row.pop("changed_in"), row
    return records


def without_new_fields(value, released):
    if isinstance(released, dict) and released:
        return {key: without_new_fields(value[key], each) for key, each in released.items()}
    if isinstance(released, list | tuple):
        return type(released)(without_new_fields(*pair) for pair in zip(value, released, strict=True))
    return value


def succeed(*arguments, **options):
    result = run_skirmish(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def untouched_rows(database):
    return {name: rows_of(database, f"battles_{name}") for name in UNTOUCHED}


def assert_upgraded(release, data, env, database, untouched):
    shutil.copytree(RELEASE / "pictures", data / "pictures", dirs_exist_ok=True)
    with Server(data, env=env) as server:
        after = untouched_rows(database)
        after["signintoken"].pop()  # The one that the server has just printed.
        added = {(row.pop("portrait"), row.pop("emblem"), row.pop("size")) for row in after["libraryunit"]}
        assert (added, {row.pop("to_name") for row in after["message"]}) == ({("", "", 1)}, {""})
        assert after == untouched
        printed = json.loads(succeed(data, "shell", "-v0", "-c", PRINT_RECORDS, command=MANAGE, env=env))
        found = {(pk, kind, record["id"]): (revision, record) for pk, kind, revision, record in printed}
        assert [found.pop((pk, "battle", "battle"))[1]["round_limit_m"] for pk in (1, 2, 3, 9)] == [None, None, None, 3]
        released = released_records(release)
        assert found.keys() == released.keys()
        assert without_new_fields(found, released) == released

        tavern = json.loads((RELEASE / "expected.json").read_text())["tavern"]
        gm = Visitor(server, {**tavern, "sign_in": server.sign_in_path}).as_gm()
        assert outline(gm).items() <= tavern.items()
        assert "/battles/binned/restore/" in gm.http.get("/").text
        assert "Старый друг" in gm.http.get("/library/freeform/").text
        assert "Ann" in gm.http.get(f"{gm.table}invite/seats/").text
        gm.do("answer", question=tavern["questions"][0])
        for verb in ["undo"] * 5 + ["redo"] * 4:
            gm.do(verb)
        assert {**outline(gm), "revision": tavern["revision"]}.items() <= tavern.items()
        assert gm.post("/examples/tavern/").raise_for_status().url.path.startswith("/battles/")
        assert "Traceback" not in server.log


def test_a_backup_of_the_release_is_restored_on_sqlite(release, tmp_path):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as backup:
        backup.writestr("skirmish.db", release.serialize())
    succeed(data := tmp_path / "data", "restore", tmp_path / "backup.zip")
    with closing(sqlite3.connect(data / "skirmish.db")) as database:
        assert_upgraded(release, data, {}, database, untouched_rows(release))


def test_a_database_of_the_release_is_upgraded_on_postgresql(release, tmp_path, postgres):
    data, env = tmp_path / "data", {"DATABASE_URL": postgres.new_database()}
    script = (
        "from django.core.management import call_command as c; c('migrate', 'auth'); c('migrate', 'battles', '0003')"
    )
    succeed(data, "shell", "-c", script, command=MANAGE, env=env)
    with postgres.connect(env["DATABASE_URL"]) as database:
        for table in ("auth_user", *(f"battles_{name}" for name in ("battle", *KINDS.split(), *UNTOUCHED))):
            for row in rows_of(release, table):  # As text, which PostgreSQL converts to each column's type.
                insert(database, table, {name: None if v is None else str(v) for name, v in row.items()}, "%s")
            database.execute(f"SELECT setval('{table}_id_seq', max(id)) FROM {table}")
        assert_upgraded(release, data, env, database, untouched_rows(database))
