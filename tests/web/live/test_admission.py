"""The order in which a crowd and the players are served."""

import asyncio
from types import SimpleNamespace

import pytest
from django.urls import reverse

from skirmish.web.access.grants import Grants
from skirmish.web.live import admission, hub
from skirmish.web.live.admission import Arrival, SpectatorQueue, viewer_key_of
from skirmish.web.live.audience import ViewerKey
from tests.web.live.test_hub import until


class Socket:
    version_held = ""

    def __init__(self, name, heard):
        self.viewer_key, self._heard = ViewerKey(None, name, "en"), heard

    async def send(self, text):
        self._heard.append((self.viewer_key.wanted, text))


def test_players_who_come_after_a_crowd_are_let_in_and_pushed_to_before_it(monkeypatch, db):
    push, heard = SimpleNamespace(snapshot_for=lambda _held: "snapshot", update="move", has_changes=False), []
    monkeypatch.setattr(hub.Broadcast, "prepare", lambda self, keys, *_, **__: dict.fromkeys(keys, push))
    names = ["spectator"] * (3 * hub.SPECTATORS_AT_ONCE) + ["gm", "seat"]

    async def play():
        for name in names:
            table = hub.join("crowded", Socket(name, heard))
        await until(lambda: len(heard) == len(names))
        push.has_changes = True
        table.add(Socket("late", []))
        await until(lambda: len(heard) >= 2 * len(names))

    asyncio.run(play())
    in_order = names[-2:] + names[:-2]
    assert heard[: 2 * len(names)] == [(name, text) for text in ("snapshot", "move") for name in in_order]


def test_equal_arrivals_share_a_check_and_its_result_is_not_kept(monkeypatch, db):
    checked = []
    monkeypatch.setattr(admission, "_check", lambda arrival: checked.append(arrival) or arrival.grants.watch)
    invited, stranger = (Arrival("battle", Grants(watch=link), "", "", "en") for link in ("link", "other"))

    async def arrive():
        assert await asyncio.gather(*map(viewer_key_of, [invited, stranger] * 50)) == ["link", "other"] * 50
        await viewer_key_of(invited)

    asyncio.run(arrive())
    assert (checked.count(invited), checked.count(stranger)) == (2, 1)


@pytest.mark.parametrize(
    ("path", "cookie"), [("/battles/a/", "watch=w"), (reverse("watch", args=["a", "token"]), ""), ("/static/a.js", "")]
)
def test_only_a_crowds_own_requests_wait_behind_it(path, cookie):
    crowd = [(path, cookie)] * 20
    others = [("/battles/a/", "watch=w; seats=s"), ("/battles/a/", "sessionid=s"), ("/battles/b/", "watch=w")]
    others += [("/static/a.js", "player=1"), ("/sign-in/", "")]
    served = []

    async def application(scope, receive, send):
        await asyncio.sleep(0)
        served.append(scope["request"])

    async def arrive(queue):
        scopes = (
            {"request": each, "path": each[0], "headers": [(b"cookie", each[1].encode())]} for each in crowd + others
        )
        await asyncio.gather(*(queue(scope, None, None) for scope in scopes))

    asyncio.run(arrive(SpectatorQueue(application)))
    first = admission.SPECTATOR_REQUESTS_AT_ONCE
    assert served == crowd[:first] + others + crowd[first:]
