"""Where a unit walks: at the enemy, to where he was last seen or heard, or in search of him."""

import math
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from heapq import nsmallest

from skirmish.autopilot.frontier import Frontier, nearest_frontier
from skirmish.autopilot.situation import Situation
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import TOLERANCE_M, MoveConditions, Route
from skirmish.geometry.movement.steps import Step
from skirmish.rules.commands.doors import UseDoor
from skirmish.rules.commands.moves import Move
from skirmish.rules.movement.errands import first_part, noises_to_look_into
from skirmish.rules.movement.planning import move_conditions, paths_of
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
    if not can_move(situation):
        return
    if route := way_to_anyone(situation, situation.foes) or _way_to_a_lead(situation):
        yield from move_along(situation, route)
    elif frontier := nearest_frontier(situation):
        yield from push_on(situation, frontier)
    else:
        yield from move_along(situation, _way_of_search(situation))


def push_on(situation: Situation, frontier: Frontier) -> Iterator[Move | UseDoor]:
    """The move to the edge of explored ground, and there the opening of a door."""
    yield from move_along(situation, frontier.route)
    if not frontier.route.steps:
        yield from (UseDoor(unit=situation.unit.id, door=door, deed="open") for door in frontier.doors)


def follow(situation: Situation, others: Iterable[Unit]) -> Iterator[Move]:
    """The move towards the first of these units that there is a way to."""
    if can_move(situation):
        yield from move_along(situation, way_to_anyone(situation, others))


def way_to_anyone(situation: Situation, others: Iterable[Unit]) -> Route | None:
    """The whole way into contact with the first of these that there is a way to."""
    state, unit, known = situation.state, situation.unit, situation.known
    taken = places_taken(state, unit, known.units) - {unit.position}
    enemies = places_taken(state, unit, situation.foes)
    for other in list(others)[:MAX_TARGETS]:
        beside = places_in_contact(known, unit, other)
        if route := way_to(situation, beside - taken or beside - enemies, other.position):
            return route
    return None


def furthest_stop(situation: Situation, route: Route, allowance_m: float) -> Position | None:
    """The last free position that an allowance reaches along a route."""
    walk = first_part(situation.state, situation.unit, route, allowance_m)
    return walk.end if walk else None


def move_to(unit: Unit, stop: Position) -> Move:
    return Move(unit=unit.id, col=stop.col, row=stop.row, level=stop.level)


def can_move(situation: Situation) -> bool:
    """Whether it has a step left to take. One whose last move was stopped before its first step does not try again."""
    state, unit = situation.state, situation.unit
    last = state.all(LastMove).get(unit.id)
    is_held = situation.stays or unit.carrier or (last is not None and not last.after.units)
    return not is_held and move_left_m(state, unit) + TOLERANCE_M >= state.battle.cell_m


def move_along(situation: Situation, route: Route | None) -> Iterator[Move]:
    """The move as far along a route as the unit can go this turn."""
    if route and (stop := furthest_stop(situation, route, move_left_m(situation.state, situation.unit))):
        yield move_to(situation.unit, stop)


def leads(situation: Situation) -> set[Position]:
    """The places where the unit could stand on the marker of an enemy last seen."""
    body = situation.state.bodies(situation.unit)
    return set(body.stopping_places(body.over(situation.search.leads(situation.known))))


def _way_to_a_lead(situation: Situation) -> Route | None:
    noises = (way_to(situation, goals) for goals in noises_to_look_into(situation.known, situation.unit))
    return way_to(situation, leads(situation)) or next(filter(None, noises), None)


def _way_of_search(situation: Situation) -> Route | None:
    search, known, body = situation.search, situation.known, situation.state.bodies(situation.unit)
    spots = set(body.stopping_places(search.unseen(known, situation.unit.position)))
    route = _way_in_the_dark(situation, spots) or way_to(situation, spots)
    if route is None:
        search.start_over(spots)
    return route


def _way_in_the_dark(situation: Situation, spots: Set[Position]) -> Route | None:
    """By night every side searches from the map's middle outwards, or they could grope past each other for ever."""
    battle = situation.state.battle
    if battle.light != "dark":
        return None
    away_m = situation.state.field.grid.distance_from(Position(battle.cols // 2, battle.rows // 2))
    return way_to(situation, set(nsmallest(CENTRAL_SPOTS, spots, key=lambda spot: (away_m(spot), spot))))


def way_to(situation: Situation, goals: Set[Position], around: Position | None = None) -> Route | None:
    """The whole way to the nearest of some places. It is found sooner if they all lie `around` one."""
    state, unit = situation.state, situation.unit
    conditions, longest_m = move_conditions(state, unit), state.ruleset.allowance_m(state, unit) + TOLERANCE_M
    route = paths_of(state, unit).nearest(unit.position, frozenset(goals), conditions, math.inf, around)
    if route and any(step.cost_m > longest_m for step in route.steps):
        conditions = ShortStrides(**vars(conditions), longest_m=longest_m)
        return paths_of(state, unit).nearest(unit.position, frozenset(goals), conditions, math.inf, around)
    return route
