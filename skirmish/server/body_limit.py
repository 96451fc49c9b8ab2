"""The limit on the size of a request, applied before Django reads it."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

from django.http import HttpRequest, parse_cookie
from django.utils import translation
from django.utils.translation import gettext as _

from skirmish.rules import limits
from skirmish.server.request_bodies import BODY, RequestBody

UPLOAD_SUFFIX = "/upload/"
BATTLE_UPLOAD = "/import/battle/upload/"
PLAIN_TEXT = b"text/plain; charset=utf-8"


def limit_for(path: str) -> int:
    """The most bytes that a body may have. An upload gets room for the form around its file."""
    return limits.BODY_BYTES + _file_limit(path)


def _file_limit(path: str) -> int:
    if path == BATTLE_UPLOAD:
        return limits.BATTLE_FILE_BYTES
    return limits.UPLOAD_BYTES if path.endswith(UPLOAD_SUFFIX) else 0


def too_large_message(path: str, headers: Iterable[tuple[bytes, bytes]]) -> bytes:
    """The text of a 413. It is sent before Django sees the request, so the language has to be found here."""
    named = {name.lower(): value.decode("latin1") for name, value in headers}
    request = HttpRequest()
    request.COOKIES = parse_cookie(named.get(b"cookie", ""))
    request.META = {"HTTP_ACCEPT_LANGUAGE": named.get(b"accept-language", "")}
    limit = _file_limit(path) or limits.BODY_BYTES
    with translation.override(translation.get_language_from_request(request)):
        return (_("Too large: the limit is %(limit)s MB.") % {"limit": limit >> 20}).encode()


class BodyLimit:
    """ASGI middleware that reads the body into the scope, or answers 413. `skirmish serve` has read it already."""

    def __init__(self, application: Any) -> None:
        self._application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if body := scope.get(BODY) or await _read_within_limit(scope, receive, send):
            with closing(body):
                await self._application(scope | {BODY: body}, receive, send)


async def _read_within_limit(scope: Any, receive: Any, send: Any) -> RequestBody | None:
    body = RequestBody()
    while (message := await receive())["type"] == "http.request":
        body.write(message.get("body", b""))
        if body.size > limit_for(scope["path"]):
            await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", PLAIN_TEXT)]})
            await send({"type": "http.response.body", "body": too_large_message(scope["path"], scope["headers"])})
            break
        if not message.get("more_body"):
            return body
    body.close()
    return None
