import random
import re

import pytest

from skirmish.battles import replay
from skirmish.battles.cache import load
from skirmish.battles.history import log_of
from skirmish.battles.models import Battle
from skirmish.web.access.grants import Grants
from skirmish.web.live.broadcast import Broadcast, ViewerKey
from tests.support.scenes import Scene
from tests.support.tables import Guest, Party


def layers(swaps):
    """Each layer's contents, from a snapshot."""
    _stamp, *parts = re.split(r'<(?:div|svg) hx-swap-oob="innerMorph:#(\w+)">', swaps)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def a_fight(party):
    fighter, doorman = party.id_of("Fighter"), party.id_of("Doorman")
    yield party.blue.do("move", unit=fighter, col=21, row=12)
    yield party.gm.do("move", unit=party.id_of("Cutthroat"), col=35, row=13)
    yield party.gm.do("roll-initiative", unit=fighter)
    yield party.gm.do("undo")
    yield party.gm.do("redo")
    yield party.blue.do("end-turn", unit=fighter)
    yield party.red.do("move", unit=doorman, col=31, row=10)
    yield party.gm.do("draw-terrain", kind="smoke", points="12,14 20,14 20,20")
    yield party.gm.do("rewind", to=3)
    yield party.gm.do("finish")


def test_each_step_of_a_replay_is_what_that_viewer_saw_live(party):
    guests = [party.gm, party.blue, party.red, party.spectator]
    cookies = [{name: morsel.value for name, morsel in guest.client.cookies.items()} for guest in guests]
    owners = [party.battle.owner_id, None, None, None]
    keys = [ViewerKey(Grants.read(*each), "", "en") for each in zip(cookies, owners, strict=True)]
    broadcast = Broadcast(party.battle.uid)
    live = {receipt["revision"]: broadcast.prepare(dict.fromkeys(keys, 1)) for receipt in a_fight(party)}

    for revision in random.Random(1).sample(list(live), len(live)):
        for guest, key in zip(guests, keys, strict=True):
            replayed = layers(guest.get("replay/step/", at=revision).text)
            assert {"units", "log", "vistas", "queue", "openings"} <= replayed.keys()
            assert replayed.items() <= layers(live[revision][key].snapshot).items()


def test_other_viewpoints_open_only_when_the_battle_is_over_and_the_gm_says_so(party):
    def may_see_all():
        return [guest.get("replay/", view="gm").status_code == 200 for guest in (party.blue, party.spectator)]

    assert party.blue.client.post(f"{party.gm.table}replay/open/", {"open": "1"}).status_code == 403
    party.gm.do("finish")
    assert may_see_all() == [False, False]
    party.gm.client.post(f"{party.gm.table}replay/open/", {"open": "1"})
    assert may_see_all() == [True, True]
    assert "Cutthroat" in party.blue.get("replay/step/", view="gm", at=1).text
    party.gm.do("start")
    assert may_see_all() == [False, False]


def test_players_cannot_replay_the_gms_preparation(db):
    party = Party.at(Scene().add("a", "blue", 0, 0).add("Ambusher", "red", 5, 0))
    assert (reply := party.blue.get("replay/")).status_code == 403
    assert "<h1>Nothing to replay yet</h1>" in reply.text
    party.gm.do("edit-unit", unit=party.id_of("Ambusher"), hidden="yes")
    party.gm.do("start")
    for query in ({"at": 1}, {"at": 3, "from": 1}, {"at": 1, "from": 3}):
        assert "Ambusher" not in party.blue.get("replay/step/", **query).text
    assert "Ambusher" in party.gm.get("replay/step/", at=1, view="blue").text


def without_revision(state):
    return {name: value for name, value in state.items() if name not in ("revision", "name")}


def test_a_rewind_is_one_step_that_can_be_undone(party):
    states = [party.gm.state() for _ in a_fight(party)]
    party.gm.do("rewind", to=states[5]["revision"])
    assert without_revision(party.gm.state()) == without_revision(states[5])
    party.gm.do("undo")
    assert without_revision(party.gm.state()) == without_revision(states[-1])
    assert [guest.send("rewind", to=999).status_code for guest in (party.gm, party.blue)] == [400, 403]


@pytest.mark.parametrize("step", [2, 3, 6])
def test_a_branch_has_the_past_up_to_its_step_and_a_future_of_its_own(party, step):
    states = [party.gm.state() for _ in a_fight(party)]
    reply = party.gm.client.post(f"{party.gm.table}replay/branch/", {"to": states[step]["revision"]})
    branch = Guest(Battle.objects.get(uid=reply.url.split("/")[2]), party.gm.client)
    assert without_revision(branch.state()) == without_revision(states[step])
    while branch.send("undo").status_code == 200:
        pass
    assert (branch.unit("Fighter")["col"], party.gm.state()) == (11, states[-1])
    assert branch.state()["name"] == f"Branch of {party.battle.name}"


def test_the_lines_that_a_rewind_discards_are_struck_until_it_is_undone(party):
    def struck():
        return [told.is_undone for told in log_of(party.battle, "gm", party.gm.state()["revision"]) if told.event.path]

    for col in (12, 13, 14):
        party.blue.do("move", unit=party.id_of("Fighter"), col=col, row=16)
    party.gm.do("rewind", to=2)
    assert struck() == [True, True, False]
    party.gm.do("rewind", to=3)
    assert struck() == [True, False, False]
    party.gm.do("undo")
    party.gm.do("undo")
    assert struck() == [False, False, False]


def test_any_step_is_reached_from_checkpoints_in_any_order(db, monkeypatch):
    monkeypatch.setattr(replay, "CHECKPOINT_EVERY", 2)
    party, states = Party.at_tavern(), {}
    for _reply in a_fight(party):
        loaded = load(battle := Battle.objects.get(pk=party.battle.pk))
        states[loaded.revision] = loaded.state
    for revision in random.Random(1).sample([*states] * 2, 2 * len(states)):
        assert not replay.state_at(battle, loaded, revision).changes_since(states[revision])
