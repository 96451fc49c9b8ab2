"""An inn, seen from above. Its upper floor and cellar have the same outline, and `s` are the stairs to both.

. +-------+ .
. | s     | .
. D       W .     The door is on the ground, and the window upstairs.
. +-------+ .
"""

from dataclasses import replace

import pytest
import shapely

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.layout import Flight
from skirmish.geometry.movement.paths import MoveAbilities, MoveConditions
from skirmish.geometry.shapes import rectangle
from skirmish.rules.movement.blockers import why_no_way
from skirmish.rules.records.plan import Building, Floor, Ladder, Opening, Prop, Stairs, Terrain, Wall
from skirmish.rules.words import in_english
from tests.support.scenes import Scene

OUTLINE = rectangle(4, 4, 10, 9)
INN = {
    each.id: each
    for each in (
        Building(id="inn", points=OUTLINE, roof_height_m=3),
        Floor(id="upstairs", building="inn", points=OUTLINE, level=2),
        Floor(id="cellar", building="inn", points=OUTLINE, level=-1, height_m=2.5),
        Opening(id="door", host="inn", edge=3, along=0.5, state="open"),
        Opening(id="window", host="upstairs", edge=1, along=0.5, kind="window", state="open"),
        Stairs(id="up", points=((5.5, 4.5), (7.5, 4.5)), to_level=2),
        Stairs(id="down", points=((4.5, 4.5),), to_level=-1, kind="trapdoor"),
    )
}
AT_THE_WINDOW, BELOW_THE_WINDOW, STREET = Position(9, 6, 2), Position(10, 6), Position(16, 6)


def scene(*more, without=(), **settings):
    things = {**INN, **{each.id: each for each in more}}
    return Scene(*(each for each in things.values() if each.id not in without), cell_m=1, **settings)


def inn(*more, **options):
    return scene(*more, **options).state


def cost_m(state, start, goal, **abilities):
    conditions = MoveConditions(state.closed, state.shut - state.closed, abilities=MoveAbilities(**abilities))
    route = state.field.paths.route(start, [goal], conditions, 100)
    return route and pytest.approx(route.cost_m)


def sees(state, a, b):
    return bool(state.field.sight.seen_from(a, [b], state.shut))


def test_each_level_of_a_cell_lies_at_its_height():
    field = inn().field
    levels = field.levels_at(Position(5, 5))
    assert levels == [-1, GROUND, 2, ROOF]
    assert [field.obstacles.elevation_m(Position(5, 5, level)) for level in levels] == [-2.5, 0, 3, 6]
    assert field.levels_at(STREET) == [GROUND]


def test_stairs_cost_their_run_and_their_height_and_not_everyone_climbs():
    state = inn()
    assert cost_m(state, Position(4, 4, -1), Position(7, 4, 2)) == 2.5 + 1 + 2 + 3
    assert cost_m(state, Position(5, 4), Position(7, 4, 2), climbs=False) is None


def test_the_ends_of_stairs_touch_and_see_each_other_and_floors_hide_the_rest():
    state, foot, top = inn(), Position(5, 4), Position(7, 4, 2)
    assert state.field.touches(foot, top, state.shut)
    assert sees(state, foot, top)
    assert sees(state, top, foot)
    assert sees(state, Position(4, 4), Position(4, 4, -1))
    assert not any(sees(state, Position(6, 6), Position(6, 6, level)) for level in (-1, 2, ROOF))
    assert not sees(state, Position(6, 4), top)


def test_a_musketeer_at_the_window_has_cover_from_the_street_and_gives_none():
    state = inn()
    assert sees(state, AT_THE_WINDOW, STREET)
    assert not sees(state, AT_THE_WINDOW, BELOW_THE_WINDOW)
    assert not sees(state, Position(5, 6, 2), STREET)
    assert state.field.sight.has_cover(AT_THE_WINDOW, STREET)
    assert not state.field.sight.has_cover(STREET, AT_THE_WINDOW)


def test_a_window_is_left_by_a_drop_and_entered_only_by_a_ladder():
    assert cost_m(inn(), AT_THE_WINDOW, BELOW_THE_WINDOW) == 1 + 3 + 3
    assert cost_m(inn(without=["up"]), BELOW_THE_WINDOW, AT_THE_WINDOW) is None
    assert cost_m(inn(replace(INN["inn"], roof_height_m=3.5), without=["up"]), AT_THE_WINDOW, STREET) is None


