"""Stored pictures cut into squares, so that a tile is made without decoding the whole. They can always be cut again."""

import io
import json
import logging
import secrets
import subprocess
import threading
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

from PIL import Image

from skirmish.formats.isolation import run_worker
from skirmish.pictures import cutter, store

SIDE = 512
# Browsers blend an image's edge with what lies under it, so squares that only met would show seams.
OVERLAP = 16

logger = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()


class NotCut(Exception):
    """The picture is gone or damaged, or the disk is full."""


def square(file: str, left: int, top: int) -> Image.Image:
    """The square with this corner, in pixels. It waits for the picture to be cut, if need be."""
    with suppress(OSError, BadZipFile, KeyError):
        return _read(file, left, top)
    with _one_at_a_time:
        with suppress(OSError, BadZipFile, KeyError):
            return _read(file, left, top)
        _cut(file)
    return _read(file, left, top)


def cut_in_background(file: str) -> None:
    def cut() -> None:
        with suppress(NotCut):
            square(file, 0, 0)

    if not store.squares_of(file).exists():
        threading.Thread(target=cut, name="cutter", daemon=True).start()


def _read(file: str, left: int, top: int) -> Image.Image:
    with ZipFile(store.squares_of(file)) as archive:
        return Image.open(io.BytesIO(archive.read(cutter.name_of(left, top))), formats=["WEBP"]).convert("RGBA")


def _cut(file: str) -> None:
    """The squares appear all at once, so workers that cut the same picture together only repeat some work."""
    source, target = store.path_of(file), store.squares_of(file)
    draft = target.with_suffix(f".{secrets.token_hex(8)}.unfinished")
    paths = json.dumps([str(source), str(draft)]).encode()
    try:
        target.parent.mkdir(exist_ok=True)
        done = run_worker(cutter.__name__, (SIDE, OVERLAP, store.MEMORY_BYTES), paths, store.TIMEOUT_SECONDS)
        if done.returncode:
            raise OSError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
        draft.replace(target)
        if not source.exists():
            target.unlink()
            raise FileNotFoundError("it was deleted meanwhile")
    except (OSError, subprocess.TimeoutExpired) as error:
        logger.warning("The picture %s could not be cut into tiles: %s", file, error)
        raise NotCut from error
    finally:
        with suppress(OSError):
            draft.unlink()
