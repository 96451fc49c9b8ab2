"""Make it fair, and the story in the report and the recap."""

import re

import pytest

from skirmish.autopilot import balance
from skirmish.battles import forecasts, studies
from skirmish.web.presenters.story import MAX_MOMENTS
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.tables import Party
from tests.web.views.test_forecast import wait


@pytest.fixture
def party(db, monkeypatch):
    monkeypatch.setattr(balance, "RUNS", 40)
    monkeypatch.setattr(balance, "FURTHEST", 0.3)
    monkeypatch.setattr(studies, "RUNS_A_ROUND", 3)
    scene = Skirmish().squad("Ours", "blue", 3, 3, men=8).squad("Orcs", "red", 12, 3, men=20)
    yield (party := Party.at(scene))
    forecasts.cancel(party.battle.uid)
    wait()


def post(party, path, **fields):
    return party.gm.client.post(party.gm.table + path, fields)


def suggested(party):
    assert post(party, "balance/", side="blue", percent="70%").status_code == 302
    wait()
    return re.search(r'name="began" value="(.*?)"', party.gm.get("balance/").text)[1]


def test_a_force_is_applied_by_one_press_only_once_and_undone_by_one(party):
    before, began = party.gm.state()["units"], suggested(party)
    assert party.gm.state()["units"] == before
    assert [post(party, "balance/apply/", began=began).status_code for _press in range(2)] == [302, 422]
    assert party.gm.state()["units"] != before
    party.gm.do("undo")
    assert party.gm.state()["units"] == before


def test_a_force_is_not_applied_to_a_battle_that_has_changed(party):
    began = suggested(party)
    party.gm.do("start")
    assert "has changed since that force" in post(party, "balance/apply/", began=began).text


def test_a_search_is_cancelled(party):
    post(party, "balance/", side="blue", percent=50)
    post(party, "balance/cancel/")
    wait()
    assert "Cancelled." in party.gm.get("balance/").text


@pytest.mark.parametrize(
    ("side", "percent", "cause"), [("blue", "100", "from 1 to 99"), ("green", "70", "nobody left")]
)
def test_a_bad_question_is_refused(party, side, percent, cause):
    assert cause in post(party, "balance/", side=side, percent=percent).text


@pytest.mark.parametrize("path", ["balance/", "balance/apply/", "balance/cancel/", "report/chances/", "recap/tv/"])
def test_they_are_the_gms_alone(party, path):
    assert party.blue.client.post(party.gm.table + path).status_code == 403


def fought(party):
    since = party.gm.do("start")["revision"]
    while party.gm.post("autopilot/step/", sides="blue red", since=since).json()["status"] == "played":
        pass
    party.gm.do("finish")


def test_the_gms_report_charts_the_chances_and_a_players_names_the_turning_point_by_losses(party):
    fought(party)
    assert 'hx-trigger="submit, load"' in party.gm.get("report/").text
    post(party, "report/chances/")
    wait()
    own, players = party.gm.get("report/").text, party.blue.get("report/").text
    assert re.search(r"Red: \d+% → 100%", own)
    assert "hx-trigger" not in own
    assert "Chance of winning" not in players
    assert re.search(r"The turning point was round \d+\. Red lost \d+, and the enemy \d+\.", players)


def test_a_recap_has_the_moments_that_its_viewer_saw_and_ends_with_the_end(party):
    fought(party)
    moments = re.search(r'data-moments="(.*?)"', party.blue.get("recap/").text)[1].split()
    steps = [int(each) for moment in moments for each in moment.split(",")]
    assert 2 <= len(moments) <= MAX_MOMENTS + 1
    assert steps == sorted(steps)
    assert steps[-1] == party.gm.state()["revision"]
