"""Exploring at a stored battle: races, undo, the replay, the report and the battle file."""

import pytest

from skirmish.battles.replay import start_of_play
from skirmish.rules.records.plan import Wall
from tests.support.scenes import Scene
from tests.support.tables import Party

pytestmark = pytest.mark.django_db


@pytest.fixture
def party():
    scene = Scene(Wall(id="north", points=((0, 2), (10, 2))), Wall(id="east", points=((10, 2), (10, 9))))
    scene.add("a", "blue", 2, 0).add("b", "blue", 1, 0).add("n", "red", 10, 8, hidden="yes")
    party = Party.at(scene)
    party.gm.do("explore")
    return party


def test_two_moves_from_one_revision_both_succeed_though_the_first_was_watched(party):
    other, seen = party.seat(party.sides[0], "Other"), party.blue.state()["revision"]
    party.blue.do("move", unit=party.id_of("a"), col=11, row=1, revision=seen)
    other.do("move", unit=party.id_of("b"), col=5, row=1, revision=seen)
    assert [party.gm.unit(name)["col"] for name in "ab"] == [11, 5]
    assert b"Let them walk on" in party.gm.get().content
    assert b"Let them walk on" not in party.blue.get().content


def test_one_undo_returns_the_whole_party_and_withdraws_the_offer(party):
    party.blue.do("lead", unit=party.id_of("a"))
    party.blue.do("move", unit=party.id_of("a"), col=11, row=1)
    assert party.gm.unit("b")["col"] == 10
    party.gm.do("undo")
    assert [party.gm.unit(name)["col"] for name in "ab"] == [2, 1]
    assert b"Let them walk on" not in party.gm.get().content


def test_the_replay_begins_with_the_walk(party):
    began = party.gm.state()["revision"]
    party.blue.do("move", unit=party.id_of("a"), col=11, row=1)
    for verb in ("start", "explore", "finish"):
        party.gm.do(verb)
        assert start_of_play(party.battle) == began
        assert [party.blue.get(page).status_code for page in ("replay/", "report/")] == [200, 200]


def test_the_replay_keeps_a_walk_that_was_ended_and_taken_up_again_before_any_fight(party):
    began = party.gm.state()["revision"]
    for verb in ("finish", "explore"):
        party.gm.do(verb)
    assert start_of_play(party.battle) == began


@pytest.mark.parametrize(("slip", "fields"), [("reveal-level", {}), ("configure", {"unexplored": "no"})])
def test_a_players_replay_leaves_out_ground_that_the_gm_showed_by_mistake(party, slip, fields):
    party.gm.do("add-label", points="3,8", text="Vault")
    party.gm.do("configure", unexplored="yes")
    shown = party.gm.do(slip, **fields)["revision"]
    assert "Vault" in party.blue.get("replay/", at=shown).text
    party.gm.do("undo")
    assert "Vault" not in party.blue.get("replay/", at=shown).text
