"""The steps up and down stairs, ladders and trapdoors."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Literal

from skirmish.geometry.caching import cached_method, cached_property
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.layout import Flight, Slab
from skirmish.geometry.levels import from_the_bottom, is_upstairs
from skirmish.geometry.movement.chunks import CLEARANCE_M
from skirmish.geometry.movement.crossing import VAULT_COST_M, Step, barriers_between, can_vault, lets_through
from skirmish.geometry.movement.doorways import Doorways
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.shapes import Point, between, bounds, side_of

# Far enough for the second row of hexes, when the wall runs through the first.
LADDER_REACH_CELLS = 1.75
CACHED_FLIGHTS = 500

FaultKind = Literal["same-level", "off-map", "no-floor", "no-footing", "wall"]
# Why stairs cannot be used, and at which end.
Fault = tuple[FaultKind, Position]


class Climbs:
    """The ways between the levels of one battlefield. Each can be taken in both directions."""

    def __init__(self, obstacles: Obstacles, doorways: Doorways, can_stand: Callable[[Position], bool]) -> None:
        self._obstacles, self._grid = obstacles, obstacles.grid
        self._doorways, self._can_stand = doorways, can_stand

    @cached_property
    def ends(self) -> set[Position]:
        """Every position that a climb may start from."""
        return {*self._ladder_steps, *self._flights}

    def leaving(self, position: Position) -> list[Step]:
        return [*self._ladder_steps.get(position, ()), *self.by_flights(position)]

    def by_flights(self, position: Position) -> Iterator[Step]:
        """Those of the climbs from a position whose two ends see each other."""
        for flight in self._flights.get(position, ()):
            foot, ups = self._up(flight)
            if position == foot:
                yield from ups
            else:
                yield from (up._replace(to=foot) for up in ups if up.to == position)

    def slabs_joined(self, position: Position) -> set[int | None]:
        """The slabs that climbs lead to from a position's own, walls aside. It ends at the ground, which is None."""
        obstacles, found = self._obstacles, {first := self._obstacles.slab_under(position)}
        waiting = [first]
        while waiting:
            if (slab := waiting.pop()) is not None:
                steps = (step for end in self._ends_on(slab) for step in self.leaving(end))
                waiting += (reached := {obstacles.slab_under(step.to) for step in steps} - found)
                found |= reached
        return found

    def fault(self, flight: Flight) -> Fault | None:
        """What keeps a flight from being used, if anything does."""
        if flight.start.level == flight.end.level:
            return "same-level", flight.end
        if self._up(flight)[1]:
            return None
        tests: dict[FaultKind, Callable[[Position], bool]] = {
            "off-map": self._grid.holds,
            "no-floor": self._obstacles.has_floor,
            "no-footing": self._can_stand,
        }
        faults = ((kind, end) for kind, passes in tests.items() for end in flight[:2] if not passes(end))
        return next(faults, ("wall", self._foot_and_top(flight)[1]))

    def onto_roof(self, roof: Slab, foot: Point) -> list[Step]:
        """The steps up a ladder, to whichever cells of its building's roof are nearest. It passes no other roof."""
        obstacles, bottom = self._obstacles, self._grid.cell_at(foot)
        overhead = [obstacles.slabs[index].id for index in obstacles.roofs_over(bottom)]
        if not self._can_stand(bottom) or (overhead and roof.id not in overhead):
            return []
        return self._onto_nearest(bottom, ROOF, lambda slab: slab.id == roof.id)

    def _ends_on(self, index: int) -> Iterator[Position]:
        slab = self._obstacles.slabs[index]
        left, top, right, bottom = bounds(slab.outline)
        for end in self.ends:
            x, y = self._grid.centre(end)
            if left <= x <= right and top <= y <= bottom and self._obstacles.slab_under(end) == index:
                yield end

    @cached_property
    def _ladder_steps(self) -> dict[Position, list[Step]]:
        steps = defaultdict(list)
        for roof in self._obstacles.layout.roofs:
            for foot in roof.ladders:
                bottom = self._grid.cell_at(foot)
                for up in [*self.onto_roof(roof, foot), *self._in_at_windows(bottom, building=roof.id)]:
                    steps[bottom].append(up)
                    steps[up.to].append(up._replace(to=bottom))
        return steps

    @cached_property
    def _flights(self) -> dict[Position, list[Flight]]:
        """By their ends. Only a ladder may end elsewhere than it is drawn, so the rest are not worked out yet."""
        flights = defaultdict(list)
        for flight in self._obstacles.layout.flights:
            tops = [up.to for up in self._up(flight)[1]] if flight.is_ladder else []
            for end in {flight.start, flight.end, *tops}:
                flights[end].append(flight)
        return flights

    @cached_method(CACHED_FLIGHTS)
    def _up(self, flight: Flight) -> tuple[Position, list[Step]]:
        """A flight's foot, and the steps up from there."""
        foot, top = self._foot_and_top(flight)
        if foot.level == top.level or not self._can_stand(foot):
            return foot, []
        if self._can_stand(top):
            is_indoors = top.level == GROUND or self._is_beneath(foot, top)
            if step := self._straight(foot, top) if is_indoors else self._over_the_edge(foot, top):
                return foot, [step._replace(is_capped=True)]
        if not flight.is_ladder or self._is_roofed_over(foot):
            return foot, []
        leaning = self._in_at_windows(foot, level=top.level)
        return foot, leaning or self._onto_nearest(foot, top.level, lambda slab: slab.height_m > 0)

    def _foot_and_top(self, flight: Flight) -> tuple[Position, Position]:
        start, end, _is_ladder = flight
        if ROOF in (start.level, end.level) and all(map(self._obstacles.has_floor, (start, end))):
            rises = self._obstacles.elevation_m(start) <= self._obstacles.elevation_m(end)
        else:
            rises = from_the_bottom([start.level, end.level])[0] == start.level
        return (start, end) if rises else (end, start)

    def _is_beneath(self, foot: Position, top: Position) -> bool:
        """Whether a flight comes up through the floor at its top, and so meets none of that floor's walls."""
        return foot.level < GROUND or self._obstacles.slab_under(top) in self._obstacles.slabs_at(foot)

    def _is_roofed_over(self, position: Position) -> bool:
        obstacles = self._obstacles
        floor_m = obstacles.elevation_m(position)
        return floor_m < 0 or any(obstacles.slabs[each].height_m > floor_m for each in obstacles.slabs_at(position))

    def _straight(self, foot: Position, top: Position) -> Step:
        return Step(top, self._grid.distance_m(foot, top) + self._rise_m(foot, top), "climb")

    def _over_the_edge(self, foot: Position, top: Position) -> Step | None:
        """A climb from outside, past whatever stands at the height of its top."""
        a, b, top_m = self._grid.centre(foot), self._grid.centre(top), self._obstacles.elevation_m(top)
        met = barriers_between(a, b, top_m, self._obstacles.barriers_near(a, math.dist(a, b) + CLEARANCE_M))
        walls = [each for each in met if not lets_through(each, top.level, top_m)]
        if not can_vault(walls, top_m):
            return None
        cost_m = self._straight(foot, top).cost_m + (VAULT_COST_M if walls else 0)
        return Step(top, cost_m, "climb").through([each for each in met if each not in walls])

    def _onto_nearest(self, foot: Position, level: int, is_wanted: Callable[[Slab], bool]) -> list[Step]:
        obstacles, grid = self._obstacles, self._grid
        tops = {
            top: grid.distance_m(foot, top)
            for top in (cell.on(level) for cell in grid.around(grid.centre(foot), 2))
            if self._can_stand(top)
            and (slab := obstacles.slab_under(top)) is not None
            and is_wanted(obstacles.slabs[slab])
        }
        reach_m = min([LADDER_REACH_CELLS * grid.cell_m, *tops.values()]) + 1e-6
        steps = (self._over_the_edge(foot, top) for top, length_m in tops.items() if length_m <= reach_m)
        return [step for step in steps if step]

    def _in_at_windows(self, foot: Position, *, level: int | None = None, building: str | None = None) -> list[Step]:
        """The steps up a ladder outdoors and in by the windows and doors beside it, of one level or one building."""
        obstacles, grid, steps = self._obstacles, self._grid, []
        if not obstacles.layout.floors or not self._can_stand(foot) or self._is_roofed_over(foot):
            return []
        centre, reach_m = grid.centre(foot), LADDER_REACH_CELLS * grid.cell_m + 1e-6
        for opening in obstacles.openings_near(centre, reach_m):
            middle = between(opening.a, opening.b, 0.5)
            if not is_upstairs(opening.level) or level not in (None, opening.level):
                continue
            if math.dist(centre, middle) > reach_m or not (doorway := self._doorways.of(opening.opening)):
                continue
            top = doorway.back if side_of(centre, opening.a, opening.b) > 0 else doorway.front
            slab = obstacles.slab_under(top) if top and top.level == opening.level else None
            if top is None or slab is None or building not in (None, obstacles.slabs[slab].id):
                continue
            if not barriers_between(centre, middle, opening.base_m, doorway.others):
                cost_m = math.dist(centre, middle) + math.dist(middle, grid.centre(top)) + self._rise_m(foot, top)
                steps.append(Step(top, cost_m, "climb", via=middle).through(doorway.leaves))
        return steps

    def _rise_m(self, foot: Position, top: Position) -> float:
        return abs(self._obstacles.elevation_m(top) - self._obstacles.elevation_m(foot))
