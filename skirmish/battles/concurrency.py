"""Working on a battle as if nobody else were, without keeping the database locked meanwhile."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary

from django.db import transaction

from skirmish.battles.models import Battle

T = TypeVar("T")

UNLOCKED_ATTEMPTS = 3

_locks: "WeakValueDictionary[str, threading.RLock]" = WeakValueDictionary()
_locks_lock = threading.Lock()


class Overtaken(Exception):
    """Another process changed the battle during an attempt."""


def exclusively(battle: Battle, attempt: Callable[[], T]) -> T:
    """Calls `attempt` until it is not `Overtaken`. This process's threads take turns at a battle.

    The last attempt locks the battle's row, so that a slow one cannot lose to other processes' quick ones for ever.
    """
    with _locks_lock:
        lock = _locks.setdefault(battle.uid, threading.RLock())
    with lock:
        for _attempt in range(UNLOCKED_ATTEMPTS):
            with suppress(Overtaken):
                return attempt()
        with transaction.atomic():
            Battle.objects.select_for_update().get(pk=battle.pk)
            return attempt()
