"""The command route: its statuses, and the promises about keys, races and refusals."""

import re

import pytest

from skirmish.web.access import throttles
from skirmish.web.views import commands as command_views
from tests.support.scenes import Scene
from tests.support.tables import Party


def test_a_move_is_done_and_answered_with_the_new_revision(party):
    before = party.blue.state()
    reply = party.blue.do("move", unit=party.id_of("Fighter"), col=15, row=16)
    fighter = party.spectator.unit("Fighter")
    assert (reply["revision"], fighter["col"], fighter["move_left"]) == (before["revision"] + 1, 15, 11)


def test_can_act_is_true_only_for_the_viewer_who_may_move_the_unit_now(party):
    def can_act(guest):
        return [unit["name"] for unit in guest.state()["units"] if unit["can_act"]]

    assert [can_act(each) for each in (party.blue, party.red, party.spectator)] == [["Fighter"], [], []]
    assert can_act(party.gm) == ["Cutthroat", "Fighter"]


@pytest.mark.parametrize(
    ("command", "unit", "fields", "status", "cause"),
    [
        ("dance", "Fighter", {}, 400, "no command called “dance”"),
        ("move", "Fighter", {"col": "x", "row": 3}, 400, "Column: “x” is not a number"),
        ("move", "Fighter", {"col": 3}, 400, "Row: this cannot be left empty"),
        ("move", "Fighter", {"col": 12, "row": 16, "key": ""}, 400, "key"),
        ("move", "Fighter", {"col": 12, "row": 16, "revision": "soon"}, 400, "revision"),
        ("move", "Doorman", {"col": 12, "row": 16}, 403, "Doorman is not yours"),
        ("move", "Fighter", {"col": 12, "row": 16, "revision": 0}, 409, "got there first"),
        ("move", "Fighter", {"col": 30, "row": 16}, 422, "Too far"),
        ("move", "Fighter", {"col": -1, "row": 16}, 422, "off the map"),
        ("move", "Fighter", {"col": 99999, "row": 16}, 422, "off the map"),
        ("end-turn", "Ranger", {}, 422, "not the turn of Ranger"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(party, command, unit, fields, status, cause):
    before = party.gm.state()
    reply = party.blue.send(command, unit=party.id_of(unit), **fields)
    assert (reply.status_code, party.gm.state()) == (status, before)
    assert cause in reply.json()["reason"]


def test_a_command_sent_again_returns_its_first_outcome_and_rolls_nothing(party):
    fields = {"unit": party.id_of("Ranger"), "key": "once", "revision": party.gm.state()["revision"]}
    first = party.gm.do("roll-initiative", **fields)
    party.gm.do("adjust-hp", unit=party.id_of("Ranger"), by=-1)
    after = party.gm.state()
    assert (party.gm.do("roll-initiative", **fields), party.gm.state()) == (first, after)


def test_keys_belong_to_their_sender(party):
    party.blue.do("end-turn", unit=party.id_of("Fighter"), key="same")
    party.red.do("end-turn", unit=party.id_of("Doorman"), key="same")
    assert party.gm.unit("Ranger")["acting"]


def test_two_players_placing_different_units_both_succeed(db):
    scene = Scene().add("a", "blue", 0, 0).add("x", "red", 9, 0)
    for side in ("blue", "red"):
        scene.do("draw-zone", side=side, points="0,0 30,0 30,5 0,5")
    party = Party.at(scene)
    seen = party.gm.state()["revision"]
    party.blue.do("move", unit=party.id_of("a"), col=1, row=1, revision=seen)
    party.red.do("move", unit=party.id_of("x"), col=8, row=1, revision=seen)
    assert [unit["col"] for unit in party.gm.state()["units"]] == [1, 8]


def test_two_ending_the_same_turn_end_it_once_even_when_it_comes_straight_back(db):
    party = Party.at(Scene().add("a", "blue", 0, 0).start())
    fields = {"unit": party.id_of("a"), "revision": party.gm.state()["revision"]}
    assert [each.send("end-turn", **fields).status_code for each in (party.blue, party.gm)] == [200, 409]
    assert party.gm.state()["round"] == 2


def test_quick_clicks_never_go_stale_on_each_other(party):
    revision = party.blue.state()["revision"]
    for col in (12, 13, 14):
        revision = party.blue.do("move", unit=party.id_of("Fighter"), col=col, row=16, revision=revision)["revision"]
    assert party.blue.unit("Fighter")["move_left"] == 12


def test_a_unit_tied_to_a_seat_is_that_seats_until_the_seat_is_removed(party):
    other = party.seat(party.sides[0], "Other")
    party.gm.do("edit-unit", unit=party.id_of("Fighter"), seat=other.seat)
    assert (other.unit("Fighter")["can_act"], party.blue.unit("Fighter")["can_act"]) == (True, False)
    assert party.blue.send("end-turn", unit=party.id_of("Fighter")).status_code == 403
    party.gm.client.post(f"{party.gm.table}invite/unseat/", {"seat": other.seat})
    assert party.blue.unit("Fighter")["can_act"]


@pytest.mark.parametrize("path", ["tools/", "properties/", "settings/"])
def test_the_gms_panels_are_the_gms(party, path):
    assert [each.get(path).status_code for each in (party.gm, party.blue, party.spectator)] == [200, 403, 403]


def test_a_seat_that_floods_is_told_the_limit(party, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(command_views, "COMMANDS", throttles.Throttle(30, 200, lambda: now[0]))
    statuses = [party.blue.send("dance", revision=1).status_code for _ in range(201)]
    assert (statuses.count(400), statuses[-1], party.red.send("dance").status_code) == (200, 429, 400)
    assert "30 a second" in party.blue.send("dance").json()["reason"]
    now[0] += 0.1
    assert party.blue.send("dance").status_code == 400


def test_htmx_gets_a_preview_as_a_partial_with_the_lines_and_drawing_of_the_json(party):
    fields = {"command": "move", "unit": party.id_of("Fighter"), "col": 21, "row": 12}
    asked = [("preview/", fields), ("preview/", {**fields, "col": 999}), ("ruler/", {"ends": "20,12,0 21,12,0"})]
    answers = [party.blue.get(path, **query) for path, query in asked]
    assert [each.json()["ok"] for each in answers] == [True, False, True]
    for answer in answers:
        address, expected = answer.wsgi_request.get_full_path(), answer.json()
        partial = party.blue.client.get(address, headers={"HX-Request": "true"}).text
        assert re.findall(r"<span[^>]*>(.*?)</span>", partial) == expected["lines"]
        assert f'<svg id="drawing">{expected["drawing"]}</svg>' in partial
        assert ("data-refused" in partial) != expected["ok"]


def test_a_preview_gives_the_cost_that_the_move_then_has(party):
    fields = {"unit": party.id_of("Fighter"), "col": 21, "row": 12}
    assert party.blue.get("preview/", command="move", **fields).json()["lines"] == ["13.2\xa0m, leaving 1.8\xa0m"]
    party.blue.do("move", **fields)
    assert round(party.blue.unit("Fighter")["move_left"], 1) == 1.8
