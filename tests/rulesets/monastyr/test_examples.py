"""The two examples, as an outside script meets them."""

import random

import pytest

from skirmish.examples import EXAMPLES
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import Actor
from skirmish.rules.commands.play import EndTurn
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.records.questions import Question
from skirmish.rulesets.monastyr.sheet import is_hero, squad_of


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["street", "siege"])
def test_the_first_side_moves_at_once_and_ending_turns_alone_plays_on(name, seed):
    chance = Chance(random.Random(seed))
    state = EXAMPLES[name].stage(chance).state
    players = [Actor("player", side.name, side.id, side.id) for side in state.sides]
    assert SeatActions(state, players[0]).movable
    while state.turn.round < 3:
        assert not state.all(Question)
        player, unit = next((each, unit) for each in players for unit in SeatActions(state, each).movable)
        state = execute(state, player, EndTurn(unit=unit), chance).state


def test_the_siege_has_over_two_hundred_men_with_cavalry_and_orcs():
    state = EXAMPLES["siege"].stage(Chance(random.Random(0))).state
    squads = [squad_of(unit) for unit in state.fielded if not is_hero(unit)]
    assert sum(squad.standing for squad in squads) > 200
    assert {"cavalry", "orcs"} <= {squad.kind for squad in squads}
