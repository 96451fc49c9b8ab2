"""The plan as it is cut down to explored ground."""

import numpy as np
import pytest
import shapely

from skirmish.geometry.cutting import stretches_in
from skirmish.geometry.grid import ROOF
from skirmish.geometry.rooms import tidied
from skirmish.geometry.shapes import rectangle, turned
from skirmish.rules.records.explored import Explored
from skirmish.rules.records.plan import Building, Floor, Label, Wall
from skirmish.rules.visibility.perspective import Perspective
from tests.support.scenes import Scene
from tests.support.sketches import house


@pytest.mark.parametrize("corner", [(5, 5), (8, 5), (2, 5)], ids=["square", "obtuse", "acute"])
def test_a_wall_that_runs_on_past_a_corner_looks_like_one_that_ends_there(corner):
    room = shapely.Polygon([(0, 0), (5, 0), corner, (0, 5)])
    ((stretch,),) = stretches_in([((0, 0), (5, 0))], [room])
    assert stretches_in([((12.3, 0), (-4, 0)), ((2, 0), (2, -3))], [room]) == [[stretch], []]


def test_a_house_is_known_in_pieces_until_all_its_outline_is():
    cellar = Floor(id="cellar", building="inn", level=-1, points=rectangle(4, 4, 14, 10))
    scene = Scene(house("inn", 4, 4, 14, 10, 3), cellar, unexplored=True)
    assert scene.view("blue").plan.walls == ()
    scene.do("reveal-ground", points="5,5", radius_m=1)
    plan = scene.view("blue").plan
    assert [wall.points for wall in plan.walls if wall.points[0][1] == wall.points[1][1]] == [((4, 4), (6, 4))]
    assert (plan.buildings, plan.floors, len(plan.fragments)) == ((), (), 1)
    scene.do("reveal-room", points="5,5")
    plan = scene.view("blue").plan
    assert ([each.name for each in plan.buildings], plan.walls, plan.fragments, plan.levels) == (
        ["inn"],
        (),
        (),
        [0, 1],
    )


def test_a_change_recuts_only_what_is_near_it_and_equals_a_fresh_cut():
    walls = [Wall(id=f"wall{x}", points=((x, 0), (x, 20))) for x in (3, 25)]
    scene = Scene(*walls, Label(id="sign", points=((26.5, 9.5),), text="Mind"), unexplored=True)
    scene.do("reveal-ground", points="3,3", radius_m=2)
    view = scene.view("blue")
    (far,) = view.plan.walls
    for verb, fields in (
        ("reveal-ground", {"points": "25,9", "radius_m": 3}),
        ("shift-things", {"things": "wall25", "dx": 1, "dy": 0}),
        ("delete-things", {"things": "sign"}),
        ("forget-ground", {"points": "25,9", "radius_m": 5}),
    ):
        scene.do(verb, **fields)
        before, view = view.plan, view.after(scene.state)
        assert before != view.plan == scene.view("blue").plan
        assert any(each is far for each in view.plan.walls)


def test_a_wall_that_two_things_give_is_known_once_and_for_as_long_as_either_does():
    scene = Scene(*(Wall(id=name, points=((3, 0), (3, 20))) for name in ("one", "other")), unexplored=True)
    scene.do("reveal-ground", points="3,3", radius_m=2)
    view = scene.view("blue")
    counts = [len(view.plan.walls)]
    for name in ("one", "other"):
        scene.do("delete-things", things=name)
        counts.append(len((view := view.after(scene.state)).plan.walls))
    assert counts == [1, 1, 0]


@pytest.mark.parametrize("removed", ["low", "tall"])
def test_like_pieces_of_houses_of_different_heights_are_told_apart(removed):
    scene = Scene(house("low", 4, 4, 14, 10, 3), house("tall", 4, 4, 14, 10, 9), unexplored=True)
    scene.do("reveal-ground", points="8,7", radius_m=1)
    assert len((view := scene.view("blue")).plan.fragments) == 2
    scene.do("delete-things", things=removed)
    assert view.after(scene.state).plan == scene.view("blue").plan


@pytest.mark.parametrize("cell_m", [1, 1.524])
def test_a_block_with_no_wall_in_it_has_the_very_points_that_tidying_would_give(cell_m):
    """Or its points would tell whether an unseen wall runs near."""
    rooms, dice = Scene(cell_m=cell_m).state.field.rooms, np.random.default_rng(0)
    areas = rooms.areas(dice.random(rooms.floor(0).shape) < 0.6, 0).values()
    assert [each.wkt for each in areas] == [tidied(each).wkt for each in areas] != []


@pytest.mark.parametrize("degrees", [17, 33, 61])
def test_a_piece_of_a_slanting_roof_has_no_hair_along_the_wall_of_an_explored_room(degrees):
    corners = tuple(turned(each, (10, 10), degrees) for each in rectangle(6.3, 6.1, 14.2, 12.7))
    state = Scene(Building(id="inn", points=corners), unexplored=True).state
    roof = state.field.rooms.floor(ROOF)
    room = roof & (np.arange(roof.shape[1]) < 10)
    state = state.having(Explored.blank("blue", ROOF).with_cells(roof), Explored.blank("blue", 0).with_cells(room))
    (piece,) = (each for each in Perspective(state, "blue").plan.fragments if each.level == ROOF)
    assert min(x for x, _y in piece.points) > 9
