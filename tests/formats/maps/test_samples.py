"""Real files from the programs themselves."""

import json

import pytest

from skirmish.formats.inspection import inspect
from skirmish.rules.records.plan import Opening
from tests.formats.maps.files import ON_FOOT, camps, can_walk_through, every, imported, standable, unmasked

UVTT = [
    "alchemist-rooms.dd2vtt",
    "azheim-meeting.dd2vtt",
    "headmasters-quarters.dd2vtt",
    "prismatic-ballroom.uvtt",
    "red-tower-base.dd2vtt",
    "sample-map-cropped.dd2vtt",
]
DUNGEON, TOWNS = "dungeon-1.2.4b.json", ["village-1.6.6.json", "city-trunwick.json"]


@pytest.fixture
def expected(samples):
    figures = json.loads((samples / "expected.json").read_text())
    return figures["uvtt"] | figures["watabou"]


def read(samples, name):
    return next(samples.glob(f"*/{name}")).read_bytes()


@pytest.mark.parametrize("name", UVTT)
def test_a_universal_vtt_file_has_the_expected_figures(samples, expected, name):
    figures, known = inspect(read(samples, name)), expected[name]
    assert figures["size_cells"] == known["map_size_cells"]
    assert figures["walls"] == known["wall_segments_touching_map"]
    assert known["wall_length_cells"][0] <= figures["wall_length_cells"] <= known["wall_length_cells"][1]
    assert figures["doors"] + figures["windows"] == known["portals_touching_map"]
    assert figures["windows"] == known["portals_open"]
    assert figures["has_picture"] == known["has_image"]


def test_the_dungeon_has_the_expected_figures(samples, expected):
    figures, known = inspect(read(samples, DUNGEON)), expected[DUNGEON]
    left, top, right, bottom = known["bounds"]
    assert figures["size_cells"] == [right - left, bottom - top]
    assert [figures[key] for key in ("doors", "notes", "title")] == [known[key] for key in ("doors", "notes", "title")]


@pytest.mark.parametrize("name", TOWNS)
def test_a_town_has_the_expected_figures(samples, expected, name):
    figures, known = inspect(read(samples, name)), expected[name]
    assert (figures["buildings_on_map"], figures["walls"]) == (known["buildings"], known["building_vertices"])


@pytest.mark.parametrize("grid", ["squares", "yard hexes"])
@pytest.mark.parametrize("name", [*UVTT, DUNGEON, *TOWNS])
def test_every_door_can_be_walked_through_and_the_sides_can_reach_each_other(samples, name, grid):
    answers = {"ruleset": "gurps"} if grid == "yard hexes" else {}
    state, _ = imported(read(samples, name), clear_portals="door", **answers)
    heroes, villains = camps(state)
    assert min(len(heroes), len(villains)) >= 4
    assert set(heroes).isdisjoint(villains)
    assert state.field.paths.route(heroes[0], villains[:1], ON_FOOT, 300)

    state = unmasked(state)
    assert [state.span_of(door) for door in every(state, Opening) if not can_walk_through(state, door)] == []


@pytest.mark.parametrize("grid", ["squares", "yard hexes"])
def test_all_the_dungeons_floor_can_be_reached_and_none_of_its_rock(samples, expected, grid):
    state = unmasked(imported(read(samples, DUNGEON), **({"ruleset": "gurps"} if grid == "yard hexes" else {}))[0])
    floor = standable(state)
    assert set(state.field.paths.reach(camps(state)[0][0], ON_FOOT, 10_000)) == floor
    if grid == "squares":
        corners_of_the_rotundas = 4 + 12
        assert len(floor) == expected[DUNGEON]["floor_cells"] - corners_of_the_rotundas
