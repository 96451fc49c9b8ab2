"""Units that cover several cells. In a sketch, a letter marks the anchor."""

import pytest

from skirmish.autopilot.trial import play_out
from skirmish.geometry.grid import Position
from skirmish.geometry.shapes import rectangle
from skirmish.rules.movement.ruler import measure
from skirmish.rules.records.plan import Opening, Wall, Zone
from tests.autopilot.pilots import hunt
from tests.rulesets.gurps.fights import SWORD, Fight
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import BLUE, Scene
from tests.support.sketches import house, sketch

DOORWAY = """
    a . .D. . . .
         +
    . . .|. . . .
         +
    . . .|. . . n
"""
CORRIDOR = """
    a . . . . . . .
        - - - -
    . .|. . . .|. .
"""


def ogre(text, size=2, **settings):
    scene = sketch(text, start=False, **settings)
    scene.do("edit-unit", unit="a", size=size)
    return scene.start()


def cost(scene, col, row):
    before = scene["a"].spent_m
    scene.do("move", BLUE, unit="a", col=col, row=row)
    assert scene["a"].position[:2] == (col, row)
    return pytest.approx(scene["a"].spent_m - before)


@pytest.mark.parametrize(("grid_kind", "counts"), [("square", [1, 4, 9, 16]), ("hex", [1, 7, 19, 19])])
def test_the_cells_of_each_size_are_taken(grid_kind, counts):
    for size, count in enumerate(counts, 1):
        scene = Scene(grid_kind=grid_kind).add("a", "blue", 5, 5, size=size)
        assert len(scene.state.occupants) == count
        for col, row, _level in scene.state.occupants:
            assert scene.refusal("add-unit", name="n", side="red", col=col, row=row).code == "occupied"


def test_a_step_costs_what_its_dearest_cell_pays():
    assert cost(ogre("a . . .\n\n. . ~ ."), 2, 0) == 4


def test_it_squeezes_through_a_narrow_door_at_double_cost_and_opens_it():
    scene = ogre(DOORWAY)
    assert cost(scene, 3, 0) == 1 + 2 + 2 + 1
    assert scene.only(Opening).state == "open"


def test_a_wide_door_needs_no_squeezing_and_is_opened_once():
    wall = Wall(id="wall", points=((4, 0), (4, 2)))
    scene = Scene(wall, Opening(id="door", host="wall", width_m=2, state="closed"), cols=8, rows=2)
    scene.add("a", "blue", 0, 0, size=2).start()
    assert "shut door" in str(scene.refusal("place", unit="a", col=3, row=0))
    assert cost(scene, 5, 0) == 6
    assert cost(scene, 3, 0) == 2
    assert "doorway" in str(scene.refusal("use-door", unit="a", door="door", deed="close"))


def test_a_gap_two_cells_narrower_is_named_as_the_cause():
    refusal = ogre(DOORWAY.replace("n", "."), size=3).refusal("move", BLUE, unit="a", col=3, row=0)
    assert (refusal.code, str(refusal)) == ("too-large", "a is too large for the gaps on the way, even by squeezing.")


def test_it_may_stop_squeezed_in_a_corridor_but_not_against_a_wall():
    scene = ogre(CORRIDOR)
    assert scene.refusal("place", unit="a", col=3, row=0).code == "too-large"
    assert cost(scene, 3, 0) == 6
    assert scene.state.cells_of(scene["a"]) == ((3, 0, 0),)
    scene.do("take-back", BLUE, unit="a")
    assert len(scene.state.cells_of(scene["a"])) == 4

    scene = ogre("a . .|. .\n     +\n. . .|. .")
    assert scene.refusal("move", BLUE, unit="a", col=2, row=0).code == "too-large"
    assert set(scene.choices(BLUE).reach(scene["a"].id)) == {(0, 0, 0), (1, 0, 0)}


def test_an_enemy_in_the_way_of_any_cell_blocks_and_a_hidden_one_stops_it():
    scene = ogre("a . . . . . .\n\n. . . . n . .")
    assert "enemy" in str(scene.refusal("move", BLUE, unit="a", col=5, row=0))
    scene.do("edit-unit", unit="n", hidden=1)
    scene.do("move", BLUE, unit="a", col=5, row=0)
    assert scene["a"].position == (2, 0, 0)
    assert not scene["n"].hidden


def test_growing_shifts_a_unit_within_its_room_or_is_refused():
    scene = Scene(house("hut", 2, 2, 4, 4, 3), Opening(id="door", host="hut")).add("a", "blue", 3, 3)
    assert scene.do("edit-unit", unit="a", size=2).notice
    assert scene["a"].position == (2, 2, 0)
    assert scene.refusal("edit-unit", unit="a", size=3).code == "too-large"
    assert scene.refusal("add-unit", name="b", side="blue", col=29, row=0, size=2).code == "off-map"


def test_a_wall_drawn_through_it_or_another_grid_moves_it_to_where_it_fits():
    scene = Scene().add("a", "blue", 4, 0, size=2).add("b", "blue", 2, 0, size=2)
    scene.do("draw-wall", points="5,0 5,9")
    assert scene["a"].position != (4, 0, 0)
    assert len(scene.state.occupants) == 8
    scene.do("resize-map", grid_kind="hex")
    assert len(scene.state.occupants) == 14


