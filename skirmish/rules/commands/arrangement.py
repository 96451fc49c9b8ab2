"""Moving, turning, reshaping, copying and deleting things on the plan."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Annotated

from skirmish.geometry.grid import Grid, SquareGrid
from skirmish.geometry.shapes import Point, Points, Segment, between, bounds, fraction_along, turned
from skirmish.rules.commands.drawing import LENGTH_CELLS, WIDTH_CELLS, leaned, overlaps_another, require_clear_wall
from skirmish.rules.commands.plan_checks import (
    ALTERED,
    DREW,
    ERASED,
    attached_to,
    commit,
    find,
    nearest_edge,
    summary,
    tidy,
)
from skirmish.rules.commands.properties import ThingIds
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.inputs import Number, Outline, Ref
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Building, Host, Ladder, Opening, Prop, Shape, Thing, Wall
from skirmish.rules.records.state import State
from skirmish.rules.words import _

Motion = Callable[[Point], Point]


@dataclass(frozen=True, kw_only=True)
class Arrange(Command):
    """The base of the commands that act on several things on the plan."""

    things: ThingIds

    def chosen(self, context: CommandContext) -> list[Thing]:
        """The things named, and whatever is attached to them."""
        named = [find(context, thing_id) for thing_id in self.things]
        if not named:
            raise Refusal("unknown-thing", _("Pick something on the plan first."))
        return list({thing.id: thing for thing in (*named, *attached_to(context.state, named))}.values())


@dataclass(frozen=True, kw_only=True)
class Shift(Arrange):
    """Moves things by a distance."""

    verb = "shift-things"

    dx: Annotated[float, Number(_("Right (m)"))]
    dy: Annotated[float, Number(_("Down (m)"))]

    def run(self, context: CommandContext) -> None:
        commit(context, ALTERED, _moved(context.state, self.chosen(context), self.motion))

    def motion(self, point: Point) -> Point:
        return point[0] + self.dx, point[1] + self.dy


@dataclass(frozen=True, kw_only=True)
class Duplicate(Shift):
    """Adds copies of things, a distance from them."""

    verb = "duplicate-things"

    def run(self, context: CommandContext) -> None:
        things = _moved(context.state, self.chosen(context), self.motion)
        ids = {thing.id: context.chance.new_id() for thing in things}
        copies: list[Thing] = []
        for thing in things:
            if isinstance(thing, Opening):
                thing = replace(thing, host=ids.get(thing.host, thing.host))
            elif isinstance(thing, Ladder):
                thing = replace(thing, building=ids.get(thing.building, thing.building))
            copies.append(replace(thing, id=ids[thing.id]))
        commit(context, DREW, copies)
        for copy in copies:
            if isinstance(copy, Opening):
                require_clear_wall(context.state, copy)


@dataclass(frozen=True, kw_only=True)
class Rotate(Arrange):
    """Turns things about their middle."""

    verb = "rotate-things"

    degrees: Annotated[float, Number(_("Degrees clockwise"), -360, 360)]

    def run(self, context: CommandContext) -> None:
        things = self.chosen(context)
        shapes = [thing for thing in things if isinstance(thing, Shape) and thing.id in self.things]
        if not shapes:
            raise Refusal("follows-wall", _("A door or window turns with its wall."))
        grid = context.state.battle.grid
        points = [point for shape in shapes for point in _extent(shape, grid)]
        moved = _moved(context.state, things, _turning(points, self.degrees, grid))
        commit(context, ALTERED, map(self._facing, moved))

    def _facing(self, thing: Thing) -> Thing:
        if isinstance(thing, Prop):
            return replace(thing, degrees=round(thing.degrees + self.degrees, 6) % 360)
        return thing


def _extent(shape: Shape, grid: Grid) -> Points:
    return shape.corners(grid.cell_m) if isinstance(shape, Prop) and shape.is_large else shape.points


def _turning(points: Sequence[Point], degrees: float, grid: Grid) -> Motion:
    """A turn about a middle that the turn itself leaves in place, so that a full circle ends where it began."""
    left, top, right, bottom = bounds(points)
    if degrees % 90:
        pivot = fmean(x for x, _y in points), fmean(y for _x, y in points)
    elif isinstance(grid, SquareGrid):
        return _turning_on_squares(points, degrees, grid.cell_m)
    else:
        pivot = (left + right) / 2, (top + bottom) / 2
    return lambda point: turned(point, pivot, degrees)


def _turning_on_squares(points: Sequence[Point], degrees: float, cell_m: float) -> Motion:
    """Quarter turns of the block of whole cells that holds the points.

    A block that is odd one way and even the other would end half a cell off the grid. It is set back on it, one way
    when it lies wide and the other way when it lies tall.
    """
    edges = [round(each / cell_m, 2) for each in bounds(points)]
    (left, top), (right, bottom) = map(math.floor, edges[:2]), map(math.ceil, edges[2:])
    pivot = (left + right) * cell_m / 2, (top + bottom) * cell_m / 2
    correction_m = ((bottom - top) % 2 - (right - left) % 2) * cell_m / 2 if degrees % 180 else 0

    def motion(point: Point) -> Point:
        x, y = turned(point, pivot, degrees)
        return x + correction_m, y - correction_m

    return motion


def _moved(state: State, things: Sequence[Thing], motion: Motion) -> list[Thing]:
    """The things after a motion.

    An opening moved without its host slides to the nearest wall, and a ladder to the nearest roof.
    """
    ids = {thing.id for thing in things}
    moved: list[Thing] = []
    for thing in things:
        if isinstance(thing, Opening):
            if thing.host not in ids:
                thing = _refitted(thing, state.hosts, motion(between(*state.span_of(thing), 0.5)))
                require_clear_wall(state, thing)
        else:
            thing = replace(thing, points=tuple(_rounded(motion(point)) for point in thing.points))
            if isinstance(thing, Ladder) and thing.building not in ids:
                thing = leaned(state, thing)
        moved.append(thing)
    return moved


def _rounded(point: Point) -> Point:
    """A point rounded finely enough that a hundred steps of a yard end on the grid."""
    return round(point[0], 6), round(point[1], 6)


def _refitted(opening: Opening, hosts: Sequence[Host], middle: Point) -> Opening:
    nearest = nearest_edge(hosts, middle)
    if nearest is None:
        raise Refusal("bad-outline", _("A wall needs two different ends."))
    _distance, host, edge, along = nearest
    return replace(opening, host=host, edge=edge, along=along)


@dataclass(frozen=True, kw_only=True)
class Reshape(Command):
    """Gives a thing new points. Its doors, windows and ladders follow. An object takes its middle, or four corners."""

    verb = "reshape-thing"

    thing: Annotated[str, Ref(_("Thing"))]
    points: Annotated[Points, Outline(_("Points"))]

    def run(self, context: CommandContext) -> None:
        state, before = context.state, find(context, self.thing)
        if isinstance(before, Opening | Ladder):
            raise Refusal("follows-wall", _("Doors, windows and ladders are moved, not reshaped."))
        shape = replace(before, points=tidy(self.points, closed=not isinstance(before, Wall)))
        if isinstance(shape, Prop) and len(shape.points) == 4:
            shape = _framed(shape, state.battle.cell_m)
        followers = []
        if isinstance(shape, Building | Wall) and isinstance(before, Building | Wall):
            followers = [_following(state, each, before, shape) for each in attached_to(state, [before])]
        commit(context, ALTERED, [shape, *followers])
        if _overlapping(context.state, followers) - _overlapping(state, attached_to(state, [before])):
            raise Refusal("overlap", _("That would push one door or window onto another. Move one of them first."))


def _framed(prop: Prop, cell_m: float) -> Prop:
    """The object whose points are its corners, set at their middle. Its length runs from the first to the second."""
    a, b, c, _d = prop.points
    return replace(
        prop,
        points=(_rounded(between(a, c, 0.5)),),
        length_cells=LENGTH_CELLS.read(f"{math.dist(a, b) / cell_m:.2f}"),
        width_cells=WIDTH_CELLS.read(f"{math.dist(b, c) / cell_m:.2f}"),
        degrees=round(math.degrees(math.atan2(b[1] - a[1], b[0] - a[0])), 0) % 360,
    )


def _overlapping(state: State, things: Sequence[Thing]) -> set[str]:
    return {each.id for each in things if isinstance(each, Opening) and overlaps_another(state, each)}


def _following(state: State, thing: Opening | Ladder, old: Host, new: Host) -> Opening | Ladder:
    """An opening or ladder on its reshaped host.

    With the same corners it stays on its edge; otherwise an opening finds the nearest.
    """
    same_corners = len(old.points) == len(new.points)
    if isinstance(thing, Opening):
        middle = between(*(span := state.span_of(thing)), 0.5)
        if not same_corners:
            return _refitted(thing, [new], middle)
        was, now = old.edges[thing.edge], new.edges[thing.edge]
        return replace(thing, along=_kept_along(was, now, fraction_along(middle, *was), math.dist(*span)))
    nearest = nearest_edge([old], foot := thing.points[0])
    if not same_corners or nearest is None:
        return thing
    _distance, _host, edge, along = nearest
    was, now = old.edges[edge], new.edges[edge]
    (x0, y0), (x1, y1) = between(*was, along), between(*now, _kept_along(was, now, along, state.battle.cell_m))
    return replace(thing, points=(_rounded((foot[0] + x1 - x0, foot[1] + y1 - y0)),))


def _kept_along(old: Segment, new: Segment, along: float, width_m: float) -> float:
    """The place on a changed edge that is as far as before from the end that moved less, unless it has been cut off."""
    if math.dist(old[0], new[0]) > math.dist(old[1], new[1]):
        return 1 - _kept_along((old[1], old[0]), (new[1], new[0]), 1 - along, width_m)
    old_m, new_m = math.dist(*old), math.dist(*new)
    spare_m = min(width_m / 2, (1 - along) * old_m)
    return min(along * old_m, max(new_m - spare_m, new_m / 2)) / (new_m or 1)


@dataclass(frozen=True, kw_only=True)
class Delete(Arrange):
    """Deletes things, with whatever is attached to them."""

    verb = "delete-things"

    def run(self, context: CommandContext) -> None:
        things = self.chosen(context)
        context.drop(*things)
        context.tell(ERASED, to=ONLY_GM, things=summary(things))


COMMANDS = (Shift, Duplicate, Rotate, Reshape, Delete)
