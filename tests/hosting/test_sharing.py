"""Presence, rate limits and forecasts on two workers, and when one of them or Redis is lost."""

import time

import httpx
import pytest

from tests.hosting.services import Redis, shared_by_workers
from tests.support.server import Visitor, follow, wait_until, workers


@pytest.fixture(scope="module")
def redis():
    with Redis() as running:
        yield running


@pytest.fixture(scope="module")
def both(tmp_path_factory, postgres, redis):
    with workers(tmp_path_factory.mktemp("host"), shared_by_workers(postgres, redis)) as both:
        yield both
        assert "Traceback" not in both[0].log, both[0].log


def gm_at_each(both, example):
    gm = Visitor(both[0], both[0].demo(example)).as_gm()
    return gm, gm.through(both[1])


def hear(socket, condition):
    """Waits for a push about who is present."""
    wait_until(lambda: "playing" in (push := socket.recv(30)) and condition(push))


def begin(gm):
    return gm.post(f"{gm.table}forecast/", runs=1000)


def results(gm):
    return gm.http.get(f"{gm.table}forecast/results/").text


def cancel(gm):
    gm.post(f"{gm.table}forecast/cancel/")
    wait_until(lambda: "Cancelled." in results(gm))


def test_people_see_those_on_the_other_worker_come_and_go(both):
    gm, _twin = gm_at_each(both, "tavern")
    with gm.socket() as here:
        with Visitor(both[1], gm.links).as_player("Adventurers", "Wanda").socket() as there:
            hear(here, lambda push: "Wanda" in push)
            hear(there, lambda push: "The GM is here" in push)
        hear(here, lambda push: "Wanda" not in push)


def test_failed_sign_ins_are_counted_across_both(both):
    wait_until(lambda: time.time() % 60 < 55)  # They are counted by the minute.
    # From an address of its own, so that the other tests can still sign in.
    with httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2"), trust_env=False) as guesser:
        statuses = [guesser.get(f"{worker.url}/sign-in/guess/").status_code for worker in both * 6]
    assert statuses == [403] * 10 + [429] * 2


def test_a_forecast_is_followed_limited_and_cancelled_from_the_other_worker(both):
    first, second, third = (gm_at_each(both, "street") for _ in range(3))
    assert begin(first[0]).is_success
    assert "already running" in begin(first[1]).text
    assert begin(second[0]).is_success
    assert "2 forecasts at a time" in begin(third[1]).text
    cancel(second[1])
    assert begin(third[1]).is_success
    cancel(third[0])
    wait_until(lambda: "Who wins" in results(first[1]), 300)
    cancel(first[1])
    assert results(first[0]) == results(first[1])


def test_a_dead_worker_leaves_nobody_present_and_no_forecast_running(both):
    gm, twin = gm_at_each(both, "street")
    player = Visitor(both[1], gm.links).as_player(next(iter(gm.links["sides"])), "Wanda")
    with gm.socket() as here, player.socket():
        hear(here, lambda push: "Wanda" in push)
        begin(twin)
        assert 'data-status="running"' in results(gm)
        both[1].kill()
        both[1].start()
        hear(here, lambda push: "Wanda" not in push)
    wait_until(lambda: "the forecast was lost" in results(gm))
    assert begin(gm).is_success
    cancel(gm)


def test_play_and_forecasts_go_on_without_redis_and_the_log_says_so_once(tmp_path, postgres):
    with Redis() as redis, workers(tmp_path, shared_by_workers(postgres, redis)) as both:
        gm, twin = gm_at_each(both, "street")
        with gm.socket() as live:
            live.recv(30)
            revision = gm.state()["revision"]
            wait_until(lambda: twin.post(f"{gm.table}ping/", point="3.25,4.75") and "3.25" in live.recv(30))
            redis.stop()
            assert "Beacon" in follow(live, revision, to=twin.do("add-label", points="5,5", text="Beacon")["revision"])
            assert begin(gm).is_success
            cancel(gm)
        assert (both[0].log.count("Lost Redis"), "Traceback" in both[0].log) == (1, False), both[0].log