def test_all_of_it_is_deployed_in_the_zone_and_it_steps_off_whom_it_did_not_see():
    scene = Scene(Zone(id="zone", side="blue", points=rectangle(0, 0, 4, 4)))
    scene.add("a", "blue", 0, 0, size=2).add("n", "red", 3, 3, hidden=1)
    assert scene.refusal("move", BLUE, unit="a", col=3, row=0).code == "outside-zone"
    scene.do("move", BLUE, unit="a", col=2, row=2)
    assert len(scene.start().state.occupants) == 5


def test_it_sees_and_is_seen_by_any_cell_and_leaves_a_marker_of_its_size():
    scene = sketch("a . .|. n\n     +\n. . .|. .\n\n. . . . .\n\n. . . . .", start=False)
    scene.do("place", unit="a", col=0, row=1)
    scene.do("place", unit="n", col=3, row=1)
    assert scene.start().seen_by("red") == ["n"]
    scene.do("edit-unit", unit="a", size=3)
    assert scene.seen_by("red") == scene.seen_by("blue") == ["a", "n"]
    scene.do("edit-unit", unit="a", size=2)
    scene.do("place", unit="a", col=0, row=0)
    assert [marker.size for marker in scene.view("red").markers] == [3]


def test_it_uses_a_door_and_escapes_by_any_cell():
    scene = ogre(". . . . .\n\n. a . . .\n\n. . .D. .\n\n. . . . .")
    scene.do("use-door", BLUE, unit="a", door=scene.only(Opening).id, deed="open")
    assert scene.refusal("escape", BLUE, unit="a").code == "not-at-edge"
    scene.do("move", BLUE, unit="a", col=1, row=2)
    scene.do("escape", BLUE, unit="a")


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
def test_two_large_units_close_in_until_they_touch(grid_kind):
    scene = Scene(grid_kind=grid_kind).add("a", "blue", 4, 6, size=3).add("n", "red", 14, 6, size=2).start()
    scene.do("close-in", BLUE, unit="a", target="n")
    assert scene.state.distance(scene["a"], scene["n"]) == pytest.approx(1)
    assert scene.refusal("close-in", BLUE, unit="a", target="n").code == "in-contact"


def test_the_ruler_measures_from_the_nearest_cell_of_a_body_in_sight():
    scene = Scene().add("n", "red", 2, 2, size=3, hidden=1)
    lengths = [measure(scene.state, each, Position(2, 2), Position(10, 2)).length_m for each in ("gm", "blue")]
    assert lengths == [6, 8]


def test_cover_is_had_only_along_every_line():
    for wall_to, has_cover in ((20, True), (5, False)):
        scene = Scene(Wall(id="fence", points=((9, 0), (9, wall_to)), height_m=1))
        scene.add("a", "blue", 2, 4).add("n", "red", 10, 4, size=3)
        assert scene.state.cover(scene["a"], scene["n"]) == has_cover


def test_the_autopilot_squeezes_through_a_door_to_find_the_enemy():
    assert hunt(ogre(DOORWAY), rounds=3)


def test_gurps_reach_is_from_the_nearest_hex():
    fight = Fight().fighter("Ogre", "blue", 4, 4, SWORD, size=2).fighter("Guard", "red", 7, 4).start()
    while fight.acting != ["Ogre"]:
        fight.end_turn()
    assert "1.8 m away" in str(fight.refusal("attack", unit="Ogre", target="Guard"))
    fight.do("place", unit="Guard", col=6, row=4)
    assert fight.foresee("attack", unit="Ogre", target="Guard")


def test_large_fighters_who_rush_at_each_other_meet_in_contact():
    fight = Fight().fighter("A", "blue", 3, 4, size=2, move=8).fighter("B", "red", 12, 4, size=2, move=8)
    fight.contest(meet_halfway=1).declare("A", "move", target="B", col=7, row=4)
    fight.declare("B", "move", target="A", col=8, row=4).roll(A=[1, 1, 2], B=[6, 6, 5])
    assert (fight["A"].col, fight["B"].col) == (6, 9)


def test_a_large_squad_is_one_token_that_a_hero_joins_and_leaves():
    scene = Skirmish().squad("Wagon", "blue", 4, 4)
    scene.do("edit-unit", unit="Wagon", size=3)
    scene.hero("Hero", "blue", 1, 1, joins="Wagon")
    assert scene.state.cells_of(scene["Hero"]) == scene.state.cells_of(scene["Wagon"])
    scene.do("leave", unit="Hero")
    assert len(scene.state.occupants) == 10


def test_a_forecast_is_fought_out_between_large_units():
    fight = Fight().fighter("Ogre", "blue", 4, 4, SWORD, size=2).fighter("Troll", "red", 16, 9, SWORD, size=3)
    assert play_out(fight.state, fight.dice).winner
    scene = Skirmish().squad("A", "blue", 2, 2).squad("B", "red", 22, 9)
    scene.do("edit-unit", unit="A", size=2)
    scene.do("edit-unit", unit="B", size=4)
    assert play_out(scene.state, scene.dice).winner
