"""Unexplored ground: what a side uncovers, where it may go, and what the GM reveals."""

import json
from dataclasses import replace

import pytest
import shapely

from skirmish.autopilot.pilot import Pilot
from skirmish.formats.records import pack_changes, unpack_changes
from skirmish.geometry.grid import ROOF, Position
from skirmish.geometry.shapes import circle, rectangle
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.execution import execute
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.planning import reach
from skirmish.rules.movement.ruler import measure
from skirmish.rules.records.areas import Area
from skirmish.rules.records.explored import Explored
from skirmish.rules.records.plan import Building, Floor, Light, Opening, Prop, Stairs, Terrain, Wall
from skirmish.rules.validation import is_valid
from skirmish.rules.visibility import ground_in_sight
from skirmish.rules.visibility.known_state import KnownState
from tests.support.scenes import BLUE, Scene
from tests.support.sketches import house
from tests.support.tables import Party

#  +---------+---------+
#  |  a      D  vault  |     The wall between them is at x = 10.
#  +---------+---------+
HALL = (
    Wall(id="outer", points=(*rectangle(1, 1, 20, 9), (1, 1))),
    Wall(id="inner", points=((10, 1), (10, 9))),
    Opening(id="door", host="inner", along=0.4375),
)
HOUSE = (
    Building(id="house", points=rectangle(10, 2, 22, 12)),
    Floor(id="upstairs", points=rectangle(10, 2, 22, 12), level=2, building="house"),
    Floor(id="cellar", points=rectangle(10, 2, 22, 12), level=-1, building="house"),
    Opening(id="window", host="upstairs", edge=3, kind="window", state="open", along=0.55),
    Stairs(id="stairs", points=((12.5, 6.5),), to_level=2),
)


def dungeon(*records, at=(3, 4), size=1, **settings):
    scene = Scene(*records, **{"unexplored": True, **settings})
    return scene.add("a", "blue", *at, size=size).add("z", "red", 28, 18).start()


def knows(scene, *cell, viewpoint="blue"):
    return KnownState(scene.state, viewpoint).has_explored(Position(*cell))


def test_a_door_is_known_from_the_room_before_it_and_opening_it_uncovers_the_next():
    scene = dungeon(*HALL)
    assert knows(scene, 9, 4)
    assert not knows(scene, 10, 4)
    assert not knows(scene, 0, 0)
    assert list(KnownState(scene.state, "blue").openings) == ["door"]
    scene.do("move", BLUE, unit="a", col=9, row=4)
    scene.do("use-door", BLUE, unit="a", door="door", deed="open")
    assert knows(scene, 18, 4)
    assert not knows(scene, 10, 8)


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
@pytest.mark.parametrize("east", [((9.3, 1.2), (11.8, 8.7)), ((10.5, 1.2), (10.5, 8.7)), ((10, 1), (10, 9))])
def test_the_known_area_is_the_room_whatever_lies_behind_its_walls(grid_kind, east):
    outline = ((1.4, 1.2), *east, (1.4, 8.7))
    room = Wall(id="room", points=(*outline, outline[0]))
    middle = tuple((a + b) / 2 for a, b in zip(*east, strict=True))
    behind = Wall(id="behind", points=(middle, (16, 6)))
    plain, twin = (dungeon(room, *more, grid_kind=grid_kind).view("blue").explored.area(0) for more in ((), (behind,)))
    assert plain.difference(shapely.Polygon(outline).buffer(0.005)).is_empty
    assert plain.area > shapely.Polygon(outline).area - 0.3
    assert plain.wkt == twin.wkt


def test_all_that_is_unexplored_gets_one_refusal():
    things = Prop(id="chest", points=((12.5, 4.5),), blocks=True), Building(id="crypt", points=rectangle(14, 2, 18, 8))
    scene = dungeon(*HALL, *things)
    scene.do("reveal-ground", points="11.5,7.5", radius_m=0)
    goals = [(11, 4, 0), (12, 4, 0), (15, 4, 1), (15, 4, -1), (25, 15, 0), (11, 7, 0)]
    refusals = [scene.refusal("move", BLUE, unit="a", col=col, row=row, level=level) for col, row, level in goals]
    for goal in goals:
        with pytest.raises(Refusal) as refused:
            measure(scene.state, "blue", Position(3, 4), Position(*goal))
        refusals.append(refused.value)
    assert {(each.code, each.reason.text) for each in refusals} == {("unexplored", refusals[0].reason.text)}
    assert measure(scene.state, "blue", Position(3, 4), Position(8, 7)).in_sight


