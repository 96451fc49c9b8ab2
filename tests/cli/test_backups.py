import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.server import Server, Visitor, one_line, run_skirmish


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
