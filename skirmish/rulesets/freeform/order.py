"""The order of play. The turn always goes to the first unit in it that has not acted, so nobody is skipped."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import filterfalse

from skirmish.api import CommandContext, State, TurnOrder, Unit, give_turn, in_the_order, next_round, to_json
from skirmish.rulesets.freeform.sheet import rank_of, sheet_of, with_sheet


@dataclass(frozen=True)
class Order:
    """The units in order of play, and those that have acted this round."""

    units: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()

    @property
    def waiting(self) -> list[str]:
        acted = set(self.acted)
        return [unit_id for unit_id in self.units if unit_id not in acted]


def order_of(state: State) -> Order:
    return state.turn_order.data_as(Order)


def keep(context: CommandContext, order: Order) -> None:
    """Stores the order, if it has changed."""
    if order != order_of(context.state):
        context.put(TurnOrder(data=to_json(order)))


def take_place(context: CommandContext, unit: Unit) -> None:
    """Puts a unit before the first one of a lower rank."""
    state, order = context.state, order_of(context.state)
    others = [each for each in order.units if each != unit.id and each in state.units]
    lower = (index for index, each in enumerate(others) if rank_of(state.units[each]) < rank_of(unit))
    if unit in in_the_order(state):
        others.insert(next(lower, len(others)), unit.id)
    keep(context, replace(order, units=tuple(others)))


def settle(context: CommandContext) -> None:
    """Brings the order into step with the units, and passes the turn on."""
    present = {unit.id: unit for unit in in_the_order(context.state)}
    order = order_of(context.state)
    keep(context, replace(order, units=tuple(each for each in order.units if each in present)))
    for unit_id in filterfalse(set(order.units).__contains__, present):
        take_place(context, present[unit_id])

    turn, order = context.state.turn, order_of(context.state)
    if turn.phase != "play":
        return
    if order.units and not order.waiting:
        keep(context, order := replace(order, acted=()))
        next_round(context)
        give_turn(context, order.units[0])
    elif not (_is_under_way(order, present.values()) and any(each in order.waiting for each in turn.acting)):
        follow_order(context)


def stand_down(context: CommandContext) -> None:
    """Those who fought lose their initiative, and roll anew for the next fight."""
    state = context.state
    if state.turn.phase != "deployment":
        fought = (unit for unit in state.units.values() if unit.id not in state.out)
        context.put(TurnOrder(), *(with_sheet(unit, replace(sheet_of(unit), initiative=None)) for unit in fought))


def follow_order(context: CommandContext) -> None:
    """Gives the turn to the first unit that is waiting, unless it has it already."""
    due = tuple(order_of(context.state).waiting[:1])
    if context.state.turn.acting != due:
        give_turn(context, *due)


def _is_under_way(order: Order, units: Iterable[Unit]) -> bool:
    """Whether anyone has acted this round. From then on a change in the order leaves the turn where it is."""
    return bool(order.acted) or any(unit.spent_m for unit in units)
