"""One battlefield's geometry: its grid, obstacles, steps, paths and sight."""

from collections import defaultdict
from collections.abc import Container, Iterator, Set
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Literal

from skirmish.geometry.caching import cached_method, cached_property
from skirmish.geometry.changes import ChangedArea
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.layout import Contents, Flight
from skirmish.geometry.levels import from_the_bottom, is_cellar, is_upstairs
from skirmish.geometry.movement.climbs import Fault
from skirmish.geometry.movement.flood_fill import flood
from skirmish.geometry.movement.known_steps import KnownGround, KnownSteps
from skirmish.geometry.movement.paths import Paths
from skirmish.geometry.movement.steps import CLEARANCE_M, ROOF_STEP_M, SEARCH_CELLS, Steps
from skirmish.geometry.obstacles import Layout, Obstacles
from skirmish.geometry.rooms import Rooms
from skirmish.geometry.shapes import distance_to_segment, passes_within
from skirmish.geometry.sight.lines import Sight
from skirmish.geometry.sight.polygons import VisibilityPolygons

CACHED_VARIANTS = 10
CACHED_CONTACTS = 300

Part = Literal["walls", "impassable", "objects"]


class Battlefield:
    """The geometry of one layout. Each part answers one kind of question, and caches what it has worked out."""

    def __init__(self, layout: Layout) -> None:
        self.grid = layout.grid
        self.obstacles = Obstacles(layout)
        self.steps = Steps(self.obstacles)
        self.paths = Paths(self.grid, self.steps)
        self.sight = Sight(self.obstacles, self.steps.between_levels)

    @cached_property
    def visibility_polygons(self) -> VisibilityPolygons:
        return VisibilityPolygons(self.sight)

    @cached_property
    def rooms(self) -> Rooms:
        return Rooms(self.obstacles)

    def take_over(self, earlier: "Battlefield") -> None:
        """Keeps the chunks, lines of sight and outlines of an earlier layout that lie clear of what has changed."""
        if changed := ChangedArea.between(earlier.obstacles, self.obstacles):
            self.steps.chunks.take_over(earlier.steps.chunks, changed)
            self.sight.take_over(earlier.sight, changed)
            if "visibility_polygons" in vars(earlier):
                self.visibility_polygons.take_over(earlier.visibility_polygons, changed)

    @cached_method(CACHED_VARIANTS)
    def without(self, parts: frozenset[Part]) -> "Battlefield":
        """The field as it would be without some kinds of obstacle."""
        layout = self.obstacles.layout

        def cleared(contents: Contents) -> Contents:
            ground = [each for each in contents.ground if not (each.is_impassable and "impassable" in parts)]
            return Contents(ground, contents.smoke, () if "objects" in parts else contents.blocked_spots)

        elsewhere = {level: cleared(each) for level, each in layout.contents.items()}
        bare = replace(
            layout,
            walls=() if "walls" in parts else layout.walls,
            openings=() if "walls" in parts else layout.openings,
            **elsewhere.pop(GROUND)._asdict(),
            elsewhere=elsewhere,
        )
        return self._with(bare)

    @cached_method(CACHED_VARIANTS)
    def walled_up(self, doors: frozenset[str]) -> "Battlefield":
        """The field as someone takes it to be who does not know of some doors."""
        layout = self.obstacles.layout
        return self._with(replace(layout, openings=[each for each in layout.openings if each.opening not in doors]))

    @cached_method(CACHED_VARIANTS)
    def within(self, ground: KnownGround) -> "Battlefield":
        """The field as it can be walked by someone who knows only some of the ground."""
        return PartlyKnownField(self, ground)

    def levels_at(self, cell: Position) -> list[int]:
        """The levels that exist at a cell, from the bottom up, whatever stands on them."""
        return self.obstacles.levels_at(cell) if self.grid.holds(cell) else [GROUND]

    def fault_in(self, flight: Flight) -> Fault | None:
        """What keeps stairs from being used, if anything does. They need not be in the layout."""
        return self.steps.between_levels.fault(flight)

    def touching(self, position: Position, shut: Set[str]) -> set[Position]:
        """The positions in contact with this one, given the shut doors and barred windows."""
        return {other for other, ways in self._contacts(position).items() if any(map(shut.isdisjoint, ways))}

    def touches(self, position: Position, other: Position, shut: Set[str]) -> bool:
        """Whether `touching` would include one position."""
        return any(map(shut.isdisjoint, self._contacts(position).get(other, ())))

    def free_near(
        self, position: Position, taken: Container[Position], sealed: Set[str] = frozenset()
    ) -> Position | None:
        """The nearest place to stand that could be walked to.

        It lies past a door, a window, a low wall or a ladder only when there is no room before them, and never past a
        `sealed` door or window.
        """

        def on_the_flat(here: Position) -> Iterator[Position]:
            return (each.to for each in self.steps.leaving(here) if each.is_plain)

        def by_any_step(here: Position) -> Iterator[Position]:
            return (each.to for each in self.steps.leaving(here) if sealed.isdisjoint(each.doors + each.windows))

        start = self._footing_near(position)
        if start is None:
            return None
        away_m = partial(self.grid.distance_m, position)
        places = chain(flood(start, on_the_flat, away_m), flood(start, by_any_step, away_m))
        return next((each for each in places if each not in taken), None)

    @cached_method(CACHED_CONTACTS)
    def _contacts(self, position: Position) -> dict[Position, list[tuple[str, ...]]]:
        """The positions within arm's reach, each with the doors and windows of every step to it."""
        elevation_m, contacts = self.obstacles.elevation_m, defaultdict(list)
        for step in self.steps.leaving(position):
            if step.kind != "drop" or elevation_m(position) - elevation_m(step.to) <= ROOF_STEP_M:
                contacts[step.to].append(step.doors + step.windows)
        return contacts

    def _with(self, layout: Layout) -> "Battlefield":
        return self if layout == self.obstacles.layout else Battlefield(layout)

    def _footing_near(self, position: Position) -> Position | None:
        """The position itself, or else the nearest place to stand: if possible, one with no wall between."""
        if self.steps.can_stand(position):
            return position
        grid = self.grid
        cell = Position(min(position.col, grid.cols - 1), min(position.row, grid.rows - 1))
        origin = self._edge_beside(cell.on(position.level)) or cell.on(self._level_nearest(cell, position.level))
        for radius in (1, SEARCH_CELLS, 20):
            for each in self._footings(origin, radius):
                if not self._is_walled_off(origin, each):
                    return each
        return next(self._footings(origin, max(grid.cols, grid.rows)), None)

    def _edge_beside(self, position: Position) -> Position | None:
        """Whoever is only a step off an upper floor or a cellar, as after a change of grid, stays on it."""
        if not (is_upstairs(position.level) or is_cellar(position.level)):
            return None
        cells = self.grid.around(self.grid.centre(position), 1)
        return next(filter(self.obstacles.has_floor, (cell.on(position.level) for cell in cells)), None)

    def _level_nearest(self, cell: Position, level: int) -> int:
        """The level itself if the cell has it. Or else the next floor towards the ground."""
        levels = self.levels_at(cell)
        order = from_the_bottom([*levels, level])
        return level if level in levels else order[order.index(level) + (1 if is_cellar(level) else -1)]

    def _footings(self, origin: Position, radius: int) -> Iterator[Position]:
        cells = list(self.grid.around(self.grid.centre(origin), radius))
        levels = dict.fromkeys([origin.level, GROUND])
        return filter(self.steps.can_stand, (cell.on(level) for level in levels for cell in cells))

    def _is_walled_off(self, origin: Position, other: Position) -> bool:
        """A wall that runs through the origin itself does not count."""
        a, b, floor_m = self.grid.centre(origin), self.grid.centre(other), self.obstacles.elevation_m(other)
        return any(
            each.stands_at(floor_m)
            and passes_within(a, b, each.a, each.b, CLEARANCE_M)
            and distance_to_segment(a, each.a, each.b) >= CLEARANCE_M
            for each in self.obstacles.barriers_near(a, self.grid.distance_m(origin, other))
        )


class PartlyKnownField(Battlefield):
    """Its steps and paths keep to the known ground. Its obstacles and sight are still those of the whole."""

    def __init__(self, whole: Battlefield, ground: KnownGround) -> None:
        self._whole, self._ground = whole, ground
        self.grid, self.obstacles, self.sight = whole.grid, whole.obstacles, whole.sight
        self.steps = KnownSteps(whole.steps, ground)
        self.paths = Paths(self.grid, self.steps)

    def without(self, parts: frozenset[Part]) -> Battlefield:
        return self._whole.without(parts).within(self._ground)
