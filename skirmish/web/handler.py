"""Django's ASGI handler, for a project whose views and middleware are all synchronous.

The stock one starts a thread for each request, which must then connect to the database, and it crosses between that
thread and the event loop twice for each middleware. This one crosses once, to a thread that it keeps.
"""

import io
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import HttpResponseBase
from django.urls import set_script_prefix
from django.utils import translation

from skirmish.web.middleware.body_limit import UPLOAD_SUFFIX
from skirmish.web.middleware.outages import Outage
from skirmish.web.views.errors import unavailable

logger = logging.getLogger(__name__)

# By how a path ends; the first that fits counts. Reading a file may take minutes, so uploads queue apart from play,
# and a health check must be answered when play is stuck.
THREADS = {UPLOAD_SUFFIX: 4, "/health/": 2, "": 16}


class PooledHandler(ASGIHandler):
    """It serves no streaming response: one is closed before it is sent."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._pools = {ending: ThreadPoolExecutor(count) for ending, count in THREADS.items()}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        except OSError as error:
            logger.error("Could not keep the body of a request for %s (%s)", scope["path"], error)
            response = self._cannot_keep_body(scope)
        else:
            pool = next(pool for ending, pool in self._pools.items() if scope["path"].endswith(ending))
            response = await sync_to_async(self._respond, thread_sensitive=False, executor=pool)(scope, body)
        await self.send_response(response, send)

    def _cannot_keep_body(self, scope: Any) -> HttpResponseBase:
        request = self.request_class(scope, io.BytesIO())
        with translation.override(translation.get_language_from_request(request)):
            return unavailable(request, Outage.CANNOT_WRITE)

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        with body:
            set_script_prefix(get_script_prefix(scope))
            signals.request_started.send(sender=type(self), scope=scope)
            request, refusal = self.create_request(scope, body)
            response = self.get_response(request) if request else refusal
            assert response is not None
            response.close()
        return response
