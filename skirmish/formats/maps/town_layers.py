"""The layers of a Watabou city or village, as geometry in metres with north at the top.

The generators write bare geometries with an `id`, and rings that do not repeat their first point. Proper GeoJSON, with
`properties` and `geometry` and perhaps in degrees, is read as well.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.formats.files import bad_file, convert_json
from skirmish.formats.maps.source import Coordinate
from skirmish.geometry.shapes import polygons_in
from skirmish.rules.records.base import Json
from skirmish.rules.words import Phrase, _

DEGREE_M = 111_320
USUAL_HOUSE_M = 10
LIKELY_HOUSE_M = (2, 60)

Vertex = Annotated[list[Coordinate], msgspec.Meta(min_length=2)]
Line = list[Vertex]
Width = Annotated[float, msgspec.Meta(ge=0, le=1000)]


class Traits(msgspec.Struct, rename="camel"):
    """The properties of a feature that are read."""

    id: str | int | None = None
    name: str | None = None
    width: Width | None = None
    generator: str | None = None
    road_width: Width | None = None
    river_width: Width | None = None
    wall_thickness: Width | None = None
    tower_radius: Width | None = None


class Feature(Traits, rename="camel"):
    """A GeoJSON feature, geometry or collection of either."""

    type: str = ""
    coordinates: Any = None
    geometry: "Feature | None" = None
    geometries: "list[Feature] | None" = None
    features: "list[Feature] | None" = None
    properties: Traits | None = None

    def trait(self, name: str) -> Any:
        return getattr(self.properties, name, None) or getattr(self, name)


@dataclass(frozen=True)
class Piece:
    """One point, line or polygon of a layer."""

    shape: BaseGeometry
    width: float | None = None
    name: str = ""


class Layers:
    """A town file's layers, by name, scaled to metres."""

    def __init__(self, document: Json) -> None:
        self._values = Feature()
        self._pieces: dict[str, list[Piece]] = defaultdict(list)
        self.warnings: list[Phrase] = []
        for feature in convert_json(document, Feature).features or ():
            if feature.trait("id") == "values":
                self._values = feature
            else:
                self._pieces[str(feature.trait("id"))] += _pieces(feature, None, "")
        houses = [piece.shape for piece in self._pieces["buildings"] if piece.shape.area]
        if not houses:
            raise bad_file("empty", _("This GeoJSON has no “buildings” layer with anything in it, as a town has."))
        self._scale = self._metres_a_unit(houses)

    @property
    def generator(self) -> str:
        return self._values.trait("generator") or ""

    def value_m(self, name: str, default: float) -> float:
        return self._width_m(self._values.trait(name)) or default

    def __getitem__(self, layer: str) -> list[Piece]:
        (east, north), pieces = self._scale, self._pieces[layer]
        shapes = shapely.transform([each.shape for each in pieces], lambda xy: xy * (east, -north))
        return [Piece(shape, self._width_m(each.width), each.name) for each, shape in zip(pieces, shapes, strict=True)]

    def polygons(self, layer: str) -> list[shapely.Polygon]:
        valid = shapely.make_valid([piece.shape for piece in self[layer]])
        return list(polygons_in(shapely.GeometryCollection(list(shapely.get_parts(valid)))))

    def ribbons(self, layer: str, width_m: float) -> list[Piece]:
        """A layer's lines, each with a width."""
        return [replace(piece, width=piece.width or width_m) for piece in self[layer]]

    def _width_m(self, width: float | None) -> float | None:
        """Converters rescale the coordinates, and only some of them the widths."""
        return width * self._scale[1] if width and 0.2 <= width * self._scale[1] <= 100 else width

    def _metres_a_unit(self, houses: list[BaseGeometry]) -> tuple[float, float]:
        """The metres in the file's unit, eastward and northward.

        No file states it, so the size of its houses decides.
        """
        side = math.sqrt(statistics.median(house.area for house in houses))
        smallest, largest = LIKELY_HOUSE_M
        if smallest <= side <= largest:
            return 1, 1
        latitude = houses[0].centroid.y
        if smallest <= side * DEGREE_M <= largest and abs(latitude) < 80:
            self.warnings.append(_("The coordinates were read as degrees of longitude and latitude."))
            return DEGREE_M * math.cos(math.radians(latitude)), DEGREE_M
        self.warnings.append(
            _("The file's unit is unknown, so a usual house was made %(side)s m across.", side=USUAL_HOUSE_M)
        )
        return USUAL_HOUSE_M / side, USUAL_HOUSE_M / side


def _pieces(feature: Feature, width: float | None, name: str) -> Iterator[Piece]:
    width, name = feature.trait("width") or width, feature.trait("name") or name
    for inner in filter(None, (feature.geometry, *(feature.geometries or ()), *(feature.features or ()))):
        yield from _pieces(inner, width, name)
    if feature.coordinates:
        parts = feature.coordinates if feature.type.startswith("Multi") else [feature.coordinates]
        yield from (Piece(shape, width, name) for shape in _shapes(feature.type.removeprefix("Multi"), parts))


def _shapes(kind: str, parts: object) -> list[BaseGeometry]:
    """Lines and rings with too few points to be any are passed over."""
    match kind:
        case "Point":
            return [shapely.Point(each[:2]) for each in convert_json(parts, list[Vertex])]
        case "LineString":
            return [shapely.LineString(_flat(line)) for line in convert_json(parts, list[Line]) if len(line) > 1]
        case "Polygon":
            polygons = (
                [_flat(ring) for ring in rings if len(ring) > 2] for rings in convert_json(parts, list[list[Line]])
            )
            return [shapely.Polygon(rings[0], rings[1:]) for rings in polygons if rings]
    return []


def _flat(line: Line) -> list[list[float]]:
    return [position[:2] for position in line]
