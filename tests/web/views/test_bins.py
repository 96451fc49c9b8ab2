"""Emptying the bins, and the pictures that go with a battle."""

import os

import pytest

from skirmish.battles import collection
from skirmish.battles.models import Battle
from skirmish.library import units
from skirmish.library.models import LibraryUnit
from skirmish.pictures import store
from tests.formats.maps.files import picture
from tests.support.forms import Forms
from tests.support.tables import Party
from tests.web.views.test_imports import upload_picture
from tests.web.views.test_library import ROSTER, shelved, upload


@pytest.fixture
def stored(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return lambda: {path.name for path in tmp_path.glob("pictures/*")}


def emptying(party, page):
    """The page's form, to be sent later."""
    address, fields = next(each for each in Forms(party.gm.client.get(page).text, page).buttons if "empty" in each[0])
    return lambda: party.gm.client.post(address, fields)


def new_picture(party):
    upload_picture(party.gm, picture(), revision=party.gm.state()["revision"])
    party.battle.refresh_from_db()
    return party.battle.picture["file"]


def test_only_what_the_gm_saw_in_their_own_bin_is_deleted(party):
    seen, later, kept = (collection.copy(party.battle, name, with_units=True) for name in ("Seen", "Later", "Kept"))
    collection.delete(others := Party.at_tavern().battle)
    collection.delete(seen)
    empty = emptying(party, "/")
    collection.delete(later)
    empty()
    assert set(Battle.objects.all()) == {party.battle, later, kept, others}


def test_the_librarys_bin_is_emptied_and_its_units_stay(party):
    for _each in range(2):
        upload(party, ROSTER, confirm="1")
    empty = emptying(party, "/library/freeform/")
    units.delete(shelved(party)["Ogre"])
    empty()
    assert (LibraryUnit.objects.count(), list(shelved(party))) == (2, ["Goblin"])


def test_a_picture_goes_with_the_last_battle_whose_history_has_it(party, stored):
    first, second = new_picture(party), new_picture(party)
    branch = collection.branch(party.battle, party.battle.revision, "Branch")
    third = new_picture(party)
    copied = collection.copy(party.battle, "Copy", with_units=False)
    new_picture(party)
    for battle, left in ((party.battle, {first, second, third}), (branch, {third}), (copied, set())):
        collection.delete(battle)
        emptying(party, "/")()
        assert stored() == left


def test_a_picture_of_no_battle_goes_unless_its_import_may_be_under_way(party, stored):
    replaced, shown = new_picture(party), new_picture(party)
    left_by_a_crash, arriving = (store.store(store.Encoded(b"", 1, 1)) for _each in range(2))
    for file in (replaced, shown, left_by_a_crash):
        os.utime(store.path_of(file), (0, 0))
    party.gm.client.post("/empty-bin/")
    assert stored() == {replaced, shown, arriving}


def test_a_unit_keeps_its_address_when_it_is_saved_or_restored(party):
    upload(party, ROSTER, confirm="1")
    address, client = f"/library/freeform/units/{shelved(party)['Goblin'].uid}/", party.gm.client
    client.post(address, {"name": "Hobgoblin", "hp": 9, "max_hp": 9, "initiative_bonus": 0})
    assert "Hobgoblin" in client.get(address).text
    assert [client.post(address + path).status_code for path in ("delete/", "restore/", "restore/")] == [302] * 3
    assert "Hobgoblin" in client.get(address).text
    assert [entry.name for entry in units.binned(party.battle.owner, "freeform")] == ["Goblin"]
