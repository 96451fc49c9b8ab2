"""Several files as the floors of one building."""

import pytest

from skirmish.formats.maps.file_set import FileSet
from skirmish.formats.maps.kinds import read_map
from skirmish.geometry.grid import Position
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Building, Floor, Opening, Wall
from tests.formats.maps.files import (
    ON_FOOT,
    camps,
    can_walk_through,
    cottage,
    crypt,
    every,
    imported,
    portal,
    route,
    uvtt,
)


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def file_set(**documents):
    return FileSet([(f"{name}.dd2vtt", read_map(document)) for name, document in documents.items()])


def stacked(levels=None, **documents):
    return imported(file_set(**documents), square_m=1, **({"levels": levels} if levels else {}))


def floor_on(state, level):
    """A picture of the cells that can be stood on."""
    grid, can_stand = state.battle.grid, state.field.steps.can_stand
    rows = ("".join(".#"[can_stand(Position(col, row, level))] for col in range(grid.cols)) for row in range(grid.rows))
    return " ".join(rows)


@pytest.mark.parametrize(
    ("names", "levels"),
    [
        ("inn_first floor|inn_cellar|inn_ground", (2, -1, 0)),
        ("Second Floor 26x29|Basement 16x24|First Floor 26x29|Attic 26x29", (2, -1, 0, 3)),
        ("keep-2F|keep-B2|keep-1F|keep-B1|keep-roof", (2, -2, 0, -1, 1)),
        ("dungeon_upstairs|dungeon", (2, 0)),
        ("TowerLevel10|TowerLevel9", (2, 0)),
        ("mill -1|mill 0|mill 1", (-1, 0, 2)),
        ("piętro|piwnica|parter", (2, -1, 0)),
        ("red|green|blue", (0, 2, 3)),
        ("cellar 1|cellar 2|cellar 3|cellar 4|hall", (-1, -2, -3, None, 0)),
    ],
)
def test_levels_are_guessed_from_names_or_else_by_order(names, levels):
    assert file_set(**dict.fromkeys(names.split("|"), cottage())).defaults.levels == levels


def test_each_floor_has_its_own_walls_doors_and_windows():
    state, warnings = stacked(ground=cottage(), upstairs=uvtt(box(1, 1, 4, 4), [(2, 1), (2, 3)]), cellar=cottage())
    assert floor_on(state, 0) == " ".join(["########"] * 6)
    assert floor_on(state, 2) == "........ .###.... .###.... .###.... ........ ........"
    assert floor_on(state, -1) == "........ .#####.. .#####.. .#####.. ........ ........"
    (house,) = every(state, Building)
    door, window = sorted((each for each in every(state, Opening) if each.host == house.id), key=lambda each: each.kind)
    assert (door.state, window.kind, can_walk_through(state, door)) == ("closed", "window", True)
    assert [each.points for each in every(state, Wall) if each.level != -1] == [((2, 1), (2, 3))]
    assert "No stairs" in warnings


def test_a_doorway_with_no_door_stays_open_and_a_yard_stays_outdoors():
    ground = uvtt([(4, 4), (5, 4), (5, 2), (2, 2), (2, 4), (3, 4)], box(0.8, 0.8, 7, 5.2))
    state, warnings = stacked(ground=ground, upstairs=uvtt(box(2, 2, 5, 4)))
    assert [sorted(each.points) for each in every(state, Building)] == [[(2, 2), (2, 4), (5, 2), (5, 4)]]
    assert route(state, (3.5, 4.5), (3.5, 3.5)).steps[-1].to == Position(3, 3)
    assert "1 gap" in warnings


