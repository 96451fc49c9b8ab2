"""The battle file: a ZIP of `battle.json` and the pictures it names. docs/battle-file.md describes it."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace

import msgspec

from skirmish.formats.files import bad_file, check_size
from skirmish.formats.history import BattleHistory, EntryKind, HistoryEntry
from skirmish.formats.records import KINDS, VERSION, pack_changes, unpack_changes, unpack_event, upgraded
from skirmish.formats.signatures import Kind, instead_of, kind_of
from skirmish.rules import limits
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.records.base import Json, NewerData, from_json, to_json
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.state import State
from skirmish.rules.registry import RULESETS, RulesetUnavailable
from skirmish.rules.validation import is_plain, is_valid, is_valid_event, is_within_limits
from skirmish.rules.visibility.known_state import viewpoints
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.words import _

FORMAT = "skirmish-battle"
DOCUMENT = "battle.json"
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


class StoredEntry(msgspec.Struct):
    """One entry of the history, as it is written in the file."""

    kind: EntryKind
    by: str
    command: Json
    target: int | None
    changes: list[Json]
    events: list[Json]


def write_battle_file(file: BattleFile) -> bytes:
    state, steps = file.history.state, file.history.steps
    entries = (
        StoredEntry(
            each.kind, each.by, each.command, each.target, pack_changes(each.changes), [*map(to_json, each.events)]
        )
        for each in steps
    )
    records = sorted(state, key=lambda record: (record.record_kind, record.id))
    document = Document(
        FORMAT,
        VERSION,
        [{"kind": record.record_kind, "record": to_json(record)} for record in records],
        [msgspec.Raw(msgspec.json.encode(entry)) for entry in entries],
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(DOCUMENT, msgspec.json.encode(document), zipfile.ZIP_DEFLATED)
        for name, picture in file.pictures.items():
            archive.writestr(f"pictures/{name}", picture)
    return packed.getvalue()


def is_battle_file(data: bytes) -> bool:
    return kind_of(data) is Kind.BATTLE


def read_battle_file(data: bytes) -> BattleFile:
    check_size(len(data))
    if not is_battle_file(data):
        raise bad_file("not-a-battle", instead_of(_("This is not a Skirmish battle file."), kind_of(data)))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(each.file_size for each in archive.infolist()) > limits.UPLOAD_BYTES:
                reason = _("Unpacked, the file is larger than the limit of %(mb)s MB.", mb=limits.UPLOAD_BYTES >> 20)
                raise bad_file("too-large", reason)
            history = _read_history(_member(archive, DOCUMENT))
            return BattleFile(history, {name: _member(archive, f"pictures/{name}") for name in history.pictures})
    except (RulesetUnavailable, NewerData) as error:
        raise bad_file("ruleset-unavailable", error.reason) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
        raise bad_file("damaged", _("The battle file is damaged or cut short.")) from None
    except (msgspec.MsgspecError, LookupError, TypeError, ValueError, AssertionError, ArithmeticError) as error:
        raise _invalid(str(error)) from None


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)  # No more than it declared.


def _read_history(text: bytes) -> BattleHistory:
    header = msgspec.json.decode(text := text.removeprefix(b"\xef\xbb\xbf"), type=FileHeader)
    if header.format != FORMAT or header.version < 1:
        raise bad_file("not-a-battle", _("This is not a Skirmish battle file."))
    if header.version > VERSION:
        reason = _(
            "The battle file is of version %(found)s, and this Skirmish reads up to %(known)s. Upgrade it first.",
            found=header.version,
            known=VERSION,
        )
        raise bad_file("newer", reason)
    document, version = msgspec.json.decode(text, type=Document), header.version
    records = [
        from_json(upgraded(each["kind"], each["record"], version), KINDS[each["kind"]]) for each in document.records
    ]
    (battle,) = (record for record in records if isinstance(record, Battle))
    steps = tuple(_read_entry(msgspec.json.decode(raw, type=StoredEntry), version) for raw in document.history)
    history = BattleHistory(State.of(RULESETS[battle.ruleset], records), steps)
    _verify(history)
    return history


def _read_entry(entry: StoredEntry, version: int) -> HistoryEntry:
    return HistoryEntry(
        kind=entry.kind,
        by=entry.by[: limits.NAME_LENGTH],
        command=entry.command,
        target=entry.target,
        changes=tuple(unpack_changes(entry.changes, version)),
        events=tuple(unpack_event(each, version) for each in entry.events),
    )


def _verify(history: BattleHistory) -> None:
    """Refuses a history that does not lead, step by step, to the records, or that holds anything unfit to show."""
    final = history.state
    state = replace(final, records={kind: {} for kind in final.records})
    for revision, step in enumerate(history.steps, start=1):
        follows = all(state.all(type(each.record)).get(each.record.id) == each.before for each in step.changes)
        state = state.changed(step.changes)
        is_placed = (step.kind == "set-up") == (revision == 1) and 0 <= (step.target or 0) < revision
        if not (follows and is_placed and _is_valid_entry(step, state)):
            raise _invalid(f"history[{revision - 1}]")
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
        and all(map(is_valid_event, step.events))
    )


def _invalid(where: str) -> Malformed:
    return bad_file(
        "damaged", _("The battle file is damaged: its contents do not add up (%(where)s).", where=where[:120])
    )
