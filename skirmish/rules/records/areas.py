"""Lasting effects: smoke, fire, darkness and rough ground that lie on some cells for a while."""

from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from skirmish.geometry.cell_sets import middle_cell
from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.lighting import LightSource
from skirmish.geometry.sight.haze import Haze
from skirmish.rules import limits
from skirmish.rules.records.base import Record
from skirmish.rules.words import Phrase, _

AreaKind = Literal["smoke", "fire", "darkness", "rough"]
AREA_KINDS: dict[AreaKind, Phrase] = {
    "smoke": _("Smoke"),
    "fire": _("Fire"),
    "darkness": _("Darkness"),
    "rough": _("Rough ground"),
}
SLOW_KINDS: tuple[AreaKind, ...] = ("fire", "rough")
# How far past its furthest cell a fire gives bright light, and dim.
FIRE_BRIGHT_M, FIRE_DIM_M = 2.0, 6.0


@dataclass(frozen=True, kw_only=True)
class Area(Record):
    """A lasting effect. With no `rounds` left to count, it stays until it is removed.

    `seen` holds, for each viewpoint, the places in `cells` of those that it has seen.
    """

    record_kind = "area"

    kind: AreaKind
    cells: tuple[Position, ...]
    rounds: Annotated[int | None, limits.AREA_ROUNDS] = None
    seen: dict[str, tuple[int, ...]] = field(default_factory=dict)

    @property
    def title(self) -> Phrase:
        return AREA_KINDS[self.kind]

    def cells_seen(self, viewpoint: str) -> tuple[Position, ...]:
        return tuple(self.cells[index] for index in self.seen.get(viewpoint, ()))

    def seen_by(self, viewpoint: str, cells: Set[Position]) -> "Area":
        """The area once a viewpoint has seen some more cells."""
        found = {index for index, cell in enumerate(self.cells) if cell in cells}.union(self.seen.get(viewpoint, ()))
        return replace(self, seen={**self.seen, viewpoint: tuple(sorted(found))}) if found else self


def cells_of_kind(areas: Iterable[Area], *kinds: AreaKind) -> Iterator[Position]:
    return (cell for area in areas if area.kind in kinds for cell in area.cells)


def haze_of(grid: Grid, areas: Collection[Area]) -> Haze:
    return Haze(grid, cells_of_kind(areas, "smoke"), cells_of_kind(areas, "darkness"))


def fire_sources(grid: Grid, areas: Iterable[Area]) -> Iterator[LightSource]:
    for area in sorted((each for each in areas if each.kind == "fire"), key=lambda each: each.id):
        middle = middle_cell(grid, area.cells)
        across_m = max(grid.distance_m(middle, cell) for cell in area.cells)
        yield LightSource(area.id, middle, grid.centre(middle), across_m + FIRE_BRIGHT_M, across_m + FIRE_DIM_M)
