"""Path-finding: the cheapest way across the field, given the doors and enemies a mover knows of."""

import heapq
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.movement.flood_fill import flood
from skirmish.geometry.movement.steps import Step, Steps

OPEN_DOOR_COST_M = 1.0
# Sums of square roots differ in their last bits with the order of adding.
TOLERANCE_M = 1e-6
CACHED_ROUTES = 128
# The positions tried before a search with no limit settles for part of the way.
MAX_TRIED = 20_000
# The positions tried from one end before giving up on whether two places are joined.
MAX_FLOODED = 1_500
# A walled-in place with more positions than this is a world of its own, such as a whole dungeon.
LARGEST_ENCLOSURE = 4_000

# Where a step came from, and its price.
Arrival = tuple[Position, Step, float]


@dataclass(frozen=True)
class MoveAbilities:
    """What a kind of mover is able to do."""

    opens_doors: bool = True
    uses_doors: bool = True
    uses_windows: bool = True
    climbs: bool = True


@dataclass(frozen=True)
class MoveConditions:
    """The conditions of one move. `closed` doors can be opened on the way; `sealed` doors and windows cannot."""

    closed: frozenset[str] = frozenset()
    sealed: frozenset[str] = frozenset()
    enemies: frozenset[Position] = frozenset()
    abilities: MoveAbilities = MoveAbilities()

    def price(self, step: Step) -> float | None:
        """What the step costs, or None when it cannot be taken."""
        if step.to in self.enemies or (step.flanks and self.enemies.issuperset(step.flanks)):
            return None
        if step.kind == "climb" and not self.abilities.climbs:
            return None
        if step.windows and not (self.abilities.uses_windows and self.sealed.isdisjoint(step.windows)):
            return None
        if not step.doors:
            return step.cost_m
        if not (self.abilities.uses_doors and self.sealed.isdisjoint(step.doors)):
            return None
        if self.closed.isdisjoint(step.doors):
            return step.cost_m
        return step.cost_m + OPEN_DOOR_COST_M if self.abilities.opens_doors else None

    def after(self, route: "Route") -> "MoveConditions":
        return replace(self, closed=self.closed.difference(door for step in route.steps for door in step.doors))


@dataclass(frozen=True)
class Route:
    """Steps from a start; each step's cost includes the doors it opens."""

    start: Position
    steps: tuple[Step, ...] = ()

    @property
    def end(self) -> Position:
        return self.steps[-1].to if self.steps else self.start

    @property
    def cost_m(self) -> float:
        return sum(step.cost_m for step in self.steps)

    @property
    def positions(self) -> tuple[Position, ...]:
        return self.start, *(step.to for step in self.steps)


