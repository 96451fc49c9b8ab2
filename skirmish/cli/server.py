"""daphne, with the body limit that it lacks."""

# daphne.server chooses Twisted's reactor, so it must be imported before anything else of Twisted's.
from daphne.server import Server  # isort: skip

from collections.abc import Callable
from typing import Any

from daphne.http_protocol import WebRequest
from django.conf import settings

from skirmish.asgi import application
from skirmish.cli.startup import Failure
from skirmish.web.body_limit import complaint, limit_for

# daphne's default of 1 MB also applies to what it sends, and the snapshot of a map at the limits is larger.
LARGEST_SNAPSHOT_BYTES = 32 * 1024 * 1024


class LimitedRequest(WebRequest):  # type: ignore[misc]
    """Refuses an oversized body at once, but reads on and throws it away: a browser that is cut off shows no answer."""

    received = 0
    is_refused = False

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        # Twisted gives a request its path only once the whole body is in.
        self.target = self.channel._path.decode("latin1").partition("?")[0]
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
        super().requestReceived(command, path, version)

    def _hold_to_limit(self, size: int) -> None:
        if size > limit_for(self.target) and not self.is_refused:
            self.is_refused, body = True, complaint(self.target)
            head = f"HTTP/1.1 413 Content Too Large\r\nContent-Type: text/plain\r\nContent-Length: {len(body)}\r\n"
            self.channel.transport.write(f"{head}Connection: close\r\n\r\n".encode() + body)


def run_server(interface: str, port: int, on_ready: Callable[[], None]) -> None:
    def ready() -> None:
        build = server.http_factory.buildProtocol

        def build_limited(address: Any) -> Any:
            protocol = build(address)
            protocol.requestFactory = LimitedRequest
            return protocol

        server.http_factory.buildProtocol = build_limited
        on_ready()

    # A shared host stands behind a proxy, which is then the only one able to reach loopback with these headers.
    behind_proxy = bool(settings.PUBLIC_URL) and interface.startswith("127.")
    server = Server(
        application,
        endpoints=[f"tcp:port={port}:interface={interface}:backlog=1024"],
        ready_callable=ready,
        proxy_forwarded_address_header="X-Real-IP" if behind_proxy else None,
        proxy_forwarded_proto_header="X-Forwarded-Proto" if behind_proxy else None,
        websocket_max_message_size=LARGEST_SNAPSHOT_BYTES,
    )
    server.run()
    if server.abort_start:
        raise Failure(f"Port {port} is already in use. Choose another with --port.")
