"""Path-finding: the cheapest way across the field, given the doors and enemies a mover knows of."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from typing import Any, Protocol

from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.movement.chunks import SLOW_FACTOR, Stride
from skirmish.geometry.movement.diagonals import TRUE_DIAGONALS, DiagonalRule, priced_strides
from skirmish.geometry.movement.flood_fill import flood
from skirmish.geometry.movement.steps import Step
from skirmish.geometry.shapes import Point

OPEN_DOOR_COST_M = 1.0
# Sums of square roots differ in their last bits with the order of adding.
TOLERANCE_M = 1e-6
CACHED_ROUTES = 8
# The positions tried before a search with no limit settles for part of the way.
MAX_TRIED = 20_000
# The positions tried from one end before giving up on whether two places are joined.
MAX_FLOODED = 1_500
# A walled-in place with more positions than this is a world of its own, such as a whole dungeon.
LARGEST_ENCLOSURE = 4_000
# An estimate kept just short has A* finish every way into a cell before leaving it, as Dijkstra does, so both agree.
ESTIMATE_SHARE = 0.999

# The best way found into a position: the turns made so far, the last heading, where from, and the step if not a stride.
Arrival = tuple[int, int, Position, Step | None]


class StepGraph(Protocol):
    """What paths are found in: `Steps` for a body of one cell, and `LargeSteps` for a larger."""

    def leaving(self, position: Position) -> tuple[Step, ...]: ...
    def onward(self, position: Position) -> tuple[Sequence[Stride], Sequence[tuple[int, Step]]]: ...
    def stride(self, start: Position, end: Position) -> Step: ...
    def arriving(self, position: Position) -> Iterator[tuple[Position, Step]]: ...
    def is_way_in(self, position: Position) -> bool: ...


@dataclass(frozen=True)
class MoveAbilities:
    """What a kind of mover is able to do. A capped step never costs it more than `whole_move_m`."""

    opens_doors: bool = True
    uses_doors: bool = True
    uses_windows: bool = True
    climbs: bool = True
    whole_move_m: float = math.inf


@dataclass(frozen=True)
class MoveConditions:
    """The conditions of one move. `closed` doors can be opened on the way; `sealed` doors and windows cannot.

    `enemies` are the positions that the enemy keeps the mover from. Walking onto a `slow` one costs double.
    """

    closed: frozenset[str] = frozenset()
    sealed: frozenset[str] = frozenset()
    enemies: frozenset[Position] = frozenset()
    abilities: MoveAbilities = MoveAbilities()
    slow: frozenset[Position] = frozenset()
    diagonals: DiagonalRule = TRUE_DIAGONALS

    def price(self, step: Step) -> float | None:
        """What the step costs, or None when it cannot be taken."""
        if step.to in self.enemies or (step.flanks and self.enemies.issuperset(step.flanks)):
            return None
        if step.kind == "climb" and not self.abilities.climbs:
            return None
        if step.windows and not (self.abilities.uses_windows and self.sealed.isdisjoint(step.windows)):
            return None
        cost_m = self.diagonals.priced(step.cost_m, step.diagonals) * self._factor(step)
        if step.doors:
            if not (self.abilities.uses_doors and self.sealed.isdisjoint(step.doors)):
                return None
            if not self.closed.isdisjoint(step.doors):
                if not self.abilities.opens_doors:
                    return None
                cost_m += OPEN_DOOR_COST_M
        return min(cost_m, self.abilities.whole_move_m) if step.is_capped else cost_m

    def priced(self, step: Step) -> Step:
        return step._replace(cost_m=self.price(step) or 0.0, diagonals=step.diagonals * self._factor(step))

    def after(self, route: "Route") -> "MoveConditions":
        closed = self.closed.difference(door for step in route.steps for door in step.doors)
        return replace(self, closed=closed, diagonals=self.diagonals.after(route.steps))

    def _factor(self, step: Step) -> int:
        return SLOW_FACTOR if step.to in self.slow and step.kind == "walk" else 1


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


class Reach:
    """One search from a start: what it costs to get to each position, and by which way.

    Of ways that cost the same it keeps the one with fewer turns. The way to a position is the same whatever the
    search's limit or goal, so a route that is shown is the route that is walked.
    """

    def __init__(self, steps: StepGraph, start: Position, conditions: MoveConditions) -> None:
        self._steps, self._start, self._conditions = steps, start, conditions
        self.costs = {start: 0.0}
        self._arrivals: dict[Position, Arrival] = {start: (-1, -1, start, None)}

    def before(self, position: Position) -> Position | None:
        return None if position == self._start else self._arrivals[position][2]

    def via(self, position: Position) -> Point | None:
        """The middle of the opening that the last step bends through, if it does."""
        step = self._arrivals[position][3]
        return step.via if step else None

    def route_to(self, end: Position) -> Route:
        steps, rule = [], self._conditions.diagonals
        while end != self._start:
            steps.append(self._step_into(end))
            end = self._arrivals[end][2]
        return Route(self._start, tuple(rule.charged(reversed(steps)) if rule.half_m else reversed(steps)))

    def fill(self, limit_m: float) -> None:
        """Finds every position within a limit, each at what a move there is charged."""
        rule = self._conditions.diagonals
        found = [position for _cost_m, position in self.explore(limit_m + rule.half_m, None)]
        if rule.half_m:
            rules = {self._start: rule}
            for each in found[1:]:
                rules[each] = rules[self._arrivals[each][2]].after([self._step_into(each)])
                self.costs[each] += rule.half_m * (rule.is_odd - rules[each].is_odd)
            self.costs = {each: cost_m for each, cost_m in self.costs.items() if cost_m <= limit_m + TOLERANCE_M}

    def explore(
        self, limit_m: float, estimate_m: Callable[[Position], float] | None
    ) -> Iterator[tuple[float, Position]]:
        """Positions, each after its cost plus estimate, lowest first: A* with an estimate, Dijkstra without."""
        costs, arrivals, enemies = self.costs, self._arrivals, self._conditions.enemies
        frontier, rule = [(0.0, 0.0, self._start)], self._conditions.diagonals
        onward = self._onward_priced if self._conditions.slow or rule.kind != "true" else self._steps.onward
        share = ESTIMATE_SHARE * rule.least_share

        def arrive(to: Position, cost_m: float, arrival: Arrival) -> None:
            if cost_m > costs.get(to, math.inf) - TOLERANCE_M:
                if arrival[:3] < arrivals[to][:3]:
                    arrivals[to] = arrival
                return
            to = Position._make(to)
            rank = cost_m + estimate_m(to) * share if estimate_m else cost_m
            if rank <= limit_m + TOLERANCE_M:
                costs[to], arrivals[to] = cost_m, arrival
                heapq.heappush(frontier, (rank, cost_m, to))

        while frontier:
            rank, cost_m, here = heapq.heappop(frontier)
            if cost_m > costs[here]:
                continue
            yield rank, here
            (col, row, level), (turns, came, _from, _step) = here, arrivals[here]
            strides, others = onward(here)
            for heading, cols, rows, length_m, has_flanks, _diagonals in strides:
                to: Any = col + cols, row + rows, level  # Equal to a Position, and several times as quick to make.
                if cost_m + length_m > costs.get(to, limit_m) + TOLERANCE_M or to in enemies:
                    continue
                if not (has_flanks and (col + cols, row, level) in enemies and (col, row + rows, level) in enemies):
                    arrive(to, cost_m + length_m, (turns + (heading != came), heading, here, None))
            for heading, step in others:
                price = self._conditions.price(step)
                if price is not None and cost_m + price <= costs.get(step.to, limit_m) + TOLERANCE_M:
                    arrive(step.to, cost_m + price, (turns + (heading != came), heading, here, step))

    def _onward_priced(self, here: Position) -> tuple[Sequence[Stride], Sequence[tuple[int, Step]]]:
        """A stride onto a `slow` position becomes a step, which is priced when it is taken."""
        (col, row, level), (strides, others), slow = here, self._steps.onward(here), self._conditions.slow
        if slow:
            ends = {each: Position(col + each.cols, row + each.rows, level) for each in strides}
            slowed = ((each.heading, self._steps.stride(here, end)) for each, end in ends.items() if end in slow)
            strides, others = [each for each, end in ends.items() if end not in slow], [*others, *slowed]
        return priced_strides(self._conditions.diagonals, tuple(strides)), others

    def _step_into(self, position: Position) -> Step:
        _turns, _heading, before, step = self._arrivals[position]
        return self._conditions.priced(step or self._steps.stride(before, position))


class Paths:
    """The path-finder of one battlefield."""

    def __init__(self, grid: Grid, steps: StepGraph) -> None:
        self._grid = grid
        self._steps = steps

    def keep_routes(self, count: int) -> None:
        """Caches more routes than a server could afford, for a battle that is played out again and again."""
        self.nearest = lru_cache(count)(self.nearest)  # type: ignore[method-assign]

    def reach(self, start: Position, conditions: MoveConditions, limit_m: float) -> dict[Position, float]:
        """The cost of every position within the limit."""
        return dict(self.ways(start, conditions, limit_m).costs)

    @cached_method(1)  # The acting unit's card is made for each viewpoint and language that may move it.
    def ways(self, start: Position, conditions: MoveConditions, limit_m: float) -> Reach:
        """The cost of every position within the limit, and the route to it."""
        reach = Reach(self._steps, start, conditions)
        reach.fill(limit_m)
        return reach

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
        reach, tried = Reach(self._steps, start, conditions), []
        found: list[tuple[float, Position]] = []
        searched_m = limit_m + conditions.diagonals.half_m
        explored = reach.explore(searched_m + spread_m, self._grid.distance_from(around) if around else None)
        for estimate_m, position in explored if limit_m < math.inf else islice(explored, MAX_TRIED):
            if found and estimate_m > min(found)[0] + spread_m + TOLERANCE_M:
                break
            tried.append(position)
            if position in goals and reach.costs[position] <= searched_m + TOLERANCE_M:
                found.append((round(reach.costs[position], 6), position))
                if len(found) == len(goals):
                    break
        if found:
            route = reach.route_to(min(found)[1])
            return route if route.cost_m <= limit_m + TOLERANCE_M else None
        if limit_m < math.inf or len(tried) < MAX_TRIED:
            return None
        aim = around or min(sorted(goals), key=partial(self._grid.distance_m, start))
        return reach.route_to(min(tried, key=partial(self._grid.distance_m, aim)))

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
