"""Wakes the hubs that show a battle, in whichever process they are."""

import logging
from functools import partial

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

from skirmish.rules.record import Json

logger = logging.getLogger(__name__)


def group_of(battle_id: str) -> str:
    return f"battle.{battle_id}"


def announce(battle_id: str, ping: Json | None = None) -> None:
    """After the current transaction commits, if there is one."""
    transaction.on_commit(partial(_wake, battle_id, ping))


def _wake(battle_id: str, ping: Json | None) -> None:
    try:
        layer = get_channel_layer()
        assert layer is not None
        async_to_sync(layer.group_send)(group_of(battle_id), {"type": "wake", "ping": ping})
    except Exception as error:
        # The change is saved, so its sender must still hear that. The hubs' next heartbeat finds it.
        logger.warning("Could not announce a change to battle %s: %r", battle_id, error)
