"""The order of play. The turn always goes to the first unit in it that has not acted, so nobody is skipped.

A group's units stand side by side in it, and have the turn together.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, filterfalse

from skirmish.api import CommandContext, State, TurnOrder, Unit, give_turn, in_the_order, next_round, to_json
from skirmish.rulesets.freeform.sheet import group_of, group_with, rank_of, sheet_of, with_sheet

# A place in the order: the id of a unit, or those of a group.
Place = tuple[str, ...]


@dataclass(frozen=True)
class Order:
    """The units in order of play, and those that have acted, or have made a saved attack, this round."""

    units: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()
    attacked: tuple[str, ...] = ()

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


def places(state: State) -> list[Place]:
    """The order, with each group gathered where its first unit stands."""
    by_group: dict[tuple[str, str], list[str]] = {}
    for unit in filter(None, map(state.units.get, order_of(state).units)):
        by_group.setdefault(group_of(unit), []).append(unit.id)
    return list(map(tuple, by_group.values()))


def place_of(all_places: Sequence[Place], unit_id: str) -> int:
    return next(index for index, place in enumerate(all_places) if unit_id in place)


def keep_places(context: CommandContext, all_places: Iterable[Place]) -> None:
    keep(context, replace(order_of(context.state), units=tuple(chain.from_iterable(all_places))))


def take_place(context: CommandContext, unit: Unit) -> None:
    """Puts a unit, with its group, before the first one of a lower rank."""
    state = context.state
    others = [each for each in places(state) if group_of(state.units[each[0]]) != group_of(unit)]
    lower = (index for index, each in enumerate(others) if rank_of(state.units[each[0]]) < rank_of(unit))
    own = tuple(each.id for each in in_the_order(state) if group_of(each) == group_of(unit))
    others.insert(next(lower, len(others)), own)
    keep_places(context, others)


def give_initiative(context: CommandContext, unit: Unit, initiative: float | None) -> None:
    """To a unit and the rest of its group, who then take their place."""
    group = group_with(context.state, context.state.units[unit.id])
    context.put(*(with_sheet(each, replace(sheet_of(each), initiative=initiative)) for each in group))
    take_place(context, context.state.units[unit.id])


def is_skipped(state: State, unit: Unit) -> bool:
    """Whether it loses its turn for being down. The party's units never do, since they may have rolls to make."""
    if not state.battle.skip_downed or unit.id in state.standing or unit.seat:
        return False
    players = [side.id for side in state.sides if side.run_by_players]
    return unit.side not in (players[:1] if len(players) == len(state.sides) else players)


def settle(context: CommandContext) -> None:
    """Brings the order into step with the units, and passes the turn on."""
    _take_in_units(context)
    state, order = context.state, order_of(context.state)
    if state.turn.phase != "play":
        return
    if not _able(state, order.waiting) and _able(state, order.units):
        keep(context, Order(order.units))
        next_round(context)
        give_turn(context, *_due(context.state))
    else:
        follow_order(context, state.turn.acting if _is_under_way(state) else ())


def _take_in_units(context: CommandContext) -> None:
    present = {unit.id: unit for unit in in_the_order(context.state)}
    order = order_of(context.state)
    keep(context, replace(order, units=tuple(each for each in order.units if each in present)))
    for unit_id in filterfalse(set(order.units).__contains__, present):
        unit, order = present[unit_id], order_of(context.state)
        if unit_id in order.units:
            continue
        if any(each.id in order.units for each in group_with(context.state, unit)):
            keep(context, replace(order, units=(*order.units, unit_id)))
        else:
            take_place(context, unit)
    if any(unit.sheet.get("group") for unit in present.values()):
        keep_places(context, places(context.state))


def stand_down(context: CommandContext) -> None:
    """Those who fought lose their initiative, and roll anew for the next fight."""
    state = context.state
    if state.turn.phase != "deployment":
        fought = (unit for unit in state.units.values() if unit.id not in state.out)
        context.put(TurnOrder(), *(with_sheet(unit, replace(sheet_of(unit), initiative=None)) for unit in fought))


def follow_order(context: CommandContext, going_on: Sequence[str] = ()) -> None:
    """Gives the turn to those who are due, unless they have it already."""
    if context.state.turn.acting != (due := _due(context.state, going_on)):
        give_turn(context, *due)


def _due(state: State, going_on: Sequence[str] = ()) -> Place:
    """The first unit that is waiting, with its group. Any that is `going_on` with its turn comes first."""
    waiting = _able(state, order_of(state).waiting)
    if not waiting:
        return ()
    first = state.units[next((each for each in going_on if each in waiting), waiting[0])]
    return tuple(each.id for each in group_with(state, first) if each.id in waiting)


def _able(state: State, unit_ids: Sequence[str]) -> Sequence[str]:
    if not state.battle.skip_downed:
        return unit_ids
    return [each for each in unit_ids if not is_skipped(state, state.units[each])]


def _is_under_way(state: State) -> bool:
    """Whether anyone has acted this round. From then on a change in the order leaves the turn where it is."""
    order = order_of(state)
    return bool(order.acted or order.attacked) or any(unit.spent_m for unit in in_the_order(state))


def is_provisional(state: State) -> bool:
    """Whether the turn is held only until initiative has been rolled."""
    if state.turn.round > max(1, state.exploration.first_round) or _is_under_way(state):
        return False
    return any(sheet_of(unit).initiative is None for unit in in_the_order(state))
