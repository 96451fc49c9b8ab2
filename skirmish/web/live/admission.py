"""Lets a crowd in without keeping the GM and the players waiting."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, parse_cookie
from django.utils.translation import get_language_from_request

from skirmish.web.access.grants import PLAYER_COOKIE, SEATS_COOKIE, WATCH_COOKIE, Grants
from skirmish.web.access.requests import admit, find_battle
from skirmish.web.live.audience import ViewerKey

# In each queue. More would only take turns at the interpreter's lock, with each other and with the players' requests.
SPECTATOR_REQUESTS_AT_ONCE = 2
# For checks and pushes. In the event loop's own pool they would queue behind a crowd's static files.
SOCKET_THREADS = ThreadPoolExecutor(6, "sockets")


class Arrival(NamedTuple):
    """All that decides whether a socket is let in. A whole audience has the same, but for its languages."""

    battle_id: str
    # Without the account, which only the session can tell.
    grants: Grants
    session: str
    wanted: str
    language: str

    @classmethod
    def read(cls, battle_id: str, headers: dict[str, str], wanted: str) -> "Arrival":
        request = HttpRequest()
        request.COOKIES = cookies = parse_cookie(headers.get("cookie", ""))
        request.META["HTTP_ACCEPT_LANGUAGE"] = headers.get("accept-language", "")
        session = cookies.get(settings.SESSION_COOKIE_NAME, "")
        return cls(battle_id, Grants.read(cookies, None), session, wanted, get_language_from_request(request))


_checks: dict[Arrival, asyncio.Task[ViewerKey]] = {}


async def viewer_key_of(arrival: Arrival) -> ViewerKey:
    """Checks access. Equal arrivals share the check under way: the hub checks again before it sends them anything."""
    if arrival not in _checks:
        check = database_sync_to_async(_check, thread_sensitive=False, executor=SOCKET_THREADS)
        _checks[arrival] = asyncio.create_task(check(arrival))
        _checks[arrival].add_done_callback(lambda _task: _checks.pop(arrival))
    return await asyncio.shield(_checks[arrival])


def _check(arrival: Arrival) -> ViewerKey:
    """The key names the viewer that was admitted, so that a socket never turns into another's."""
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(arrival.session)
    grants = Grants(get_user(request).pk, arrival.grants.seats, arrival.grants.watch)
    viewer = admit(find_battle(arrival.battle_id), grants, arrival.wanted).viewer
    return ViewerKey(grants, viewer.name, arrival.language, arrival.session if viewer.is_owner else "")


class SpectatorQueue:
    """ASGI middleware that queues spectators' requests: a queue for each battle, and one for static files."""

    def __init__(self, application: Any) -> None:
        self._application = application
        self._queues: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if name := _queue_name(scope):
            async with self._queues.setdefault(name, asyncio.Semaphore(SPECTATOR_REQUESTS_AT_ONCE)):
                await self._application(scope, receive, send)
        else:
            await self._application(scope, receive, send)


def _queue_name(scope: Any) -> str:
    """The queue that a request waits in, or blank. It decides only who waits, so no cookie is verified."""
    path, cookies = scope["path"], parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin1"))
    if cookies.keys() & {SEATS_COOKIE, PLAYER_COOKIE, settings.SESSION_COOKIE_NAME}:
        return ""
    if path.startswith(settings.STATIC_URL):
        return "static"
    return "/".join(path.split("/")[:3]) if WATCH_COOKIE in cookies or "/watch/" in path else ""
