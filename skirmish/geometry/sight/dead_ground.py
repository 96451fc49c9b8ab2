"""The ground that someone above it cannot see, though nothing at the height of his eyes is in the way."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry import rays
from skirmish.geometry.obstacles import Obstacles
from skirmish.geometry.shapes import Point, Points, edges
from skirmish.geometry.sight.lines import EYES_M, Sight


def dead_ground(
    sight: Sight, origin: Point, eye_m: float, in_view: BaseGeometry, looked_over: rays.Indices
) -> BaseGeometry:
    """What is under roofs and floors, and close behind those, walls and sills. All are taken as solid to the ground."""
    obstacles, tracer = sight.obstacles, sight.tracer
    slabs = [each for each in obstacles.slab_areas.touching(in_view) if obstacles.slabs[each].height_m > 0]
    footprints = {obstacles.slabs[each].outline: obstacles.slab_areas.polygons[each] for each in slabs}
    tops: dict[Points, float] = {}
    for slab in map(obstacles.slabs.__getitem__, slabs):
        if slab.height_m < eye_m:
            tops[slab.outline] = max(slab.height_m, tops.get(slab.outline, 0))

    walls_m = np.where(tracer.heights[looked_over] < eye_m, tracer.heights[looked_over], tracer.sills[looked_over])
    stands_out = ~_is_under_a_slab(obstacles, looked_over, walls_m, eye_m)
    rims = rays.as_array(edge for outline in tops for edge in edges(outline, closed=True))
    near = np.concatenate([tracer.segments.ends[looked_over[stands_out]], rims])
    tops_m = np.concatenate([walls_m[stands_out], [top_m for outline, top_m in tops.items() for _corner in outline]])
    near, tops_m = near[tops_m > EYES_M], tops_m[tops_m > EYES_M]

    far = (near - origin) * ((eye_m - EYES_M) / (eye_m - tops_m))[:, None, None] + origin
    shadows = np.asarray(shapely.polygons(np.concatenate([near, far[:, ::-1]], axis=1)))
    shadows = shadows[(shapely.area(shadows) > 1e-6) & shapely.intersects(shadows, in_view)]
    return shapely.union_all([*shadows, *footprints.values()], grid_size=0.001)


def _is_under_a_slab(obstacles: Obstacles, walls: rays.Indices, tops_m: rays.Floats, eye_m: float) -> rays.Flags:
    """Whether both ends and the middle of each wall are, so that it casts no shadow of its own."""
    if not len(walls):
        return np.zeros(0, dtype=bool)
    a, b = obstacles.segments.spots[walls].T
    point, slab = obstacles.slab_areas.near_each(np.concatenate([a, b, (a + b) / 2]))
    heights_m, is_under = obstacles.slab_heights[slab], np.zeros(3 * len(walls), dtype=bool)
    is_under[point[(heights_m >= tops_m[point % len(walls)]) & (heights_m < eye_m)]] = True
    return np.asarray(is_under.reshape(3, -1).all(axis=0))
