"""The files that subcommands write."""

import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skirmish.cli.startup import Failure


@contextmanager
def failing_as(complaint: str) -> Iterator[None]:
    """A fault of the disk ends the subcommand with the complaint and its cause."""
    try:
        yield
    except OSError as error:
        raise Failure(f"{complaint}: {error.strerror or error}.") from None
    except sqlite3.Error as error:
        raise Failure(f"{complaint}: {error}.") from None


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