@pytest.mark.parametrize(
    "upstairs",
    [
        uvtt([(1.004, 1), (6, 1), (6, 2)], [(6, 2.01), (3, 2), (3, 4), (1, 4), (1, 1.1)]),
        uvtt([(2, 1), (6, 1), (6, 2), (3, 2), (3, 4), (1, 4), (1, 1)]),
        uvtt(
            [(2, 1), (6, 1), (6, 2), (3, 2), (3, 4), (1, 4), (1, 1)], box(0, 0, 8, 6), portals=[portal((1, 1), (2, 1))]
        ),
    ],
    ids=["near misses", "a gap", "a wall round the picture"],
)
def test_nobody_stands_on_air_in_the_angle_of_a_floor(upstairs):
    state, _ = stacked(ground=cottage(), upstairs=upstairs)
    assert floor_on(state, 2) == "........ .#####.. .##..... .##..... ........ ........"


def test_a_passage_that_runs_off_the_picture_is_closed_at_its_edge():
    walls = [(2, 7), (2, 4), (1, 4), (1, 1), (6, 1), (6, 4), (3, 4), (3, 7)], [(0, 6), (2, 6)], [(3, 6), (5, 6)]
    state, _ = stacked(ground=cottage(), upstairs=uvtt(*walls))
    assert floor_on(state, 2) == "........ .#####.. .#####.. .#####.. ..#..... ..#....."


def test_the_sides_start_indoors_when_the_building_fills_the_map():
    hall = uvtt(box(0, 0, 8, 6), [(4, 0), (4, 4)])
    state, _ = stacked(ground=hall, upstairs=hall)
    ours, theirs = camps(state)
    assert state.field.paths.route(ours[0], theirs, ON_FOOT, 100)
    assert min(len(ours), len(theirs)) == 8


def test_a_floor_with_no_walls_covers_the_one_below():
    state, warnings = stacked(ground=cottage(), roof=uvtt())
    assert floor_on(state, 2) == "........ .#####.. .#####.. .#####.. ........ ........"
    assert (every(state, Floor)[0].roofed, "its outline is a guess" in warnings) == (False, True)


def test_with_no_walls_to_go_by_a_cellar_is_its_whole_picture_and_an_upper_floor_is_left_out():
    state, warnings = stacked(ground=uvtt(), upstairs=uvtt([(1, 1), (1, 1)], size=(4, 4)), cellar=uvtt())
    assert [each.level for each in every(state, Floor)] == [-1]
    assert floor_on(state, -1) == floor_on(state, 0) == " ".join(["########"] * 6)
    assert "Upper floor 1: No walls show where this floor is" in warnings


def test_a_cellar_in_two_parts_has_earth_between_them():
    state, _ = stacked(ground=cottage(), cellar=uvtt(box(1, 1, 3, 3), box(5, 1, 7, 3)))
    assert floor_on(state, -1) == "........ .##..##. .##..##. ........ ........ ........"


@pytest.mark.parametrize(
    "upstairs",
    [uvtt(box(0, 0, 3, 3), [(0, 1), (1, 1)], size=(3, 3)), uvtt(box(21, 1, 24, 4), size=(4, 5), origin=(20, 0))],
    ids=["cropped", "drawn alongside"],
)
def test_a_file_with_another_frame_is_lined_up_by_its_walls(upstairs):
    state, warnings = stacked(ground=uvtt(box(4, 2, 7, 5)), upstairs=upstairs)
    assert floor_on(state, 2) == "........ ........ ....###. ....###. ....###. ........"
    assert "lined up" in warnings


@pytest.mark.parametrize(
    ("levels", "documents", "cause"),
    [
        ((0, 0), (cottage(), cottage()), "same level: Ground"),
        ((0, 3), (cottage(), cottage()), "No floor is on this level: Upper floor 1"),
        ((None, 1), (cottage(), cottage()), "No floor is on this level: Ground"),
        ((0, 2), (cottage(), crypt()), "b.dd2vtt” must be imported alone"),
    ],
)
def test_what_cannot_be_stacked_is_refused_with_its_cause(levels, documents, cause):
    with pytest.raises(Refusal, match=cause):
        stacked(levels, **dict(zip("ab", documents, strict=True)))
