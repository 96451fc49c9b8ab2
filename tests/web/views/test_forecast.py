import multiprocessing
import os
import threading

import pytest

from skirmish.battles import forecasts
from skirmish.web.presenters.forecast import histogram
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.server import Visitor, wait_until
from tests.support.tables import Party


def new_party():
    scene = Skirmish().squad("Ours", "blue", 2, 5, men=20).squad("Theirs", "red", 12, 5, men=2)
    scene.do("edit-side", side="blue", name="<i>Blue</i>")
    return Party.at(scene)


@pytest.fixture
def party(db):
    yield new_party()
    for battle_id in list(forecasts._jobs):
        forecasts.cancel(battle_id)
    wait()


def begin(guest, runs):
    return guest.client.post(f"{guest.table}forecast/", {"runs": runs})


def wait():
    for thread in threading.enumerate():
        if thread.name == "forecast":
            thread.join(300)  # Its worker gives way to every other process.


def page(party):
    return party.gm.get("forecast/").text


def test_a_forecast_is_charted_and_changes_nothing(party):
    before = party.gm.state()
    assert begin(party.gm, 10).status_code == 302
    wait()
    text = page(party)
    assert "Runs played: 10 of 10." in text
    assert '<b>100%</b> <span class="muted">72–100%' in text
    assert "Red: 2.0 of 2 on average" in text
    assert "&lt;i&gt;Blue" in text
    assert "<i>Blue" not in text
    assert party.gm.state() == before

    assert "has changed" not in text
    party.gm.do("start")
    assert "has changed" in page(party)


def test_it_runs_at_low_priority_in_a_process_that_cancelling_ends(party):
    begin(party.gm, 1000)
    wait_until(lambda: forecasts.latest(party.battle.uid).result, 300)
    (worker,) = multiprocessing.active_children()
    assert os.getpriority(os.PRIO_PROCESS, worker.pid) == 19
    party.gm.client.post(f"{party.gm.table}forecast/cancel/")
    wait()
    assert "Cancelled." in page(party)
    assert not multiprocessing.active_children()


def test_it_stops_when_its_time_is_up(party, monkeypatch):
    monkeypatch.setattr(forecasts, "MAX_MINUTES", 0)
    begin(party.gm, 1000)
    wait()
    assert "Stopped at the limit" in page(party)


def test_only_so_many_run_at_once(party):
    second, third = new_party(), new_party()
    begin(party.gm, 1000)
    assert "already running" in begin(party.gm, 1000).text
    assert begin(second.gm, 1000).status_code == 302
    assert "2 forecasts at a time" in begin(third.gm, 1000).text


def test_a_search_for_a_fair_force_takes_the_place_of_a_running_forecast(party):
    begin(party.gm, 1000)
    assert party.gm.client.post(f"{party.gm.table}balance/", {"side": "blue", "percent": 70}).status_code == 302
    assert forecasts.latest(party.battle.uid).status == "cancelled"
    assert forecasts.latest(party.battle.uid, "balance")


@pytest.mark.parametrize("runs", ["0", "1001", "many"])
def test_the_number_of_runs_is_checked(party, runs):
    reply = begin(party.gm, runs)
    assert (reply.status_code, 'role="alert"' in reply.text) == (422, True)
    assert forecasts.latest(party.battle.uid) is None


def test_freeform_says_why_it_has_none(db):
    text = page(Party.at_tavern())
    assert "Freeform has no attacks" in text
    assert "Run the forecast" not in text


def test_it_is_the_gms_alone(party):
    for guest in (party.blue, party.spectator):
        cancel = guest.client.post(f"{guest.table}forecast/cancel/")
        replies = guest.get("forecast/"), guest.get("forecast/results/"), begin(guest, 1), cancel
        assert {reply.status_code for reply in replies} == {403}


def test_a_wide_histogram_groups_its_columns_and_loses_no_run():
    columns = histogram([0, 3, 4, 100], 0, 100)
    assert [(each.least, each.most, each.runs) for each in columns if each.runs] == [
        (0, 3, 2),
        (4, 7, 1),
        (100, 100, 1),
    ]


def test_a_page_that_waits_for_a_forecast_lost_in_a_restart_is_told(party):
    assert "restarted" not in page(party)
    assert "restarted" in party.gm.get("forecast/results/").text


def test_a_worker_that_dies_fails_the_forecast_in_one_line(party, caplog):
    begin(party.gm, 1000)
    wait_until(lambda: forecasts.latest(party.battle.uid).result, 300)
    multiprocessing.active_children()[0].kill()
    wait()
    assert "The forecast failed" in page(party)
    assert "A forecast has stopped" in caplog.text


def test_a_server_that_is_stopped_during_a_forecast_ends_quietly(own_server):
    gm = Visitor(own_server, own_server.demo("street")).as_gm()
    gm.post(f"{gm.table}forecast/", runs=1000)
    wait_until(lambda: "Who wins" in gm.http.get(f"{gm.table}forecast/results/").text, 300)
    own_server.process.terminate()
    own_server.process.wait(60)
    assert own_server.log == ""
