"""The ground that one viewpoint knows, when it does not know it all."""

import math
from collections.abc import Mapping

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.caching import cached_method, cached_property
from skirmish.geometry.cell_masks import Box, Mask, no_cells, window_on
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.rooms import CACHED_LEVELS, Block, tidied
from skirmish.geometry.shapes import Point, between
from skirmish.geometry.walls import PARTY_WALL_M
from skirmish.rules import limits
from skirmish.rules.actor import SPECTATORS
from skirmish.rules.records.explored import Explored
from skirmish.rules.records.forces import Side
from skirmish.rules.records.plan import Host, Opening
from skirmish.rules.records.state import State

# A wall or a door this near explored ground bounds it.
BOUNDING_M = 0.02

# The explored area of each level, in blocks.
Areas = Mapping[tuple[int, Block], BaseGeometry]


def has_unexplored(state: State) -> bool:
    return state.battle.unexplored or state.battle.interiors_unexplored


def explorers(state: State) -> list[str]:
    """The sides that must explore. Those that the GM runs are at home, and know the whole plan."""
    return [side.id for side in state.sides if side.run_by_players] if has_unexplored(state) else []


def stored(state: State, viewpoint: str, level: int, *, provisional: bool = False) -> Explored:
    blank = Explored.blank(viewpoint, level, provisional=provisional)
    return state.all(Explored).get(blank.id, blank)


def ground_of(state: State, viewpoint: str) -> "ExploredGround | None":
    """What a side has explored, or for the spectators what has been revealed to all. None if it knows everything."""
    side = state.all(Side).get(viewpoint)
    must_explore = side.run_by_players if side else viewpoint == SPECTATORS
    return explored_by(state, viewpoint) if must_explore and has_unexplored(state) else None


@cached_method(limits.SIDES + 1)
def explored_by(state: State, viewpoint: str) -> "ExploredGround":
    """Kept with the state, for all who ask."""
    return ExploredGround(state, viewpoint)


class ExploredGround:
    """The known cells of every level, and their area. It is cheap to make, and equal to any that holds the same."""

    def __init__(self, state: State, viewpoint: str) -> None:
        self._geometry = state.geometry
        self._knows_outdoors = not state.battle.unexplored
        self._records = {each.id: each for each in state.all(Explored).values() if each.viewpoint == viewpoint}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ExploredGround) and self._inputs == other._inputs

    def __hash__(self) -> int:
        return hash(self._geometry)

    def __contains__(self, position: Position) -> bool:
        return self._geometry.field.grid.holds(position) and bool(
            self.cells(position.level)[position.row, position.col]
        )

    @cached_property
    def levels(self) -> list[int]:
        """Those on which anything is known, from the bottom up."""
        return [level for level in self._geometry.field.obstacles.levels if self.cells(level).any()]

    @cached_method(CACHED_LEVELS)
    def cells(self, level: int) -> Mask:
        """By row and column. Only where the level has a floor."""
        field = self._geometry.field
        floor, seen = field.rooms.floor(level), no_cells(field.grid)
        for record in self._records.values():
            if record.level == level:
                seen |= record.cells(field.grid) & floor
        if self._knows_outdoors and level in (GROUND, ROOF):
            return seen | (field.rooms.outdoors if level == GROUND else floor)
        return seen

    def blocks(self, level: int, box: Box | None = None) -> Mapping[Block, BaseGeometry]:
        """`area` in square blocks, each of which stays the same object for as long as it is unchanged."""
        return self._geometry.field.rooms.areas(self.cells(level), level, box)

    @cached_property
    def areas(self) -> Areas:
        return {(level, block): area for level in self.levels for block, area in self.blocks(level).items()}

    @cached_method(CACHED_LEVELS)
    def area(self, level: int) -> BaseGeometry:
        """In metres. It reaches up to the walls round it and no further, even where they cut through cells."""
        return tidied(shapely.union_all(list(self.blocks(level).values())))

    def area_in(self, level: int, box: Box) -> BaseGeometry:
        return tidied(shapely.union_all(list(self.blocks(level, box).values())).intersection(shapely.box(*box)))

    def has_point(self, point: Point, level: int) -> bool:
        return self._is_near(point, point, level, BOUNDING_M)

    def has_opening(self, opening: Opening, host: Host) -> bool:
        """Whether it is in a wall that bounds the area, or pierces one. One that only ends at such a wall is not."""
        a, b = opening.span(host)
        end = min(0.5, 2 * PARTY_WALL_M / (math.dist(a, b) or 1))
        return self._is_near(between(a, b, end), between(a, b, 1 - end), host.level, PARTY_WALL_M)

    def _is_near(self, a: Point, b: Point, level: int, within_m: float) -> bool:
        (left, right), (top, bottom) = sorted((a[0], b[0])), sorted((a[1], b[1]))
        box = left - within_m, top - within_m, right + within_m, bottom + within_m
        near = self.cells(level)[window_on(self._geometry.field.grid, box)]
        if not near.any() or near.all():
            return bool(near.any())
        line = shapely.Point(a) if a == b else shapely.LineString([a, b])
        return any(area.distance(line) < within_m for area in self.blocks(level, box).values())

    @property
    def _inputs(self) -> tuple[object, ...]:
        return self._geometry, self._knows_outdoors, self._records
