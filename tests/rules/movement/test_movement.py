import math

import pytest

from skirmish.rules.engine.refusals import NotYours
from skirmish.rules.records.plan import Ladder, Opening, Prop, Wall, Zone
from tests.support.scenes import BLUE, RED, Scene
from tests.support.sketches import house, sketch

DIAGONAL = math.sqrt(2)


def cost(scene, col, row, **fields):
    before = scene["a"].spent_m
    scene.do("move", BLUE, unit="a", col=col, row=row, **fields)
    assert (scene["a"].col, scene["a"].row) == (col, row)
    return pytest.approx(scene["a"].spent_m - before)


def why_not(scene, col, row, **fields):
    return scene.refusal("move", BLUE, unit="a", col=col, row=row, **fields)


@pytest.mark.parametrize(
    ("row", "metres"),
    [("a . .", 2), ("aO. .", 2), ("aD. .", 3), ("aW. .", 5), ("a:. .", 4), ("a ~ .", 3), ("a T T", 4), ("a b .", 2)],
)
def test_what_lies_on_the_way_adds_to_its_cost(row, metres):
    assert cost(sketch(row), 2, 0) == metres


@pytest.mark.parametrize(
    ("row", "cause"),
    [("a|. .", "walls"), ("aL. .", "locked"), ("aS. .", "walls"), ("a # .", "impassable"), ("a x .", "enemy")],
)
def test_a_refusal_names_what_is_in_the_way(row, cause):
    assert cause in str(why_not(sketch(row), 2, 0))


def test_a_locked_door_sends_a_unit_round_the_wall():
    scene = sketch("""
        . a .
        - L +
        . . .
    """)
    assert cost(scene, 1, 1) == 3


def test_walking_through_a_closed_door_leaves_it_open():
    scene = sketch("aD. .")
    cost(scene, 2, 0)
    assert scene.only(Opening).state == "open"


def test_no_step_cuts_the_corner_of_a_wall():
    scene = sketch("""
        a|.

        . .
    """)
    assert cost(scene, 1, 1) == 2


@pytest.mark.parametrize(
    "walls",
    [
        [((0, 2), (2, 0))],  # through two cell centres and a corner
        [((0, 1), (1, 1)), ((1, 1), (1, 0))],  # a joint
        [((0, 1), (3, 1)), ((1, 1), (1, 0))],  # a T-joint
        [((0, 1), (0.995, 1)), ((1, 0.995), (1, 0))],  # a hairline gap
    ],
)
def test_nobody_slips_between_walls(walls):
    scene = Scene(*(Wall(id=f"w{index}", points=ends) for index, ends in enumerate(walls)), cols=3, rows=3)
    assert why_not(scene.add("a", "blue", 0, 0).start(), 2, 2).code == "no-way"


def test_nobody_squeezes_diagonally_between_two_enemies_or_two_carts():
    assert why_not(sketch("a x\n\ny ."), 1, 1).code == "no-way"
    carts = [Prop(id=f"cart{x}", points=((x, 2 - x),), blocks=True) for x in (0.5, 1.5)]
    assert why_not(sketch("a .\n\n. .", *carts), 1, 1).code == "no-way"


def test_a_door_also_pierces_the_wall_of_the_house_next_door():
    scene = Scene(house("left", 0, 0, 3, 3, 4), house("right", 3, 0, 6, 3, 4)).add("a", "blue", 2, 1)
    scene.do("add-door", points="3,1.5")
    assert cost(scene.start(), 3, 1) == 2


def test_friends_are_passed_but_not_stood_on():
    assert why_not(sketch("a b ."), 1, 0).code == "occupied"


def test_the_allowance_is_for_the_round_and_a_move_costs_the_same_in_pieces():
    scene = Scene().add("a", "blue", 0, 0).start()
    assert cost(scene, 3, 3) == 3 * DIAGONAL
    assert cost(scene, 13, 3) == 10
    assert str(why_not(scene, 14, 3)) == "Too far: the way there is 1 m, and a has 0.8 m left."
    scene.do("end-turn", BLUE, unit="a")
    assert cost(scene, 28, 3) == 15


def test_waypoints_never_buy_range():
    scene = Scene().add("a", "blue", 0, 0).start()
    assert why_not(scene, 16, 0, via="8,0").code == "too-far"
    assert cost(scene, 4, 0, via="0,4") == 4 + 4 * DIAGONAL


def test_a_door_is_paid_for_once_however_often_the_route_passes_it():
    assert cost(sketch("a .D."), 1, 0, via="2,0") == 4


def test_a_units_own_limit_beats_the_rounds_which_beats_the_battles():
    scene = Scene().add("a", "blue", 0, 0).start()

    def furthest():
        return max(each.col for each in scene.choices(BLUE).reach(scene["a"].id))

    assert furthest() == 15
    scene.do("configure", round_limit_m="10 m")
    assert furthest() == 10
    scene.do("edit-unit", unit="a", move_limit_m="12,5")
    assert furthest() == 12
    scene.do("edit-unit", unit="a", move_limit_m="")
    scene.do("end-turn", unit="a")
    assert furthest() == 15