@pytest.mark.parametrize("size", [1, 2])
def test_reach_does_not_depend_on_what_lies_in_the_dark(size):
    scene = dungeon(light="dark", at=(8, 8), size=size)
    scene.do("edit-unit", unit="a", light_m=2)
    dark = [(col, row) for col in range(16) for row in range(16) if not knows(scene, col, row)]
    rubble = [Prop(id=f"p{col}-{row}", points=((col + 0.5, row + 0.5),), blocks=True) for col, row in dark]
    assert reach(scene.state, scene["a"], 15) == pytest.approx(reach(scene.state.having(*rubble), scene["a"], 15))


def test_a_torch_uncovers_the_whole_way_and_the_move_cannot_be_taken_back():
    scene = dungeon(light="dark")
    scene.do("reveal-ground", points="3.5,4.5 16.5,4.5", radius_m=0.4)
    scene.do("edit-unit", unit="a", light_m=1.5)
    before = scene.state
    scene.do("move", BLUE, unit="a", col=15, row=4)
    assert knows(scene, 9, 7)
    assert not knows(scene, 9, 8)
    assert scene.refusal("take-back", BLUE, unit="a").code == "learned"
    packed = pack_changes(scene.state.changes_since(before, Explored), before.records)
    assert len(json.dumps(packed)) < 500
    assert before.changed(unpack_changes(packed, 2, before.records)).all(Explored) == scene.state.all(Explored)
    scene.do("move", BLUE, unit="a", col=14, row=4)
    scene.do("take-back", BLUE, unit="a")


def test_far_ground_is_uncovered_only_where_light_falls():
    scene = dungeon(Light(id="lamp", points=((20.5, 4.5),), bright_m=1, dim_m=2), light="dark")
    assert knows(scene, 22, 4)
    assert not knows(scene, 23, 4)
    assert not knows(scene, 10, 4)
    scene.do("edit-unit", unit="a", dark_sight_m=7)
    assert knows(scene, 10, 4)
    assert not knows(scene, 11, 4)


@pytest.mark.parametrize("lamp_x", [15.5, 45.5], ids=["near", "far"])
@pytest.mark.parametrize("door", ["open", "closed"])
def test_lit_ground_is_uncovered_when_it_shows_through_a_door_only_in_passing(lamp_x, door):
    wall = Wall(id="wall", points=((6, 0), (6, 20))), Opening(id="door", host="wall", along=0.475, state=door)
    lamp = Light(id="lamp", points=((lamp_x, 9.5),), bright_m=0.5, dim_m=1)
    scene = dungeon(*wall, lamp, at=(2, 5), light="dark", cols=50)
    scene.do("reveal-ground", points="2.5,5.5 2.5,13.5", radius_m=0.4)
    assert not knows(scene, int(lamp_x), 9)
    scene.do("move", BLUE, unit="a", col=2, row=13)
    assert knows(scene, int(lamp_x), 9) == (door == "open")
    assert not knows(scene, int(lamp_x) - 3, 9)


@pytest.mark.parametrize("light", ["day", "dark"])
def test_nothing_is_learned_of_a_room_behind_lasting_darkness_until_that_ends(light):
    def twin(*records):
        scene = dungeon(*HALL, Light(id="lamp", points=((15.5, 4.5),), bright_m=4, dim_m=8), *records, light=light)
        scene.do("add-area", points="9.5,4.5", size_m=1.5, kind="darkness")
        scene.do("edit-unit", unit="a", dark_sight_m=20)
        scene.do("edit-things", things="door", state="open")
        scene.do("move", BLUE, unit="a", col=6, row=4)
        return scene

    def shown(view):
        return view.plan, view.light.pools, [list(each) for each in (view.visibility_polygons or {}).values()]

    one, other = twin(), twin(Wall(id="screen", points=((17, 1), (17, 9))))
    assert shown(one.view("blue")) == shown(other.view("blue"))
    assert not knows(one, 15, 4)
    one.do("remove-areas", areas=next(iter(one.state.all(Area))))
    assert knows(one, 15, 4)


