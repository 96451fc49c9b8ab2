import pytest

from skirmish.formats.inspection import inspect
from skirmish.geometry.grid import Position
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Label, Opening, Prop
from skirmish.rules.visibility.perspective import Perspective
from tests.formats.maps.files import as_file, camps, crypt, every, imported, route, standable, unmasked

# With squares of 1 m, the file's (-5, -4) is the map's corner.
ENTRANCE, FAR_ROOM = (1.5, 3.5), (8.5, 3.5)


def test_inspect_measures_the_outline_of_the_floor():
    figures = inspect(as_file(crypt()))
    assert (figures["format"], figures["size_cells"]) == ("watabou-dungeon", [10, 5])
    assert (figures["wall_length_cells"], figures["doors"], figures["doors_without_leaf"]) == (34, 2, 1)


def test_only_the_floor_can_be_stood_on_even_where_a_corridor_rings_the_rock():
    ring = [(0, 0, 5, 1), (0, 4, 5, 1), (0, 0, 1, 5), (4, 0, 1, 5)]
    state, _ = imported({"rects": [dict(zip("xywh", each, strict=True)) for each in ring]})
    assert standable(state) == {Position(c, r) for c in range(1, 6) for r in range(1, 6) if {c, r} & {1, 5}}


@pytest.mark.parametrize(
    ("door_type", "doors"), [(0, 0), (1, 1), (2, 0), (4, 1), (5, 1), (7, 1), (8, 0), (9, 0), (42, 1)]
)
def test_every_type_of_doorway_can_be_walked_through(door_type, doors):
    state, warnings = imported(crypt(door_type), square_m=1)
    assert sum(len(step.doors) for step in route(state, ENTRANCE, FAR_ROOM).steps) == doors
    assert ("unknown type (42)" in warnings) == (door_type == 42)


@pytest.mark.parametrize("square_m", [0.5, 1.5, 5])
def test_a_secret_door_is_part_of_the_long_wall_until_it_is_found(square_m):
    state, _ = imported(crypt(6), square_m=square_m)
    start, end = ((x * square_m, y * square_m) for x, y in (ENTRANCE, FAR_ROOM))
    assert route(state, start, end) is None
    assert route(unmasked(state), start, end)
    assert not Perspective(state, state.sides[0].id).plan.openings
    (door,) = every(state, Opening)
    assert sorted(y / square_m for _x, y in state.host_of(door).edges[door.edge]) == [2, 5]


@pytest.mark.parametrize("row", [-3, -2, -1, 1])
def test_a_rotunda_is_round_and_is_entered_wherever_its_door_is(row):
    rects = [{"x": -2, "y": row, "w": 3, "h": 1}, {"x": 1, "y": -3, "w": 5, "h": 5, "rotunda": True}]
    state, _ = imported({"rects": rects, "doors": []}, square_m=1)
    assert route(state, (1.5, row + 4.5), (6.5, 3.5))
    assert Position(8, 1) not in standable(state)


def test_notes_and_the_story_are_the_gms_alone():
    notes = [{"text": "A trap\u0000 under\nthe rug.", "ref": "1", "pos": {"x": 3.5, "y": -0.5}}]
    state, _ = imported(crypt(notes=notes, story="Long " * 1000))
    secrets = sorted(label.text for label in every(state, Label) if label.secret)
    assert (secrets[0], len(secrets[1])) == ("1. A trap under the rug.", 1999)
    assert [label.text for label in Perspective(state, state.sides[0].id).plan.labels] == ["Entrance"]


def test_water_is_slow_and_columns_are_solid():
    state, _ = imported(crypt(water=[{"x": 3, "y": -1}, {"x": 90, "y": 9}], columns=[{"x": 4.5, "y": 0.5}]), square_m=1)
    assert route(state, (7.5, 3.5), FAR_ROOM).cost_m == 2
    assert Position(9, 4) not in standable(state)
    assert [(each.drawing, each.points) for each in state.all(Prop).values()] == [("pillar", ((9.5, 4.5),))]
    assert state.battle.ground == "flagstones"


def test_the_first_side_starts_at_the_entrance():
    heroes, villains = camps(imported(crypt())[0])
    assert Position(1, 3) in heroes
    assert min(cell.col for cell in villains) > 5


@pytest.mark.parametrize(
    ("rects", "cause"),
    [
        ([], "no rooms"),
        ([{"x": 0, "y": 0, "w": 9000, "h": 1}], "limit is 500"),
        ([{"x": 0, "y": 0}], r"w .*rects\[0\]"),
    ],
)
def test_a_wrong_dungeon_is_refused_with_its_cause(rects, cause):
    with pytest.raises(Refusal, match=cause):
        inspect(as_file({"rects": rects, "doors": []}))
