"""The pools that show in the dark, cached by the patches that they are drawn from, so a move makes only a few."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import Position
from skirmish.geometry.lighting import LightSource
from skirmish.geometry.shapes import Point
from skirmish.geometry.sight.haze import Haze
from skirmish.geometry.sight.pools import CACHED_PATCHES, Patch, Pools, Rings
from skirmish.rules.visibility.seen import shape_id

# A pool whose light is out of sight fades in this many steps beyond its bright part.
DIM_STEPS = 5
CACHED_LIGHTINGS = 4
CACHED_SIDES = 16
# From a cell's centre to a little past those of its neighbours.
CONTACT_CELLS = 1.5

PoolKind = Literal["sky", "sight", "grey", "light"]


class Glow(NamedTuple):
    """Where a pool is brightest, and how far it reaches."""

    centre: Point
    bright_m: float
    dim_m: float


class Pool(NamedTuple):
    """An area of one level that shows in the dark. It names no light and no bearer: its `id` comes from its shape.

    `sky` is open ground at dusk, `sight` is made out with no light, and `grey` is what only dark sight shows.
    A light out of sight has no `glow`, which would tell where it is. It has `steps`: what is lit more and more
    brightly, ending with the bright part.
    """

    id: str
    kind: PoolKind
    level: int
    rings: Rings
    glow: Glow | None
    steps: tuple[Rings, ...]


@dataclass(frozen=True, eq=False)
class Views:
    """What each of a side's posts has a clear line to. It is compared by identity, which makes it a cheap key."""

    by_level: Mapping[int, tuple[Patch, ...]]

    def on(self, level: int) -> tuple[Patch, ...]:
        return self.by_level.get(level, ())


class Hindrances(NamedTuple):
    """All that limits sight, besides the plan."""

    shut: frozenset[str]
    range_m: float | None
    haze: Haze | None


class LitPatch(NamedTuple):
    """All that one light falls on, on one level."""

    source: str
    level: int
    patch: Patch
    glow: Glow


@cached_method(1)
def pools_of(field: Battlefield) -> Pools:
    """They are kept with the field, and freed with it."""
    return Pools(field.visibility_polygons, field.obstacles)


@cached_method(CACHED_PATCHES)
def pool_of(
    _cutter: Pools, kind: PoolKind, level: int, patch: Patch, glow: Glow | None = None, steps: Sequence[Patch] = ()
) -> Pool:
    shape = kind, level, patch.rings, glow, tuple(each.rings for each in steps)
    return Pool(shape_id(*shape), *shape)


@cached_method(CACHED_PATCHES)
def _in_steps(cutter: Pools, level: int, patch: Patch, glow: Glow) -> Pool:
    radii = (glow.bright_m + (glow.dim_m - glow.bright_m) * step / DIM_STEPS for step in reversed(range(DIM_STEPS)))
    return pool_of(
        cutter, "light", level, patch, None, tuple(cutter.within(patch, glow.centre, each) for each in radii)
    )


@cached_method(CACHED_LIGHTINGS)
def lit_patches(cutter: Pools, sources: Sequence[LightSource], shut: frozenset[str]) -> list[LitPatch]:
    return [each for source in sources for each in _lit_by(cutter, source, shut)]


@cached_method(CACHED_SIDES)
def pools_in_view(
    cutter: Pools, sources: Sequence[LightSource], shut: frozenset[str], views: Views, in_sight: frozenset[str]
) -> list[tuple[Pool, Patch]]:
    """The part of each light that lies in some views, given the ids of the sources that are themselves in sight."""
    found = []
    for source, level, whole, glow in lit_patches(cutter, sources, shut):
        if not (patch := cutter.seen(whole, views.on(level))).is_empty:
            is_known = source in in_sight
            pool = pool_of(cutter, "light", level, patch, glow) if is_known else _in_steps(cutter, level, patch, glow)
            found.append((pool, patch))
    return found


@cached_method(CACHED_SIDES)
def whole_pools(
    cutter: Pools, sources: Sequence[LightSource], shut: frozenset[str], in_sight: frozenset[str]
) -> list[tuple[Pool, Patch]]:
    shown = (each for each in lit_patches(cutter, sources, shut) if each.source in in_sight and not each.patch.is_empty)
    return [(pool_of(cutter, "light", level, patch, glow), patch) for _source, level, patch, glow in shown]


def _lit_by(cutter: Pools, source: LightSource, shut: frozenset[str]) -> Iterator[LitPatch]:
    for level in cutter.levels_from(source.cell):
        radii = (float(cutter.radius_on(level, source.cell, each)) for each in (source.bright_m, source.dim_m))
        glow = Glow(source.point, *radii)
        patch = cutter.within(cutter.view(source.cell, level, shut), source.point, glow.dim_m)
        yield LitPatch(source.id, level, patch, glow)


@cached_method(CACHED_PATCHES)
def pools_round(
    cutter: Pools, cells: Sequence[Position], size: int, dark_sight_m: float, hindrances: Hindrances
) -> list[tuple[Pool, Patch]]:
    """On each level, what a body on some cells makes out with no light."""
    middle, cell_m = cutter.grid.middle_of(cells), cutter.grid.cell_m
    reach_m = max(dark_sight_m, CONTACT_CELLS * cell_m) + (size - 1) * cell_m / 2
    found = []
    for level in cutter.levels_from(cells[0]) if dark_sight_m else [cells[0].level]:
        radius_m = float(cutter.radius_on(level, cells[0], reach_m))
        parts = (cutter.within(cutter.view(cell, level, *hindrances), middle, radius_m) for cell in sorted(cells))
        patch, glow = cutter.joined(tuple(parts)), Glow(middle, radius_m * 0.8 * bool(dark_sight_m), radius_m)
        found.append((pool_of(cutter, "sight", level, patch, glow), patch))
    return found


@cached_method(CACHED_SIDES)
def views_from(cutter: Pools, posts: frozenset[Position], hindrances: Hindrances) -> Views:
    views = defaultdict(list)
    for post in sorted(posts):
        for level in cutter.levels_from(post):
            views[level].append(cutter.view(post, level, *hindrances))
    return Views({level: tuple(each) for level, each in views.items()})


@cached_method(CACHED_SIDES)
def cells_in_view(cutter: Pools, views: Views, cells: frozenset[Position]) -> frozenset[Position]:
    in_view = set[Position]()
    for level, patches in views.by_level.items():
        if there := frozenset(cell for cell in cells if cell.level == level):
            in_view.update(*(cutter.cells_in(view, there) for view in patches))
    return frozenset(in_view)
