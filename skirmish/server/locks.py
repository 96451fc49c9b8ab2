"""A lock between the processes that share a data folder, for work that only one of them should do at start-up."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings

TIMEOUT_SECONDS = 3600


@contextmanager
def data_folder_lock() -> Iterator[None]:
    """An empty SQLite file is a lock that works on every system, and ends with its process."""
    with closing(sqlite3.connect(settings.DATA_DIR / "migrating.lock", timeout=TIMEOUT_SECONDS)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield
