import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from skirmish.accounts.admin import site
from skirmish.accounts.sign_in import issue_token, owner
from skirmish.battles.models import Link, Seat
from tests.support.tables import Party

INLINE = re.compile(r"<style|<script(?![^>]* src=)| style=| on[a-z]+=\"")


@pytest.fixture
def party(db):
    return Party.at_tavern()


def signed_in_by_link(user):
    (client := Client()).post(reverse("sign-in-link", args=[issue_token(user)]))
    return client


def pages():
    """Each model's list, and the page of one of its rows."""
    yield reverse("admin:index")
    for model in site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{name}_changelist")
        if row := model.objects.first():
            yield reverse(f"{name}_change", args=[row.pk])


def test_the_owner_reads_every_page_and_none_has_a_secret_or_anything_inline(party):
    client = signed_in_by_link(owner())
    secrets = [owner().password, *(each.token for model in (Link, Seat) for each in model.objects.all())]
    assert 'href="/admin/"' in client.get("/").text
    for page in pages():
        response = client.get(page)
        assert response.status_code == 200, page
        assert not INLINE.search(response.text), page
        assert not [secret for secret in filter(None, secrets) if secret in response.text], page


def test_a_battles_page_leads_to_its_own_rows(party):
    Party.at_tavern().gm.do("draw-wall", points="1,1 1,3")
    client = signed_in_by_link(owner())
    page = client.get(reverse("admin:battles_battle_change", args=[party.battle.pk])).text
    units = client.get(re.search(r'href="([^"]+)">Units</a> ·', page)[1]).context["cl"].result_list
    assert set(units) == set(party.battle.units.all())


def test_nothing_can_be_changed_even_by_a_superuser(party):
    User.objects.update(is_staff=True, is_superuser=True)
    client, unit = signed_in_by_link(owner()), party.battle.units.first()
    for action, args in (("add", []), ("delete", [unit.pk])):
        assert client.get(reverse(f"admin:battles_unit_{action}", args=args)).status_code == 403
    assert {client.post(page, {"name": "Edited"}).status_code for page in [*pages(), "/admin/login/"]} == {405}
    assert client.get("/admin/password_change/").status_code == 404


def test_it_is_closed_to_other_gms_and_to_players(party):
    other = signed_in_by_link(User.objects.create(username="other", is_staff=True, is_superuser=True))
    assert "/admin/" not in other.get("/").text
    for page in pages():
        assert other.get(page).url.startswith("/admin/login/")
        assert party.blue.client.get(page).url.startswith("/admin/login/")
    assert other.get("/admin/login/").status_code == 403
    assert party.blue.client.get("/admin/login/").url == reverse("sign-in")
