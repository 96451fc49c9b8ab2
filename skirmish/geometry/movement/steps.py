"""Where a unit can stand, and the single steps that lead from there.

Most steps are strides over open ground, which `chunks` finds in bulk. The rest are worked out here, on first use. They
name the doors they pass and do not depend on their state.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from operator import itemgetter
from typing import Literal, NamedTuple

import shapely

from skirmish.geometry.caching import cached_method, cached_property
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.movement.chunks import CLEARANCE_M, SEARCH_CELLS, SLOW_FACTOR, VAULT_HEIGHT_M, Chunks, Stride
from skirmish.geometry.obstacles import PARTY_WALL_M, Barrier, Obstacles, Roof
from skirmish.geometry.shapes import Point, between, distance_to_segment, edges, passes_within, side_of

__all__ = ["CLEARANCE_M", "ROOFS_TOUCH_M", "ROOF_STEP_M", "SEARCH_CELLS", "VAULT_HEIGHT_M", "Step", "StepKind", "Steps"]

VAULT_COST_M = 2.0
WINDOW_COST_M = 3.0
ROOF_STEP_M = 1.5
ROOFS_TOUCH_M = 0.3
SAFE_DROP_M = 3.0
# Far enough for the second row of hexes, when the wall runs through the first.
LADDER_REACH_CELLS = 1.75
CACHED_CELLS = 1_500
CACHED_PASSAGES = 500
# The heading of a step that does not follow the grid.
ASKEW = 8

StepKind = Literal["walk", "vault", "climb", "drop"]


class Step(NamedTuple):
    """One step to a position, with the doors and windows it passes. `flanks` are the cells whose corners it brushes."""

    to: Position
    cost_m: float
    kind: StepKind = "walk"
    doors: tuple[str, ...] = ()
    windows: tuple[str, ...] = ()
    flanks: tuple[Position, ...] = ()
    via: Point | None = None

    @property
    def is_plain(self) -> bool:
        """Whether it is walked, with nothing to pass through."""
        return self.kind == "walk" and not self.doors and not self.windows


class Steps:
    """The graph that paths are found in: the steps between the positions of one battlefield."""

    def __init__(self, obstacles: Obstacles) -> None:
        self._obstacles = obstacles
        self._grid = obstacles.grid
        self.chunks = Chunks(obstacles)

    def can_stand(self, position: Position) -> bool:
        """One cell is not worth surveying its chunk for."""
        if not self._grid.holds(position):
            return False
        known = self.chunks.footing(position)
        return self._has_floor(position) and not self._on_a_wall(position) if known is None else known

    def leaving(self, position: Position) -> tuple[Step, ...]:
        (col, row, level), (strides, others) = position, self.onward(position)
        steps = list(others)
        for heading, cols, rows, cost_m, _has_flanks in strides:
            to = Position(col + cols, row + rows, level)
            steps.append((heading, Step(to, cost_m, flanks=self._grid.flanks(position, to))))
        return tuple(step for _heading, step in sorted(steps, key=itemgetter(0)))

    def onward(self, position: Position) -> tuple[Sequence[Stride], Sequence[tuple[int, Step]]]:
        """The same steps in the form that is quick to search: the strides, and the others, each after its heading."""
        chunk, cell = self.chunks.at(position)
        has_others = chunk.hindered[cell] or chunk.by_opening[cell] or position in self._ladder_steps
        return chunk.strides[cell], self._others(position) if has_others else ()

    def through_doors(self, position: Position) -> list[Step]:
        """Those of the steps from a position that pass a door."""
        return [step for _heading, step in self.onward(position)[1] if step.doors]

    def stride(self, start: Position, end: Position) -> Step:
        """The stride between two neighbours, as a step."""
        offset = end.col - start.col, end.row - start.row
        cost_m = next(each.cost_m for each in self.onward(start)[0] if (each.cols, each.rows) == offset)
        return Step(end, cost_m, flanks=self._grid.flanks(start, end))

    def arriving(self, position: Position) -> Iterator[tuple[Position, Step]]:
        """The steps that end here, each after its start. Only a drop cannot be taken both ways."""
        above = (cell.on(ROOF) for cell in self._grid.neighbours(position))
        for start in dict.fromkeys([*(step.to for step in self.leaving(position)), *filter(self.can_stand, above)]):
            yield from ((start, step) for step in self.leaving(start) if step.to == position)

    def is_way_in(self, position: Position) -> bool:
        """Whether it is ground on the map's edge that could be stepped onto from beyond."""
        grid, centre = self._grid, self._grid.centre(position)
        if position.level != GROUND or not grid.on_edge(position):
            return False
        near = self._obstacles.barriers_near(centre, grid.cell_m + CLEARANCE_M)
        around = (Position(position.col + cols, position.row + rows) for cols, rows in grid.offsets(position.row))
        return any(
            not grid.holds(cell) and not _barriers_between(centre, grid.centre(cell), 0, near) for cell in around
        )

    def climbs(self, roof: Roof, foot: Point) -> list[Step]:
        """The steps up a ladder, to whichever cells of its roof are nearest. Stairs go through no other roof."""
        obstacles, grid = self._obstacles, self._grid
        bottom = grid.cell_at(foot)
        if not self.can_stand(bottom):
            return []
        overhead = [obstacles.layout.roofs[index].id for index in obstacles.roofs_over(bottom)]
        if overhead and roof.id not in overhead:
            return []
        tops = {
            top: grid.distance_m(bottom, top)
            for top in (cell.on(ROOF) for cell in grid.around(grid.centre(bottom), 2))
            if self.can_stand(top) and obstacles.layout.roofs[obstacles.roofs_over(top)[0]].id == roof.id
        }
        reach_m = min([LADDER_REACH_CELLS * grid.cell_m, *tops.values()]) + 1e-6
        near, steps = obstacles.barriers_near(grid.centre(bottom), reach_m + CLEARANCE_M), []
        for top, length_m in tops.items():
            if length_m <= reach_m:
                walls = _barriers_between(grid.centre(bottom), grid.centre(top), roof.height_m, near)
                if _can_vault(walls, roof.height_m):
                    steps.append(Step(top, length_m + roof.height_m + (VAULT_COST_M if walls else 0), "climb"))
        return steps

    def _has_floor(self, position: Position) -> bool:
        if position.level == ROOF:
            return self._obstacles.roof_over(position) is not None
        return position.level == GROUND and not self._is_solid(position)

    def _is_solid(self, cell: Position) -> bool:
        obstacles = self._obstacles
        return cell in obstacles.blocked_cells or bool(obstacles.impassable_ground.at(self._grid.centre(cell)))

    def _on_a_wall(self, position: Position) -> bool:
        centre, floor = self._grid.centre(position), self._obstacles.elevation_m(position)
        return any(
            barrier.height_m > floor and distance_to_segment(centre, barrier.a, barrier.b) < CLEARANCE_M
            for barrier in self._obstacles.barriers_near(centre, CLEARANCE_M)
        )

    @cached_method(CACHED_CELLS)
    def _others(self, start: Position) -> tuple[tuple[int, Step], ...]:
        chunk, cell = self.chunks.at(start)
        steps = list(self._to_neighbours(start, chunk.hindered[cell], chunk.hindrances)) if chunk.hindered[cell] else []
        passages = (self._passage(opening).get(start) for opening in chunk.openings_by(start))
        if links := [*self._ladder_steps.get(start, ()), *filter(None, passages)]:
            ways = {(step.to, step.kind, step.doors, step.windows) for _heading, step in steps}
            steps += [(ASKEW, step) for step in links if (step.to, step.kind, step.doors, step.windows) not in ways]
        return tuple(steps)

    def _to_neighbours(self, start: Position, headings: int, near: Sequence[Barrier]) -> Iterator[tuple[int, Step]]:
        for heading, (cols, rows) in enumerate(self._grid.offsets(start.row)):
            if headings >> heading & 1:
                end = Position(start.col + cols, start.row + rows, start.level)
                if start.level == ROOF and self._obstacles.roof_over(end) is None:
                    end = end.on(GROUND)
                if self.can_stand(end) and (step := self._step(start, end, near)):
                    yield heading, step

    def _step(self, start: Position, end: Position, near: Sequence[Barrier]) -> Step | None:
        obstacles = self._obstacles
        a, b = self._grid.centre(start), self._grid.centre(end)
        flanks = self._grid.flanks(start, end)
        if start.level == GROUND:
            if obstacles.impassable_ground.along(a, b) or not obstacles.blocked_cells.isdisjoint(flanks):
                return None
        elif not self._can_leave_roof(start, end):
            return None

        from_m, to_m = obstacles.elevation_m(start), obstacles.elevation_m(end)
        floor = max(from_m, to_m)
        met = _barriers_between(a, b, floor, near)
        walls = [each for each in met if not each.opening or start.level == ROOF]
        if not _can_vault(walls, floor):
            return None

        cost_m = math.dist(a, b) * self._cost_factor(end) + (VAULT_COST_M if walls else 0)
        kind: StepKind = "vault" if walls else "walk"
        if end.level < start.level or round(from_m - to_m, 6) > ROOF_STEP_M:
            cost_m, kind = cost_m + from_m - to_m, "drop"
        if not met:
            return Step(end, cost_m, kind, flanks=flanks)
        return _through([each for each in met if each not in walls], end, cost_m, kind, flanks)

    def _can_leave_roof(self, start: Position, end: Position) -> bool:
        obstacles = self._obstacles
        rise_m = obstacles.elevation_m(end) - obstacles.elevation_m(start)
        if not -SAFE_DROP_M <= round(rise_m, 6) <= ROOF_STEP_M:
            return False
        here, there = obstacles.roof_over(start), obstacles.roof_over(end)
        if here is None or there is None or here == there:
            return True
        # Two roofs may touch at one end and part at the other.
        underfoot = shapely.LineString([self._grid.centre(start), self._grid.centre(end)]).buffer(ROOFS_TOUCH_M)
        ours, theirs = (obstacles.roofs.polygons[each].intersection(underfoot) for each in (here, there))
        return ours.distance(theirs) <= ROOFS_TOUCH_M + 1e-6

    def _cost_factor(self, cell: Position) -> int:
        slow = cell.level == GROUND and self._obstacles.ground.is_slow(self._grid.centre(cell))
        return SLOW_FACTOR if slow else 1

    @cached_property
    def _ladder_steps(self) -> dict[Position, list[Step]]:
        steps = defaultdict(list)
        for roof in self._obstacles.layout.roofs:
            for foot in roof.ladders:
                bottom = self._grid.cell_at(foot)
                for up in self.climbs(roof, foot):
                    steps[bottom].append(up)
                    steps[up.to].append(up._replace(to=bottom))
        return steps

    @cached_method(CACHED_PASSAGES)
    def _passage(self, opening_id: str) -> dict[Position, Step]:
        """The step through an opening in each direction, by its start. The grid gives none if it lies askew."""
        opening = self._obstacles.openings[opening_id]
        middle = between(opening.a, opening.b, 0.5)
        if not all(0 <= at <= most for at, most in zip(middle, self._grid.size_m, strict=True)):
            return {}
        near = self._obstacles.barriers_near(middle, (SEARCH_CELLS + 1) * self._grid.cell_m)
        leaves = [each for each in near if each.opening and distance_to_segment(middle, each.a, each.b) <= PARTY_WALL_M]
        others = [each for each in near if not (each.opening and each in leaves)]
        front, back = (
            self._threshold(opening, side, cells, others)
            for side, cells in zip((1, -1), tee(self._grid.around(middle, SEARCH_CELLS)), strict=True)
        )
        if front is None or back is None:
            return {}
        length_m = math.dist(self._grid.centre(front), middle) + math.dist(middle, self._grid.centre(back))
        return {
            start: _through(leaves, end, length_m * self._cost_factor(end), via=middle)
            for start, end in ((front, back), (back, front))
        }

    def _threshold(
        self, opening: Barrier, side: int, cells: Iterable[Position], barriers: Sequence[Barrier]
    ) -> Position | None:
        """The first of the cells on one side of an opening with a clear walk to its middle."""
        middle = between(opening.a, opening.b, 0.5)
        for cell in cells:
            centre = self._grid.centre(cell)
            if (
                side * side_of(centre, opening.a, opening.b) > 0
                and self.can_stand(cell)
                and not _barriers_between(centre, middle, 0, barriers)
                and not self._obstacles.impassable_ground.along(centre, middle)
                and not self._brushes_an_object(centre, middle)
            ):
                return cell
        return None

    def _brushes_an_object(self, a: Point, b: Point) -> bool:
        blocked = self._obstacles.blocked_cells
        return bool(blocked) and any(
            passes_within(a, b, *edge, 1e-6)
            for cell in blocked.intersection(self._grid.around(b, SEARCH_CELLS + 1))
            for edge in edges(self._grid.corners(cell), closed=True)
        )


def _barriers_between(a: Point, b: Point, floor_m: float, barriers: Sequence[Barrier]) -> list[Barrier]:
    """The barriers that stand in the way of going from a to b at some height."""
    return [each for each in barriers if each.height_m > floor_m and passes_within(a, b, each.a, each.b, CLEARANCE_M)]


def _can_vault(walls: Sequence[Barrier], floor_m: float) -> bool:
    return all(wall.height_m - floor_m <= VAULT_HEIGHT_M + 1e-9 for wall in walls)


def _through(
    openings: Sequence[Barrier],
    end: Position,
    cost_m: float,
    kind: StepKind = "walk",
    flanks: tuple[Position, ...] = (),
    via: Point | None = None,
) -> Step:
    doors = tuple(each.opening for each in openings if not each.is_window)
    windows = tuple(each.opening for each in openings if each.is_window)
    return Step(end, cost_m + (WINDOW_COST_M if windows else 0), kind, doors, windows, flanks, via)
