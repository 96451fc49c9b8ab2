"""The side-door test: two battles that differ only in a secret look the same, byte for byte, to outsiders."""

import re
from dataclasses import replace

import pytest

from skirmish.rules.records.base import to_json
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Label, Opening
from skirmish.rulesets.freeform.sheet import Sheet
from skirmish.web.access.grants import Grants
from skirmish.web.live.broadcast import Broadcast, ViewerKey
from tests.support.scenes import Scene
from tests.support.sketches import house
from tests.support.tables import Party


def unit(name, side, col, row, initiative, **fields):
    return Unit(id=name, name=name, side=side, col=col, row=row, sheet=to_json(Sheet(initiative=initiative)), **fields)


SEEN = [unit("scout", "blue", 2, 10, 20), unit("guard", "red", 12, 10, 10), house("barn", 5, 0, 15, 6, 4)]
LURKER = unit("lurker", "red", 7, 2, 15)
INNER_DOOR = [house("stall", 11, 1, 14, 4, 2), Opening(id="gate", host="stall")]


def play(records, behind_the_scenes):
    """Everything that the blue side and a spectator receive in two rounds."""
    party = Party.at(Scene(*SEEN, *INNER_DOOR, *records, sheets_open=True).start())
    guests = party.blue, party.spectator
    cookies = [{name: morsel.value for name, morsel in guest.client.cookies.items()} for guest in guests]
    keys = [ViewerKey(Grants.read(each, None), "", "en") for each in cookies]
    broadcast, received = Broadcast(party.battle.uid), []

    def look():
        pushes = broadcast.prepare(dict.fromkeys(keys, 1))
        for guest, key in zip(guests, keys, strict=True):
            received.extend(each for each in [pushes[key].update] if not each.endswith("</i>"))
            received.extend([pushes[key].snapshot, guest.get().text, guest.get("state.json").text])
            received.append(guest.get("ruler/", ends="2,10 7,2").text)
            for name in ("scout", "guard", "lurker"):
                received.extend(guest.get(part, unit=name).text for part in ("card/", "units/"))
                for col, row in ((8, 10), (7, 2), (9, 4), (6, 11)):
                    received.append(guest.get("preview/", command="move", unit=name, col=col, row=row).text)

    look()
    for row in (9, 8):
        behind_the_scenes(party.gm, "before", row)
        received.append(party.blue.send("end-turn", unit="lurker").text)
        party.blue.do("move", unit="scout", col=3, row=row)
        look()
        party.blue.do("end-turn", unit="scout")
        look()
        behind_the_scenes(party.gm, "between", row)
        party.red.do("end-turn", unit="guard")
        look()

    received += [guest.get("replay/step/", at=at).text for guest in guests for at in (0, 10**6)]
    text = "\n".join(received).replace(party.battle.uid, "BATTLE").replace(party.blue.seat, "SEAT")
    return re.sub(r'(data-revision="|data-since="|"revision": |line-|edition=0\.)\d+', r"\1#", text).splitlines()


def nothing(gm, moment, row):
    pass


def test_a_hidden_unit_leaves_no_trace(db):
    def creep(gm, moment, row):
        gm.do("move", unit="lurker", col=6 if moment == "before" else 8, row=row + 2)
        gm.do("roll-initiative", unit="lurker")
        gm.do("adjust-hp", unit="lurker", by=-1)
        gm.do("undo")

    assert play([replace(LURKER, col=8, row=10, hidden=True)], creep) == play([], nothing)


def test_where_an_enemy_out_of_sight_stands_and_what_it_does_there_leave_no_trace(db):
    def wait(gm, moment, row):
        if moment == "between":
            gm.do("end-turn", unit="lurker")

    def prowl(gm, moment, row):
        if moment == "between":
            gm.do("move", unit="lurker", col=row + 3, row=2)
            gm.do("adjust-hp", unit="lurker", by=-1)
        wait(gm, moment, row)

    assert play([replace(LURKER, col=9, row=4)], prowl) == play([LURKER], wait)


def test_a_secret_door_and_a_gms_note_leave_no_trace(db):
    secrets = [
        Opening(id="panel", host="barn", edge=2, state="secret"),
        Label(id="n", points=((3, 3),), text="x", secret=True),
    ]
    assert play(secrets, nothing) == play([], nothing)


@pytest.mark.parametrize(
    "tell_tale", [Opening(id="door", host="barn", edge=2), Label(id="n", points=((3, 3),), text="x")]
)
def test_the_comparison_does_notice_what_is_no_secret(db, tell_tale):
    assert play([tell_tale], nothing) != play([], nothing)
