"""daphne, with a shorter way for a push to leave, and a bound on what waits for a socket that is not read."""

# daphne.server chooses Twisted's reactor, so it must be imported before anything else of Twisted's.
from daphne.server import Server  # isort: skip

import logging
from functools import lru_cache
from typing import Any

logger = logging.getLogger(__name__)

# How far a socket may fall behind, beyond the largest message it has been sent. It gets a snapshot when it is back.
BACKLOG_BYTES = 1024 * 1024


class PushingServer(Server):  # type: ignore[misc]
    """daphne frames a message anew for each socket, and writes it only on a later turn of the event loop."""

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] != "websocket.send":
            await super().handle_reply(protocol, message)
        elif protocol.state == protocol.STATE_OPEN:
            _push(protocol, _framed(self.ws_factory, message["text"]))


@lru_cache(8)
def _framed(factory: Any, text: str) -> bytes:
    frame: bytes = factory.prepareMessage(text.encode()).payloadHybi
    return frame


def _push(protocol: Any, frame: bytes) -> None:
    transport = protocol.transport
    protocol.largest = max(len(frame), getattr(protocol, "largest", 0))
    waiting = len(transport.dataBuffer) - transport.offset + transport._tempDataLen
    if waiting > protocol.largest + BACKLOG_BYTES:
        logger.warning("Dropped a viewer whose connection had fallen %s bytes behind.", waiting)
        protocol.dropConnection(abort=True)
        return
    # A lost connection gives an error in place of a count. The ordinary write then finds that out and tidies up.
    written = transport.writeSomeData(frame) if transport.connected and not waiting else 0
    if written != len(frame):
        transport.write(frame[written:] if isinstance(written, int) else frame)
