"""From an uploaded map to a stored battle. Between the two, the upload waits on disk while the GM sees a preview."""

import hashlib
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath

import msgspec
from cachetools import LRUCache, cached
from django.conf import settings
from django.contrib.auth.models import User

from skirmish.battles.commands import CHANCE, create
from skirmish.battles.models import Battle
from skirmish.formats.files import read_json
from skirmish.formats.maps.kinds import MAP_WANTED, read_map
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.picture import PlainPicture, is_picture
from skirmish.formats.maps.setup import FittedMap, ImportedMap, battle_on, fit_map
from skirmish.formats.maps.source import MapSource
from skirmish.pictures import store
from skirmish.rules.engine.execution import Outcome
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.limits import NAME_LENGTH
from skirmish.rules.records.base import Json
from skirmish.rules.words import Phrase, Say, in_english

WAITS_SECONDS = 24 * 60 * 60
CACHED_MAPS = 4


@dataclass(frozen=True)
class Upload:
    """A map file that has been read, with its picture re-encoded. A plain picture has no document."""

    file_name: str
    document: Json | None
    picture: store.Encoded | None

    @cached_property
    def source(self) -> MapSource:
        if self.document is not None:
            return read_map(self.document)
        assert self.picture is not None
        return PlainPicture(self.picture.width, self.picture.height)

    @property
    def defaults(self) -> Options:
        stem = PurePath(self.file_name).stem.replace("_", " ").replace("-", " ").strip()
        name = one_line(self.source.title, NAME_LENGTH) or one_line(stem[:1].upper() + stem[1:], NAME_LENGTH)
        return replace(self.source.defaults, name=name or in_english(self.source.format_title))


def read_upload(file_name: str, data: bytes) -> Upload:
    if is_picture(data):
        return Upload(file_name, None, store.re_encode(data))
    document = read_json(data, MAP_WANTED)
    source = read_map(document)
    picture = store.re_encode(source.picture) if source.picture else None
    return Upload(file_name, source.lightened(document), picture)


def preview_map(upload: Upload, options: Options, say: Say = in_english) -> ImportedMap:
    """The battle that `add_map` would store. Its picture names no file."""
    return battle_on(_fitted(upload, options), options.name, CHANCE, "preview" if upload.picture else "", say)


def add_map(owner: User, upload: Upload, options: Options, say: Say = in_english) -> tuple[Battle, tuple[Phrase, ...]]:
    """The new battle, and what the GM should know about how it was read."""
    with store.storing(upload.picture) as picture_file:
        imported = battle_on(_fitted(upload, options), options.name, CHANCE, picture_file, say)
        return create(owner, Outcome(imported.state)), imported.warnings


def _what_is_fitted(upload: Upload, options: Options) -> tuple[bytes, Options]:
    content = upload.document or (upload.picture and (upload.picture.width, upload.picture.height))
    return hashlib.sha256(msgspec.json.encode(content)).digest(), replace(options, name="")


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
    except OSError:
        return None


def release(owner: User, ticket: str) -> None:
    _held_path(owner, ticket).unlink(missing_ok=True)


def _held_path(owner: User, ticket: str) -> Path:
    return Path(settings.DATA_DIR, "uploads", f"{owner.pk}-{ticket}.json")