class Paths:
    """The path-finder of one battlefield."""

    def __init__(self, grid: Grid, steps: Steps) -> None:
        self._grid = grid
        self._steps = steps

    def reach(self, start: Position, conditions: MoveConditions, limit_m: float) -> dict[Position, float]:
        """The cost of every position within the limit."""
        return {position: cost_m for position, cost_m, _, _ in self._explore(start, conditions, limit_m, None)}

    def route(
        self, start: Position, stops: Sequence[Position], conditions: MoveConditions, limit_m: float
    ) -> Route | None:
        """The cheapest route through the stops in order, if one lies within the limit."""
        route = Route(start)
        for stop in stops:
            leg = self.nearest(route.end, frozenset([stop]), conditions.after(route), limit_m - route.cost_m, stop)
            if leg is None:
                return None
            route = Route(start, route.steps + leg.steps)
        return route

    @cached_method(CACHED_ROUTES)  # A move is planned for its preview, its check and its run.
    def nearest(
        self,
        start: Position,
        goals: frozenset[Position],
        conditions: MoveConditions,
        limit_m: float,
        around: Position | None,
    ) -> Route | None:
        """The cheapest route to any of the goals. It is found sooner when they all lie `around` one position.

        With no limit, the route to a goal too far off to be found goes only part of the way.
        """
        if not goals:
            return None
        spread_m = max(self._grid.distance_m(goal, around) for goal in goals) if around else 0.0
        arrivals: dict[Position, Arrival | None] = {}
        found: list[tuple[float, Position]] = []
        explored = self._explore(start, conditions, limit_m + spread_m, around)
        for position, cost_m, estimate_m, arrival in explored if limit_m < math.inf else islice(explored, MAX_TRIED):
            if found and estimate_m > min(found)[0] + spread_m + TOLERANCE_M:
                break
            arrivals[position] = arrival
            if position in goals and cost_m <= limit_m + TOLERANCE_M:
                found.append((round(cost_m, 6), position))
                if len(found) == len(goals):
                    break
        if found:
            return _route_to(start, min(found)[1], arrivals)
        if limit_m < math.inf or len(arrivals) < MAX_TRIED:
            return None
        aim = around or min(sorted(goals), key=partial(self._grid.distance_m, start))
        return _route_to(start, min(arrivals, key=partial(self._grid.distance_m, aim)), arrivals)

    def joins(self, start: Position, goal: Position, conditions: MoveConditions) -> bool:
        """Whether a way of any length can be found. It tries from both ends, so a shut room at either is soon done."""

        def onward(here: Position) -> Iterator[Position]:
            return (step.to for step in self._steps.leaving(here) if conditions.price(step) is not None)

        out = flood(start, onward, partial(self._grid.distance_m, goal))
        back = self._leading_to(goal, conditions, partial(self._grid.distance_m, start))
        return any(here == goal or there == start for here, there in islice(zip(out, back, strict=False), MAX_FLOODED))

    def is_shut_off(self, goal: Position, start: Position, conditions: MoveConditions) -> bool:
        """Whether a place can be reached neither from the start nor from beyond the map."""
        grid = self._grid

        def from_either_m(cell: Position) -> float:
            to_edge = min(cell.col, cell.row, grid.cols - 1 - cell.col, grid.rows - 1 - cell.row)
            return min(to_edge * grid.cell_m, grid.distance_m(cell, start))

        return not any(
            cell == start or self._steps.is_way_in(cell) or tried == LARGEST_ENCLOSURE
            for tried, cell in enumerate(self._leading_to(goal, conditions, from_either_m))
        )

    def _leading_to(
        self, goal: Position, conditions: MoveConditions, rank: Callable[[Position], float]
    ) -> Iterator[Position]:
        def backward(here: Position) -> Iterator[Position]:
            return (start for start, step in self._steps.arriving(here) if conditions.price(step) is not None)

        return flood(goal, backward, rank)

    def _explore(
        self, start: Position, conditions: MoveConditions, limit_m: float, goal: Position | None
    ) -> Iterator[tuple[Position, float, float, Arrival | None]]:
        """Positions, cheapest first, with cost, estimate and last step: A* with a goal, Dijkstra without."""
        costs = {start: 0.0}
        arrivals: dict[Position, Arrival] = {}
        frontier = [(0.0, 0.0, start)]
        while frontier:
            estimate, cost_m, position = heapq.heappop(frontier)
            if cost_m > costs[position]:
                continue
            yield position, cost_m, estimate, arrivals.get(position)
            for step in self._steps.leaving(position):
                known_m = costs.get(step.to, math.inf) - TOLERANCE_M
                if cost_m + step.cost_m >= known_m:
                    continue
                price = conditions.price(step)
                if price is None or (total := cost_m + price) >= known_m:
                    continue
                estimate = total + (self._grid.distance_m(step.to, goal) if goal else 0)
                if estimate <= limit_m + TOLERANCE_M:
                    costs[step.to] = total
                    arrivals[step.to] = position, step, price
                    heapq.heappush(frontier, (estimate, total, step.to))


def _route_to(start: Position, end: Position, arrivals: Mapping[Position, Arrival | None]) -> Route:
    """The route to an end, found by following each step back to the start."""
    steps = []
    while arrival := arrivals[end]:
        end, step, price = arrival
        steps.append(step if price == step.cost_m else step._replace(cost_m=price))
    return Route(start, tuple(reversed(steps)))
