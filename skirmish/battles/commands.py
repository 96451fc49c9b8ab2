"""The one write path. Every change to a battle's records is made here, in one transaction with its history entry."""

import random
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial

import msgspec
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone

from skirmish.battles import history, undo
from skirmish.battles.cache import LoadedBattle, forget_all, keep, load
from skirmish.battles.concurrency import Overtaken, exclusively
from skirmish.battles.drafts import drafting
from skirmish.battles.models import Battle, Entry, Link
from skirmish.battles.models.history import KEY_LENGTH
from skirmish.battles.notify import notify_hubs
from skirmish.battles.statements import run, table, update
from skirmish.battles.steps import StoredStep, lines_of, step_statements
from skirmish.battles.storage import row_statements, to_columns
from skirmish.formats.history import BattleHistory
from skirmish.formats.records import pack_changes
from skirmish.rules.actor import Actor
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import Outcome, authorise, execute, read_command
from skirmish.rules.engine.inputs import Text, Whole
from skirmish.rules.engine.refusals import Stale
from skirmish.rules.records.base import Json, to_json
from skirmish.rules.records.forces import Side
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State
from skirmish.rules.words import Phrase, _

CHANCE = Chance(random.SystemRandom())

KEY = Text(Phrase("key"), KEY_LENGTH)
REVISION = Whole(Phrase("revision"), 0, 2**31 - 1)
HISTORY_VERBS = {"undo": undo.undo, "redo": undo.redo, "rewind": undo.rewind}

# Where the battle stands, and the answer to any command that has had this key.
LOOK_UP = f"""
    SELECT battle.epoch, battle.revision, entry.revision, entry.notice
    FROM {table(Battle)} battle LEFT JOIN {table(Entry)} entry
    ON entry.battle_id = battle.id AND entry.sender = %s AND entry.key = %s WHERE battle.id = %s
"""


@dataclass(frozen=True)
class Receipt:
    """The answer to a command that was carried out: the revision it made, and any notice for its sender."""

    revision: int
    notice: Phrase | None = None


@dataclass(frozen=True)
class Request:
    """A command as it was sent. `seen` is the latest revision that its sender had."""

    actor: Actor
    key: str
    seen: int
    form: Mapping[str, str]
    command: Command | None
    chance: Chance


def create(owner: User, outcome: Outcome) -> Battle:
    """Stores a new battle. Its first entry holds every record, and cannot be undone."""
    return create_with_history(owner, BattleHistory.starting_at(outcome.state, outcome.events))


def create_with_history(owner: User, history: BattleHistory) -> Battle:
    """Stores a battle that has a past. It gets new links, and nobody is seated."""
    state = State.of(history.state.ruleset, (), history.state.geometry)
    with drafting(owner) as draft:
        for step in history.steps:
            state = state.changed(step.changes)
            changes, lines = pack_changes(step.changes, state.records), lines_of(step.events)
            draft.add(
                StoredStep(
                    step.kind, step.by, step.command, step.target, state.turn.round, changes=changes, lines=lines
                )
            )
        return draft.finish(history.state)


def perform(
    battle: Battle, actor: Actor, form: Mapping[str, str], command: Command | None = None, chance: Chance = CHANCE
) -> Receipt:
    """Carries out the command in a form, or raises its refusal. The form also has the `key` and `revision`.

    A `command` is passed when the server has made it, as from an uploaded file.
    """
    authorise(actor, for_players=True)
    key, seen = KEY.read(form.get("key", "")), int(REVISION.read(form.get("revision", "")))
    battle = copy(battle)
    receipt = exclusively(battle, partial(_attempt, battle, Request(actor, key, seen, form, command, chance)))
    notify_hubs(battle.uid, revision=battle.revision, epoch=battle.epoch)
    return receipt


def _attempt(battle: Battle, request: Request) -> Receipt:
    """Runs the rules with no transaction open. If it is overtaken, nobody learns what it rolled."""
    if first := _look_up(battle, request):
        return first
    loaded = load(battle)
    if loaded.revision != battle.revision:
        _look_up(battle, request)
        if battle.revision < loaded.revision:  # The database was put back under a running server.
            forget_all()
        raise Overtaken
    given, (kind, target, outcome) = _run(battle, loaded, request)
    changes = outcome.state.changes_since(loaded.state)
    step = StoredStep(
        kind=Entry.Kind.IDLE if kind == Entry.Kind.COMMAND and not changes else kind,
        by=request.actor.name,
        command=given,
        target=target,
        round=outcome.state.turn.round,
        changes=pack_changes(changes, loaded.state.records),
        lines=lines_of(outcome.events),
        sender=request.actor.sender,
        key=request.key,
        notice=outcome.notice,
    )
    following = loaded.followed_by(outcome.state, changes)
    history.carry_logs(loaded, following, step)
    battle.revision = following.revision
    _commit(battle, outcome.state, changes, step)
    transaction.on_commit(partial(keep, battle, following))
    return Receipt(battle.revision, outcome.notice)


def _look_up(battle: Battle, request: Request) -> Receipt | None:
    """Brings the battle's epoch and revision up to date, and returns the first answer to a key that has been used."""
    with connection.cursor() as cursor:
        cursor.execute(LOOK_UP, [request.actor.sender, request.key, battle.pk])
        row = cursor.fetchone()
    if row is None:
        raise Battle.DoesNotExist
    battle.epoch, battle.revision, made, notice = row
    return Receipt(made, notice and msgspec.json.decode(notice, type=Phrase)) if made else None


def _run(battle: Battle, loaded: LoadedBattle, request: Request) -> tuple[Json, undo.Result]:
    """Runs a command, undo, redo or rewind in memory. It returns the command's fields too."""
    actor, form = request.actor, request.form
    if request.command is None and (verb := form.get("command", "")) in HISTORY_VERBS:
        authorise(actor, for_players=False)
        if request.seen < loaded.revision:
            raise Stale("stale", _("Something else has just happened. Look again, then try again."))
        return {"command": verb}, HISTORY_VERBS[verb](battle, loaded, form)
    command = request.command or read_command(loaded.state, actor, form)
    outcome = execute(loaded.state, actor, command, request.chance, partial(loaded.changed_since, request.seen))
    return {"command": command.verb, **to_json(command.given())}, undo.Result(Entry.Kind.COMMAND, None, outcome)


def _commit(battle: Battle, state: State, changes: Sequence[Change], step: StoredStep) -> None:
    """Stores the step that leads to the battle's revision, unless another has taken that revision."""
    own: Json = {"revision": battle.revision, "played_at": timezone.now()}
    if any(change.after is state.battle for change in changes):
        own |= to_columns(battle, state, state.battle)
    advance = update(Battle, own, id=battle.pk, epoch=battle.epoch, revision=battle.revision - 1)
    statements = [*row_statements(battle, state, changes), *step_statements(battle, [step])]
    # A side that is removed keeps its link, which works again if the removal is undone.
    new_sides = (change.after for change in changes if isinstance(change.after, Side) and not change.before)
    links = [Link(battle=battle, viewpoint=side.id) for side in new_sides]
    with transaction.atomic():
        if not run([advance]):
            raise Overtaken
        run(statements)
        if links:
            Link.objects.bulk_create(links, ignore_conflicts=True)
