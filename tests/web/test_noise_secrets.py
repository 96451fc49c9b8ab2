"""A noise tells a side the block that it came from and no more, and its maker is not told who heard it."""

import pytest

from tests.web.test_secrets import ALL_UNITS, Battle, Secret

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_heartbeat")]

BRAWL = Secret("prowler's turn", "attack", {"unit": "prowler", "target": "porter"})
CHALLENGE = Secret("play", "attack", {"unit": "scout", "target": "guard"})


def placed(unit, col, row):
    return Secret("set-up", "place", {"unit": unit, "col": col, "row": row})


def received(requests, **settings):
    return Battle("freeform", False, requests, **{"noise": True, **settings}).received


def assert_same(one, other):
    assert one.keys() == other.keys()
    for where, expected in one.items():
        assert other[where] == expected, where


def test_a_brawl_in_the_barn_sounds_the_same_from_any_cell_of_its_block():
    here, there = (received({"place": placed("prowler", *cell), "brawl": BRAWL}) for cell in ((6, 4), (8, 2)))
    assert_same(here, there)
    assert "Heard, out of sight: fighting" in "".join(here["prowler's turn", "pushes"])


def test_control_a_brawl_in_another_block_sounds_different():
    settings = {"routes": {"card/": ALL_UNITS}, "until": "prowler's turn"}
    here, there = (received({"place": placed("prowler", col, 4), "brawl": BRAWL}, **settings) for col in (5, 6))
    assert here != there


def test_the_maker_of_a_noise_is_not_told_that_an_unseen_guard_has_heard_it():
    watch = Secret("play", "give-orders", {"to": "prowler", "kind": "guard"})
    near = {"place": placed("prowler", 6, 5), "watch": watch, "challenge": CHALLENGE}
    battle = Battle("freeform", False, near, noise=True)
    assert "heard-by" in battle.party.gm.get("log/").text
    assert_same(battle.received, received(near | {"place": placed("prowler", 18, 1)}))
