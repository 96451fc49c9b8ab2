"""How a unit conducts itself under any rules: it obeys orders, pursues an aim, flees when beaten, or fights."""

from collections.abc import Iterable, Iterator

from skirmish.autopilot.forcing import break_through, force_a_way
from skirmish.autopilot.frontier import nearest_frontier
from skirmish.autopilot.ground import way_out, way_out_places
from skirmish.autopilot.movement import can_move, push_on, way_to
from skirmish.autopilot.situation import Situation
from skirmish.autopilot.tactics import tactics_of
from skirmish.rules.commands.lights import UseLight
from skirmish.rules.commands.play import Escape, Surrender
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.noise import heard_by
from skirmish.rules.engine.orders import has_simple_tactics, is_at, orders_of
from skirmish.rules.movement.errands import errands
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.knowledge import Headcount
from skirmish.rules.records.light_sources import DIM_REACH
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.state import State, move_left_m
from skirmish.rules.visibility.seen_aims import holders, knows_of
from skirmish.rules.visibility.strength import headcount

# A guard goes for an enemy who is this near to him or to his post, on the same level.
GUARDED_M = 15.0


def commands_for(situation: Situation) -> Iterator[Command]:
    """A unit's commands, best first."""
    state, unit, tactics = situation.state, situation.unit, tactics_of(situation.state)
    is_wise = not has_simple_tactics(state, unit.side) and unit.id in state.standing
    orders = orders_of(state, unit)
    if is_wise and not orders and is_beaten(situation):
        if _cannot_get_away(situation):
            yield Surrender(unit=unit.id)
        orders = Orders(id=unit.id, kind="flee")
    elif is_wise and not orders and state.all(BattleAim):
        orders = _orders_for_aims(situation)
    if unit.id in state.standing and orders and not _is_free_to_fight(situation, orders):
        yield from _flight(situation) if orders.kind == "flee" else _errand(situation, orders)
    elif is_wise:
        yield from _light(situation)
        yield from break_through(situation)
    yield from tactics.wise_orders(situation) if is_wise else tactics.orders(situation)


def _orders_for_aims(situation: Situation) -> Orders | None:
    """The orders that a unit with none gives itself: for its side's own aims first, and of those for the soonest."""
    aims = (aim for _id, aim in sorted(situation.state.all(BattleAim).items()) if knows_of(situation.known, aim))
    in_order = sorted(aims, key=lambda aim: (aim.side != situation.unit.side, _rounds_to_meet(situation, aim)))
    return next(filter(None, (_orders_for(situation, aim) for aim in in_order)), None)


def _rounds_to_meet(situation: Situation, aim: BattleAim) -> float:
    """Roughly, as the crow flies."""
    state, unit = situation.state, situation.unit
    move_m = max(state.ruleset.allowance_m(state, unit), state.battle.cell_m)
    if aim.kind == "escape":
        return _to_edge_m(state, state.units[aim.unit] if aim.unit and aim.side == unit.side else unit) / move_m
    away_m = state.field.grid.distance_m(unit.position, aim.place) if aim.place else 0
    return away_m / move_m + aim.rounds - aim.counted * (aim.side == unit.side)


def _to_edge_m(state: State, unit: Unit) -> float:
    grid = state.battle.grid
    return grid.cell_m * min(unit.col, unit.row, grid.cols - unit.size - unit.col, grid.rows - unit.size - unit.row)


def _orders_for(situation: Situation, aim: BattleAim) -> Orders | None:
    state, unit = situation.state, situation.unit
    if aim.place and (aim.side == unit.side or not situation.foes):
        there = holders(state, aim, [unit, *situation.foes])
        is_held = there == [unit]
        return Orders(id=unit.id, kind="hold") if is_held else Orders(id=unit.id, kind="guard", places=(aim.place,))
    if aim.side != unit.side:
        return None
    if aim.kind == "last":
        return Orders(id=unit.id, kind="guard")
    if aim.unit in ("", unit.id) or state.units[aim.unit].carrier == unit.id:
        return Orders(id=unit.id, kind="flee")
    return Orders(id=unit.id, kind="guard", ward=aim.unit) if aim.unit in state.standing else None


