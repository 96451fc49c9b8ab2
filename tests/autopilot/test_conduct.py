"""Orders, aims and good sense on autopilot."""

import random
from dataclasses import replace
from itertools import islice

import pytest

from skirmish.autopilot.balance import Forces
from skirmish.autopilot.pilot import Pilot
from skirmish.autopilot.trial import course_of, play_out
from skirmish.rules.engine.chance import Chance
from skirmish.rules.records.noises import Heard
from skirmish.rules.records.plan import Light, Opening, Wall
from skirmish.rules.records.questions import Question
from tests.autopilot.pilots import example, forecast, give
from tests.benchmarks import tactics
from tests.rulesets.gurps.fights import PISTOL, SWORD, Fight
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import Scene

SCREEN = Wall(id="screen", points=((15, 0), (15, 20)))


def play(scene, rounds, side="red"):
    """One side is on autopilot, and the other stands still. Returns the verbs of its commands."""
    pilot, verbs, last = Pilot(), [], scene.state.turn.round + rounds
    while scene.state.turn.round < last and scene.acting and len(verbs) < 100:
        if command := pilot.for_sides(scene.state, {side}):
            give(scene, command)
            verbs.append(command.verb)
        elif scene.state.all(Question):
            scene.answer()
        else:
            scene.do("end-turn", unit=scene.acting[0])
    return verbs


def ordered(*records, blue=(2, 10), **orders):
    scene = Skirmish(*records).squad("Blue", "blue", *blue).squad("Red", "red", 25, 10)
    if orders:
        scene.do("give-orders", to="Red", **orders)
    return scene.start()


def at(state, name):
    return next(unit for unit in state.units.values() if unit.name == name)


def test_hold_stays_put_though_the_enemy_is_within_a_charge():
    scene = ordered(blue=(20, 10), kind="hold")
    assert play(scene, 3) == ["end-turn"] * 3


def test_a_guard_keeps_his_post_until_the_enemy_comes_near():
    assert "engage" not in play(ordered(kind="guard"), 3)
    assert "engage" in play(ordered(blue=(14, 10), kind="guard"), 1)


def test_reach_goes_there_past_the_enemy_and_stays():
    scene = ordered(blue=(20, 12), kind="reach", col=3, row=2)
    assert "engage" not in play(scene, 4)
    assert scene["Red"].position == (3, 2, 0)


def test_a_unit_explores_towards_a_place_that_its_side_has_not_seen():
    scene = Skirmish(Wall(id="wall", points=((15, 3), (15, 20))), unexplored=True)
    scene.squad("Blue", "blue", 28, 19).squad("Red", "red", 25, 10)
    scene.do("give-orders", to="Red", kind="reach", col=8, row=12)
    play(scene.start(), 4)
    assert scene["Red"].position == (8, 12, 0)


def test_a_sides_orders_yield_to_a_units_own():
    scene = ordered(kind="hold").squad("Other", "red", 20, 10)
    scene.do("give-orders", to="red", kind="flee")
    play(scene, 3)
    assert (scene["Red"].fate, scene["Other"].fate) == ("", "escaped")


def test_a_guard_keeps_by_his_charge():
    scene = ordered(SCREEN).squad("Lord", "red", 18, 2)
    scene.do("give-orders", to="Lord", kind="reach", col=28, row=18)
    scene.do("give-orders", to="Red", kind="guard", target="Lord")
    play(scene, 4)
    assert scene.state.in_contact(scene["Red"], scene["Lord"])


@pytest.mark.parametrize(
    ("walls", "fate"),
    [((), "escaped"), ((Wall(id="pen", points=((1, 1), (29, 1), (29, 19), (1, 19), (1, 1))),), "captured")],
)
def test_a_beaten_side_flees_or_with_no_way_out_surrenders(walls, fate):
    scene = ordered(*walls)
    scene.do("edit-squad", unit="Red", fresh=1, out=4)
    play(scene, 2)
    assert scene["Red"].fate == fate


@pytest.mark.parametrize(
    "command", [("give-orders", {"to": "red", "kind": "attack"}), ("set-tactics", {"side": "red", "simple": 1})]
)
def test_it_fights_to_the_last_under_orders_or_with_simple_tactics(command):
    scene = ordered(blue=(20, 10))
    scene.do("edit-squad", unit="Red", fresh=1, out=4)
    scene.do(command[0], **command[1])
    assert play(scene, 1)[0] == "engage"


def test_muskets_take_cover_and_then_stay_there():
    scene = Skirmish(Wall(id="low", points=((22, 4), (22, 9)), height_m=1.1))
    scene.squad("Blue", "blue", 0, 6).squad("Red", "red", 26, 12, firearm="musket", shooting=15).start()
    assert [each for each in play(scene, 3) if each != "answer"] == ["move", "shoot", "shoot", "shoot"]
    assert scene.state.cover(scene["Blue"], scene["Red"])


