"""What befalls the way from a commit to a browser. Each viewer ends up with every change, once."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil

from tests.benchmarks.proxy import proxied
from tests.support.server import STAMP, Server, Visitor, follow, wait_until


def test_play_goes_on_while_redis_is_down_and_pushes_are_prompt_again_when_it_is_back(tmp_path, redis):
    with Server(tmp_path, env={"REDIS_URL": redis.url}) as server:
        links = server.demo()
        gm, spectator = Visitor(server, links).as_gm(), Visitor(server, links).as_spectator()
        fighter = gm.unit("Fighter")["id"]

        def wound():
            return gm.do("adjust-hp", unit=fighter, by=-1)["revision"]

        def is_announced():
            """A heartbeat would bring one of these, but never each of the three in a push of its own."""
            start = gm.state()["revision"]
            return follow(live, start, to=[wound(), wound(), wound()][-1]).count("<i data-revision") == 3

        with spectator.socket() as live:
            live.recv(60)
            follow(live, 1, to=wound())
            redis.stop()
            assert "Fighter" in follow(live, 2, to=wound())
            redis.start()
            wait_until(is_announced)
        assert gm.unit("Fighter")["sheet"]["numbers"]["hp"] == 24 - (gm.state()["revision"] - 1)
        assert "Could not announce" in server.log


def deaf_socket(visitor):
    """It shakes hands, and then reads nothing."""
    deaf, port = socket.socket(), visitor.server.port
    deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    deaf.connect(("127.0.0.1", port))
    cookies = "; ".join(f"{each.name}={each.value}" for each in visitor.http.cookies.jar)
    deaf.sendall(
        f"GET {visitor.table}live/ HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nOrigin: {visitor.server.url}\r\n"
        f"Cookie: {cookies}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
    )
    assert deaf.recv(12) == b"HTTP/1.1 101"
    return deaf


def test_a_client_that_stops_reading_is_dropped_and_holds_nobody_up(own_server):
    links = own_server.demo()
    gm, spectator = Visitor(own_server, links).as_gm(), Visitor(own_server, links).as_spectator()
    for _label in range(12):
        gm.do("add-label", points="5,5", text="&" * 2000)

    def is_connected():
        return any(each.raddr and each.raddr.port == port for each in server.net_connections())

    server = psutil.Process(own_server.process.pid)
    with deaf_socket(spectator) as deaf, spectator.socket() as live:
        port, revision = deaf.getsockname()[1], int(STAMP.match(live.recv(60))[1])
        assert is_connected()
        pushed = 0
        while is_connected():
            # Each rewind takes the labels away or brings them back.
            now = gm.do("rewind", to=1 if revision % 2 else 13)["revision"]
            pushed, revision = pushed + len(follow(live, revision, to=now)), now
            assert pushed < 8_000_000, "more than the kernel's buffers and the backlog together"


def test_two_hundred_clients_come_back_at_once_in_the_midst_of_play(own_server):
    links = own_server.demo()
    gm, spectator = Visitor(own_server, links).as_gm(), Visitor(own_server, links).as_spectator()
    fighter = gm.unit("Fighter")["id"]
    own_server.kill()
    own_server.start()
    with ExitStack() as sockets, ThreadPoolExecutor(200) as pool:
        arriving = [pool.submit(spectator.socket, open_timeout=60) for _client in range(200)]
        for _wound in range(10):
            gm.do("adjust-hp", unit=fighter, by=-1)
        crowd = [sockets.enter_context(each.result()) for each in arriving]
        starts = [int(STAMP.match(live.recv(60))[1]) for live in crowd]
        last = gm.do("end-turn", unit=fighter)["revision"]
        for live, start in zip(crowd, starts, strict=True):
            assert follow(live, start, to=last).count("ends the turn") == 1
    assert (last, gm.unit("Fighter")["sheet"]["numbers"]["hp"]) == (12, 14)
    assert "Traceback" not in own_server.log


def test_a_long_message_is_compressed_for_a_client_that_can_take_it_and_reads_the_same(server):
    def snapshot(**options):
        with proxied(server) as proxy:
            connection = socket.create_connection(proxy.server_address)
            with spectator.socket(sock=connection, **options) as live:
                return live.recv(60), sum(proxy.down)

    spectator = Visitor(server, server.demo("street")).as_spectator()
    (plain, plain_bytes), (inflated, deflated_bytes) = snapshot(compression=None), snapshot()
    assert plain.partition("</i>")[0] == inflated.partition("</i>")[0]
    assert "Smugglers" in inflated
    assert deflated_bytes < len(inflated) / 3 < plain_bytes
