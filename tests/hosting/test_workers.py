"""Two workers over one PostgreSQL and one Redis, with nothing to keep a battle on one of them."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import httpx
import pytest

from skirmish.server.environment import POSTGRESQL_CONNECTIONS
from tests.formats.maps.files import picture
from tests.hosting.services import Redis, shared_by_workers
from tests.support.server import STAMP, Server, Visitor, follow, wait_until, workers
from tests.web.middleware.test_once import overlap


@pytest.fixture(scope="module")
def redis():
    with Redis() as running:
        yield running


@pytest.fixture(scope="module")
def both(tmp_path_factory, postgres, redis):
    """They start together on an empty database, so they also race to migrate it and to make the secret key."""
    with workers(tmp_path_factory.mktemp("host"), shared_by_workers(postgres, redis)) as both:
        yield both
        assert "Traceback" not in both[0].log, both[0].log


@pytest.fixture
def gms(both):
    """One GM, at each worker."""
    gm = Visitor(both[0], both[0].demo()).as_gm()
    return gm, gm.through(both[1])


def race(hands, command, entries):
    """The commands all go at once, to each worker in turn."""
    with ThreadPoolExecutor(len(entries)) as pool:
        return list(pool.map(lambda hand, fields: hand.send(command, **fields), cycle(hands), entries))


def statuses(replies):
    return sorted(reply.status_code for reply in replies)


def test_a_form_sent_to_both_at_once_makes_one_battle(gms):
    assert len(set(overlap(gms * 3))) == 1


def test_one_battle_is_played_across_both(gms, both):
    gm = gms[0]
    player = Visitor(both[1], gm.links).as_player("Adventurers")
    players, spectator = (player, player.through(both[0])), Visitor(both[0], gm.links).as_spectator()
    fighter, boss, everyone = gm.unit("Fighter")["id"], gm.unit("Boss")["id"], gm.state()["units"]
    with spectator.socket() as here, spectator.through(both[1]).socket() as there:
        assert [STAMP.match(socket.recv(30))[1] for socket in (here, there)] == ["1", "1"]

        grabs = [{"unit": fighter, "col": 12 + n % 5, "row": 14 + n // 5, "revision": 1} for n in range(20)]
        replies = race(players, "move", grabs)
        assert statuses(replies) == [200] + [409] * 19
        (won,) = (grab for grab, reply in zip(grabs, replies, strict=True) if reply.is_success)
        for socket in (here, there):
            assert f"translate({won['col']}.5,{won['row']}.5)" in follow(socket, 1, to=2)

        replies = race(gms, "adjust-hp", [{"unit": boss, "by": -1, "key": "once", "revision": 2}] * 8)
        assert {reply.json()["revision"] for reply in replies} == {3}

        replies = race(gms, "adjust-hp", [{"unit": unit["id"], "by": -2, "revision": 3} for unit in everyone])
        last = 3 + len(everyone)
        assert sorted(reply.json()["revision"] for reply in replies) == list(range(4, last + 1))

        assert statuses(race(players, "end-turn", [{"unit": fighter, "revision": last}] * 6)) == [200] + [409] * 5
        for socket in (here, there):
            assert follow(socket, 2, to=last + 1).count("ends the turn") == 1
    assert gms[0].state() == gms[1].state()
    assert (gm.state()["revision"], gm.unit("Boss")["sheet"]["numbers"]["hp"]) == (last + 1, 27)


def test_a_ping_crosses_from_one_to_the_other(gms):
    """A ping is not stored, so only Redis can have carried it."""

    def is_heard():
        gms[0].post(f"{gms[0].table}ping/", point="3.25,4.75").raise_for_status()
        return "3.25" in socket.recv(30)

    with gms[1].socket() as socket:
        socket.recv(30)
        wait_until(is_heard)


def test_an_upload_held_by_one_is_imported_by_the_other_and_its_picture_served_by_both(gms):
    preview = gms[0].upload("/import/upload/", picture((800, 600))).json()["preview"]
    form = gms[1].http.get(preview).text
    answers = dict(re.findall(r'<input[^>]* name="(\w+)" value="([^"]*)"', form))
    table = gms[1].post(preview, **answers | {"ruleset": "freeform", "grid_kind": "square"})
    address = re.search(r'<image href="([^"]+)"', table.raise_for_status().text)[1]
    assert [gm.http.get(address).headers["Content-Type"] for gm in gms] == ["image/webp"] * 2


def test_a_crowd_waits_for_a_workers_connections_and_takes_no_more(gms, both, postgres):
    def count(condition):
        query = f"SELECT count(*) FROM pg_stat_activity WHERE datname = %s AND {condition}"
        return observer.execute(query, [holder.info.dbname]).fetchone()[0]

    gm = gms[0]
    wound = {"unit": gm.unit("Boss")["id"], "by": -1, "revision": 1}
    with postgres.connect() as observer, postgres.connect(both[0].env["DATABASE_URL"]) as holder:
        with ThreadPoolExecutor(1) as background, holder.transaction():
            holder.execute("LOCK TABLE battles_battle")
            replies = background.submit(race, [gm], "adjust-hp", [wound] * 3 * POSTGRESQL_CONNECTIONS)
            wait_until(lambda: count("wait_event_type = 'Lock'") >= POSTGRESQL_CONNECTIONS)
        assert statuses(replies.result()) == [200] + [409] * (3 * POSTGRESQL_CONNECTIONS - 1)
        assert count(f"pid != {holder.info.backend_pid}") <= 2 * POSTGRESQL_CONNECTIONS


def test_without_redis_a_worker_is_degraded_and_stays_in_use(tmp_path):
    """It has a Redis of its own, to stop."""

    def health():
        return httpx.get(f"{worker.url}/health/", trust_env=False, timeout=30).raise_for_status().json()

    with Redis() as redis, Server(tmp_path, env={"REDIS_URL": redis.url}) as worker:
        redis.stop()
        assert (health()["status"], health()["channel_layer"]) == ("degraded", False)
        redis.start()
        wait_until(lambda: health()["channel_layer"])
        assert "Traceback" not in worker.log, worker.log
