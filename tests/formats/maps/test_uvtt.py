import base64
import math

import pytest

from skirmish.formats.inspection import inspect
from skirmish.geometry.grid import Position
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Opening, Wall
from tests.formats.maps.files import (
    as_file,
    camps,
    can_walk_through,
    cottage,
    every,
    imported,
    line,
    picture,
    portal,
    route,
    uvtt,
)


def test_inspect_gives_the_figures_in_the_files_own_squares():
    assert inspect(as_file(cottage())) == {
        "format": "uvtt",
        "size_cells": [8, 6],
        "walls": 6,
        "wall_length_cells": 14,
        "doors": 1,
        "windows": 1,
        "buildings": 0,
        "object_segments": 0,
        "lights": 0,
        "has_picture": True,
        "warnings": [],
    }


def test_the_way_into_the_cottage_is_by_its_door():
    state, _ = imported(cottage(), square_m=1)
    door = next(each for each in every(state, Opening) if each.kind == "door")
    assert door.state == "closed"
    assert [step.doors for step in route(state, (3.5, 0.5), (3.5, 1.5)).steps if step.doors] == [(door.id,)]


@pytest.mark.parametrize(
    ("fields", "answers", "kind"),
    [({}, {}, "window"), ({}, {"clear_portals": "door"}, "door"), ({"software": "Arkenforge"}, {}, "door")],
)
def test_a_portal_that_is_not_closed_is_a_window_or_an_open_door(fields, answers, kind):
    state, _ = imported(cottage(**fields), **answers)
    assert [each.kind for each in every(state, Opening) if each.state == "open"] == [kind]


@pytest.mark.parametrize(
    "frame",
    [
        portal((3, 4), (4, 4)),
        portal((4, 4), (3, 4), closed=False),
        portal((2.95, 4), (4.05, 4), closed=False),
        portal((2.9, 4.1), (4.1, 4.1), closed=False),
    ],
)
def test_a_frame_over_a_door_is_one_door(frame):
    document = cottage(portals=[frame, portal((3, 4), (4, 4))])
    state, warnings = imported(document, square_m=1)
    (door,) = every(state, Opening)
    assert (door.kind, door.state, "left out" in warnings) == ("door", "closed", False)
    assert route(state, (3.5, 4.5), (3.5, 3.5)).steps[0].doors == (door.id,)
    assert [inspect(as_file(document))[each] for each in ("doors", "windows")] == [1, 0]


def test_a_door_in_a_long_window_leaves_the_rest_of_the_window():
    state, _ = imported(uvtt(portals=[portal((1, 3), (6, 3), closed=False), portal((3, 3), (4, 3))]), square_m=1)
    assert sorted((each.kind, each.width_m) for each in every(state, Opening)) == [("door", 1), *[("window", 2)] * 2]


def test_a_portal_is_placed_by_its_bounds_and_is_closed_unless_it_says_otherwise():
    portals = [{"bounds": line((3, 4), (4, 4)), "position": {"x": 70, "y": 70}}, {"position": {"x": 1, "y": 1}}]
    state, warnings = imported(cottage(portals=portals), square_m=1)
    (door,) = every(state, Opening)
    assert (state.span_of(door), door.state) == (((3, 4), (4, 4)), "closed")
    assert "1 door or window" in warnings


def test_a_cropped_export_is_shifted_by_its_origin_and_clipped():
    document = uvtt([(0, 22), (14, 22), (14, 40)], [(50, 50), (60, 50)], origin=(10, 20))
    state, warnings = imported(document | {"portals": [portal((50, 50), (51, 50))]}, square_m=2)
    assert [wall.points for wall in every(state, Wall)] == [((0, 4), (8, 4), (8, 12))]
    assert not every(state, Opening)
    assert "3 wall segments lie partly or wholly off the map" in warnings


def test_with_a_fractional_origin_walls_stay_on_both_the_picture_and_the_grid():
    state, _ = imported(cottage() | uvtt([(4, -1), (4, 1)], origin=(2.5, -1.25)), square_m=1)
    shown, wall = state.battle.picture, max(every(state, Wall), key=lambda each: math.dist(*each.points))
    assert wall.points == ((2, 1), (2, 3))
    assert (wall.points[0][0] - shown.x_m, wall.points[0][1] - shown.y_m) == (4 - 2.5, -1 + 1.25)
    assert (state.battle.cols, state.battle.rows) == (9, 7)


def test_a_file_with_only_object_outlines_has_them_as_its_walls():
    document = uvtt(objects_line_of_sight=[line((4, 0), (4, 6))])
    assert inspect(as_file(document))["wall_length_cells"] == 6
    assert route(imported(document, objects=False)[0], (1, 1), (11, 1)) is None


