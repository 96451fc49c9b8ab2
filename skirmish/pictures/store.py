"""The picture store. A file is never changed, and stays while a library or any battle's history has it."""

import io
import os
import secrets
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from PIL import Image

from skirmish.formats.files import bad_file, check_size
from skirmish.formats.isolation import run_worker
from skirmish.formats.maps.picture import PICTURE_WANTED, is_picture
from skirmish.formats.signatures import instead_of, kind_of
from skirmish.pictures import worker
from skirmish.pictures.worker import Exit
from skirmish.rules import limits
from skirmish.rules.words import Phrase, _

LONGEST_SIDE = 6144
PORTRAIT_SIDE = 256
# The largest picture allowed takes 600 MB once decoded, and the WebP decoder holds four copies.
MEMORY_BYTES = 3 * 1024**3
TIMEOUT_SECONDS = 120
SETTLED_SECONDS = 24 * 60 * 60

_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Encoded:
    """A picture as it will be served."""

    webp: bytes
    width: int
    height: int


def re_encode(data: bytes, *, as_portrait: bool = False) -> Encoded:
    """An upload as WebP, made in another process in case it exhausts memory. Too slow for inside a transaction."""
    check_size(len(data))
    if not is_picture(data):
        raise bad_file("not-a-picture", instead_of(PICTURE_WANTED, kind_of(data)))
    bounds = limits.PICTURE_PIXELS, PORTRAIT_SIDE if as_portrait else LONGEST_SIDE, MEMORY_BYTES, int(as_portrait)
    try:
        with _one_at_a_time:
            done = run_worker(worker.__name__, bounds, data, TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise bad_file("bad-picture", _("The picture took too long to read. Try a smaller one.")) from None
    if done.returncode:
        raise bad_file("bad-picture", _failure(done.returncode))
    with Image.open(io.BytesIO(done.stdout)) as written:
        return Encoded(done.stdout, *written.size)


def _failure(code: int) -> Phrase:
    if code == Exit.TOO_MANY_PIXELS:
        return _("The picture is larger than the limit of %(limit)s megapixels.", limit=limits.PICTURE_PIXELS // 10**6)
    if code == Exit.OUT_OF_MEMORY or code < 0:
        return _("The picture needs more memory than the server can give it. Try a smaller one.")
    return _("The picture is damaged or cut short.")


def path_of(file: str) -> Path:
    return Path(settings.DATA_DIR, "pictures", Path(file).name)


def squares_of(file: str) -> Path:
    """Where `squares.py` keeps the picture once it has been cut."""
    return Path(settings.DATA_DIR, "tiles", f"{Path(file).stem}.zip")


def settled_files() -> set[str]:
    """The files too old to belong to a battle that is still being imported."""
    files = set()
    for path in Path(settings.DATA_DIR).glob("pictures/*.webp"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - SETTLED_SECONDS:
                files.add(path.name)
    return files


def store(picture: Encoded) -> str:
    """Saves a picture and returns its file's name. It is on disk before any battle can be committed with it."""
    path = path_of(f"{secrets.token_hex(16)}.webp")
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as file:
            file.write(picture.webp)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        discard(path.name)
        raise bad_file(
            "not-stored", _("The picture could not be saved: %(cause)s.", cause=str(error.strerror))
        ) from None
    return path.name


def discard(file: str) -> None:
    """Removes a file, which no battle may have, and whatever has been cut from it."""
    squares = squares_of(file)
    for path in (path_of(file), *squares.parent.glob(f"{squares.stem}.*")):
        with suppress(OSError):
            path.unlink()


@contextmanager
def storing(picture: Encoded | None) -> Iterator[str]:
    """The stored file's name, or a blank for no picture. The file is removed again if the block fails."""
    file = store(picture) if picture else ""
    try:
        yield file
    except BaseException:
        if file:
            discard(file)
        raise
