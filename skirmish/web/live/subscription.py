"""Listens to a group of the channel layer, through its outages."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from channels.layers import BaseChannelLayer, get_channel_layer
from django.conf import settings

logger = logging.getLogger(__name__)

Handler = Callable[[Mapping[str, Any]], None]


async def subscribe(group: str, on_message: Handler, on_joined: Callable[[], None]) -> None:
    """Passes on a group's messages until it is cancelled. Any that were sent before `on_joined` are lost."""
    while True:
        try:
            await _listen_on_a_channel(group, on_message, on_joined)
        except Exception as error:
            logger.warning("Lost the channel layer for %s: %r", group, error)
            await asyncio.sleep(settings.HEARTBEAT_SECONDS)


async def _listen_on_a_channel(group: str, on_message: Handler, on_joined: Callable[[], None]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    channel = await layer.new_channel()
    receiving = asyncio.create_task(_receive(layer, channel, on_message))
    try:
        await layer.group_add(group, channel)
        on_joined()
        # A membership lapses after a day unless it is renewed, however quiet the group.
        while not (await asyncio.wait([receiving], timeout=settings.HEARTBEAT_SECONDS))[0]:
            await layer.group_add(group, channel)
        receiving.result()
    finally:
        receiving.cancel()
        with suppress(Exception):  # It would take the place of a cancellation, and listening would never end.
            await layer.group_discard(group, channel)


async def _receive(layer: BaseChannelLayer, channel: str, on_message: Handler) -> None:
    while True:
        on_message(await layer.receive(channel))
