"""The examples, as an outside script meets them."""

import random

import pytest

from skirmish.autopilot.trial import course_of
from skirmish.examples import EXAMPLES
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import Actor
from skirmish.rules.commands.play import EndTurn
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.records.floor_index import FloorIndex
from skirmish.rules.records.plan import Floor, Stairs
from skirmish.rules.records.questions import Question
from skirmish.rulesets.monastyr.sheet import is_hero, squad_of


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["street", "siege", "inn"])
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


@pytest.mark.parametrize(("name", "levels"), [("street", {2}), ("inn", {-1, 2})])
def test_every_floor_has_stairs(name, levels):
    state = EXAMPLES[name].stage(Chance(random.Random(0))).state
    index = FloorIndex(state)
    reached = {index.at(each.points[-1], each.to_level) for each in state.all(Stairs).values()}
    assert reached == set(state.all(Floor).values())
    assert {floor.level for floor in reached} == levels


def test_on_autopilot_the_inns_ogre_fights_alone_and_the_porters_come_up_from_the_cellar():
    chance = Chance(random.Random(0))
    units = [unit for state in course_of(EXAMPLES["inn"].stage(chance).state, chance) for unit in state.fielded]
    assert {(unit.size, unit.carrier) for unit in units if unit.name == "Ogre"} == {(2, "")}
    assert {unit.level for unit in units if unit.name == "Porters"} == {-1, 0}
