"""Bounds the memory that a WebSocket or a download can take up when its other end stops reading."""

import asyncio
import logging
from typing import Any

from skirmish.server.twisted_internals import write_at_once

logger = logging.getLogger(__name__)

MAX_BACKLOG_BYTES = 1024 * 1024


class ResponseGate:
    """Holds up a long response while its connection's buffer is full. It is a Twisted push producer."""

    def __init__(self) -> None:
        self.opened = asyncio.Event()
        self.opened.set()

    def pauseProducing(self) -> None:  # noqa: N802
        self.opened.clear()

    def resumeProducing(self) -> None:  # noqa: N802
        self.opened.set()

    def stopProducing(self) -> None:  # noqa: N802
        self.opened.set()


class SocketWriter:
    """Writes frames to one socket, and drops it if it falls too far behind. It gets a snapshot when it is back.

    It is a Twisted push producer: the transport pauses it when its buffer fills, and resumes it once that is empty.
    """

    def __init__(self, transport: Any) -> None:
        self._transport = transport
        self._is_paused = False
        self._backlog = 0
        transport.unregisterProducer()  # The HTTP channel that took the handshake.
        transport.registerProducer(self, True)

    def write(self, frame: bytes) -> None:
        """The backlog is checked before a frame is counted, so that no single message is too large."""
        if self._backlog > MAX_BACKLOG_BYTES:
            logger.warning("Dropped a viewer whose connection had fallen %s bytes behind.", self._backlog)
            self._transport.abortConnection()
            return
        if self._is_paused:
            self._backlog += len(frame)
        write_at_once(self._transport, frame)

    def pauseProducing(self) -> None:  # noqa: N802
        self._is_paused = True

    def resumeProducing(self) -> None:  # noqa: N802
        self._is_paused, self._backlog = False, 0

    def stopProducing(self) -> None:  # noqa: N802
        """The connection has closed, which daphne tells the application."""
