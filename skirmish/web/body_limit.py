"""Refuses an oversized request before Django reads it. `serve` applies the same limit before daphne does."""

from collections.abc import Mapping
from typing import Any

from skirmish.rules import limits

UPLOAD_SUFFIX = "/upload/"


def limit_for(path: str) -> int:
    """An upload may be as large as the limit, with room for the form around it."""
    return limits.BODY_BYTES + (limits.UPLOAD_BYTES if path.endswith(UPLOAD_SUFFIX) else 0)


def complaint(path: str) -> bytes:
    """In English only: this is sent before a language has been chosen."""
    limit = limits.UPLOAD_BYTES if path.endswith(UPLOAD_SUFFIX) else limits.BODY_BYTES
    return f"Too large: the limit is {limit >> 20} MB.".encode()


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
            await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", b"text/plain")]})
            await send({"type": "http.response.body", "body": complaint(scope["path"])})
            return {"type": "http.disconnect"}

        await self._application(scope, receive_within_limit, send)
