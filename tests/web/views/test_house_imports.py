"""A house added to an open battle, through the routes that the pages use."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from skirmish.battles import map_imports
from skirmish.battles.battle_files import import_from
from skirmish.battles.cache import load
from skirmish.battles.models import Battle
from skirmish.geometry.shapes import between, bounds, rectangle
from skirmish.rules import limits
from skirmish.rules.records.plan import Building, Floor, Opening
from tests.formats.maps.files import as_file, crypt, every
from tests.formats.maps.houses import manor, rooms_reached
from tests.support.scenes import Scene
from tests.support.tables import Party

pytestmark = pytest.mark.django_db

BARN = Building(id="barn", points=rectangle(12, 6, 18, 14))


@pytest.fixture(autouse=True)
def _data_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def upload(guest, document=None):
    return guest.post("house/upload/", file=SimpleUploadedFile("old_manor.json", as_file(document or manor())))


def page_for(party):
    return upload(party.gm).json()["preview"]


def state_of(party):
    return load(Battle.objects.get(pk=party.battle.pk)).state


def manor_in(state):
    return next(each for each in every(state, Building) if each.name == "Old manor")


@pytest.mark.parametrize("settings_", [{}, {"grid_kind": "hex"}, {"ruleset": "gurps"}, {"cell_m": 2.0}])
def test_a_house_is_previewed_added_and_taken_back_by_one_undo(settings_):
    party = Party.at(Scene(**settings_))
    before, page = state_of(party), page_for(party)
    assert 'value="Old manor"' in party.gm.client.get(page).text
    preview = party.gm.client.get(f"{page}preview/").text
    assert all(level in preview for level in ("Cellar 1", "Ground", "Upper floor 2", "no known type"))
    assert state_of(party) is before

    assert party.gm.client.post(page).url == f"{party.gm.table}#draw"
    assert rooms_reached(state_of(party), (1, 1)) == ["Attic", "Bedroom", "Cellar", "Hall", "Kitchen"]
    party.gm.do("undo")
    assert list(state_of(party).changes_since(before)) == []


def test_it_is_turned_and_set_on_whole_cells_within_the_map():
    party = Party.at(Scene())
    party.gm.client.post(page_for(party), {"x_m": "29", "y_m": "9,2", "degrees": "90"})
    state = state_of(party)
    house = manor_in(state)
    assert bounds(house.points) == (21, 3, 30, 15)
    front_door = next(each for each in every(state, Opening) if each.host == house.id and each.kind == "door")
    assert between(*state.span_of(front_door), 0.5) == pytest.approx((28.5, 3))


def test_with_no_place_given_it_keeps_clear_of_buildings():
    party = Party.at(Scene(BARN, cols=34))
    party.gm.client.post(page_for(party))
    assert bounds(manor_in(state_of(party)).points)[0] > 18


def test_a_neighbours_door_that_it_would_block_is_warned_of():
    party = Party.at(Scene(BARN, Opening(id="gate", host="barn", edge=1)))
    previews = (party.gm.client.get(f"{page_for(party)}preview/", {"x_m": 24, "y_m": y}).text for y in (12, 4))
    assert ["in the way of a door" in each for each in previews] == [True, False]


def test_sent_twice_it_is_added_once(monkeypatch):
    monkeypatch.setattr(map_imports, "release", lambda *_: None)
    party = Party.at(Scene())
    page = page_for(party)
    assert [party.gm.client.post(page, {"x_m": x}).status_code for x in (7, 23)] == [302, 302]
    assert len(every(state_of(party), Building)) == 1


def test_a_unit_where_a_wall_comes_is_moved_aside_and_one_inside_is_warned_of():
    party = Party.at(Scene().add("On the line", "blue", 15, 10).add("Indoors", "red", 12, 7).start())
    page, answers = page_for(party), {"square_m": "2.5", "x_m": "13", "y_m": "8"}
    assert "1 unit will be inside" in party.gm.client.get(f"{page}preview/", answers).text
    party.gm.client.post(page, answers)
    state = state_of(party)
    assert party.gm.unit("On the line")["col"] != 15
    assert all(state.field.steps.can_stand(unit.position) for unit in state.fielded)


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"x_m": "15", "y_m": "10"}, "overlap another building"),
        ({"x_m": "99"}, "off the map"),
        ({"square_m": "5", "degrees": "90"}, "does not fit"),
        ({"degrees": "45"}, "must be one of"),
        ({"x_m": "6", "y_m": "5"}, "at most 30 wall segments"),
    ],
)
def test_a_refusal_is_previewed_and_keeps_the_upload(monkeypatch, answers, cause):
    monkeypatch.setattr(limits, "WALL_SEGMENTS", 30 if "segments" in cause else limits.WALL_SEGMENTS)
    party = Party.at(Scene(BARN, rows=19))
    before, page = state_of(party), page_for(party)
    assert cause in party.gm.client.get(f"{page}preview/", answers).text
    reply = party.gm.client.post(page, answers)
    assert (reply.status_code, cause in reply.text, state_of(party)) == (400, True, before)
    assert party.gm.client.post(page, {"cancel": ""}).status_code == 302
    assert party.gm.client.get(page).status_code == 404


def test_only_the_gm_adds_only_a_house():
    party = Party.at(Scene())
    page = page_for(party)
    assert "on the list of battles" in upload(party.gm, crypt()).json()["reason"]
    replies = upload(party.blue), party.blue.client.get(f"{page}preview/"), party.spectator.client.post(page)
    assert [each.status_code for each in replies] == [403, 403, 403]


def test_a_battle_with_an_added_house_can_be_exported_and_imported(tmp_path):
    party = Party.at(Scene())
    party.gm.client.post(page_for(party))
    (file := tmp_path / "manor.skirmish").write_bytes(party.gm.get("export/").getvalue())
    with file.open("rb") as opened:
        assert len(every(load(import_from(party.battle.owner, opened)).state, Floor)) == 3
