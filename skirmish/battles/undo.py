"""Undo, redo and rewind: the states they lead to, for the write path to store."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.models import Battle, Entry
from skirmish.battles.replay import state_at
from skirmish.formats.records import unpack_changes, unpack_event
from skirmish.rules.actor import GM
from skirmish.rules.engine.execution import Outcome
from skirmish.rules.engine.inputs import Whole
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.events import REDONE, REWOUND, UNDONE, Event, Wording
from skirmish.rules.records.explored import Explored
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.plan import THING_KINDS
from skirmish.rules.records.questions import Question
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import round_name
from skirmish.rules.records.turn import Turn, TurnOrder
from skirmish.rules.visibility.known_state import viewpoints
from skirmish.rules.words import Listing, Phrase, _

MAX_NAMED = 3


class Result(NamedTuple):
    """An outcome, with the kind and target of the entry that will record it."""

    kind: Entry.Kind
    target: int | None
    outcome: Outcome


def undo(battle: Battle, loaded: LoadedBattle, form: Mapping[str, str]) -> Result:
    """Reverses the newest command that still stands, from its stored changes and not by running any rule."""
    entry = _commands(battle, loaded).filter(undone_in=None).order_by("revision").last()
    if entry is None:
        raise Refusal("nothing-to-undo", _("There is nothing to undo."))
    changes = _changes_of(battle, loaded, entry, backwards=True)
    state = loaded.state.changed(change.inverse for change in changes)
    notice = _("Undone: %(step)s.", step=_summary(entry, changes))
    return Result(Entry.Kind.UNDO, entry.revision, Outcome(state, (_event(UNDONE, entry),), notice))


def redo(battle: Battle, loaded: LoadedBattle, form: Mapping[str, str]) -> Result:
    """Restores the command undone last, unless a new one has been given since."""
    commands = _commands(battle, loaded)
    newest = commands.order_by("revision").values_list("revision", flat=True).last() or 0
    entry = commands.filter(undone_in__gt=newest).order_by("undone_in").last()
    if entry is None:
        raise Refusal("nothing-to-redo", _("There is nothing to redo."))
    changes = _changes_of(battle, loaded, entry, backwards=False)
    state = loaded.state.changed(changes)
    notice = _("Redone: %(step)s.", step=_summary(entry, changes))
    return Result(Entry.Kind.REDO, entry.revision, Outcome(state, (_event(REDONE, entry),), notice))


def rewind(battle: Battle, loaded: LoadedBattle, form: Mapping[str, str]) -> Result:
    """Puts everything back as it was at the revision `to`, in one step that can itself be undone."""
    target = int(Whole(_("Step"), 1, loaded.revision).read(form.get("to", "")))
    state = state_at(battle, loaded, target)
    when = round_name(state) if state.turn.round else _("Deployment")
    if state.turn.phase == "exploring":
        when = _("Exploring")
    event = Event(kind=REWOUND.kind, values={"when": when}, audience=tuple(viewpoints(state)))
    return Result(Entry.Kind.COMMAND, target, Outcome(state, (event,)))


def _commands(battle: Battle, loaded: LoadedBattle) -> QuerySet[Entry]:
    return battle.entries.filter(kind=Entry.Kind.COMMAND, revision__lte=loaded.revision)


def _changes_of(battle: Battle, loaded: LoadedBattle, entry: Entry, *, backwards: bool) -> list[Change]:
    """The changes of the entry that is next to be undone, or redone."""
    try:
        return unpack_changes(entry.changes, entry.version, loaded.state.records, backwards=backwards)
    except (LookupError, TypeError, ValueError):
        # Another process has just undone or redone one, or an imported undo did not restore what it claimed to.
        stood = state_at(battle, loaded, entry.revision)
        return unpack_changes(entry.changes, entry.version, stood.records, backwards=True)


def _event(wording: Wording, entry: Entry) -> Event:
    """The event of an undo or redo, for those alone who heard of the step."""
    return Event(kind=wording.kind, audience=tuple(sorted({GM, *entry.lines.values_list("viewpoint", flat=True)})))


def _summary(entry: Entry, changes: Sequence[Change]) -> Phrase:
    """What a step did, for the GM: its first line in the log, or with none what it changed. A player's is signed."""
    told = [unpack_event(line.event, entry.version) for line in entry.lines.filter(viewpoint=GM).order_by("number")[:2]]
    summary = told[0].phrase if told else _changed(changes)
    if len(told) > 1:
        summary = _("%(first)s, and what followed", first=summary)
    if entry.sender_name and entry.sender != GM:
        summary = _("%(step)s (%(player)s)", step=summary, player=entry.sender_name)
    return summary


def _changed(changes: Sequence[Change]) -> Phrase:
    records = [change.record for change in changes]
    asked = [change.before for change in changes if isinstance(change.before, Question)]
    if asked:
        return _("the answer to “%(question)s”", question=asked[0].query.prompt)
    if asking := [each for each in records if isinstance(each, Question)]:
        return _("the question “%(question)s”", question=asking[0].query.prompt)
    if names := sorted(each.name for each in records if isinstance(each, Unit | Side)):
        return _("a change to %(names)s", names=Listing((*names[:MAX_NAMED], *["…"] * (len(names) > MAX_NAMED))))
    if any(isinstance(each, THING_KINDS) for each in records):
        return _("a change to the plan")
    if any(isinstance(each, Knowledge | Explored) for each in records):
        return _("a change to what a side has seen")
    if any(isinstance(each, TurnOrder | Turn) for each in records):
        return _("a change to the order of play")
    return _("a change to the settings")
