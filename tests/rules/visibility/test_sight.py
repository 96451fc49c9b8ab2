import pytest

from skirmish.geometry.grid import Position
from skirmish.rules.movement.ruler import measure
from skirmish.rules.records.plan import Opening
from tests.support.scenes import BLUE, RED, Scene
from tests.support.sketches import house, sketch


@pytest.mark.parametrize(
    ("row", "in_sight", "has_cover"),
    [
        ("a . . . x", True, False),
        ("a . .|. x", False, False),
        ("a . .D. x", False, False),
        ("a . .O. x", True, False),
        ("a . . .Wx", True, True),
        ("a . . .:x", True, True),
        ("a:. . . x", True, False),
        ("a T T T T T x", True, True),
        ("a T T T . T T T x", False, False),
    ],
)
def test_what_blocks_sight_and_what_gives_cover(row, in_sight, has_cover):
    scene = sketch(row)
    reading = measure(scene.state, "blue", scene["a"].position, scene["x"].position)
    assert ("x" in scene.seen_by("blue"), reading.in_sight, reading.has_cover) == (in_sight, in_sight, has_cover)


def test_a_musketeer_on_a_high_roof_sees_over_a_stable_but_not_right_behind_it():
    scene = Scene(house("tower", 0, 0, 3, 3, 9), house("stable", 10, 0, 14, 3, 3))
    scene.add("musketeer", "blue", 2, 1, level=1).add("sheltering", "red", 14, 1).add("beyond", "red", 20, 1)
    assert scene.seen_by("blue") == ["beyond", "musketeer"]


def test_a_view_from_a_roof_never_shows_a_closed_room():
    scene = Scene(house("tower", 0, 0, 3, 3, 20), house("hall", 3, 0, 20, 10, 2))
    scene.add("high", "blue", 2, 1, level=1).add("above", "blue", 10, 5, level=1).add("inside", "red", 10, 5)
    assert scene.seen_by("blue") == ["above", "high"]
    assert scene.view("blue").cut_away == set()
    assert scene.view("red").cut_away == {"hall"}
    scene.do("edit-things", things="hall", roofed="no")
    assert "inside" in scene.seen_by("blue")


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
@pytest.mark.parametrize(("fence_x", "has_cover"), [(None, False), (12, False), (25, True)])
def test_from_a_roof_only_what_hides_the_target_is_cover(grid_kind, fence_x, has_cover):
    scene = Scene(house("inn", 2, 2, 8, 8, 4), grid_kind=grid_kind)
    scene.do("add-window", points="8,4.5")
    if fence_x:
        scene.do("draw-wall", points=f"{fence_x},0 {fence_x},9", height_m=1)
    reading = measure(scene.state, "gm", Position(5, 4, 1), Position(25, 4))
    assert (reading.in_sight, reading.has_cover) == (True, has_cover)


@pytest.mark.parametrize(
    "walls",
    [
        ["3.99,4 1,4 1,1 4,1 4,3.99"],
        ["3.95,4 1,4 1,1", "1,1 4,1 4,3.95"],
        ["1,7 3.98,4.02", "4.02,3.98 7,1"],
        ["0,4 3.97,4", "4.03,0 4.03,4.01"],
    ],
)
def test_nobody_sees_through_a_hairline_gap(walls):
    scene = Scene()
    for points in walls:
        scene.do("draw-wall", points=points)
    assert scene.add("a", "blue", 6, 6).add("x", "red", 2, 2).seen_by("blue") == ["a"]


def test_smoke_hides_until_it_is_cleared():
    scene = Scene().add("a", "blue", 0, 1).add("x", "red", 10, 1).start()
    before = scene.state
    scene.do("draw-terrain", kind="smoke", points="2,0 8,0 8,3 2,3")
    assert scene.seen_by("blue") == ["a"]
    scene.do("delete-things", things=scene.state.changes_since(before)[0].record.id)
    assert scene.seen_by("blue") == ["a", "x"]


def test_the_range_of_sight_can_be_capped_and_the_fog_turned_off():
    scene = sketch("a . . . x|y", sight_range_m=3)
    assert scene.seen_by("blue") == ["a"]
    scene.do("configure", sight_range_m=4)
    assert scene.seen_by("blue") == ["a", "x"]
    scene.do("configure", fog="no")
    assert (scene.seen_by("blue"), scene.view("blue").visibility_polygons) == (["a", "x", "y"], None)


