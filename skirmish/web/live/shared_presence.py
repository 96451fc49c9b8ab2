"""Workers tell one another who has a battle open on each."""

import asyncio
import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from skirmish.web.live.presence import Presence
from skirmish.web.live.subscription import subscribe

# A worker that has been silent for this long is taken for dead, and its people for gone.
MISSED_HEARTBEATS = 2.5


class SharedPresence:
    """One hub's side of it. It reports at each heartbeat, and at once when the GM or a player comes or goes."""

    def __init__(self, battle_id: str, on_change: Callable[[], None]) -> None:
        self._group, self._name, self._on_change = f"presence.{battle_id}", secrets.token_hex(8), on_change
        self._here = Presence()
        self._is_due = asyncio.Event()
        # By hub: its last report, and when that lapses.
        self._reports: dict[str, tuple[Presence, float]] = {}

    def elsewhere(self) -> Presence:
        """Who is present on the other workers."""
        now = time.monotonic()
        self._reports = {name: report for name, report in self._reports.items() if report[1] > now}
        return sum((presence for presence, _lapses in self._reports.values()), Presence())

    def set_here(self, presence: Presence) -> None:
        if not presence.has_same_names(self._here):
            self._is_due.set()
        self._here = presence

    async def run(self) -> None:
        listening = asyncio.create_task(subscribe(self._group, self._on_report, self._is_due.set))
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(settings.HEARTBEAT_SECONDS):
                        await self._is_due.wait()
                self._is_due.clear()
                await self._report(self._here)
        finally:
            listening.cancel()
            await self._report(Presence())

    async def _report(self, presence: Presence) -> None:
        layer = get_channel_layer()
        assert layer is not None
        with suppress(Exception):  # The subscription logs an outage, and the next heartbeat makes up for this.
            async with asyncio.timeout(settings.HEARTBEAT_SECONDS):
                await layer.group_send(self._group, {"type": "presence", "hub": self._name, **asdict(presence)})

    def _on_report(self, report: Mapping[str, Any]) -> None:
        if (name := report["hub"]) == self._name:
            return
        if name not in self._reports:
            self._is_due.set()  # A newcomer has yet to hear of us.
        before = self.elsewhere()
        presence = Presence(report["has_gm"], tuple(map(tuple, report["players"])), report["watching"])
        self._reports[name] = presence, time.monotonic() + MISSED_HEARTBEATS * settings.HEARTBEAT_SECONDS
        if not self.elsewhere().has_same_names(before):
            self._on_change()
