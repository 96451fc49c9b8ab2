"""Exporting a battle as a file, and importing one."""

import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from typing import IO, Any, cast

import msgspec
from django.contrib.auth.models import User

from skirmish.battles import picture_use
from skirmish.battles.cache import load
from skirmish.battles.drafts import drafting
from skirmish.battles.history import stored_steps
from skirmish.battles.models import Battle
from skirmish.battles.steps import StoredStep, lines_of
from skirmish.formats.battle_file import BattleReader, StoredEntry, write_battle
from skirmish.formats.history import EntryKind, packed_pictures, packed_portraits, rename
from skirmish.formats.progress import Progress, counted, unwatched
from skirmish.formats.records import VERSION, pack_changes
from skirmish.pictures import store
from skirmish.rules.commands.recruits import numbered
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import Json
from skirmish.rules.records.pictures import picture_of, with_picture
from skirmish.rules.records.portraits import portraits_in, with_portraits
from skirmish.rules.words import _


def export_battle(battle: Battle) -> bytes:
    export_to(file := io.BytesIO(), battle)
    return file.getvalue()


def export_to(file: IO[bytes], battle: Battle, progress: Progress = unwatched) -> None:
    loaded = load(battle)
    steps = counted(stored_steps(battle, loaded.revision), loaded.revision, progress)
    write_battle(file, loaded.state, map(_as_entry, steps), _pictures(battle))


def _as_entry(step: StoredStep) -> StoredEntry:
    events = [{**_decoded(event), "audience": [viewpoint]} for viewpoint, event in step.lines]
    version = None if step.version == VERSION else step.version
    kind = cast(EntryKind, step.kind)
    return StoredEntry(kind, step.by, _decoded(step.command), step.target, _decoded(step.changes), events, version)


def _decoded(stored: object) -> Any:
    return msgspec.json.decode(stored) if isinstance(stored, msgspec.Raw) else stored


def _pictures(battle: Battle) -> Iterator[tuple[str, bytes]]:
    return ((name, stored_picture(name)) for name in sorted(picture_use.files_of(Battle.objects.filter(pk=battle.pk))))


def stored_picture(name: str) -> bytes:
    try:
        return store.path_of(name).read_bytes()
    except OSError:
        raise Refusal("no-picture", _("One of the battle's pictures is missing from the data folder.")) from None


def import_battle(owner: User, data: bytes) -> Battle:
    return import_from(owner, io.BytesIO(data))


def import_from(owner: User, file: IO[bytes], progress: Progress = unwatched) -> Battle:
    """Stores the battle in a file, numbered if its name is taken. Its pictures are re-encoded like any upload."""
    reader = BattleReader(file)
    settings = reader.state.battle
    taken = set(owner.battles.filter(deleted_at=None).values_list("name", flat=True))
    title = next(each for each in numbered(settings.name) if each not in taken)
    with ExitStack() as pictures, drafting(owner) as draft:

        @cache
        def stored(name: str, *, as_portrait: bool = False) -> str:
            return pictures.enter_context(store.storing(store.re_encode(reader.picture(name), as_portrait=as_portrait)))

        portrait = partial(stored, as_portrait=True)

        for step, state in reader.steps():
            changes, lines = pack_changes(step.changes, state.records), lines_of(step.events)
            rename(changes, settings.name, title)
            _refile(changes, stored, portrait)
            draft.add(
                StoredStep(step.kind, step.by, step.command, step.target, state.turn.round, VERSION, changes, lines)
            )
            progress(reader.share_read)
        named = reader.state.having(replace(settings, name=title))
        pictured = (with_picture(each, stored) for each in named if picture_of(each))
        portrayed = (with_portraits(each, portrait) for each in reader.state if portraits_in(each))
        return draft.finish(named.having(*pictured, *portrayed))


def _refile(changes: list[Json], stored: Callable[[str], str], portrait: Callable[[str], str]) -> None:
    for holder, place in packed_portraits(changes):
        holder[place] = portrait(holder[place])
    for picture in packed_pictures(changes):
        picture["file"] = stored(picture["file"])
