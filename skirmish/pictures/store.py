"""The picture store. A file is never changed, and stays while any battle's history has it, for undo and replay."""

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
from django.db.models import QuerySet
from PIL import Image

from skirmish.battles.models import Battle, Entry
from skirmish.formats.files import bad_file, check_size
from skirmish.formats.isolation import run_worker
from skirmish.formats.maps.picture import PICTURE_WANTED, is_picture
from skirmish.formats.records import unpack_changes
from skirmish.formats.signatures import instead_of, kind_of
from skirmish.pictures import worker
from skirmish.pictures.worker import Exit
from skirmish.rules import limits
from skirmish.rules.records import battle as records
from skirmish.rules.words import Phrase, _

LONGEST_SIDE = 6144
# The largest picture allowed takes 600 MB once decoded, and the WebP decoder holds four copies.
MEMORY_BYTES = 3 * 1024**3
TIMEOUT_SECONDS = 120
# A file younger than this may belong to a battle that is still being imported.
SETTLED_SECONDS = 24 * 60 * 60

_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Encoded:
    """A picture as it will be served."""

    webp: bytes
    width: int
    height: int


def re_encode(data: bytes) -> Encoded:
    """Slow, so it is never called inside a transaction. A picture that exhausts memory takes only its own process."""
    check_size(len(data))
    if not is_picture(data):
        raise bad_file("not-a-picture", instead_of(PICTURE_WANTED, kind_of(data)))
    bounds = limits.PICTURE_PIXELS, LONGEST_SIDE, MEMORY_BYTES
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


def was_shown(battle: Battle, file: str, *, since: int) -> bool:
    """Whether the battle had this picture at a revision and has since lost it."""
    for entry in battle.entries.filter(revision__gt=since, changes__icontains=file):
        for change in unpack_changes(entry.changes, entry.version):
            if isinstance(before := change.before, records.Battle) and before.picture and before.picture.file == file:
                return True
    return False


def files_of(battles: QuerySet[Battle]) -> set[str]:
    """Every picture that these battles have or once had."""
    files = {picture["file"] for picture in battles.values_list("picture", flat=True) if picture}
    entries = Entry.objects.filter(battle__in=battles, changes__icontains=".webp").values_list("changes", "version")
    for entry in entries.iterator():
        versions = (record for change in unpack_changes(*entry) for record in (change.before, change.after))
        files |= {each.picture.file for each in versions if isinstance(each, records.Battle) and each.picture}
    return files


def discard_unused(released: set[str]) -> None:
    """Of the files that deleted battles have `released`, and any left by a crash, removes those that no battle has."""
    suspects = set(released)
    for path in Path(settings.DATA_DIR).glob("pictures/*.webp"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - SETTLED_SECONDS:
                suspects.add(path.name)
    for file in suspects and suspects - files_of(Battle.objects.all()):
        discard(file)


def store(picture: Encoded) -> str:
    """The new file's name. It is on disk before any battle can be committed with it."""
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
    """Only for a file that no battle has."""
    with suppress(OSError):
        path_of(file).unlink()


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
