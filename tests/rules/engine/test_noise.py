"""Who hears a noise, what they learn from it, and what guards do."""

import math

import pytest

from skirmish.geometry.grid import Position
from skirmish.geometry.sight.hearing import carries_m
from skirmish.rules.records.noises import Heard
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.plan import Opening, Wall
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.inn import inn
from tests.support.scenes import BLUE, Scene

SCREEN = Wall(id="screen", points=((15, 0), (15, 20)))
DOOR = Opening(id="door", host="screen", along=0.525, state="locked")


@pytest.mark.parametrize(
    ("hearer", "share"),
    [
        ((20, 14, 0), 1),
        ((7, 6, 0), 1),
        ((12, 6, 0), 1 / 2),
        ((12, 1, 0), 1 / 4),
        ((9, 6, 2), 1 / 4),
        ((12, 6, 3), 1 / 8),
        ((12, 6, -1), 1 / 4),
    ],
    ids=["in the open", "by an open door", "one wall", "two walls", "upstairs", "two floors up", "in the cellar"],
)
def test_each_wall_and_floor_halves_a_noise(hearer, share):
    state = inn().state
    source = Position(7 if hearer[0] == 7 else 12, 14)
    assert carries_m(state.field.sight, source, Position(*hearer), state.shut, 80) == 80 * share


def shot(shooter=(3, 3), **settings):
    """Blue fires at Green behind a wall, which Red is on the other side of."""
    scene = Skirmish(SCREEN, **{"noise": True, **settings})
    scene.do("add-side", name="Green")
    scene.squad("Muskets", "blue", *shooter, firearm="musket").squad("Far", "red", 25, 10)
    scene.squad("Mark", scene.state.sides[-1].id, 10, 10).start()
    scene.do("shoot", unit="Muskets", target="Mark")
    return scene


def test_those_who_hear_and_do_not_see_get_a_line_and_a_marker():
    scene = shot()
    assert "Heard, out of sight: a shot" in scene.log("red")
    assert [each.point for each in scene.view("red").noises] == [(3, 3)]
    assert "Heard by Far: a shot" in scene.log()
    seeing = scene.state.sides[-1].id
    assert not any("Heard" in line for line in scene.log(seeing) + scene.log("blue") + scene.log("spectators"))
    assert scene.view(seeing).noises == ()


def test_a_noise_tells_nothing_of_its_cell():
    one, other = shot((1, 1)), shot((4, 5))
    assert (one.view("red").noises, one.log("red")) == (other.view("red").noises, other.log("red"))


def test_without_the_setting_nothing_is_heard():
    scene = shot(noise=False)
    assert not scene.state.all(Heard)
    assert not any("Heard" in line for line in scene.log())


def test_a_marker_fades_after_two_more_rounds():
    scene = shot().finish_round().finish_round()
    assert scene.view("red").noises
    assert not scene.finish_round().view("red").noises


def forced(guard_col, **orders):
    scene = Scene(SCREEN, DOOR, Wall(id="inner", points=((18, 6), (18, 20))), noise=True)
    scene.add("Thief", "blue", 14, 10).add("Guard", "red", guard_col, 10)
    scene.do("give-orders", to="Guard", kind="guard", **orders)
    scene.do("explore")
    scene.do("use-door", BLUE, unit="Thief", door="door", deed="force")
    scene.answer("no")
    return scene


def test_a_forced_door_carries_a_quarter_as_far_through_two_walls():
    assert forced(21).view("red").noises
    assert not forced(22).view("red").noises


def test_a_guard_goes_to_look_and_then_back_to_his_post():
    scene, places = forced(20), []
    for row in (16, 10) * 4:
        scene.do("move", BLUE, unit="Thief", col=14, row=row)
        places.append(scene["Guard"].position)
    assert any(place.col < 18 for place in places)
    assert places[-1] == (20, 10, 0)
    assert not scene.view("red").noises