@pytest.mark.parametrize("few_cells", [0, 10_000])
def test_a_look_past_the_corner_of_a_copse_does_not_pierce_the_forest_beyond(few_cells, monkeypatch):
    monkeypatch.setattr(ground_in_sight, "FEW_CELLS", few_cells)
    boxes = (8, 10, 10, 12), (13, 0, 23, 20)
    woods = (Terrain(id=f"woods{box[0]}", kind="woods", points=rectangle(*box)) for box in boxes)
    scene = dungeon(*woods, Light(id="lamp", points=((26.5, 15.5),), bright_m=5, dim_m=14), at=(2, 5), light="dark")
    scene.do("reveal-ground", points="2.5,5.5 2.5,17.5", radius_m=0.4)
    scene.do("move", BLUE, unit="a", col=2, row=17)
    assert not KnownState(scene.state, "blue").explored.cells(0)[:, 19:].any()


def test_light_from_a_roof_through_a_door_is_seen_in_passing():
    barn, tower = Building(id="barn", points=rectangle(14, 6, 20, 13)), house("tower", 2, 16, 5, 19, 2.5)
    wall = Wall(id="wall", points=((7, 0), (7, 14))), Opening(id="gap", host="wall", along=9.5 / 14, state="open")
    gate = Opening(id="gate", host="barn", edge=3, width_m=2, state="open")
    lamp = Light(id="lamp", points=((4.5, 16.5),), level=ROOF, bright_m=10, dim_m=20)
    scene = dungeon(barn, tower, *wall, gate, lamp, at=(4, 4), light="dark")
    scene.do("reveal-ground", points="4.5,4.5 4.5,13.5", radius_m=0.4)
    scene.do("move", BLUE, unit="a", col=4, row=13)
    assert knows(scene, 14, 9)


def test_woods_out_of_sight_add_no_corner_to_the_ground_in_sight():
    corners, woods = circle(6, 6, 5.5, corners=40), Terrain(id="woods", kind="woods", points=rectangle(15, 2, 25, 12))
    twins = (dungeon(Wall(id="tower", points=(*corners, corners[0])), *more) for more in ((), [woods]))
    one, other = ([list(each) for each in twin.view("blue").visibility_polygons.values()] for twin in twins)
    assert one == other


def test_in_pitch_darkness_a_unit_feels_its_way_past_objects_and_up_stairs():
    scene = dungeon(*HOUSE, Prop(id="bed", points=((13.5, 5.5),), blocks=True), at=(14, 6), light="dark")
    assert knows(scene, 13, 5)
    assert not knows(scene, 12, 6)
    for col, row, level in (13, 6, 0), (12, 6, 0), (12, 6, 2), (11, 6, 2):
        scene.do("move", BLUE, unit="a", col=col, row=row, level=level)
    assert scene.view("blue").explored.levels == [0, 2]


def test_roofs_show_from_the_street_and_the_street_from_a_window():
    scene = dungeon(*HOUSE)
    assert knows(scene, 11, 6, ROOF)
    assert not knows(scene, 20, 10, ROOF)
    assert not knows(scene, 11, 6)
    scene.do("place", unit="a", col=10, row=6, level=2)
    scene.do("forget-level")
    assert knows(scene, 2, 6)
    assert knows(scene, 20, 10, 2)
    assert not knows(scene, 11, 6)


def test_with_only_interiors_unexplored_the_streets_and_roofs_are_public():
    scene = dungeon(*HOUSE, unexplored=False, interiors_unexplored=True)
    for viewpoint in "blue", "spectators":
        assert knows(scene, 25, 6, viewpoint=viewpoint)
        assert knows(scene, 20, 10, ROOF, viewpoint=viewpoint)
        assert not any(knows(scene, 15, 6, level, viewpoint=viewpoint) for level in (-1, 0, 2))
    assert not scene.state.all(Explored)


def test_what_is_seen_while_the_gm_sets_up_is_not_remembered():
    scene = Scene(unexplored=True).add("a", "blue", 3, 4)
    assert knows(scene, 25, 4)
    scene.do("draw-wall", points="10,0 10,20")
    assert not knows(scene, 25, 4)


