"""Moving, turning, reshaping, copying and deleting things on the plan."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Annotated

from skirmish.geometry.grid import Grid, SquareGrid
from skirmish.geometry.shapes import Point, Points, between, bounds, turned
from skirmish.rules.commands.belongings import with_belongings
from skirmish.rules.commands.drawing import LENGTH_CELLS, WIDTH_CELLS, leaned
from skirmish.rules.commands.outlines import redraw, refitted, rounded
from skirmish.rules.commands.plan_checks import (
    ALTERED,
    DREW,
    commit,
    erase,
    find,
    hosts_on,
    require_clear_wall,
    tidy,
)
from skirmish.rules.commands.properties import ThingIds
from skirmish.rules.commands.riders import Motion, carry_along
from skirmish.rules.commands.stairs import on_cells
from skirmish.rules.commands.storeys import remove_floors
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Number, Outline, Ref
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.battle import Picture
from skirmish.rules.records.plan import Floor, Host, Ladder, Opening, Prop, Shape, Stairs, Thing, Wall
from skirmish.rules.records.state import State
from skirmish.rules.words import _, pgettext


@dataclass(frozen=True, kw_only=True)
class Arrange(Command):
    """The base of the commands that act on several things on the plan."""

    things: ThingIds

    def chosen(self, context: CommandContext) -> list[Thing]:
        """The things named, and whatever belongs to them."""
        return with_belongings(context.state, self.named(context))

    def named(self, context: CommandContext) -> list[Thing]:
        named = [find(context, thing_id) for thing_id in self.things]
        if not named:
            raise Refusal("unknown-thing", _("Pick something on the plan first."))
        return named


@dataclass(frozen=True, kw_only=True)
class Shift(Arrange):
    """Moves things by a distance."""

    verb = "shift-things"

    dx: Annotated[float, Distance(pgettext("shift", "Right"))]
    dy: Annotated[float, Distance(pgettext("shift", "Down"))]

    def run(self, context: CommandContext) -> None:
        things = self.chosen(context)
        before = context.state
        commit(context, ALTERED, _moved(before, things, self.motion))
        carry_along(context, before, things, self.motion)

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
            elif isinstance(thing, Floor) and thing.building not in ids:
                raise Refusal("one-floor", _("A building has one floor on each level. Copy the floor up or down."))
            elif isinstance(thing, Ladder | Floor):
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
        motion, before = _turning(points, self.degrees, grid), context.state
        commit(context, ALTERED, map(self._facing, _moved(before, things, motion)))
        carry_along(context, before, things, motion)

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
                walls = hosts_on(state, state.host_of(thing).level)
                thing = refitted(thing, walls, motion(between(*state.span_of(thing), 0.5)))
                require_clear_wall(state, thing)
        else:
            thing = replace(thing, points=tuple(rounded(motion(point)) for point in thing.points))
            if isinstance(thing, Ladder) and thing.building not in ids:
                thing = leaned(state, thing)
            elif isinstance(thing, Floor) and thing.picture:
                thing = replace(thing, picture=_moved_picture(thing.picture, motion))
        moved.append(thing)
    return moved


def _moved_picture(picture: Picture, motion: Motion) -> Picture:
    """A picture stays upright, so only its middle follows a turn."""
    x, y = motion((picture.x_m + picture.width_m / 2, picture.y_m + picture.height_m / 2))
    left, top = rounded((x - picture.width_m / 2, y - picture.height_m / 2))
    return replace(picture, x_m=left, y_m=top)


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
        if isinstance(shape, Stairs):
            shape = on_cells(shape, state.battle.grid)
        if isinstance(shape, Host) and isinstance(before, Host):
            redraw(context, before, shape)
        else:
            commit(context, ALTERED, [shape])


def _framed(prop: Prop, cell_m: float) -> Prop:
    """The object whose points are its corners, set at their middle. Its length runs from the first to the second."""
    a, b, c, _d = prop.points
    return replace(
        prop,
        points=(rounded(between(a, c, 0.5)),),
        length_cells=LENGTH_CELLS.read(f"{math.dist(a, b) / cell_m:.2f}"),
        width_cells=WIDTH_CELLS.read(f"{math.dist(b, c) / cell_m:.2f}"),
        degrees=round(math.degrees(math.atan2(b[1] - a[1], b[0] - a[0])), 0) % 360,
    )


@dataclass(frozen=True, kw_only=True)
class Delete(Arrange):
    """Deletes things, with whatever belongs to them."""

    verb = "delete-things"

    def run(self, context: CommandContext) -> None:
        named = self.named(context)
        erase(context, with_belongings(context.state, [each for each in named if not isinstance(each, Floor)]))
        remove_floors(context, [each for each in named if isinstance(each, Floor) and context.state.holds(each)])


COMMANDS = (Shift, Duplicate, Rotate, Reshape, Delete)
