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
    walk_route,
)
from skirmish.rulesets.gurps.facing import hexes_between
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import ACTIONS
from skirmish.rulesets.gurps.order import Contest, Declaration, update_entry
from skirmish.rulesets.gurps.rolls import watchers
from skirmish.rulesets.gurps.sheet import fighter_of
from skirmish.rulesets.gurps.turn import allowance_at, face_along, stop_clear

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
        if _closes_on(a, first.declared, b) and _closes_on(b, second.declared, a):
            _meet(context, (a, first.declared), (b, second.declared))


def _closes_on(unit: Unit, declared: Declaration, other: Unit) -> bool:
    if unit.hidden or declared.target != other.id or not declared.stops:
        return False
    return hexes_between(declared.stops[-1], other.position) < hexes_between(unit.position, other.position)


def _meet(context: CommandContext, first: tuple[Unit, Declaration], second: tuple[Unit, Declaration]) -> None:
    state, (a, ours), (b, theirs) = context.state, first, second
    allowances = [allowance_at(state, unit, ACTIONS[declared.action].pace) for unit, declared in (first, second)]
    there = _way(state, a, b, None, sum(allowances))
    back = there and _way(state, b, a, there, sum(allowances))
    if not (there and back):
        return
    moves = (fighter_of(a).move, fighter_of(b).move) if house_rules(state).split_by_move else (1, 1)
    limits = min(ours.hexes, _hexes_within(there, allowances[0])), min(theirs.hexes, _hexes_within(back, allowances[1]))
    context.tell(MET, to=sorted({*watchers(state, a)} & {*watchers(state, b)}), unit=a, other=b)
    for unit, route, share in zip((a, b), (there, back), split(len(there.steps) - 1, moves, limits), strict=True):
        walk = stop_clear(context.state, unit, Route(route.start, route.steps[:share]))
        face_along(context, unit, walk_route(context, unit, walk))
        update_entry(context, unit.id, moved=True)


def _way(state: State, unit: Unit, other: Unit, retracing: Route | None, allowance_m: float) -> Route | None:
    """The whole way to where the other stands."""
    conditions = move_conditions(state, unit)
    stops = retracing.positions[-2::-1] if retracing else (other.position,)
    horizon_m = allowance_m + OVERSHOOT_CELLS * YARD_M
    return KnownState(state, unit.side).field.paths.route(
        unit.position, stops, replace(conditions, enemies=conditions.enemies - {other.position}), horizon_m
    )


def _hexes_within(route: Route, allowance_m: float) -> int:
    return sum(cost_m <= allowance_m + TOLERANCE_M for cost_m in accumulate(step.cost_m for step in route.steps))
