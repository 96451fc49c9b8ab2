"""Who a request is really from, when it has come through a tunnel or a proxy."""

import logging
from collections.abc import Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from django.conf import settings

logger = logging.getLogger(__name__)

SECURE_SCHEMES = {"http": "https", "websocket": "wss"}


class ForwardedHeaders:
    """ASGI middleware that takes a trusted proxy's word for the visitor's address, and for the scheme and host."""

    def __init__(self, application: Any) -> None:
        self._application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await self._application(as_forwarded(scope) if settings.PUBLIC_URL else scope, receive, send)


def as_forwarded(scope: Any) -> Any:
    headers: dict[bytes, list[str]] = {}
    for name, value in scope.get("headers", ()):
        headers.setdefault(name, []).extend(each.strip() for each in value.decode("latin1").split(","))
    peer = _address((scope.get("client") or [""])[0])
    if peer is None or not (peer.is_loopback or _is_named_proxy(peer)):
        if b"x-forwarded-for" in headers:
            _log_untrusted(str(peer))
        return scope
    scope = dict(scope)
    if visitor := _visitor(headers):
        scope["client"] = [str(visitor), 0]
    if headers.get(b"x-forwarded-proto", [""])[0].lower() in ("https", "wss"):
        scope["scheme"] = SECURE_SCHEMES[scope["type"]]
    if not settings.IS_SHARED_HOST and (host := headers.get(b"x-forwarded-host", [""])[0]):
        scope["headers"] = [
            *(each for each in scope["headers"] if each[0] != b"host"),
            (b"host", host.encode("latin1")),
        ]
    return scope


def _visitor(headers: Mapping[bytes, list[str]]) -> IPv4Address | IPv6Address | None:
    """Each proxy adds to the end of the list, so all before the last stranger is only what that stranger sent.

    A shared host's nginx sets X-Real-IP, and tunnels set X-Forwarded-For. Each passes the other on unchecked.
    """
    forwarded, real = headers.get(b"x-forwarded-for", []), headers.get(b"x-real-ip", [])
    hops = (real or forwarded) if settings.IS_SHARED_HOST else (forwarded or real)
    return next((each for each in map(_address, reversed(hops)) if not (each and _is_named_proxy(each))), None)


def _is_named_proxy(address: IPv4Address | IPv6Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(text)
    except ValueError:
        return None


@lru_cache(256)
def _log_untrusted(peer: str) -> None:
    logger.warning(
        "Ignored forwarded headers from %s. If that is your proxy, start with --trusted-proxy %s.", peer, peer
    )
