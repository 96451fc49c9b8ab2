"""Django's ASGI handler, for a project whose views and middleware are all synchronous.

The stock one starts a thread for each request, which must then connect to the database, and it crosses between that
thread and the event loop twice for each middleware. This one crosses once, to a thread that it keeps.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import HttpResponseBase
from django.urls import set_script_prefix

from skirmish.web.body_limit import UPLOAD_SUFFIX

THREADS = 16
# Reading a file may take minutes, so uploads queue apart from play.
UPLOAD_THREADS = 4


class PooledHandler(ASGIHandler):
    """It serves no streaming response: one is closed before it is sent."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._threads, self._upload_threads = ThreadPoolExecutor(THREADS), ThreadPoolExecutor(UPLOAD_THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        threads = self._upload_threads if scope["path"].endswith(UPLOAD_SUFFIX) else self._threads
        response = await sync_to_async(self._respond, thread_sensitive=False, executor=threads)(scope, body)
        await self.send_response(response, send)

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        with body:
            set_script_prefix(get_script_prefix(scope))
            signals.request_started.send(sender=type(self), scope=scope)
            request, refusal = self.create_request(scope, body)
            response = self.get_response(request) if request else refusal
            assert response is not None
            response.close()
        return response
