"""Winning by holding a place, getting someone out, or lasting."""

import pytest

from skirmish.rules.actor import THE_GM
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.plan import Building, Wall
from skirmish.rules.words import in_english
from tests.support.scenes import BLUE, Scene

SCREEN = Wall(id="screen", points=((15, 0), (15, 20)))


def aiming(*records, **aim):
    scene = Scene(*records).add("Ann", "blue", 0, 5).add("Bob", "blue", 12, 5).add("Orc", "red", 25, 5)
    scene.do("add-aim", side="blue", **aim)
    return scene.start()


def holding(*records, **aim):
    return aiming(*records, kind="hold", name="Well", col=13, row=5, radius_m=3, rounds=2, **aim)


def next_round(scene):
    number = scene.state.turn.round
    while scene.state.turn.round == number:
        scene.do("end-turn", unit=scene.acting[0])
    return scene.only(BattleAim).counted


def offered(scene):
    return [in_english(note) for action in scene.choices(THE_GM).general_actions() for note in action.notes]


def test_a_place_held_for_its_rounds_wins_the_battle():
    scene = holding()
    assert (next_round(scene), offered(scene)) == (1, [])
    assert next_round(scene) == 2
    assert offered(scene) == ["An aim is met. Blue: hold for 2 rounds: Well"]
    scene.do("finish")
    assert scene.state.turn.winner == "blue"


@pytest.mark.parametrize(("unit", "col"), [("Orc", 14), ("Bob", 5)], ids=["contested", "left"])
def test_the_count_starts_again_when_the_place_is_not_held(unit, col):
    scene = holding()
    next_round(scene)
    scene.do("place", unit=unit, col=col, row=5)
    assert next_round(scene) == 0


def test_neither_an_enemy_behind_a_wall_nor_a_hidden_one_contests_a_place():
    scene = holding(SCREEN).add("Spy", "red", 13, 6, hidden=1)
    scene.do("place", unit="Orc", col=15, row=5)
    assert next_round(scene) == 1


def test_the_enemy_learns_the_count_only_while_he_sees_a_holder():
    seen, unseen = holding(), holding(SCREEN)
    for scene in (seen, unseen):
        next_round(scene)
        next_round(scene)
    assert [(each.counted, each.is_met) for each in seen.view("red").aims] == [(2, True)]
    assert [(each.counted, each.is_met) for each in unseen.view("red").aims] == [(None, False)]
    assert not any("aim" in line for line in unseen.log("red"))


def test_a_secret_aim_is_its_sides_and_the_gms_alone():
    scene = holding(secret=1)
    assert [len(scene.view(each).aims) for each in ("gm", "blue", "red", "spectators")] == [1, 1, 0, 0]


def test_only_the_one_named_meets_an_aim_by_escaping():
    scene = aiming(kind="escape", who="Bob")
    scene.do("escape", BLUE, unit="Ann")
    assert not scene.only(BattleAim).is_met
    scene.do("move", BLUE, unit="Bob", col=12, row=0)
    scene.do("escape", BLUE, unit="Bob")
    scene.do("finish")
    assert scene.state.turn.winner == "blue"


def test_an_unseen_unit_is_not_named_by_its_aim():
    assert in_english(aiming(SCREEN, kind="escape", who="Bob").view("red").aims[0].words) == "get out: Someone"


def test_lasting_counts_the_rounds_in_which_anyone_is_left_standing():
    scene = aiming(kind="last", rounds=2)
    assert next_round(scene) == 1
    for name in ("Ann", "Bob"):
        scene.do("adjust-hp", unit=name, by=-99)
    assert next_round(scene) == 1


def test_an_aim_goes_with_its_unit_and_is_not_set_twice():
    scene = aiming(kind="escape", who="Bob")
    assert scene.refusal("add-aim", side="blue", kind="escape", who="Bob").code == "same-aim"
    assert scene.refusal("add-aim", side="blue", kind="escape", who="Orc").code == "enemy"
    assert scene.refusal("add-aim", side="blue", kind="hold").code == "no-place"
    scene.do("remove-unit", unit="Bob")
    assert not scene.state.all(BattleAim)


@pytest.mark.parametrize(("verb", "fields"), [("remove-unit", {}), ("edit-unit", {"side": "red"})])
def test_an_aim_goes_with_its_unit_and_the_side_is_told(verb, fields):
    scene = aiming(kind="escape", who="Ann")
    scene.do(verb, unit="Ann", **fields)
    assert not scene.state.all(BattleAim)
    assert "No longer an aim. Blue: get out: Ann" in scene.log("blue")


def test_an_escape_that_the_gm_puts_right_no_longer_meets_the_aim():
    scene = aiming(kind="escape", who="Ann")
    scene.do("edit-unit", unit="Ann", fate="escaped")
    assert scene.only(BattleAim).is_met
    scene.do("edit-unit", unit="Ann", fate="")
    assert not scene.only(BattleAim).is_met


def test_aims_and_orders_go_with_the_floor_that_they_name():
    scene = Scene().add("Orc", "red", 25, 5)
    scene.do("draw-building", points="2,2 8,2 8,8 2,8", cellars=1)
    scene.do("add-aim", side="blue", kind="hold", name="Vault", col=4, row=4, level=-1)
    scene.do("give-orders", to="Orc", kind="guard", col=4, row=4, level=-1)
    scene.do("delete-things", things=scene.only(Building).id)
    assert scene.state.all(BattleAim) == scene.state.all(Orders) == {}
    assert "Orc: the orders have lapsed, since their place is gone" in scene.log()
