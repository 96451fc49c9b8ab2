"""The database, the pictures and the secret key in one ZIP file. A server may be running in both directions."""

import re
import shutil
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _
from skirmish.server.environment import SYNC_EACH_COMMIT
from skirmish.server.scratch import draft_of, scratch_folder

DATABASE = "skirmish.db"
DUMP = "skirmish.dump"
KEPT_FILES = re.compile(r"secret-key|pictures/\w[\w.-]*", re.ASCII)
KEPT_BACKUPS = 5
DAMAGED = _("That file is not a Skirmish backup, or it is damaged.")
OTHER_DATABASE = {
    DATABASE: _("That is a backup of PostgreSQL. Set DATABASE_URL to restore it."),
    DUMP: _("That is a backup of SQLite. Restore it with DATABASE_URL unset, and bring its battles over as files."),
}

# The migrations that a backup's database has had, and a function that puts it in place of the server's.
Restorable = tuple[set[tuple[str, str]], Callable[[], None]]


def is_on_sqlite() -> bool:
    return connection.vendor == "sqlite"


def database_member() -> str:
    """The name that this server's database has in a backup."""
    return DATABASE if is_on_sqlite() else DUMP


def back_up(target: Path) -> None:
    """Writes a backup, which appears only when complete. Only its owner can read it: it holds the key and links."""
    folder: Path = settings.DATA_DIR
    with draft_of(target) as draft:
        _save_database(database := draft.with_name(database_member()))
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(database, database.name)
            # After the database, so that every picture it names is already there.
            for path in (folder / "secret-key", *sorted(folder.glob("pictures/*"))):
                if path.is_file() and KEPT_FILES.fullmatch(name := path.relative_to(folder).as_posix()):
                    archive.write(path, name)
        draft.chmod(0o600)


def back_up_before(occasion: str) -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    target = folder / f"before-{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    back_up(target)
    for backup in _superseded(sorted({*folder.glob(f"before-{occasion}-????????-??????-??????.zip")} - {target})):
        backup.unlink()
    return target


def _superseded(earlier: Sequence[Path]) -> set[Path]:
    """The backups to delete. A day's first is kept longer, or an upgrade that keeps failing would push it out."""
    firsts = [next(day) for _date, day in groupby(earlier, lambda backup: backup.name.split("-")[-3])]
    return {*earlier} - {*earlier[1 - KEPT_BACKUPS :], *firsts[-KEPT_BACKUPS:]}


def restore(source: Path) -> Path:
    """Replaces the data with a backup's, and returns where what was there has been saved."""
    folder: Path = settings.DATA_DIR
    with scratch_folder(folder) as scratch:
        names = _unpack(source, scratch)
        applied, load = (_read_sqlite if is_on_sqlite() else _read_dump)(scratch / database_member())
        if not applied:
            raise Refusal("damaged", DAMAGED)
        if not applied <= MigrationLoader(None).graph.nodes.keys():
            raise Refusal("newer", _("That backup was made by a newer Skirmish. Upgrade this one first."))
        saved = _save_current(Path(connection.settings_dict["NAME"]))
        for name in filter(KEPT_FILES.fullmatch, names):
            (folder / name).parent.mkdir(exist_ok=True)
            (scratch / name).chmod(0o600)
            shutil.move(scratch / name, folder / name)
        load()
    return saved


def _save_current(database: Path) -> Path:
    try:
        return back_up_before("restore")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        return database.rename(database.with_name(f"damaged-{time.time_ns()}.db"))


def _unpack(source: Path, scratch: Path) -> list[str]:
    try:
        with zipfile.ZipFile(source) as archive:
            if {DATABASE, DUMP} - {database_member()} <= set(archive.namelist()):
                raise Refusal("other-database", OTHER_DATABASE[database_member()])
            names = [name for name in archive.namelist() if KEPT_FILES.fullmatch(name)]
            archive.extractall(scratch, [database_member(), *names])
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError):
        raise Refusal("damaged", DAMAGED) from None
    return names


def _read_sqlite(file: Path) -> Restorable:
    try:
        with closing(sqlite3.connect(file)) as database:
            is_intact = database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
            applied = set(database.execute("SELECT app, name FROM django_migrations")) if is_intact else set()
            # A running server must not mistake the revisions that come round again for those it remembers.
            database.execute("UPDATE battles_battle SET epoch = ?", [time.time_ns()])
            database.commit()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise  # The disk is at fault, not the backup.
        applied = set()
    return applied, partial(_copy_database, file, Path(connection.settings_dict["NAME"]))


def _read_dump(file: Path) -> Restorable:
    from skirmish.server.postgresql import dumps

    return dumps.migrations_in(script := dumps.as_script(file)), partial(dumps.load, script)


def _save_database(target: Path) -> None:
    if is_on_sqlite():
        _copy_database(Path(connection.settings_dict["NAME"]), target)
    else:
        from skirmish.server.postgresql import dumps  # It needs the hosting extra.

        dumps.dump(target)


def _copy_database(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source, timeout=30)) as old, closing(sqlite3.connect(target, timeout=30)) as new:
        new.executescript(SYNC_EACH_COMMIT)
        old.backup(new)
