"""Meeting halfway: two fighters who have declared moves at each other both move at once."""

from dataclasses import replace
from itertools import accumulate, combinations

from skirmish.api import (
    OVERSHOOT_CELLS,
    TOLERANCE_M,
    YARD_M,
    CommandContext,
    KnownState,
    Route,
    State,
    Unit,
    Wording,
    _,
    move_conditions,
    stop_clear,
    walk_route,
    way_into_contact,
)
from skirmish.rulesets.gurps.facing import hexes_apart
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import ACTIONS
from skirmish.rulesets.gurps.order import Contest, Declaration, update_entry
from skirmish.rulesets.gurps.rolls import watchers
from skirmish.rulesets.gurps.sheet import fighter_of
from skirmish.rulesets.gurps.turn import allowance_at, face_along

MET = Wording("gurps-met", _("%(unit)s and %(other)s rush at each other"))


def split(gap: int, moves: tuple[int, int], limits: tuple[int, int]) -> tuple[int, int]:
    """Their shares of the hexes between them. An odd hex is the faster's, and each makes up what the other cannot."""
    fast = int(moves[1] > moves[0])
    total = sum(moves) or 1
    fair = (2 * gap * moves[fast] + total) // (2 * total)
    faster = min(limits[fast], max(fair, gap - limits[1 - fast]))
    slower = min(limits[1 - fast], gap - faster)
    return (slower, faster) if fast else (faster, slower)


def meet_halfway(context: CommandContext, contest: Contest) -> None:
    for (one, first), (other, second) in combinations(contest.entries.items(), 2):
        a, b = context.state.units[one], context.state.units[other]
        if _closes_on(context.state, a, first.declared, b) and _closes_on(context.state, b, second.declared, a):
            _meet(context, (a, first.declared), (b, second.declared))


def _closes_on(state: State, unit: Unit, declared: Declaration, other: Unit) -> bool:
    if unit.hidden or declared.target != other.id or not declared.stops:
        return False
    return hexes_apart(state, unit.at(declared.stops[-1]), other) < hexes_apart(state, unit, other)


def _meet(context: CommandContext, first: tuple[Unit, Declaration], second: tuple[Unit, Declaration]) -> None:
    state, (a, ours), (b, theirs) = context.state, first, second
    allowances = [allowance_at(state, unit, ACTIONS[declared.action].pace) for unit, declared in (first, second)]
    # Two large bodies cannot walk one line from its two ends, so each takes its own way into contact.
    is_large, horizon_m = max(a.size, b.size) > 1, sum(allowances) + OVERSHOOT_CELLS * YARD_M
    if is_large:
        there, back = way_into_contact(state, a, b, horizon_m), way_into_contact(state, b, a, horizon_m)
    else:
        there = _way(state, a, b, None, horizon_m)
        back = there and _way(state, b, a, there, horizon_m)
    if not (there and back):
        return
    moves = (fighter_of(a).move, fighter_of(b).move) if house_rules(state).split_by_move else (1, 1)
    limits = min(ours.hexes, _hexes_within(there, allowances[0])), min(theirs.hexes, _hexes_within(back, allowances[1]))
    context.tell(MET, to=sorted({*watchers(state, a)} & {*watchers(state, b)}), unit=a, other=b)
    gap = len(there.steps) if is_large else len(there.steps) - 1
    for unit, planned, share, allowance_m in zip(
        (a, b), (there, back), split(gap, moves, limits), allowances, strict=True
    ):
        route = planned
        if is_large and unit is b:
            route = way_into_contact(context.state, b, context.state.units[a.id], horizon_m) or Route(b.position)
        walk = stop_clear(
            context.state, unit, Route(route.start, route.steps[: min(share, _hexes_within(route, allowance_m))])
        )
        face_along(context, unit, walk_route(context, unit, walk))
        update_entry(context, unit.id, moved=True)


def _way(state: State, unit: Unit, other: Unit, retracing: Route | None, horizon_m: float) -> Route | None:
    """The whole way to where the other stands."""
    conditions = move_conditions(state, unit)
    stops = retracing.positions[-2::-1] if retracing else (other.position,)
    return KnownState(state, unit.side).walkable.paths.route(
        unit.position, stops, replace(conditions, enemies=conditions.enemies - {other.position}), horizon_m
    )


def _hexes_within(route: Route, allowance_m: float) -> int:
    return sum(cost_m <= allowance_m + TOLERANCE_M for cost_m in accumulate(step.cost_m for step in route.steps))
