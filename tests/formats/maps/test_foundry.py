import pytest

from skirmish.formats.inspection import inspect
from skirmish.geometry.grid import Position
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Building, Floor, Opening, Terrain, Wall
from tests.formats.maps.files import as_file, can_walk_through, every, imported, ring, scene, wall

GRID = scene()["grid"]
# One room, with a door to the south and a window to the north.
ROOM = (
    wall((3, 1), (1, 1)),
    wall((1, 1), (1, 4)),
    wall((1, 4), (3, 4)),
    wall((3, 4), (4, 4), door=1),
    wall((4, 4), (6, 4)),
    wall((6, 4), (6, 1)),
    wall((6, 1), (4, 1)),
    wall((4, 1), (3, 1), sight=30),
)


def walls_of(document, **answers):
    state, _ = imported(document, **{"square_m": 1, **answers})
    return sorted(sorted(each.points) for each in every(state, Wall))


def level(name, bottom, top):
    return {"_id": name, "name": name, "elevation": {"bottom": bottom, "top": top}, "background": {"src": None}}


def test_inspect_gives_a_universal_vtt_maps_figures():
    figures = inspect(as_file(scene(*ROOM, *ring(7, 7, 8, 8, sight=10), lights=[{"x": 1}, {"hidden": True}])))
    assert "old inn.webp" in figures.pop("warnings")[0]
    assert figures == {
        "format": "foundry",
        "size_cells": [9, 12],
        "walls": 6,
        "wall_length_cells": 14,
        "doors": 1,
        "windows": 1,
        "buildings": 0,
        "object_segments": 4,
        "lights": 2,
        "has_picture": False,
    }


def test_the_room_comes_in_with_its_walls_joined_and_a_door_that_opens():
    state, _ = imported(scene(*ROOM))
    assert (state.battle.cell_m, sorted(len(each.points) for each in every(state, Wall))) == (1.5, [2, 2, 4, 4])
    assert can_walk_through(state, next(each for each in every(state, Opening) if each.kind == "door"))


@pytest.mark.parametrize(
    "fields",
    [
        {"grid": 100, "gridType": 1, "shiftX": 100, "shiftY": -200, "img": "a.png", "background": None},
        {"background": {"src": None, "offsetX": 100, "offsetY": -200}},
        {"shiftX": 100, "shiftY": -200, "background": None, "levels": [level("Level", 0, 20)]},
    ],
    ids=["9", "12", "14"],
)
def test_each_version_shifts_its_picture_against_the_walls(fields):
    assert walls_of(scene(wall((2, 3), (5, 3)), **fields)) == [[(3, 1), (6, 1)]]


def test_a_shift_of_part_of_a_square_leaves_the_walls_on_the_grid():
    assert walls_of(scene(wall((2, 3), (5, 3)), background={"offsetX": -25})) == [[(2, 3), (5, 3)]]


@pytest.mark.parametrize(
    ("fields", "corner", "step"),
    [
        ({"padding": 0}, (0, 0), 100),
        ({"padding": None}, (300, 300), 100),
        ({"grid": GRID | {"type": 0}, "background": {"offsetX": 30}}, (270, 300), 100),
        ({"grid": GRID | {"type": 2}}, (300, 346), 100),
        ({"grid": GRID | {"type": 4}}, (260, 350), 100),
        ({"grid": 100, "gridType": 4}, (300, 300), 86.6025),
        (
            {"grid": GRID | {"type": 4}, "flags": {"core": {"legacyHex": 1}}, "_stats": {"coreVersion": "12.3"}},
            (230, 345),
            100,
        ),
    ],
)
def test_the_picture_starts_where_each_grid_pads_it_to(fields, corner, step):
    x, y = corner
    assert walls_of(scene({"c": [x + step, y + step, x + 2 * step, y + step]}, **fields)) == [[(1, 1), (2, 1)]]


@pytest.mark.parametrize(
    ("distance", "units", "cell_m", "is_doubted"),
    [(10, "Feet", 3, False), ("2", "m", 2, False), (1, "yd", 0.9144, False), (6, "mi", 1.5, True), (50, "m", 5, True)],
)
def test_a_square_has_the_scenes_size(distance, units, cell_m, is_doubted):
    state, warnings = imported(scene(grid=GRID | {"distance": distance, "units": units}))
    assert (state.battle.cell_m, "Check the size of a square" in warnings) == (cell_m, is_doubted)


