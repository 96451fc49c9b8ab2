import pytest
from hypothesis import given
from hypothesis import strategies as st

from skirmish.geometry.grid import Position
from skirmish.rules.movement.planning import plan_route, reach
from skirmish.rules.movement.ruler import measure
from tests.support.scenes import BLUE, Scene
from tests.support.sketches import sketch


def five_foot(diagonals, **fields):
    scene = Scene(cell_m=1.5, length_unit="ft", diagonals=diagonals)
    return scene.add("Knight", "blue", 0, 0, speed_m="30 ft", **fields).start()


@pytest.mark.parametrize(
    ("typed", "metres"),
    [("12", 12), ("12,5 m", 12.5), ("40 ft", 12), ("40'", 12), ("40 ft.", 12), ("40 футов", 12), ("15 yd", 13.716)],
)
def test_a_length_is_read_in_any_unit(typed, metres):
    scene = Scene()
    scene.do("configure", move_limit_m=typed)
    assert scene.state.battle.move_limit_m == pytest.approx(metres)


@pytest.mark.parametrize("typed", ["far", "12 stone", "30 ft", "21", "12 ft 6"])
def test_the_limit_keeps_its_bounds_and_nonsense_is_refused_on_its_box(typed):
    assert Scene().refusal("configure", move_limit_m=typed).field == "move_limit_m"


def test_three_feet_make_a_yard_where_the_cells_are_yards():
    scene = Scene(ruleset="gurps")
    scene.do("configure", sight_range_m="30 ft")
    assert scene.state.battle.sight_range_m == pytest.approx(9.144)


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize(("diagonals", "furthest"), [("true", 4), ("equal", 6), ("alternating", 4)])
def test_thirty_feet_go_so_many_squares_aslant(diagonals, furthest, size):
    scene = five_foot(diagonals, size=size)
    assert scene.refusal("move", unit="Knight", col=furthest + 1, row=furthest + 1).code == "too-far"
    scene.do("move", unit="Knight", col=furthest, row=furthest)


def test_alternating_diagonals_cost_the_same_in_pieces_and_start_afresh_each_round():
    scene, spent = five_foot("alternating"), []
    for cell in (1, 2, 3):
        scene.do("move", unit="Knight", col=cell, row=cell)
        spent.append(scene["Knight"].spent_m)
    scene.do("end-turn", unit="Knight")
    scene.do("move", unit="Knight", col=4, row=4)
    assert [*spent, scene["Knight"].spent_m] == pytest.approx([1.5, 4.5, 6, 1.5])


@pytest.mark.parametrize(("diagonals", "metres"), [("equal", 7.5), ("alternating", 9)])
def test_the_ruler_counts_diagonals_as_a_move_does(diagonals, metres):
    state = five_foot(diagonals).state
    assert measure(state, "gm", Position(0, 0), Position(5, 3)).length_m == pytest.approx(metres)


@given(st.sampled_from(["equal", "alternating"]), st.booleans(), st.data())
def test_a_cell_in_reach_costs_what_the_move_there_does(diagonals, has_stepped, data):
    scene = sketch(
        """
        a . . ~ ~ . .
                 +-+
        . . ~ ~ .D. .
                 +=+
        . . . . . . .

        . . . # . . .
        """,
        diagonals=diagonals,
    )
    if has_stepped:
        scene.do("move", unit="a", col=1, row=1)
    costs = reach(scene.state, scene["a"], 6)
    cell = data.draw(st.sampled_from(sorted(costs.keys() - {scene["a"].position})))
    assert plan_route(scene.state, scene["a"], [cell], 6).cost_m == pytest.approx(costs[cell])


def test_only_the_gm_sets_a_speed_and_allows_a_dash():
    scene = five_foot("equal")
    assert scene.refusal("edit-sheet", BLUE, unit="Knight", speed_m=60).code == "gm-only"
    assert scene.refusal("dash", BLUE, unit="Knight").code == "no-dash"
    scene.do("allow-dash", dash="yes")
    scene.do("house-rules", initiative_dice="2d6")
    scene.do("dash", BLUE, unit="Knight")
    assert scene.refusal("dash", BLUE, unit="Knight").code == "dashed"
    scene.do("move", BLUE, unit="Knight", col=12, row=0)
    scene.do("end-turn", unit="Knight")
    assert scene.refusal("move", BLUE, unit="Knight", col=19, row=0).code == "too-far"
