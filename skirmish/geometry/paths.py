"""The cheapest way across the field, given the doors and enemies a mover knows of."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.steps import Step, Steps

OPEN_DOOR_COST_M = 1.0
# Sums of square roots differ in their last bits with the order of adding.
TOLERANCE_M = 1e-6


@dataclass(frozen=True)
class Gait:
    """What a kind of mover is able to do."""

    opens_doors: bool = True
    uses_doors: bool = True
    uses_windows: bool = True
    climbs: bool = True


@dataclass(frozen=True)
class Going:
    """The conditions of one move. `closed` doors can be opened on the way; `sealed` doors and windows cannot."""

    closed: frozenset[str] = frozenset()
    sealed: frozenset[str] = frozenset()
    enemies: frozenset[Position] = frozenset()
    gait: Gait = Gait()

    def price(self, step: Step) -> float | None:
        """What the step costs, or None when it cannot be taken."""
        if step.to in self.enemies or (step.flanks and self.enemies.issuperset(step.flanks)):
            return None
        if step.manner == "climb" and not self.gait.climbs:
            return None
        if step.windows and not (self.gait.uses_windows and self.sealed.isdisjoint(step.windows)):
            return None
        if not step.doors:
            return step.cost_m
        if not (self.gait.uses_doors and self.sealed.isdisjoint(step.doors)):
            return None
        if self.closed.isdisjoint(step.doors):
            return step.cost_m
        return step.cost_m + OPEN_DOOR_COST_M if self.gait.opens_doors else None

    def after(self, route: "Route") -> "Going":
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
    def __init__(self, grid: Grid, steps: Steps) -> None:
        self._grid = grid
        self._steps = steps

    def reach(self, start: Position, going: Going, limit_m: float) -> dict[Position, float]:
        """The cost of every position within the limit."""
        return {position: cost_m for position, cost_m, _ in self._explore(start, going, limit_m, None)}

    def route(self, start: Position, stops: Sequence[Position], going: Going, limit_m: float) -> Route | None:
        """The cheapest route through the stops in order, if one lies within the limit."""
        route = Route(start)
        for stop in stops:
            leg = self._leg(route.end, stop, going.after(route), limit_m - route.cost_m)
            if leg is None:
                return None
            route = Route(start, route.steps + leg)
        return route

    def _leg(self, start: Position, goal: Position, going: Going, limit_m: float) -> tuple[Step, ...] | None:
        arrivals = {}
        for position, _, arrival in self._explore(start, going, limit_m, goal):
            arrivals[position] = arrival
            if position == goal:
                steps = []
                while arrival := arrivals[position]:
                    position, step, price = arrival
                    steps.append(replace(step, cost_m=price))
                return tuple(reversed(steps))
        return None

    def _explore(
        self, start: Position, going: Going, limit_m: float, goal: Position | None
    ) -> Iterator[tuple[Position, float, tuple[Position, Step, float] | None]]:
        """Positions, cheapest first, each with the step that led there: A* with a goal, Dijkstra without."""
        costs = {start: 0.0}
        arrivals: dict[Position, tuple[Position, Step, float]] = {}
        frontier = [(0.0, 0.0, start)]
        while frontier:
            _, cost_m, position = heapq.heappop(frontier)
            if cost_m > costs[position]:
                continue
            yield position, cost_m, arrivals.get(position)
            for step in self._steps.leaving(position):
                price = going.price(step)
                if price is None or (total := cost_m + price) >= costs.get(step.to, float("inf")) - TOLERANCE_M:
                    continue
                estimate = total + (self._grid.distance_m(step.to, goal) if goal else 0)
                if estimate <= limit_m + TOLERANCE_M:
                    costs[step.to] = total
                    arrivals[step.to] = position, step, price
                    heapq.heappush(frontier, (estimate, total, step.to))
