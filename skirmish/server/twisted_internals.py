"""All that Skirmish uses of Twisted's and autobahn's internals: a faster way to send one message to many sockets.

pyproject.toml bounds their versions. Run tests/server/test_twisted_internals.py before raising a bound.
"""

import zlib
from functools import lru_cache
from typing import Any

from autobahn.websocket.compress import PerMessageDeflateOffer, PerMessageDeflateOfferAccept

# An ordinary push is shorter, and fits in a few packets as it is. A card or a snapshot shrinks to a fifth.
COMPRESSED_FROM = 8192
COMPRESSED_BIT = 0x40
MAX_INFLATED_BYTES = 1024 * 1024


def accept_compression(offers: list[Any]) -> Any:
    """Agrees to compress each message by itself, so that one frame serves every socket that has agreed."""
    for offer in offers:
        if isinstance(offer, PerMessageDeflateOffer) and not offer.request_max_window_bits:
            accept: Any = PerMessageDeflateOfferAccept
            return accept(offer, no_context_takeover=True, max_message_size=MAX_INFLATED_BYTES)
    return None


def frame_for(protocol: Any, text: str) -> bytes:
    is_compressed = len(text) >= COMPRESSED_FROM and protocol.websocket_extensions_in_use
    return (compressed_frame if is_compressed else text_frame)(protocol.factory, text)


@lru_cache(8)
def text_frame(factory: Any, text: str) -> bytes:
    """A message as a WebSocket frame. daphne would encode and frame it again for each socket."""
    frame: bytes = factory.prepareMessage(text.encode()).payloadHybi
    return frame


@lru_cache(8)
def compressed_frame(factory: Any, text: str) -> bytes:
    """The same as RFC 7692 has it: deflated, flushed, and without the flush's last four bytes."""
    compressor = zlib.compressobj(3, wbits=-zlib.MAX_WBITS)
    deflated = compressor.compress(text.encode()) + compressor.flush(zlib.Z_SYNC_FLUSH)
    frame: bytes = factory.prepareMessage(deflated[:-4]).payloadHybi
    return bytes([frame[0] | COMPRESSED_BIT]) + frame[1:]


def write_at_once(transport: Any, data: bytes) -> None:
    """Like `transport.write`, which would wait for the next turn of the event loop even with nothing queued."""
    is_idle = transport.connected and not transport.dataBuffer and not transport._tempDataLen
    # A lost connection gives an error in place of a count. The ordinary write then finds that out and tidies up.
    written = transport.writeSomeData(data) if is_idle else 0
    if written != len(data):
        transport.write(data[written:] if isinstance(written, int) else data)
