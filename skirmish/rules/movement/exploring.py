"""A move with no allowance. It stops where an enemy comes into sight, and the mover's followers come after it."""

import math
from bisect import bisect_left
from collections.abc import Sequence, Set
from copy import deepcopy
from dataclasses import replace
from functools import cache

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import Route
from skirmish.rules.actor import GM
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.party import followers_of, leader_of, stop_following
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.planning import move_conditions, paths_of, plan_route, stop_clear
from skirmish.rules.movement.room import places_taken
from skirmish.rules.movement.walking import STOPPED, walk_route
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.questions import Question
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import Listing, _

LEFT_BEHIND = Wording("left-behind", _("%(unit)s cannot follow, and stays behind"))
LEFT_PARTY = Wording("left-party", _("%(unit)s no longer follows %(leader)s"))

# Routes this long come with a unit's card. The server is asked for a longer one.
READY_ROUTE_CELLS = 16
# How much further than its leader a follower will walk to keep up.
CATCH_UP_CELLS = 40


def plan_walk(state: State, unit: Unit, stops: Sequence[Position]) -> Route:
    """The cheapest route through the stops, however long, or the refusal that says why there is none."""
    try:
        # With a limit, the search for a place that is shut off ends soon, and names what is in the way.
        return plan_route(state, unit, stops, READY_ROUTE_CELLS * state.battle.cell_m)
    except Refusal as refusal:
        if refusal.code != "too-far":
            raise
    route = plan_route(state, unit, stops, math.inf)
    if route.end != stops[-1] or not set(route.positions).issuperset(stops):
        raise Refusal("too-far", _("No way there was found. If there is one, go part of it first."))
    return route


def walk_with_party(context: CommandContext, unit: Unit, route: Route, via: Sequence[Position] = ()) -> Route:
    """Walks a unit and then its followers, and returns the part of the route that it walked.

    A follower that is moved by itself has left its party.
    """
    if leader := leader_of(context.state, unit):
        stop_following(context, unit)
        context.tell(LEFT_PARTY, to=(GM, unit.side), unit=unit, leader=leader)
    followers = followers_of(context.state, unit)
    walked = walk_warily(context, unit, route)
    passed = [stop for stop in via if stop in walked.positions]
    busy = {each for question in context.state.all(Question).values() for each in question.participants}
    for follower in followers if walked.steps else ():
        trail = None if follower.id in busy else _trail(context.state, follower, walked, passed)
        if trail is None:
            context.tell(LEFT_BEHIND, to=(GM, unit.side), unit=follower)
            context.notice = context.notice or context.events[-1].phrase
        elif trail.steps:
            walk_warily(context, follower, trail)
    return walked


def walk_warily(context: CommandContext, unit: Unit, route: Route) -> Route:
    """Walks a route as far as the first place to stand from which a new enemy has been seen."""
    state, unseen = context.state, _unseen_enemies(context, unit.side)

    @cache
    def tried(steps: int) -> tuple[CommandContext, Route]:
        trial = CommandContext(state, context.actor)
        trial.glimpses = deepcopy(context.glimpses)
        return trial, walk_route(trial, unit, Route(route.start, route.steps[:steps]))

    def sighted(steps: int) -> Set[str]:
        return unseen & tried(steps)[0].glimpses[unit.side].units.keys()

    steps = len(route.steps)
    if sighted(steps):
        halts = _halts(state, unit, route)
        steps = halts[bisect_left(halts, True, key=lambda each: bool(sighted(each)))]
    trial, walked = tried(steps)
    context.state, context.glimpses, context.notice = trial.state, trial.glimpses, trial.notice or context.notice
    context.events += trial.events
    if steps < len(route.steps) and not trial.notice:
        enemies = Listing(tuple(each.mention for each in state.fielded if each.id in sighted(steps)))
        context.tell(STOPPED, to=(GM, unit.side), unit=unit, reason=_("sighted %(units)s", units=enemies))
        context.notice = context.events[-1].phrase
    context.put(context.state.units[unit.id].with_movement_restored())
    state.ruleset.explored(context, context.state.units[unit.id], walked)
    return walked


def _unseen_enemies(context: CommandContext, side: str) -> set[str]:
    """Those still on their feet that the side has not in sight, and has not glimpsed during this command.

    Whoever walks up to a fight stops on seeing any enemy in it, or it could cross the field in no time.
    """
    state, glimpsed = context.state, context.glimpses[side].units
    known = KnownState(state, side)
    fighting = state.standing.keys() - state.out if state.turn.phase == "play" else set()
    return {each for each in state.standing if (each in fighting or not known.sees(each)) and each not in glimpsed}


def _halts(state: State, unit: Unit, route: Route) -> list[int]:
    """The numbers of steps after which the unit could stop: not on a friend, nor half through a window."""
    taken, body = places_taken(state, unit, KnownState(state, unit.side).units), state.bodies(unit)
    on_the_way = enumerate(route.positions[1:-1], start=1)
    return [*(steps for steps, at in on_the_way if at not in taken and body.can_stop(at)), len(route.steps)]


def _trail(state: State, follower: Unit, led: Route, via: Sequence[Position]) -> Route | None:
    """The way to the last free place behind the leader. It opens a door only if there is no other way."""
    paths, usual = paths_of(state, follower), move_conditions(state, follower).after(led)
    goals, limit_m = state.bodies(follower).over([led.end]), led.cost_m + CATCH_UP_CELLS * state.battle.cell_m
    through_open_doors = replace(usual, closed=frozenset(), sealed=usual.sealed | usual.closed)
    for conditions in (through_open_doors, usual):
        first = paths.route(follower.position, via, conditions, limit_m) or Route(follower.position)
        if rest := paths.nearest(first.end, goals, conditions, limit_m, led.end):
            return stop_clear(state, follower, Route(first.start, first.steps + rest.steps))
    return None
