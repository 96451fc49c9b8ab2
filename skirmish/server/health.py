"""Whether the database and the channel layer can be used, for start-up and the health route."""

import asyncio
import sqlite3
from contextlib import closing
from typing import Any

from channels.layers import get_channel_layer
from django.db import connection

from skirmish.server.event_loop import run_on_server_loop

TIMEOUT_SECONDS = 5
# Far longer than a command holds a lock.
LOCKED_SECONDS = 1
LONG_WAITS = """
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock' AND query_start < now() - make_interval(secs => %s)
"""


def database_is_locked() -> bool:
    """Asked on a connection of its own, since commands that wait may hold all of a pool's.

    Raises a database error if it cannot be read at all.
    """
    backend: Any = connection
    with connection.wrap_database_errors, closing(backend.Database.connect(**backend.get_connection_params())) as own:
        own.execute("SELECT 1 FROM django_migrations").fetchall()
        if connection.vendor == "postgresql":
            return own.execute(LONG_WAITS, [LOCKED_SECONDS]).fetchone() is not None
        try:
            own.executescript(f"PRAGMA busy_timeout = {LOCKED_SECONDS * 1000}; BEGIN IMMEDIATE; ROLLBACK")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
        return False


def channel_layer_fault() -> str:
    """Why a message cannot be sent, or blank if it can."""
    try:
        layer = get_channel_layer()
        assert layer is not None
        run_on_server_loop(asyncio.wait_for(layer.group_send("nobody", {"type": "probe"}), TIMEOUT_SECONDS))
    except Exception as error:  # Each layer has errors of its own.
        return " ".join(str(error).split()) or "It did not answer in time."
    return ""
