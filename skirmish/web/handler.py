"""Runs Django's WSGI handler on pools of threads, since every view and middleware is synchronous.

Django's ASGI handler starts a thread for each request, which must then connect to the database, and it crosses between
that thread and the event loop twice for each middleware.
"""

import asyncio
from collections.abc import Iterable
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.http import FileResponse

from skirmish.server.body_limit import UPLOAD_SUFFIX
from skirmish.server.event_loop import SERVER_LOOP
from skirmish.server.request_bodies import BODY, RequestBody

# By how a path ends; the first that fits counts. Reading a file may take minutes, so uploads queue apart from play,
# as do tiles, which come by the dozen. A health check must be answered when play is stuck.
THREADS = {UPLOAD_SUFFIX: 4, ".tile.webp": 2, "/health/": 2, "": 16}
# With a bounded queue, a thread would wait for ever to send to a browser that has gone.
UNBOUNDED = 0
# The key in an ASGI scope under which a thread hands a file back to the event loop.
FILE = "skirmish.file"


class PooledHandler:
    """The ASGI application for HTTP. It must stand behind `BodyLimit`, which puts the body in the scope."""

    def __init__(self) -> None:
        self._django = WSGIHandler()
        self._pools = {
            ending: WSGIMiddleware(self._respond, workers=count, send_queue_size=UNBOUNDED)
            for ending, count in THREADS.items()
        }

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        SERVER_LOOP.set(asyncio.get_running_loop())
        pool = next(pool for ending, pool in self._pools.items() if scope["path"].endswith(ending))

        async def send_with_file(message: Any) -> None:
            if message["type"] == "http.response.body" and FILE in scope:
                await _send_file(scope[FILE], send)
            await send(message)

        try:
            await pool(scope, receive, send_with_file)
        finally:
            if FILE in scope:
                await asyncio.to_thread(scope[FILE].close)

    async def finish_requests(self) -> None:
        """Waits for the requests under way when the server stops. Their threads cannot end without the event loop."""
        for pool in self._pools.values():
            await asyncio.to_thread(pool.executor.shutdown, cancel_futures=True)

    def _respond(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        body: RequestBody = environ["asgi.scope"][BODY]
        body.rewind()
        # A body sent in chunks declares no length, and Django would take it for empty.
        response = self._django(environ | {"wsgi.input": body, "CONTENT_LENGTH": str(body.size)}, start_response)
        if not isinstance(response, FileResponse):
            return response
        environ["asgi.scope"][FILE] = response
        close_old_connections()  # Closing the response would, but that is left to another thread.
        return ()


async def _send_file(response: FileResponse, send: Any) -> None:
    """Reads no faster than the browser does, and holds no thread while it waits."""
    blocks = iter(response)
    while block := await asyncio.to_thread(next, blocks, b""):
        await send({"type": "http.response.body", "body": block, "more_body": True})
