"""The ground that a side makes out, from where its units stand and from where they have just passed."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from skirmish.geometry.cell_masks import Mask, centres_of, disc, grown, no_cells, window_on
from skirmish.geometry.cells_seen import cells_in, in_pools, positions_in, roofs_beside, within_reach
from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.levels import is_cellar, is_upstairs
from skirmish.geometry.lighting import LightSource
from skirmish.geometry.movement.steps import SEARCH_CELLS
from skirmish.geometry.shapes import distance_to_segment
from skirmish.geometry.sight.polygons import Ground
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.explored import Explored
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.plan import Opening
from skirmish.rules.records.state import State
from skirmish.rules.visibility.explored_ground import ExploredGround
from skirmish.rules.visibility.known_state import KnownState, Walk

# The neighbouring cells are felt, however dark it is.
ARMS_REACH_CELLS = 1.5
# Eyes that need no light further than this have too many cells to try one by one.
GLANCE_M = 24.0
# With more cells than this to try, outlines pay after all, by ruling most of them out.
FEW_CELLS = 1_200


class Look(NamedTuple):
    """Eyes on a cell while some doors are shut. Within `near_m` they need no light but their own."""

    cell: Position
    shut: frozenset[str]
    near_m: float


def looks_of(state: State, side: str, settled: Set[str]) -> set[Look]:
    """From where its units stand, but for those with some ids."""
    units = _awake(state, side, (unit for unit in state.fielded if unit.id not in settled))
    return {look for unit in units for look in _looks(state, unit, state.shut)}


def looks_along(state: State, side: str, walks: Iterable[Walk]) -> set[Look]:
    looks = set[Look]()
    for mover, route, shut in walks:
        party = [mover, *_awake(state, side, (unit for unit in state.fielded if unit.carrier == mover.id))]
        for step in route.steps:
            shut = shut.difference(step.doors) if step.doors else shut
            looks.update(look for unit in party for look in _looks(state, unit.at(step.to), shut))
    return looks


class Earlier(NamedTuple):
    """What need not be looked at again. These `looks` have found all that is near them.

    Unless a door has been opened, they have also found all that is in daylight, or in the light of these `sources`.
    The `settled` units can find nothing new at all, and their looks are left out.
    """

    looks: Set[Look] = frozenset()
    sources: Set[LightSource] = frozenset()
    door_opened: bool = False
    settled: Set[str] = frozenset()


def looked_earlier(before: State, state: State, side: str) -> Earlier:
    is_same = before.geometry is state.geometry and state.shares(before, Battle, Side, Explored)
    if not (is_same and before.haze == state.haze and before.turn.phase == state.turn.phase != "deployment"):
        return Earlier()
    grid, spans = state.battle.grid, [state.span_of(state.all(Opening)[door]) for door in before.shut - state.shut]

    def is_clear_of_doors(look: Look) -> bool:
        reach_m = look.near_m + (SEARCH_CELLS + 1) * grid.cell_m
        is_on_stairs = look.cell in state.field.steps.between_levels.ends
        return not any(is_on_stairs or distance_to_segment(grid.centre(look.cell), *each) <= reach_m for each in spans)

    sources, settled = frozenset(() if spans else before.lighting.sources), set[str]()
    if not spans and sources.issuperset(state.lighting.sources):
        settled = {unit.id for unit in state.fielded if unit is before.units.get(unit.id) and not unit.carrier}
    looks = looks_of(before, side, settled)
    if before.shut != state.shut:
        looks = {look._replace(shut=state.shut) for look in looks if is_clear_of_doors(look)}
    return Earlier(looks, sources, bool(spans), settled)


def _awake(state: State, side: str, units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.side == side and not state.ruleset.is_down(unit)]


def _looks(state: State, unit: Unit, shut: frozenset[str]) -> Iterator[Look]:
    """Whatever a unit's own light falls on is in its sight, so that light need not be traced."""
    light = state.light_of(unit) if unit.light_m else None
    near_m = max(unit.dark_sight_m, ARMS_REACH_CELLS * state.battle.cell_m)
    for cell in state.cells_of(unit):
        yield Look(cell, shut, max(near_m, light.dim_m) if light and light.cell == cell else near_m)


