"""Maps and pictures, uploaded through the routes that the pages use."""

import base64
import os
import re
import secrets
from unittest.mock import Mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from skirmish.battles import collection, map_imports
from skirmish.battles.models import Battle, Floor
from skirmish.pictures import store
from tests.formats.maps.files import as_file, cottage, crypt, picture, ring, scene, uvtt
from tests.support.scenes import Scene
from tests.support.tables import Guest, Party, new_gm

ANSWERS = {"name": "Inn", "ruleset": "freeform", "grid_kind": "square", "square_m": "2", "clear_portals": "door"}


@pytest.fixture(autouse=True)
def files(settings, tmp_path):
    """Lists what has been written to the data folder."""
    settings.DATA_DIR = tmp_path
    return lambda: sorted(path.parent.name for path in tmp_path.glob("*/*"))


@pytest.fixture
def gm(db, client):
    client.force_login(new_gm())
    return client


def upload_map(client, data, name="inn.dd2vtt"):
    return client.post("/import/upload/", {"file": SimpleUploadedFile(name, data)})


def upload_picture(guest, data, **fields):
    form = {"file": SimpleUploadedFile("map.png", data), "key": secrets.token_hex(8), "revision": 1, **fields}
    return guest.client.post(f"{guest.table}picture/upload/", form)


def picture_address(guest):
    found = re.search(r'<image href="([^"]+)"', guest.get().text)
    return found and found[1]


def test_a_map_is_previewed_and_then_imported_with_the_answers_given(gm, files):
    page = upload_map(gm, as_file(cottage()), "wrongly-named.txt").json()["preview"]
    assert 'value="Wrongly named"' in gm.get(page).text
    assert "2 doors" in gm.get(f"{page}preview/", ANSWERS).text
    assert gm.get(f"{page}picture/")["Content-Type"] == "image/webp"
    assert not Battle.objects.exists()

    table = gm.post(page, ANSWERS).url
    battle = Battle.objects.get()
    assert (table, battle.name, battle.cell_m, battle.picture["width_m"]) == (
        f"/battles/{battle.uid}/#draw",
        "Inn",
        2,
        16,
    )
    assert files() == ["pictures"]
    assert gm.post(page, ANSWERS).status_code == 404


def test_a_map_is_fitted_to_its_grid_again_only_for_answers_that_change_it(gm, monkeypatch):
    monkeypatch.setattr(map_imports, "fit_map", fit_map := Mock(wraps=map_imports.fit_map))
    page = upload_map(gm, as_file(cottage() | {"unlike any other": secrets.token_hex()})).json()["preview"]
    gm.get(f"{page}preview/", ANSWERS | {"square_m": "3"})
    gm.get(f"{page}preview/", ANSWERS)
    gm.post(page, ANSWERS | {"name": "Tavern"})
    assert Battle.objects.values_list("name", "cell_m").get() == ("Tavern", 2)
    assert fit_map.call_count == 2


def test_a_plain_picture_starts_a_battle(gm):
    page = upload_map(gm, picture((400, 100), "JPEG"), "field.jpg").json()["preview"]
    gm.post(page, ANSWERS | {"picture_width_m": "60 m"})
    assert Battle.objects.values_list("cols", "rows").get() == (60, 15)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (as_file(cottage())[:-30], "cut short"),
        (as_file(cottage(image=base64.b64encode(picture()[:70]).decode())), "picture is damaged"),
        (b'{"version": 5, "profile": {}}', "character sheet"),
        (b"", "empty"),
    ],
    ids=["truncated", "bad picture", "character", "empty"],
)
def test_a_bad_file_names_its_fault_and_leaves_nothing(gm, files, data, cause):
    reply = upload_map(gm, data)
    assert (reply.status_code, files()) == (400, [])
    assert cause in reply.json()["reason"]


