"""Battles played out to the end, and what they add up to."""

import random
from itertools import islice

import pytest

from skirmish.autopilot import trial
from skirmish.autopilot.forecast import Rate
from skirmish.autopilot.trial import course_of, play_out, require_forecastable
from skirmish.rules.commands.answers import Answer
from skirmish.rules.engine import execution
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.records.plan import Wall
from skirmish.rules.records.questions import Question
from tests.autopilot.pilots import example, forecast
from tests.rulesets.gurps.fights import PISTOL, SWORD, Fight
from tests.rulesets.monastyr.muster import Skirmish


def dice(seed=0):
    return Chance(random.Random(seed))


class Unhurried(Chance):
    """Gives the same id every time, so that a question takes nothing from the dice."""

    def new_id(self):
        return "same"


def squads(blue, red, *records, **settings):
    scene = Skirmish(*records, **settings)
    for side, count, col in (("blue", blue, 3), ("red", red, 25)):
        for number in range(count):
            scene.squad(f"{side} {number}", side, col, 4 + 3 * number)
    return scene


def swordsmen(blue, red, *records, **settings):
    fight = Fight(*records, **settings)
    for side, count, col in (("blue", blue, 3), ("red", red, 25)):
        for number in range(count):
            fight.fighter(f"{side} {number}", side, col, 4 + 3 * number, SWORD)
    return fight


@pytest.mark.parametrize("forces", [squads, swordsmen])
def test_doubling_a_side_moves_the_forecast_its_way(forces):
    outnumbered, even, doubled = (forecast(forces(*counts).state, 20).sides[0] for counts in ((1, 2), (1, 1), (2, 1)))
    assert outnumbered.wins.share < even.wins.share < doubled.wins.share
    assert outnumbered.wins.interval[1] < doubled.wins.interval[0]


@pytest.mark.parametrize("name", ["street", "siege", "standoff", "inn"])
def test_the_examples_are_fought_to_a_finish(name):
    state = example(name)
    result = forecast(state, 2)
    assert result.draws.count == 0
    beaten = [side for side in result.sides if not (side.wins.count or state.all(BattleAim))]
    assert all(side.mean_losses + side.mean_escapes == side.men for side in beaten)


@pytest.mark.parametrize("name", ["street", "siege", "standoff"])
def test_a_trial_goes_as_it_would_with_every_event_told_and_sight_worked_out_at_every_step(name, monkeypatch):
    def course():
        states = islice(course_of(start, Unhurried(random.Random(0))), 80)
        return [[record for record in state if not isinstance(record, LastMove)] for state in states]

    def watched(state, actor, command, chance, stand_in):
        state = execution.execute(state, actor, command, chance).state
        while question := next(iter(state.all(Question).values()), None):
            answer = Answer(question=question.id, answer=stand_in(state, question.query))
            state = execution.execute(state, actor, answer, chance).state
        return state

    start = example(name)
    quick = course()
    monkeypatch.setattr(trial, "execute_unwatched", watched)
    monkeypatch.setattr(execution, "could_change_knowledge", lambda *states: True)
    assert quick == course()


@pytest.mark.parametrize("forces", [squads, swordsmen])
def test_sides_that_begin_out_of_sight_find_each_other(forces):
    scene = forces(1, 1, Wall(id="screen", points=((14, 0), (14, 14))))
    assert scene.start().seen_by("blue") == ["blue 0"]
    assert forecast(scene.state, 3).draws.count == 0


def test_sides_that_cannot_meet_draw_when_the_rounds_run_out():
    result = play_out(squads(1, 1, Wall(id="wall", points=((14, 0), (14, 20)))).state, dice())
    assert (result.winner, result.rounds, result.losses) == ("", 60, {"blue": 0, "red": 0})


def test_a_battle_is_taken_up_in_mid_question():
    scene = squads(1, 1, real_dice=True).hero("Captain", "blue", 2, 2)
    scene.do("start")
    assert scene.questions
    assert play_out(scene.state, dice()).winner


def test_a_battle_that_was_declared_over_is_fought_on():
    scene = squads(1, 1).start()
    scene.do("finish")
    assert play_out(scene.state, dice()).winner


def test_a_hidden_squad_waits_for_the_enemy_and_strikes_from_hiding():
    scene = squads(1, 0, cols=60).squad("Bait", "red", 58, 4).squad("Ambush", "red", 25, 8, hidden=True).start()
    ambush = scene["Ambush"].id
    states = course_of(scene.state, dice())
    first = next(state for state in states if not state.units[ambush].hidden)
    assert first.units[scene["blue 0"].id].col > 3
    assert {ambush, scene["blue 0"].id} in map(set, first.turn_order.data["engagements"])


@pytest.mark.parametrize("hidden", [["red 0"], ["red 0", "blue 0"]])
@pytest.mark.parametrize("forces", [squads, swordsmen])
def test_nobody_stays_in_hiding_for_good(forces, hidden):
    scene = forces(1, 1)
    for name in hidden:
        scene.do("edit-unit", unit=name, hidden=True)
    assert play_out(scene.state, dice()).winner


def test_a_hidden_hero_comes_out_too():
    scene = squads(1, 0).hero("Sniper", "red", 12, 4, hidden=True)
    assert play_out(scene.state, dice()).winner


def test_there_is_nothing_to_forecast_without_attacks_or_without_an_enemy():
    with pytest.raises(Refusal, match="Freeform has no attacks"):
        require_forecastable(example("tavern"))
    with pytest.raises(Refusal, match="two sides"):
        require_forecastable(Fight().fighter("Alone", "blue", 2, 4, PISTOL).state)


@pytest.mark.parametrize(("wins", "runs", "interval"), [(50, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775))])
def test_the_interval_is_wilsons(wins, runs, interval):
    assert Rate(wins, runs).interval == pytest.approx(interval, abs=1e-4)