class GroundInSight:
    """The cells that a side finds in one command, by level, beyond those that it `knew`."""

    def __init__(self, known: KnownState, knew: ExploredGround, earlier: Earlier) -> None:
        self._state, self._field, self._grid = known.state, known.state.field, known.state.field.grid
        self._known, self._knew, self._earlier = known, knew, earlier
        self._new_sources = tuple(filterfalse(earlier.sources.__contains__, self._state.lighting.sources))
        self._found: dict[int, Mask] = defaultdict(lambda: no_cells(known.state.field.grid))

    def found(self, standing: Set[Look], passing: Set[Look]) -> dict[int, Mask]:
        is_dark = self._state.lighting.daylight == "dark"
        glances = {look for look in passing if is_dark and look.cell.level == GROUND and look.near_m <= GLANCE_M}
        self._look_round((standing | passing) - glances)
        self._mark(cell for look in glances for cell in self._within_a_step(look))
        for shut in {look.shut for look in glances}:
            self._glance([look for look in glances if look.shut == shut], shut)
        # With no fog, units show wherever they are, and that is not seeing the ground under them.
        side, settled, has_fog = self._known.side, self._earlier.settled, self._state.battle.fog
        stood_on = (each for each in self._known.units if (each.id not in settled if each.side == side else has_fog))
        self._mark(cell for unit in stood_on for cell in self._state.cells_of(unit))
        if (streets := self._new(GROUND)).any():
            self._found[ROOF] |= roofs_beside(self._field, streets)
        return {level: cells for level in list(self._found) if (cells := self._new(level)).any()}

    def _look_round(self, looks: Iterable[Look]) -> None:
        views: dict[tuple[int, frozenset[str]], list[tuple[Look, Ground]]] = defaultdict(list)
        for look in sorted(looks, key=lambda each: -len(each.shut)):
            if look not in self._earlier.looks:
                self._mark(self._within_a_step(look))
            elif not (self._earlier.door_opened or self._new_sources):
                continue
            for level in self._levels_seen_from(look.cell):
                views[level, look.shut].append((look, self._view(look, level)))
        for (level, shut), each in views.items():
            self._found[level] |= self._made_out(level, shut, each)

    def _glance(self, looks: Sequence[Look], shut: frozenset[str]) -> None:
        """In the dark few unknown cells are lit or near, so looks in passing try those and draw no outline."""
        grid, posts, tried = self._grid, [look.cell for look in looks], self._worth_a_glance(looks, shut)
        if not tried.any():
            return
        spots = centres_of(grid, tried, window_on(grid, (0, 0, *grid.size_m)))
        glances = self._field.visibility_polygons.glances(posts, shut, self._state.battle.sight_range_m, spots)
        self._state.haze.dim(glances, posts)
        in_line, near = no_cells(grid), no_cells(grid)
        in_line[tried] = glances.arrive.any(axis=0)
        near[tried] = (glances.arrive & (glances.away_m <= [[look.near_m + 1e-6] for look in looks])).any(axis=0)
        self._found[GROUND] |= near
        self._mark_lit(in_line & ~near, GROUND, shut)

    def _worth_a_glance(self, looks: Sequence[Look], shut: frozenset[str]) -> Mask:
        cells = in_pools(self._field, self._state.lighting.sources, shut).copy()
        for look in looks:
            window, near = disc(self._grid, self._grid.centre(look.cell), look.near_m)
            cells[window] |= near
        cells &= ~(self._knew.cells(GROUND) | self._found[GROUND])
        if cells.sum() > FEW_CELLS:
            cells &= grown(cells_in(self._grid, (self._view(look, GROUND) for look in looks)))
        return cells

    def _view(self, look: Look, level: int) -> Ground:
        polygons, range_m = self._field.visibility_polygons, self._state.battle.sight_range_m
        return self._state.haze.cut(polygons.ground_seen(look.cell, look.shut, range_m, level), look.cell)

    def _new(self, level: int) -> Mask:
        return self._found[level] & self._field.rooms.floor(level) & ~self._knew.cells(level)

    def _mark(self, cells: Iterable[Position]) -> None:
        for cell in filter(self._grid.holds, cells):
            self._found[cell.level][cell.row, cell.col] = True

    def _within_a_step(self, look: Look) -> Iterator[Position]:
        """So a unit can always go on: up stairs, off a ledge, or through a door that stands askew."""
        yield look.cell
        for step in self._field.steps.leaving(look.cell):
            if look.shut.isdisjoint(step.doors):
                yield step.to

    def _levels_seen_from(self, cell: Position) -> list[int]:
        if cell.level == GROUND:
            return [GROUND]
        return [level for level in self._field.obstacles.levels if is_cellar(level) == is_cellar(cell.level)]

    def _made_out(self, level: int, shut: frozenset[str], views: list[tuple[Look, Ground]]) -> Mask:
        lighting = self._state.lighting
        in_line = cells_in(self._grid, (ground for _look, ground in views)) & ~self._knew.cells(level)
        if lighting.daylight == "day" or not in_line.any():
            return in_line
        seen = no_cells(self._grid)
        if lighting.daylight == "dusk" and level in (GROUND, ROOF):
            seen |= in_line & (self._field.rooms.outdoors if level == GROUND else True)
        fresh = [(look, ground) for look, ground in views if look not in self._earlier.looks]
        for look, ground in fresh:
            self._mark_near(seen, in_line, look, ground, level)
        doubtful = in_line & ~seen & ~self._found[level] & self._field.rooms.floor(level)
        if not (lighting.daylight == "dusk" and is_upstairs(level)):
            newly_in_line = in_line if fresh == views else cells_in(self._grid, (ground for _look, ground in fresh))
            reach, new_reach = (within_reach(self._field, each) for each in (lighting.sources, self._new_sources))
            doubtful &= (newly_in_line & reach) | new_reach
        if lighting.daylight == "dark" and level == GROUND:
            doubtful &= in_pools(self._field, lighting.sources, shut)
        self._mark_lit(doubtful, level, shut)
        return seen

    def _mark_lit(self, cells: Mask, level: int, shut: frozenset[str]) -> None:
        lighting = self._state.lighting
        lit = (lighting if shut == lighting.shut else replace(lighting, shut=shut)).of(positions_in(cells, level))
        self._mark(cell for cell, brightness in lit.items() if brightness != "dark")

    def _mark_near(self, seen: Mask, unknown: Mask, look: Look, ground: Ground, level: int) -> None:
        """Adds the unknown cells in a view that need no light."""
        drop_m = self._field.obstacles.elevation_m(look.cell) if level == GROUND else 0.0
        if drop_m <= look.near_m:
            window, within = disc(self._grid, self._grid.centre(look.cell), math.sqrt(look.near_m**2 - drop_m**2))
            if (near := within & unknown[window] & ~seen[window]).any():
                seen[window] |= near & cells_in(self._grid, [ground])[window]
