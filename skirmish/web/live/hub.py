"""One hub for each battle in each process. It alone pushes to that battle's sockets, so pushes arrive in order."""

import asyncio
import contextvars
import logging
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, Protocol

from channels.db import database_sync_to_async
from django.conf import settings

from skirmish.battles.chat import Ping
from skirmish.battles.notify import group_of, is_echo, listeners
from skirmish.rules.records.base import from_json
from skirmish.web.live.admission import SOCKET_THREADS
from skirmish.web.live.audience import ViewerKey
from skirmish.web.live.broadcast import Broadcast, PendingChanges, Push
from skirmish.web.live.followers import Followers
from skirmish.web.live.presence import Presence
from skirmish.web.live.shared_presence import SharedPresence
from skirmish.web.live.subscription import subscribe

logger = logging.getLogger(__name__)

# The codes that a socket is closed with. The browser tries again after all but the first.
TURNED_AWAY = 4403
FULL = 4429
TRY_AGAIN = 4503

# Spectators are written to, and let in, this many at a time. In between, the event loop answers the players.
SPECTATORS_AT_ONCE = 100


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
    return sum(hub._counts.total() for hub in _hubs.values())


class Hub:
    """A task that pushes to a battle's sockets after each announcement and heartbeat, until the last has left."""

    def __init__(self, battle_id: str) -> None:
        self._battle_id = battle_id
        self._broadcast = Broadcast(battle_id)
        # Those that have had their snapshot, and in order of arrival those that wait for it.
        self._live: dict[ViewerKey, set[Socket]] = {}
        self._waiting: dict[Socket, None] = {}
        self._counts: Counter[ViewerKey] = Counter()
        self._pending = PendingChanges()
        self._wake = asyncio.Event()
        self._presence = SharedPresence(battle_id, self._wake.set)
        self.followers = Followers()
        # It outlives the socket that caused it, so it must not inherit that one's context.
        self._task = asyncio.create_task(self._run(), context=contextvars.Context())

    def add(self, socket: Socket) -> None:
        self._waiting[socket] = None
        self._counts[socket.viewer_key] += 1
        self._on_announcement({})

    def leave(self, socket: Socket) -> None:
        key = socket.viewer_key
        if socket in self._waiting:
            del self._waiting[socket]
        elif socket in self._live.get(key, ()):
            self._live[key].remove(socket)
        else:
            return
        self.followers.leave(socket)
        self._counts[key] -= 1
        if not self._counts[key]:
            del self._counts[key]
            self._live.pop(key, None)
        if not key.is_spectator:
            self._wake.set()  # So that the others see a player go.

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        listeners[self._battle_id] = lambda announcement: loop.call_soon_threadsafe(
            self._on_announcement, announcement, context=contextvars.Context()
        )
        # Whatever was announced before it joined, or while the channel layer was down, is found by reading afresh.
        listening = subscribe(group_of(self._battle_id), self._on_message, partial(self._on_announcement, {}))
        helpers = [asyncio.create_task(listening), asyncio.create_task(self.followers.run())]
        if settings.HAS_REDIS:
            helpers.append(asyncio.create_task(self._presence.run()))
        next_heartbeat = time.monotonic() + settings.HEARTBEAT_SECONDS
        try:
            while self._counts:
                with suppress(TimeoutError):
                    async with asyncio.timeout(next_heartbeat - time.monotonic()):
                        await self._wake.wait()
                self._wake.clear()
                is_heartbeat = time.monotonic() >= next_heartbeat
                if is_heartbeat:
                    next_heartbeat = time.monotonic() + settings.HEARTBEAT_SECONDS
                await self._push_to_all(is_heartbeat=is_heartbeat)
        finally:
            del _hubs[self._battle_id], listeners[self._battle_id]
            for helper in helpers:
                helper.cancel()

    async def _push_to_all(self, *, is_heartbeat: bool) -> None:
        """The GM and the players come first, whether they are waiting or not."""
        counts, pending, self._pending = dict(self._counts), self._pending, PendingChanges()
        arrivals = self._next_arrivals()
        pushes = await self._prepare(counts, pending, is_heartbeat=is_heartbeat)
        for key in sorted(counts, key=lambda key: key.is_spectator):
            push = pushes.get(key) if pushes else None
            if push is None:
                for socket in (*self._live.get(key, ()), *arrivals.get(key, ())):
                    await self._close(socket, TRY_AGAIN if pushes is None else TURNED_AWAY)
                continue
            if push.has_changes or is_heartbeat:
                await self._update(key, push.update)
            for socket in arrivals.get(key, ()):
                await self._let_in(socket, push)
        if pushes and self._broadcast.audience:
            self.followers.move_on(self._broadcast.audience)
        if self._waiting:
            self._wake.set()

    def _next_arrivals(self) -> dict[ViewerKey, list[Socket]]:
        players = [socket for socket in self._waiting if not socket.viewer_key.is_spectator]
        spectators = (socket for socket in self._waiting if socket.viewer_key.is_spectator)
        arrivals: dict[ViewerKey, list[Socket]] = {}
        for socket in (*players, *islice(spectators, SPECTATORS_AT_ONCE)):
            arrivals.setdefault(socket.viewer_key, []).append(socket)
        return arrivals

    async def _prepare(
        self, counts: Mapping[ViewerKey, int], pending: PendingChanges, *, is_heartbeat: bool
    ) -> dict[ViewerKey, Push] | None:
        """None if the battle cannot be read."""
        prepare = database_sync_to_async(self._broadcast.prepare, thread_sensitive=False, executor=SOCKET_THREADS)
        self._broadcast.elsewhere = self._presence.elsewhere()
        try:
            pushes = await prepare(counts, pending, is_heartbeat=is_heartbeat)
        except Exception:
            logger.exception("Could not read battle %s", self._battle_id)
            return None
        if settings.HAS_REDIS and (audience := self._broadcast.audience):
            self._presence.set_here(Presence.of((audience.viewers[key], counts[key]) for key in pushes))
        return pushes

    async def _update(self, key: ViewerKey, text: str) -> None:
        for number, socket in enumerate(list(self._live.get(key, ()))):
            if key.is_spectator and number % SPECTATORS_AT_ONCE == SPECTATORS_AT_ONCE - 1:
                await asyncio.sleep(0)
            await self._send(socket, text)

    async def _let_in(self, socket: Socket, push: Push) -> None:
        if socket in self._waiting:
            del self._waiting[socket]
            self._live.setdefault(socket.viewer_key, set()).add(socket)
            await self._send(socket, push.snapshot_for(socket.version_held))

    async def _send(self, socket: Socket, text: str) -> None:
        try:
            await socket.send(text)
        except Exception:
            logger.exception("Could not push to a viewer of battle %s", self._battle_id)
            await self._close(socket, TRY_AGAIN)

    async def _close(self, socket: Socket, code: int) -> None:
        self.leave(socket)
        with suppress(Exception):  # It may be gone already.
            await socket.close(code)

    def _on_message(self, announcement: Mapping[str, Any]) -> None:
        if not is_echo(announcement):
            self._on_announcement(announcement)

    def _on_announcement(self, announcement: Mapping[str, Any]) -> None:
        if revision := announcement.get("revision"):
            self._pending.latest = max((announcement["epoch"], revision), self._pending.latest)
        elif ping := announcement.get("ping"):
            self._pending.pings.append(from_json(ping, Ping))
        else:
            self._pending.is_only_commands = False
        self._wake.set()