def test_a_unit_moves_only_on_its_turn_and_for_its_own_side():
    scene = sketch("a . . x")
    assert scene.refusal("move", RED, unit="x", col=2, row=0).code == "not-your-turn"
    assert isinstance(scene.refusal("move", RED, unit="a", col=1, row=0), NotYours)


def test_the_gm_obeys_the_limit_or_makes_a_logged_ruling():
    scene = Scene().add("a", "blue", 0, 0).start()
    assert scene.refusal("move", unit="a", col=25, row=0).code == "too-far"
    scene.do("place", unit="a", col=25, row=0)
    assert (scene["a"].col, scene["a"].spent_m, scene.log("blue")[-1]) == (25, 0, "Ruling: the GM places a")


def test_players_deploy_inside_their_zone_with_no_allowance():
    scene = Scene(Zone(id="zone", side="blue", points=((0, 0), (30, 0), (30, 2), (0, 2))))
    scene.add("a", "blue", 0, 0).add("x", "red", 0, 9)
    assert cost(scene, 29, 1) == 0
    assert why_not(scene, 29, 2).code == "outside-zone"
    assert scene.refusal("move", RED, unit="x", col=1, row=9).code == "no-zone"
    assert (len(scene.view("blue").plan.zones), len(scene.view("red").plan.zones)) == (1, 0)


class TestRoofs:
    def street(self, *heights_m):
        houses = [house(f"h{n}", 2 + 2 * n, 0, 4 + 2 * n, 2, height) for n, height in enumerate(heights_m)]
        ladder = Ladder(id="ladder", points=((1.5, 0.5),), building="h0")
        return Scene(*houses, ladder, move_limit_m=20).add("a", "blue", 1, 0).start()

    def test_a_ladder_costs_the_height_climbed(self):
        scene = self.street(4)
        assert cost(scene, 2, 0, level=1) == 1 + 4
        assert scene.view("blue").units[scene["a"].id].elevation_m == 4

    def test_a_touching_roof_is_reached_when_no_more_than_a_metre_and_a_half_higher(self):
        assert cost(self.street(4, 5.5), 4, 0, level=1) == 5 + 2
        assert why_not(self.street(4, 5.6), 4, 0, level=1).code == "no-way"

    def test_a_drop_of_three_metres_costs_its_height_and_a_longer_one_needs_the_ladder(self):
        low, high = self.street(3), self.street(3.5)
        for scene in (low, high):
            cost(scene, 3, 1, level=1)
        assert cost(low, 4, 1) == 1 + 3
        assert cost(high, 4, 1) == DIAGONAL + 4.5 + 6

    def test_there_is_no_way_from_a_roof_into_the_room_under_it_without_stairs(self):
        scene = self.street(2)
        cost(scene, 2, 0, level=1)
        assert why_not(scene, 3, 0, level=0).code == "no-way"
        scene.do("add-ladder", points="3.5,0.5")
        assert cost(scene, 3, 0, level=0) == 1 + 2
        assert scene["a"].level == 0

    def test_the_ends_of_a_ladder_are_in_contact_and_the_eaves_are_not(self):
        scene = self.street(3).add("x", "red", 2, 0, level=1).add("y", "red", 2, 1, level=1)
        assert [each.name for each in scene.choices(BLUE).contacts(scene["a"].id)] == ["x"]


@pytest.mark.parametrize(
    ("row", "touching"),
    [("a x", True), ("a:x", True), ("aWx", True), ("aOx", True), ("aDx", False), ("a|x", False), ("a . x", False)],
)
def test_contact(row, touching):
    scene = sketch(row, fog=False)
    assert bool(scene.choices(BLUE).contacts(scene["a"].id)) == touching


def test_a_barred_window_is_neither_climbed_nor_fought_through():
    scene = sketch(". aWx .")
    scene.do("edit-things", things=scene.only(Opening).id, state="barred")
    assert not scene.choices(BLUE).contacts(scene["a"].id)
    assert scene.seen_by("blue") == ["a", "x"]


def test_a_unit_escapes_only_at_the_edge_and_may_surrender_anywhere():
    scene = Scene().add("a", "blue", 1, 1).add("x", "red", 5, 5).start()
    assert scene.refusal("escape", BLUE, unit="a").code == "not-at-edge"
    cost(scene, 0, 1)
    scene.do("escape", BLUE, unit="a")
    scene.do("surrender", RED, unit="x")
    assert [(unit.name, unit.fate) for unit in scene.view("gm").departed.values()] == [
        ("a", "escaped"),
        ("x", "captured"),
    ]
    assert scene.acting == []
