"""The list of what is in sight."""

import pytest

from skirmish.geometry.grid import Position
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import GM, Actor
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.words import in_english
from skirmish.web.presenters.sightings import sightings
from tests.support.scenes import Scene
from tests.support.sketches import unit


def seen_from(name, *records):
    state = Scene(*records).start().state
    return sightings(Perspective(state, GM), SeatActions(state, Actor("gm")), name)


@pytest.mark.parametrize(
    ("col", "row", "bearing", "distance_m"),
    [
        (9, 6, "east", 4.123),
        (8, 9, "south-east", 5),
        (5, 7, "south", 2),
        (2, 9, "south-west", 5),
        (1, 4, "west", 4.123),
        (2, 1, "north-west", 5),
        (5, 0, "north", 5),
        (8, 1, "north-east", 5),
    ],
)
def test_each_unit_has_a_distance_and_a_bearing(col, row, bearing, distance_m):
    (guard,) = seen_from("scout", unit("scout", "blue", 5, 5, 20), unit("guard", "red", col, row, 10))["units"]
    assert (in_english(guard.bearing), guard.distance_m) == (bearing, pytest.approx(distance_m, abs=0.001))


def test_the_acting_unit_is_shown_the_near_side_of_another_and_one_that_waits_is_shown_no_way():
    units = unit("scout", "blue", 2, 5, 20), unit("guard", "red", 9, 5, 10)
    assert seen_from("", *units)["units"][0].approach == Position(8, 5)
    assert seen_from("guard", *units)["units"][0].approach is None


def test_an_empty_map_lists_nothing():
    state = Scene().state
    assert sightings(Perspective(state, GM), SeatActions(state, Actor("gm")), "") == {}
