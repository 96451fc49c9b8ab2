from dataclasses import replace

from skirmish.rules.engine.refusals import NotYours
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.validation import is_valid
from tests.support.scenes import BLUE, Scene
from tests.support.sketches import sketch


def moved(row="a .D. . b"):
    scene = sketch(row)
    scene.do("move", BLUE, unit="a", col=2, row=0)
    return scene


def test_a_take_back_restores_the_place_the_movement_and_the_doors():
    scene = sketch("a .D. . b")
    before = scene.state
    scene.do("move", BLUE, unit="a", col=3, row=0)
    scene.do("take-back", BLUE, unit="a")
    assert scene.state.changes_since(before) == []


def test_only_the_last_move_can_be_taken_back():
    scene = moved()
    scene.do("move", BLUE, unit="a", col=3, row=0)
    scene.do("take-back", BLUE, unit="a")
    assert (scene["a"].col, scene.refusal("take-back", BLUE, unit="a").code) == (2, "no-move")


def test_it_is_refused_once_the_move_has_shown_something():
    assert moved("a .D. . x").refusal("take-back", BLUE, unit="a").code == "learned"


def test_it_is_refused_once_dice_have_been_rolled():
    scene = moved()
    scene.do("roll-initiative", BLUE, unit="b")
    assert scene.refusal("take-back", BLUE, unit="a").code == "dice-rolled"


def test_it_is_refused_once_the_unit_has_changed_or_its_cell_is_taken():
    hurt, crowded = moved(), moved()
    hurt.do("adjust-hp", unit="a", by=-1)
    crowded.do("place", unit="b", col=0, row=0)
    assert [scene.refusal("take-back", BLUE, unit="a").code for scene in (hurt, crowded)] == ["changed", "occupied"]


def test_it_belongs_to_the_player_who_moved_and_to_that_turn():
    scene = moved()
    assert isinstance(scene.refusal("take-back", replace(BLUE, seat="another"), unit="a"), NotYours)
    scene.do("end-turn", BLUE, unit="a")
    assert (scene.refusal("take-back", BLUE, unit="a").code, scene.state.all(LastMove)) == ("no-move", {})


def test_what_the_gm_does_with_a_hidden_unit_does_not_spoil_it():
    scene = moved("a . . . . .").add("x", "red", 5, 0, hidden="yes")
    scene.do("move", unit="x", col=4, row=0)
    scene.do("roll-initiative", unit="x")
    scene.do("take-back", BLUE, unit="a")
    assert scene["a"].col == 0


def test_a_side_that_is_removed_leaves_neither_its_last_move_nor_its_knowledge():
    scene = moved("a . . . n")
    scene.do("edit-unit", unit="a", side="red")
    scene.do("remove-side", side="blue")
    scene.do("remove-unit", unit="n")
    assert not scene.state.all(LastMove)
    assert all(is_valid(record, scene.state) and record.id != "blue" for record in scene.state)


def test_a_secret_condition_neither_stops_a_take_back_nor_is_lost_by_it():
    scene = Scene().add("a", "blue", 1, 1).add("z", "red", 20, 1).start()
    scene.do("move", BLUE, unit="a", col=3, row=1)
    scene.do("add-condition", units="a", kind="cursed", secret="yes")
    scene.do("take-back", BLUE, unit="a")
    assert (scene["a"].col, [each["kind"] for each in scene["a"].sheet["named_conditions"]]) == (1, ["cursed"])
    scene.do("move", BLUE, unit="a", col=3, row=1)
    scene.do("add-condition", units="a", kind="prone")
    assert scene.refusal("take-back", BLUE, unit="a").code == "changed"
