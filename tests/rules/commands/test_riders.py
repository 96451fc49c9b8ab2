"""Units, lasting effects and aims in a house that is moved, turned or loses a floor."""

import pytest
import shapely

from skirmish.geometry.grid import Position
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.areas import Area
from skirmish.rules.records.plan import Building, Floor
from tests.support.scenes import Scene


def house(storeys=2, **settings):
    scene = Scene(**settings)
    scene.do("draw-building", points="5,3 12,3 12,9 5,9", storeys=storeys)
    return scene


def is_inside(scene, name):
    centre = scene.state.battle.grid.centre(scene[name].position)
    return shapely.Polygon(scene.only(Building).points).contains(shapely.Point(centre))


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
@pytest.mark.parametrize(
    ("verb", "fields"), [("shift-things", {"dx": 0.1, "dy": 0}), ("rotate-things", {"degrees": 15})]
)
def test_no_nudge_or_turn_puts_a_unit_through_the_wall(grid_kind, verb, fields):
    scene = house(grid_kind=grid_kind).add("A", "blue", 5, 4).add("B", "blue", 6, 8).add("C", "blue", 8, 4)
    for _press in range(12):
        scene.do(verb, things=scene.only(Building).id, **fields)
        assert all(is_inside(scene, name) for name in "ABC")


def test_a_unit_whose_cell_is_taken_comes_along_beside_it():
    scene = house().add("In", "blue", 7, 5).add("Bystander", "red", 19, 5)
    scene.do("shift-things", things=scene.only(Building).id, dx=12, dy=0)
    assert is_inside(scene, "In")


def test_effects_and_aims_go_with_their_floor():
    scene = house(storeys=3).add("A", "blue", 1, 1).start()
    scene.do("add-area", points="8.5,5.5", level=3, size_m=0.5, kind="darkness")
    scene.do("add-aim", side="blue", kind="hold", col=8, row=5, level=3)
    scene.do("shift-things", things=scene.only(Building).id, dx=10, dy=0)
    scene.do("delete-things", things=next(each.id for each in scene.state.all(Floor).values() if each.level == 2))
    assert (*scene.only(Area).cells, scene.only(BattleAim).place) == (Position(18, 5, 2),) * 2
    scene.do("delete-things", things=scene.only(Building).id)
    assert not scene.state.all(Area)


def test_smaller_cells_leave_no_lanes_in_smoke():
    scene = Scene(cell_m=1.5).add("A", "blue", 1, 1).start()
    scene.do("add-area", points="12.75,8.25", size_m=5, kind="smoke")
    scene.do("resize-map", cols=45, rows=30, cell_m=1, grid_kind="square")
    assert set(scene.only(Area).cells) >= {Position(col, row) for col in range(10, 16) for row in range(6, 11)}


def test_a_unit_that_grows_does_not_leave_its_room_by_a_closed_door():
    scene = Scene()
    scene.do("draw-building", points="5,3 9,3 9,7 5,7")
    scene.add("A", "blue", 6, 4).add("B", "blue", 7, 5).do("add-door", points="9,4.5", state="closed")
    assert scene.refusal("edit-unit", unit="A", size=3).code == "no-room"
