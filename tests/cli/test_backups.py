import os
import sqlite3
import subprocess
import zipfile
from contextlib import closing

import psutil
import pytest

from skirmish.server import backups
from tests.support.server import SKIRMISH, Server, Visitor, environment, limited, one_line, run_skirmish, wait_until


def test_backup_and_restore_while_serving(own_server, tmp_path):
    links = own_server.demo()
    gm, player = Visitor(own_server, links).as_gm(), Visitor(own_server, links).as_player("Adventurers")
    fighter = player.unit("Fighter")["id"]
    player.do("move", unit=fighter, col=12, row=16)
    (own_server.data / "pictures").mkdir()
    (picture := own_server.data / "pictures" / "map.webp").write_bytes(b"pixels")
    own_server.run("backup", tmp_path / "backup.zip")

    picture.unlink()
    player.do("move", unit=fighter, col=15, row=16)
    with player.socket() as socket:
        socket.recv(15)
        assert "before-restore" in own_server.run("restore", tmp_path / "backup.zip")
        # The same revision comes round again, with other contents.
        gm.do("adjust-hp", unit=fighter, by=-1, revision=2)
        assert any("translate(12.5,16.5)" in socket.recv(15) for _ in range(4))
    assert (player.unit("Fighter")["col"], player.state()["revision"], picture.read_bytes()) == (12, 3, b"pixels")


def test_a_backup_replaces_a_damaged_database_in_another_folder(server, tmp_path):
    links = server.demo()
    server.run("backup", tmp_path / "backup.zip")
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "skirmish.db").write_text("damaged " * 99)
    assert run_skirmish(tmp_path / "new", "restore", tmp_path / "backup.zip").returncode == 0
    with Server(tmp_path / "new") as moved:
        assert Visitor(moved, links).as_gm().unit("Cutthroat")
    assert (tmp_path / "new" / "secret-key").read_text() == (server.data / "secret-key").read_text()


@pytest.mark.parametrize(("fault", "cause"), [("cut", "damaged"), ("newer", "newer Skirmish"), ("missing", "No such")])
def test_a_bad_backup_is_refused_and_nothing_changes(server, tmp_path, fault, cause):
    server.run("backup", backup := tmp_path / "backup.zip")
    if fault == "cut":
        backup.write_bytes(backup.read_bytes()[:-200])
    elif fault == "missing":
        backup.unlink()
    else:
        with (
            zipfile.ZipFile(backup) as archive,
            closing(sqlite3.connect(archive.extract("skirmish.db", tmp_path))) as db,
        ):
            db.execute(
                "INSERT INTO django_migrations (app, name, applied) VALUES ('battles', '9999_later', '2099-01-01')"
            )
            db.commit()
        with zipfile.ZipFile(backup, "w") as archive:
            archive.write(tmp_path / "skirmish.db", "skirmish.db")
    links = server.demo()
    assert cause in one_line(run_skirmish(server.data, "restore", backup))
    assert Visitor(server, links).as_gm().unit("Fighter")


def test_a_backup_is_made_before_any_migration(tmp_path):
    run_skirmish(tmp_path, "link")
    assert not (tmp_path / "backups").exists()
    with closing(sqlite3.connect(tmp_path / "skirmish.db")) as database:
        database.executescript("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    assert "Saved a backup before upgrading" in run_skirmish(tmp_path, "link").stderr
    (backup,) = (tmp_path / "backups").iterdir()
    with (
        zipfile.ZipFile(backup) as archive,
        closing(sqlite3.connect(archive.extract("skirmish.db", tmp_path / "old"))) as old,
    ):
        assert not old.execute("SELECT * FROM django_migrations WHERE app = 'sessions'").fetchall()


def test_a_backup_or_an_export_replaces_only_a_file_of_its_own_kind(server, tmp_path):
    backup, export = ["backup"], ["export", server.demo()["battle"]]
    (notes := tmp_path / "notes.txt").write_text("The butler did it.")
    (battle := tmp_path / "battle.zip").touch()
    for words, path in [(backup, tmp_path / "backup.zip"), (export, battle)] * 2:
        server.run(*words, path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for words, path in [(backup, notes), (backup, battle), (export, notes), (export, tmp_path / "backup.zip")]:
        assert "already exists and is not" in one_line(run_skirmish(server.data, *words, path))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("subcommand", ["backup", "restore"])
def test_a_full_disk_gets_one_line_and_spares_the_last_backup(server, tmp_path, subcommand):
    server.run("backup", backup := tmp_path / "backup.zip")
    before, no_room = backup.read_bytes(), limited(FSIZE=(50_000, 50_000))
    assert str(backup) in one_line(run_skirmish(server.data, subcommand, backup, command=no_room))
    assert ([*tmp_path.iterdir()], backup.read_bytes()) == ([backup], before)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_restore_that_is_killed_leaves_nothing_behind(tmp_path):
    os.mkfifo(endless := tmp_path / "backup.zip")  # Nobody writes to it, so the restore waits.
    with subprocess.Popen([*SKIRMISH, "restore", endless], env=environment(tmp_path)) as restore:
        try:
            wait_until(lambda: psutil.Process(restore.pid).children() and [*tmp_path.glob("skirmish-unfinished-*")])
        finally:
            restore.kill()
    wait_until(lambda: not any(path.is_dir() for path in tmp_path.iterdir()))


def test_only_the_latest_automatic_backups_are_kept_and_the_first_of_each_recent_day(tmp_path, settings, monkeypatch):
    settings.DATA_DIR, folder = tmp_path, tmp_path / "backups"
    folder.mkdir()
    monkeypatch.setattr(backups, "back_up", lambda target: target.touch())
    made = {(day, hour): f"before-restore-2001010{day}-0{hour}0000-000000.zip" for day in range(7) for hour in range(6)}
    others = {"before-restore-mine.zip", "before-migration-19990101-000000-000000.zip"}
    for name in (*made.values(), *others):
        (folder / name).touch()
    latest = backups.back_up_before("restore").name
    kept = [(2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (6, 2), (6, 3), (6, 4), (6, 5)]
    assert {path.name for path in folder.iterdir()} == {latest, *others, *map(made.get, kept)}
