"""Checks and look-ups shared by the commands that change the plan."""

import math
from collections.abc import Iterable

from skirmish.geometry.shapes import (
    Point,
    Points,
    between,
    bounds,
    distance_to_segment,
    fraction_along,
    is_simple_outline,
)
from skirmish.rules import limits
from skirmish.rules.commands.stairs import require_usable
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.events import Wording
from skirmish.rules.records.floor_index import FloorIndex, Storey, building_of
from skirmish.rules.records.plan import (
    Building,
    Floor,
    Host,
    Ladder,
    Light,
    Opening,
    Shape,
    Stairs,
    Terrain,
    Thing,
    Wall,
    Zone,
)
from skirmish.rules.records.state import State
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import Listing, Phrase, _

DREW = Wording("plan-drawn", _("Added to the plan: %(things)s"))
ALTERED = Wording("plan-altered", _("Changed on the plan: %(things)s"))
ERASED = Wording("plan-erased", _("Deleted from the plan: %(things)s"))

SHORTEST_EDGE_M = 0.05


def commit(context: CommandContext, wording: Wording, things: Iterable[Thing]) -> None:
    """Puts new or changed things on the plan."""
    things, before = list(things), context.state
    for thing in things:
        if isinstance(thing, Shape):
            _require_valid(context.state, thing)
    context.put(*things)
    _require_floors(before, context.state, things)
    if segment_count(context.state) > limits.WALL_SEGMENTS:
        raise Refusal("limit", _("A map holds at most %(limit)s wall segments.", limit=limits.WALL_SEGMENTS))
    if len(context.state.all(Light)) > limits.LIGHTS:
        raise Refusal("limit", _("A map holds at most %(limit)s lights.", limit=limits.LIGHTS))
    context.tell(wording, to=ONLY_GM, things=summary(things))


def erase(context: CommandContext, things: Iterable[Thing]) -> None:
    if things := list(things):
        context.drop(*things)
        context.tell(ERASED, to=ONLY_GM, things=summary(things))


def segment_count(state: State) -> int:
    outlines = sum(len(each.points) for each in (*state.all(Building).values(), *state.all(Floor).values()))
    return outlines + sum(len(wall.points) - 1 for wall in state.all(Wall).values())


def summary(things: Iterable[Thing]) -> Listing:
    """The kinds of thing among these, each named once."""
    titles: list[Phrase] = []
    for thing in things:
        if thing.title not in titles:
            titles.append(thing.title)
    return Listing(tuple(titles))


def find(context: CommandContext, thing_id: str) -> Thing:
    thing = context.state.thing(thing_id)
    if thing is None:
        raise Refusal("unknown-thing", _("That is no longer on the plan."))
    context.require_fresh(thing)
    return thing


def attached_to(state: State, hosts: Iterable[Thing]) -> list[Opening | Ladder]:
    """The doors, windows and ladders that belong to these buildings, floors and walls."""
    ids = {host.id for host in hosts}
    openings = (each for each in state.all(Opening).values() if each.host in ids)
    return [*openings, *(each for each in state.all(Ladder).values() if each.building in ids)]


def tidy(points: Points, *, closed: bool) -> Points:
    """The points without the repeats that a double click leaves."""
    kept: list[Point] = []
    for x, y in points:
        if not kept or math.dist(kept[-1], (x, y)) >= SHORTEST_EDGE_M:
            kept.append((round(x, 3), round(y, 3)))
    if closed and len(kept) > 1 and math.dist(kept[0], kept[-1]) < SHORTEST_EDGE_M:
        kept.pop()
    return tuple(kept)


def nearest_edge(hosts: Iterable[Host], point: Point) -> tuple[float, str, int, float] | None:
    """The distance to the nearest edge, its host's id, its index, and how far along it the point lies."""
    return min(
        (
            (round(distance_to_segment(point, a, b), 6), host.id, index, fraction_along(point, a, b))
            for host in hosts
            for index, (a, b) in enumerate(host.edges)
        ),
        default=None,
    )


def hosts_on(state: State, level: int) -> list[Host]:
    """The walls of one level."""
    return [each for each in state.hosts if each.level == level and (not isinstance(each, Floor) or each.walled)]


def overlaps_another(state: State, opening: Opening) -> bool:
    a, b = state.span_of(opening)
    for other in state.all(Opening).values():
        if other.id != opening.id and (other.host, other.edge) == (opening.host, opening.edge):
            c, d = state.span_of(other)
            if math.dist(between(a, b, 0.5), between(c, d, 0.5)) < (math.dist(a, b) + math.dist(c, d)) / 2 - 0.01:
                return True
    return False


def require_clear_wall(state: State, opening: Opening) -> None:
    if overlaps_another(state, opening):
        raise Refusal("overlap", _("There is already a door or window there."))


def no_floor(level: int) -> Refusal:
    return Refusal("no-floor", _("Level “%(level)s” has no floor there.", level=level_name(level)))


def require_outline(points: Points) -> None:
    if not is_simple_outline(points):
        raise Refusal("bad-outline", _("An outline needs three corners or more, and must not cross itself."))


def _require_floors(before: State, after: State, things: list[Thing]) -> None:
    """Floors must meet those that they rest on, and all else needs a floor. What moves with its floor finds its own."""
    floors = FloorIndex(after)
    placed = [each for each in things if isinstance(each, Shape) and _place(each) != _place(before.thing(each.id))]
    if buildings := {building_of(each) for each in placed if isinstance(each, Storey)}:
        if floors.detached(buildings) - FloorIndex(before).detached(buildings):
            raise Refusal("no-floor", _("Each floor of a building must lie at least partly over the one below it."))
        return
    for shape in placed:
        if isinstance(shape, Stairs):
            require_usable(after, shape)
        elif floors.missing_level(shape) is not None:
            raise no_floor(shape.level)


def _place(thing: Thing | None) -> object:
    if isinstance(thing, Stairs):
        return thing.points, thing.to_level
    return thing.points if isinstance(thing, Shape) else None


def _require_valid(state: State, shape: Shape) -> None:
    if isinstance(shape, Building | Floor | Terrain | Zone):
        require_outline(shape.points)
    elif isinstance(shape, Wall):
        if len(shape.points) < 2:
            raise Refusal("bad-outline", _("A wall needs two different ends."))
    elif len(shape.points) != 1 and not (isinstance(shape, Stairs) and shape.points):
        raise Refusal("bad-outline", _("That stands at a single point."))
    left, top, right, bottom = bounds(shape.points)
    width, height = state.battle.grid.size_m
    if right < 0 or bottom < 0 or left > width or top > height:
        raise Refusal("off-map", _("That is off the map."))
