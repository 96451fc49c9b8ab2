"""A door for each house of a town, on the side toward the road."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, groupby, product
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.formats.maps.draft import Draft
from skirmish.formats.maps.grid_fit import fit_grid, way_through
from skirmish.formats.maps.options import Options
from skirmish.geometry.ground import polygons_of
from skirmish.geometry.movement.steps import SEARCH_CELLS, Step
from skirmish.rules.records.plan import Building, Opening
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State
from skirmish.rules.words import ngettext

DOOR_M = 1.2
ATTEMPTS = 12
PLACES_ALONG = (0.5, 0.3, 0.7)
# A wall that faces a neighbour closer than this is chosen only when there is no other.
FORECOURT_M = 3.0
# A point this far out from a wall tells which side of it is outdoors.
FRONT_M = 0.1
# A way through a door starts within the search's reach, and may go on through another door with a search of its own.
SURROUNDINGS_CELLS = 4 * SEARCH_CELLS


class Place(NamedTuple):
    """A place for a door. Its drawbacks are being cramped and being off-centre. A party wall has no forecourt."""

    house: str
    edge: int
    along: float
    drawbacks: tuple[bool, bool]
    forecourt: shapely.Point | None


def add_house_doors(draft: Draft, roads: BaseGeometry, options: Options) -> None:
    """Tries each house's best place on the grid itself, then the next best of those that led nowhere."""
    state = fit_grid(draft, options)
    toward = shapely.Point(draft.size_m[0] / 2, draft.size_m[1] / 2) if roads.is_empty else roads
    houses = draft.all(Building)
    roofs = polygons_of([house.points for house in houses])
    ground = _without(state, houses)
    untried = {house: _best_first(places, toward) for house, places in _places(houses, roofs, ground).items()}
    passable = set()
    for _attempt in range(ATTEMPTS):
        doors = [door for places in untried.values() if (door := next(places, None))]
        if not doors:
            break
        trial = _without(state, compress(houses, ~_near(roofs, state, doors))).having(*doors)
        for door in doors:
            if step := _step_outdoors(trial, door):
                added = draft.add(Opening, host=door.host, edge=door.edge, along=door.along, width_m=DOOR_M)
                del untried[door.host]
                # A way that also leads through a neighbour's door is lost if that door is not kept.
                if step.doors == (door.id,):
                    passable.add(added.id)
    draft.passable = frozenset(passable)
    if untried:
        draft.warnings.append(
            ngettext(
                "%(count)s house is too small or too hemmed in for a door.",
                "%(count)s houses are too small or too hemmed in for a door.",
                len(untried),
            )
        )


def _places(houses: Sequence[Building], roofs: Sequence[BaseGeometry], ground: State) -> dict[str, list[Place]]:
    """Where each house could have its door. All are looked at together, since a city has tens of thousands."""
    places: dict[str, list[Place]] = {house.id: [] for house in houses}
    walls = {
        (house.id, index): edge
        for house in houses
        for index, edge in enumerate(house.edges)
        if math.dist(*edge) >= 1.5 * DOOR_M
    }
    if not walls:
        return places
    a, b = np.repeat(list(walls.values()), len(PLACES_ALONG), axis=0).transpose(1, 0, 2)
    length_m = np.hypot(*(b - a).T)[:, None]
    half = DOOR_M / 2 / length_m
    middles = a + (b - a) * np.clip(np.tile(PLACES_ALONG, len(walls))[:, None], half, 1 - half)
    aside = (b - a)[:, ::-1] * (-1, 1) * (FRONT_M / length_m)
    left_indoors, right_indoors = (_meeting(shapely.points(middles + each), roofs) for each in (aside, -aside))
    fronts = np.where(left_indoors[:, None], middles - aside, middles + aside)
    ends = middles + (fronts - middles) * (FORECOURT_M / FRONT_M)
    forecourts = np.asarray(shapely.points(ends))
    cramped = _meeting(shapely.linestrings(np.stack([fronts, ends], axis=1)), roofs)
    cramped |= _meeting(forecourts, ground.field.obstacles.impassable_ground.polygons)
    walled_in = left_indoors & right_indoors
    for ((house, edge), along), forecourt, is_cramped, is_walled_in in zip(
        product(walls, PLACES_ALONG), forecourts, cramped.tolist(), walled_in.tolist(), strict=True
    ):
        drawbacks = (True, True) if is_walled_in else (is_cramped, along != PLACES_ALONG[0])
        places[house].append(Place(house, edge, along, drawbacks, None if is_walled_in else forecourt))
    return places


def _meeting(shapes: Any, areas: Any) -> NDArray[np.bool_]:
    """For each of many shapes, whether it meets any of the areas."""
    meets = np.zeros(len(shapes), dtype=bool)
    meets[shapely.STRtree(shapes).query(np.array(areas, dtype=object), predicate="intersects")[1]] = True
    return meets


def _best_first(places: list[Place], roads: BaseGeometry) -> Iterator[Opening]:
    """Of places with the same drawbacks, the nearest to a road. Distances are measured only once they are needed."""

    def away_m(place: Place) -> float:
        return math.inf if place.forecourt is None else roads.distance(place.forecourt)

    drawbacks = attrgetter("drawbacks")
    for _drawbacks, equals in groupby(sorted(places, key=drawbacks), drawbacks):
        for house, edge, along, *_rest in sorted(equals, key=away_m):
            yield Opening(id=f"door-{house}", host=house, edge=edge, along=along, width_m=DOOR_M)


def _near(roofs: Sequence[BaseGeometry], state: State, doors: Sequence[Opening]) -> NDArray[np.bool_]:
    """For each house, whether it is near enough to any of these doors to matter."""
    reach_m = SURROUNDINGS_CELLS * state.battle.cell_m + DOOR_M
    x, y = np.array([state.span_of(door)[0] for door in doors]).T
    return _meeting(roofs, shapely.box(x - reach_m, y - reach_m, x + reach_m, y + reach_m))


def _without(state: State, houses: Iterable[Building]) -> State:
    return state.changed(Change(house, None) for house in houses)


def _step_outdoors(state: State, door: Opening) -> Step | None:
    """The step through a door, if it joins a cell under the sky from which one can walk on."""
    if (way := way_through(state, door)) is None:
        return None
    field, (start, step) = state.field, way
    outdoors = (cell for cell in (start, step.to) if field.obstacles.roof_over(cell) is None)
    for strides, others in map(field.steps.onward, outdoors):
        if strides or any(not each.doors for _heading, each in others):
            return step
    return None