@pytest.mark.parametrize(
    "ladder",
    [
        Ladder(id="ladder", building="inn", points=((10.5, 6.5),)),
        Stairs(id="ladder", kind="ladder", points=((10.5, 6.5),), to_level=2),
        Stairs(id="ladder", kind="ladder", points=((10.5, 6.5), (9.5, 6.5)), to_level=2),
    ],
)
def test_a_ladder_leads_in_at_a_window_unless_it_is_barred(ladder):
    assert cost_m(inn(ladder), BELOW_THE_WINDOW, AT_THE_WINDOW) == 1 + 3 + 3
    barred = inn(ladder, replace(INN["window"], state="barred"), without=["up"])
    assert cost_m(barred, BELOW_THE_WINDOW, AT_THE_WINDOW) is None


def test_a_touching_roof_leads_in_at_the_window_and_a_party_door_to_the_next_house():
    stable = Building(id="stable", points=rectangle(10, 4, 14, 9), roof_height_m=4)
    assert cost_m(inn(stable), Position(10, 6, ROOF), AT_THE_WINDOW) == 1 + 3
    loft = Floor(id="loft", building="stable", points=stable.points, level=2)
    door = replace(INN["window"], kind="door", state="closed")
    assert cost_m(inn(stable, loft, door), AT_THE_WINDOW, Position(10, 6, 2)) == 1 + 1
    assert cost_m(inn(stable, loft, door), Position(9, 6), Position(10, 6)) is None


def test_nobody_drops_from_a_shed_into_the_hall_next_door_over_their_doorway():
    shed = Building(id="shed", points=rectangle(14, 4, 17, 9), roof_height_m=2)
    hall = Building(id="hall", points=rectangle(17, 4, 22, 9), roof_height_m=5)
    field = inn(shed, hall, Opening(id="way", host="shed", edge=1, along=0.5)).field
    assert all(step.to.level == ROOF for step in field.steps.leaving(Position(16, 6, ROOF)))


def test_an_open_floor_is_the_only_place_on_top_of_its_house():
    state = inn(replace(INN["upstairs"], points=rectangle(4, 4, 8, 9), walled=False, roofed=False), without=["window"])
    assert [state.field.levels_at(Position(col, 6))[-1] for col in (7, 8)] == [2, ROOF]
    assert cost_m(state, Position(7, 6, 2), Position(8, 6, ROOF)) == 1


def test_walls_objects_and_terrain_count_on_their_own_level():
    state = inn(
        Wall(id="partition", points=((8, 4), (8, 9)), height_m=5),
        Prop(id="bed", points=((5.5, 6.5),), blocks=True, level=2),
        Terrain(id="flood", points=OUTLINE, kind="water", level=-1),
        Terrain(id="smoke", points=OUTLINE, kind="smoke"),
    )
    costs = [cost_m(state, Position(7, 6, level), Position(8, 6, level)) for level in (-1, GROUND, 2, ROOF)]
    assert costs == [2, None, 1, 1]
    assert [state.field.steps.can_stand(Position(5, 6, level)) for level in (GROUND, 2)] == [True, False]
    assert sees(state, Position(4, 4, 2), Position(9, 8, 2))


def test_the_earth_between_two_cellars_hides_one_from_the_other():
    house = Building(id="house", points=rectangle(12, 4, 16, 9))
    vault = Floor(id="vault", building="house", points=house.points, level=-1, walled=False)
    open_sided = replace(INN["cellar"], walled=False)
    assert not sees(inn(house, vault, open_sided), Position(9, 6, -1), Position(12, 6, -1))
    tunnelled = inn(house, replace(vault, points=rectangle(10, 4, 16, 9)), open_sided)
    assert sees(tunnelled, Position(9, 6, -1), Position(12, 6, -1))
    assert cost_m(tunnelled, Position(9, 6, -1), Position(12, 6, -1)) == 3


def test_nobody_sees_out_of_a_cellar_lower_than_his_eyes():
    state = inn(replace(INN["cellar"], height_m=1))
    assert not sees(state, Position(5, 6, -1), Position(2, 6))
    assert cost_m(state, Position(4, 4, -1), Position(4, 6, -1)) == 2


@pytest.mark.parametrize(
    ("start", "end", "fault"),
    [
        ((5, 5, 0), (5, 5, 2), None),
        ((5, 5, 0), (5, 5, 3), "no-floor"),
        ((5, 5, 0), (6, 5, 0), "same-level"),
        ((6, 6, 0), (6, 6, 2), "no-footing"),
        ((3, 5, 0), (4, 5, 2), "wall"),
        ((99, 5, 0), (4, 5, 2), "off-map"),
    ],
)
def test_stairs_that_cannot_be_used_say_why(start, end, fault):
    field = inn(Prop(id="bed", points=((6.5, 6.5),), blocks=True, level=2)).field
    found = field.fault_in(Flight(Position(*start), Position(*end)))
    assert (found and found[0]) == fault


