"""All that Skirmish uses of Twisted's and autobahn's internals: a faster way to send one message to many sockets.

pyproject.toml bounds their versions. Run tests/server/test_twisted_internals.py before raising a bound.
"""

from functools import lru_cache
from typing import Any


@lru_cache(8)
def text_frame(factory: Any, text: str) -> bytes:
    """A message as a WebSocket frame. daphne would encode and frame it again for each socket."""
    frame: bytes = factory.prepareMessage(text.encode()).payloadHybi
    return frame


def write_at_once(transport: Any, data: bytes) -> None:
    """Like `transport.write`, which would wait for the next turn of the event loop even with nothing queued."""
    is_idle = transport.connected and not transport.dataBuffer and not transport._tempDataLen
    # A lost connection gives an error in place of a count. The ordinary write then finds that out and tidies up.
    written = transport.writeSomeData(data) if is_idle else 0
    if written != len(data):
        transport.write(data[written:] if isinstance(written, int) else data)
