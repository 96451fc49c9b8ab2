"""Survivors come to a battle able to deploy."""

import random

import pytest

from skirmish.examples import EXAMPLES
from skirmish.geometry.shapes import encloses
from skirmish.rules.actor import THE_GM, Actor
from skirmish.rules.commands.moves import Move
from skirmish.rules.commands.reinforcements import BringSurvivors
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.movement.zones import open_ground, zone_of
from skirmish.rules.new_battle import plan_only
from skirmish.rules.records.plan import Zone


@pytest.mark.parametrize("name", ["street", "standoff", "tavern"])
def test_each_side_arrives_in_a_zone_of_its_own_and_can_deploy_there(name):
    chance = Chance(random.Random(1))
    fought = EXAMPLES[name].stage(chance).state
    state = execute(plan_only(fought, chance), THE_GM, BringSurvivors.out_of(fought, fought.units), chance).state
    assert len({zone.points for zone in state.all(Zone).values()}) == len(state.sides)
    for unit in state.fielded:
        zone = zone_of(state, unit.side)
        assert encloses(zone.points, state.field.grid.centre(unit.position))
        col, row, _level = next(open_ground(state, zone.points))
        moved = execute(state, Actor("player", side=unit.side), Move(unit=unit.id, col=col, row=row), chance).state
        assert moved.units[unit.id].position != unit.position
