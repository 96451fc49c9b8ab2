"""Finding the enemy, from no more than the side knows."""

import pytest

from skirmish.autopilot import search
from skirmish.rules.records.plan import Ladder, Wall
from tests.autopilot.pilots import choice, hunt, play_turn, simply
from tests.rulesets.gurps.fights import PISTOL, SWORD, Fight
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import Scene
from tests.support.sketches import house, sketch

SCREEN = Wall(id="screen", points=((20, 0), (20, 18)))


def test_a_freeform_unit_walks_up_to_the_enemy_and_does_no_more():
    scene = Scene().add("a", "blue", 2, 5).add("n", "red", 10, 5).start()
    assert play_turn(scene, "a") == ["move", "end-turn"]
    assert scene["a"].position == (9, 5, 0)
    assert play_turn(scene, "n") == ["end-turn"]


def test_those_with_no_hit_points_neither_move_nor_are_followed():
    scene = Scene().add("a", "blue", 8, 5).add("n", "red", 11, 5).add("o", "red", 1, 5).start()
    scene.do("edit-sheet", unit="n", hp=0)
    play_turn(scene, "a")
    assert scene["a"].position == (2, 5, 0)
    assert play_turn(scene, "n") == ["end-turn"]


@pytest.mark.parametrize("nearest_openings", [1, search.NEAREST_OPENINGS])
def test_it_searches_round_walls_and_through_closed_doors(nearest_openings, monkeypatch):
    monkeypatch.setattr(search, "NEAREST_OPENINGS", nearest_openings)
    scene = sketch("""
        a . .|. . .|. . .
             +     +
        . . .|. . .D. . .
             +     +-+-+D
        . . .|. . .|. . .
             +     +D+-+-
        . . . . . .|. .|n
                   +   +
        . . . . . .|. . .
    """)
    assert scene.seen_by("blue") == ["a"]
    assert hunt(scene, rounds=4)


def test_a_locked_door_keeps_simple_tactics_out_and_the_turns_still_pass():
    scene = sketch("""
        a . . .|. .
               +
        . . . .L. n
    """)
    assert not hunt(simply(scene), rounds=5)
    assert scene.state.turn.round == 6
    scene.do("set-tactics", side="blue", simple=0)
    assert hunt(scene, rounds=5)


def test_it_goes_first_to_where_the_enemy_was_last_seen():
    scene = Scene(SCREEN).add("n", "red", 18, 19).add("a", "blue", 12, 10).start()
    scene.do("move", unit="n", col=23, row=12)
    scene.do("end-turn", unit="n")
    (marker,) = scene.view("blue").markers
    move = choice(scene)
    assert (move.verb, move.col, move.row) == ("move", *marker.position[:2])


def test_it_goes_on_searching_when_nobody_is_at_the_marker():
    scene = Scene(SCREEN, house("shed", 24, 0, 30, 4, 3)).add("a", "blue", 2, 10).add("n", "red", 4, 2).start()
    scene.do("place", unit="n", col=22, row=1)
    assert scene.view("blue").markers
    assert hunt(scene, rounds=8)


def test_it_climbs_to_an_enemy_on_a_roof():
    ladder = Ladder(id="ladder", points=((20.5, 8.5),), building="inn")
    scene = Scene(house("inn", 10, 5, 20, 12, 5), ladder).add("a", "blue", 2, 8).add("n", "red", 11, 8, level=1)
    assert hunt(scene.start(), rounds=5)


def test_it_sets_off_towards_an_enemy_too_far_to_find_the_whole_way_to(monkeypatch):
    monkeypatch.setattr("skirmish.geometry.movement.paths.MAX_TRIED", 40)
    assert hunt(Scene(cols=60, rows=40).add("a", "blue", 1, 1).add("n", "red", 58, 28).start(), rounds=8)


def freeform():
    scene = Scene(SCREEN).add("a", "blue", 2, 5)
    return scene, lambda name, col, row, **more: scene.add(name, "red", col, row, **more)


def monastyr():
    scene = Skirmish(SCREEN, sheets_open=False).squad("a", "blue", 2, 5, firearm="pistol")
    return scene, lambda name, col, row, **more: scene.squad(name, "red", col, row, **more)


def gurps():
    scene = Fight(SCREEN, rows=26).fighter("a", "blue", 2, 5, SWORD, speed=9)
    return scene, lambda name, col, row, **more: scene.fighter(name, "red", col, row, PISTOL, **more)


def decision(setting, *enemies):
    """Blue's first, with the ids left out. Each enemy is a column, a row and anything more."""
    scene, add = setting()
    for number, (col, row, more) in enumerate(enemies):
        add(f"n{number}", col, row, **more)
    command = choice(scene.start(), {"blue"})
    names = {unit.id: unit.name for unit in scene.state.units.values()}
    return command.verb, {field: names.get(text, text) for field, text in command.as_form().items()}


@pytest.mark.parametrize("setting", [freeform, monastyr, gurps])
@pytest.mark.parametrize("enemy", [(12, 5, {}), (25, 3, {})], ids=["in sight", "out of sight"])
def test_a_hidden_unit_changes_nothing_even_in_the_way(setting, enemy):
    alone = decision(setting, enemy)
    for col, row in ((3, 5), (int(alone[1].get("col", 11)), int(alone[1].get("row", 5)))):
        assert decision(setting, enemy, (col, row, {"hidden": True})) == alone


@pytest.mark.parametrize("setting", [freeform, monastyr, gurps])
def test_it_makes_no_difference_where_an_unseen_enemy_stands(setting):
    first, *others = (decision(setting, (col, row, {})) for col, row in ((23, 1), (28, 8), (24, 14)))
    assert first[0] == "move"
    assert others == [first, first]
    assert decision(setting, (12, 1, {})) != first
