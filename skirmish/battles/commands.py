"""The one write path. Every change to a battle's records is made here, in one transaction with its history entry."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction

from skirmish.battles import history, undo
from skirmish.battles.cache import LoadedBattle, forget_all, keep, load
from skirmish.battles.models import Battle, Entry, Link, LogLine
from skirmish.battles.models.history import KEY_LENGTH
from skirmish.battles.notify import notify_hubs
from skirmish.battles.storage import write_rows
from skirmish.formats.history import BattleHistory
from skirmish.formats.records import VERSION, pack_changes
from skirmish.rules.actor import SPECTATORS, Actor
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import Outcome, authorise, execute, read_command
from skirmish.rules.engine.inputs import Text, Whole
from skirmish.rules.engine.refusals import Stale
from skirmish.rules.records.base import Json, from_json, to_json
from skirmish.rules.records.events import Event
from skirmish.rules.records.forces import Side
from skirmish.rules.records.state import Change
from skirmish.rules.records.turn import Turn
from skirmish.rules.words import Phrase, _

CHANCE = Chance(random.SystemRandom())

KEY = Text(Phrase("key"), KEY_LENGTH)
REVISION = Whole(Phrase("revision"), 0, 2**31 - 1)
HISTORY_VERBS = {"undo": undo.undo, "redo": undo.redo, "rewind": undo.rewind}


@dataclass(frozen=True)
class Receipt:
    """The answer to a command that was carried out: the revision it made, and any notice for its sender."""

    revision: int
    notice: Phrase | None = None


def create(owner: User, outcome: Outcome) -> Battle:
    """Stores a new battle. Its first entry holds every record, and cannot be undone."""
    return create_with_history(owner, BattleHistory.starting_at(outcome.state, outcome.events))


def create_with_history(owner: User, history: BattleHistory) -> Battle:
    """Stores a battle that has a past, from a file or as a branch. It gets new links, and nobody is seated."""
    with transaction.atomic():
        battle = Battle(uid=CHANCE.new_id(), owner=owner, revision=len(history.steps))
        write_rows(battle, history.state, [Change(None, record) for record in history.state])
        numbered = list(enumerate(history.steps, start=1))
        undone_in = {
            step.target: revision if step.kind == "undo" else None
            for revision, step in numbered
            if step.kind in ("undo", "redo")
        }
        round_number = 0
        for revision, step in numbered:
            turns = (change.after for change in step.changes if isinstance(change.after, Turn))
            round_number = next((turn.round for turn in turns), round_number)
            entry = Entry(battle=battle, revision=revision, round=round_number, kind=step.kind, command=step.command)
            entry.sender_name, entry.key = step.by, str(revision)
            entry.target, entry.undone_in = step.target, undone_in.get(revision)
            _append(entry, step.changes, step.events)
        Link.objects.create(battle=battle, viewpoint=SPECTATORS)
    return battle


def perform(
    battle: Battle, actor: Actor, form: Mapping[str, str], command: Command | None = None, chance: Chance = CHANCE
) -> Receipt:
    """Carries out the command in a form, or raises its refusal. The form also has the `key` and `revision`.

    A `command` is passed when the server has made it, as from an uploaded file.
    """
    authorise(actor, for_players=True)
    key, seen = KEY.read(form.get("key", "")), int(REVISION.read(form.get("revision", "")))
    with transaction.atomic():
        battle = Battle.objects.select_for_update().get(pk=battle.pk)
        if first := battle.entries.filter(sender=actor.sender, key=key).values_list("revision", "notice").first():
            return Receipt(first[0], first[1] and from_json(first[1], Phrase))

        if (loaded := load(battle)).revision != battle.revision:  # The database was put back under a running server.
            forget_all()
            loaded = load(battle)
        entry, outcome = _run(battle, loaded, actor, form, command, seen, chance)
        changes = outcome.state.changes_since(loaded.state)
        if entry.kind == Entry.Kind.COMMAND and not changes:
            entry.kind = Entry.Kind.IDLE
        battle.revision += 1
        write_rows(battle, outcome.state, changes)
        entry.battle, entry.revision, entry.round = battle, battle.revision, outcome.state.turn.round
        entry.sender, entry.sender_name, entry.key = actor.sender, actor.name, key
        entry.notice = outcome.notice and to_json(outcome.notice)
        following = loaded.followed_by(outcome.state, changes)
        history.carry_logs(loaded, following, entry, _append(entry, changes, outcome.events))
        transaction.on_commit(partial(keep, battle, following))
        notify_hubs(battle.uid, revision=battle.revision, epoch=battle.epoch)
    return Receipt(battle.revision, outcome.notice)


def _run(
    battle: Battle,
    loaded: LoadedBattle,
    actor: Actor,
    form: Mapping[str, str],
    command: Command | None,
    seen: int,
    chance: Chance,
) -> tuple[Entry, Outcome]:
    """Runs a command, undo, redo or rewind in memory. The entry is not yet saved."""
    if command is None and (verb := form.get("command", "")) in HISTORY_VERBS:
        authorise(actor, for_players=False)
        if seen < loaded.revision:
            raise Stale("stale", _("Something else has just happened. Look again, then try again."))
        entry, outcome = HISTORY_VERBS[verb](battle, loaded, form)
        entry.command = {"command": verb}
        return entry, outcome
    command = command or read_command(loaded.state, actor, form)
    outcome = execute(loaded.state, actor, command, chance, partial(loaded.changed_since, seen))
    given: Json = {"command": command.verb, **to_json(command.given())}
    return Entry(kind=Entry.Kind.COMMAND, command=given), outcome


def _append(entry: Entry, changes: Sequence[Change], events: Sequence[Event]) -> list[LogLine]:
    """Saves an entry, its log lines, and a link for each side that it adds."""
    battle = entry.battle
    entry.version, entry.changes = VERSION, pack_changes(changes)
    entry.save()

    lines, counts = [], Counter[str]()
    for event in events:
        data = to_json(replace(event, audience=None))
        for viewpoint in event.audience or ():
            counts[viewpoint] += 1
            lines.append(LogLine(battle=battle, entry=entry, viewpoint=viewpoint, number=counts[viewpoint], event=data))
    LogLine.objects.bulk_create(lines)

    # A side that is removed keeps its link, which works again if the removal is undone.
    new_sides = (change.after for change in changes if isinstance(change.after, Side) and not change.before)
    Link.objects.bulk_create([Link(battle=battle, viewpoint=side.id) for side in new_sides], ignore_conflicts=True)
    return lines