@pytest.mark.parametrize(
    ("answers", "cause"), [({"square_m": "wide"}, "not a length"), ({"grid_kind": "hex"}, "limit is 500")]
)
def test_a_bad_answer_can_be_mended_without_uploading_again(gm, files, answers, cause):
    page = upload_map(gm, as_file(cottage() | uvtt(size=(4, 490), portals=[]))).json()["preview"]
    assert cause in gm.get(f"{page}preview/", ANSWERS | answers).text
    assert cause in gm.post(page, ANSWERS | answers).text
    assert (files(), Battle.objects.count()) == (["uploads"], 0)
    assert gm.post(page, ANSWERS).status_code == 302


def test_an_upload_is_forgotten_when_cancelled_or_after_a_day(gm, files, tmp_path):
    upload_map(gm, as_file(crypt()))
    os.utime(*tmp_path.glob("uploads/*"), (0, 0))
    page = upload_map(gm, as_file(crypt())).json()["preview"]
    gm.post(f"{page}cancel/")
    assert files() == []


def test_an_upload_is_its_owners_alone(gm):
    page = upload_map(gm, as_file(cottage())).json()["preview"]
    other = Client()
    assert upload_map(other, as_file(cottage())).status_code == 403
    other.force_login(new_gm())
    assert [other.get(page + part).status_code for part in ("", "preview/", "picture/")] == [404] * 3


def test_a_dungeons_words_stay_text_and_its_notes_reach_no_player(gm):
    notes = [{"text": "<b>Gold</b>", "ref": "1", "pos": {"x": 3, "y": 0}}]
    page = upload_map(gm, as_file(crypt(title="<i>Crypt", notes=notes)), "<u>.json").json()["preview"]
    shown = gm.get(page).text + gm.get(f"{page}preview/", ANSWERS).text
    assert "&lt;b&gt;Gold" in shown
    assert not re.search("<b>Gold|<i>Crypt|<u>", shown)
    gm.post(page, ANSWERS)
    party = Party(Battle.objects.get())
    assert ["Gold" in guest.get().text for guest in (party.gm, party.blue, party.spectator)] == [True, False, False]


def test_a_picture_is_served_only_to_those_at_its_table(party):
    assert upload_picture(party.gm, picture()).status_code == 200
    address, elsewhere = picture_address(party.blue), Party.at_tavern()
    assert [guest.client.get(address).status_code for guest in (party.gm, party.blue, party.spectator)] == [200] * 3
    assert [client.get(address).status_code for client in (Client(), elsewhere.gm.client)] == [403] * 2
    file = address.rpartition("/")[2]
    elsewhere.gm.do("configure", name=file)
    assert elsewhere.gm.get(f"picture/{file}").status_code == 404


def test_only_the_gm_gets_a_picture_decoded(party, monkeypatch):
    monkeypatch.delattr("skirmish.pictures.store.re_encode")
    strangers = (party.blue, party.spectator, Guest(party.battle))
    assert [upload_picture(guest, picture()).status_code for guest in strangers] == [403] * 3


@pytest.mark.parametrize(("data", "fields"), [(b"not a picture", {}), (picture(), {"key": ""})], ids=["file", "key"])
def test_a_refused_picture_leaves_no_file(party, files, data, fields):
    assert (upload_picture(party.gm, data, **fields).status_code, files()) == (400, [])


def test_a_picture_removed_in_play_is_still_served_for_the_replay(party):
    upload_picture(party.gm, picture())
    address = picture_address(party.blue)
    party.gm.do("remove-picture")
    assert party.blue.client.get(address).status_code == 200


def test_a_picture_removed_before_play_is_withheld_until_undo_and_stays_in_a_copy(db):
    party = Party.at(Scene())
    upload_picture(party.gm, picture())
    address = picture_address(party.blue)
    party.battle.refresh_from_db()
    copy = Guest(collection.copy(party.battle, "Copy", with_units=False), party.gm.client)
    party.gm.do("remove-picture")
    assert (picture_address(party.blue), party.blue.client.get(address).status_code) == (None, 404)
    assert copy.client.get(picture_address(copy)).status_code == 200
    party.gm.do("undo")
    assert party.blue.client.get(address).status_code == 200


