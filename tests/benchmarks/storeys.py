"""What a move costs when every house of the town has three storeys, against the same town with one."""

import random
import statistics
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace

from skirmish.geometry.grid import GROUND
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.moves import Move
from skirmish.rules.commands.play import EndTurn, Start
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.movement.planning import reach
from skirmish.rules.new_battle import new_battle
from skirmish.rules.records.forces import Side
from skirmish.rules.records.plan import Building, Floor, Opening, Stairs, Wall
from tests.benchmarks.figures import Figure
from tests.benchmarks.moves import WARM_UP
from tests.benchmarks.rigs import running, table_on
from tests.benchmarks.town import PARTITIONS, as_file, town

UPSTAIRS = (2, 3)
# One unit in so many starts indoors, at a window: upstairs, where there is an upstairs.
INDOORS = 4
# From a house's top left corner, in metres.
STAIRS = ((6.5, 1.5), (8.5, 1.5))
BY_THE_WINDOW = (9, 6)


@dataclass(frozen=True)
class Turn:
    side: str
    unit: str
    col: int
    row: int
    level: int


def town_with(levels):
    """Each upper floor has the ground floor's inner walls and doors, three windows, and stairs."""
    flat, chance = town(), Chance(random.Random(0))
    houses = list(flat.all(Building).values())
    records = [each for kind in (Side, Building, Wall, Opening) for each in flat.all(kind).values()]
    for number, (house, unit) in enumerate(zip(houses, flat.units.values(), strict=True)):
        x, y = map(min, zip(*house.points, strict=True))
        for below, level in zip((GROUND, *levels), levels, strict=False):
            records += _floor(house, x, y, below, level, chance)
        if number % INDOORS == 0:
            level = levels[number // INDOORS % len(levels)] if levels else GROUND
            records.append(replace(unit, col=int(x) + BY_THE_WINDOW[0], row=int(y) + BY_THE_WINDOW[1], level=level))
        else:
            records.append(unit)
    return execute(new_battle(flat.battle, records, chance), THE_GM, Start(), chance).state


def _floor(house, x, y, below, level, chance):
    def placed(points):
        return tuple((float(x + across), float(y + down)) for across, down in points)

    yield (floor := Floor(id=chance.new_id(), building=house.id, points=house.points, level=level))
    yield Stairs(id=chance.new_id(), points=placed(STAIRS), level=below, to_level=level)
    for edge in (0, 3, 6):
        yield Opening(id=chance.new_id(), host=floor.id, edge=edge, along=5.5 / 8, kind="window", state="open")
    for points in PARTITIONS:
        yield (wall := Wall(id=chance.new_id(), points=placed(points), level=level))
        yield Opening(id=chance.new_id(), host=wall.id, edge=0, along=0.5)


def turns(state, count):
    """Each unit goes 5 to 12 m, on any level."""
    dice = random.Random(count)
    chance = Chance(dice)
    for _turn in range(count):
        unit = state.units[state.turn.acting[0]]
        costs = reach(state, unit, 12)
        to = dice.choice(sorted(cell for cell, cost_m in costs.items() if cost_m >= min(5, max(costs.values()))))
        yield Turn(state.all(Side)[unit.side].name, unit.id, *to)
        for command in (Move(unit=unit.id, **to._asdict()), EndTurn(unit=unit.id)):
            state = execute(state, THE_GM, command, chance).state


def three_storeys(moves=60):
    return compared({"with one storey": town_with(()), "with three storeys": town_with(UPSTAIRS)}, moves, at_most=1.5)


async def compared(towns, moves, at_most, script=None):
    """Two towns, by their names, take turns. The second's cost is given as a multiple of the first's.

    Each makes moves of its own, unless both can follow one `script`.
    """
    states = towns.values()
    scripts = [script or list(turns(state, WARM_UP + moves)) for state in states]
    async with AsyncExitStack() as stack:
        tables = []
        for state in states:
            host = stack.enter_context(running())
            (file := host.data / "town.skirmish").write_bytes(as_file(state))
            tables.append(await stack.enter_async_context(table_on(host, file, 50)))
        for pair in zip(*scripts, strict=True):
            for table, turn in zip(tables, pair, strict=True):
                to = {"col": turn.col, "row": turn.row, "level": turn.level}
                await table.command("move", table.players[turn.side], unit=turn.unit, **to)
                await table.end_turn(turn)
    for name, summary in ("median", statistics.median), ("mean", statistics.mean):
        costs = [summary(table.samples["move CPU"][WARM_UP:]) for table in tables]
        for title, cost in zip(towns, costs, strict=True):
            yield Figure(f"Move {title}, server CPU, {name}", "ms", cost)
        yield Figure(f"The second against the first, {name}", "times", costs[1] / costs[0], at_most=at_most)
