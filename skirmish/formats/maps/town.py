"""Watabou's cities and villages: roofed houses among roads, water and town walls."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.formats.maps.draft import Caption, Draft, cell_for
from skirmish.formats.maps.house_doors import add_house_doors
from skirmish.formats.maps.options import WIDEST_M, Options
from skirmish.formats.maps.ramparts import Ramparts
from skirmish.formats.maps.source import MapSource, Overview, wall_figures
from skirmish.formats.maps.town_layers import Layers, Piece
from skirmish.geometry.areas import Geometries, merged, outlines_of, points_of
from skirmish.geometry.shapes import Point, rectangle, rings_of
from skirmish.rules import limits
from skirmish.rules.records.base import Json
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.plan import Building, Opening
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import Length, _, ngettext

# About 1,200 houses. More can be asked for, up to the limit of any map, but are slow to import and to draw.
HOUSE_SEGMENTS = 6000
OUTSKIRTS_M = 15
TREE_RADIUS_M = 3
SMOOTHING_M = 0.15
WALL_HEIGHT_M = 8.0
STATUE_HEIGHT_M = 2.0

Crop = Callable[[BaseGeometry], BaseGeometry]


class Town(MapSource):
    """The reader of a Watabou city or village."""

    questions = ("roof_height_m", "house_doors", "part_m", "part_across", "part_down")

    @staticmethod
    def recognises(document: Json) -> bool:
        return "features" in document and document.get("type", "FeatureCollection") == "FeatureCollection"

    def __init__(self, document: Json) -> None:
        self._layers = layers = Layers(document)
        is_village = layers.generator == "vg"
        self.format = "watabou-village" if is_village else "watabou-city"
        self.format_title = _("Watabou village") if is_village else _("Watabou city")
        self._houses = layers.polygons("buildings")
        self._roads = layers.ribbons("roads", layers.value_m("road_width", 6))
        self._planks = layers.ribbons("planks", 4)
        self._rivers = _spread(layers.ribbons("rivers", layers.value_m("river_width", 20)))
        self._water = merged([self._rivers, *layers.polygons("water")])
        self._squares = layers.polygons("squares")

        left, top, right, bottom = shapely.total_bounds([*self._houses, *(each.shape for each in layers["walls"])])
        self._corner = math.floor(left) - OUTSKIRTS_M, math.floor(top) - OUTSKIRTS_M
        self._size = math.ceil(right - left) + 2 * OUTSKIRTS_M, math.ceil(bottom - top) + 2 * OUTSKIRTS_M

    @cached_property
    def defaults(self) -> Options:
        """The whole town, or the middle of a very large one."""
        corners = shapely.get_num_coordinates(self._houses) - 1
        if corners.sum() <= HOUSE_SEGMENTS:
            return Options()
        middle = numpy.add(self._corner, numpy.divide(self._size, 2))
        reaches = abs(shapely.get_coordinates(shapely.centroid(self._houses)) - middle).max(axis=1)
        order = reaches.argsort()
        first_too_many = order[corners[order].cumsum().searchsorted(HOUSE_SEGMENTS)]
        return Options(part_m=min(WIDEST_M, max(20, math.floor(reaches[first_too_many] / 5) * 10)))

    def draft(self, options: Options) -> Draft:
        cell_m, corner, size = self._part(options)
        draft = Draft(size_m=size, cell_m=cell_m, warnings=list(self._layers.warnings))
        origin, frame = (self._corner[0] + corner[0], self._corner[1] + corner[1]), shapely.box(0, 0, *size)

        def moved(shape: BaseGeometry) -> BaseGeometry:
            return shapely.transform(shape, lambda points: points - origin)

        def crop(shape: BaseGeometry) -> BaseGeometry:
            return moved(shape).intersection(frame)

        if self.format == "watabou-village":
            draft.ground = "grass"
        if cell_m > 1:
            note = _("Cells are %(size)s across, so that it all fits. A part has finer ones.", size=Length(cell_m))
            draft.warnings.append(note)
        self._add_ground(draft, crop)
        self._add_houses(draft, shapely.transform(self._houses, lambda xy: xy - origin), frame, options.roof_height_m)
        self._add_ramparts(draft, crop)
        if options.house_doors:
            add_house_doors(draft, moved(merged([*(road.shape for road in self._roads), *self._squares])), options)
        for district in self._layers["districts"]:
            if district.name and not (spot := crop(shapely.make_valid(district.shape).representative_point())).is_empty:
                draft.captions.append(Caption(points_of(spot)[0], district.name))
        if not (squares := crop(merged(self._squares))).is_empty:
            draft.focus = points_of(squares.representative_point())[0]
        return draft

    def figures(self, draft: Draft) -> Json:
        outlines = [(*house.points, house.points[0]) for house in draft.all(Building)]
        return {
            "size_cells": draft.size_cells,
            **wall_figures(outlines, draft.cell_m),
            "doors": len(draft.all(Opening)),
            "buildings": len(self._layers["buildings"]),
            "buildings_on_map": len(outlines),
            "cell_m": draft.cell_m,
        }

    def overview(self, options: Options) -> Overview:
        _cell_m, (left, top), (width, height) = self._part(options)
        houses, water = (
            rings_of(shapely.transform(shape, lambda points: points - self._corner))
            for shape in (shapely.MultiPolygon(self._houses), self._water)
        )
        return Overview(self._size, houses, water, rectangle(left, top, left + width, top + height))

    def _part(self, options: Options) -> tuple[float, Point, Point]:
        """The size of a cell, and the corner and size of what is wanted, or as much as the largest grid covers."""
        wanted = [min(each, options.part_m or each) for each in self._size]
        largest = Battle(
            name="",
            cols=limits.MAP_CELLS,
            rows=limits.MAP_CELLS,
            cell_m=cell_for(max(wanted)),
            grid_kind=options.grid_kind,
        )
        grid = RULESETS[options.ruleset].fit(largest).grid
        width, height = (
            min(each, math.floor(most - grid.cell_m)) for each, most in zip(wanted, grid.size_m, strict=True)
        )
        left = _start(self._size[0], width, options.part_across)
        return grid.cell_m, (left, _start(self._size[1], height, options.part_down)), (width, height)

    def _add_ground(self, draft: Draft, crop: Crop) -> None:
        """Roads and planks are cut out of the water, which makes them its bridges and piers."""
        layers = self._layers
        # A crossing narrower than a cell and a half could miss a row of centres.
        crossings = _spread([*self._roads, *self._planks], 1.5 * draft.cell_m).intersection(self._water.buffer(1))
        paved = merged([_spread([*self._roads, *self._planks]), crossings, *self._squares])
        trees = (each.shape.buffer(TREE_RADIUS_M, quad_segs=3) for each in layers["trees"])
        water = crop(self._water.difference(paved))
        draft.add_terrain("rough", crop(merged(layers.polygons("fields")).difference(paved)).simplify(SMOOTHING_M))
        draft.add_terrain("water", water.simplify(SMOOTHING_M))
        draft.add_terrain("road", crop(paved).simplify(SMOOTHING_M))
        draft.add_terrain("woods", crop(merged([*trees, *layers.polygons("greens")]).difference(paved)))
        draft.add_masonry(crop(merged(layers.polygons("prisms"))), STATUE_HEIGHT_M)
        draft.unfit = water

    def _add_houses(self, draft: Draft, houses: Geometries, frame: shapely.Polygon, height_m: float) -> None:
        parts = shapely.intersection(houses, frame)
        is_kept = shapely.area(parts) >= numpy.minimum(shapely.area(houses), 4 * draft.cell_m**2) - 1e-6
        for outline in outlines_of(parts[is_kept]):
            draft.add(Building, points=outline, roof_height_m=height_m)
        if left_out := len(houses) - int(shapely.covers(frame, houses).sum()):
            draft.warnings.append(
                ngettext(
                    "Only a part of the town is imported: %(count)s house is cut by its edge or lies beyond it.",
                    "Only a part of the town is imported: %(count)s houses are cut by its edge or lie beyond it.",
                    left_out,
                )
            )

    def _add_ramparts(self, draft: Draft, crop: Crop) -> None:
        layers = self._layers
        centre = merged(self._squares or self._houses[:500]).centroid
        walls = layers.ribbons("walls", layers.value_m("wall_thickness", 2))
        ramparts = Ramparts(walls, self._roads, centre, layers.value_m("tower_radius", 0), draft.cell_m)
        draft.add_masonry(crop(ramparts.masonry.difference(self._rivers)), WALL_HEIGHT_M)
        for gate in ramparts.gates:
            if (line := crop(gate)).length > gate.length - 1e-6:
                draft.add_portal((points_of(line)[0], points_of(line)[-1]), "door", "open", WALL_HEIGHT_M)


def _spread(ribbons: Iterable[Piece], least_m: float = 0) -> BaseGeometry:
    return merged(each.shape.buffer(max(each.width or 0, least_m) / 2, quad_segs=3) for each in ribbons)


def _start(whole_m: float, part_m: float, middle_percent: float) -> float:
    return round(min(whole_m - part_m, max(0, whole_m * middle_percent / 100 - part_m / 2)))
