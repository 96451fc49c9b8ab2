"""Adds a house from Watabou's Dwellings to a battle that is already open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.formats.files import bad_file
from skirmish.formats.maps.draft import Draft
from skirmish.formats.maps.dwelling import SQUARE_M, Dwelling
from skirmish.formats.maps.dwelling_file import House
from skirmish.formats.maps.dwelling_plan import Site, add_house
from skirmish.formats.maps.dwelling_routes import route_warnings
from skirmish.formats.maps.options import QUESTIONS
from skirmish.formats.maps.setup import finished_things
from skirmish.formats.maps.source import MapSource
from skirmish.geometry.grid import GROUND, Grid
from skirmish.geometry.shapes import Point, between
from skirmish.rules import limits
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.drawing import NAME
from skirmish.rules.commands.plan_checks import DREW, commit
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Input
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Building, Floor, Opening, Prop, Shape, Terrain, Thing, Wall
from skirmish.rules.records.state import State
from skirmish.rules.words import Length, Phrase, _, in_english, ngettext

# Places tried along each side of the map, when the GM names none.
PLACES_TRIED = 60
# Shapes that share less than this only touch.
TOUCH_M = 0.05

PLACING: dict[str, Input] = {
    "name": NAME,
    "square_m": replace(QUESTIONS["square_m"], hint=None),
    "x_m": Distance(_("Its middle, from the left"), optional=True),
    "y_m": Distance(_("Its middle, from the top"), optional=True),
    "degrees": Choice(_("Degrees clockwise"), {each: str(each) for each in (0, 90, 180, 270)}),
}


@dataclass(frozen=True, kw_only=True)
class Placing:
    """The GM's answers. With no `x_m` or `y_m`, the house goes on the free ground nearest the middle of the map."""

    name: str = ""
    square_m: float = SQUARE_M
    x_m: float | None = None
    y_m: float | None = None
    degrees: int = 0


@dataclass(frozen=True)
class PlacedHouse:
    """The things that a house comes to in one battle, and what the GM should be warned of."""

    site: Site
    things: list[Thing]
    warnings: list[Phrase]


@dataclass(frozen=True, kw_only=True)
class AddHouse(Command):
    """Made only by the server, from an upload. It is laid out when it runs, on the map as that is by then."""

    verb = "import-house"

    house: House
    placing: Placing

    def run(self, context: CommandContext) -> None:
        commit(context, DREW, place_house(context.state, self.house, self.placing, context.chance).things)

    def given(self) -> dict[str, Any]:
        return dict(vars(self.placing))


def house_in(source: MapSource) -> House:
    if not isinstance(source, Dwelling):
        reason = _(
            "Only a house from Watabou's Dwellings goes into an open battle. Import this map on the list of battles."
        )
        raise bad_file("not-a-house", reason)
    return source.house


def usual_placing(name: str, grid: Grid) -> Placing:
    """A square is as many whole cells as come nearest to its usual size."""
    cells = min(round(SQUARE_M / grid.cell_m), int(limits.CELL_M.high / grid.cell_m))
    return Placing(name=name, square_m=cells * grid.cell_m)


def place_house(state: State, house: House, placing: Placing, chance: Chance) -> PlacedHouse:
    site = _site(state, house, placing)
    draft = Draft(size_m=site.grid.size_m, cell_m=site.grid.cell_m)
    add_house(draft, site, placing.name)
    ours, theirs = _footprint(draft.things), _footprint([*state.all(Building).values(), *state.all(Floor).values()])
    if ours.buffer(-TOUCH_M).intersects(theirs):
        reason = _(
            "The house is %(across)s by %(down)s, and would overlap another building. "
            "Choose another place, or make its squares smaller.",
            across=Length(site.size_m[0]),
            down=Length(site.size_m[1]),
        )
        raise Refusal("overlap", reason, "x_m")
    return PlacedHouse(site, finished_things(draft, chance, in_english), draft.warnings)


