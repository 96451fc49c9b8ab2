"""The way from daphne to Django's threads."""

import asyncio
import signal
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from skirmish.server.body_limit import BodyLimit
from skirmish.web.handler import PooledHandler
from tests.support.server import Visitor, is_listening, wait_until


def test_a_form_sent_in_chunks_is_read(server, links):
    gm = Visitor(server, links).as_gm()
    headers = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": gm.http.cookies["csrftoken"]}
    reply = gm.http.post("/language/", content=iter([b"langu", b"age=pl"]), headers=headers)
    assert ('lang="pl"' in reply.text, reply.headers["X-Frame-Options"]) == (True, "DENY")


def test_a_socket_to_an_unknown_address_is_turned_away_quietly(server, links):
    lost = Visitor(server, links | {"battle": "no/such"})
    with pytest.raises(InvalidStatus, match="403"):
        lost.socket()


@pytest.mark.parametrize(("size", "status"), [(200_000, 403), (2_000_000, 413)])
def test_another_asgi_server_gets_the_same_limit(size, status):
    async def post():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(BodyLimit(PooledHandler()))) as client:
            return await client.post("http://localhost/language/", data={"language": "a" * size})

    assert asyncio.run(post()).status_code == status


@pytest.fixture
def ctrl_c_is_heard():
    """A shell starts a background job with Ctrl+C ignored, and the job's children would inherit that."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_stops_the_server_while_a_command_waits(ctrl_c_is_heard, own_server):
    gm = Visitor(own_server, own_server.demo()).as_gm()
    boss = gm.unit("Boss")["id"]
    with ThreadPoolExecutor(1) as meanwhile, closing(sqlite3.connect(own_server.data / "skirmish.db")) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        meanwhile.submit(gm.send, "adjust-hp", unit=boss, by=-1, revision=1)
        assert gm.http.get("/health/").json()["status"] == "degraded"  # It takes a second to say so.
        own_server.process.send_signal(signal.SIGINT)
        wait_until(lambda: not is_listening(own_server.port))
    assert own_server.process.wait(30) == 0
    assert "Traceback" not in own_server.log, own_server.log