def test_a_pillar_is_closed_and_can_be_left_out():
    document = cottage(objects_line_of_sight=[line((2, 2), (3, 2), (3, 3), (2, 3), (2, 2.04))])
    rings = [wall for wall in every(imported(document)[0], Wall) if wall.points[0] == wall.points[-1]]
    assert [len(ring.points) for ring in rings] == [5]
    assert len(every(imported(document, objects=False)[0], Wall)) == 4


def test_only_the_size_is_needed_and_nulls_and_empty_lines_are_passed_over():
    bare = {"resolution": {"map_size": {"x": 5.0, "y": "4"}}}
    odd = {"line_of_sight": [[], line((1, 1)), line((2, 2), (2, 2))], "portals": None, "image": None, "lights": None}
    for document in (bare, bare | odd):
        state, _ = imported(document)
        assert (state.battle.cols, state.battle.rows, every(state, Wall)) == (5, 4, [])
        assert all(camps(state))


@pytest.mark.parametrize(
    ("image", "warning"),
    [
        ("", "holds no picture"),
        ("C:\\Maps\\inn at night.jpg", "only names its picture, “inn at night.jpg”"),
        ("maps/château.webp", "only names its picture, “château.webp”"),
        (base64.b64encode(picture(kind="PCX")).decode(), "was left out"),
    ],
)
def test_a_map_without_a_usable_picture_comes_in_with_a_note(image, warning):
    state, warnings = imported(cottage(image=image))
    assert state.battle.picture is None
    assert warning in warnings


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_picture_is_found_however_its_base64_is_dressed(kind):
    plain = base64.b64encode(data := picture(kind=kind)).decode()
    for image in (plain, plain.rstrip("="), f"data:image/png;base64,{plain}", base64.encodebytes(data).decode()):
        assert inspect(as_file(cottage(image=image)))["has_picture"]


def test_a_door_on_the_edge_gets_a_margin_that_is_no_way_round_the_walls():
    document = cottage() | uvtt([(4, 0), (4, 6)], portals=[portal((1, 6), (2, 6))])
    state, warnings = imported(document)
    assert "margin" in warnings
    assert can_walk_through(state, *every(state, Opening))
    assert (state.battle.picture.x_m, state.battle.picture.y_m) == (1.5, 1.5)
    assert route(state, (3, 3), (12, 3)) is None


def test_a_closet_between_cell_centres_gets_smaller_cells():
    closet = [(2.6, 2.4), (2.6, 1.6), (3.4, 1.6), (3.4, 2.4)]
    state, warnings = imported(uvtt(closet, portals=[portal(closet[0], closet[-1])]))
    assert state.battle.cell_m == 0.75
    assert "half a square" in warnings
    assert can_walk_through(state, *every(state, Opening))


def test_a_door_with_no_room_behind_it_on_any_grid_is_pointed_out():
    niche = [(2, 2), (2, 1.9), (3, 1.9), (3, 2)]
    state, warnings = imported(uvtt(niche, portals=[portal(niche[0], niche[-1])]), square_m=2)
    assert state.battle.cell_m == 2
    assert "1 door has no room to stand on one side, near column and row (2, 2)" in warnings


@pytest.mark.parametrize("rows", range(4, 9))
def test_forced_hexes_cover_the_map_and_give_no_way_round_its_walls(rows):
    state, _ = imported(uvtt([(4, 0), (4, rows)], size=(8, rows)), ruleset="gurps")
    width, height = state.battle.grid.size_m
    assert (state.battle.grid_kind, 12 <= width < 13, 0 <= height - rows * 1.5 < 0.8) == ("hex", True, True)
    assert route(state, (2, 2), (10, 2)) is None


def test_the_sides_start_inside_a_cave_and_not_in_the_rock_around_it():
    state, _ = imported(uvtt([(6, 6), (14, 6), (14, 14), (6, 14), (6, 6)], size=(20, 20)))
    inside = {Position(col, row) for col in range(6, 14) for row in range(6, 14)}
    assert all(camp and inside.issuperset(camp) for camp in camps(state))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (uvtt(size=(501, 10)), "limit is 500 a side"),
        (uvtt(size=(0, 10)), r"> 0.* resolution.map_size.x"),
        (uvtt([(index % 2, 1) for index in range(20_002)]), "limit of 20000 wall segments"),
        (uvtt([(1, 1), (1e300, 1)]), r"line_of_sight\[0\]\[1\].x"),
        (uvtt([(1, 1), (None, 1)]), r"got null"),
        ({"line_of_sight": []}, "missing required field resolution"),
        ({"name": "left-pad"}, "none of the kinds"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(document, cause):
    with pytest.raises(Refusal, match=cause):
        inspect(as_file(document))
