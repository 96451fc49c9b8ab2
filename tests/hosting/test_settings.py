"""Bad settings, and what stops start-up."""

import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from skirmish.server import environment
from tests.hosting.manual import ROOT
from tests.hosting.services import require_hosting_extra
from tests.support.server import free_port, one_line, run_skirmish, workers

READERS = {
    "SKIRMISH_DEBUG": lambda: environment.switch("SKIRMISH_DEBUG"),
    "SKIRMISH_URL": lambda: environment.origin("SKIRMISH_URL", "https://maps.example.org"),
    "SKIRMISH_HOSTS": environment.hosts,
    "DATABASE_URL": lambda: environment.database(Path("skirmish.db")),
    "REDIS_URL": environment.channel_layer,
}
BAD = {
    "SKIRMISH_DEBUG": ["maybe"],
    "SKIRMISH_URL": ["ftp://a.test", "https://", "https://a.test/maps", "https://a.test:99999", "https://[::1"],
    "SKIRMISH_HOSTS": ["a.test,*.test", "https://a.test", "a.test:8000", "."],
    "DATABASE_URL": ["mysql://a:hush@b/c", "postgres://a:hush@b", "postgres://a:hush@b:x/c", "sqlite://:memory:"],
    "REDIS_URL": ["localhost:6379", "http://:hush@a", "redis://:hush@a:port", "redis://"],
}


@pytest.mark.parametrize(("name", "value"), [(name, value) for name, values in BAD.items() for value in values])
def test_a_bad_value_is_named_and_its_password_is_not(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        READERS[name]()
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "value", "meaning"),
    [
        ("SKIRMISH_DEBUG", " True ", True),
        ("SKIRMISH_DEBUG", "off", False),
        ("SKIRMISH_URL", "HTTPS://Maps.Example.org:443/", "https://maps.example.org"),
        ("SKIRMISH_URL", "http://[::1]:8000", "http://[::1]:8000"),
        ("SKIRMISH_HOSTS", "Table.local, 10.0.0.2", ["table.local", "10.0.0.2"]),
    ],
)
def test_a_value_is_read_as_people_write_it(monkeypatch, name, value, meaning):
    monkeypatch.setenv(name, value)
    assert READERS[name]() == meaning


@pytest.mark.parametrize(
    ("name", "value", "module"),
    [("DATABASE_URL", "postgres:///skirmish", "psycopg_pool"), ("REDIS_URL", "redis://127.0.0.1", "channels_redis")],
)
def test_a_missing_extra_is_named(monkeypatch, name, value, module):
    monkeypatch.setenv(name, value)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImproperlyConfigured, match=rf"{name} needs .*skirmish\[hosting\]"):
        READERS[name]()


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("DATABASE_URL", "postgres://gm:hush@127.0.0.1:{closed}/skirmish", "Cannot use the database: .*refused"),
        ("DATABASE_URL", "postgres://gm:hush@127.0.0.1:{closed}/skirmish?colour=red", "invalid .* option .colour"),
        ("REDIS_URL", "redis://:hush@127.0.0.1:{closed}", "Cannot use the Redis that REDIS_URL names: .*127.0.0.1"),
    ],
)
def test_a_service_that_cannot_be_used_stops_start_up(server, name, value, cause):
    require_hosting_extra()
    line = one_line(run_skirmish(server.data, "--port", 0, env={name: value.format(closed=free_port())}))
    assert re.search(cause, line)
    assert "hush" not in line


def test_a_database_that_could_not_hold_polish_stops_start_up(tmp_path, postgres):
    result = run_skirmish(tmp_path, "link", env={"DATABASE_URL": postgres.new_database("SQL_ASCII")})
    assert "UTF8, not SQL_ASCII" in one_line(result)


def test_manage_py_also_fails_in_one_line(tmp_path):
    result = run_skirmish(tmp_path, "check", command=(sys.executable, ROOT / "manage.py"), env={"SKIRMISH_SIGNUP": "1"})
    assert "set SKIRMISH_URL too" in one_line(result)


def test_an_empty_secret_key_stops_start_up(tmp_path):
    (tmp_path / "secret-key").touch()
    assert "secret-key is empty" in one_line(run_skirmish(tmp_path, "link"))


def test_two_first_starts_share_an_sqlite_file_and_an_older_skirmish_leaves_it_alone(tmp_path):
    with workers(tmp_path, {}) as (first, _second):
        assert first.log == ""
    with closing(sqlite3.connect(tmp_path / "skirmish.db")) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('battles', '9999', '2099-01-01')")
    assert "A newer Skirmish" in one_line(run_skirmish(tmp_path, "link"))
