"""What is known of one thing of the plan, given the explored ground.

A piece of a wall or an outline is named after its own shape, since a shared id would tell what it is joined to.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.cell_masks import Box
from skirmish.geometry.cutting import MARGIN_M, is_all_of, outlines_in, stretches_in
from skirmish.geometry.grid import GROUND, ROOF
from skirmish.geometry.rooms import BLOCK_CELLS
from skirmish.geometry.shapes import Point, Points, bounds
from skirmish.rules.records.base import differing
from skirmish.rules.records.plan import (
    Building,
    Floor,
    Host,
    Label,
    Ladder,
    Opening,
    Prop,
    Stairs,
    Terrain,
    Wall,
    Zone,
)
from skirmish.rules.records.state import State
from skirmish.rules.visibility.explored_ground import Areas, ExploredGround
from skirmish.rules.visibility.seen import Fragment, SeenOpening, shape_id

Whole = Building | Floor | Wall | SeenOpening | Terrain | Ladder | Stairs | Prop | Label | Zone
Piece = Whole | Fragment


def box_of(thing: Whole, cell_m: float) -> Box:
    """All the ground whose exploring could uncover some of a thing."""
    left, top, right, bottom = bounds((thing.a, thing.b) if isinstance(thing, SeenOpening) else thing.points)
    cells = max(thing.length_cells, thing.width_cells) if isinstance(thing, Prop) else 1
    margin = MARGIN_M if isinstance(thing, Building | Floor | Wall | Terrain | Zone) else MARGIN_M + cell_m * cells
    return left - margin, top - margin, right + margin, bottom + margin


def shows_on(thing: Whole, level: int) -> bool:
    """Whether exploring a level could uncover some of a thing."""
    return level == thing.level if isinstance(thing, Wall | SeenOpening | Prop | Label | Terrain | Zone) else True


def _rounded(point: Point) -> Point:
    """A door's ends are worked out from its wall's, whose length would show in their last digits."""
    return round(point[0], 4) + 0.0, round(point[1], 4) + 0.0


class Cutter:
    """Cuts things to one viewpoint's explored ground."""

    def __init__(self, state: State, ground: ExploredGround) -> None:
        self._state, self._ground = state, ground
        self._block_m = BLOCK_CELLS * state.battle.cell_m
        self.areas = ground.areas

    def changes_since(self, before: Areas) -> list[tuple[int, BaseGeometry]]:
        """All the ground that has been explored or forgotten, with its level."""
        changes = [(key[0], before[key]) for key in before.keys() - self.areas.keys()]
        for key in differing(before, self.areas):
            area = self.areas[key]
            # Hairs do no harm here, and keeping to the areas' precision would take twice as long.
            changes.append((key[0], area.symmetric_difference(before[key], grid_size=0) if key in before else area))
        return changes

    def pieces(self, thing: Whole) -> Iterator[Piece]:
        match thing:
            case Building():
                yield from self._building(thing)
            case Floor():
                yield from self._floor(thing)
            case Wall():
                yield from self._walls(thing)[0]
            case Terrain() | Zone():
                kind = thing.kind if isinstance(thing, Terrain) else thing.side
                for points in outlines_in(thing.points, self._near(thing.points, thing.level)):
                    yield replace(thing, id=shape_id(kind, thing.level, points), points=points)
            case Stairs():
                yield from self._stairs(thing)
            case SeenOpening():
                opening = self._state.all(Opening)[thing.id]
                if self._ground.has_opening(opening, self._state.host_of(opening)):
                    yield replace(thing, a=_rounded(thing.a), b=_rounded(thing.b))
            case _:
                if self._is_seen(thing):
                    yield thing

    def _is_seen(self, thing: Ladder | Prop | Label) -> bool:
        if isinstance(thing, Prop) and thing.is_large:
            return any(cell.on(thing.level) in self._ground for cell in thing.cells(self._state.battle.grid))
        levels = (GROUND, ROOF) if isinstance(thing, Ladder) else (thing.level,)
        place = shapely.Point(thing.points[0])
        return any(area.intersects(place) for each in levels for area in self._near(thing.points, each))

    def _stairs(self, stairs: Stairs) -> Iterator[Stairs]:
        """With one end unseen, they are known to lead to its level, but not to where."""
        first, last = (end in self._ground for end in stairs.ends(self._state.battle.grid))
        if first:
            yield stairs if last else replace(stairs, points=stairs.points[:1])
        elif last:
            yield replace(stairs, points=stairs.points[-1:], level=stairs.to_level, to_level=stairs.level)

    def _building(self, building: Building) -> Iterator[Piece]:
        """It is whole once all its outline is known. Until then its roof shows only where the inside does not."""
        if building.roofed and not self._state.battle.unexplored:
            yield building
            return
        walls, is_whole = self._walls(building)
        if is_whole:
            yield building
            return
        yield from walls
        inside = self._near(building.points, GROUND)
        for level, without in ((GROUND, []), (ROOF, inside)):
            for points in outlines_in(building.points, self._near(building.points, level), without):
                yield Fragment(shape_id(level, building.roof_height_m, points), level, points, building.roof_height_m)

    def _floor(self, floor: Floor) -> Iterator[Piece]:
        """Until all its outline is known, its pieces belong to no building, whose roof they would otherwise shape."""
        outlines = outlines_in(floor.points, self._near(floor.points, floor.level))
        if not outlines:
            return
        walls, is_whole = self._walls(floor)
        if is_whole:
            yield floor
            return
        yield from walls if floor.walled else ()
        for number, points in enumerate(outlines):
            piece_id = f"{floor.id}-{number}" if number else floor.id
            yield replace(floor, id=piece_id, points=points, building="", walled=False)

    def _walls(self, host: Host) -> tuple[list[Wall], bool]:
        """The known stretches of its edges, and whether they are all of them."""
        edges = tuple(host.edges)
        found = list(zip(edges, stretches_in(edges, self._near(host.points, host.level)), strict=True))
        walls = [
            Wall(
                id=shape_id(host.level, host.height_m, points), points=points, level=host.level, height_m=host.height_m
            )
            for _edge, stretches in found
            for points in stretches
        ]
        return walls, bool(walls) and all(is_all_of(*each) for each in found)

    def _near(self, points: Points, level: int) -> list[BaseGeometry]:
        """The blocks of explored area that meet the box round some points."""
        left, top, right, bottom = bounds(points)
        box = left - MARGIN_M, top - MARGIN_M, right + MARGIN_M, bottom + MARGIN_M
        first_across, first_down, last_across, last_down = (math.floor(each / self._block_m) for each in box)
        keys = product([level], product(range(first_across, last_across + 1), range(first_down, last_down + 1)))
        return [self.areas[key] for key in keys if key in self.areas]
