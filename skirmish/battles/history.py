"""Reading history: a viewpoint's log, and the entries that undo and redo act on."""

from dataclasses import dataclass

from skirmish.battles.models import Battle, Entry, LogLine
from skirmish.formats.records import unpack_changes, unpack_event
from skirmish.rules.actor import GM
from skirmish.rules.engine import Outcome
from skirmish.rules.events import Event, Wording
from skirmish.rules.refusals import Refusal
from skirmish.rules.state import State
from skirmish.rules.words import _

LOG_LINES = 60

UNDONE = Wording("undone", _("The GM undoes a step"))
REDONE = Wording("redone", _("The GM redoes a step"))


@dataclass(frozen=True)
class Told:
    id: str
    event: Event
    is_undone: bool


def log_of(battle: Battle, viewpoint: str, revision: int, count: int = LOG_LINES) -> list[Told]:
    """A viewpoint's latest lines up to a revision, newest first."""
    lines = LogLine.objects.filter(battle=battle, viewpoint=viewpoint, entry__revision__lte=revision).order_by("-id")
    found = lines.values_list("entry__revision", "number", "event", "entry__version", "entry__undone_in")[:count]
    return [
        Told(f"{made_in}-{number}", unpack_event(event, version), undone_in is not None)
        for made_in, number, event, version, undone_in in found
    ]


def undo(battle: Battle, state: State) -> Outcome:
    """Reverses the newest command that still stands, from its stored changes and not by running any rule."""
    entry = battle.entries.filter(kind=Entry.Kind.COMMAND, undone_in=None).order_by("revision").last()
    if entry is None:
        raise Refusal("nothing-to-undo", _("There is nothing to undo."))
    battle.entries.filter(pk=entry.pk).update(undone_in=battle.revision + 1)
    changes = (change.inverse for change in unpack_changes(entry.changes, entry.version))
    return Outcome(state.changed(changes), (_event(UNDONE, entry),))


def redo(battle: Battle, state: State) -> Outcome:
    """Restores the command undone last, unless a new one has been given since."""
    commands = battle.entries.filter(kind=Entry.Kind.COMMAND)
    newest = commands.order_by("revision").values_list("revision", flat=True).last() or 0
    entry = commands.filter(undone_in__gt=newest).order_by("undone_in").last()
    if entry is None:
        raise Refusal("nothing-to-redo", _("There is nothing to redo."))
    battle.entries.filter(pk=entry.pk).update(undone_in=None)
    return Outcome(state.changed(unpack_changes(entry.changes, entry.version)), (_event(REDONE, entry),))


def _event(wording: Wording, entry: Entry) -> Event:
    """Only those who heard of a step hear that it was undone."""
    return Event(kind=wording.kind, audience=tuple(sorted({GM, *entry.lines.values_list("viewpoint", flat=True)})))
