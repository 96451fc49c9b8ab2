"""Players' names, and the Invite dialog."""

import re

import pytest
from django.conf import settings
from django.test import Client
from django.utils import translation

from tests.support.scenes import Scene
from tests.support.tables import Party

ADDRESSES = ["http://192.168.56.1:8000", "http://192.168.1.20:8000"]


def names(party):
    return list(party.battle.seats.values_list("name", flat=True))


def rename(guest, name):
    return guest.client.post(f"{guest.table}rename/", {"name": name})


def linked_origins(guest, **query):
    return set(re.findall(r'(?:value|data-copy)="(http://[^/]+)/', guest.get("invite/", **query).text))


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_no_player_is_named_as_any_language_names_the_gm(party, language):
    with translation.override(language):
        title = translation.gettext("GM")
    for name in (title, title.lower(), ".".join(title), f"[{title}]"):
        for reply in (Client().post(party.link(party.sides[0]), {"name": name}), rename(party.blue, name)):
            assert (reply.status_code, "kept for the GM" in reply.text) == (400, True)
    assert names(party) == ["Player 0", "Player 1"]


def test_a_player_renames_only_their_own_seat_and_takes_nobody_elses_name(party):
    for name, expected in (("Sigmund", "Sigmund"), ("Sigmund", "Sigmund"), ("Player 1", "Player 1 2")):
        assert rename(party.blue, name).url.endswith(party.blue.seat)
        assert names(party) == [expected, "Player 1"]
    assert [rename(guest, "Ann").status_code for guest in (party.gm, party.spectator)] == [403, 403]


@pytest.mark.parametrize(("fields", "status"), [({}, 200), ({"with_link": "1"}, 404)])
def test_removing_a_seat_replaces_its_sides_link_if_asked(party, fields, status):
    links = [party.link(side) for side in party.sides[:2]]
    party.gm.client.post(f"{party.gm.table}invite/unseat/", {"seat": party.blue.seat, **fields})
    assert (names(party), [Client().get(link).status_code for link in links]) == (["Player 1"], [status, 200])


def test_only_the_gm_gets_the_list_of_seats(party):
    assert [guest.get("invite/seats/").status_code for guest in (party.gm, party.blue)] == [200, 403]


def test_the_gm_chooses_among_the_machines_addresses_and_no_other(party, settings):
    settings.LAN_URLS = ADDRESSES
    assert linked_origins(party.gm) == linked_origins(party.gm, address="elsewhere.test") == {ADDRESSES[0]}
    assert linked_origins(party.gm, address="192.168.1.20:8000") == linked_origins(party.gm) == {ADDRESSES[1]}


def test_a_personal_link_names_the_address_that_the_player_came_by(party, settings):
    settings.LAN_URLS = [*ADDRESSES, "http://testserver"]
    assert linked_origins(party.blue) == {"http://testserver"}


@pytest.mark.parametrize("follows", [False, True])
def test_spectators_and_the_gm_are_told_why_spectators_get_no_ground(db, follows):
    party = Party.at(Scene(unexplored=True, **{"spectators_see": "blue"} if follows else {}))
    party.gm.do("edit-side", side="red", run_by_players="yes")
    pages = party.spectator.get(), party.gm.get("invite/"), party.blue.get()
    assert ["see no explored ground" in each.text for each in pages] == [not follows, not follows, False]
