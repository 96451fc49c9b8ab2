"""A door for each house of a town, on the side toward the road."""

import math
from collections.abc import Iterator
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.formats.maps.draft import Draft
from skirmish.formats.maps.grid_fit import fit_grid, way_through
from skirmish.formats.maps.options import Options
from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.shapes import Point, between
from skirmish.rules.records.plan import Building, Opening
from skirmish.rules.records.state import State
from skirmish.rules.words import ngettext

DOOR_M = 1.2
ATTEMPTS = 12
PLACES_ALONG = (0.5, 0.3, 0.7)
# A wall that faces a neighbour closer than this is chosen only when there is no other.
FORECOURT_M = 3.0


def add_house_doors(draft: Draft, roads: BaseGeometry, options: Options) -> None:
    """Tries each house's best place on the grid itself, then the next best of those that led nowhere."""
    state = fit_grid(draft, options)
    toward = shapely.Point(draft.size_m[0] / 2, draft.size_m[1] / 2) if roads.is_empty else roads
    untried = {
        house.id: sorted(_possible_doors(house), key=partial(_drawbacks, state.field, house, toward))
        for house in draft.all(Building)
    }
    for attempt in range(ATTEMPTS):
        doors = [places[attempt] for places in untried.values() if attempt < len(places)]
        trial = state.having(*doors)
        for door in doors:
            if _leads_outdoors(trial, door):
                draft.add(Opening, host=door.host, edge=door.edge, along=door.along, width_m=DOOR_M)
                del untried[door.host]
    if untried:
        draft.warnings.append(
            ngettext(
                "%(count)s house is too small or too hemmed in for a door.",
                "%(count)s houses are too small or too hemmed in for a door.",
                len(untried),
            )
        )


def _possible_doors(house: Building) -> Iterator[Opening]:
    for index, edge in enumerate(house.edges):
        if math.dist(*edge) >= 1.5 * DOOR_M:
            yield from (
                Opening(id=f"door-{house.id}", host=house.id, edge=index, along=each, width_m=DOOR_M)
                for each in PLACES_ALONG
            )


def _drawbacks(field: Battlefield, house: Building, roads: BaseGeometry, door: Opening) -> tuple[bool, bool, float]:
    a, b = door.span(house)
    front = next((each for each in _either_side(a, b, 0.1) if not field.obstacles.roofs.at(each)), None)
    if front is None:
        return True, True, math.inf
    forecourt = between(between(a, b, 0.5), front, FORECOURT_M / 0.1)
    is_cramped = field.obstacles.roofs.along(front, forecourt) or field.obstacles.impassable_ground.at(forecourt)
    return bool(is_cramped), door.along != PLACES_ALONG[0], roads.distance(shapely.Point(forecourt))


def _either_side(a: Point, b: Point, distance_m: float) -> tuple[Point, Point]:
    (x, y), reach = between(a, b, 0.5), distance_m / math.dist(a, b)
    dx, dy = (a[1] - b[1]) * reach, (b[0] - a[0]) * reach
    return (x + dx, y + dy), (x - dx, y - dy)


def _leads_outdoors(state: State, door: Opening) -> bool:
    """Whether it can be walked through, to a cell under the sky from which one can walk on."""
    field = state.field
    outdoors = (cell for cell in way_through(state, door) or () if field.obstacles.roof_over(cell) is None)
    return any(not step.doors for cell in outdoors for step in field.steps.leaving(cell))
