"""Whatever is carried from one rendering to the next, the result is what a fresh start would give."""

import random

import pytest

from skirmish.rules.actor import THE_GM
from skirmish.rules.autopilot.pilot import Pilot
from skirmish.rules.chance import Chance
from skirmish.rules.engine import execute
from skirmish.rules.knowledge import viewpoints
from skirmish.rules.learning import learn
from skirmish.rules.memory import Knowledge
from skirmish.rules.perspective import Perspective
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.web.live.frames import Frame
from skirmish.web.live.gallery import Gallery
from skirmish.web.presenters.layers import shared_layers
from tests.benchmarks.town import town
from tests.rules.autopilot.flying import example


def played(state, steps):
    """With now and then a state from earlier, as after an undo."""
    dice, pilot, states = random.Random(1), Pilot(), [state]
    while len(states) < steps and (command := pilot.for_sides(state, {side.id for side in state.sides})):
        states.append(state := execute(state, THE_GM, command, Chance(dice)).state)
        yield from (state, *dice.sample(states, len(states) % 7 == 0))


@pytest.mark.parametrize("name", ["street", "standoff", "town"])
def test_a_view_kept_up_step_by_step_equals_a_fresh_one(name):
    gallery, states = Gallery("battle"), list(played(town(9) if name == "town" else example(name), 30))
    assert len(states) > 12
    for state in states:
        fresh = State.of(state.ruleset, state)
        assert learn(fresh, fresh, Table(fresh, THE_GM).glimpses) == [
            state.all(Knowledge)[each] for each in viewpoints(state)[1:]
        ]
        for viewpoint in viewpoints(state):
            expected = Frame(shared_layers("battle", Perspective(fresh, viewpoint)))
            assert gallery.view(state, viewpoint).html == expected.html