@pytest.mark.parametrize(("lost", "found"), [(4, 2), (-3, -1)])
def test_whoever_loses_his_floor_comes_to_the_next_towards_the_ground(lost, found):
    assert inn().field.free_near(Position(6, 6, lost), ()) == Position(6, 6, found)


def lit(state, position, level):
    """The cells of a level whose centres are not shaded."""
    field, area = state.field, shapely.Polygon()
    for ring in field.visibility_polygons.ground_seen(position, state.shut, None, level):
        area ^= shapely.Polygon(ring)
    cells = (Position(col, row, level) for col in range(30) for row in range(20))
    return {cell for cell in cells if area.contains(shapely.Point(field.grid.centre(cell)))}


@pytest.mark.parametrize(
    ("position", "level"),
    [
        (AT_THE_WINDOW, GROUND),
        (AT_THE_WINDOW, 2),
        (Position(5, 6, -1), -1),
        (Position(9, 6, ROOF), GROUND),
        (Position(9, 6, ROOF), ROOF),
        (STREET, GROUND),
    ],
)
def test_the_shading_agrees_with_sight_on_a_floor_and_from_there_to_the_street(position, level):
    state = inn(
        replace(INN["window"], width_m=0.9),
        Building(id="shed", points=rectangle(18, 5, 21, 8), roof_height_m=2.3),
        Wall(id="partition", points=((7, 4), (7, 7.1)), level=2),
        Wall(id="rack", points=((7, 5.9), (7, 9)), level=-1),
    )
    field = state.field
    cells = [cell for col in range(30) for row in range(20) if field.steps.can_stand(cell := Position(col, row, level))]
    in_sight = field.sight.seen_from(position, cells, state.shut)
    assert len(in_sight) > 10
    assert len(lit(state, position, level) ^ in_sight) <= len(in_sight) / 25  # Some centres lie on its very edge.


def test_nothing_is_lit_through_a_floor():
    state, middle = inn(), Position(6, 6)
    assert not any(lit(state, middle.on(a), b) for a, b in [(-1, GROUND), (2, -1), (2, ROOF), (GROUND, 2), (ROOF, 2)])


def test_the_way_straight_upstairs_is_found_without_searching_the_town():
    state = inn(cols=200, rows=200)
    assert state.field.paths.nearest(Position(9, 8), frozenset([top := Position(9, 8, 2)]), MoveConditions(), 500, top)
    assert len(state.field.steps.chunks.found) <= 3


@pytest.mark.parametrize(
    ("start", "goal", "more", "without", "words"),
    [
        (STREET, AT_THE_WINDOW, [], ["up"], "No stairs or ladder that can be used lead there: Upper floor 1."),
        (AT_THE_WINDOW, Position(6, 6, -1), [], ["down"], "lead there: Cellar 1."),
        (Position(6, 6, -1), STREET, [], ["down"], "lead out of this cellar"),
        (AT_THE_WINDOW, STREET, [replace(INN["inn"], roof_height_m=4)], ["up"], "a drop of over 3 m"),
        (STREET, AT_THE_WINDOW, [Prop(id="bed", points=((7.5, 4.5),), blocks=True, level=2)], [], "an object"),
        (STREET, AT_THE_WINDOW, [Wall(id="wall", points=((9, 4), (9, 9)), level=2)], [], "walls block it"),
        (STREET, AT_THE_WINDOW, [replace(INN["door"], state="locked")], [], "A locked or barred door"),
        (AT_THE_WINDOW, Position(6, 6, ROOF), [], [], "lead there: Roof."),
    ],
)
def test_a_refused_move_between_floors_names_what_is_in_the_way(start, goal, more, without, words):
    battle = scene(*more, without=without).add("Anna", "blue", start.col, start.row, level=start.level).start()
    assert words in in_english(battle.refusal("move", unit="Anna", **goal._asdict()).reason)


def test_a_horse_is_told_that_it_cannot_take_the_stairs():
    battle, on_hooves = scene().add("Horse", "blue", 6, 6), MoveConditions(abilities=MoveAbilities(climbs=False))
    refusal = why_no_way(battle.state.field, battle["Horse"], Position(6, 6), AT_THE_WINDOW, on_hooves)
    assert in_english(refusal.reason) == "Horse cannot use the doors, stairs or ladders on the way."
