from dataclasses import replace

import pytest

from skirmish.geometry.shapes import rectangle
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.pictures import SetPicture
from skirmish.rules.engine.execution import execute
from skirmish.rules.records.battle import Picture
from skirmish.rules.records.plan import Zone
from tests.support.scenes import Scene

INN = Picture(file="inn.webp", width_m=30, height_m=20)


def after_upload(scene, aspect):
    return execute(scene.state, THE_GM, SetPicture(file="new.webp", aspect=aspect), scene.dice).state.battle.picture


@pytest.mark.parametrize(("aspect", "size"), [(3, (30, 10)), (0.5, (10, 20))])
def test_a_new_picture_is_as_large_as_fits_the_map(aspect, size):
    picture = after_upload(Scene(), aspect)
    assert (picture.width_m, picture.height_m) == size


def test_a_picture_of_the_same_shape_keeps_the_alignment_of_the_one_it_replaces():
    aligned = replace(INN, x_m=-2, width_m=60, height_m=40)
    assert after_upload(Scene(picture=aligned), 1.5) == replace(aligned, file="new.webp")


def test_two_marks_end_up_their_distance_apart_with_the_first_on_a_corner():
    scene = Scene(picture=INN)
    scene.do("align-picture", points="4.2,3.9 7.2,7.9", distance_m="10 m")
    picture = scene.state.battle.picture
    assert (picture.width_m, picture.height_m) == pytest.approx((60, 40))
    assert (picture.x_m + 2 * 4.2, picture.y_m + 2 * 3.9) == pytest.approx((4, 4))
    assert (scene.state.battle.cols, scene.state.battle.rows) == (30, 20)


def test_fitting_the_map_to_the_picture_takes_the_zones_along():
    scene = Scene(Zone(id="east", side="red", points=rectangle(26, 0, 30, 20)), picture=INN)
    scene.do("align-picture", points="10,10 20,10", distance_m=5, fit_map=1)
    assert (scene.state.battle.cols, scene.state.battle.rows) == (15, 10)
    assert scene.state.battle.picture == replace(INN, width_m=15, height_m=10)
    assert scene.only(Zone).points == rectangle(13, 0, 15, 10)


@pytest.mark.parametrize(
    ("verb", "fields", "cause"),
    [
        ("align-picture", {"points": "", "distance_m": 5}, "mark two different points"),
        ("align-picture", {"points": "3,3 3,3", "distance_m": 5}, "mark two different points"),
        ("align-picture", {"points": "3,3 4,3", "distance_m": 20, "fit_map": 1}, "500 cells a side"),
        ("align-picture", {"points": "3,3 4,3", "distance_m": 2000}, "from 1 m to 5000 m"),
        ("place-picture", {"x_m": 31}, "off the map"),
        ("set-picture", {"file": "theirs.webp", "aspect": 1}, "no command called"),
    ],
)
def test_refusals(verb, fields, cause):
    assert cause in str(Scene(picture=INN).refusal(verb, **fields))


def test_a_picture_is_nudged_by_numbers_and_removed():
    scene = Scene(picture=INN)
    scene.do("place-picture", x_m="-0,5")
    assert scene.state.battle.picture == replace(INN, x_m=-0.5)
    scene.do("remove-picture")
    assert scene.refusal("remove-picture").code == "no-picture"