@pytest.mark.parametrize(
    ("fields", "opening"),
    [
        ({"door": 1, "ds": 1}, ("door", "open")),
        ({"door": 1, "ds": 2, "sight": 0}, ("door", "locked")),
        ({"door": 2, "ds": 2}, ("door", "secret")),
        ({"door": 2, "ds": 1}, ("door", "open")),
        ({"sight": 30}, ("window", "open")),
        ({"sight": 0}, ("window", "barred")),
        ({"move": 1, "sight": None, "sense": 0}, ("window", "barred")),
        ({"ds": 1}, None),
    ],
)
def test_what_fills_a_gap_between_walls(fields, opening):
    filler = wall((3, 4), (4, 4), **fields)
    state, _ = imported(scene(wall((1, 4), (3, 4)), filler, filler, wall((4, 4), (6, 4))))
    assert [(each.kind, each.state) for each in every(state, Opening)] == ([opening] if opening else [])


@pytest.mark.parametrize(
    ("walls", "heights", "told"),
    [
        ([wall((1, 1), (3, 1), sight=0)], [1], "railings to low walls (1)"),
        ([wall((1, 1), (3, 1), sight=10)], [1.5], "terrain walls"),
        (ring(1, 1, 3, 3, sight=10), [3], "terrain walls to objects or low walls (4)"),
        ([wall((1, 1), (3, 1), dir=2)], [3], "one-way walls to two-way (1)"),
        ([wall((1, 1), (3, 1), move=0)], [], "Left out: walls that stop nobody (1)"),
        ([wall((1, 1), (3, 1), flags={"wall-height": {"top": 4, "bottom": None}})], [1.2], ""),
        ([wall((1, 1), (3, 1), flags={"wallHeight": {"wallHeightTop": "Infinity"}})], [3], ""),
        ([wall((1, 1), (3, 1), flags={"wall-height": {"bottom": 20, "top": 25}})], [1.5], ""),
        ([ROOM[1], wall((1, 1), (3, 1), flags={"wall-height": {"bottom": 10}})], [3], "above or below the floor (1)"),
        ([wall((-2, 1), (-1, 1))], [], "off the map"),
    ],
)
def test_other_walls_become_the_nearest_thing_and_are_listed(walls, heights, told):
    state, warnings = imported(scene(*walls))
    assert [each.height_m for each in every(state, Wall)] == heights
    assert told in warnings


def test_foliage_becomes_woods_and_the_rest_is_listed():
    state, warnings = imported(scene(*ring(1, 1, 3, 3, move=0, sight=10), tokens=[{}, {}], foreground="a", lights=[{}]))
    assert [each.kind for each in every(state, Terrain)] == ["woods"]
    assert "foreground pictures (1), tokens (2), lights that cannot be read (1)" in warnings


BY_ID = scene(
    *ring(1, 1, 4, 4, levels=["Attic"]),
    *ring(1, 1, 6, 4, levels=["Hall", "Vault"]),
    levels=[level("Hall", 0, 15), level("Attic", 15, 25), level("Vault", -10, 0), level("Roof", 25, None)],
)
BY_HEIGHT = scene(
    *ring(1, 1, 4, 4, flags={"wall-height": {"bottom": 15, "top": 24}}),
    *ring(1, 1, 6, 4, flags={"wall-height": {"bottom": -10, "top": 14}}),
    flags={"levels": {"sceneLevels": [["0", "14", ""], ["15", "24", "Attic"], [-10, -1], [25, "Infinity", "Roof"]]}},
)


@pytest.mark.parametrize("document", [BY_ID, BY_HEIGHT], ids=["version 14", "Levels module"])
def test_levels_become_floors_at_their_heights(document):
    state, _ = imported(document)
    assert [each.roof_height_m for each in every(state, Building)] == [4.5]
    floors = {each.level: (each.height_m, each.roofed) for each in every(state, Floor)}
    assert floors == {-1: (3, True), 2: (3, True), 3: (3, False)}
    assert [state.field.steps.can_stand(Position(5, 2, each)) for each in (-1, 0, 2, 3)] == [True, True, False, False]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (scene({"c": [1, 2, 3]}), r"walls\[0\].c"),
        (scene(width=None), "width"),
        (scene(grid=0), "grid"),
        ({"walls": list(ROOM)}, "missing required field width"),
        (scene(width=60_000), "limit is 500"),
        (scene(*[ROOM[0]] * 20_001), "20000 wall segments"),
        (scene(levels=[{}] * 31), "30 levels"),
    ],
)
def test_a_bad_scene_is_refused_with_its_cause(document, cause):
    with pytest.raises(Refusal, match=cause):
        inspect(as_file(document))
