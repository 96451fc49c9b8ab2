"""The reference battle: a town of notched houses with two sides about its streets, and moves to make in it."""

import random
from dataclasses import dataclass

from skirmish.formats.battle_file import BattleFile, write_battle_file
from skirmish.formats.history import BattleHistory, HistoryEntry
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.moves import Move
from skirmish.rules.commands.play import EndTurn, Start
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.movement.planning import reach
from skirmish.rules.new_battle import new_battle
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.plan import Building, Opening, Wall
from skirmish.rules.records.record_set import Change

SIDES = ("Red", "Blue")
BLOCK_M = 15
# Twelve outer and eight inner segments a house.
OUTLINE = ((1, 0), (9, 0), (9, 1), (10, 1), (10, 9), (9, 9), (9, 10), (1, 10), (1, 9), (0, 9), (0, 1), (1, 1))
PARTITIONS = (((5, 0), (5, 3), (4, 3), (4, 6), (0, 6)), ((10, 4), (7, 4), (7, 7), (6, 7), (6, 10)))


def town(houses=100):
    """In play under Freeform rules, with fog. It has as many units as houses, and 15 by 15 m of map for each."""
    dice = random.Random(houses)
    chance = Chance(dice)
    across = round(houses**0.5)
    battle = Battle(name="Reference", cols=across * BLOCK_M, rows=-(-houses // across) * BLOCK_M)
    sides = [Side(id=chance.new_id(), name=name, rank=rank) for rank, name in enumerate(SIDES)]
    records = [*sides]
    for number in range(houses):
        left, top = number % across * BLOCK_M, number // across * BLOCK_M
        records += _house(left + dice.randint(1, 4), top + dice.randint(1, 4), dice.randint(3, 8), chance)
        col, row = dice.choice([(left + dice.randrange(BLOCK_M), top), (left, top + dice.randrange(BLOCK_M))])
        side = dice.choice(sides) if number >= 2 else sides[number]
        records.append(Unit(id=chance.new_id(), name=f"{side.name} {number}", side=side.id, col=col, row=row))
    return execute(new_battle(battle, records, chance), THE_GM, Start(), chance).state


def _house(x, y, height_m, chance):
    def placed(points):
        return tuple((float(x + across), float(y + down)) for across, down in points)

    house = Building(id=chance.new_id(), points=placed(OUTLINE), roof_height_m=float(height_m))
    yield house
    yield Opening(id=chance.new_id(), host=house.id, edge=0, along=2.5 / 8)
    yield Opening(id=chance.new_id(), host=house.id, edge=6, along=4.5 / 8)
    yield Opening(id=chance.new_id(), host=house.id, edge=3, along=5.5 / 8, kind="window", state="open")
    for points in PARTITIONS:
        yield (wall := Wall(id=chance.new_id(), points=placed(points)))
        yield Opening(id=chance.new_id(), host=wall.id, edge=0, along=0.5)


def as_file(state):
    first = HistoryEntry(kind="set-up", command={}, changes=tuple(Change(None, record) for record in state), events=())
    return write_battle_file(BattleFile(BattleHistory(state, (first,)), {}))


@dataclass(frozen=True)
class Turn:
    side: str
    unit: str
    col: int
    row: int
    changes_sight: bool


def turns(state, count):
    """Each unit goes 5 to 12 m: to a cell that changes which units some side sees, if one in six tries does."""
    dice = random.Random(count)
    chance = Chance(dice)
    for _turn in range(count):
        unit = state.units[state.turn.acting[0]]
        costs = reach(state, unit, 12)
        cells = sorted(cell for cell, cost_m in costs.items() if cost_m >= min(5, max(costs.values())))
        for cell in dice.choices(cells, k=6):
            moved = execute(state, THE_GM, Move(unit=unit.id, col=cell.col, row=cell.row), chance).state
            if changes_sight := _in_sight(moved) != _in_sight(state):
                break
        yield Turn(state.all(Side)[unit.side].name, unit.id, cell.col, cell.row, changes_sight)
        state = execute(moved, THE_GM, EndTurn(unit=unit.id), chance).state


def _in_sight(state):
    return {viewpoint: known.in_sight for viewpoint, known in state.all(Knowledge).items()}
