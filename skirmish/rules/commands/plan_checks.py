"""Checks and look-ups shared by the commands that change the plan."""

import math
from collections.abc import Iterable

from skirmish.geometry.shapes import Point, Points, bounds, distance_to_segment, fraction_along, is_simple_outline
from skirmish.rules import limits
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.events import Wording
from skirmish.rules.records.plan import Building, Host, Ladder, Opening, Shape, Terrain, Thing, Wall, Zone
from skirmish.rules.records.state import State
from skirmish.rules.words import Listing, Phrase, _

DREW = Wording("plan-drawn", _("Added to the plan: %(things)s"))
ALTERED = Wording("plan-altered", _("Changed on the plan: %(things)s"))
ERASED = Wording("plan-erased", _("Deleted from the plan: %(things)s"))

SHORTEST_EDGE_M = 0.05


def commit(context: CommandContext, wording: Wording, things: Iterable[Thing]) -> None:
    """Puts new or changed things on the plan."""
    things = list(things)
    for thing in things:
        if isinstance(thing, Shape):
            _require_valid(context.state, thing)
    context.put(*things)
    if segment_count(context.state) > limits.WALL_SEGMENTS:
        raise Refusal("limit", _("A map holds at most %(limit)s wall segments.", limit=limits.WALL_SEGMENTS))
    context.tell(wording, to=ONLY_GM, things=summary(things))


def segment_count(state: State) -> int:
    outlines = sum(len(building.points) for building in state.all(Building).values())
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
    """The doors, windows and ladders that belong to these buildings and walls."""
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


def _require_valid(state: State, shape: Shape) -> None:
    if isinstance(shape, Building | Terrain | Zone):
        if not is_simple_outline(shape.points):
            raise Refusal("bad-outline", _("An outline needs three corners or more, and must not cross itself."))
    elif isinstance(shape, Wall):
        if len(shape.points) < 2:
            raise Refusal("bad-outline", _("A wall needs two different ends."))
    elif len(shape.points) != 1:
        raise Refusal("bad-outline", _("That stands at a single point."))
    left, top, right, bottom = bounds(shape.points)
    width, height = state.battle.grid.size_m
    if right < 0 or bottom < 0 or left > width or top > height:
        raise Refusal("off-map", _("That is off the map."))
