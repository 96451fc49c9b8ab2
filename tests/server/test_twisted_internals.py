"""What the fast way of pushing assumes of Twisted and autobahn, tried on their own classes."""

import socket

import pytest
from autobahn.twisted.websocket import WebSocketServerFactory
from twisted.internet import protocol, tcp
from twisted.internet.testing import MemoryReactorClock

from skirmish.server.flow_control import MAX_BACKLOG_BYTES, SocketWriter
from skirmish.server.twisted_internals import text_frame, write_at_once

LARGE = bytes(range(256)) * 8192


@pytest.fixture
def ends():
    """A transport whose reactor never runs, and the socket at its other end."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname(), timeout=30) as far,
        listener.accept()[0] as near,
    ):
        near.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65536)
        yield tcp.Server(near, protocol.Protocol(), far.getsockname(), None, 1, MemoryReactorClock()), far


def receive(transport, far, count):
    received = bytearray()
    while len(received) < count:
        transport.doWrite()
        received += far.recv(count)
    return received


def test_a_message_is_framed_as_text():
    assert text_frame(WebSocketServerFactory(reactor=MemoryReactorClock()), "ż") == b"\x81\x02" + "ż".encode()


def test_with_nothing_queued_a_write_leaves_without_the_reactor(ends):
    transport, far = ends
    write_at_once(transport, b"now")
    assert far.recv(3) == b"now"


def test_a_write_never_overtakes_what_is_queued(ends):
    transport, far = ends
    transport.write(b"first")
    write_at_once(transport, LARGE)
    transport.doWrite()
    received = far.recv(len(LARGE))
    write_at_once(transport, b"last")
    assert received + receive(transport, far, len(LARGE) + 9 - len(received)) == b"first" + LARGE + b"last"


def test_a_socket_is_dropped_for_falling_behind_and_not_for_a_large_message(ends):
    transport, far = ends
    writer = SocketWriter(transport)
    for _twice in range(2):
        for frame in (LARGE, bytes(MAX_BACKLOG_BYTES), b"!"):
            writer.write(frame)
        assert receive(transport, far, len(LARGE) + MAX_BACKLOG_BYTES + 1).endswith(b"!")
    assert not transport.reactor.getDelayedCalls()
    for _message in range(3):
        writer.write(LARGE)
    assert transport.reactor.getDelayedCalls(), "the call that ends the connection"
