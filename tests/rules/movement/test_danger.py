"""The danger overlay."""

import pytest

from skirmish.geometry.grid import Position
from skirmish.rules.records.plan import Light, Wall
from skirmish.rules.words import in_english
from tests.rulesets.gurps.fights import PISTOL, Fight
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import BLUE, Scene

SCREEN = Wall(id="screen", points=((10, 8), (10, 20)))


def danger(scene, name="Ours"):
    return scene.choices(BLUE).danger(scene[name].id)


def lines(scene, col, row):
    stop = Position(col, row)
    return [in_english(each) for each in scene.choices(BLUE).danger(scene["Ours"].id, stop).lines(stop)]


def facing(*records, firearm="musket", **settings):
    scene = Skirmish(*records, **settings).squad("Ours", "blue", 5, 3).squad("Theirs", "red", 28, 3, firearm=firearm)
    return scene.start()


def test_cells_are_shaded_by_what_an_enemy_could_do_there():
    found = danger(facing(SCREEN))
    assert Position(5, 3) in found.shot_at - found.charged
    assert Position(12, 3) in found.charged
    assert Position(11, 3) not in found.charged
    assert Position(9, 14) not in found.seen | found.shot_at | found.charged


def test_a_closed_sheet_is_feared_whatever_is_on_it():
    assert not danger(facing(firearm="none")).shot_at
    closed = [facing(firearm=each, sheets_open=False) for each in ("none", "musket")]
    assert danger(closed[0]).shot_at == danger(closed[1]).shot_at != set()
    assert lines(closed[0], 12, 3) == ["could be charged by Theirs", "could be shot by Theirs"]


def test_the_odds_are_those_of_the_attack_itself():
    scene = facing()
    assert lines(scene, 12, 3) == ["could be charged by Theirs (37%)", "could be shot by Theirs (20%)"]
    scene.do("move", BLUE, unit="Ours", col=12, row=3)
    scene.end("Ours")
    shot = scene.do("shoot", unit="Theirs", target="Ours").events[0]
    assert shot.rolls[0].percent == 20


def test_gurps_odds_allow_for_range_and_the_dodge():
    fight = Fight(sheets_open=True).fighter("Ours", "blue", 5, 4, dx=14).fighter("Theirs", "red", 15, 4, PISTOL).start()
    assert lines(fight, 5, 4) == ["could be shot by Theirs (32%)"]


def test_freeform_goes_by_saved_attacks():
    scene = Scene(sheets_open=True).add("Ours", "blue", 5, 3, defence=16).add("Theirs", "red", 28, 3)
    scene.do("save-attack", unit="Theirs", attack="Bow", to_hit="+5", damage="1d6", range_m=20)
    scene.start()
    assert lines(scene, 5, 3) == ["could be seen by Theirs"]
    assert lines(scene, 9, 3) == ["could be shot by Theirs (50%)"]


def test_the_dark_hides_a_unit_unless_it_carries_a_light():
    scene = facing(Light(id="theirs", points=((28.5, 4.5),)), Light(id="lamp", points=((5.5, 15.5),)), light="dark")
    seen = danger(scene).seen
    assert (Position(5, 3) in seen, Position(5, 14) in seen) == (False, True)
    scene.do("edit-unit", unit="Ours", light_m=2)
    assert Position(5, 3) in danger(scene).seen


def test_an_enemy_lost_from_sight_still_watches_from_his_marker():
    scene = facing(SCREEN)
    scene.do("move", BLUE, unit="Ours", col=9, row=12)
    assert lines(scene, 9, 11) == ["no known danger"]
    assert lines(scene, 9, 8 - 1) == ["could be seen by Theirs (as last seen)"]


@pytest.mark.parametrize("secret", ["enemy", "wall"])
def test_it_does_not_change_with_what_the_side_does_not_know(secret):
    def shaded(*, has_secret):
        """A watcher at the far end of a hall, whose middle is dark and unexplored."""
        walls = [Wall(id="pillar", points=((15, 6), (15, 16)))] * (has_secret and secret == "wall")
        lamps = Light(id="theirs", points=((28.5, 3.5),)), Light(id="ours", points=((4.5, 8.5),))
        scene = Skirmish(*walls, *lamps, light="dark", unexplored=True)
        scene.squad("Ours", "blue", 5, 3).squad("Theirs", "red", 28, 3, firearm="musket")
        if has_secret and secret == "enemy":
            scene.squad("Lurker", "red", 16, 12)
        found = danger(scene.start())
        return found.seen, found.shot_at, found.charged, lines(scene, 4, 12)

    assert shaded(has_secret=True) == shaded(has_secret=False)
    assert Position(4, 12) in shaded(has_secret=True)[1]
