"""Light on the map: it shows what the rules call lit, and gives nothing else away."""

import pytest
import shapely

from skirmish.geometry.grid import Position
from skirmish.rules.actor import THE_GM
from skirmish.rules.records.plan import Light, Opening
from skirmish.rules.visibility.darkness import known_brightness
from skirmish.rules.visibility.known_state import KnownState
from skirmish.web.presenters.layers import shared_layers
from skirmish.web.rendering.frames import Frame
from tests.support.scenes import Scene


def yard(light="dark", door="closed", **settings):
    """A wall runs down the map with a door in it. Blue stands to the west, and red to the east."""
    scene = Scene(light=light, **settings).add("a", "blue", 5, 10).add("x", "red", 25, 3)
    scene.do("draw-wall", points=f"15,0 15,{scene.state.battle.grid.size_m[1]}")
    scene.do("add-door", points="15,10.5", state=door)
    return scene.start()


def page(scene, viewpoint):
    return Frame(shared_layers("battle", scene.view(viewpoint))).snapshot


def lit_area(scene, viewpoint, level=0):
    pools = [each for each in scene.view(viewpoint).light.pools if each.kind == "light" and each.level == level]
    return shapely.union_all([shapely.Polygon(ring).buffer(0) for pool in pools for ring in pool.rings])


@pytest.mark.parametrize("light", ["day", "dusk", "dark"])
@pytest.mark.parametrize("viewpoint", ["blue", "spectators"])
def test_a_torch_that_lights_nothing_seen_changes_no_byte(light, viewpoint):
    scene = yard(light)
    before = page(scene, viewpoint), page(scene, "gm")
    scene.do("add-light", points="16.5,10.5")
    scene.do("edit-unit", unit="x", light_m=6)
    assert page(scene, viewpoint) == before[0]
    assert page(scene, "gm") != before[1]


def test_light_through_a_door_shows_its_pool_and_not_its_source():
    scene = yard()
    scene.do("add-light", points="17.5,12.5")
    scene.do("edit-things", things=scene.only(Opening).id, state="open")
    light = scene.view("blue").light
    (pool,) = (each for each in light.pools if each.kind == "light")
    assert (pool.glow, light.lights) == (None, ())
    assert lit_area(scene, "blue").covers(shapely.Point(13.5, 9.5))
    assert not lit_area(scene, "blue").covers(shapely.Point(17.5, 12.5))
    assert scene.only(Light).id not in page(scene, "blue")


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
def test_pools_cover_the_cells_that_the_rules_call_lit(grid_kind):
    scene = yard(door="open", grid_kind=grid_kind)
    scene.do("add-light", points="17.2,11.7")
    scene.do("edit-unit", unit="a", light_m=2)
    area, grid = lit_area(scene, "gm"), scene.state.battle.grid
    cells = [Position(col, row) for col in range(30) for row in range(20)]
    found = {cell: shapely.Point(grid.centre(cell)) for cell in cells}
    clear_of_the_edge = [cell for cell, centre in found.items() if area.boundary.distance(centre) > 0.06]
    lit = {cell for cell in clear_of_the_edge if scene.state.lighting.at(cell) != "dark"}
    assert len(lit) > 100
    assert {cell for cell in clear_of_the_edge if area.covers(found[cell])} == lit


def test_a_light_that_is_out_shows_only_to_one_who_can_make_it_out():
    scene = yard()
    scene.do("add-light", points="10.5,10.5", lit="")
    assert scene.view("blue").light.lights == ()
    scene.do("edit-unit", unit="a", dark_sight_m=8)
    assert scene.view("blue").light.lights == (scene.only(Light),)
    assert {pool.kind for pool in scene.view("blue").light.pools} == {"sight", "grey"}


def test_a_light_upstairs_stays_on_its_floor():
    scene = Scene(light="dark").add("a", "blue", 2, 2)
    scene.do("draw-building", points="10,5 20,5 20,15 10,15", storeys=2)
    scene.do("add-light", points="15.5,10.5", level=2)
    assert lit_area(scene, "gm", 2).covers(shapely.Point(12, 10))
    assert lit_area(scene, "gm", 0).is_empty
    assert lit_area(scene, "blue", 2).is_empty


def test_the_shared_view_is_not_outlined_by_where_an_unseen_unit_stands():
    def watched(col):
        scene = Scene(light="dark").add("a", "blue", col, 2).add("x", "red", 28, 18)
        scene.do("edit-unit", unit="a", dark_sight_m=5)
        scene.do("draw-wall", points="12,8 18,8")
        scene.do("add-light", points="22.5,10.5", bright_m=3)
        return scene.start().view("spectators").light.pools

    assert watched(16) == watched(26) != ()


def test_the_gm_hands_a_unit_a_light_by_its_kind():
    scene = yard()
    offered = scene.choices(THE_GM).rare_unit_actions(scene["a"].id, [])
    (action,) = (each for each in offered if [field.name for field in each.fields] == ["light_m"])
    assert (action.fields[0].input.widget, action.fields[0].value) == ("choice", "4")
    for option, radius_m in zip(action.fields[0].options, (1.5, 4, 6, 0), strict=True):
        scene.do(action.verb, **dict(action.fixed), light_m=option.value)
        assert scene["a"].light_m == radius_m


def test_a_step_that_shows_no_more_of_a_light_leaves_its_pool_as_it_was():
    scene = yard()
    scene.do("add-light", points="8.5,10.5")
    (before,) = (each for each in scene.view("blue").light.pools if each.kind == "light")
    scene.do("place", unit="a", col=4, row=12)
    (after,) = (each for each in scene.view("blue").light.pools if each.kind == "light")
    assert after is before


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
def test_a_pool_holds_every_lit_cell_that_any_of_a_side_has_a_line_to(grid_kind):
    """Each of three sees another wedge of it through the door, and a fourth adds nothing."""
    scene = yard(door="open", grid_kind=grid_kind)
    scene.add("b", "blue", 12, 7).add("c", "blue", 12, 13).add("d", "blue", 4, 10)
    scene.do("add-light", points="21.5,10.5", kind="lantern")
    area, known = lit_area(scene, "blue"), KnownState(scene.state, "blue")
    cells = [Position(col, row) for col in range(16, 30) for row in range(20)]
    centres = {cell: shapely.Point(known.field.grid.centre(cell)) for cell in cells}
    clear_of_the_edge = [cell for cell, centre in centres.items() if area.boundary.distance(centre) > 0.06]
    lit = {cell for cell, light in known_brightness(known, clear_of_the_edge).items() if light != "dark"}
    assert {cell.row for cell in lit} >= {5, 10, 15}
    assert {cell for cell in clear_of_the_edge if area.covers(centres[cell])} == lit
