import math

import pytest

from skirmish.geometry.grid import Position
from skirmish.rules import limits
from skirmish.rules.actions.editor_forms import EditorForms
from skirmish.rules.actor import THE_GM
from skirmish.rules.records.plan import Building, Ladder, Opening, Prop, Wall
from tests.support.scenes import Scene
from tests.support.sketches import house


@pytest.fixture
def scene():
    """An inn with a door in its south wall and a ladder against its west."""
    scene = Scene(house("inn", 4, 4, 10, 8, 4))
    scene.do("add-door", points="5.5,8.2")
    scene.do("add-ladder", points="3.4,5.6")
    return scene


def door_ends(scene):
    return sorted((round(x, 3), round(y, 3)) for x, y in scene.state.span_of(scene.only(Opening)))


def test_doors_and_ladders_follow_a_building_that_is_moved(scene):
    scene.do("shift-things", things="inn", dx=3, dy=-1)
    assert (door_ends(scene), scene.only(Ladder).points) == ([(8, 7), (9, 7)], ((6.5, 4.5),))


def test_doors_and_ladders_follow_a_building_that_is_reshaped(scene):
    scene.do("reshape-thing", thing="inn", points="2,4 8,4 8,12 2,12")
    assert (door_ends(scene), scene.only(Ladder).points) == ([(3, 12), (4, 12)], ((1.5, 5.5),))
    scene.do("reshape-thing", thing="inn", points="2,4 5,2 8,4 8,12 2,12")
    assert door_ends(scene) == [(3, 12), (4, 12)]


@pytest.mark.parametrize("right", [10, 11])
def test_a_quarter_turn_keeps_walls_on_the_grid(right):
    scene = Scene(house("inn", 4, 4, right, 8, 4))
    scene.do("rotate-things", things="inn", degrees=90)
    xs, ys = zip(*scene.only(Building).points, strict=True)
    assert all(each.is_integer() for each in xs + ys)
    assert (max(xs) - min(xs), max(ys) - min(ys)) == (4, right - 4)


@pytest.mark.parametrize(("grid_kind", "cell_m"), [("square", 1), ("square", 0.9144), ("square", 1.5), ("hex", 1)])
@pytest.mark.parametrize("points", ["6,6 12,6 12,11 6,11", "6,6 13,6 13,8 9,8 9,12 6,12", "6.3,6.1 11.2,7 8,10.4"])
@pytest.mark.parametrize("turns", [[90] * 4, [-90] * 4, [90, -90], [90, 180, 90], [270, 90], [15] * 24, [40, -40]])
def test_turns_that_make_a_full_circle_end_where_they_began(grid_kind, cell_m, points, turns):
    scene = Scene()
    scene.do("resize-map", grid_kind=grid_kind, cell_m=cell_m)
    scene.do("draw-building", points=points)
    before = scene.only(Building)
    for degrees in turns:
        scene.do("rotate-things", things=before.id, degrees=degrees)
    assert max(map(math.dist, scene.only(Building).points, before.points)) < 1e-4


@pytest.mark.parametrize(
    ("points", "door", "foot"),
    [
        ("4,4 13,4 13,8 4,8", [(5, 8), (6, 8)], (3.5, 5.5)),
        ("1,4 10,4 10,8 1,8", [(5, 8), (6, 8)], (0.5, 5.5)),
        ("4,1 10,1 10,8 4,8", [(5, 8), (6, 8)], (3.5, 5.5)),
        ("4,4 10,4 10,11 4,11", [(5, 11), (6, 11)], (3.5, 5.5)),
        ("7,4 10,4 10,8 7,8", [(7, 8), (8, 8)], (6.5, 5.5)),
        ("4,6 10,6 10,8 4,8", [(5, 8), (6, 8)], (3.5, 6.5)),
    ],
)
def test_dragging_a_side_leaves_doors_and_ladders_on_their_cells(scene, points, door, foot):
    scene.do("reshape-thing", thing="inn", points=points)
    assert (door_ends(scene), scene.only(Ladder).points) == (door, (foot,))


def test_a_side_cannot_push_a_door_onto_a_window(scene):
    scene.do("add-window", points="7.5,8")
    assert scene.refusal("reshape-thing", thing="inn", points="7,4 10,4 10,8 7,8").code == "overlap"
    scene.do("reshape-thing", thing="inn", points="6,4 10,4 10,8 6,8")