def corner():
    """Red's x is to move, and can slip behind the wall."""
    scene = sketch("""
        a . . x
        - - - +
        . . . .
    """)
    scene.do("end-turn", unit="a")
    return scene


def test_a_unit_that_leaves_sight_leaves_a_marker_and_its_path_is_clipped():
    scene = corner()
    scene.do("move", RED, unit="x", col=0, row=1)
    (marker,) = scene.view("blue").markers
    (told,) = [event for event in scene.events if event.path and "blue" in event.audience]
    assert (marker.name, marker.position, told.path) == ("x", (3, 0, 0), ((3, 0, 0),))
    assert (scene.log("blue")[-1], scene.log("red")[-1]) == ("x is seen on the move", "x moves 4 m")


def test_while_an_unseen_unit_acts_the_queue_says_only_that_the_other_side_is_acting():
    scene = sketch("a|x .")
    scene.do("end-turn", unit="a")
    scene.do("move", RED, unit="x", col=2, row=0)
    view = scene.view("blue")
    assert ([place.label for place in view.queue], view.progress.others_acting) == (["a"], True)
    assert scene.log("blue") == ["Round 1 begins", "a ends the turn"]


def test_a_marker_goes_when_the_unit_is_seen_again_or_the_side_clears_it():
    seen_again, cleared = corner(), corner()
    for scene in (seen_again, cleared):
        scene.do("move", RED, unit="x", col=0, row=1)
    seen_again.do("place", unit="x", col=2, row=0)
    cleared.do("forget-marker", BLUE, unit="x")
    assert seen_again.view("blue").markers == cleared.view("blue").markers == ()


def test_a_unit_seen_only_in_passing_leaves_a_marker():
    scene = sketch("""
        a . . . .
        - - + - -
        . .|.|. .
        + + + + +
        . .|x|. .
    """)
    scene.do("move", BLUE, unit="a", col=4, row=0)
    assert (scene.seen_by("blue"), [marker.name for marker in scene.view("blue").markers]) == (["a"], ["x"])


def door_states(scene, viewpoint):
    return [each.state for each in scene.view(viewpoint).plan.openings]


def test_a_door_locked_since_last_seen_stops_the_unit_which_keeps_its_movement():
    scene = sketch("""
        a . . .
        - - + -
        .O. .|.
    """)
    scene.do("edit-things", things=scene.only(Opening).id, state="locked")
    assert door_states(scene, "blue") == ["open"]
    outcome = scene.do("move", BLUE, unit="a", col=0, row=1)
    assert (scene["a"].position, scene["a"].spent_m) == (Position(1, 1), 4)
    assert (door_states(scene, "blue"), outcome.notice.values["reason"].text) == (["locked"], "the way is shut")


def test_a_side_remembers_the_door_it_opened_and_left_behind():
    scene = sketch("""
        aD. .
        - - +
        x|. .
    """)
    scene.do("move", BLUE, unit="a", col=1, row=1)
    assert (door_states(scene, "blue"), door_states(scene, "red")) == (["open"], ["closed"])


def test_a_secret_door_is_a_wall_to_all_but_the_gm_until_revealed():
    scene = sketch("aS.")
    assert (door_states(scene, "blue"), door_states(scene, "gm")) == ([], ["secret"])
    scene.do("edit-things", things=scene.only(Opening).id, state="closed")
    scene.do("move", BLUE, unit="a", col=1, row=0)
    assert door_states(scene, "blue") == ["open"]