def upload_files(client, files, address="/import/upload/"):
    return client.post(address, {"file": [SimpleUploadedFile(*each) for each in files]})


def stored_size(picture):
    with Image.open(store.path_of(picture["file"])) as image:
        return image.size


@pytest.mark.parametrize("is_together", [True, False], ids=["together", "one by one"])
@pytest.mark.parametrize("order", [1, -1], ids=["scene first", "picture first"])
def test_a_scenes_picture_is_a_second_file_of_any_size(gm, files, order, is_together):
    sent = [("scene.json", as_file(scene(*ring(1, 1, 4, 4)))), ("other.png", picture((90, 120)))][::order]
    page = upload_files(gm, sent if is_together else sent[:1]).json()["preview"]
    if not is_together:
        page = upload_files(gm, sent[1:], f"{page}upload/").json()["preview"]
    assert 'class="notice"' not in gm.get(f"{page}preview/", ANSWERS).text
    gm.post(page, ANSWERS)
    placed = Battle.objects.get().picture
    assert (placed["width_m"], placed["height_m"], stored_size(placed), files()) == (18, 24, (90, 120), ["pictures"])


def test_the_gm_says_which_floor_is_which_and_each_keeps_its_picture(gm, files):
    floors = [(f"{width}.dd2vtt", as_file(cottage(image=None))) for width in (40, 80, 120)]
    pictures = [(f"{width}.png", picture((width, 60))) for width in (120, 40, 80)]
    page = upload_files(gm, [*floors, *pictures, floors[0]]).json()["preview"]
    assert "same level" in gm.post(page, ANSWERS | {"level_1": "0"}).text
    answers = ANSWERS | {"level_0": "-1", "level_1": "none", "level_2": "0"}
    assert "stretched" in gm.get(f"{page}preview/", answers).text
    gm.post(page, answers)
    battle = Battle.objects.get()
    (cellar,) = Floor.objects.all()
    assert (stored_size(battle.picture), cellar.level, stored_size(cellar.picture)) == ((120, 60), -1, (40, 60))
    assert files() == ["pictures"] * 2


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ([("cut.dd2vtt", as_file(cottage())[:99])], "cut.dd2vtt: The file is cut short"),
        ([("crypt.json", as_file(crypt()))], "must be imported alone"),
        ([("up.dd2vtt", as_file(cottage())), ("spare.png", picture())], "Every floor has a picture"),
        ([(f"{index}.png", picture()) for index in range(22)], "at most 22 files"),
    ],
    ids=["damaged", "another kind", "spare picture", "too many"],
)
def test_a_bad_file_among_several_is_refused_before_any_picture_is_decoded(gm, monkeypatch, sent, cause):
    page = upload_map(gm, as_file(cottage(image=None)), "inn.dd2vtt").json()["preview"]
    page = upload_files(gm, [("inn.png", picture())], f"{page}upload/").json()["preview"]
    monkeypatch.delattr(store, "re_encode")
    assert cause in upload_files(gm, sent, f"{page}upload/").json()["reason"]
    assert gm.post(page, ANSWERS).status_code == 302


@pytest.mark.parametrize(
    ("answers", "stored"),
    [
        ({}, ("day", False)),
        ({"unexplored": "no"}, ("day", False)),
        ({"light": "dark", "unexplored": "on"}, ("dark", True)),
    ],
)
def test_a_dungeon_is_suggested_unexplored_but_is_so_only_when_asked(gm, answers, stored):
    page = upload_map(gm, as_file(crypt())).json()["preview"]
    assert re.search(r'class="tick"><input[^>]* name="unexplored"[^>]* checked', gm.get(page).text)
    gm.post(page, ANSWERS | answers)
    assert Battle.objects.values_list("light", "unexplored").get() == stored
