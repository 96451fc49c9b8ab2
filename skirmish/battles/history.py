"""Reading history: a viewpoint's log, or every entry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.log_item import LogItem
from skirmish.battles.models import Battle, Entry, LogLine
from skirmish.battles.statements import json_text
from skirmish.battles.steps import Line, StoredStep
from skirmish.formats.records import unpack_event
from skirmish.rules.records.base import Json

LOG_LINES = 60
READ_AT_ONCE = 200


def log_of(
    battle: Battle, viewpoint: str, revision: int, count: int | None = LOG_LINES, skip: int = 0
) -> list[LogItem]:
    """A viewpoint's latest lines as they stood at a revision, newest first, less the `skip` latest of all."""
    lines = LogLine.objects.filter(battle=battle, viewpoint=viewpoint, entry__revision__lte=revision).order_by("-id")
    found = list(
        lines.values_list("entry__revision", "number", Cast("event", TextField()), "entry__version")[skip:][:count]
    )
    later = battle.entries.filter(revision__gt=found[-1][0] if found else revision, revision__lte=revision)
    undone = _undone_revisions(
        later.filter(target__isnull=False).order_by("revision").values_list("revision", "kind", "target")
    )
    return [
        LogItem(made_in, number, unpack_event(msgspec.json.decode(event), version), made_in in undone)
        for made_in, number, event, version in found
    ]


def recent_log(battle: Battle, loaded: LoadedBattle, viewpoint: str) -> Sequence[LogItem]:
    """As `log_of`, read once for a revision."""
    if viewpoint not in loaded.logs:
        loaded.logs[viewpoint] = log_of(battle, viewpoint, loaded.revision)
    return loaded.logs[viewpoint]


def carry_logs(before: LoadedBattle, after: LoadedBattle, step: StoredStep) -> None:
    """Extends the cached logs with a step's lines, unless it undoes something and they must be read again."""
    if step.target is None:
        logs = dict(before.logs)
        # Viewpoints that are told the same share one item, which makes their logs quick to compare.
        items: dict[tuple[int, str], LogItem] = {}
        for viewpoint, number, event in step.numbered_lines():
            if viewpoint in logs:
                if (key := (number, json_text(event))) not in items:
                    items[key] = LogItem(after.revision, number, unpack_event(cast(Json, event), step.version), False)
                logs[viewpoint] = [items[key], *logs[viewpoint][: LOG_LINES - 1]]
        after.logs.update(logs)


def _undone_revisions(entries: Iterable[tuple[int, str, Any]]) -> set[int]:
    """The revisions that undos, redos and rewinds, oldest first, leave without effect."""
    undone, rewinds = set(), {}
    for revision, kind, target in entries:
        if kind == Entry.Kind.UNDO:
            undone.add(target)
        elif kind == Entry.Kind.REDO:
            undone.discard(target)
        else:
            rewinds[revision] = target
    for revision, target in reversed(rewinds.items()):
        if revision not in undone:
            undone.update(range(target + 1, revision))
    return undone


def stored_steps(battle: Battle, revision: int) -> Iterator[StoredStep]:
    """The entries up to a revision, a few at a time. Their JSON stays text, since a copy need not read it."""
    columns = ("revision", "kind", "sender_name", "target", "round", "version")
    for first in range(1, revision + 1, READ_AT_ONCE):
        entries = battle.entries.filter(revision__range=(first, min(revision, first + READ_AT_ONCE - 1)))
        lines: dict[int, list[Line]] = defaultdict(list)
        told = LogLine.objects.filter(entry__in=entries).order_by("id")
        for made_in, viewpoint, event in told.values_list("entry__revision", "viewpoint", Cast("event", TextField())):
            lines[made_in].append((viewpoint, msgspec.Raw(event)))
        rows = entries.order_by("revision").values_list(
            *columns, Cast("command", TextField()), Cast("changes", TextField())
        )
        for made_in, kind, by, target, round_number, version, command, changes in rows:
            yield StoredStep(
                kind, by, msgspec.Raw(command), target, round_number, version, msgspec.Raw(changes), lines[made_in]
            )
