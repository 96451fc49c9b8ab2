"""Where a unit can stand, and the single steps that lead from there.

Most steps are strides over open ground, which `chunks` finds in bulk. The rest are worked out here, on first use. They
name the doors they pass and do not depend on their state.
"""

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter

import shapely

from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.layout import ROOF_STEP_M, Barrier, Slab
from skirmish.geometry.movement.chunks import CLEARANCE_M, SEARCH_CELLS, SLOW_FACTOR, VAULT_HEIGHT_M, Chunks, Stride
from skirmish.geometry.movement.climbs import Climbs
from skirmish.geometry.movement.crossing import (
    VAULT_COST_M,
    WINDOW_COST_M,
    Step,
    StepKind,
    barriers_between,
    can_vault,
    lets_through,
)
from skirmish.geometry.movement.doorways import Doorways
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.shapes import Point

__all__ = [
    "CLEARANCE_M",
    "ROOFS_TOUCH_M",
    "ROOF_STEP_M",
    "SAFE_DROP_M",
    "SEARCH_CELLS",
    "VAULT_COST_M",
    "VAULT_HEIGHT_M",
    "WINDOW_COST_M",
    "Step",
    "StepKind",
    "Steps",
]

ROOFS_TOUCH_M = 0.3
SAFE_DROP_M = 3.0
CACHED_CELLS = 1_500
CACHED_PASSAGES = 500
# The heading of a step that does not follow the grid.
ASKEW = 8


