"""The database fails in play. A command is told why, changes nothing, and applies once when it is sent again."""

import errno
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import pytest
from django.db import DatabaseError, connection
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite
from django.db.utils import DatabaseErrorWrapper
from websockets.exceptions import ConnectionClosed

from skirmish.server.outages import Outage, outage_of
from tests.server.conftest import needs_rlimit
from tests.support.server import Server, Visitor, wait_until


class Table:
    def __init__(self, server):
        self.gm = Visitor(server, server.demo()).as_gm()
        self.boss = self.gm.unit("Boss")["id"]

    def survives(self, fault, *, saying):
        before = self.gm.state()["revision"], self.hit_points()
        wound = {"unit": self.boss, "by": -1, "revision": before[0], "key": saying}
        with fault:
            refusal = self.gm.send("adjust-hp", **wound)
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "5")
        assert saying in refusal.json()["reason"]
        assert (self.gm.state()["revision"], self.hit_points()) == before

        with self.gm.socket() as socket:
            socket.recv(30)
            assert [self.gm.do("adjust-hp", **wound)["revision"] for _twice in range(2)] == [before[0] + 1] * 2
            wait_until(lambda: f'data-revision="{before[0] + 1}"' in socket.recv(30))
        assert self.hit_points() == before[1] - 1

    def hit_points(self):
        return self.gm.unit("Boss")["sheet"]["numbers"]["hp"]

    def health(self):
        reply = self.gm.http.get("/health/")
        return reply.status_code, reply.json()["status"]


@needs_rlimit
def test_sqlite_locked_and_then_unable_to_grow(on_sqlite):
    @contextmanager
    def locked():
        other_program.execute("BEGIN IMMEDIATE")
        yield
        assert table.gm.state()["units"], "reading goes on"
        other_program.rollback()

    @contextmanager
    def full():
        """A limit on the size of files stands in for a small disk, which only root could mount."""
        process, log_size = psutil.Process(on_sqlite.process.pid), (on_sqlite.data / "skirmish.db-wal").stat().st_size
        soft, hard = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (log_size + 6000, hard))  # Room for a part of the transaction.
        yield
        process.rlimit(psutil.RLIMIT_FSIZE, (soft, hard))

    table = Table(on_sqlite)
    with closing(sqlite3.connect(on_sqlite.data / "skirmish.db")) as other_program:
        table.survives(locked(), saying="database is busy")
        table.survives(full(), saying="disk may be full")
        assert other_program.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert "(database is locked)" in on_sqlite.log


def test_postgresql_locked_full_stopped_and_restarted(on_postgres, postgres):
    @contextmanager
    def locked():
        with postgres.connect(database) as other_program, other_program.transaction():
            other_program.execute("SELECT 1 FROM battles_battle FOR UPDATE")
            yield

    @contextmanager
    def full():
        """A trigger gives a full disk's error, after the unit's row has been written."""
        with postgres.connect(database) as admin:
            admin.execute("CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'")
            admin.execute("CREATE TRIGGER no_room AFTER INSERT ON battles_entry EXECUTE FUNCTION fail()")
            yield
            admin.execute("DROP FUNCTION fail CASCADE")

    @contextmanager
    def stopped():
        with table.gm.socket() as socket, ThreadPoolExecutor(2) as meanwhile:
            socket.recv(30)
            postgres.stop()
            try:
                health = meanwhile.submit(table.health)
                page = meanwhile.submit(table.gm.http.get, table.gm.table, headers={"Accept": "text/html"})
                yield
                assert (health.result(), page.result().status_code) == ((503, "down"), 503)
                assert "<p>The server cannot reach its database." in page.result().text
                with pytest.raises(ConnectionClosed, match="4503"):
                    wait_until(lambda: not socket.recv(30))
            finally:
                postgres.start()
        wait_until(lambda: table.health() == (200, "ok"))

    table, database = Table(on_postgres), on_postgres.env["DATABASE_URL"]
    table.survives(locked(), saying="database is busy")
    table.survives(full(), saying="disk may be full")
    table.survives(stopped(), saying="cannot reach its database")

    with ThreadPoolExecutor(20) as crowd:  # Fills the pool, whose connections the restart then kills.
        list(crowd.map(lambda _each: table.gm.state(), range(40)))
    postgres.restart()
    table.gm.do("adjust-hp", unit=table.boss, by=-1)


@pytest.mark.parametrize("vendor", ["sqlite", "postgresql"])
def test_health_says_that_it_is_locked_while_commands_wait_on_every_thread(tmp_path, request, vendor):
    if vendor == "sqlite":
        database, lock = f"sqlite:///{tmp_path}/skirmish.db?timeout=100", "BEGIN IMMEDIATE"
        other_program = sqlite3.connect(tmp_path / "skirmish.db")
    else:
        postgres, lock = request.getfixturevalue("postgres"), "BEGIN; SELECT 1 FROM battles_battle FOR UPDATE"
        other_program = postgres.connect(database := postgres.new_database())
    with Server(tmp_path, env={"DATABASE_URL": database}) as server, ThreadPoolExecutor(20) as crowd:
        table = Table(server)
        with closing(other_program):
            other_program.execute(lock)
            waiting = [crowd.submit(table.gm.send, "adjust-hp", unit=table.boss, by=-1, revision=1) for _ in range(20)]
            wait_until(lambda: table.health() == (200, "degraded"))
            assert table.gm.http.get("/health/").json()["database"] is False
            assert [command.result().text for command in waiting if command.done()] == []
        wait_until(lambda: table.health() == (200, "ok"))


@needs_rlimit
@pytest.mark.parametrize("megabytes", [1, 4])
def test_an_upload_that_the_disk_has_no_room_for_is_told_so(on_sqlite, megabytes):
    gm = Table(on_sqlite).gm
    psutil.Process(on_sqlite.process.pid).rlimit(psutil.RLIMIT_FSIZE, (500_000, psutil.RLIM_INFINITY))
    reply = gm.upload("/import/upload/", ("map.png", bytes(megabytes << 20)))
    assert (reply.status_code, "disk may be full" in reply.json()["reason"]) == (503, True)
    assert gm.state()["units"]


def test_sqlite_syncs_each_commit_to_the_drive(db):
    settings = [connection.cursor().execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "fullfsync")]
    assert settings == [(2,), (1,)]


def test_sqlites_own_word_for_a_full_disk_is_an_outage():
    tiny = sqlite3.connect(":memory:")
    with closing(tiny), pytest.raises(DatabaseError) as failure, DatabaseErrorWrapper(SQLite({})):
        tiny.executescript("PRAGMA max_page_count = 2; CREATE TABLE big AS SELECT zeroblob(99999)")
    assert outage_of(failure.value) is Outage.CANNOT_WRITE
    assert outage_of(OSError(errno.ENOSPC, "No space left on device")) is Outage.CANNOT_WRITE


def test_a_fault_in_the_program_is_no_outage(db):
    with pytest.raises(DatabaseError) as failure:
        connection.cursor().execute("SELECT * FROM no_such_table")
    assert (outage_of(failure.value), outage_of(FileNotFoundError(errno.ENOENT, ""))) == (None, None)
