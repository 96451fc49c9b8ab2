import pytest

from skirmish.formats.maps.kinds import read_map
from skirmish.rules import limits
from skirmish.rules.records.plan import Light, Terrain
from tests.formats.maps.files import cottage, every, imported, ring, scene, uvtt


def lamp(x, y, reach=4, **fields):
    return {"position": {"x": x, "y": y}, "range": reach, **fields}


def light(x, y, config=None, **fields):
    """A Foundry light, in squares from the corner of a `scene`'s picture."""
    return {"x": 300 + 100 * x, "y": 300 + 100 * y, "config": {"bright": 10, "dim": 20, **(config or {})}, **fields}


def tower(*walls, **fields):
    heights = {"cellar": -10, "ground": 0, "loft": 10}
    levels = [{"_id": name, "name": name, "elevation": {"bottom": at, "top": at + 10}} for name, at in heights.items()]
    return scene(*ring(1, 1, 8, 8), *walls, levels=levels, **fields)


def lights_of(state):
    return sorted((each.level, each.points[0], each.bright_m, each.dim_m, each.lit) for each in every(state, Light))


def test_a_universal_vtt_light_is_shifted_by_the_origin_and_bright_for_half_its_range():
    lamps = [lamp(5, 4), lamp(6, 4, 1000, intensity=0), lamp(1, 1), lamp(5, 5, 0), "torch"]
    state, warnings = imported(uvtt(origin=(2, 1), lights=lamps), square_m=2)
    assert lights_of(state) == [(0, (6, 6), 4, 8, True), (0, (8, 6), 200, 200, False)]
    assert "lights off the picture (1), lights with no radius (1), lights that cannot be read (1)" in warnings
    assert (state.battle.light, state.battle.unexplored) == ("day", False)


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"environment": {"baked_lighting": True}}, "lighting painted in"),
        ({"lights": [lamp(2, 2, color="ff4DD569", shadows=False)]}, "do not (1), coloured lights to plain (1)"),
        (
            {"objects_line_of_sight": uvtt([(1.5, 1.5), (3, 1.5), (2, 3), (1.5, 1.5)])["line_of_sight"]},
            "inside objects",
        ),
        ({"lights": [lamp(2, 2, intensity=0)]}, "No light burns"),
    ],
)
def test_what_a_light_loses_is_told(fields, told):
    assert told not in imported(cottage(lights=[lamp(2, 2)]), light="dark")[1]
    assert told in imported(cottage(**{"lights": [lamp(2, 2)], **fields}), light="dark")[1]


def test_past_the_limit_the_faintest_are_left_out(monkeypatch):
    monkeypatch.setattr(limits, "LIGHTS", 2)
    state, warnings = imported(uvtt(lights=[lamp(1, 1, 1), lamp(2, 2, 9, intensity=0), lamp(3, 3, 2), lamp(4, 4, 3)]))
    assert (sorted(each.dim_m for each in every(state, Light)), "at most 2 lights" in warnings) == ([3, 4.5], True)


def test_a_foundry_light_loses_the_padding_and_has_its_radii_in_the_scenes_units():
    lights = [
        light(1, 2, {"angle": 90}),
        light(2, 2, {"dim": 0}, hidden=True),
        {"x": 600, "y": 500, "bright": 0, "dim": 5},
        light(4, 2, {"negative": True}),
        light(5, 2, {"luminosity": -0.5}),
        light(-1, 2),
    ]
    state, warnings = imported(scene(lights=lights))
    assert lights_of(state) == [(0, (1.5, 3), 3, 6, True), (0, (3, 3), 3, 3, False), (0, (4.5, 3), 0, 1.5, True)]
    assert "cones of light to circles (1)" in warnings
    assert "sources of darkness (2), lights off the picture (1)" in warnings


def test_each_light_goes_to_one_floor():
    lights = [
        light(2, 2),
        light(3, 2, levels=["cellar"]),
        light(4, 2, elevation=15, levels=["ground", "loft"]),
        light(5, 2, flags={"levels": {"rangeBottom": 10}}),
        light(5, 11, levels=["loft"]),
    ]
    state, warnings = imported(tower(lights=lights), square_m=1)
    assert [each[:2] for each in lights_of(state)] == [(-1, (3, 2)), (0, (2, 2)), (2, (4, 2)), (2, (5, 2))]
    assert "lights outside their floor (1)" in warnings


@pytest.mark.parametrize(("sides", "wells"), [(4, [2]), (3, [])])
def test_a_stairwell_railed_all_round_cannot_be_walked_on(sides, wells):
    state, _ = imported(tower(*ring(3, 3, 5, 5, sight=0, levels=["loft"])[:sides]))
    assert [each.level for each in every(state, Terrain)] == wells


@pytest.mark.parametrize(
    ("fields", "suggested"),
    [
        ({}, "day"),
        ({"darkness": 0.5}, "dusk"),
        ({"darkness": 1, "globalLight": True}, "dusk"),
        ({"environment": {"darknessLevel": 0.8, "globalLight": {"enabled": False}}}, "dark"),
        ({"environment": {"darknessLevel": 1, "globalLight": {"enabled": True, "darkness": {"max": 0.7}}}}, "dark"),
    ],
)
def test_a_scenes_darkness_is_only_suggested(fields, suggested):
    source = read_map(scene(**fields))
    assert (source.suggestions["light"], source.defaults.light) == (suggested, "day")
