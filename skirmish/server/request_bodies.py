"""daphne, with large bodies kept out of memory, and an answer when the disk has no room for one."""

# It chooses Twisted's reactor, so it must be imported before anything else of Twisted's.
from skirmish.server.push_transport import PushingServer  # isort: skip

import asyncio
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from daphne.http_protocol import WebRequest

from skirmish.asgi import application

CHUNK_BYTES = 256 * 1024


class LostBody(io.RawIOBase):
    """Takes the place of a temporary file that failed. It drops what is written, and fails in turn when read."""

    def __init__(self, error: OSError) -> None:
        self._error = error

    def write(self, data: Any) -> int:
        return len(data)

    def seek(self, *position: int) -> int:
        return 0

    def read(self, size: int = -1) -> bytes:
        raise self._error


class SpooledRequest(WebRequest):  # type: ignore[misc]
    """Reads on when its body cannot be kept: a browser that is cut off shows no answer."""

    content: IO[bytes] | LostBody | None

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        with self._or_lose_the_body():
            super().gotLength(length)

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        with self._or_lose_the_body():
            super().handleContentChunk(data)
            assert self.content
            self.content.flush()

    @contextmanager
    def _or_lose_the_body(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            failed, self.content = self.content, LostBody(error)
            if failed:
                with suppress(OSError):  # Closing tries once more to write.
                    failed.close()


class SpoolingServer(PushingServer):
    """Twisted keeps a large body in a temporary file, and daphne would queue all of it for the application at once."""

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "http" and not isinstance(protocol.content, io.BytesIO):
            scope["spool"], protocol.content = protocol.content, io.BytesIO()
        return super().create_application(protocol, scope)


async def application_with_spool(scope: Any, receive: Any, send: Any) -> None:
    async def receive_from_spool() -> Any:
        if spool.closed:
            return await receive()
        if not (chunk := await asyncio.to_thread(spool.read, CHUNK_BYTES)):
            spool.close()
        return {"type": "http.request", "body": chunk, "more_body": bool(chunk)}

    if "spool" not in scope:
        return await application(scope, receive, send)
    with scope.pop("spool") as spool:
        await receive()  # The empty body that daphne was left with.
        return await application(scope, receive_from_spool, send)