class Steps:
    """The graph that paths are found in: the steps between the positions of one battlefield."""

    def __init__(self, obstacles: Obstacles) -> None:
        self._obstacles = obstacles
        self._grid = obstacles.grid
        self.chunks = Chunks(obstacles)
        self._doorways = Doorways(obstacles, self.chunks.can_stand)
        self.between_levels = Climbs(obstacles, self._doorways, self.chunks.can_stand)

    def can_stand(self, position: Position) -> bool:
        return self.chunks.can_stand(position)

    def leaving(self, position: Position) -> tuple[Step, ...]:
        (col, row, level), (strides, others) = position, self.onward(position)
        steps = list(others)
        for heading, cols, rows, cost_m, _has_flanks, diagonals in strides:
            to = Position(col + cols, row + rows, level)
            steps.append((heading, Step(to, cost_m, flanks=self._grid.flanks(position, to), diagonals=diagonals)))
        return tuple(step for _heading, step in sorted(steps, key=itemgetter(0)))

    def onward(self, position: Position) -> tuple[Sequence[Stride], Sequence[tuple[int, Step]]]:
        """The same steps in the form that is quick to search: the strides, and the others, each after its heading."""
        chunk, cell = self.chunks.at(position)
        has_others = chunk.hindered[cell] or chunk.by_opening[cell] or position in self.between_levels.ends
        return chunk.strides[cell], self._others(position) if has_others else ()

    def through_doors(self, position: Position) -> list[Step]:
        """Those of the steps from a position that pass a door."""
        return [step for _heading, step in self.onward(position)[1] if step.doors]

    def stride(self, start: Position, end: Position) -> Step:
        """The stride between two neighbours, as a step."""
        offset = end.col - start.col, end.row - start.row
        stride = next(each for each in self.onward(start)[0] if (each.cols, each.rows) == offset)
        return Step(end, stride.cost_m, flanks=self._grid.flanks(start, end), diagonals=stride.diagonals)

    def arriving(self, position: Position) -> Iterator[tuple[Position, Step]]:
        """The steps that end here, each after its start. Only a drop cannot be taken both ways."""
        for start in dict.fromkeys([*(step.to for step in self.leaving(position)), *self._ledges_by(position)]):
            yield from ((start, step) for step in self.leaving(start) if step.to == position)

    def is_way_in(self, position: Position) -> bool:
        """Whether it is ground on the map's edge that could be stepped onto from beyond."""
        grid, centre = self._grid, self._grid.centre(position)
        if position.level != GROUND or not grid.on_edge(position):
            return False
        near = self._obstacles.barriers_near(centre, grid.cell_m + CLEARANCE_M)
        around = (Position(position.col + cols, position.row + rows) for cols, rows in grid.offsets(position.row))
        return any(not grid.holds(cell) and not barriers_between(centre, grid.centre(cell), 0, near) for cell in around)

    def climbs(self, roof: Slab, foot: Point) -> list[Step]:
        """The steps up a ladder to a building's roof."""
        return self.between_levels.onto_roof(roof, foot)

    def _ledges_by(self, position: Position) -> Iterator[Position]:
        """The positions off the ground from which a step might come down here."""
        obstacles, grid = self._obstacles, self._grid
        cells = grid.neighbours(position)
        for level in obstacles.levels:
            if level != GROUND:
                yield from filter(self.can_stand, (cell.on(level) for cell in cells))
        if obstacles.has_openings_off_the_ground:
            floor_m = obstacles.elevation_m(position)
            for each in obstacles.openings_near(grid.centre(position), (SEARCH_CELLS + 1) * grid.cell_m):
                if (
                    each.level != GROUND
                    and -ROOF_STEP_M <= round(each.base_m - floor_m, 6) <= SAFE_DROP_M + ROOF_STEP_M
                ):
                    yield from (start for start, step in self._passage(each.opening).items() if step.to == position)

    @cached_method(CACHED_CELLS)
    def _others(self, start: Position) -> tuple[tuple[int, Step], ...]:
        chunk, cell = self.chunks.at(start)
        steps = list(self._to_neighbours(start, chunk.hindered[cell], chunk.hindrances)) if chunk.hindered[cell] else []
        passages = (self._passage(opening).get(start) for opening in chunk.openings_by(start))
        if links := [*self.between_levels.leaving(start), *filter(None, passages)]:
            ways = {(step.to, step.kind, step.doors, step.windows) for _heading, step in steps}
            steps += [(ASKEW, step) for step in links if (step.to, step.kind, step.doors, step.windows) not in ways]
        return tuple(steps)

    def _to_neighbours(self, start: Position, headings: int, near: Sequence[Barrier]) -> Iterator[tuple[int, Step]]:
        from_m = self._obstacles.elevation_m(start)
        for heading, (cols, rows) in enumerate(self._grid.offsets(start.row)):
            if headings >> heading & 1:
                cell = Position(start.col + cols, start.row + rows)
                end = cell if start.level == GROUND else self._obstacles.landing(cell, from_m)
                if end and self.can_stand(end) and (step := self._step(start, end, near)):
                    yield heading, step

    def _step(self, start: Position, end: Position, near: Sequence[Barrier]) -> Step | None:
        obstacles = self._obstacles
        a, b = self._grid.centre(start), self._grid.centre(end)
        flanks = self._grid.flanks(start, end)
        if obstacles.impassable_on(start.level).along(a, b) or not obstacles.blocked_cells.isdisjoint(flanks):
            return None
        if start.level != GROUND and not self._can_step_off(start, end):
            return None

        floor_m = max(obstacles.elevation_m(start), obstacles.elevation_m(end))
        met = barriers_between(a, b, floor_m, near)
        walls = [each for each in met if not lets_through(each, start.level, floor_m)]
        if not can_vault(walls, floor_m):
            return None
        factor = self._cost_factor(end)
        cost_m = math.dist(a, b) * factor + (VAULT_COST_M if walls else 0)
        step = Step(end, cost_m, "vault" if walls else "walk", flanks=flanks, diagonals=factor * bool(flanks))
        step = self._with_any_drop(start, step)
        return step.through([each for each in met if each not in walls]) if met else step

    def _with_any_drop(self, start: Position, step: Step) -> Step:
        if start.level == GROUND:
            return step
        from_m, to_m = self._obstacles.elevation_m(start), self._obstacles.elevation_m(step.to)
        if step.to.level == GROUND or round(from_m - to_m, 6) > ROOF_STEP_M:
            return step._replace(cost_m=step.cost_m + from_m - to_m, kind="drop", is_capped=start.level != ROOF)
        return step

    def _can_step_off(self, start: Position, end: Position) -> bool:
        """Whether the heights allow a step from a roof or a floor, and no gap parts it from another."""
        obstacles = self._obstacles
        rise_m = obstacles.elevation_m(end) - obstacles.elevation_m(start)
        if not -SAFE_DROP_M <= round(rise_m, 6) <= ROOF_STEP_M:
            return False
        here, there = obstacles.slab_under(start), obstacles.slab_under(end)
        if here is None or there is None or here == there:
            return True
        # Two roofs may touch at one end and part at the other.
        underfoot = shapely.LineString([self._grid.centre(start), self._grid.centre(end)]).buffer(ROOFS_TOUCH_M)
        ours, theirs = (obstacles.slab_areas.polygons[each].intersection(underfoot) for each in (here, there))
        return ours.distance(theirs) <= ROOFS_TOUCH_M + 1e-6

    def _cost_factor(self, cell: Position) -> int:
        return SLOW_FACTOR if self._obstacles.terrain_on(cell.level).is_slow(self._grid.centre(cell)) else 1

    @cached_method(CACHED_PASSAGES)
    def _passage(self, opening_id: str) -> dict[Position, Step]:
        """The step through an opening in each direction, by its start. The grid gives none if it lies askew."""
        opening, doorway = self._obstacles.openings[opening_id], self._doorways.of(opening_id)
        if doorway is None or doorway.front is None or doorway.back is None:
            return {}
        middle, front, back = doorway.middle, doorway.front, doorway.back
        length_m = math.dist(self._grid.centre(front), middle) + math.dist(middle, self._grid.centre(back))
        return {
            start: self._with_any_drop(start, Step(end, length_m * self._cost_factor(end), via=middle)).through(
                doorway.leaves
            )
            for start, end in ((front, back), (back, front))
            if lets_through(opening, start.level, self._obstacles.elevation_m(start))
            and (start.level == GROUND or self._can_step_off(start, end))
        }