def test_on_hexes_the_duplicate_button_puts_a_copy_on_a_cells_centre():
    scene = Scene()
    scene.do("resize-map", grid_kind="hex")
    grid = scene.state.battle.grid
    scene.do("add-object", points="{},{}".format(*grid.centre(Position(3, 2))))
    actions = EditorForms(scene.state, THE_GM).thing_actions([scene.only(Prop).id])
    scene.do("duplicate-things", **dict(next(each.fixed for each in actions if each.verb == "duplicate-things")))
    copy = max(each.points[0] for each in scene.state.all(Prop).values())
    assert copy == pytest.approx(grid.centre(Position(4, 3)), abs=1e-3)


def test_a_duplicate_has_doors_and_ladders_of_its_own_and_a_deletion_takes_them_along(scene):
    scene.do("duplicate-things", things="inn", dx=10, dy=0)
    scene.do("delete-things", things="inn")
    assert (door_ends(scene), scene.only(Ladder).building) == ([(15, 8), (16, 8)], scene.only(Building).id)


def test_a_door_dragged_alone_slides_to_the_nearest_wall(scene):
    scene.do("shift-things", things=scene.only(Opening).id, dx=4.4, dy=-2.5)
    assert door_ends(scene) == [(10, 5), (10, 6)]


@pytest.mark.parametrize(
    ("verb", "fields", "code"),
    [
        ("draw-building", {"points": "0,0 4,4 4,0 0,4"}, "bad-outline"),
        ("draw-building", {"points": "0,0 4,0 8,0"}, "bad-outline"),
        ("draw-building", {"points": "90,90 94,90 94,94"}, "off-map"),
        ("draw-building", {"points": "0,0 nan,4 4,0"}, "bad-field"),
        ("draw-wall", {"points": "3,3 3,3"}, "bad-outline"),
        ("add-door", {"points": "20,15"}, "no-wall"),
        ("add-window", {"points": "5.9,8"}, "overlap"),
        ("add-ladder", {"points": "20,15"}, "no-roof"),
        ("add-object", {"points": "1,1 2,2"}, "bad-outline"),
        ("reshape-thing", {"thing": "inn", "points": "1,1"}, "bad-outline"),
        ("edit-things", {"things": "inn", "roof_height_m": "1"}, "bad-field"),
        ("delete-things", {"things": "inn nothing"}, "unknown-thing"),
        ("resize-map", {"cols": limits.MAP_CELLS + 1}, "bad-field"),
    ],
)
def test_a_faulty_edit_is_refused(scene, verb, fields, code):
    assert scene.refusal(verb, **fields).code == code


def test_the_limit_on_wall_segments_is_named(scene, monkeypatch):
    monkeypatch.setattr(limits, "WALL_SEGMENTS", 5)
    assert "at most 5 wall segments" in str(scene.refusal("draw-wall", points="0,0 1,0 1,1"))
    assert not scene.state.all(Wall)


@pytest.mark.parametrize(
    ("level", "verb", "fields"),
    [
        (1, "delete-things", {"things": "inn"}),
        (1, "edit-things", {"things": "inn", "roofed": "no"}),
        (0, "draw-wall", {"points": "6.5,5 6.5,7"}),
        (0, "add-object", {"points": "6.5,5.5", "blocks": "yes"}),
        (0, "resize-map", {"cols": 3, "rows": 3}),
    ],
)
def test_a_unit_stranded_by_an_edit_is_moved_and_its_side_is_told(scene, level, verb, fields):
    scene.add("a", "blue", 6, 5, level=level).start().do(verb, **fields)
    assert scene.state.field.steps.can_stand(scene["a"].position)
    assert scene.log("blue")[-1] == "a had nowhere to stand, and is moved to the nearest free cell"


def test_changing_the_grid_keeps_units_where_they_stood_and_apart(scene):
    scene.add("a", "blue", 20, 10).add("b", "blue", 21, 10).start()
    scene.do("resize-map", cell_m=2)
    assert scene["a"].position[:2] == (10, 5)
    assert scene.state.field.grid.distance_m(scene["a"].position, scene["b"].position) == 2


def test_a_secret_label_is_the_gms_alone(scene):
    scene.do("add-label", points="5,5", text="Trap", secret="yes")
    assert [len(scene.view(each).plan.labels) for each in ("gm", "blue", "spectators")] == [1, 0, 0]


def test_sides_have_distinct_names_and_are_removed_only_when_empty(scene):
    assert scene.refusal("add-side", name="BLUE").code == "name-taken"
    assert scene.add("a", "blue", 0, 0).refusal("remove-side", side="blue").code == "side-in-use"
    scene.do("remove-side", side="red")
    assert [side.name for side in scene.state.sides] == ["Blue"]
