"""The picture store. A file is never changed or removed once a battle has it: undo and copies refer to it."""

import io
import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from PIL import Image

from skirmish.battles import pictures_worker
from skirmish.battles.models import Battle
from skirmish.battles.pictures_worker import Exit
from skirmish.formats.maps.picture import is_picture
from skirmish.formats.reading import bad_file, check_size
from skirmish.formats.records import unpack_changes
from skirmish.rules import battle as records
from skirmish.rules import limits
from skirmish.rules.words import Phrase, _

LONGEST_SIDE = 6144
# The largest picture allowed takes 600 MB once decoded, and the WebP decoder holds four copies.
MEMORY_BYTES = 3 * 1024**3
PATIENCE_SECONDS = 120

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
        raise bad_file("not-a-picture", _("This is not a PNG, JPEG or WebP picture."))
    bounds = map(str, (limits.PICTURE_PIXELS, LONGEST_SIDE, MEMORY_BYTES))
    command = [sys.executable, "-P", pictures_worker.__file__, *bounds]
    try:
        with _one_at_a_time:
            done = subprocess.run(command, input=data, capture_output=True, timeout=PATIENCE_SECONDS)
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
    """Only for a file that no battle came to have."""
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
