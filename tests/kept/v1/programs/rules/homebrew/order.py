"""The order of play. The turn always goes to the first unit in it that has not acted, so nobody is skipped."""

from dataclasses import dataclass, replace
from itertools import filterfalse

from skirmish.rules.battle import Agenda
from skirmish.rules.forces import Unit
from skirmish.rules.homebrew.sheet import initiative_of
from skirmish.rules.record import from_json, to_json
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.turns import give_turn, in_the_order, next_round


@dataclass(frozen=True)
class Order:
    units: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()

    @property
    def waiting(self) -> list[str]:
        acted = set(self.acted)
        return [unit_id for unit_id in self.units if unit_id not in acted]


def order_of(state: State) -> Order:
    return from_json(state.agenda.data, Order)


def keep(table: Table, order: Order) -> None:
    if order != order_of(table.state):
        table.put(Agenda(data=to_json(order)))


def take_place(table: Table, unit: Unit) -> None:
    """Puts a unit before the first one with a lower initiative. Those with none go last."""
    state, order = table.state, order_of(table.state)
    others = [each for each in order.units if each != unit.id and each in state.units]
    lower = (index for index, each in enumerate(others) if _rank(state.units[each]) < _rank(unit))
    if unit in in_the_order(state):
        others.insert(next(lower, len(others)), unit.id)
    keep(table, replace(order, units=tuple(others)))


def settle(table: Table) -> None:
    present = {unit.id: unit for unit in in_the_order(table.state)}
    order = order_of(table.state)
    keep(table, replace(order, units=tuple(each for each in order.units if each in present)))
    for unit_id in filterfalse(set(order.units).__contains__, present):
        take_place(table, present[unit_id])

    turn, order = table.state.turn, order_of(table.state)
    if turn.phase != "play" or any(each in order.waiting for each in turn.acting):
        return
    if order.units and not order.waiting:
        keep(table, order := replace(order, acted=()))
        next_round(table)
    if turn.acting or order.waiting:
        give_turn(table, *order.waiting[:1])


def _rank(unit: Unit) -> float:
    initiative = initiative_of(unit)
    return float("-inf") if initiative is None else initiative
