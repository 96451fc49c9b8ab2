"""From an uploaded map to a stored battle. Between the two, the upload waits on disk while the GM sees a preview."""

import hashlib
import secrets
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from cachetools import LRUCache, cached
from django.conf import settings
from django.contrib.auth.models import User

from skirmish.battles.commands import CHANCE, create
from skirmish.battles.map_uploads import Upload
from skirmish.battles.models import Battle
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.setup import FittedMap, ImportedMap, battle_on, fit_map
from skirmish.pictures import store
from skirmish.rules.engine.execution import Outcome
from skirmish.rules.records.base import Json
from skirmish.rules.records.plan import Floor
from skirmish.rules.words import Phrase, Say, in_english

WAITS_SECONDS = 24 * 60 * 60
CACHED_MAPS = 4
# Answers that make no difference to how a map lies on its grid.
NOT_FITTED: Json = {"name": "", "light": "day", "unexplored": False}


def preview_map(upload: Upload, options: Options, say: Say = in_english) -> ImportedMap:
    """The battle that `add_map` would store. In place of a file, each picture has its key in `upload.pictures`."""
    return _battle(upload, options, {key: key for key in upload.pictures}, say)


def add_map(owner: User, upload: Upload, options: Options, say: Say = in_english) -> tuple[Battle, tuple[Phrase, ...]]:
    """The new battle, and what the GM should know about how it was read."""
    floors = _fitted(upload, options).draft.all(Floor)
    used = {upload.ground_picture(options), *(floor.picture.file for floor in floors if floor.picture)}
    with ExitStack() as stored:
        files = {key: stored.enter_context(store.storing(upload.pictures[key])) for key in used & set(upload.pictures)}
        imported = _battle(upload, options, files, say)
        return create(owner, Outcome(imported.state)), imported.warnings


def _battle(upload: Upload, options: Options, files: Mapping[str, str], say: Say) -> ImportedMap:
    fitted = _fitted(upload, options)
    return battle_on(fitted, options, CHANCE, files.get(upload.ground_picture(options), ""), say, files)


def _what_is_fitted(upload: Upload, options: Options) -> tuple[bytes, Options]:
    content = [(each.name, each.document or (each.picture and each.picture.width)) for each in upload.files]
    heights = {key: each.height for key, each in upload.pictures.items()}
    return hashlib.sha256(msgspec.json.encode((content, heights))).digest(), replace(options, **NOT_FITTED)


@cached(LRUCache(CACHED_MAPS), key=_what_is_fitted, condition=threading.Condition())
def _fitted(upload: Upload, options: Options) -> FittedMap:
    """Shared by a preview, the next one under another name, and the battle. Each waits for one that is under way."""
    return fit_map(upload.source, options)


def hold(owner: User, upload: Upload) -> str:
    """Keeps an upload for a day, and returns the ticket that fetches it."""
    path = _held_path(owner, ticket := secrets.token_hex(16))
    path.parent.mkdir(exist_ok=True)
    for other in path.parent.iterdir():
        with suppress(FileNotFoundError):
            if other.stat().st_mtime < time.time() - WAITS_SECONDS:
                other.unlink()
    path.write_bytes(msgspec.json.encode(upload))
    return ticket


def held(owner: User, ticket: str) -> Upload | None:
    try:
        return msgspec.json.decode(_held_path(owner, ticket).read_bytes(), type=Upload)
    except (OSError, msgspec.DecodeError):  # Also one that another version of the server left.
        return None


def release(owner: User, ticket: str) -> None:
    _held_path(owner, ticket).unlink(missing_ok=True)


def _held_path(owner: User, ticket: str) -> Path:
    return Path(settings.DATA_DIR, "uploads", f"{owner.pk}-{ticket}.json")
