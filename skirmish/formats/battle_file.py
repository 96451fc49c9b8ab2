"""The battle file: a ZIP of `battle.json` and the pictures it names. docs/battle-file.md describes it."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import IO

import msgspec

from skirmish.formats.battle_archive import DOCUMENT, check_packed_size, checked, open_archive, pad, pieces, read_member
from skirmish.formats.files import bad_file
from skirmish.formats.history import BattleHistory, EntryKind, HistoryEntry
from skirmish.formats.records import KINDS, VERSION, pack_changes, unpack_changes, unpack_event, upgraded
from skirmish.formats.signatures import GLANCE_BYTES, Kind, instead_of, kind_of
from skirmish.rules import limits
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.records.base import Json, NewerData, from_json, to_json
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.plan import Floor
from skirmish.rules.records.state import State
from skirmish.rules.registry import RULESETS, RulesetUnavailable
from skirmish.rules.validation import are_floors_stacked, is_plain, is_valid, is_valid_event, is_within_limits
from skirmish.rules.visibility.known_state import viewpoints
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.words import _

FORMAT = "skirmish-battle"
SUFFIX = ".skirmish"


@dataclass(frozen=True)
class BattleFile:
    """What a battle file holds: a history, and its pictures by file name."""

    history: BattleHistory
    pictures: Mapping[str, bytes]


class FileHeader(msgspec.Struct):
    """The two fields of `battle.json` that are read first, whatever its version."""

    format: str
    version: int


class Document(FileHeader):
    """The whole of `battle.json`."""

    records: list[Json]
    # Decoded one at a time, so that a long history is never in memory twice over.
    history: list[msgspec.Raw]


class StoredEntry(msgspec.Struct, omit_defaults=True):
    """One entry of the history, as it is written in the file."""

    kind: EntryKind
    by: str
    command: Json
    target: int | None
    changes: list[Json]
    events: list[Json]
    # Of its changes and events, if that is not the file's.
    version: int | None = None


def write_battle_file(file: BattleFile) -> bytes:
    entries = (
        StoredEntry(
            each.kind, each.by, each.command, each.target, pack_changes(each.changes), [*map(to_json, each.events)]
        )
        for each in file.history.steps
    )
    write_battle(packed := io.BytesIO(), file.history.state, entries, file.pictures.items())
    return packed.getvalue()


def write_battle(
    target: IO[bytes], state: State, entries: Iterable[StoredEntry], pictures: Iterable[tuple[str, bytes]]
) -> None:
    """Writes an entry at a time, and then a picture at a time. What could not be read back is refused."""
    ordered = sorted(state, key=lambda record: (record.record_kind, record.id))
    records = [{"kind": record.record_kind, "record": to_json(record)} for record in ordered]
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        with archive.open(DOCUMENT, "w", force_zip64=True) as document:
            document.write(checked(msgspec.json.encode(Document(FORMAT, VERSION, records, [])).removesuffix(b"]}")))
            for place, entry in enumerate(entries):
                document.write(checked((b",\n" if place else b"\n") + msgspec.json.encode(entry)))
            document.write(b"]}")
        for name, picture in pictures:
            archive.writestr(f"pictures/{name}", picture, zipfile.ZIP_STORED)
        pad(archive)
    check_packed_size(target.tell())


def is_battle_file(data: bytes) -> bool:
    return kind_of(data) is Kind.BATTLE


def ends_of(file: IO[bytes]) -> bytes:
    """As much of a file as tells its kind. It is left rewound."""
    size = file.seek(0, io.SEEK_END)
    file.seek(max(GLANCE_BYTES, size - GLANCE_BYTES))
    end = file.read()
    file.seek(0)
    start = file.read(GLANCE_BYTES)
    file.seek(0)
    return start + end


def read_battle_file(data: bytes) -> BattleFile:
    reader = BattleReader(io.BytesIO(data))
    history = BattleHistory(reader.state, tuple(step for step, _after in reader.steps()))
    return BattleFile(history, {name: reader.picture(name) for name in history.pictures})


class BattleReader:
    """An open battle file. Its `state` is known to be sound only once all its `steps` have been read."""

    def __init__(self, file: IO[bytes]) -> None:
        if not is_battle_file(ends := ends_of(file)):
            raise bad_file("not-a-battle", instead_of(_("This is not a Skirmish battle file."), kind_of(ends)))
        with _refusing():
            self._archive = open_archive(file)
            self._text = self._archive.open(DOCUMENT)
            self._pieces = pieces(self._text)
            head = next(self._pieces).rstrip()
            self._document = _read_document(head + b"]}" if head.endswith(b"[") else head)
            self.state = _read_state(self._document)

    @property
    def share_read(self) -> float:
        return self._text.tell() / self._archive.getinfo(DOCUMENT).file_size

    def steps(self) -> Iterator[tuple[HistoryEntry, State]]:
        """Each entry, with the state after it. The first that does not follow from the last is refused."""
        state = replace(self.state, records={kind: {} for kind in self.state.records})
        with _refusing():
            for revision, text in enumerate(chain(self._document.history, self._entries()), start=1):
                step = _read_entry(msgspec.json.decode(text, type=StoredEntry), self._document.version, state)
                follows = all(state.all(type(each.record)).get(each.record.id) == each.before for each in step.changes)
                state = state.changed(step.changes)
                is_placed = (step.kind == "set-up") == (revision == 1) and 0 <= (step.target or 0) < revision
                if not (follows and is_placed and _is_valid_entry(step, state)):
                    raise _invalid(f"history[{revision - 1}]")
                yield step, state
            _verify(self.state, state)

    def verified_state(self) -> State:
        for _step in self.steps():
            pass
        return self.state

    def picture(self, name: str) -> bytes:
        with _refusing():
            return read_member(self._archive, f"pictures/{name}")

    def _entries(self) -> Iterator[bytes]:
        for piece in map(bytes.rstrip, self._pieces):
            # A comma follows each entry but the last, which is followed by the end of the list and of the document.
            yield piece[:-1] if piece.endswith(b",") else piece.removesuffix(b"]}")


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (RulesetUnavailable, NewerData) as error:
        raise bad_file("ruleset-unavailable", error.reason) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
        raise bad_file("damaged", _("The battle file is damaged or cut short.")) from None
    except (
        msgspec.MsgspecError,
        LookupError,
        TypeError,
        ValueError,
        AssertionError,
        ArithmeticError,
        AttributeError,
    ) as error:
        raise _invalid(str(error)) from None


def _read_document(text: bytes) -> Document:
    header = msgspec.json.decode(text, type=FileHeader)
    if header.format != FORMAT or header.version < 1:
        raise bad_file("not-a-battle", _("This is not a Skirmish battle file."))
    if header.version > VERSION:
        reason = _(
            "The battle file is of version %(found)s, and this Skirmish reads up to %(known)s. Upgrade it first.",
            found=header.version,
            known=VERSION,
        )
        raise bad_file("newer", reason)
    return msgspec.json.decode(text, type=Document)


def _read_state(document: Document) -> State:
    records = [
        from_json(upgraded(each["kind"], each["record"], document.version), KINDS[each["kind"]])
        for each in document.records
    ]
    (battle,) = (record for record in records if isinstance(record, Battle))
    return State.of(RULESETS[battle.ruleset], records)


def _read_entry(entry: StoredEntry, file_version: int, before: State) -> HistoryEntry:
    version = entry.version or file_version
    if not 1 <= version <= file_version:
        raise _invalid("version")
    return HistoryEntry(
        kind=entry.kind,
        by=entry.by[: limits.NAME_LENGTH],
        command=entry.command,
        target=entry.target,
        changes=tuple(unpack_changes(entry.changes, version, before.records)),
        events=tuple(unpack_event(each, version) for each in entry.events),
    )


def _verify(final: State, state: State) -> None:
    """Refuses records that the history did not lead to, or that hold anything unfit to show."""
    if final.changes_since(state) or not (is_within_limits(final) and all(is_valid(each, final) for each in final)):
        raise _invalid("records")
    for viewpoint in viewpoints(final):
        view = Perspective(final, viewpoint)
        _shown = view.units, view.departed, view.queue, view.panel, view.plan, view.cards


def _is_valid_entry(step: HistoryEntry, after: State) -> bool:
    return (
        is_plain([step.by, step.command])
        and (step.target is not None or step.kind not in ("undo", "redo"))
        and all(is_valid(each.after, after) for each in step.changes if each.after)
        and (not any(isinstance(each.record, Floor) for each in step.changes) or are_floors_stacked(after))
        and all(map(is_valid_event, step.events))
    )


def _invalid(where: str) -> Malformed:
    return bad_file(
        "damaged", _("The battle file is damaged: its contents do not add up (%(where)s).", where=where[:120])
    )
