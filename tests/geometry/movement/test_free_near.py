import pytest

from skirmish.geometry.grid import ROOF, Position
from skirmish.geometry.shapes import encloses
from skirmish.rules.records.plan import Prop
from tests.support.scenes import Scene
from tests.support.sketches import house, sketch


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
@pytest.mark.parametrize("cell", [(8, 5), (7, 5), (5, 1), (5, 3)])
@pytest.mark.parametrize("on_a_crate", [False, True])
def test_a_crowd_stays_on_its_own_side_of_a_wall(grid_kind, cell, on_a_crate):
    hall, start = house("hall", 2.2, 2.2, 8.2, 8.2, 4), Position(*cell)
    centre = Scene(grid_kind=grid_kind).state.field.grid.centre
    field = Scene(hall, Prop(id="crate", points=(centre(start),), blocks=on_a_crate), grid_kind=grid_kind).state.field
    taken = set()
    for _unit in range(20):
        taken.add(field.free_near(start, taken))
    assert len(taken) == 20
    assert {encloses(hall.points, centre(each)) for each in taken} == {encloses(hall.points, centre(start))}


@pytest.mark.parametrize(("between", "spills"), [("O", True), ("D", True), (":", True), ("L", False), ("|", False)])
def test_a_room_fills_up_before_anyone_is_put_outside(between, spills):
    state = sketch(f". . .{between}.").state
    room, sealed = [Position(col, 0) for col in (2, 1, 0)], state.shut - state.closed
    assert state.field.free_near(room[0], room[:2], sealed) == room[2]
    assert state.field.free_near(room[0], room, sealed) == (Position(3, 0) if spills else None)


def test_nobody_is_put_through_a_full_roof_into_the_room_below():
    field = Scene(house("tower", 2, 2, 3, 3, 9)).state.field
    assert field.free_near(Position(2, 2, ROOF), {Position(2, 2, ROOF)}) is None
