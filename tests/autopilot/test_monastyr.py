import pytest

from skirmish.autopilot.pilot import Pilot
from skirmish.rules.records.questions import Question
from tests.autopilot.pilots import choice, give, play_turn, simply
from tests.rulesets.monastyr.muster import HIT, MISS, Skirmish


def target(scene):
    return scene.state.units[choice(simply(scene)).target].name


@pytest.mark.parametrize(("sheets_open", "expected"), [(True, "Recruits"), (False, "Veterans")])
def test_a_squad_picks_the_weaker_enemy_only_if_it_can_read_his_sheet(sheets_open, expected):
    scene = Skirmish(sheets_open=sheets_open).squad("Ours", "blue", 2, 5)
    scene.squad("Veterans", "red", 8, 5, fencing=17).squad("Recruits", "red", 10, 9, fencing=7).start()
    assert (target(scene), choice(scene).verb) == (expected, "engage")


def test_anyone_can_count_men():
    scene = Skirmish(sheets_open=False).squad("Ours", "blue", 2, 5)
    assert target(scene.squad("Many", "red", 8, 5, men=9).squad("Few", "red", 10, 9, men=2).start()) == "Few"


@pytest.mark.parametrize(("firearm", "verbs"), [("musket", ["shoot"]), ("pistol", ["move", "shoot"])])
def test_muskets_stand_off_and_pistols_close(firearm, verbs):
    scene = Skirmish().squad("Ours", "blue", 2, 5, firearm=firearm).squad("Theirs", "red", 28, 5).start()
    assert play_turn(simply(scene), "Ours") == verbs


def test_a_squad_lets_the_enemy_come_but_not_for_ever():
    scene, pilot, verbs = Skirmish().squad("Ours", "blue", 2, 5).squad("Theirs", "red", 28, 5).start(), Pilot(), []
    for _round in range(2):
        give(scene, command := pilot.for_sides(scene.state, {"blue"}))
        verbs.append(command.verb)
        scene.finish_round()
    assert verbs == ["end-turn", "move"]


def test_a_squad_withdraws_from_bad_odds_once_the_enemy_cannot_follow():
    scene = Skirmish().squad("Theirs", "blue", 2, 5, men=12).squad("Ours", "red", 4, 5).start()
    scene.do("give-orders", to="Ours", kind="attack")
    scene.do("engage", unit="Theirs", target="Ours", dice=[MISS] * 17)
    scene.end("Theirs")
    assert play_turn(scene, "Ours")[0] == "move"
    assert not scene.order.engagements


def test_muskets_come_to_help_in_a_melee():
    scene = Skirmish().squad("Pikes", "blue", 8, 5).squad("Muskets", "blue", 2, 5, firearm="musket")
    scene.squad("Theirs", "red", 12, 5, men=12).start().do("engage", unit="Pikes", target="Theirs")
    assert choice(scene).verb == "engage"


def test_a_hero_joins_a_squad_and_commands_it_into_the_fight():
    scene = Skirmish().hero("Captain", "blue", 2, 5).squad("Ours", "blue", 5, 5).squad("Theirs", "red", 14, 5).start()
    assert play_turn(scene, "Captain") == ["join", "command"]


def test_a_lone_hero_shoots_and_then_duels():
    scene = Skirmish().hero("Captain", "blue", 2, 5).squad("Theirs", "red", 8, 5).start()
    assert play_turn(scene, "Captain") == ["shoot"]
    scene.finish_round()
    assert play_turn(scene, "Captain") == ["duel"]


def test_it_answers_its_own_side_and_leaves_the_players_to_theirs():
    scene = Skirmish().squad("Ours", "blue", 2, 5).squad("Theirs", "red", 8, 5).start()
    assert choice(scene, {"red"}) is None
    scene.do("engage", unit="Ours", target="Theirs", dice=[HIT] * 4 + [MISS] * 6)
    assert scene.only(Question).query.side == "blue"
    assert choice(scene, {"red"}) is None
    give(scene, choice(scene, {"blue"}))
    assert any(line.startswith("Theirs takes") for line in scene.log())
