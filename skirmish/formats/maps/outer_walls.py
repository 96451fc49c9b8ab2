"""Hands the walls, doors and windows that lie along a floor's outline over to that floor. Lengths are in metres."""

import math
from dataclasses import replace

import shapely

from skirmish.formats.maps.draft import Draft
from skirmish.formats.maps.floor_plan import Doorway, FloorPlan, Line
from skirmish.geometry.shapes import Points, Segment, between, edges, fraction_along, lies_along, uncovered
from skirmish.rules.commands.drawing import WIDTH
from skirmish.rules.records.plan import Building, Floor, Opening

SAME_LINE_M = 0.05


class OuterWalls:
    """A plan, divided by an outline. `rest` is what does not lie along it, and `gaps` where the plan leaves it open."""

    def __init__(self, plan: FloorPlan, outline: Points) -> None:
        self._edges = edges(outline, closed=True)
        self._tree = shapely.STRtree([shapely.LineString(edge) for edge in self._edges])
        self._covered: list[list[Segment]] = [[] for _edge in self._edges]
        self._doorways: list[tuple[int, Doorway]] = []
        lines = tuple(part for line in plan.lines for part in self._take_line(line))
        doorways = tuple(each for each in plan.doorways if not self._take_doorway(each))
        self.rest = replace(plan, lines=lines, doorways=doorways)
        self.gaps = [
            (index, Doorway(gap, "door", "open"))
            for index, edge in enumerate(self._edges)
            for gap in uncovered(*edge, self._covered[index])
            if math.dist(*gap) > WIDTH.low
        ]

    def add_openings(self, draft: Draft, host: Building | Floor) -> None:
        """The plan's doors and windows, and an open door in each gap, since a host is walled all round."""
        for edge, (ends, kind, state) in (*self._doorways, *self.gaps):
            count = math.ceil(math.dist(*ends) / WIDTH.high)
            width_m = max(WIDTH.low, round(math.dist(*ends) / count, 3))
            for index in range(count):
                along = round(fraction_along(between(*ends, (index + 0.5) / count), *self._edges[edge]), 6)
                draft.add(Opening, host=host.id, edge=edge, along=along, width_m=width_m, kind=kind, state=state)

    def _edges_along(self, segment: Segment) -> list[int]:
        near = self._tree.query(shapely.LineString(segment), "dwithin", SAME_LINE_M).tolist()
        return [index for index in near if _share_a_line(segment, self._edges[index])]

    def _take_line(self, line: Line) -> list[Line]:
        """What is left of it."""
        if line.kind != "wall":
            return [line]
        runs: list[Points] = []
        for segment in edges(line.points, closed=False):
            along = self._edges_along(segment)
            for index in along:
                self._covered[index].append(segment)
            for a, b in uncovered(*segment, [self._edges[index] for index in along]) if along else [segment]:
                if runs and runs[-1][-1] == a:
                    runs[-1] += (b,)
                elif not along or math.dist(a, b) > SAME_LINE_M:
                    runs.append((a, b))
        return [line._replace(points=run) for run in runs]

    def _take_doorway(self, doorway: Doorway) -> bool:
        for index in self._edges_along(doorway.ends):
            if 0 < fraction_along(between(*doorway.ends, 0.5), *self._edges[index]) < 1:
                self._covered[index].append(doorway.ends)
                self._doorways.append((index, doorway))
                return True
        return False


def _share_a_line(one: Segment, other: Segment) -> bool:
    shorter, longer = sorted((one, other), key=lambda ends: math.dist(*ends))
    return lies_along(shorter, *longer, min(SAME_LINE_M, math.dist(*shorter) / 2))
