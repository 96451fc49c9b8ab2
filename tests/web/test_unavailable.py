"""A battle whose ruleset is no longer installed."""

import re

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from skirmish.battles.battle_files import export_battle
from skirmish.battles.cache import forget_all
from skirmish.battles.collection import add_example
from skirmish.battles.models import Battle
from skirmish.formats.rosters.reader import ListedUnit
from skirmish.library import units as library
from skirmish.library.models import LibraryUnit
from skirmish.rules.registry import RULESETS
from skirmish.urls import battle_patterns

pytestmark = pytest.mark.django_db

WHY = "The ruleset “freeform” is not installed."


@pytest.fixture
def owner(client):
    client.force_login(user := User.objects.create(username="owner"))
    return user


@pytest.fixture
def orphan(owner, client, monkeypatch):
    add_example(owner, "standoff")
    battle = add_example(owner, "tavern")
    battle.file = export_battle(battle)
    library.add(owner, "freeform", [ListedUnit("Goblin", {"hp": 7})])
    monkeypatch.delitem(RULESETS, "freeform")
    forget_all()
    return battle


def test_it_is_listed_as_unavailable_beside_the_others_and_can_be_deleted(client, orphan):
    page = client.get("/").text
    other = Battle.objects.exclude(pk=orphan.pk).get()

    assert f"Unavailable · {WHY}" in page
    assert client.get(f"/battles/{other.uid}/").status_code == 200

    binned = client.post(f"/battles/{orphan.uid}/delete/", follow=True)
    client.post("/empty-bin/", {"until": binned.context["last_deleted_at"].isoformat()})
    assert list(Battle.objects.all()) == [other]


def test_every_route_says_why(client, orphan):
    link = orphan.links.exclude(viewpoint="spectators").first().token
    watch = orphan.links.get(viewpoint="spectators").token
    paths = {str(each.pattern) for each in battle_patterns} - {"delete/", "restore/"}
    silent = {}
    for path in paths:
        token = watch if path.startswith("watch") else link
        address = f"/battles/{orphan.uid}/" + re.sub("<.*?>", token, re.sub("<int:.*?>", "1", path))
        reply = client.get(address, follow=True)
        if reply.status_code == 405:
            reply = client.post(address)
        if "is not installed" not in reply.text:
            silent[path] = reply.status_code

    # Nobody has a seat, and the battle is in no campaign.
    assert silent == {"seat/<slug:token>/": 404, "campaign/join/<slug:token>/": 404}


def test_its_file_is_refused_with_the_reason(client, orphan):
    reply = client.post("/import/upload/", {"file": SimpleUploadedFile("tavern.skirmish", orphan.file)}, follow=True)

    assert "is not installed" in reply.text
    assert Battle.objects.count() == 2


def test_the_library_opens_at_other_rules_and_keeps_its_units(client, orphan):
    assert client.get("/library/").url == "/library/gurps/"
    assert WHY in client.get("/library/freeform/").text
    assert client.get("/library/never-heard-of/").status_code == 404
    assert LibraryUnit.objects.get().name == "Goblin"