def is_beaten(situation: Situation) -> bool:
    """Whether its side has lost most of its men, and is well outnumbered. A player's own unit is never made to flee."""
    state, unit, known = situation.state, situation.unit, situation.known
    standing, tactics = state.standing, tactics_of(state)
    ours = standing[unit.id] + sum(standing[each.id] for each in situation.friends)
    unseen = [count for count in known.knowledge.last_seen.values() if count.side != unit.side and not count.fate]
    theirs = sum(standing[each.id] for each in situation.foes) + sum(count.standing for count in unseen)
    if theirs < tactics.beaten_odds * ours or unit.seat or not tactics.can_fight(state):
        return False
    own = [headcount(state, each) for each in state.units.values() if each.side == unit.side]
    is_spent = _fit_men(own) <= tactics.beaten_share * sum(each.standing + each.out for each in own)
    return (
        is_spent
        and _fit_men([*unseen, *(headcount(state, each) for each in situation.foes)]) >= tactics.beaten_odds * ours
    )


def _cannot_get_away(situation: Situation) -> bool:
    """Whether an enemy is upon it, and the map's edge is more than a move off."""
    state, unit = situation.state, situation.unit
    is_caught = any(state.in_contact(unit, foe, situation.known.shut) for foe in situation.foes[:2])
    return is_caught and _to_edge_m(state, unit) > move_left_m(state, unit)


def _fit_men(counts: Iterable[Headcount]) -> float:
    """A wounded man counts as half."""
    return sum(each.standing - each.wounded / 2 for each in counts if not each.fate)


def _is_free_to_fight(situation: Situation, orders: Orders) -> bool:
    state, unit = situation.state, situation.unit
    if orders.kind == "patrol" and situation.foes and unit.id in heard_by(state, unit.side).roused:
        return True
    if orders.kind not in ("guard", "patrol"):
        return orders.kind == "attack"
    if _is_under_fire(situation) and not _is_at_stake(situation, orders):
        return True
    ward = state.units.get(orders.ward)
    posts = [unit.position, *([ward.position] if ward and ward.side == unit.side else orders.places)]
    distance_m = state.field.grid.distance_m
    return any(
        foe.level == post.level and distance_m(post, foe.position) <= GUARDED_M
        for foe in situation.foes
        for post in posts
    )


def _is_under_fire(situation: Situation) -> bool:
    """Whether it is hurt, and an enemy in sight could shoot it."""
    count = headcount(situation.state, situation.unit)
    return bool(count.wounded or count.out) and any(
        situation.away_m(foe) <= situation.threat_of(foe).range_m for foe in situation.foes
    )


def _is_at_stake(situation: Situation, orders: Orders) -> bool:
    """Whether its orders are to keep by a friend, or to a place that an aim names. It is not drawn away from those."""
    aims = (aim for aim in situation.state.all(BattleAim).values() if aim.place and knows_of(situation.known, aim))
    return bool(orders.ward) or any(aim.place == orders.place for aim in aims)


def _errand(situation: Situation, orders: Orders) -> Iterator[Command]:
    """Goes where its orders send it, and fights from there. With no known way there, it explores or forces one."""
    state, unit, tactics = situation.state, situation.unit, tactics_of(situation.state)
    is_caught = orders.kind == "hold" and any(state.in_contact(unit, foe) for foe in situation.foes[:1])
    has_come_to_a_stop = len(orders.places) > 1 and unit.spent_m and is_at(state, unit, orders.places[orders.stop - 1])
    may_go = can_move(situation) and not is_caught and not has_come_to_a_stop
    places = list(errands(state, unit, orders)) if may_go else []
    for goals in places:
        if unit.position in goals:
            break
        if route := way_to(situation, goals, min(goals, default=None)):
            yield from tactics.go(situation, route)
            break
    else:
        if places:
            yield from force_a_way(situation, places[0])
        if may_go and orders.place and (frontier := nearest_frontier(situation, orders.place)):
            yield from push_on(situation, frontier)
    situation.stays = True


def _flight(situation: Situation) -> Iterator[Command]:
    """With no way out it surrenders, if there is anyone to surrender to."""
    unit = situation.unit
    yield Escape(unit=unit.id)
    if not can_move(situation):
        pass
    elif route := way_out(situation):
        yield from tactics_of(situation.state).go(situation, route)
    elif situation.foes:
        yield Surrender(unit=unit.id)
    else:
        yield from force_a_way(situation, way_out_places(situation))
    situation.stays = True


def _light(situation: Situation) -> Iterator[Command]:
    """It strikes its light to search by, and puts it out when all that it does is show its bearer to the enemy."""
    unit = situation.unit
    if not unit.light_m or unit.hidden or situation.state.battle.light != "dark":
        return
    if not situation.foes:
        yield UseLight(unit=unit.id, lit=True)
    elif situation.away_m(situation.foes[0]) > DIM_REACH * unit.light_m + situation.state.battle.cell_m * unit.size:
        yield UseLight(unit=unit.id, lit=False)
