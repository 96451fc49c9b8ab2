"""The whole data folder in one ZIP file. Both directions use SQLite's online backup, so a server may be running."""

import re
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from skirmish.rules.refusals import Refusal
from skirmish.rules.words import _

DATABASE = "skirmish.db"
KEPT_FILES = re.compile(r"secret-key|pictures/\w[\w.-]*", re.ASCII)


def can_back_up() -> bool:
    return connection.vendor == "sqlite"


def back_up(target: Path) -> None:
    """The file appears only once it is complete, and only its owner can read it: it holds the key and every link."""
    _require_sqlite()
    folder: Path = settings.DATA_DIR
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        database, draft = Path(scratch, DATABASE), Path(scratch, "backup.zip")
        _copy_database(Path(connection.settings_dict["NAME"]), database)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(database, DATABASE)
            # After the database, so that every picture it names is already there.
            for path in (folder / "secret-key", *sorted(folder.glob("pictures/*"))):
                if path.is_file() and KEPT_FILES.fullmatch(name := path.relative_to(folder).as_posix()):
                    archive.write(path, name)
        draft.chmod(0o600)
        draft.replace(target)


def back_up_before(occasion: str) -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    target = folder / f"before-{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    back_up(target)
    return target


def restore(source: Path) -> Path:
    """Replaces the data with a backup's, and returns where what was there has been saved."""
    _require_sqlite()
    folder: Path = settings.DATA_DIR
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        names = _unpack(source, Path(scratch))
        saved = _put_aside(Path(connection.settings_dict["NAME"]))
        for name in filter(KEPT_FILES.fullmatch, names):
            (folder / name).parent.mkdir(exist_ok=True)
            Path(scratch, name).chmod(0o600)
            shutil.move(Path(scratch, name), folder / name)
        _copy_database(Path(scratch, DATABASE), Path(connection.settings_dict["NAME"]))
    return saved


def _put_aside(database: Path) -> Path:
    try:
        return back_up_before("restore")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        return database.rename(database.with_name(f"damaged-{time.time_ns()}.db"))


def _unpack(source: Path, scratch: Path) -> list[str]:
    try:
        with zipfile.ZipFile(source) as archive:
            names = [name for name in archive.namelist() if KEPT_FILES.fullmatch(name)]
            archive.extractall(scratch, [DATABASE, *names])
        with closing(sqlite3.connect(scratch / DATABASE)) as database:
            is_sound = database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
            # A running server must not mistake the revisions that come round again for those it remembers.
            database.execute("UPDATE battles_battle SET epoch = ?", [time.time_ns()])
            database.commit()
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, sqlite3.DatabaseError):
        is_sound = False
    if not is_sound:
        raise Refusal("damaged", _("That file is not a Skirmish backup, or it is damaged."))
    if not applied <= MigrationLoader(None).graph.nodes.keys():
        raise Refusal("newer", _("That backup was made by a newer Skirmish. Upgrade this one first."))
    return names


def _copy_database(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source, timeout=30)) as old, closing(sqlite3.connect(target, timeout=30)) as new:
        old.backup(new)


def _require_sqlite() -> None:
    if not can_back_up():
        raise Refusal("not-sqlite", _("With DATABASE_URL set, use the database's own tools, such as pg_dump."))
