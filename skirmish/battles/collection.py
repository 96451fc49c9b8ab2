"""A GM's collection of battles: adding examples, copying, and the bin."""

from dataclasses import replace
from datetime import datetime

import msgspec
from django.contrib.auth.models import User
from django.utils import timezone

from skirmish.battles import picture_use
from skirmish.battles.cache import load
from skirmish.battles.commands import CHANCE, create
from skirmish.battles.drafts import drafting, erase
from skirmish.battles.history import stored_steps
from skirmish.battles.models import Battle
from skirmish.battles.notify import notify_hubs
from skirmish.battles.replay import state_at
from skirmish.battles.steps import StoredStep
from skirmish.examples import EXAMPLES
from skirmish.formats.history import rename
from skirmish.formats.progress import Progress, counted, unwatched
from skirmish.rules.engine.execution import Outcome
from skirmish.rules.new_battle import plan_only
from skirmish.rules.words import Say, in_english


def add_example(owner: User, key: str, say: Say = in_english) -> Battle:
    return create(owner, EXAMPLES[key].stage(CHANCE, say).outcome)


def copy(battle: Battle, name: str, *, with_units: bool) -> Battle:
    """A copy of the battle as it stands. It starts a history of its own, with new links and nobody seated."""
    state = load(battle).state
    sides = [replace(side, real_dice_seats=()) for side in state.sides]
    units = [replace(unit, seat="") for unit in state.units.values()]
    state = state.having(replace(state.battle, name=name), *sides, *units)
    return create(battle.owner, Outcome(state if with_units else plan_only(state, CHANCE)))


def branch(battle: Battle, revision: int, name: str, progress: Progress = unwatched) -> Battle:
    """A copy as it stood at a revision, with its history up to there."""
    state = state_at(battle, load(battle), revision)
    with drafting(battle.owner) as draft:
        for step in counted(stored_steps(battle, revision), revision, progress):
            draft.add(_renamed(step, state.battle.name, name))
        return draft.finish(state.having(replace(state.battle, name=name)))


def _renamed(step: StoredStep, old: str, new: str) -> StoredStep:
    if b'"battle"' not in (text := msgspec.json.encode(step.changes)):  # Few are worth decoding.
        return step
    rename(changes := msgspec.json.decode(text), old, new)
    return replace(step, changes=changes)


def open_replay(battle: Battle, *, is_open: bool) -> None:
    """Lets everyone replay from any viewpoint, whenever the battle is over."""
    Battle.objects.filter(pk=battle.pk).update(replay_open=is_open)


def delete(battle: Battle) -> None:
    Battle.objects.filter(pk=battle.pk).update(deleted_at=timezone.now())
    notify_hubs(battle.uid)


def restore(battle: Battle) -> None:
    Battle.objects.filter(pk=battle.pk).update(deleted_at=None)


def empty_bin(owner: User, until: datetime) -> None:
    """Deletes for good what had been put there by that time, with the pictures that no other battle has had."""
    binned = owner.battles.filter(deleted_at__lte=until)
    theirs = picture_use.files_of(binned)
    for battle in binned:
        erase(battle)
    picture_use.discard_unused(theirs)
