"""An entry of history with its log lines, ready to be stored, and the statements that store it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import msgspec
from django.utils import timezone

from skirmish.battles.models import Battle, Entry, LogLine
from skirmish.battles.statements import Statement, in_batches, insert, json_text, table, update
from skirmish.formats.records import VERSION, pack_event
from skirmish.rules.records.base import Json
from skirmish.rules.records.events import Event
from skirmish.rules.words import Phrase

# A viewpoint, and the event as it was told.
Line = tuple[str, Json | msgspec.Raw]

INSERT_LINES = f"INSERT INTO {table(LogLine)} (battle_id, entry_id, viewpoint, number, event) VALUES "
EACH_LINE = f"(%s, (SELECT id FROM {table(Entry)} WHERE battle_id = %s AND revision = %s), %s, %s, %s)"


@dataclass(frozen=True)
class StoredStep:
    """An entry's columns and lines. `by` is its sender's name; one from a file or a branch has no sender or key."""

    kind: str
    by: str
    command: Json | msgspec.Raw
    target: int | None
    round: int
    version: int = VERSION
    changes: Sequence[Json] | msgspec.Raw = ()
    lines: Sequence[Line] = ()
    sender: str = ""
    key: str = ""
    notice: Phrase | None = None

    def numbered_lines(self) -> Iterator[tuple[str, int, Json | msgspec.Raw]]:
        """Each line's viewpoint, its number among that viewpoint's, and its event."""
        counts = Counter[str]()
        for viewpoint, event in self.lines:
            counts[viewpoint] += 1
            yield viewpoint, counts[viewpoint], event


def lines_of(events: Iterable[Event]) -> list[Line]:
    packed = ((event.audience or (), pack_event(event)) for event in events)
    return [(viewpoint, data) for audience, data in packed for viewpoint in audience]


def step_statements(battle: Battle, steps: Sequence[StoredStep]) -> Iterator[Statement]:
    """Stores the steps that lead up to the battle's revision."""
    numbered = list(enumerate(steps, start=battle.revision - len(steps) + 1))
    shared = {"battle_id": battle.pk, "made_at": timezone.now()}
    yield from insert(Entry, [{**shared, **_columns(step, revision)} for revision, step in numbered])
    lines = [
        (battle.pk, battle.pk, revision, viewpoint, number, json_text(event))
        for revision, step in numbered
        for viewpoint, number, event in step.numbered_lines()
    ]
    yield from in_batches(INSERT_LINES, EACH_LINE, lines)
    for revision, step in numbered:
        if step.kind in (Entry.Kind.UNDO, Entry.Kind.REDO):
            undone_in = revision if step.kind == Entry.Kind.UNDO else None
            yield update(Entry, {"undone_in": undone_in}, battle_id=battle.pk, revision=step.target)


def _columns(step: StoredStep, revision: int) -> Json:
    return {
        "revision": revision,
        "kind": str(step.kind),
        "round": step.round,
        "sender": step.sender,
        "sender_name": step.by,
        "key": step.key or str(revision),
        "command": step.command,
        "version": step.version,
        "changes": step.changes,
        "notice": step.notice,
        "target": step.target,
    }
