"""The ground as it is painted: patches, one over another, of which the topmost counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.shapes import Point, Points


@dataclass(frozen=True, slots=True)
class Patch:
    """An outline of terrain, and what it does. A screen is woods or smoke, which sight pierces only so far."""

    outline: Points
    is_slow: bool = False
    is_impassable: bool = False
    is_screen: bool = False


def polygons_of(outlines: Sequence[Points]) -> list[BaseGeometry]:
    if not outlines:
        return []
    owners = np.repeat(np.arange(len(outlines)), [len(outline) for outline in outlines])
    rings = shapely.linearrings([point for outline in outlines for point in outline], indices=owners)
    return list(shapely.make_valid(np.asarray(shapely.polygons(rings))))


class Areas:
    """Polygons indexed by place. Each query returns the indices of those that it meets."""

    def __init__(self, polygons: Sequence[BaseGeometry]) -> None:
        self.polygons = polygons
        self._tree = shapely.STRtree(polygons)

    def at(self, point: Point) -> list[int]:
        return self.touching(shapely.Point(point)) if self.polygons else []

    def along(self, a: Point, b: Point) -> list[int]:
        return self.touching(shapely.LineString([a, b])) if self.polygons else []

    def touching(self, geometry: BaseGeometry) -> list[int]:
        return sorted(self._tree.query(geometry, predicate="intersects").tolist())

    def near_each(self, points: NDArray[np.complex128], distance_m: float = 0) -> NDArray[np.intp]:
        """Two rows of indices: of points, and of the polygons that they are in or within a distance of."""
        near = np.array(self.touching(_box_round(points, distance_m)) if self.polygons else [], dtype=np.intp)
        if not len(near):
            return np.empty((2, 0), dtype=np.intp)
        # A tree prepares what it is asked about, and it is the polygons, with their many corners, that gain by that.
        spots = shapely.STRtree(np.asarray(shapely.points(points.real, points.imag)))
        polygons = self._tree.geometries[near]
        polygon, point = (
            spots.query(polygons, "dwithin", distance_m) if distance_m else spots.query(polygons, "intersects")
        )
        return np.array([point, near[polygon]])


def _box_round(points: NDArray[np.complex128], margin: float) -> BaseGeometry:
    x, y = points.real, points.imag
    box: BaseGeometry = shapely.box(x.min() - margin, y.min() - margin, x.max() + margin, y.max() + margin)
    return box


class PatchStack:
    """Patches laid one over another, lowest first."""

    def __init__(self, patches: Sequence[Patch]) -> None:
        self._patches = patches
        self._areas = Areas(polygons_of([patch.outline for patch in patches]))
        self._has_slow = any(patch.is_slow for patch in patches)
        self._slow = np.array([*(patch.is_slow for patch in patches), False])  # The last is bare ground.

    def is_slow(self, point: Point) -> bool:
        under = self._areas.at(point) if self._has_slow else []
        return bool(under) and self._patches[under[-1]].is_slow

    def are_slow(self, points: NDArray[np.complex128]) -> NDArray[np.bool_]:
        topmost = np.full(len(points), -1)
        if self._has_slow and self._slow[self._areas.touching(_box_round(points, 0))].any():
            np.maximum.at(topmost, *self._areas.near_each(points))
        return np.asarray(self._slow[topmost])

    def showing(self, wanted: Callable[[Patch], bool]) -> list[BaseGeometry]:
        """What is left of the wanted patches where no other lies over them."""
        polygons, left = self._areas.polygons, []
        for index, patch in enumerate(self._patches):
            if wanted(patch):
                touching = self._areas.touching(polygons[index])
                over = [polygons[each] for each in touching if each > index and not wanted(self._patches[each])]
                left.append(polygons[index].difference(shapely.union_all(over)) if over else polygons[index])
        return left
