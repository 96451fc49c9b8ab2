"""Who sees whom by night."""

import pytest

from skirmish.geometry.grid import ROOF, Position
from skirmish.rules.movement.ruler import measure
from skirmish.rules.records.plan import Light, Opening, Wall
from skirmish.rules.words import in_english
from tests.support.scenes import BLUE, Scene
from tests.support.sketches import house, sketch

LETTERS = {"bright": "B", "dim": "d", "dark": "."}


def torch(col, row=0, bright_m=1, dim_m=2):
    return Light(id=f"torch{col}", points=((col + 0.5, row + 0.5),), bright_m=bright_m, dim_m=dim_m)


def top_row(scene):
    return "".join(LETTERS[scene.state.lighting.at(Position(col, 0))] for col in range(scene.state.battle.cols))


def markers(scene, viewpoint):
    return [(marker.name, marker.position.col) for marker in scene.view(viewpoint).markers]


@pytest.mark.parametrize(
    ("between", "lit"),
    [(" ", "BBBdd."), ("W", "BBBdd."), ("O", "BBBdd."), (":", "BBBdd."), ("D", "BB...."), ("|", "BB....")],
)
def test_windows_and_open_doors_spill_light_and_walls_and_shut_doors_stop_it(between, lit):
    assert top_row(sketch(f". .{between}. . . .", torch(0, 0, 2, 4), light="dark")) == lit


def test_dusk_is_dim_out_of_doors_and_on_a_roof_and_dark_under_it():
    scene = Scene(house("house", 2, 0, 4, 2, 3), cols=5, light="dusk")

    assert top_row(scene) == "dd..d"
    assert scene.state.lighting.at(Position(2, 0, ROOF)) == "dim"


def test_a_light_hard_by_a_wall_that_is_off_the_grid_stays_on_its_own_side():
    wall, sconce = Wall(id="wall", points=((2.3, 0), (2.3, 20))), Light(id="sconce", points=((2.2, 0.5),))

    assert top_row(Scene(wall, sconce, cols=5, light="dark")) == "BB..."


def test_a_man_with_a_lantern_is_seen_without_seeing():
    scene = sketch("a . . . . n", light="dark")
    assert (scene.seen_by("blue"), scene.seen_by("red")) == (["a"], ["n"])

    scene.do("edit-unit", unit="a", light_m=2)
    assert (scene.seen_by("blue"), scene.seen_by("red")) == (["a"], ["a", "n"])
    scene.do("edit-unit", unit="a", dark_sight_m=5)
    assert scene.seen_by("blue") == ["a", "n"]


def test_units_in_contact_see_each_other_with_no_light():
    assert sketch("a n o", light="dark").seen_by("blue") == ["a", "n"]


def test_sight_follows_a_fixed_light_that_is_placed_put_out_and_moved_in_play():
    scene = sketch("a . . . . . . n", light="dark")

    scene.do("add-light", points="6.5,0.5", kind="candle")
    assert scene.seen_by("blue") == ["a", "n"]
    scene.do("edit-things", things=(candle := scene.only(Light).id), lit="no")
    assert (scene.seen_by("blue"), markers(scene, "blue")) == (["a"], [("n", 7)])
    scene.do("edit-things", things=candle, lit="yes")
    scene.do("shift-things", things=candle, dx=-6, dy=0)
    assert (scene.seen_by("blue"), scene.seen_by("red")) == (["a"], ["a", "n"])


def test_a_hidden_units_light_lights_nothing():
    scene = sketch("a . . . n o", light="dark")
    scene.do("edit-unit", unit="o", light_m=9, hidden="yes")

    assert top_row(scene) == "......"


def test_whoever_crosses_a_pool_of_light_is_seen_only_there():
    scene = sketch("a . . . . . . . .\n\n\n\n\n\n. . . . n", torch(4, 0, 0.5, 1), light="dark")
    (moved,) = [each for each in scene.do("move", BLUE, unit="a", col=8, row=0).events if "red" in each.audience]

    assert [each.col for each in moved.path] == [3, 4, 5]
    assert (markers(scene, "red"), markers(scene, "blue")) == ([("a", 5)], [])


def test_a_light_carried_past_an_enemy_shows_him_to_a_friend_who_has_a_line_to_him():
    scene = sketch(
        """
        a . . . . . . . .

        . . . . . . . . .

        . . . . n . . . .
        """,
        light="dark",
        rows=6,
    )
    scene.do("add-side", name="Green")
    scene.add("g", green := scene.state.sides[2].id, 0, 5)
    scene.do("edit-unit", unit="a", light_m=1)
    scene.do("move", BLUE, unit="a", col=8, row=0)

    assert markers(scene, "blue") == markers(scene, green) == [("n", 4)]
    assert scene.refusal("take-back", BLUE, unit="a").code == "learned"


def test_a_door_is_not_seen_to_change_in_the_dark_nor_by_a_light_behind_it():
    scene = sketch("a . . .O. . . .", torch(5, 0, 0.5, 1), light="dark")
    door = scene.only(Opening).id

    scene.do("edit-things", things=door, state="closed")
    assert [each.state for each in scene.view("blue").plan.openings] == ["open"]
    scene.do("add-light", points="3.5,0.5", bright_m=0.5)
    assert [each.state for each in scene.view("blue").plan.openings] == ["closed"]


def test_a_door_in_the_dark_is_known_to_be_open_when_someone_is_seen_through_it():
    scene = sketch("a . .D. . . . n", torch(7), light="dark")
    scene.do("edit-things", things=scene.only(Opening).id, state="open")

    assert [each.state for each in scene.view("blue").plan.openings] == ["open"]


def test_the_ruler_tells_of_light_only_where_the_side_has_a_line():
    scene = sketch("a . . . .|. . .", torch(4), torch(7), light="dark")

    def reading(viewpoint, start, end):
        return list(map(in_english, measure(scene.state, viewpoint, Position(start, 0), Position(end, 0)).lines[1:]))

    assert reading("blue", 0, 4) == reading("gm", 5, 7) == ["in sight"]
    assert reading("blue", 0, 2) == ["in sight", "in poor light"]
    assert reading("blue", 4, 0) == reading("blue", 5, 7) == ["a clear line, but too dark to see"]


def test_a_shot_from_the_dark_leaves_a_marker_for_those_with_a_line_to_it():
    scene = sketch("a . . . n|.", torch(4), light="dark")
    scene.do("add-side", name="Green")
    scene.add("g", green := scene.state.sides[2].id, 5, 0)
    scene.do("attack", BLUE, unit="a", target="n")

    assert (scene.seen_by("red"), markers(scene, "red"), markers(scene, green)) == (["n"], [("a", 0)], [])


def test_with_fog_off_everyone_is_shown_in_the_dark():
    assert sketch("a . . n", light="dark", fog=False).seen_by("blue") == ["a", "n"]
