"""The fragments that a socket is sent after a push."""

import json

import pytest
from lxml import html

from tests.support.tabs import Tabs

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_heartbeat")]


def following(tabs, guest, *addresses):
    tab = tabs.open(guest)
    tab.follows = addresses
    return tab


def card_of(party, name):
    return f"card/?unit={party.id_of(name)}"


def test_the_acting_card_goes_to_those_who_run_the_unit_and_is_taken_back_after_its_turn(party):
    with Tabs(party.gm) as tabs:
        gm, blue, red, spectator = (
            following(tabs, each) for each in (party.gm, party.blue, party.red, party.spectator)
        )
        silent = tabs.open(party.blue)
        tabs.settle()
        assert list(blue.held) == list(gm.held) == [card_of(party, "Fighter")]
        assert red.fragments == spectator.fragments == silent.fragments == []

        party.blue.do("end-turn", unit=party.id_of("Fighter"))
        tabs.settle()
        assert (list(blue.held), list(red.held)) == ([], [card_of(party, "Doorman")])


def test_a_followed_card_is_sent_again_only_when_it_has_changed(party):
    ranger = card_of(party, "Ranger")
    with Tabs(party.gm) as tabs:
        tab = following(tabs, party.spectator, ranger)
        tabs.settle()
        party.gm.do("adjust-hp", unit=party.id_of("Priest"), by=-1)
        tabs.settle()
        assert len(tab.fragments) == 1
        party.gm.do("edit-unit", unit=party.id_of("Ranger"), name="Strider")
        tabs.settle()
        assert (len(tab.fragments), "Strider" in tab.held[ranger]) == (2, True)


def test_the_gms_fragments_are_empty_for_a_player_and_unknown_ones_are_ignored(party):
    addresses = "tools/?", "settings/?", "autopilot/?", "seating/?", "state.json?", "", "card/?unit=%ff%00"
    with Tabs(party.gm) as tabs:
        gm, red = following(tabs, party.gm, *addresses), following(tabs, party.red, *addresses)
        tabs.settle()
    assert set(gm.held) == {*addresses[:4], addresses[-1], card_of(party, "Fighter")}
    assert set(red.held) == {addresses[-1]}


def test_a_cards_ways_have_a_cost_for_just_the_cells_that_a_move_may_end_on(party):
    fighter = party.id_of("Fighter")
    party.gm.do("edit-unit", unit=fighter, spent_m=12)
    party.gm.do("place", unit=party.id_of("Priest"), col=12, row=16)
    ways = json.loads(html.fromstring(party.blue.get("card/", unit=fighter).text).xpath("//@data-ways")[0])
    costs = {(col + at, row): cost for col, row, _level, *pairs in ways["runs"] for at, cost in enumerate(pairs[::2])}
    near = [(col, row) for col in range(7, 16) for row in range(12, 21)]
    allowed = {
        (col, row)
        for col, row in near
        if party.blue.get("preview/", command="move", unit=fighter, col=col, row=row).json()["ok"]
    }
    assert {cell for cell, cost in costs.items() if cost > 0} == allowed
    assert (costs[11, 16], costs[13, 16], ways["left"], -1 in costs.values()) == (0, 2000, 3000, True)
