"""One hub for each battle in each process. It alone writes to that battle's sockets, so pushes arrive in order."""

import asyncio
import contextvars
import logging
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol

from channels.db import database_sync_to_async
from channels.layers import BaseChannelLayer, get_channel_layer
from django.conf import settings

from skirmish.battles.chat import Ping
from skirmish.battles.notify import group_of
from skirmish.rules.records.base import from_json
from skirmish.web.access.grants import AS_SPECTATOR
from skirmish.web.live.audience import ViewerKey
from skirmish.web.live.broadcast import Broadcast, PendingChanges

logger = logging.getLogger(__name__)

# The codes that a socket is closed with. The browser tries again after all but the first.
TURNED_AWAY = 4403
FULL = 4429
TRY_AGAIN = 4503


class Socket(Protocol):
    """What a hub needs of a consumer."""

    viewer_key: ViewerKey
    version_held: str

    async def send(self, text_data: str) -> None: ...

    async def close(self, code: int) -> None: ...


_hubs: dict[str, "Hub"] = {}


def join(battle_id: str, socket: Socket) -> "Hub":
    if battle_id not in _hubs:
        _hubs[battle_id] = Hub(battle_id)
    _hubs[battle_id].add(socket)
    return _hubs[battle_id]


def viewers() -> int:
    """How many pages are open on this process."""
    return sum(len(hub._sockets) for hub in _hubs.values())


class Hub:
    """A task that pushes to a battle's sockets after each announcement and heartbeat, until the last has left."""

    def __init__(self, battle_id: str) -> None:
        self._battle_id = battle_id
        self._broadcast = Broadcast(battle_id)
        # Each socket, and whether it has had its snapshot.
        self._sockets: dict[Socket, bool] = {}
        self._pending = PendingChanges()
        self._wake = asyncio.Event()
        # It outlives the socket that caused it, so it must not inherit that one's context.
        self._task = asyncio.create_task(self._run(), context=contextvars.Context())

    def add(self, socket: Socket) -> None:
        self._sockets[socket] = False
        self._on_announcement({})

    def leave(self, socket: Socket) -> None:
        if self._sockets.pop(socket, None) and socket.viewer_key.wanted != AS_SPECTATOR:
            self._wake.set()  # So that the others see a player go.

    async def _run(self) -> None:
        listening = asyncio.create_task(self._listen())
        next_heartbeat = time.monotonic() + settings.HEARTBEAT_SECONDS
        try:
            while self._sockets:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), next_heartbeat - time.monotonic())
                self._wake.clear()
                is_heartbeat = time.monotonic() >= next_heartbeat
                if is_heartbeat:
                    next_heartbeat = time.monotonic() + settings.HEARTBEAT_SECONDS
                await self._push_to_all(is_heartbeat=is_heartbeat)
        finally:
            del _hubs[self._battle_id]
            listening.cancel()

    async def _push_to_all(self, *, is_heartbeat: bool) -> None:
        sockets, pending, self._pending = dict(self._sockets), self._pending, PendingChanges()
        prepare = database_sync_to_async(self._broadcast.prepare, thread_sensitive=False)
        try:
            pushes = await prepare(Counter(socket.viewer_key for socket in sockets), pending, is_heartbeat=is_heartbeat)
        except Exception:
            logger.exception("Could not read battle %s", self._battle_id)
            for socket in sockets:
                await self._close(socket, TRY_AGAIN)
            return
        for socket, has_snapshot in sockets.items():
            push = pushes.get(socket.viewer_key)
            if push is None:
                await self._close(socket, TURNED_AWAY)
            elif not has_snapshot:
                await self._send(socket, push.snapshot_for(socket.version_held))
            elif push.has_changes or is_heartbeat:
                await self._send(socket, push.update)

    async def _send(self, socket: Socket, text: str) -> None:
        if socket in self._sockets:
            self._sockets[socket] = True
            try:
                await socket.send(text)
            except Exception:
                logger.exception("Could not push to a viewer of battle %s", self._battle_id)
                await self._close(socket, TRY_AGAIN)

    async def _close(self, socket: Socket, code: int) -> None:
        self.leave(socket)
        with suppress(Exception):  # It may be gone already.
            await socket.close(code)

    async def _listen(self) -> None:
        """Passes on announcements. While the channel layer is down, heartbeats carry the changes instead."""
        while True:
            try:
                await self._listen_on_a_channel()
            except Exception as error:
                logger.warning("Lost the channel layer for battle %s: %r", self._battle_id, error)
                await asyncio.sleep(settings.HEARTBEAT_SECONDS)

    async def _listen_on_a_channel(self) -> None:
        layer, group = get_channel_layer(), group_of(self._battle_id)
        assert layer is not None
        channel = await layer.new_channel()
        receiving = asyncio.create_task(self._receive(layer, channel))
        try:
            await layer.group_add(group, channel)
            self._on_announcement({})  # For whatever was announced before we joined.
            # A membership lapses after a day unless it is renewed, however quiet the battle.
            while not (await asyncio.wait([receiving], timeout=settings.HEARTBEAT_SECONDS))[0]:
                await layer.group_add(group, channel)
            receiving.result()
        finally:
            receiving.cancel()
            await layer.group_discard(group, channel)

    async def _receive(self, layer: BaseChannelLayer, channel: str) -> None:
        while True:
            self._on_announcement(await layer.receive(channel))

    def _on_announcement(self, announcement: Mapping[str, Any]) -> None:
        if revision := announcement.get("revision"):
            self._pending.latest = max((announcement["epoch"], revision), self._pending.latest)
        elif ping := announcement.get("ping"):
            self._pending.pings.append(from_json(ping, Ping))
        else:
            self._pending.is_only_commands = False
        self._wake.set()
