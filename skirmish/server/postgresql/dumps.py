"""Saving and restoring a PostgreSQL database, by its own programs."""

import os
import shutil
import subprocess
import time
from pathlib import Path

from django.db import connection
from psycopg.conninfo import make_conninfo

from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _


def dump(target: Path) -> None:
    _run("pg_dump", "--format=custom", "--no-owner", "--no-privileges", f"--file={target}", *_connecting())


def as_script(source: Path) -> Path:
    """Turns a dump into SQL, beside it. That also shows it to be whole."""
    _run("pg_restore", "--no-owner", "--no-privileges", f"--file={(script := source.with_suffix('.sql'))}", str(source))
    return script


def migrations_in(script: Path) -> set[tuple[str, str]]:
    with script.open(encoding="utf-8") as lines:
        if not any(line.startswith("COPY ") and ".django_migrations " in line for line in lines):
            return set()
        rows = (line.split("\t") for line in iter(lines.readline, "\\.\n"))
        return {(app, name) for _id, app, name, _applied in rows}


def load(script: Path) -> None:
    """Replaces all the tables in one transaction. Each battle gets a new epoch, for the sake of a running server."""
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    dropping = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
    renewing = f"--command=RESET search_path; UPDATE battles_battle SET epoch = {time.time_ns()}"
    options = "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"
    _run("psql", *options, *dropping, f"--file={script}", renewing, *_connecting())


def _connecting() -> list[str]:
    """The password is left out, since any user of the machine can read a command line."""
    given = connection.get_connection_params()
    plain = {name: str(value) for name, value in given.items() if isinstance(value, str | int) and name != "password"}
    return ["--no-password", f"--dbname={make_conninfo('', **plain)}"]


def _run(program: str, *arguments: str) -> None:
    if not (path := shutil.which(program)):
        reason = _("That needs PostgreSQL's program %(program)s, which is not on the PATH.", program=program)
        raise Refusal("no-program", reason)
    password = connection.get_connection_params().get("password")
    variables = {**os.environ, **({"PGPASSWORD": password} if password else {})}
    done = subprocess.run([path, *arguments], env=variables, capture_output=True, errors="replace", check=False)
    if done.returncode:
        raise OSError(" ".join(done.stderr.split()).rstrip("."))
