"""The order in which the ground is painted. The map and the rules both go by it, so what shows is what counts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skirmish.geometry.ground import Areas, polygons_of
from skirmish.rules.records.plan import TERRAIN_KINDS, Building, Terrain


class PaintOrder(NamedTuple):
    """The terrain in painting order, lowest first.

    Buildings' floors lie between `outdoors` and `indoors`, and smoke over everything.
    """

    outdoors: tuple[Terrain, ...]
    indoors: tuple[Terrain, ...]
    smoke: tuple[Terrain, ...]


def paint_order(terrain: Iterable[Terrain], buildings: Sequence[Building]) -> PaintOrder:
    """Terrain is indoors when most of it lies within one building."""
    kinds = list(TERRAIN_KINDS)
    in_order = sorted(terrain, key=lambda each: (kinds.index(each.kind), each.id))
    ground = [each for each in in_order if each.kind != "smoke"]
    floors = Areas(polygons_of([each.points for each in buildings] if ground else []))
    indoors = {
        each.id
        for each, area in zip(ground, polygons_of([each.points for each in ground]), strict=True)
        for floor in map(floors.polygons.__getitem__, floors.touching(area))
        if floor.area > area.area / 2 and floor.intersection(area).area > area.area / 2
    }
    return PaintOrder(
        outdoors=tuple(each for each in ground if each.id not in indoors),
        indoors=tuple(each for each in ground if each.id in indoors),
        smoke=tuple(each for each in in_order if each.kind == "smoke"),
    )
