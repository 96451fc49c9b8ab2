"""Wakes the hubs that show a battle, in whichever process they are."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.db import transaction

from skirmish.rules.records.base import Json
from skirmish.server.event_loop import run_on_server_loop

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 1
THIS_PROCESS = secrets.token_hex(8)

# This process's hubs by battle, which hear at once and not by the channel layer. Any thread may call one.
listeners: dict[str, Callable[[Json], object]] = {}


def group_of(battle_id: str) -> str:
    return f"battle.{battle_id}"


def is_echo(announcement: Mapping[str, Any]) -> bool:
    """Whether what the channel layer has brought was already given to this process's listener."""
    return announcement.get("heard_in") == THIS_PROCESS


def notify_hubs(battle_id: str, ping: Json | None = None, revision: int | None = None, epoch: int = 0) -> None:
    """After the current transaction commits, if there is one.

    Unless it is of a ping or of a command's revision, the hubs read the seats, links and chat afresh.
    """
    transaction.on_commit(
        partial(_wake, battle_id, {"type": "wake", "ping": ping, "revision": revision, "epoch": epoch})
    )


def _wake(battle_id: str, message: Json) -> None:
    try:
        if listener := listeners.get(battle_id):
            listener(message)
            message = message | {"heard_in": THIS_PROCESS}
        if not isinstance(get_channel_layer(), InMemoryChannelLayer):  # That one reaches no other process.
            run_on_server_loop(_send(group_of(battle_id), message))
    except Exception as error:
        # The change is saved, so its sender must still hear that. The hubs' next heartbeat finds it.
        logger.warning("Could not announce a change to battle %s: %r", battle_id, error)


async def _send(group: str, message: Json) -> None:
    layer = get_channel_layer()
    assert layer is not None
    async with asyncio.timeout(TIMEOUT_SECONDS):
        await layer.group_send(group, message)
