"""What stands on cells and goes along with a house of several floors: units, lasting effects, aims and orders."""

import math
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.geometry.shapes import Point
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.placement import put_at
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.areas import Area
from skirmish.rules.records.floor_index import FloorIndex, Storey, building_of
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.plan import Thing
from skirmish.rules.records.state import State

Motion = Callable[[Point], Point]

# How far from its own spot in a house a unit is set down, if that is taken or has come to lie on a wall.
ASIDE_CELLS = 2


def carry_along(context: CommandContext, before: State, things: Sequence[Thing], motion: Motion) -> None:
    """Some things of the plan have just been moved."""
    index, grid = FloorIndex(before), before.battle.grid
    ids = {each.id for each in things if isinstance(each, Storey) and index.floors_of(building_of(each))}
    if not ids:
        return

    def rides(cell: Position) -> bool:
        storey = index.at(grid.centre(cell), cell.level)
        return storey is not None and storey.id in ids

    def moved(cell: Position) -> Position:
        new = grid.cell_at(motion(grid.centre(cell))).on(cell.level)
        return new if rides(cell) and grid.holds(new) else cell

    _carry_units(context, [unit for unit in before.fielded if not unit.carrier and rides(unit.position)], motion)
    move_places(context, moved)


def move_places(context: CommandContext, moved: Callable[[Position], Position]) -> None:
    """Moves the cells that lasting effects, aims and orders name. An effect that has moved must be seen afresh."""
    state = context.state
    for area in state.all(Area).values():
        if (cells := set(map(moved, area.cells))) != set(area.cells):
            context.put(replace(area, cells=tuple(sorted(cells)), seen={}))
    context.put(*(replace(aim, place=moved(aim.place)) for aim in state.all(BattleAim).values() if aim.place))
    context.put(*(replace(each, places=tuple(map(moved, each.places))) for each in state.all(Orders).values()))


def _carry_units(context: CommandContext, units: Sequence[Unit], motion: Motion) -> None:
    """Any for whom there is no room stay where they are."""
    state, riding = context.state, {unit.id for unit in units}
    taken = {cell for cell, unit in state.occupants.items() if unit.id not in riding}
    for unit in units:
        if position := next(_places_for(state, unit, motion, taken), None):
            put_at(context, unit, position)
            taken.update(state.battle.grid.body(position, unit.size))


def _places_for(state: State, unit: Unit, motion: Motion, taken: Set[Position]) -> Iterator[Position]:
    """The nearest first, and all on the unit's own side of the walls."""
    grid = state.battle.grid
    spot = motion(grid.middle(unit.position, unit.size))
    anchors = (cell.on(unit.level) for cell in grid.around(spot, ASIDE_CELLS + unit.size))
    for anchor in sorted(anchors, key=lambda each: round(math.dist(grid.middle(each, unit.size), spot), 6)):
        cells = grid.body(anchor, unit.size)
        if not taken.isdisjoint(cells) or not all(map(grid.holds, cells)) or not state.bodies(unit).can_stop(anchor):
            continue
        if state.field.steps.can_stand(anchor) and not state.field.sight.is_walled_off(spot, anchor):
            yield anchor
