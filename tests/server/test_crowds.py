"""More viewers come than the system lets a server hold."""

import socket
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.server import Server, Visitor, limited, wait_until


def open_page(stack, spectator):
    """As a browser does: six connections that it keeps alive if it may, and then the socket."""
    for _ in range(6):
        request = stack.enter_context(socket.create_connection(("127.0.0.1", spectator.server.port)))
        request.sendall(b"HEAD /static/js/table/socket.js HTTP/1.1\r\nHost: localhost\r\n\r\n")
        answer = request.recv(4096)
        assert b" 200 " in answer
        if b"connection: close" in answer.lower():
            request.close()
    return stack.enter_context(spectator.socket()).recv(30)


def test_a_low_soft_limit_on_open_files_is_raised(tmp_path):
    with Server(tmp_path, command=limited(NOFILE=(64, 1024))) as server, ExitStack() as stack:
        spectator = Visitor(server, server.demo()).as_spectator()
        assert all("Smithy" in open_page(stack, spectator) for _ in range(70))


def test_past_the_limit_viewers_are_told_and_the_gm_still_comes_in(tmp_path):
    with Server(tmp_path, command=limited(NOFILE=(178, 178))) as server, ExitStack() as stack:
        gm, spectator = Visitor(server, links := server.demo()).as_gm(), Visitor(server, links).as_spectator()
        with ExitStack() as audience:
            assert all("Smithy" in open_page(audience, spectator) for _ in range(40))
            with pytest.raises(ConnectionClosed, match="4429"):
                open_page(stack, spectator)
            assert "lets a server hold 40 open pages" in server.log
            assert "Smithy" in stack.enter_context(gm.socket()).recv(30)

            for _ in range(20):
                audience.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            wait_until(lambda: "Refused a connection" in server.log)
        wait_until(gm.state)
        assert "Smithy" in open_page(stack, spectator)
        assert "Traceback" not in server.log
