"""A battle's hub, with stand-ins for its sockets."""

import asyncio
from types import SimpleNamespace

import pytest
from channels.layers import get_channel_layer

from skirmish.battles.notify import group_of
from skirmish.web.live import hub
from skirmish.web.live.audience import ViewerKey


class Socket:
    viewer_key, version_held, closed_with = ViewerKey(None, "gm", "en"), "", None

    async def send(self, text):
        pass

    async def close(self, code):
        self.closed_with = code


@pytest.fixture(autouse=True)
def quiet_table(monkeypatch, settings, db):
    settings.HEARTBEAT_SECONDS = 0.01
    push = SimpleNamespace(snapshot_for=str, update="", has_changes=False)
    monkeypatch.setattr(hub.Broadcast, "prepare", lambda self, tickets, *_, **__: dict.fromkeys(tickets, push))


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def test_a_lapsed_membership_is_renewed_though_nothing_is_announced():
    async def lapse():
        groups, group = get_channel_layer().groups, group_of("idle")
        hub.join("idle", Socket())
        await until(lambda: group in groups)
        del groups[group]
        await until(lambda: group in groups)

    asyncio.run(lapse())


def test_a_failed_push_closes_its_socket_and_is_logged(caplog):
    class Broken(Socket):
        async def send(self, text):
            raise RuntimeError("no way out")

    async def push():
        hub.join("broken", socket := Broken())
        await until(lambda: socket.closed_with == hub.TRY_AGAIN)

    asyncio.run(push())
    assert "Could not push to a viewer of battle broken" in caplog.text
    assert "no way out" in caplog.text
