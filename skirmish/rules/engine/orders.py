"""Which orders a unit is under, and keeping them in step with the battle."""

from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.orders import ON_WATCH, Orders
from skirmish.rules.records.state import State
from skirmish.rules.words import _

LAPSED = Wording("orders-lapsed", _("%(who)s: the orders have lapsed, since their place is gone"))


def orders_of(state: State, unit: Unit) -> Orders | None:
    given = state.all(Orders)
    return next((orders for each in (unit.id, unit.side) if (orders := given.get(each)) and orders.kind), None)


def is_on_watch(state: State, unit: Unit) -> bool:
    orders = orders_of(state, unit)
    return orders is not None and orders.kind in ON_WATCH


def has_simple_tactics(state: State, side: str) -> bool:
    orders = state.all(Orders).get(side)
    return orders is not None and orders.simple_tactics


def is_at(state: State, unit: Unit, place: Position) -> bool:
    """Whether it stands on a place or, since that may be taken, within arm's reach of it or of whoever is there."""
    occupant = state.occupants.get(place)
    is_beside = place in state.touching(unit) or bool(occupant and state.in_contact(unit, occupant))
    return is_beside or place in state.cells_of(unit)


def has_lost_its_floor(before: State, state: State, place: Position) -> bool:
    is_redrawn = before.geometry is not state.geometry and before.battle.grid == state.battle.grid
    return is_redrawn and not state.field.obstacles.has_floor(place)


def on_new_grid(before: State, state: State, place: Position) -> Position:
    grid = state.battle.grid
    col, row, _level = grid.cell_at(before.battle.grid.centre(place))
    return Position(min(max(0, col), grid.cols - 1), min(max(0, row), grid.rows - 1), place.level)


def update_orders(before: State, context: CommandContext) -> None:
    """Orders go when their unit, side or floor does, and a patrol that has come to one stop turns for the next."""
    state = context.state
    for orders in state.all(Orders).values():
        unit = state.units.get(orders.id)
        if unit is None and orders.id not in state.all(Side):
            context.drop(orders)
        elif before.battle.grid != state.battle.grid:
            context.put(replace(orders, places=tuple(on_new_grid(before, state, each) for each in orders.places)))
        elif any(has_lost_its_floor(before, state, each) for each in orders.places):
            context.drop(orders)
            if orders.simple_tactics:
                context.put(Orders(id=orders.id, simple_tactics=True))
            context.tell(LAPSED, to=ONLY_GM, who=unit or context.side(orders.id).name)
        elif orders.kind == "patrol" and unit and orders.place and is_at(state, unit, orders.place):
            context.put(replace(orders, stop=(orders.stop + 1) % len(orders.places)))
