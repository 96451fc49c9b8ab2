"""daphne, with the limits on bodies and connections that it lacks."""

# It chooses Twisted's reactor, so it must be imported before anything else of Twisted's.
from skirmish.server.request_bodies import SpooledRequest  # isort: skip
from skirmish.server.request_bodies import SpoolingServer  # isort: skip
from skirmish.server.request_bodies import application_with_spool  # isort: skip

import logging
from collections.abc import Callable
from typing import Any

from django.conf import settings
from twisted.internet import reactor

from skirmish.cli.startup import Failure
from skirmish.server.capacity import max_connections, max_viewers
from skirmish.server.memory import tune_memory
from skirmish.web.live import hub
from skirmish.web.middleware.body_limit import PLAIN_TEXT, complaint, limit_for

logger = logging.getLogger(__name__)


class LimitedRequest(SpooledRequest):
    """Refuses an oversized body at once, but reads on and throws it away: a browser that is cut off shows no answer."""

    received = 0
    is_refused = False

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        # Twisted gives a request its path only once the whole body is in.
        self.target = self.channel._path.decode("latin1").partition("?")[0]
        if self.requestHeaders.hasHeader(b"Upgrade"):
            self.target = ""  # daphne reads a handshake's body whole, so none counts as an upload.
        super().gotLength(length)
        self._hold_to_limit(length or 0)

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self.received += len(data)
        self._hold_to_limit(self.received)
        if not self.is_refused:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:  # noqa: N802
        if self.is_refused:
            self.channel.transport.loseConnection()
            return
        self._parsePOSTFormSubmission = False  # Twisted would parse an upload in memory, for nobody.
        if _is_crowded():
            self.channel.persistent = False
            self.setHeader(b"Connection", b"close")
        super().requestReceived(command, path, version)

    def _hold_to_limit(self, size: int) -> None:
        if size > limit_for(self.target) and not self.is_refused:
            headers = ((name, values[-1]) for name, values in self.requestHeaders.getAllRawHeaders())
            self.is_refused, body = True, complaint(self.target, headers)
            head = b"HTTP/1.1 413 Content Too Large\r\nContent-Type: %s\r\nContent-Length: %d\r\nConnection: close"
            self.channel.transport.write(head % (PLAIN_TEXT, len(body)) + b"\r\n\r\n" + body)


def _connections() -> int:
    return len(reactor.getReaders())  # type: ignore[misc]


def _is_crowded() -> bool:
    """Whether connections that are only kept alive, six for a browser, would soon leave no room for the rest."""
    return _connections() - hub.viewers() > (max_connections() - max_viewers()) // 2


def run_server(interface: str, port: int, on_ready: Callable[[], None]) -> None:
    def ready() -> None:
        build = server.http_factory.buildProtocol

        def build_limited(address: Any) -> Any:
            if _connections() >= max_connections():
                logger.warning("Refused a connection: this system lets a server hold %s.", max_connections())
                return None
            protocol = build(address)
            protocol.requestFactory = LimitedRequest
            return protocol

        server.http_factory.buildProtocol = build_limited
        tune_memory()
        on_ready()

    # A shared host stands behind a proxy, which is then the only one able to reach loopback with these headers.
    behind_proxy = bool(settings.PUBLIC_URL) and interface.startswith("127.")
    server = SpoolingServer(
        application_with_spool,
        endpoints=[f"tcp:port={port}:interface={interface}:backlog=1024"],
        ready_callable=ready,
        proxy_forwarded_address_header="X-Real-IP" if behind_proxy else None,
        proxy_forwarded_proto_header="X-Forwarded-Proto" if behind_proxy else None,
    )
    server.run()
    if server.abort_start:
        raise Failure(f"Port {port} is already in use. Choose another with --port.")
