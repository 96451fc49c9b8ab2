"""The files that subcommands read and write."""

import io
import shutil
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from skirmish.cli.startup import Failure
from skirmish.formats.files import check_size
from skirmish.rules import limits
from skirmish.server.scratch import draft_of


@contextmanager
def failing_as(message: str) -> Iterator[None]:
    """Turns a fault of the disk into a `Failure`, with the message and its cause."""
    try:
        yield
    except OSError as error:
        raise Failure(f"{message}: {error.strerror or error}.") from None
    except sqlite3.Error as error:
        raise Failure(f"{message}: {error}.") from None


def require_replaceable(path: Path, kind: str, *, holding: str) -> None:
    """Only an empty file may be overwritten, or one of the same kind, known by a name inside the archive."""
    if not path.exists():
        return
    if path.is_file():
        if not path.stat().st_size:
            return
        with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(path) as archive:
            if holding in archive.namelist():
                return
    raise Failure(f"{path} already exists and is not {kind}. Choose another name, or delete it first.")


def save(path: Path, file: IO[bytes], kind: str, holding: str) -> None:
    if path.exists() and not (path.is_file() and path.stat().st_size):
        with path.open("wb") as target:  # It has nothing to lose, and may be a pipe.
            shutil.copyfileobj(file, target)
        return
    require_replaceable(path, kind, holding=holding)
    with draft_of(path) as draft, draft.open("wb") as target:
        shutil.copyfileobj(file, target)


def open_file(path: Path) -> IO[bytes]:
    """A file to read in any order. A pipe allows no such thing, so it is read into memory."""
    with failing_as(f"Cannot read {path}"):
        return path.open("rb") if path.is_file() else io.BytesIO(read_file(path))


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.UPLOAD_BYTES + 1)
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.") from None
    check_size(len(data))
    return data
