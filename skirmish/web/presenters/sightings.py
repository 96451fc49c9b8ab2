"""The map in words: how far each thing in sight is from one unit, and which way."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.geometry.shapes import Point, between
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.records.plan import DOOR_STATES, OPENING_KINDS
from skirmish.rules.records.storeys import level_name
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenUnit
from skirmish.rules.words import Listing, Phrase, Value, _
from skirmish.web.presenters.plan_views import stairs_ends

# Clockwise from the x axis, as the map's y runs down.
COMPASS = (
    _("east"),
    _("south-east"),
    _("south"),
    _("south-west"),
    _("west"),
    _("north-west"),
    _("north"),
    _("north-east"),
)
NEAREST = 20


@dataclass(frozen=True)
class Spot:
    """A unit or a thing on the plan, with where it is."""

    name: Value
    point: Point
    level: int = GROUND
    unit: SeenUnit | None = None


@dataclass(frozen=True)
class Sighting:
    """A spot, with its distance and bearing from the observer.

    `approach` is the cell within reach that is nearest to it, if that is nearer than where the unit stands.
    """

    spot: Spot
    cell: Position
    distance_m: float
    bearing: Phrase | None
    approach: Position | None
    level_name: Phrase | None = None


def sightings(perspective: Perspective, seat_actions: SeatActions, unit_id: str) -> dict[str, object]:
    """The lists of units and places in sight, each nearest first.

    They are measured from the unit named, or else the one acting, or else one of the viewer's own.
    """
    units, grid = perspective.units, perspective.setting.grid
    origin = max(
        units.values(),
        key=lambda unit: (unit.id == unit_id, unit.is_acting, unit.side.id == seat_actions.actor.side),
        default=None,
    )
    if origin is None:
        return {}
    observer = Observer(grid, origin, seat_actions.reach(origin.id), partial(seat_actions.distance_m, origin.position))
    others = (unit for unit in units.values() if unit is not origin)
    spots = [Spot(unit.name, unit.centre, unit.position.level, unit) for unit in others]
    return {
        "origin": origin,
        "units": observer.nearest_first(spots),
        "places": observer.nearest_first(sorted(_places(perspective), key=observer.distance_m)[:NEAREST]),
    }


@dataclass(frozen=True)
class Observer:
    """The unit that distances and bearings are measured from."""

    grid: Grid
    origin: SeenUnit
    reach: Mapping[Position, float]
    away_m: Callable[[Position], float]

    def nearest_first(self, spots: list[Spot]) -> list[Sighting]:
        return [
            Sighting(
                spot=spot,
                cell=self._cell(spot),
                distance_m=self.distance_m(spot),
                bearing=self._bearing(spot),
                approach=self._approach(spot) if rank < NEAREST else None,
                level_name=self._level_name(spot),
            )
            for rank, spot in enumerate(sorted(spots, key=self.distance_m))
        ]

    def distance_m(self, spot: Spot) -> float:
        return self.away_m(self._cell(spot))

    def _cell(self, spot: Spot) -> Position:
        """Of a large body, the cell nearest to the observer."""
        if spot.unit is None:
            return self.grid.cell_at(spot.point).on(spot.level)
        return min(
            self.grid.body(spot.unit.position, spot.unit.body_size), key=self.grid.distance_from(self.origin.position)
        )

    def _level_name(self, spot: Spot) -> Phrase | None:
        """The ground goes without saying, except to someone on another floor."""
        if spot.level == ROOF:
            return _("on the roof")
        return None if spot.level == GROUND and self.origin.position.level in (GROUND, ROOF) else level_name(spot.level)

    def _bearing(self, spot: Spot) -> Phrase | None:
        dx, dy = spot.point[0] - self.origin.centre[0], spot.point[1] - self.origin.centre[1]
        return COMPASS[round(math.atan2(dy, dx) / math.tau * len(COMPASS))] if dx or dy else None

    def _approach(self, spot: Spot) -> Position | None:
        costs = {**self.reach, self.origin.position: 0.0}

        def remoteness(cell: Position) -> tuple[bool, float, float]:
            return (
                cell.level != spot.level,
                round(math.dist(self.grid.middle(cell, self.origin.size), spot.point), 3),
                costs[cell],
            )

        best = min(costs, key=remoteness)
        return None if best == self.origin.position else best


def _places(perspective: Perspective) -> Iterator[Spot]:
    plan, grid = perspective.plan, perspective.setting.grid
    buildings = {building.id: building.name for building in plan.buildings if building.name}
    buildings |= {floor.id: buildings[floor.building] for floor in plan.floors if floor.building in buildings}

    def named(thing: Value, host: str) -> Value:
        return _("%(building)s: %(thing)s", building=buildings[host], thing=thing) if host in buildings else thing

    for door in plan.openings:
        if door.kind == "door":
            title = Listing((OPENING_KINDS[door.kind], DOOR_STATES[door.state]))
            yield Spot(named(title, door.host), between(door.a, door.b, 0.5), door.level)
    for ladder in plan.ladders:
        yield Spot(named(ladder.title, ladder.building), ladder.points[0])
    for end in stairs_ends(plan.stairs):
        yield Spot(end.title, end.point, end.level)
    for prop in plan.props:
        if not prop.is_scenery:
            yield Spot(prop.name or prop.title, prop.points[0], prop.level)
    for marker in perspective.markers_drawn:
        middle = grid.middle(marker.position, marker.size)
        yield Spot(_("%(name)s, as last seen", name=marker.name), middle, marker.position.level)