class TestHiddenUnits:
    def ambush(self):
        scene = sketch("a b . . . .")
        return scene.add("x", "red", 3, 0, hidden="yes")

    def test_one_is_unseen_in_plain_sight_and_has_no_place_in_the_queue(self):
        scene = self.ambush()
        assert (scene.seen_by("blue"), scene.seen_by("spectators")) == (["a", "b"], [])
        assert [place.label for place in scene.view("gm").queue] == ["a", "b"]

    def test_the_gm_moves_one_at_any_time_within_its_allowance(self):
        scene = self.ambush()
        scene.do("move", unit="x", col=5, row=0)
        assert (scene["x"].spent_m, scene.log("blue")) == (2, ["Round 1 begins"])
        assert scene.refusal("move", unit="x", col=4, row=0, via=" ".join(["2,0 5,0"] * 3)).code == "too-far"

    def test_walking_into_one_reveals_it_and_stops_the_walker(self):
        scene = self.ambush()
        scene.do("move", BLUE, unit="a", col=5, row=0)
        assert (scene["a"].col, scene["a"].spent_m, scene.seen_by("blue")) == (2, 2, ["a", "b", "x"])

    def test_a_walker_stopped_on_a_friend_falls_back_to_a_free_cell(self):
        scene = self.ambush()
        scene.do("place", unit="b", col=2, row=0)
        scene.do("move", BLUE, unit="a", col=5, row=0)
        assert (scene["a"].col, scene["a"].spent_m) == (1, 1)

    def test_its_id_is_refused_exactly_as_an_unknown_one(self):
        scene = self.ambush()
        hidden, unknown = (scene.refusal("end-turn", BLUE, unit=unit) for unit in ("x", "nobody"))
        assert (type(hidden), hidden.args) == (type(unknown), unknown.args)


@pytest.mark.parametrize(("policy", "seen"), [("shared", "bx"), ("blue", "abx"), ("red", "bxyz"), ("all", "abxy")])
def test_what_spectators_see(policy, seen):
    scene = sketch("a|b x|y .").add("z", "red", 4, 0, hidden="yes")
    scene.do("configure", spectators_see=policy)
    assert "".join(scene.seen_by("spectators")) == seen


@pytest.mark.parametrize("light", ["day", "dusk"])
def test_spectators_do_not_look_through_a_rival_sides_hidden_unit(light):
    scene = sketch("a . . .|x").add("z", "red", 3, 0, hidden="yes")
    scene.do("configure", light=light)
    scene.do("move", BLUE, unit="a", col=1, row=0)
    assert (scene.seen_by("red"), scene.seen_by("spectators")) == (["a", "x", "z"], [])
    assert not scene.view("spectators").markers
    assert not any("a moves" in line for line in scene.log("spectators"))
    scene.do("edit-unit", unit="z", hidden="no")
    assert scene.seen_by("spectators") == ["a", "z"]


def test_a_side_the_gm_runs_hides_nothing_from_spectators_that_the_players_see():
    scene = sketch("a|b x|y")
    scene.do("edit-side", side="red", run_by_players="no")
    assert scene.seen_by("spectators") == ["a", "b", "x"]


def test_an_enemy_sheet_is_closed_until_the_gm_opens_it():
    scene = sketch("a x")
    scene.do("adjust-hp", unit="x", by=-3)
    enemy = scene.view("blue").units[scene["x"].id]
    assert (enemy.sheet.numbers, enemy.sheet.is_hurt, enemy.move_left_m) == (None, True, None)
    assert "hit points" not in " ".join(scene.log("blue"))
    scene.do("configure", sheets_open="yes")
    assert scene.view("blue").units[scene["x"].id].sheet.numbers.hp == 7


def test_an_enemy_left_lying_is_marked_as_fallen_until_he_is_seen_again():
    scene = Scene(sight_range_m=5).add("a", "blue", 5, 5).add("z", "red", 9, 5).add("y", "red", 25, 5).start()
    scene.do("adjust-hp", unit="z", by=-99)
    scene.do("place", unit="a", col=1, row=5)
    assert (scene.view("blue").markers_drawn, [each.name for each in scene.view("blue").fallen]) == ((), ["z"])
    scene.do("adjust-hp", unit="z", by=200)
    assert [each.name for each in scene.view("blue").fallen] == ["z"]
    scene.do("place", unit="a", col=5, row=5)
    scene.do("place", unit="a", col=1, row=5)
    assert ([each.name for each in scene.view("blue").markers_drawn], scene.view("blue").fallen) == (["z"], ())


def test_an_enemy_left_lying_still_has_a_marker_that_a_script_can_read_and_clear():
    scene = Scene(sight_range_m=5).add("a", "blue", 5, 5).add("z", "red", 9, 5).add("y", "red", 25, 5).start()
    scene.do("adjust-hp", unit="z", by=-99)
    scene.do("place", unit="a", col=1, row=5)
    assert [each.name for each in scene.view("blue").markers] == ["z"]
    scene.do("forget-marker", BLUE, unit="z")
    assert scene.view("blue").markers == ()
