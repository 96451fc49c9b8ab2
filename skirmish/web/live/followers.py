"""Sends each page the fragments that it follows, and the cards of its units that are acting, whenever they change.

It works after a push has gone out, in a task of its own, so that no card holds up a move.
"""

import asyncio
import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol
from urllib.parse import parse_qsl, urlencode

from channels.db import database_sync_to_async
from django.core.exceptions import PermissionDenied
from django.utils import translation

from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.web.access.grants import Viewer
from skirmish.web.access.requests import BattleAccess
from skirmish.web.fragments import FRAGMENTS
from skirmish.web.live.admission import SOCKET_THREADS
from skirmish.web.live.audience import Audience, ViewerKey

logger = logging.getLogger(__name__)

# Where more of a seat's units are acting at once, the rest get their cards when they are picked.
MAX_ACTING_CARDS = 8
# Room for the ids of all the things that the editor describes at once.
MAX_MESSAGE_LENGTH = 65_536


class Page(Protocol):
    """What is needed of a consumer."""

    viewer_key: ViewerKey

    async def send(self, text_data: str) -> None: ...


class Fragment(NamedTuple):
    """One rendering, which all the pages of a viewer share. `address` is a route and its query."""

    viewer: Viewer
    language: str
    address: str


@dataclass
class Following:
    """The addresses that a page has asked for, and the HTML that it holds by address."""

    addresses: list[str] = field(default_factory=list)
    held: dict[str, str] = field(default_factory=dict)


class Moment:
    """An audience as it stood at a push. The audience itself moves on in another thread."""

    def __init__(self, audience: Audience) -> None:
        self._battle, self._loaded, self._checker = audience.battle, audience.loaded, audience.checker
        self.viewers = audience.viewers
        seats = [(seat.uid, seat.name, seat.token) for seat in self._checker.seats]
        self.version = self._battle.epoch, self._loaded.revision, seats
        self.rendered: dict[Fragment, str] = {}

    def acting_cards(self, viewer: Viewer) -> list[str]:
        units = SeatActions(self._loaded.state, viewer.actor).to_act if viewer.actor.role != "spectator" else ()
        return [f"card/?{urlencode({'unit': unit})}" for unit in units[:MAX_ACTING_CARDS]]

    def render(self, fragment: Fragment) -> str:
        route, _, query = fragment.address.partition("?")
        access = BattleAccess(self._battle, self._loaded, fragment.viewer, self._checker)
        try:
            with translation.override(fragment.language):
                return FRAGMENTS[route](access, dict(parse_qsl(query)))
        except PermissionDenied:
            return ""
        except Exception:
            logger.exception("Could not render %s of battle %s", route, self._battle.uid)
            return ""


class Followers:
    """The pages of one battle that follow fragments. A socket that never asks costs nothing, and is sent none."""

    def __init__(self) -> None:
        self._pages: dict[Page, Following] = {}
        self._moment: Moment | None = None
        self._wake = asyncio.Event()

    def hear(self, page: Page, message: str) -> None:
        """Takes "follow" and then addresses, one for each route at most. Anything else is ignored."""
        verb, *addresses = message[:MAX_MESSAGE_LENGTH].split(" ")
        if verb == "follow":
            by_route = {route: each for each in addresses if (route := each.partition("?")[0]) in FRAGMENTS}
            self._pages.setdefault(page, Following()).addresses = list(by_route.values())
            self._wake.set()

    def leave(self, page: Page) -> None:
        self._pages.pop(page, None)

    def move_on(self, audience: Audience) -> None:
        """Call it once a push has gone out."""
        before, self._moment = self._moment, Moment(audience)
        if before and before.version == self._moment.version:
            self._moment.rendered = before.rendered
        if self._pages:
            self._wake.set()

    async def run(self) -> None:
        while await self._wake.wait():
            self._wake.clear()
            if self._moment:
                await self._catch_up(self._moment)

    async def _catch_up(self, moment: Moment) -> None:
        """Sends what has changed, the most urgent first. After each rendering it gives way to anything newer."""
        wanted = self._wanted(moment)
        await self._take_back_all_but(wanted)
        for fragment in moment.rendered.keys() - wanted.keys():
            del moment.rendered[fragment]
        render = database_sync_to_async(moment.render, thread_sensitive=False, executor=SOCKET_THREADS)
        for fragment, pages in wanted.items():
            if is_new := fragment not in moment.rendered:
                moment.rendered[fragment] = await render(fragment)
            for page in pages:
                await self._send(page, fragment.address, moment.rendered[fragment])
            if is_new and self._wake.is_set():
                return

    def _wanted(self, moment: Moment) -> dict[Fragment, list[Page]]:
        wanted = defaultdict(list)
        for _rank, fragment, page in sorted(self._ranked(moment), key=lambda each: each[0]):
            wanted[fragment].append(page)
        return wanted

    def _ranked(self, moment: Moment) -> Iterator[tuple[tuple[int, ...], Fragment, Page]]:
        """The card that a new turn picks up, then what is on screen, then the other acting cards. Spectators last."""
        for page, following in self._pages.items():
            if viewer := moment.viewers.get(page.viewer_key):
                acting, role = moment.acting_cards(viewer), viewer.actor.role
                for turn, addresses in enumerate((acting[:1], following.addresses, acting[1:])):
                    for address in addresses:
                        rank = role == "spectator", turn, role == "gm"
                        yield rank, Fragment(viewer, page.viewer_key.language, address), page

    async def _take_back_all_but(self, wanted: Mapping[Fragment, list[Page]]) -> None:
        """A page must not hold on to what is not kept up to date."""
        kept = {(page, fragment.address) for fragment, pages in wanted.items() for page in pages}
        held = [(page, address) for page, following in self._pages.items() for address in following.held]
        for page, address in held:
            if (page, address) not in kept:
                await self._send(page, address, None)

    async def _send(self, page: Page, address: str, html: str | None) -> None:
        following = self._pages.get(page)
        if following is None or following.held.get(address) == html:
            return
        if html is None:
            del following.held[address]
        else:
            following.held[address] = html
        with suppress(Exception):  # The hub closes a socket that has failed, at its next push.
            await page.send(json.dumps({"fragment": address, "html": html}, ensure_ascii=False))
