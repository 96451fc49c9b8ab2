import psutil
import pytest

from tests.support.server import Server

needs_rlimit = pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="this system cannot limit a server")


@pytest.fixture
def on_sqlite(tmp_path):
    """It waits one second for a lock, where a real one waits ten."""
    yield from serving(tmp_path, f"sqlite:///{tmp_path}/skirmish.db?timeout=1")


@pytest.fixture
def on_postgres(tmp_path, postgres):
    yield from serving(tmp_path, f"{postgres.new_database()}?options=-c%20lock_timeout%3D1s")


def serving(data, database):
    with Server(data, env={"DATABASE_URL": database}) as server:
        yield server
        assert "Traceback" not in server.log, server.log
