"""`kill -9`, again and again, while several hands send commands as fast as they can."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.server import Visitor, wait_until

KILLS = 3
HANDS = 3


class Hand:
    """Wounds one unit a point at a time. As a browser does, it sends a command again until it has an answer."""

    def __init__(self, gm, unit):
        self.gm, self.unit = gm, unit
        self.acknowledged = []
        self.cut_off = 0

    def play(self, until):
        revision = 1
        while not until.is_set():
            wound = {"unit": self.unit["id"], "by": -1, "revision": revision, "key": f"{self.unit['id']}-{revision}"}
            receipt = wait_until(lambda wound=wound: self.try_once(wound))
            self.acknowledged.append((wound, receipt))
            revision = receipt["revision"]

    def try_once(self, wound):
        try:
            reply = self.gm.send("adjust-hp", **wound)
        except httpx.TransportError as error:
            self.cut_off += not isinstance(error, httpx.ConnectError)
            return None
        return reply.status_code not in (429, 503) and reply.raise_for_status().json()


def hit_points(unit):
    return unit["sheet"]["numbers"]["hp"]


@pytest.mark.parametrize("database", ["on_sqlite", "on_postgres"])
def test_nothing_is_lost_and_nothing_applied_twice(request, database):
    def acknowledged():
        return sum(len(hand.acknowledged) for hand in hands)

    server = request.getfixturevalue(database)
    gm, enough = Visitor(server, server.demo()).as_gm(), threading.Event()
    hands = [Hand(gm.through(server), unit) for unit in gm.state()["units"][:HANDS]]
    with ThreadPoolExecutor(HANDS) as pool:
        playing = [pool.submit(hand.play, enough) for hand in hands]
        try:
            for kill in range(KILLS):
                goal = acknowledged() + 4 + kill
                wait_until(lambda goal=goal: acknowledged() >= goal or any(each.done() for each in playing))
                server.kill()
                server.start()
        finally:
            enough.set()
        for each in playing:
            each.result()

    assert any(hand.cut_off for hand in hands)
    for hand in hands:
        for wound, receipt in hand.acknowledged:
            assert wait_until(lambda hand=hand, wound=wound: hand.try_once(wound)) == receipt
        assert hit_points(gm.unit(hand.unit["name"])) == hit_points(hand.unit) - len(hand.acknowledged)
    revisions = sorted(receipt["revision"] for hand in hands for _wound, receipt in hand.acknowledged)
    assert revisions == list(range(2, gm.state()["revision"] + 1))
