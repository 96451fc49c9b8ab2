import logging
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from skirmish.accounts import sign_in
from skirmish.accounts.models import SignInToken
from skirmish.rules.actor import SPECTATORS
from skirmish.web.access import throttles
from skirmish.web.access.links import sign_in_path
from skirmish.web.middleware.security import RedactingFormatter, is_own_origin
from skirmish.web.views import accounts as account_views
from tests.support.tables import Guest, new_gm

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def fresh_throttle(monkeypatch):
    monkeypatch.setattr(account_views, "FAILED_SIGN_INS", throttles.Throttle(10 / 60, 10, lambda: 0))


def viewer_of(response):
    return re.search(r'data-as="(\w+)"', response.text)[1]


def test_a_sign_in_link_survives_a_preview_and_works_once():
    path, later = sign_in_path(sign_in.owner()), sign_in_path(sign_in.owner())
    assert Client().get(path).status_code == 200
    assert Client().post(path, follow=True).redirect_chain == [("/", 302)]
    assert Client().post(path).status_code == 403
    assert Client().post(later).status_code == 302


def test_sign_in_tokens_are_stored_hashed_and_expire():
    token = sign_in.issue_token(sign_in.owner())
    assert token not in str(list(SignInToken.objects.values()))
    SignInToken.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert sign_in.use_token(token) is None


def test_the_eleventh_failed_sign_in_in_a_minute_is_turned_away(client):
    statuses = [client.post("/sign-in/", {"username": "owner", "password": "guess"}).status_code for _ in range(11)]
    assert statuses == [200] * 10 + [429]


def test_sign_up_is_closed_unless_opened(client, settings):
    assert client.get("/sign-up/").status_code == 404
    settings.OPEN_SIGN_UP = True
    client.post("/sign-up/", {"username": "new", "password1": "long lantern", "password2": "long lantern"})
    assert client.get("/").status_code == 200


def test_opening_any_link_writes_nothing_and_sets_the_csrf_cookie(party):
    personal = f"{party.gm.table}seat/{party.battle.seats.first().token}/"
    for path in (party.link(party.sides[0]), party.link(SPECTATORS), personal, sign_in_path(party.battle.owner)):
        with CaptureQueriesContext(connection) as queries:
            reply = Client().get(path)
        assert (reply.status_code, "csrftoken" in reply.cookies) == (200, True)
        assert all(query["sql"].startswith("SELECT") for query in queries)
    assert "csrftoken" in party.blue.get("state.json").cookies


def test_a_stranger_sees_nothing_and_a_post_needs_the_csrf_token(party):
    assert [Guest(party.battle).get(path).status_code for path in ("", "state.json", "card/", "invite/")] == [403] * 4
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(party.battle.owner)
    assert Guest(party.battle, strict).send("finish").status_code == 403


def test_a_name_already_in_use_never_reclaims_that_seat(party):
    impostor = party.seat(party.sides[0], "Player 0")
    assert impostor.seat != party.blue.seat
    assert impostor.get(**{"as": party.blue.seat}).status_code == 403
    assert party.battle.seats.get(uid=impostor.seat).name == "Player 0 2"


def test_a_blank_name_takes_no_seat(party):
    reply = Client().post(party.link(party.sides[0]), {"name": "  "})
    assert (reply.status_code, party.battle.seats.count()) == (400, 2)
    assert "cannot be left empty" in reply.text


def test_a_personal_link_brings_the_seat_to_another_device_until_it_is_replaced(party):
    link = re.search(r'value="http://testserver(.*?)"', party.blue.get("invite/").text)[1]
    tablet = Guest(party.battle)
    assert viewer_of(tablet.client.post(link, follow=True)) == party.blue.seat
    party.blue.client.post(f"{party.blue.table}invite/replace/")
    assert (tablet.get().status_code, party.blue.get().status_code) == (403, 200)


def test_replacing_links_shuts_out_spectators_and_newcomers_but_not_seated_players(party):
    old = party.link(party.sides[0])
    for viewpoint in (party.sides[0], SPECTATORS):
        party.gm.client.post(f"{party.gm.table}invite/replace/", {"viewpoint": viewpoint})
    assert [reply.status_code for reply in (Client().get(old), party.spectator.get(), party.blue.get())] == [
        404,
        403,
        200,
    ]


def test_only_the_gm_hands_out_links_and_removes_seats(party):
    assert party.link(party.sides[1]) not in party.blue.get("invite/").text
    assert party.spectator.get("invite/").status_code == 403
    assert party.blue.client.post(f"{party.gm.table}invite/unseat/", {"seat": party.red.seat}).status_code == 403


def test_one_browser_may_hold_several_grants(party):
    gm = party.gm
    assert viewer_of(gm.client.get(party.link(SPECTATORS))) == "spectator"
    seat = party.seat(party.sides[0], "Trying it", gm.client).seat
    assert [viewer_of(gm.get(**{"as": each})) for each in ("", seat, party.sides[1])] == ["gm", seat, party.sides[1]]

    newest = party.seat(party.sides[1], "Turncoat", party.blue.client).seat
    assert viewer_of(party.blue.get()) == newest
    assert [party.red.get(**{"as": each}).status_code for each in ("gm", "spectator", party.sides[0])] == [403] * 3


def test_the_gm_viewing_as_a_side_gets_just_what_its_players_get(party):
    assert party.gm.state(**{"as": party.sides[0]}) == party.blue.state()


def test_another_gm_has_no_say_over_a_battle(party, client):
    client.force_login(new_gm())
    assert [client.post(party.gm.table + path).status_code for path in ("copy/", "delete/", "restore/")] == [404] * 3
    assert party.battle.name not in client.get("/").text


@pytest.mark.parametrize(
    ("origin", "host", "allowed"),
    [
        ("http://localhost:8000", "localhost:8000", True),
        ("http://localhost:8001", "localhost:8000", False),
        ("https://localhost:8000", "localhost:8000", False),
        ("http://rebound.example", "rebound.example", False),
        (None, "localhost:8000", False),
    ],
)
def test_a_sockets_origin_must_match_scheme_host_and_port(origin, host, allowed):
    assert is_own_origin({"host": host, **({"origin": origin} if origin else {})}, is_secure=False) == allowed


def test_pages_carry_a_strict_policy(party, settings):
    headers = party.blue.get().headers
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert (headers["Referrer-Policy"], settings.DEBUG) == ("same-origin", False)
    assert Client().get("/sign-in/", headers={"host": "rebound.example"}).status_code == 400


def test_logs_leave_tokens_out(party):
    path = party.link(party.sides[0])
    line = RedactingFormatter().format(logging.makeLogRecord({"msg": "Forbidden: %s", "args": (path,)}))
    assert line == f"Forbidden: {party.gm.table}join/…/"
