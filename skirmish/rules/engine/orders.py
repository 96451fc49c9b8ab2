"""Which orders a unit is under, and keeping them in step with the battle."""

from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.state import State


def orders_of(state: State, unit: Unit) -> Orders | None:
    given = state.all(Orders)
    return next((orders for each in (unit.id, unit.side) if (orders := given.get(each)) and orders.kind), None)


def has_simple_tactics(state: State, side: str) -> bool:
    orders = state.all(Orders).get(side)
    return orders is not None and orders.simple_tactics


def is_at(state: State, unit: Unit, place: Position) -> bool:
    """Whether it stands on a place or, since that may be taken, within arm's reach of it."""
    return place in state.cells_of(unit) or place in state.touching(unit)


def on_new_grid(before: State, state: State, place: Position) -> Position:
    grid = state.battle.grid
    col, row, _level = grid.cell_at(before.battle.grid.centre(place))
    return Position(min(max(0, col), grid.cols - 1), min(max(0, row), grid.rows - 1), place.level)


def update_orders(before: State, context: CommandContext) -> None:
    """Orders go when their unit or side does, and a patrol that has come to one stop turns for the next."""
    state = context.state
    for orders in state.all(Orders).values():
        unit = state.units.get(orders.id)
        if unit is None and orders.id not in state.all(Side):
            context.drop(orders)
        elif before.battle.grid != state.battle.grid:
            context.put(replace(orders, places=tuple(on_new_grid(before, state, each) for each in orders.places)))
        elif orders.kind == "patrol" and unit and orders.place and is_at(state, unit, orders.place):
            context.put(replace(orders, stop=(orders.stop + 1) % len(orders.places)))