def warnings_on(state: State, placed: PlacedHouse) -> Iterator[Phrase]:
    """All that the GM should know before the house is added to this state. Past a limit it is refused."""
    commit(context := CommandContext(state, THE_GM), DREW, placed.things)
    yield from placed.warnings
    ground = _footprint([each for each in placed.things if isinstance(each, Building)]).buffer(-TOUCH_M)
    if any(ground.intersects(each) for each in _clutter(state)):
        yield _("Walls, objects or terrain lie where the house will stand. They stay as they are.")
    doors = (
        each for each in state.all(Opening).values() if each.kind == "door" and state.host_of(each).level == GROUND
    )
    if any(ground.dwithin(shapely.Point(between(*state.span_of(door), 0.5)), 2 * TOUCH_M) for door in doors):
        yield _("The house will stand in the way of a door that is already there.")
    grid = state.battle.grid
    spots = (grid.centre(unit.position) for unit in state.fielded if unit.level == GROUND)
    if count := sum(bool(shapely.intersects_xy(ground, *spot)) for spot in spots):
        yield ngettext("%(count)s unit will be inside the house.", "%(count)s units will be inside the house.", count)
    yield from route_warnings(context.state.field, placed.site)


def _site(state: State, house: House, placing: Placing) -> Site:
    """The house's corner goes on a whole number of cells, and far enough in for all of it to be on the map."""
    grid = state.battle.grid
    site = Site(house, grid, placing.square_m, degrees=placing.degrees)
    spare = [(whole - size + 1e-6) // grid.cell_m for whole, size in zip(grid.size_m, site.size_m, strict=True)]
    if min(spare) < 0:
        reason = _(
            "The house is %(across)s by %(down)s, and does not fit. Make its squares smaller, or the map larger.",
            across=Length(site.size_m[0]),
            down=Length(site.size_m[1]),
        )
        raise Refusal("off-map", reason, "square_m")
    corners = []
    for at_m, whole_m, size_m, most in zip((placing.x_m, placing.y_m), grid.size_m, site.size_m, spare, strict=True):
        if at_m is None:
            corners.append(np.unique(np.linspace(0, most, PLACES_TRIED).round()) * grid.cell_m)
        elif 0 <= at_m <= whole_m:
            corners.append(np.array([min(max(0, round((at_m - size_m / 2) / grid.cell_m)), most) * grid.cell_m]))
        else:
            raise Refusal("off-map", _("That is off the map."), "x_m")
    return replace(site, corner_m=_freest(state, site, list(product(*(each.tolist() for each in corners)))))


def _freest(state: State, site: Site, corners: list[Point]) -> Point:
    """The corner that keeps it off buildings, then off units, then a cell from all else, then nearest the middle."""
    grid, (across, down), (x, y) = site.grid, site.size_m, np.array(corners).T

    def meets(shapes: Sequence[BaseGeometry], margin_m: float) -> Any:
        boxes = shapely.box(x - margin_m, y - margin_m, x + across + margin_m, y + down + margin_m)
        return np.isin(np.arange(len(corners)), shapely.STRtree(shapes).query(boxes, "intersects")[0])

    buildings = [shapely.Polygon(each.points) for each in (*state.all(Building).values(), *state.all(Floor).values())]
    units = [shapely.Point(grid.centre(unit.position)) for unit in state.fielded]
    away_m = np.hypot(2 * x + across - grid.size_m[0], 2 * y + down - grid.size_m[1])
    crowded = meets([*buildings, *units, *_clutter(state), shapely.box(0, 0, *grid.size_m).exterior], grid.cell_m)
    return corners[int(np.lexsort((away_m, crowded, meets(units, 0), meets(buildings, -TOUCH_M)))[0])]


def _footprint(things: list[Thing]) -> BaseGeometry:
    return shapely.union_all([shapely.Polygon(each.points) for each in things if isinstance(each, Building | Floor)])


def _clutter(state: State) -> list[BaseGeometry]:
    def on_the_ground(kind: type[Shape]) -> list[Shape]:
        return [each for each in state.all(kind).values() if each.level == GROUND]

    return [
        *(shapely.LineString(each.points) for each in on_the_ground(Wall)),
        *(shapely.Polygon(each.points) for each in on_the_ground(Terrain)),
        *(shapely.Point(each.points[0]) for each in on_the_ground(Prop)),
    ]
