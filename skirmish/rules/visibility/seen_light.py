"""The light as one viewpoint sees it: pools cut down to what is in its sight, and the fixed lights that it knows of."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.lighting import Brightness, LightSource
from skirmish.geometry.shapes import Point
from skirmish.geometry.sight.pools import Patch, Pools, Rings, pools_of
from skirmish.rules.actor import GM
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.light_sources import cell_of_light, shines
from skirmish.rules.records.plan import Light
from skirmish.rules.visibility.darkness import known_brightness, watchers
from skirmish.rules.visibility.in_sight import InSight
from skirmish.rules.visibility.known_state import KnownState, sides_behind

# A pool whose light is out of sight fades in this many steps beyond its bright part.
DIM_STEPS = 5
# From a cell's centre to a little past those of its neighbours.
CONTACT_CELLS = 1.5

Views = Mapping[int, Sequence[Patch]]


class Glow(NamedTuple):
    """Where a pool is brightest, and how far it reaches."""

    centre: Point
    bright_m: float
    dim_m: float


class Pool(NamedTuple):
    """An area of one level that shows in the dark. It names no light and no bearer.

    `sky` is open ground at dusk, `sight` is made out with no light, and `grey` is what only dark sight shows.
    A light out of sight has no `glow`, which would tell where it is. It has `steps`: what is lit more and more
    brightly, ending with the bright part.
    """

    kind: Literal["sky", "sight", "grey", "light"]
    level: int
    rings: Rings
    glow: Glow | None = None
    steps: tuple[Rings, ...] = ()


class UnitLight(NamedTuple):
    """The light that a unit in sight stands in and carries. Dark sight is None when its sheet is closed."""

    brightness: Brightness
    light_m: float | None
    light_lit: bool
    dark_sight_m: float | None


class SeenLight:
    """One viewpoint's view of the light in one state.

    Spectators of several sides get the whole pools of the lights that all those sides see, and no others: an outline
    cut to a side's sight would show where its unseen units stand.
    """

    def __init__(self, known: KnownState) -> None:
        self._known, self._state = known, known.state
        self._sides = sides_behind(known.state, known.viewpoint) if known.state.battle.fog else []
        self.daylight = known.state.battle.light
        self.is_cut_to_sight = len(self._sides) == 1

    @cached_property
    def lights(self) -> tuple[Light, ...]:
        """The fixed lights in sight. One that is out must itself be lit, or be made out without light."""
        lights = sorted(self._state.all(Light).values(), key=attrgetter("id"))
        if self._known.viewpoint == GM or not lights:
            return tuple(lights)
        cells = [cell_of_light(self._state.field, light) for light in lights]
        explored, everywhere = self._known.explored, frozenset(cells)
        seen = everywhere.intersection(*(self._seen_by(side, everywhere) for side in self._sides))
        known = {cell for cell in seen if explored is None or cell in explored}
        return tuple(light for light, cell in zip(lights, cells, strict=True) if cell in known)

    @cached_property
    def pools(self) -> tuple[Pool, ...]:
        """In an order that depends on nothing but what they show."""
        if self.daylight == "day":
            return ()
        lit = [each for source in self._state.lighting.sources for each in self._lit_by(source)]
        unlit = [each for unit in self._lookouts for each in self._made_out_by(unit, lit)]
        shown = {pool for pool, _patch in lit}.union(unlit, self._sky())
        return tuple(sorted((pool for pool in shown if pool.rings), key=_paint_order))

    def about(self, unit_id: str) -> UnitLight:
        state = self._state
        unit = state.units[unit_id]
        is_open = self._known.reads_sheets_of(unit.side)
        found = set() if unit.fate else {self._under_units[cell] for cell in state.cells_of(unit)}
        return UnitLight(
            brightness="bright" if "bright" in found else "dim" if "dim" in found else "dark",
            light_m=unit.light_m if is_open or shines(unit) else None,
            light_lit=shines(unit),
            dark_sight_m=unit.dark_sight_m if is_open else None,
        )

    @cached_property
    def _under_units(self) -> dict[Position, Brightness]:
        return known_brightness(
            self._known, [cell for unit in self._known.units for cell in self._state.cells_of(unit)]
        )

    @cached_property
    def _cutter(self) -> Pools:
        return pools_of(self._known.field)

    @cached_property
    def _views(self) -> dict[str, Views]:
        return {side: self._views_from(sorted(InSight(self._state).posts(side))) for side in self._sides}

    def _views_from(self, posts: Sequence[Position]) -> Views:
        """By the doors as they really are: one that has shut unseen in the dark hides what is behind it."""
        state, views = self._state, defaultdict(list)
        for post in posts:
            for level in self._cutter.levels_from(post):
                views[level].append(self._cutter.view(post, level, state.shut, state.battle.sight_range_m))
        return views

    def _seen_by(self, side: str, cells: frozenset[Position]) -> set[Position]:
        state, in_view = self._state, set[Position]()
        for level, views in self._views[side].items():
            if there := frozenset(cell for cell in cells if cell.level == level):
                in_view.update(*(self._cutter.cells_in(view, there) for view in views))
        unlit = {cell for cell, brightness in state.lighting.of(in_view).items() if brightness == "dark"}
        for unit in watchers(state, side) if unlit else ():
            if near := state.makes_out(unit, unlit):
                unlit -= InSight(state).seen_from(unit.position, near)
        return in_view - unlit

    @cached_property
    def _in_sight(self) -> set[str]:
        return {*(light.id for light in self.lights), *(unit.id for unit in self._known.units)}

    def _lit_by(self, source: LightSource) -> Iterator[tuple[Pool, Patch]]:
        is_in_sight, is_cut = source.id in self._in_sight, self.is_cut_to_sight
        if not (is_in_sight or is_cut):
            return
        # A whole pool may reach out of sight, where it must not tell of a door that has moved.
        world = self._state if is_cut else self._known
        cutter = pools_of(world.field)
        for level in cutter.levels_from(source.cell):
            bright_m, dim_m = (cutter.radius_on(level, source.cell, each) for each in (source.bright_m, source.dim_m))
            whole = cutter.within(cutter.view(source.cell, level, world.shut), source.point, dim_m)
            patch = self._shown_part(whole, level)
            if patch.is_empty:
                continue
            if is_in_sight:
                yield Pool("light", level, patch.rings, Glow(source.point, bright_m, dim_m)), patch
            else:
                radii = (bright_m + (dim_m - bright_m) * step / DIM_STEPS for step in reversed(range(DIM_STEPS)))
                steps = tuple(cutter.within(patch, source.point, radius_m).rings for radius_m in radii)
                yield Pool("light", level, patch.rings, steps=steps), patch

    def _shown_part(self, patch: Patch, level: int) -> Patch:
        if self.is_cut_to_sight:
            return self._cutter.seen(patch, self._views[self._sides[0]].get(level, ()))
        explored = self._known.explored
        if explored is None or patch.is_empty:
            return patch
        return self._cutter.among(patch, tuple(explored.blocks(level, patch.area.bounds).values()))

    @property
    def _lookouts(self) -> list[Unit]:
        """Whose sight in the dark is drawn: a side's own units, and for the GM the players' with dark sight."""
        if self._known.side:
            return watchers(self._state, self._known.side)
        sides = [side.id for side in self._state.sides if side.run_by_players and self._known.viewpoint == GM]
        return [unit for side in sides for unit in watchers(self._state, side) if unit.dark_sight_m]

    def _made_out_by(self, unit: Unit, lit: Sequence[tuple[Pool, Patch]]) -> Iterator[Pool]:
        state, cutter, cell_m = self._state, self._cutter, self._state.battle.cell_m
        middle, body_m = state.middle_of(unit), (unit.size - 1) * cell_m / 2
        reach_m = max(unit.dark_sight_m, CONTACT_CELLS * cell_m) + body_m
        for level, views in self._views_from(sorted(state.cells_of(unit))).items():
            if not (unit.dark_sight_m or level == unit.position.level):
                continue
            radius_m = cutter.radius_on(level, unit.position, reach_m)
            patch = cutter.joined(tuple(cutter.within(view, middle, radius_m) for view in views))
            yield Pool("sight", level, patch.rings, Glow(middle, radius_m * 0.8 if unit.dark_sight_m else 0, radius_m))
            if unit.dark_sight_m:
                coloured = [each for pool, each in lit if pool.level == level and each.is_near(patch)]
                if self.daylight == "dusk" and level == GROUND:
                    coloured.append(cutter.outdoors(patch))
                yield Pool("grey", level, cutter.without(patch, tuple(coloured)).rings)

    def _sky(self) -> Iterator[Pool]:
        if self.daylight == "dusk" and self.is_cut_to_sight:
            for view in self._views[self._sides[0]].get(GROUND, ()):
                yield Pool("sky", GROUND, self._cutter.outdoors(view).rings)


def _paint_order(pool: Pool) -> tuple[object, ...]:
    return pool.kind == "light", pool.kind, pool.level, pool.glow or (), pool.rings, pool.steps