def test_muskets_go_up_to_a_window():
    scene = Skirmish()
    scene.do("draw-building", points="20,6 27,6 27,13 20,13", storeys=2)
    scene.do("add-window", points="20,9.5", level=2)
    scene.do("add-stairs", points="24.5,9.5", to_level=2)
    scene.squad("Blue", "blue", 2, 9).squad("Red", "red", 23, 9, firearm="musket", shooting=15)
    scene.squad("Scout", "red", 19, 1).do("give-orders", to="Scout", kind="hold")
    assert "shoot" in play(scene.start(), 1)
    assert scene["Red"].level == 2


def test_a_locked_door_is_forced_once_a_round_where_there_is_no_way_round():
    scene = ordered(SCREEN, Opening(id="door", host="screen", along=0.525, state="locked"), kind="reach", col=10, row=3)
    assert play(scene, 4).count("use-door") == 2
    assert scene["Red"].position == (10, 3, 0)


def test_a_light_is_struck_to_search_by_and_put_out_when_it_only_shows_its_bearer():
    searching, shown = Skirmish(light="dark"), Skirmish(Light(id="lamp", points=((2.5, 11.5),)), light="dark")
    for scene, is_lit in ((searching, 0), (shown, 1)):
        scene.squad("Blue", "blue", 2, 10).squad("Red", "red", 28, 10)
        scene.do("edit-unit", unit="Red", light_m=2, light_lit=is_lit)
        assert play(scene.start(), 1).count("use-light") == 1
        assert scene["Red"].light_lit != is_lit


def test_freeform_units_make_one_saved_attack_a_turn_from_its_range():
    scene = (
        Scene().add("Archer", "red", 28, 3).add("Brute", "red", 20, 5).add("Ann", "blue", 2, 3, max_hp=99, defence=1)
    )
    scene.do("save-attack", unit="Archer", attack="Bow", damage="2", range_m=30)
    scene.do("save-attack", unit="Brute", attack="Club", damage="5")
    states = list(islice(course_of(scene.start().state, Chance(random.Random(0))), 30))
    third = next(state for state in states if state.turn.round == 3)
    assert (at(third, "Archer").col, at(third, "Ann").sheet["hp"]) == (28, 99 - 2 - (2 + 5))


def test_the_forecast_counts_an_aim_and_keeps_escapes_apart_from_losses():
    scene = Skirmish().squad("Envoy", "blue", 3, 10, men=2).squad("Horde", "red", 28, 10, men=20)
    assert forecast(scene.state, 3).sides[0].wins.count == 0
    scene.do("add-aim", side="blue", kind="escape", who="Envoy")
    blue = forecast(scene.state, 3).sides[0]
    assert (blue.wins.count, blue.mean_escapes, blue.mean_losses) == (3, 2, 0)


def test_a_side_goes_to_hold_its_place():
    scene = Skirmish(SCREEN).squad("Blue", "blue", 2, 2).squad("Red", "red", 28, 10)
    scene.do("add-aim", side="blue", kind="hold", col=10, row=18, rounds=3)
    result = play_out(scene.state, Chance(random.Random(0)))
    assert (result.winner, result.rounds) == ("blue", 5)


def test_the_technician_runs_for_the_alarm():
    second = next(each for each in course_of(example("standoff"), Chance(random.Random(0))) if each.turn.round == 2)
    assert at(second, "Technician").position == (16, 5, 0)


def raid():
    scene = Skirmish()
    scene.state = example("inn")
    scene.do("explore")
    return scene


def test_raiders_can_reach_the_inns_cellar_unseen():
    scene = raid()
    for col, row, level in ((2, 8, 0), (8, 8, 0), (12, 8, -1)):
        scene.do("move", unit="Cutthroats", col=col, row=row, level=level)
    assert scene["Cutthroats"].position == (12, 8, -1)
    assert scene["Grooms"].position != (27, 16, 0)
    assert not any("Cutthroats" in line or "Heard" in line for line in scene.log(scene["Porters"].side))


def test_one_shot_brings_the_house_down_on_them():
    scene = raid()
    scene.do("place", unit="The Captain", col=20, row=24)
    scene.do("place", unit="Grooms", col=25, row=22)
    staying = " ".join(scene[each].id for each in ("Innkeeper", "Musketeers", "Porters"))
    scene.do("start", out=staying, surprised="")
    scene.do("shoot", unit="The Captain", target="Grooms")
    household = scene["Porters"].side
    assert not scene.state.out
    assert scene["Porters"].id in scene.state.all(Heard)[household].noises[-1].hearers
    play(scene, 2, household)
    assert scene["Porters"].level == 0


