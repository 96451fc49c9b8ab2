"""Town walls. A file gives each as an unbroken outline, so the gates have to be worked out."""

from collections.abc import Iterator, Sequence

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from skirmish.formats.maps.town_layers import Piece
from skirmish.geometry.areas import lines_in, merged, points_of

NARROWEST_GATE_M = 4.0


class Ramparts:
    """The masonry and gates of a town's walls.

    A gate stands wherever a road meets a wall. A wall that no road meets has one facing the town's centre.
    """

    def __init__(
        self, walls: Sequence[Piece], roads: Sequence[Piece], centre: shapely.Point, tower_m: float, cell_m: float
    ) -> None:
        self.gates: list[shapely.LineString] = []
        stone, gateways = [], []
        for wall in walls:
            line = wall.shape.exterior if isinstance(wall.shape, shapely.Polygon) else wall.shape
            thickness = wall.width or 0
            spots = list(_meetings(line, roads, thickness))
            if not spots and line.is_closed:
                spots = [(nearest_points(line, centre)[0], thickness)]
            mouths = merged(spot.buffer(max(width, NARROWEST_GATE_M, 3 * cell_m) / 2) for spot, width in spots)
            for stretch in lines_in(shapely.line_merge(shapely.MultiLineString([*lines_in(line & mouths)]))):
                gate = shapely.LineString([stretch.coords[0], stretch.coords[-1]])
                if gate.length > cell_m and not any(gate.dwithin(other, thickness) for other in self.gates):
                    self.gates.append(gate)
                    gateways.append(gate.buffer(max(thickness, tower_m), cap_style="flat"))
            stone.append(line.buffer(thickness / 2, join_style="mitre", mitre_limit=2))
            corners = map(shapely.Point, points_of(line))
            stone += [each.buffer(tower_m, quad_segs=3) for each in corners if not each.dwithin(mouths, tower_m)]
        self.masonry = merged(stone).difference(merged(gateways))


def _meetings(line: BaseGeometry, roads: Sequence[Piece], reach_m: float) -> Iterator[tuple[shapely.Point, float]]:
    """Where roads cross a wall or end at it, each with its width."""
    for road in roads:
        if road.shape.intersects(line):
            yield from ((part.centroid, road.width or 0) for part in shapely.get_parts(road.shape & line))
        elif road.shape.dwithin(line, reach_m):
            yield nearest_points(line, road.shape)[0], road.width or 0
