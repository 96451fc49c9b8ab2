"""The rules of play in a house of several floors."""

import pytest

from skirmish.autopilot.trial import play_out
from skirmish.geometry.grid import Position
from skirmish.geometry.shapes import rectangle
from skirmish.rules.commands.moves import Move
from skirmish.rules.display import YARD_M
from skirmish.rules.engine.execution import preview
from skirmish.rules.records.plan import Building, Floor, Opening, Stairs, Wall, Zone
from skirmish.rules.words import in_english
from tests.autopilot.pilots import hunt
from tests.rulesets.gurps.fights import SWORD, Fight
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import BLUE, Scene

OUTLINE = rectangle(4, 2, 14, 10)
INN = (
    Building(id="inn", points=OUTLINE, roof_height_m=3),
    *(Floor(id=f"floor{level}", building="inn", level=level, points=OUTLINE) for level in (-1, 2, 3)),
    Opening(id="front", host="inn", edge=3, along=0.5625, state="closed"),
    Stairs(id="up", points=((6.5, 4.5),), to_level=2),
    Stairs(id="further", points=((6.5, 7.5), (8.5, 7.5)), level=2, to_level=3),
    Stairs(id="down", points=((11.5, 7.5),), to_level=-1, kind="trapdoor"),
    Wall(id="partition", points=((11, 2), (11, 10)), level=3),
    Opening(id="bedroom", host="partition", along=0.3125, state="closed"),
)


def inn(*records, **settings):
    return Scene(*INN, *records, cols=18, rows=12, **settings)


def test_a_move_upstairs_finds_the_stairs_is_logged_and_can_be_taken_back():
    scene = inn().add("a", "blue", 5, 4).start()
    scene.do("move", BLUE, unit="a", col=7, row=4, level=2)
    assert (scene["a"].spent_m, scene.log()[-1]) == (5, "a goes up to: Upper floor 1")
    scene.do("move", BLUE, unit="a", col=8, row=4)
    assert scene["a"].level == 2
    scene.do("move", BLUE, unit="a", col=6, row=5, level=0)
    assert scene.log()[-1] == "a goes down to: Ground"
    scene.do("take-back", BLUE, unit="a")
    assert scene["a"].position == (8, 4, 2)


@pytest.mark.parametrize("level", [-2, 4])
def test_a_floor_that_is_not_there_is_refused(level):
    scene = inn().add("a", "blue", 5, 4, level=-1).start()
    assert scene.refusal("place", unit="a", col=6, row=6, level=level).code == "no-floor"
    assert scene.refusal("move", unit="a", col=6, row=6, via=f"5,5,{level}").code == "no-floor"
    assert scene.refusal("add-unit", name="b", side="blue", col=0, row=0, level=2).code == "no-floor"


@pytest.mark.parametrize(("level", "door", "col"), [(2, "bedroom", 10), (0, "bedroom", 10), (-1, "front", 4)])
def test_a_door_is_not_used_from_another_level(level, door, col):
    row = {"bedroom": 4, "front": 5}[door]
    scene = inn().add("a", "blue", col, row, level=level).start()
    assert scene.refusal("use-door", BLUE, unit="a", door=door, deed="open").code == "no-door"
    scene.do("place", unit="a", col=col, row=row, level=scene.state.host_of(scene.state.thing(door)).level)
    scene.do("use-door", BLUE, unit="a", door=door, deed="open")


def test_a_zone_holds_on_its_own_level():
    scene = inn(Zone(id="zone", side="blue", points=OUTLINE, level=2)).add("a", "blue", 1, 1)
    assert scene.refusal("move", BLUE, unit="a", col=8, row=5).code == "outside-zone"
    scene.do("move", BLUE, unit="a", col=8, row=5, level=2)


def test_an_ogre_squeezes_upstairs_and_a_giant_cannot():
    scene = inn().add("a", "blue", 6, 4, size=2).start()
    lines = preview(scene.state, BLUE, Move(unit=scene["a"].id, col=6, row=4, level=2)).lines
    assert list(map(in_english, lines[1:])) == ["to: Upper floor 1", "squeezing, at double cost"]
    scene.do("move", BLUE, unit="a", col=6, row=4, level=2)
    assert scene["a"].spent_m == 6
    scene.do("edit-unit", unit="a", size=3)
    assert scene.refusal("move", BLUE, unit="a", col=6, row=4, level=0).code == "too-large"


def test_a_large_unit_whose_floor_is_deleted_lands_where_it_fits():
    scene = inn().add("a", "blue", 8, 4, size=2, level=3).add("b", "blue", 9, 5, level=2)
    scene.do("edit-things", things="inn", storeys=2)
    assert (scene["a"].level, len(scene.state.occupants)) == (2, 5)


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("lair", [(13, 8, 3), (5, 3, -1)])
def test_the_autopilot_finds_an_enemy_upstairs_or_in_the_cellar(size, lair):
    col, row, level = lair
    assert hunt(inn().add("a", "blue", 1, 5, size=size).add("n", "red", col, row, level=level).start(), rounds=20)


@pytest.mark.parametrize("size", [1, 2])
def test_a_forecast_is_fought_out_across_floors(size):
    fight = Fight(*INN, cols=20, rows=16).fighter("a", "blue", 2, 6, SWORD, size=size)
    fight.fighter("n", "red", 13, 9, level=3)
    assert play_out(fight.state, fight.dice).winner == "blue"
    scene = Skirmish(*INN, cols=18, rows=12).squad("a", "blue", 1, 5).squad("n", "red", 13, 8, level=3)
    scene.do("edit-unit", unit="a", size=size)
    assert play_out(scene.state, scene.dice).winner


def test_stairs_cost_a_gurps_fighter_no_more_than_his_whole_move():
    fight = Fight(*INN, cols=20, rows=16)
    foot, top = fight.state.thing("further").ends(fight.state.battle.grid)
    fight.fighter("a", "blue", foot.col, foot.row, level=2, move=3).start()
    fight.do("move", unit="a", **top._asdict())
    assert fight["a"].spent_m == pytest.approx(3 * YARD_M)


def test_a_gurps_fighter_climbs_out_of_an_upper_window_with_his_whole_move():
    fight = Fight(cols=20, rows=16)
    (x, inside), (_x, outside) = (fight.state.battle.grid.centre(Position(6, row)) for row in (6, 8))
    wall = inside + (outside - inside) / 4
    fight.do("draw-building", points=f"1,1 12,1 12,{wall} 1,{wall}", storeys=2)
    fight.do("add-window", points=f"{x + 0.2},{wall}", level=2)
    fight.fighter("a", "blue", 6, 6, level=2, move=5).start()
    fight.do("move", unit="a", col=6, row=7, level=0)
    assert fight["a"].spent_m == pytest.approx(5 * YARD_M)
