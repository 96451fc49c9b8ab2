"""What a move costs in the town at night, unexplored and with 50 lights, against the same town by day."""

import random
from dataclasses import replace

from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.play import Start
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.new_battle import new_battle
from skirmish.rules.records.forces import Side
from skirmish.rules.records.plan import Building, Light, Opening, Wall
from tests.benchmarks.moves import WARM_UP
from tests.benchmarks.storeys import compared, turns
from tests.benchmarks.town import town

FIXED, CARRIED = 30, 20


def town_at_night():
    """Lanterns hang at the corners of some houses, and some units carry torches."""
    day, chance = town(), Chance(dice := random.Random(0))
    records = [each for kind in (Side, Building, Wall, Opening) for each in day.all(kind).values()]
    for house in dice.sample(list(day.all(Building).values()), FIXED):
        x, y = map(min, zip(*house.points, strict=True))
        records.append(Light(id=chance.new_id(), points=((x - 0.5, y - 0.5),), kind="lantern", bright_m=6, dim_m=12))
    bearers = dice.sample(sorted(day.units), CARRIED)
    records += [replace(unit, light_m=4.0 * (unit.id in bearers)) for unit in day.units.values()]
    battle = replace(day.battle, light="dark", unexplored=True)
    return execute(new_battle(battle, records, chance), THE_GM, Start(), chance).state


def by_night(moves=60):
    """Both make the night's moves, since by day a unit could go further."""
    script = list(turns(night := town_at_night(), WARM_UP + moves))
    return compared({"by day": town(), "at night": night}, moves, at_most=2, script=script)