def gunfight():
    fight = Fight(Wall(id="hut", points=((1, 12), (8, 12), (8, 16), (1, 16), (1, 12))))
    fight.fighter("Blue", "blue", 8, 4, PISTOL).fighter("Unseen", "blue", 3, 15, SWORD)
    return fight.fighter("Red", "red", 20, 4, PISTOL).fighter("Other", "red", 20, 8, SWORD).start()


def squad_fight():
    scene = Skirmish(Wall(id="hut", points=((1, 12), (8, 12), (8, 17), (1, 17), (1, 12))), sheets_open=False)
    scene.squad("Blue", "blue", 8, 4).squad("Unseen", "blue", 3, 15).hero("Hero", "red", 21, 5)
    return scene.squad("Red", "red", 20, 4, firearm="pistol").squad("Other", "red", 20, 8).start()


@pytest.mark.parametrize(
    ("fight", "numbers"), [(gunfight, {"character": {"dr": 9, "dodge": 15, "move": 1}}), (squad_fight, {"fencing": 19})]
)
def test_its_choices_do_not_change_with_what_its_side_cannot_see(fight, numbers):
    """At each step of a fight the enemy's closed sheets are changed, the unseen one moved, and a hidden one added."""
    scene, compared = fight(), 0
    for state in islice(course_of(scene.state, Chance(random.Random(3))), 60):
        blue, unseen = at(state, "Blue"), at(state, "Unseen")
        twin = state.having(
            replace(blue, sheet=blue.sheet | numbers),
            replace(unseen, col=6, row=14, sheet=unseen.sheet | numbers),
            replace(unseen, id="lurker", col=18, row=6, hidden=True),
        )
        if command := Pilot().for_sides(state, {"red"}):
            assert Pilot().for_sides(twin, {"red"}) == command
            compared += command.verb != "end-turn"
    assert compared >= 6


@pytest.mark.parametrize("fight", [tactics.monastyr, tactics.gurps])
def test_the_usual_tactics_beat_the_simple_ones(fight):
    """A sample. The benchmark `tactics` plays 400 runs."""
    assert tactics.wins(fight(), 40)["usual"] >= 26


def duel(*records, seed=0, ann=(2, 10)):
    scene = Scene(*records, seed=seed, sheets_open=True)
    scene.add("Ann", "blue", *ann, max_hp=20, initiative=20).add("Orc", "red", 25, 10, max_hp=20, initiative=10)
    for name in ("Ann", "Orc"):
        scene.do("save-attack", unit=name, attack="Sword", to_hit="1d20+5", damage="1d6")
    return scene


@pytest.mark.parametrize("seed", range(4))
def test_of_several_aims_it_pursues_the_one_that_is_soonest_met(seed):
    scene = duel(seed=seed, ann=(1, 10))
    scene.do("add-aim", side="blue", kind="escape", who="Ann")
    scene.do("add-aim", side="blue", kind="last", rounds=30)
    assert "escape" in play(scene.start(), 1, "blue")


@pytest.mark.parametrize(("hurt", "comes"), [(0, False), (-3, True)])
def test_a_guard_who_is_shot_from_afar_goes_for_the_shooter(hurt, comes):
    scene = duel()
    scene.do("save-attack", unit="Ann", attack="Bow", to_hit="1d20+5", damage="1d6", range_m=60)
    scene.do("add-aim", side="red", kind="last", rounds=20)
    scene.do("edit-sheet", unit="Orc", hp=20 + hurt)
    assert ("move" in play(scene.start(), 1)) == comes


def test_a_short_patrol_goes_to_one_stop_a_turn():
    scene = duel(SCREEN)
    scene.do("give-orders", to="Orc", kind="patrol", col=28, row=10)
    assert play(scene.start(), 2) == ["move", "end-turn"] * 2


def test_a_patrol_turns_at_a_stop_that_a_large_body_covers():
    scene = duel(SCREEN)
    scene.do("give-orders", to="Orc", kind="patrol", col=25, row=2)
    scene.add("Troll", "red", 24, 1, size=3).do("give-orders", to="Troll", kind="hold")
    play(scene.start(), 2)
    assert scene["Orc"].row == 10


def test_both_halves_of_a_split_squad_keep_its_orders():
    scene = ordered(kind="hold")
    scene.do("split", unit="Red", men=2)
    assert set(play(scene, 1)) == {"end-turn"}


def test_copies_that_make_a_fight_fair_act_with_their_models():
    scene = duel().start()
    after = Forces(scene.state, "blue").applied(10, scene.dice)
    assert [unit.sheet["initiative"] for unit in after.fielded if unit.side == "red"] == [10, 10]
