"""Refuses an oversized request before Django reads it. `serve` applies the same limit before daphne does."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.http import HttpRequest, parse_cookie
from django.utils import translation
from django.utils.translation import gettext as _

from skirmish.rules import limits

UPLOAD_SUFFIX = "/upload/"
PLAIN_TEXT = b"text/plain; charset=utf-8"


def limit_for(path: str) -> int:
    """An upload may be as large as the limit, with room for the form around it."""
    return limits.BODY_BYTES + (limits.UPLOAD_BYTES if path.endswith(UPLOAD_SUFFIX) else 0)


def complaint(path: str, headers: Iterable[tuple[bytes, bytes]]) -> bytes:
    """It is sent before Django sees the request, so the language has to be found here."""
    named = {name.lower(): value.decode("latin1") for name, value in headers}
    request = HttpRequest()
    request.COOKIES = parse_cookie(named.get(b"cookie", ""))
    request.META = {"HTTP_ACCEPT_LANGUAGE": named.get(b"accept-language", "")}
    limit = limits.UPLOAD_BYTES if path.endswith(UPLOAD_SUFFIX) else limits.BODY_BYTES
    with translation.override(translation.get_language_from_request(request)):
        return (_("Too large: the limit is %(limit)s MB.") % {"limit": limit >> 20}).encode()


class BodyLimit:
    def __init__(self, application: Any) -> None:
        self._application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        left = limit_for(scope["path"])

        async def receive_within_limit() -> Mapping[str, Any]:
            nonlocal left
            message: Mapping[str, Any] = await receive()
            left -= len(message.get("body", b""))
            if left >= 0:
                return message
            await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", PLAIN_TEXT)]})
            await send({"type": "http.response.body", "body": complaint(scope["path"], scope["headers"])})
            return {"type": "http.disconnect"}

        await self._application(scope, receive_within_limit, send)
