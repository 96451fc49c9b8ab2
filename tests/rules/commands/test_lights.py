"""Placing, editing and handling lights."""

import pytest

from skirmish.rules import limits
from skirmish.rules.records.plan import Building, Light
from skirmish.rules.validation import is_valid, is_within_limits
from skirmish.rules.words import in_english
from tests.support.scenes import BLUE, RED, Scene
from tests.support.sketches import sketch


def radii(scene):
    return scene.only(Light).bright_m, scene.only(Light).dim_m


def buttons(scene, name):
    actions = scene.choices(BLUE).unit_actions(scene[name].id)
    return [in_english(each.label) for each in actions if each.verb == "use-light"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, (4, 8)),
        ({"kind": "candle", "bright_m": "", "dim_m": ""}, (1.5, 3)),
        ({"kind": "candle", "bright_m": 5}, (5, 10)),
        ({"bright_m": 150}, (150, 200)),
        ({"dim_m": 3}, (1.5, 3)),
        ({"bright_m": 0, "dim_m": "7 m"}, (0, 7)),
    ],
)
def test_radii_that_are_left_out_come_from_the_kind_or_from_each_other(fields, expected):
    (scene := Scene()).do("add-light", points="3,3", **fields)

    assert radii(scene) == expected


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"bright_m": 5, "dim_m": 4}, "bad-field"),
        ({"bright_m": -1}, "bad-field"),
        ({"kind": "sun"}, "bad-field"),
        ({"points": "3,3 4,4"}, "bad-outline"),
        ({"points": "300,3"}, "off-map"),
        ({"level": 2}, "no-floor"),
    ],
)
def test_a_light_that_cannot_be_is_refused(fields, code):
    assert Scene().refusal("add-light", **{"points": "3,3", **fields}).code == code


def test_a_new_kind_brings_its_radii_unless_the_gm_has_set_others():
    scene = Scene(Light(id="light", points=((3, 3),)))

    scene.do("edit-things", things="light", kind="lantern", bright_m=4, dim_m=8)
    assert radii(scene) == (6, 12)
    scene.do("edit-things", things="light", bright_m=20)
    assert radii(scene) == (20, 40)
    scene.do("edit-things", things="light", kind="candle")
    assert radii(scene) == (20, 40)
    assert scene.refusal("edit-things", things="light", dim_m=5).code == "bad-field"
    assert scene.refusal("edit-things", things="light", kind="door").code == "bad-field"


def test_a_light_is_copied_moved_and_deleted_with_its_house():
    (scene := Scene()).do("draw-building", points="2,2 8,2 8,8 2,8", storeys=2)
    scene.do("add-light", points="3,3")
    house = scene.only(Building).id

    scene.do("copy-floor", thing=house)
    scene.do("shift-things", things=house, dx=10, dy=0)
    lights = scene.state.all(Light).values()
    assert sorted((each.level, each.points) for each in lights) == [(0, ((13, 3),)), (2, ((13, 3),))]
    scene.do("delete-things", things=house)
    assert not scene.state.all(Light)


def test_neither_a_command_nor_a_file_brings_too_many_lights_or_impossible_ones():
    scene = Scene(*(Light(id=f"light{number}", points=((3, 3),)) for number in range(limits.LIGHTS)))
    extra = Light(id="extra", points=((3, 3),), bright_m=9)

    assert scene.refusal("duplicate-things", things="light0", dx=1, dy=0).code == "limit"
    assert is_within_limits(scene.state)
    assert not is_within_limits(scene.state.having(extra))
    assert not is_valid(extra, scene.state)


def test_a_unit_puts_out_a_light_beside_it_but_not_one_behind_a_wall_or_further_off():
    places = {"beside": 0.5, "walled-off": 2.5, "far": 4.5}
    lights = [Light(id=name, points=((x, 0.5),)) for name, x in places.items()]
    scene = sketch(". a|. . . n", *lights, light="dark")

    assert buttons(scene, "a") == ["Put out: Torch"]
    refused = [scene.refusal("use-light", BLUE, unit="a", light=each, lit="no") for each in ("walled-off", "far", "x")]
    assert {(each.code, in_english(each.reason)) for each in refused} == {("no-light", "a is not beside such a light.")}
    assert scene.refusal("use-light", RED, unit="n", light="far", lit="no").code == "not-your-turn"
    scene.do("use-light", BLUE, unit="a", light="beside", lit="no")
    assert buttons(scene, "a") == ["Light: Torch"]
    assert scene.refusal("use-light", BLUE, unit="a", light="beside", lit="no").code == "light-state"
    assert "a puts out a light" in scene.log("blue")
    assert "a puts out a light" not in scene.log("red")


def test_a_unit_sees_to_its_own_light_while_exploring_and_has_no_button_for_it_by_day():
    scene = sketch("a . . . n", start=False)
    assert scene.refusal("use-light", BLUE, unit="a", lit="yes").code == "no-light"
    scene.do("edit-unit", unit="a", light_m=1)
    assert buttons(scene, "a") == []

    scene.do("configure", light="dark")
    scene.do("explore")
    assert buttons(scene, "a") == ["Put out your light"]
    scene.do("use-light", BLUE, unit="a", lit="no")
    assert scene.seen_by("red") == ["n"]
    assert [marker.name for marker in scene.view("red").markers] == ["a"]
