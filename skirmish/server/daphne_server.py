"""daphne, with the limits that it lacks: on bodies, on connections, and on what waits to be sent."""

# daphne.server chooses Twisted's reactor, so it must be imported before anything else of Twisted's.
from daphne.server import Server  # isort: skip

import logging
from collections.abc import Callable
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from twisted.internet import reactor
from twisted.web.http import HTTPChannel

from skirmish.server.body_limit import PLAIN_TEXT, limit_for, too_large_message
from skirmish.server.capacity import ADMISSION_SECONDS, max_connections, max_viewers
from skirmish.server.flow_control import ResponseGate, SocketWriter
from skirmish.server.request_bodies import BODY, RequestBody
from skirmish.server.twisted_internals import accept_compression, frame_for

logger = logging.getLogger(__name__)

# Connections that may wait to be accepted. It is the most that Linux grants unless told otherwise.
LISTEN_BACKLOG = 4096


class LimitedRequest(WebRequest):  # type: ignore[misc]
    """A request that keeps its body apart from Twisted and daphne, each of which would read it all into memory.

    It refuses an oversized body at once, but reads on and throws it away: a browser that is cut off shows no answer.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.target, self.body, self.is_refused = "", RequestBody(), False
        self.gate = ResponseGate()

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        super().gotLength(0)
        self._refuse_if_too_large(length or 0)

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self._refuse_if_too_large(self.body.size + len(data))
        if not self.is_refused:
            self.body.write(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:  # noqa: N802
        if self.is_refused:
            self.channel.transport.loseConnection()
            return
        if self.server.is_crowded():
            self.channel.persistent = False
            self.setHeader(b"Connection", b"close")
        super().requestReceived(command, path, version)
        self._close_unclaimed_body()

    def finish(self) -> None:
        if self.producer and self.channel:
            self.unregisterProducer()
        super().finish()

    def connectionLost(self, reason: Any) -> None:  # noqa: N802
        self.gate.stopProducing()
        self._close_unclaimed_body()
        super().connectionLost(reason)

    def _close_unclaimed_body(self) -> None:
        """The application closes any that it was given."""
        if self.application_queue is None:
            self.body.close()

    def _refuse_if_too_large(self, size: int) -> None:
        if size > limit_for(self.target) and not self.is_refused:
            self.body.close()
            headers = ((name, values[-1]) for name, values in self.requestHeaders.getAllRawHeaders())
            self.is_refused, text = True, too_large_message(self.target, headers)
            head = b"HTTP/1.1 413 Content Too Large\r\nContent-Type: %s\r\nContent-Length: %d\r\nConnection: close"
            self.channel.transport.write(head % (PLAIN_TEXT, len(text)) + b"\r\n\r\n" + text)


class LimitedChannel(HTTPChannel):
    """An HTTP connection that tells each request its path at once. Twisted waits until the whole body is in."""

    def lineReceived(self, line: bytes) -> None:  # noqa: N802
        earlier = len(self.requests)
        super().lineReceived(line)  # type: ignore[no-untyped-call]
        if len(self.requests) > earlier:
            _method, _space, rest = line.decode("latin1").partition(" ")
            self.requests[-1].target = rest.partition(" ")[0].partition("?")[0]


class LimitedFactory(HTTPFactory):  # type: ignore[misc]
    """Accepts connections until the process has as many as it can hold."""

    protocol = LimitedChannel

    def buildProtocol(self, address: Any) -> Any:  # noqa: N802
        if _connections() >= max_connections():
            logger.warning("Refused a connection: this system lets a server hold %s.", max_connections())
            return None
        channel = super().buildProtocol(address)
        channel.requestFactory = LimitedRequest
        return channel


class LimitedServer(Server):  # type: ignore[misc]
    """The server that `skirmish serve` runs. `viewers` counts the pages that are open on it."""

    def __init__(
        self, application: Any, interface: str, port: int, *, viewers: Callable[[], int], on_ready: Callable[[], None]
    ) -> None:
        super().__init__(
            application,
            endpoints=[f"tcp:port={port}:interface={interface}:backlog={LISTEN_BACKLOG}"],
            # daphne drops a slow handshake in silence, so the application's own limit must come first.
            websocket_handshake_timeout=2 * ADMISSION_SECONDS,
            websocket_connect_timeout=2 * ADMISSION_SECONDS,
            ready_callable=on_ready,
            server_name="",
        )
        self._viewers = viewers

    def listen_success(self, port: Any) -> None:
        port.factory = LimitedFactory(self)
        self.ws_factory.setProtocolOptions(allowNullOrigin=True, perMessageCompressionAccept=accept_compression)
        super().listen_success(port)

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "http":
            scope[BODY] = protocol.body
            protocol.registerProducer(protocol.gate, True)
        else:
            protocol.writer = SocketWriter(protocol.transport)
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] != "websocket.send":
            await super().handle_reply(protocol, message)
            if message.get("more_body"):
                await protocol.gate.opened.wait()
        elif protocol.state == protocol.STATE_OPEN:
            protocol.writer.write(frame_for(protocol, message["text"]))

    def is_crowded(self) -> bool:
        """Whether connections that are only kept alive, six for a browser, would soon leave no room for the rest."""
        return _connections() - self._viewers() > (max_connections() - max_viewers()) // 2


def _connections() -> int:
    return len(reactor.getReaders())  # type: ignore[misc]
