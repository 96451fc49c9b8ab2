"""Writing and erasing a whole battle in short transactions, so that other tables play on. Meanwhile it is hidden."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from random import SystemRandom

from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.utils import timezone

from skirmish.accounts.tokens import new_token
from skirmish.battles.models import Battle, Entry, Link, LogLine
from skirmish.battles.statements import Statement, insert, run, update
from skirmish.battles.steps import StoredStep, step_statements
from skirmish.battles.storage import row_statements, to_columns
from skirmish.rules.actor import SPECTATORS
from skirmish.rules.engine.chance import Chance
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State

STEPS_AT_ONCE = 200
ERASED_AT_ONCE = 500
# No draft takes this long, so an older one was left by a crash.
ABANDONED_AFTER = timedelta(hours=6)


class Draft:
    """A new battle that is being written: first its history, oldest step first, and then its records."""

    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._waiting: list[StoredStep] = []

    def add(self, step: StoredStep) -> None:
        self._battle.revision += 1
        self._waiting.append(step)
        if len(self._waiting) == STEPS_AT_ONCE:
            statements, self._waiting = list(step_statements(self._battle, self._waiting)), []
            with _giving_way():
                _commit(statements)

    def finish(self, state: State) -> Battle:
        """Stores the state that the steps lead to, and shows the battle. It has new links, and nobody is seated."""
        battle = self._battle
        viewpoints = (*(side.id for side in state.sides), SPECTATORS)
        own = {"revision": battle.revision, "played_at": timezone.now(), "is_draft": False}
        _commit(
            [
                *step_statements(battle, self._waiting),
                *row_statements(battle, state, [Change(None, record) for record in state]),
                *insert(
                    Link, [{"battle_id": battle.pk, "viewpoint": each, "token": new_token()} for each in viewpoints]
                ),
                update(Battle, own | to_columns(battle, state, state.battle), id=battle.pk),
            ]
        )
        return Battle.objects.get(pk=battle.pk)


@contextmanager
def drafting(owner: User) -> Iterator[Draft]:
    """A draft to fill and finish. It is erased if the block fails before that."""
    drafts = Battle.with_drafts.filter(is_draft=True)
    for abandoned in drafts.filter(played_at__lt=timezone.now() - ABANDONED_AFTER):
        erase(abandoned)
    battle = Battle.with_drafts.create(uid=Chance(SystemRandom()).new_id(), owner=owner, is_draft=True)
    try:
        yield Draft(battle)
    finally:
        with suppress(DatabaseError):  # It must not hide the first failure. A later draft clears this one away.
            if drafts.filter(pk=battle.pk).exists():
                erase(battle)


def erase(battle: Battle) -> None:
    """Deletes a battle for good. If that is cut short, what is left counts as an abandoned draft."""
    Battle.with_drafts.filter(pk=battle.pk).update(is_draft=True)
    for rows in (LogLine.objects.filter(battle=battle), Entry.objects.filter(battle=battle)):
        while batch := list(rows.values_list("pk", flat=True)[:ERASED_AT_ONCE]):
            with _giving_way():
                rows.model.objects.filter(pk__in=batch).delete()
    Battle.with_drafts.filter(pk=battle.pk).delete()


def _commit(statements: list[Statement]) -> None:
    with transaction.atomic():
        run(statements)


@contextmanager
def _giving_way() -> Iterator[None]:
    """Rests for as long as the block took. SQLite keeps no queue: a waiting writer gets in only if it finds a gap."""
    start = time.monotonic()
    yield
    time.sleep(time.monotonic() - start)
