"""The work of a move and of a join does not grow with the battle, its audience or its history."""

import pytest
from django.db import connection

from skirmish.battles.commands import create
from skirmish.rules.engine.execution import Outcome
from skirmish.web.live.broadcast import Broadcast, PendingChanges
from tests.benchmarks.town import SIDES, town, turns
from tests.support.costs import cold_join, counted, lengthen_history, viewer_keys_of
from tests.support.tables import Party, new_gm

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="counts SQLite's steps")


@pytest.mark.parametrize(("houses", "more_seats"), [(4, 0), (36, 8)])
def test_a_move_takes_the_same_few_queries_and_its_push_none(
    db, django_capture_on_commit_callbacks, houses, more_seats
):
    party = Party(create(new_gm(), Outcome(state := town(houses))))
    seats = [party.seat(party.sides[number % 2], "More") for number in range(more_seats)]
    broadcast, keys = Broadcast(party.battle.uid), viewer_keys_of(party, party.gm, party.blue, party.red, *seats)
    broadcast.prepare(keys)
    revision = 1
    for turn in turns(state, 4):
        player = (party.blue, party.red)[SIDES.index(turn.side)]
        for command, fields in (("move", {"col": turn.col, "row": turn.row}), ("end-turn", {})):
            with counted() as cost, django_capture_on_commit_callbacks(execute=True):
                revision = player.do(command, unit=turn.unit, revision=revision, **fields)["revision"]
            with counted() as push:
                pushes = broadcast.prepare(keys, PendingChanges((0, revision)))
            # Four to read; the battle, the entry and its lines; and one for each of five kinds of record at most.
            assert (cost.queries <= 12, push.queries) == (True, 0)
            assert {each.revision for each in pushes.values()} == {revision}


def test_ten_times_the_history_reads_no_more(party):
    fighter, costs = party.id_of("Fighter"), []
    party.gm.do("adjust-hp", unit=fighter, by=-1)
    for entries in (1_000, 10_000):
        lengthen_history(party, entries)
        join = cold_join(party)
        with counted() as move:
            party.blue.do("move", unit=fighter, col=12, row=16, revision=entries)
        costs.append((join, move))
        party.gm.do("undo")
        party.gm.do("adjust-hp", unit=fighter, by=-1)
    for short, long in zip(*costs, strict=True):
        assert long.queries == short.queries
        assert 0 < long.steps < short.steps * 1.1  # The second has the first's three lines of log to read.


def test_a_socket_is_not_sent_the_view_that_its_page_came_with(party):
    edition = party.blue.get().context["edition"]
    keys, broadcast = viewer_keys_of(party, party.blue), Broadcast(party.battle.uid)
    [push] = broadcast.prepare(keys).values()
    assert ("Smithy" in push.snapshot_for(edition), "Smithy" in push.snapshot_for("")) == (False, True)
    party.blue.do("end-turn", unit=party.id_of("Fighter"))
    [push] = broadcast.prepare(keys).values()
    assert "Smithy" in push.snapshot_for(edition)
