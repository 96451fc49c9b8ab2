"""The socket and the promises that need a real server."""

import re
from concurrent.futures import ThreadPoolExecutor
from socket import create_connection

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.server import STAMP, Server, Visitor


def news(socket):
    """The next push that is not a heartbeat."""
    while True:
        text = socket.recv(15)
        revision, since = STAMP.match(text).groups()
        if revision != since or not text.endswith("</i>"):
            return text


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        news(socket)
    return closed.value.rcvd.code


def test_a_snapshot_and_then_only_what_changed_with_no_gap_in_revisions(server, links):
    player = Visitor(server, links).as_player("Adventurers")
    fighter = player.unit("Fighter")["id"]
    with Visitor(server, links).as_spectator().socket() as socket:
        snapshot = socket.recv(15)
        assert STAMP.match(snapshot).groups() == ("1", None)
        assert "Smithy" in snapshot
        for revision, col in ((2, 12), (3, 13)):
            player.do("move", unit=fighter, col=col, row=16)
            push = news(socket)
            assert STAMP.match(push).groups() == (str(revision), str(revision - 1))
            assert re.findall(r'data-unit="(\w+)"', push) == [fighter]
            assert "Smithy" not in push
        assert socket.recv(15) == '<i data-revision="3" data-since="3"></i>'


def test_a_socket_needs_a_grant_and_our_own_origin(server, links):
    player = Visitor(server, links).as_player("Adventurers")
    for visitor, origin in ((Visitor(server, links), None), (player, "http://127.0.0.1:1"), (player, "")):
        with pytest.raises(InvalidStatus, match="403"), visitor.socket(origin):
            pass


def test_a_removed_seat_a_replaced_link_and_a_sign_out_close_their_sockets(server, links):
    gm, spectator = Visitor(server, links).as_gm(), Visitor(server, links).as_spectator()
    player = Visitor(server, links).as_player("Adventurers")
    seat = re.search(r'data-as="(\w+)"', player.http.get(player.table).text)[1]
    for visitor, path, fields in (
        (player, f"{gm.table}invite/unseat/", {"seat": seat}),
        (spectator, f"{gm.table}invite/replace/", {"viewpoint": "spectators"}),
        (gm, "/sign-out/", {}),
    ):
        with visitor.socket() as socket:
            socket.recv(15)
            gm.post(path, **fields)
            assert close_code(socket) == 4403


def test_a_heartbeat_brings_a_change_that_was_never_announced(server, links):
    """Another process cannot reach the in-memory channel layer, so its commands go unannounced."""
    with Server(server.data) as second, Visitor(server, links).as_spectator().socket() as socket:
        socket.recv(15)
        player = Visitor(second, links).as_player("Adventurers")
        player.do("end-turn", unit=player.unit("Fighter")["id"])
        assert "ends the turn" in news(socket)


def test_of_twenty_hands_on_one_token_one_wins(server, links):
    player = Visitor(server, links).as_player("Adventurers")
    fighter = player.unit("Fighter")["id"]

    def grab(number):
        return player.send("move", unit=fighter, col=12 + number % 5, row=14 + number // 5, revision=1).status_code

    with ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(grab, range(20))) == [200] + [409] * 19
    assert player.state()["revision"] == 2


def test_one_key_sent_many_times_at_once_acts_once(server, links):
    gm = Visitor(server, links).as_gm()
    boss = gm.unit("Boss")["id"]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: gm.do("adjust-hp", unit=boss, by=-1, key="k", revision=1), range(8)))
    assert ({reply["revision"] for reply in replies}, gm.unit("Boss")["sheet"]["numbers"]["hp"]) == ({2}, 29)


def test_what_was_acknowledged_survives_kill_9(own_server):
    player = Visitor(own_server, own_server.demo()).as_player("Adventurers")
    fields = {"unit": player.unit("Fighter")["id"], "col": 15, "row": 16, "key": "last words", "revision": 1}
    receipt = player.do("move", **fields)
    own_server.kill()
    own_server.start()
    assert (player.unit("Fighter")["move_left"], player.do("move", **fields)) == (11, receipt)


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused_with_the_limit(server, chunked):
    body = b"x" * (3 * 1024 * 1024)
    reply = httpx.post(f"{server.url}/sign-in/", content=iter([body]) if chunked else body, trust_env=False)
    assert (reply.status_code, reply.text) == (413, "Too large: the limit is 1 MB.")


def test_an_upload_declared_too_large_is_refused_before_it_is_sent(server):
    with create_connection(("127.0.0.1", server.port), timeout=15) as connection:
        connection.sendall(b"POST /import/upload/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n")
        reply = connection.recv(1000)
    assert (reply.split()[1], reply.endswith(b"the limit is 100 MB.")) == (b"413", True)
