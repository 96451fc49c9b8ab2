import secrets

import pytest

from skirmish.battles.collection import add_example
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import Scene
from tests.support.tables import Party, new_gm


@pytest.fixture
def party(db):
    return Party.at(Scene().add("Ours", "blue", 2, 5).add("Theirs", "red", 28, 5).start())


def post(guest, **fields):
    fields = {"key": secrets.token_hex(8), "since": guest.state()["revision"], **fields}
    return guest.client.post(f"{guest.table}autopilot/step/", fields)


def step(party, **fields):
    return post(party.gm, **fields).json()


def test_it_plays_its_side_and_waits_for_the_other(party):
    assert [step(party, sides="blue")["status"] for _step in range(3)] == ["played", "played", "waiting"]
    assert party.gm.unit("Ours")["col"] == 17
    party.red.do("end-turn", unit=party.id_of("Theirs"))
    assert step(party, sides="blue")["status"] == "played"


def test_one_turn_ends_with_the_turn(party):
    first = step(party)
    assert (first["status"], first["unit"]) == ("played", party.id_of("Ours"))
    assert step(party, unit=first["unit"])["status"] == "done"
    assert step(party, unit=first["unit"])["status"] == "done"
    assert party.red.unit("Theirs")["can_act"]
    assert party.gm.unit("Theirs")["col"] == 28


def test_of_several_squads_the_picked_one_takes_the_turn(db):
    party = Party.at(Skirmish().squad("A", "blue", 2, 5).squad("B", "blue", 2, 9).squad("N", "red", 9, 5).start())
    assert step(party, picked=party.id_of("B"))["status"] == "done"
    assert (party.gm.unit("A")["col"], party.gm.unit("B")["col"]) == (2, 8)


def test_a_step_sent_twice_is_played_once(party):
    assert step(party, sides="blue", key="same")["revision"] == step(party, sides="blue", key="same")["revision"]
    assert party.blue.state()["revision"] == 2


@pytest.mark.parametrize("retracing", ["undo", "take-back"])
def test_a_step_can_be_undone_and_is_not_played_again_until_the_gm_asks(party, retracing):
    step(party, sides="blue", since=1)
    party.gm.do(retracing, unit=party.id_of("Ours"))
    stopped = step(party, sides="blue", since=1)
    assert (stopped["status"], "undo" in stopped["notice"]) == ("done", True)
    assert party.gm.unit("Ours")["col"] == 2
    assert step(party, sides="blue")["status"] == "played"


def test_it_waits_while_the_game_is_paused(party):
    party.gm.client.post(f"{party.gm.table}pause/", {"paused": "1"})
    assert step(party, sides="blue")["status"] == "waiting"
    party.gm.client.post(f"{party.gm.table}pause/", {"paused": "0"})
    assert step(party, sides="blue")["status"] == "played"


def test_on_both_sides_it_plays_the_standoff_from_the_contest_until_nobody_is_left_to_fight(db, monkeypatch):
    monkeypatch.setattr("skirmish.web.views.autopilot.throttled", lambda visit: None)
    party = Party(add_example(new_gm(), "standoff"))
    while (answer := step(party, sides=" ".join(party.sides), since=1))["status"] == "played":
        pass
    assert "nobody left" in answer["notice"]


def test_on_both_sides_it_stops_when_only_a_hidden_reserve_is_left_to_find(db):
    party = Party(add_example(new_gm(), "street"))
    reserve = next(unit for unit in party.gm.state()["units"] if unit["hidden"])
    for unit in party.gm.state()["units"]:
        if unit["side"] == reserve["side"] and not unit["hidden"]:
            party.gm.do("remove-unit", unit=unit["id"])
    assert "only hidden units" in step(party, sides=" ".join(party.sides))["notice"]


def test_it_is_the_gms_alone(party):
    for guest in (party.blue, party.spectator):
        assert post(guest, sides="blue").status_code == 403
        assert guest.get("autopilot/").status_code == 403
        assert b"autopilot" not in guest.get().content
    assert post(party.gm, since="soon").status_code == 400
    assert party.gm.state()["revision"] == 1


@pytest.mark.parametrize("handed_over", [0, 1])
def test_on_one_side_it_says_once_that_only_a_hidden_reserve_is_left_until_that_is_revealed(db, handed_over):
    party = Party(add_example(new_gm(), "street"))
    reserve = next(unit for unit in party.gm.state()["units"] if unit["hidden"])
    for unit in party.gm.state()["units"]:
        if unit["side"] == reserve["side"] and not unit["hidden"]:
            party.gm.do("remove-unit", unit=unit["id"])
    side = party.sides[handed_over]
    first, second = step(party, sides=side), step(party, sides=side, hinted="1")
    assert reserve["name"] in first["hint"] == first["notice"] == second["hint"]
    assert (second["notice"], second["status"] == "done") == (None, False)
    party.gm.do("edit-unit", unit=reserve["id"], hidden="no")
    assert step(party, sides=side)["hint"] is None


def test_it_says_when_a_contest_waits_for_the_gm(db):
    party = Party(add_example(new_gm(), "standoff"))
    for side in party.sides:
        while (answer := step(party, sides=side))["status"] == "played":
            pass
    assert "waiting for you" in answer["hint"]


def test_one_turn_is_played_besides_the_side_that_was_handed_over(party):
    ours = party.id_of("Ours")
    answers = [step(party, sides="red", turn="1"), step(party, sides="red", turn="1", unit=ours)]
    assert [(each["status"], each["unit"]) for each in answers] == [("played", ours), ("played", "")]
    assert step(party, sides="red")["status"] == "played"
    assert party.gm.unit("Theirs")["col"] < 28


def test_stopping_for_an_undo_repeats_what_was_undone(party):
    step(party, sides="blue", since=1)
    undone = party.gm.do("undo")["notice"]
    assert step(party, sides="blue", since=1)["notice"].startswith(f"{undone} The autopilot has stopped")
