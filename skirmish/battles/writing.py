"""The one write path. Every change to a battle's records is made here, in one transaction with its history entry."""

import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction

from skirmish.battles import history
from skirmish.battles.announcing import announce
from skirmish.battles.loading import Current, keep, load
from skirmish.battles.models import Battle, Entry, Link, LogLine
from skirmish.battles.models.history import KEY_LENGTH
from skirmish.battles.storing import write_rows
from skirmish.formats.records import VERSION, pack_changes
from skirmish.rules.actor import SPECTATORS, THE_GM, Actor
from skirmish.rules.chance import Chance
from skirmish.rules.command import Command
from skirmish.rules.engine import Outcome, authorise, execute, read_command
from skirmish.rules.forces import Side
from skirmish.rules.inputs import Text, Whole
from skirmish.rules.record import Json, from_json, to_json
from skirmish.rules.refusals import Stale
from skirmish.rules.state import Change
from skirmish.rules.words import Phrase, _

CHANCE = Chance(random.SystemRandom())

KEY = Text(Phrase("key"), KEY_LENGTH)
REVISION = Whole(Phrase("revision"), 0, 2**31 - 1)
REWINDS = {Entry.Kind.UNDO: history.undo, Entry.Kind.REDO: history.redo}


@dataclass(frozen=True)
class Receipt:
    revision: int
    notice: Phrase | None = None


def create(owner: User, outcome: Outcome) -> Battle:
    """Stores a new battle. Its first entry holds every record, and cannot be undone."""
    with transaction.atomic():
        battle = Battle(uid=CHANCE.new_id(), owner=owner)
        changes = [Change(None, record) for record in outcome.state]
        _append(battle, Entry(kind=Entry.Kind.SET_UP, command={}), THE_GM, outcome, changes)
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
        if first := battle.entries.filter(sender=_sender(actor), key=key).values_list("revision", "notice").first():
            return Receipt(first[0], first[1] and from_json(first[1], Phrase))

        current = load(battle)
        entry, outcome = _decide(battle, current, actor, form, command, seen, chance)
        changes = outcome.state.changes_since(current.state)
        entry.key = key
        if entry.kind == Entry.Kind.COMMAND and not changes:
            entry.kind = Entry.Kind.IDLE
        _append(battle, entry, actor, outcome, changes)
        transaction.on_commit(partial(keep, battle.uid, current.followed_by(outcome.state, changes)))
        announce(battle.uid)
    return Receipt(battle.revision, outcome.notice)


def _decide(
    battle: Battle,
    current: Current,
    actor: Actor,
    form: Mapping[str, str],
    command: Command | None,
    seen: int,
    chance: Chance,
) -> tuple[Entry, Outcome]:
    if command is None and (verb := form.get("command")) in REWINDS:
        authorise(actor, for_players=False)
        if seen < current.revision:
            raise Stale("stale", _("Something else has just happened. Look again, then try again."))
        return Entry(kind=verb, command={"command": verb}), REWINDS[Entry.Kind(verb)](battle, current.state)
    command = command or read_command(current.state, actor, form)
    outcome = execute(current.state, actor, command, chance, partial(current.changed_since, seen))
    given: Json = {"command": command.verb, **to_json(command.given())}
    return Entry(kind=Entry.Kind.COMMAND, command=given), outcome


def _append(battle: Battle, entry: Entry, actor: Actor, outcome: Outcome, changes: list[Change]) -> None:
    battle.revision += 1
    write_rows(battle, changes)
    entry.battle, entry.revision = battle, battle.revision
    entry.sender, entry.sender_name = _sender(actor), actor.name
    entry.version, entry.changes = VERSION, pack_changes(changes)
    entry.notice = outcome.notice and to_json(outcome.notice)
    entry.save()

    lines, counts = [], Counter[str]()
    for event in outcome.events:
        data = to_json(replace(event, audience=None))
        for viewpoint in event.audience or ():
            counts[viewpoint] += 1
            lines.append(LogLine(battle=battle, entry=entry, viewpoint=viewpoint, number=counts[viewpoint], event=data))
    LogLine.objects.bulk_create(lines)

    # A side that is removed keeps its link, which works again if the removal is undone.
    new_sides = (change.after for change in changes if isinstance(change.after, Side) and not change.before)
    Link.objects.bulk_create([Link(battle=battle, viewpoint=side.id) for side in new_sides], ignore_conflicts=True)


def _sender(actor: Actor) -> str:
    return actor.seat or actor.viewpoint