def patrolled(*party):
    scene = Scene(SCREEN, noise=True)
    for number, name in enumerate(party):
        scene.add(name, "blue", 2 + number, 0)
    scene.add("Guard", "red", 20, 0)
    scene.do("give-orders", to="Guard", kind="patrol", col=20, row=9)
    scene.do("explore")
    return scene


def test_a_patrol_walks_a_stretch_each_time_the_party_has_and_turns_at_its_stops():
    scene, rows = patrolled("Thief"), []
    for row in (4, 6, 11, 12, 18):
        outcome = scene.do("move", BLUE, unit="Thief", col=2, row=row)
        rows.append(scene["Guard"].row)
        assert outcome.notice is None
    assert rows == [0, 6, 6, 6, 0]
    assert not any("Guard" in line for line in scene.log("blue"))


def test_a_party_that_walks_one_by_one_gives_the_guards_no_more_time():
    scene = patrolled("Ann", "Bob", "Cid")
    for col, name in enumerate(("Ann", "Bob", "Cid"), start=2):
        scene.do("move", BLUE, unit=name, col=col, row=6)
    assert scene["Guard"].row == 6


def test_a_guard_who_comes_upon_the_party_stops_and_raises_the_alarm():
    scene = Scene(Wall(id="wall", points=((15, 0), (15, 12))), noise=True)
    scene.add("Thief", "blue", 10, 2).add("Guard", "red", 16, 2).add("Sleeper", "red", 29, 0)
    scene.do("give-orders", to="Guard", kind="patrol", col=16, row=19)
    scene.do("explore")
    for col in (2, 10, 2, 10):
        scene.do("move", BLUE, unit="Thief", col=col, row=2)
    assert scene.log("blue").count("Guard raises the alarm") == 1
    assert scene["Guard"].row < 19
    scene.do("start")
    assert not scene.state.out
    assert scene["Sleeper"].id not in scene.state.exploration.surprised


def test_those_who_stayed_out_of_a_fight_join_it_when_they_hear_it():
    scene = Skirmish(SCREEN, noise=True)
    scene.squad("Muskets", "blue", 3, 3, firearm="musket").squad("Near", "red", 10, 10).squad("Far", "red", 25, 10)
    scene.do("explore")
    scene.do("start", out="Far", surprised="")
    assert scene.state.out == {scene["Far"].id}
    scene.do("shoot", unit="Muskets", target="Near")
    assert not scene.state.out


def test_orders_go_with_their_unit_and_follow_a_change_of_grid():
    scene = patrolled("Thief")
    scene.do("resize-map", cols=15, rows=10, cell_m=2)
    assert [
        math.dist(each[:2], goal) for each, goal in zip(scene.only(Orders).places, [(10, 4), (10, 0)], strict=True)
    ] == [0, 0]
    scene.do("remove-unit", unit="Guard")
    assert not scene.state.all(Orders)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"to": "red", "kind": "patrol", "col": 20, "row": 5}, "not-a-unit"),
        ({"to": "Guard", "kind": "reach"}, "no-place"),
        ({"to": "Guard", "kind": "hold", "col": 99, "row": 0}, "off-map"),
        ({"to": "Guard", "kind": "guard", "target": "Thief"}, "bad-ward"),
        ({"to": "nobody", "kind": "flee"}, "unknown-unit"),
    ],
)
def test_orders_that_cannot_be_followed_are_refused(fields, code):
    assert patrolled("Thief").refusal("give-orders", **fields).code == code


def test_guards_walk_though_the_party_has_orders_of_its_own():
    scene = Scene(SCREEN).add("Ann", "blue", 2, 2).add("Guard", "red", 25, 2)
    scene.do("give-orders", to="Guard", kind="patrol", col=25, row=18)
    scene.do("give-orders", to="blue", kind="reach", col=10, row=10)
    scene.do("explore")
    scene.do("move", unit="Ann", col=2, row=9)
    assert scene["Guard"].row == 8
