"""Scenes on autopilot."""

import random

from skirmish.autopilot.forecast import forecast_from
from skirmish.autopilot.pilot import Pilot
from skirmish.autopilot.trial import play_out
from skirmish.examples import EXAMPLES
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute

BOTH = {"blue", "red"}


def example(name):
    return EXAMPLES[name].stage(Chance(random.Random(1))).state


def simply(scene):
    for side in BOTH:
        scene.do("set-tactics", side=side, simple=1)
    return scene


def choice(scene, sides=BOTH):
    return Pilot().for_sides(scene.state, sides)


def give(scene, command):
    outcome = execute(scene.state, THE_GM, command, scene.dice)
    scene.state = outcome.state
    scene.events += outcome.events


def play_turn(scene, name):
    """The verbs of the commands that a unit's turn took."""
    verbs, number = [], scene.state.turn.number
    while scene.state.turn.number == number and len(verbs) < 20:
        if command := Pilot().for_unit(scene.state, scene[name]):
            give(scene, command)
            verbs.append(command.verb)
        else:
            scene.answer()
    return verbs


def hunt(scene, rounds):
    """Blue is on autopilot and red stands still. Says whether `a` came to touch `n` in so many rounds."""
    pilot, last_round = Pilot(), scene.state.turn.round + rounds
    while scene.state.turn.round < last_round:
        if command := pilot.for_sides(scene.state, {"blue"}):
            give(scene, command)
        else:
            scene.do("end-turn", unit=scene.acting[0])
        if "n" in (each.name for each in scene.choices(THE_GM).contacts(scene["a"].id)):
            return True
    return False


def forecast(state, runs):
    return forecast_from(state, [play_out(state, Chance(random.Random(seed))) for seed in range(runs)])
