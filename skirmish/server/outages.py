"""Tells storage that is out of order, which passes, from a fault in the program."""

import errno
import logging
import sqlite3
from enum import Enum, auto

from django.db import Error, OperationalError


class Outage(Enum):
    UNREACHABLE = auto()
    BUSY = auto()
    CANNOT_WRITE = auto()


SQLITE_CODES = {
    sqlite3.SQLITE_BUSY: Outage.BUSY,
    sqlite3.SQLITE_LOCKED: Outage.BUSY,
    sqlite3.SQLITE_PROTOCOL: Outage.BUSY,
    sqlite3.SQLITE_FULL: Outage.CANNOT_WRITE,
    sqlite3.SQLITE_IOERR: Outage.CANNOT_WRITE,
    sqlite3.SQLITE_READONLY: Outage.CANNOT_WRITE,
    sqlite3.SQLITE_CANTOPEN: Outage.UNREACHABLE,
}
# By how an SQLSTATE begins. The first that fits counts.
POSTGRESQL_STATES = {
    ("53100", "58030", "25006"): Outage.CANNOT_WRITE,
    ("55P03", "57014", "40", "53"): Outage.BUSY,
    ("08", "57"): Outage.UNREACHABLE,
}
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


def outage_of(error: BaseException | None) -> Outage | None:
    if isinstance(error, OSError):
        return Outage.CANNOT_WRITE if error.errno in DISK_ERRORS else None
    if not isinstance(error, Error):
        return None
    if isinstance(error.__cause__, sqlite3.Error):
        primary_code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
        return SQLITE_CODES.get(primary_code)
    if state := getattr(error.__cause__, "sqlstate", None):
        return next((outage for starts, outage in POSTGRESQL_STATES.items() if state.startswith(starts)), None)
    # PostgreSQL gives no state when it does not answer at all.
    return Outage.UNREACHABLE if isinstance(error, OperationalError) else None


class OutageFilter(logging.Filter):
    """Logs an outage without its traceback: every request fails alike, and those would bury the cause."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and outage_of(error := record.exc_info[1]):
            record.msg, record.args = "%s (%s)", (record.getMessage(), " ".join(str(error).split()))
            record.exc_info = record.exc_text = None
        return True