def test_spectators_follow_a_lone_player_side_and_otherwise_get_what_is_revealed_to_all():
    scene = dungeon(*HALL)
    scene.do("reveal-room", points="15,5", side="blue")
    assert knows(scene, 19, 8)
    assert not knows(scene, 20, 8)
    assert not knows(scene, 19, 8, viewpoint="red")
    assert scene.view("spectators").explored.levels == []
    scene.do("reveal-room", points="5,5")
    assert knows(scene, 5, 5, viewpoint="spectators")
    assert not knows(scene, 19, 8, viewpoint="spectators")
    scene.do("add-side", name="Late")
    assert knows(scene, 5, 5, viewpoint=scene.state.sides[-1].id)
    scene.do("remove-side", side=scene.state.sides[-1].id)
    scene.do("edit-side", side="red", run_by_players="no")
    assert scene.view("red").explored is None
    assert knows(scene, 19, 8, viewpoint="spectators")
    assert all(is_valid(each, scene.state) for each in scene.state.all(Explored).values())
    scene.do("forget-level")
    assert knows(scene, 5, 5)
    assert not knows(scene, 19, 8)


def test_a_change_of_grid_keeps_what_was_explored_and_uncovers_nothing_more():
    scene = dungeon(*HALL)
    scene.do("reveal-room", points="15,5")
    scene.do("resize-map", grid_kind="hex", cell_m=0.7, cols=50, rows=40)
    area = scene.view("spectators").explored.area(0)
    assert area.symmetric_difference(shapely.box(10, 1, 20, 9)).area < 0.5


@pytest.mark.parametrize("damage", [{"chunks": {"0,0": "ff"}}, {"chunks": {"63,0": "f" * 16}}, {"level": 2}])
def test_a_damaged_record_is_not_valid(damage):
    state = dungeon(*HALL).state
    assert not any(is_valid(replace(each, **damage), state) for each in state.all(Explored).values())


@pytest.mark.parametrize("light", ["day", "dark"])
def test_the_autopilot_explores_until_it_finds_the_enemy(light):
    pit = Terrain(id="pit", points=rectangle(5, 1, 7, 6), kind="impassable")
    scene, pilot = dungeon(*HALL, pit, light=light), Pilot()
    scene.do("place", unit="z", col=18, row=8)
    for _command in range(400):
        if "z" in scene.seen_by("blue"):
            return
        if command := pilot.for_sides(scene.state, {"blue"}):
            scene.state = execute(scene.state, THE_GM, command, scene.dice).state
        else:
            scene.do("end-turn", unit="z")
    pytest.fail("it never found him")


@pytest.mark.parametrize("light", ["day", "dark"])
def test_a_watcher_learns_of_ground_that_others_open_up_or_light(light):
    scene = dungeon(*HALL, Light(id="lamp", points=((16.5, 4.5),), bright_m=1, dim_m=2), light=light)
    scene.do("edit-things", things="door", state="open")
    assert knows(scene, 17, 4)
    assert knows(scene, 12, 4) == (light == "day")
    scene.do("edit-unit", unit="z", light_m=1)
    scene.do("place", unit="z", col=12, row=5)
    assert knows(scene, 11, 4)


@pytest.mark.django_db
def test_undo_redo_and_rewind_carry_what_was_explored():
    party = Party.at(dungeon(*HALL))
    unit, start = party.id_of("a"), party.gm.state()["revision"]

    def may_enter():
        return party.blue.get("preview/", command="move", unit=unit, col=11, row=4).json()["ok"]

    party.blue.do("move", unit=unit, col=9, row=4)
    party.blue.do("use-door", unit=unit, door="door", deed="open")
    party.blue.do("use-door", unit=unit, door="door", deed="close")
    assert may_enter()
    for command, fields, expected in ("rewind", {"to": start}, False), ("undo", {}, True), ("redo", {}, False):
        party.gm.do(command, **fields)
        assert may_enter() == expected


def test_a_declared_path_keeps_to_explored_ground_and_no_unexplored_object_is_offered():
    levers = (Prop(id=name, points=((x, 4.5),), name=name) for name, x in (("near", 5.5), ("far", 15.5)))
    scene = dungeon(*HALL, *levers, ruleset="gurps", grid_kind="hex")
    scene.do("call-contest")
    offered = str(list(scene.choices(BLUE).general_actions()))
    assert "'near'" in offered
    assert "'far'" not in offered
    assert scene.refusal("declare", BLUE, unit="a", action="move", col=15, row=4, level=2).code == "unexplored"
