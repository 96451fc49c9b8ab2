"""The light as one viewpoint sees it: pools cut down to what is in its sight, and the fixed lights that it knows of."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from skirmish.geometry.caching import cached_method, cached_property
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.lighting import Brightness
from skirmish.geometry.sight.pools import Patch, Pools
from skirmish.rules.actor import GM
from skirmish.rules.records.areas import Area
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.light_sources import cell_of_light, shines
from skirmish.rules.records.plan import Light
from skirmish.rules.records.state import State
from skirmish.rules.visibility.darkness import known_brightness, watchers
from skirmish.rules.visibility.explored_ground import ExploredGround
from skirmish.rules.visibility.in_sight import InSight
from skirmish.rules.visibility.known_state import KnownState, sides_behind
from skirmish.rules.visibility.light_pools import (
    CACHED_SIDES,
    Hindrances,
    Pool,
    Views,
    cells_in_view,
    pool_of,
    pools_in_view,
    pools_of,
    pools_round,
    views_from,
    whole_pools,
)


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
        seen, everywhere = set(filter(self._known.has_explored, cells)), frozenset(cells)
        for side in self._sides if seen else ():
            seen &= _seen_by(self._state, self._cutter, side, everywhere)
        return tuple(light for light, cell in zip(lights, cells, strict=True) if cell in seen)

    @cached_property
    def pools(self) -> tuple[Pool, ...]:
        """In an order that depends on nothing but what they show."""
        if self.daylight == "day":
            return ()
        lit = self._lit_in_view() if self.is_cut_to_sight else self._lit_whole()
        unlit = [each for unit in self._lookouts for each in self._made_out_by(unit, lit)]
        shown = {pool.id: pool for pool in (*(pool for pool, _patch in lit), *unlit, *self._sky()) if pool.rings}
        return tuple(sorted(shown.values(), key=_paint_order))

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
    def _hindrances(self) -> Hindrances:
        return _hindrances_in(self._state)

    @cached_property
    def _views(self) -> Views:
        """Those of the one side whose sight it is cut to."""
        return _views_of(self._state, self._cutter, self._sides[0])

    @property
    def _sources_in_sight(self) -> frozenset[str]:
        in_sight = {*(light.id for light in self.lights), *(unit.id for unit in self._known.units)}
        if self._state.fires:
            # A pool's middle would tell where the rest of a fire lies that is seen only in part.
            areas = self._state.all(Area)
            in_sight.update(each.id for each in self._known.areas if each.cells == areas[each.id].cells)
        return frozenset(each.id for each in self._state.lighting.sources if each.id in in_sight)

    def _lit_in_view(self) -> list[tuple[Pool, Patch]]:
        state = self._state
        return pools_in_view(
            pools_of(state.field), state.lighting.sources, state.shut, self._views, self._sources_in_sight
        )

    def _lit_whole(self) -> list[tuple[Pool, Patch]]:
        """A whole pool may reach out of sight, where it must not tell of a door that has moved."""
        lit = whole_pools(self._cutter, self._state.lighting.sources, self._known.shut, self._sources_in_sight)
        return list(self._on_explored(lit, self._known.explored)) if self._known.explored else lit

    def _on_explored(self, lit: Sequence[tuple[Pool, Patch]], ground: ExploredGround) -> Iterator[tuple[Pool, Patch]]:
        for pool, whole in (each for each in lit if each[0].level in ground.levels):
            patch = self._cutter.among(whole, tuple(ground.blocks(pool.level, whole.area.bounds).values()))
            if not patch.is_empty:
                yield pool_of(self._cutter, "light", pool.level, patch, pool.glow), patch

    @property
    def _lookouts(self) -> list[Unit]:
        """Whose sight in the dark is drawn: a side's own units, and for the GM the players' with dark sight."""
        if self._known.side:
            return watchers(self._state, self._known.side)
        sides = [side.id for side in self._state.sides if side.run_by_players and self._known.viewpoint == GM]
        return [unit for side in sides for unit in watchers(self._state, side) if unit.dark_sight_m]

    def _made_out_by(self, unit: Unit, lit: Sequence[tuple[Pool, Patch]]) -> Iterator[Pool]:
        cutter, cells = self._cutter, self._state.cells_of(unit)
        for sight, patch in pools_round(cutter, cells, unit.size, unit.dark_sight_m, self._hindrances):
            yield sight
            if unit.dark_sight_m:
                level = sight.level
                coloured = [each for pool, each in lit if pool.level == level and each.is_near(patch)]
                if self.daylight == "dusk" and level == GROUND:
                    coloured.append(cutter.outdoors(patch))
                yield pool_of(cutter, "grey", level, cutter.without(patch, tuple(coloured)))

    def _sky(self) -> Iterator[Pool]:
        if self.daylight == "dusk" and self.is_cut_to_sight:
            for view in self._views.on(GROUND):
                yield pool_of(self._cutter, "sky", GROUND, self._cutter.outdoors(view))


@cached_method(CACHED_SIDES)
def _views_of(state: State, cutter: Pools, side: str) -> Views:
    return views_from(cutter, frozenset(InSight(state).posts(side)), _hindrances_in(state))


def _hindrances_in(state: State) -> Hindrances:
    """The doors as they really are: one that has shut unseen in the dark hides what is behind it."""
    return Hindrances(state.shut, state.battle.sight_range_m, state.haze or None)


@cached_method(CACHED_SIDES)  # Kept with the state, for the side and the spectators.
def _seen_by(state: State, cutter: Pools, side: str, cells: frozenset[Position]) -> frozenset[Position]:
    in_view = cells_in_view(cutter, _views_of(state, cutter, side), cells)
    unlit = {cell for cell, brightness in state.lighting.of(in_view).items() if brightness == "dark"}
    for unit in watchers(state, side) if unlit else ():
        if near := state.makes_out(unit, unlit):
            unlit -= InSight(state).seen_from(unit.position, near)
    return in_view - unlit


def _paint_order(pool: Pool) -> tuple[object, ...]:
    return pool.kind == "light", pool.kind, pool.level, pool.id
