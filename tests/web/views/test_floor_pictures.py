"""A floor's own picture: uploaded, placed, served, and kept by history, files and copies."""

import pytest

from skirmish.battles import collection, picture_use
from skirmish.battles.battle_files import export_battle, import_battle
from skirmish.battles.cache import load
from skirmish.battles.models import Battle
from skirmish.formats.battle_file import read_battle_file
from skirmish.pictures import store
from skirmish.rules.records.plan import Floor
from tests.formats.maps.files import picture
from tests.support.scenes import Scene
from tests.support.tables import Party
from tests.web.views.test_imports import upload_picture


def floor_of(battle):
    battle.refresh_from_db()
    (floor,) = load(battle).state.all(Floor).values()
    return floor


@pytest.fixture
def inn(db):
    party = Party.at(Scene())
    party.gm.do("draw-building", points="4,4 12,4 12,10 4,10", storeys=2)
    reply = upload_picture(party.gm, picture((200, 100)), floor=floor_of(party.battle).id)
    assert reply.status_code == 200
    return party


def test_a_floors_picture_is_fitted_placed_and_moved_with_its_house(inn):
    floor = floor_of(inn.battle)
    assert (floor.picture.x_m, floor.picture.y_m, floor.picture.width_m, floor.picture.height_m) == (4, 4, 8, 4)
    inn.gm.do("place-picture", floor=floor.id, y_m=5)
    inn.gm.do("shift-things", things=floor.building, dx=2, dy=1)
    moved = floor_of(inn.battle).picture
    assert (moved.x_m, moved.y_m, load(inn.battle).state.battle.picture) == (6, 6, None)
    assert upload_picture(inn.gm, picture(), floor="nothing").status_code == 422


def test_it_is_served_while_the_floor_has_it_and_again_after_undo(inn):
    floor = floor_of(inn.battle)

    def statuses():
        return [guest.get(f"picture/{floor.picture.file}").status_code for guest in (inn.gm, inn.blue)]

    assert statuses() == [200, 200]
    inn.gm.do("remove-picture", floor=floor.id)
    assert statuses() == [200, 404]
    inn.gm.do("undo")
    assert statuses() == [200, 200]


def test_files_and_copies_have_it_even_when_only_history_does(inn):
    floor = floor_of(inn.battle)
    copy = collection.copy(inn.battle, "Copy", with_units=False)
    imported = import_battle(inn.battle.owner, export_battle(inn.battle))
    assert picture_use.files_of(Battle.objects.filter(pk=copy.pk)) == {floor.picture.file}
    (refiled,) = picture_use.files_of(Battle.objects.filter(pk=imported.pk))
    assert floor_of(imported).picture.file == refiled != floor.picture.file

    inn.gm.do("delete-things", things=floor.building)
    inn.battle.refresh_from_db()
    assert list(read_battle_file(export_battle(inn.battle)).pictures) == [floor.picture.file]
    picture_use.discard_unused({floor.picture.file, refiled})
    assert all(store.path_of(each).is_file() for each in (floor.picture.file, refiled))


def test_undo_restores_a_deleted_middle_floor_with_all_that_it_disturbed(inn):
    floor = floor_of(inn.battle)
    inn.gm.do("edit-things", things=floor.building, storeys=3)
    inn.gm.do("add-window", points="4,6.5", level=2)
    inn.gm.do("add-stairs", points="5.5,5.5", level=2)
    inn.gm.do("add-unit", name="Guard", side="blue", col=6, row=6, level=2)
    before = inn.gm.state()
    notice = inn.gm.do("delete-things", things=floor.id)["notice"]
    assert (notice, inn.gm.state()["plan"]["stairs"]) == (
        "Stairs no longer lead anywhere, and are deleted. The floor under Guard is gone: it is moved to level “Ground”",
        [],
    )
    inn.gm.do("undo")
    assert inn.gm.state() | {"revision": before["revision"]} == before
