"""Where a unit walks: at the enemy, to where he was last seen, or in search of him."""

import math
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from heapq import nsmallest
from itertools import accumulate

from skirmish.autopilot.frontier import nearest_frontier
from skirmish.autopilot.situation import Situation
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import TOLERANCE_M, MoveConditions, Route
from skirmish.geometry.movement.steps import Step
from skirmish.rules.commands.doors import UseDoor
from skirmish.rules.commands.moves import Move
from skirmish.rules.movement.planning import move_conditions, paths_of, stop_clear
from skirmish.rules.movement.room import places_in_contact, places_taken
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.records.state import move_left_m

# Finding that there is no way to someone means trying every way, so only the nearest few are tried.
MAX_TARGETS = 3
CENTRAL_SPOTS = 6


@dataclass(frozen=True)
class ShortStrides(MoveConditions):
    """Conditions that rule out long steps, for someone too slow to take a ladder or a window in one turn."""

    longest_m: float = math.inf

    def price(self, step: Step) -> float | None:
        price = super().price(step)
        return None if price is None or price > self.longest_m else price


def advance(situation: Situation) -> Iterator[Move | UseDoor]:
    """The move towards the enemy, unless the unit is upon him or can go no further this turn."""
    if not _can_move(situation):
        return
    if route := way_to_anyone(situation, situation.foes) or _way_to_a_lead(situation):
        yield from _move_along(situation, route)
    elif frontier := nearest_frontier(situation):
        yield from _move_along(situation, frontier.route)
        if not frontier.route.steps:
            yield from (UseDoor(unit=situation.unit.id, door=door, deed="open") for door in frontier.doors)
    else:
        yield from _move_along(situation, _way_of_search(situation))


def follow(situation: Situation, others: Iterable[Unit]) -> Iterator[Move]:
    """The move towards the first of these units that there is a way to."""
    if _can_move(situation):
        yield from _move_along(situation, way_to_anyone(situation, others))


def way_to_anyone(situation: Situation, others: Iterable[Unit]) -> Route | None:
    """The whole way into contact with the first of these that there is a way to."""
    state, unit, known = situation.state, situation.unit, situation.known
    taken = places_taken(state, unit, known.units) - {unit.position}
    enemies = places_taken(state, unit, situation.foes)
    for other in list(others)[:MAX_TARGETS]:
        beside = places_in_contact(known, unit, other)
        if route := _way(situation, beside - taken or beside - enemies, other.position):
            return route
    return None


def furthest_stop(situation: Situation, route: Route, allowance_m: float) -> Position | None:
    """The last free position that an allowance reaches along a route."""
    costs = accumulate(step.cost_m for step in route.steps)
    within = route.steps[: sum(cost_m <= allowance_m + TOLERANCE_M for cost_m in costs)]
    walk = stop_clear(situation.state, situation.unit, Route(route.start, within))
    return walk.end if walk.steps else None


def move_to(unit: Unit, stop: Position) -> Move:
    return Move(unit=unit.id, col=stop.col, row=stop.row, level=stop.level)


def _can_move(situation: Situation) -> bool:
    """Whether it has a step left to take. One whose last move was stopped before its first step does not try again."""
    state, unit = situation.state, situation.unit
    last = state.all(LastMove).get(unit.id)
    was_stopped = last is not None and not last.after.units
    return not (unit.carrier or was_stopped) and move_left_m(state, unit) + TOLERANCE_M >= state.battle.cell_m


def _move_along(situation: Situation, route: Route | None) -> Iterator[Move]:
    if route and (stop := furthest_stop(situation, route, move_left_m(situation.state, situation.unit))):
        yield move_to(situation.unit, stop)


def _way_to_a_lead(situation: Situation) -> Route | None:
    body = situation.state.bodies(situation.unit)
    return _way(situation, set(body.stopping_places(body.over(situation.search.leads(situation.known)))))


def _way_of_search(situation: Situation) -> Route | None:
    search, known, body = situation.search, situation.known, situation.state.bodies(situation.unit)
    spots = set(body.stopping_places(search.unseen(known, situation.unit.position)))
    route = _way_in_the_dark(situation, spots) or _way(situation, spots)
    if route is None:
        search.start_over()
    return route


def _way_in_the_dark(situation: Situation, spots: Set[Position]) -> Route | None:
    """By night every side searches from the map's middle outwards, or they could grope past each other for ever."""
    battle = situation.state.battle
    if battle.light != "dark":
        return None
    away_m = situation.state.field.grid.distance_from(Position(battle.cols // 2, battle.rows // 2))
    return _way(situation, set(nsmallest(CENTRAL_SPOTS, spots, key=lambda spot: (away_m(spot), spot))))


def _way(situation: Situation, goals: Set[Position], around: Position | None = None) -> Route | None:
    state, unit = situation.state, situation.unit
    conditions, longest_m = move_conditions(state, unit), state.ruleset.allowance_m(state, unit) + TOLERANCE_M
    route = paths_of(state, unit).nearest(unit.position, frozenset(goals), conditions, math.inf, around)
    if route and any(step.cost_m > longest_m for step in route.steps):
        conditions = ShortStrides(**vars(conditions), longest_m=longest_m)
        return paths_of(state, unit).nearest(unit.position, frozenset(goals), conditions, math.inf, around)
    return route
