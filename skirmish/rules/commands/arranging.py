"""Moving, turning, reshaping, copying and deleting things on the plan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.shapes import Point, Points, between, bounds, turned
from skirmish.rules.command import Command
from skirmish.rules.commands.drawing import leaned, require_clear_wall
from skirmish.rules.commands.properties import ThingIds
from skirmish.rules.drafting import ALTERED, DREW, ERASED, attached_to, commit, find, nearest_edge, summary, tidy
from skirmish.rules.inputs import Number, Outline, Ref
from skirmish.rules.plan import Building, Ladder, Opening, Shape, Thing, Wall
from skirmish.rules.refusals import Refusal
from skirmish.rules.state import State
from skirmish.rules.table import ONLY_GM, Table
from skirmish.rules.words import _

Motion = Callable[[Point], Point]


@dataclass(frozen=True, kw_only=True)
class Arrange(Command):
    things: ThingIds

    def chosen(self, table: Table) -> list[Thing]:
        """The things named, and whatever is attached to them."""
        named = [find(table, thing_id) for thing_id in self.things]
        if not named:
            raise Refusal("unknown-thing", _("Pick something on the plan first."))
        return list({thing.id: thing for thing in (*named, *attached_to(table.state, named))}.values())


@dataclass(frozen=True, kw_only=True)
class Shift(Arrange):
    verb = "shift-things"

    dx: Annotated[float, Number(_("Right (m)"))]
    dy: Annotated[float, Number(_("Down (m)"))]

    def run(self, table: Table) -> None:
        commit(table, ALTERED, _moved(table.state, self.chosen(table), self.motion))

    def motion(self, point: Point) -> Point:
        return point[0] + self.dx, point[1] + self.dy


@dataclass(frozen=True, kw_only=True)
class Duplicate(Shift):
    verb = "duplicate-things"

    def run(self, table: Table) -> None:
        things = _moved(table.state, self.chosen(table), self.motion)
        ids = {thing.id: table.chance.new_id() for thing in things}
        copies: list[Thing] = []
        for thing in things:
            if isinstance(thing, Opening):
                thing = replace(thing, host=ids.get(thing.host, thing.host))
            elif isinstance(thing, Ladder):
                thing = replace(thing, building=ids.get(thing.building, thing.building))
            copies.append(replace(thing, id=ids[thing.id]))
        commit(table, DREW, copies)
        for copy in copies:
            if isinstance(copy, Opening):
                require_clear_wall(table.state, copy)


@dataclass(frozen=True, kw_only=True)
class Rotate(Arrange):
    verb = "rotate-things"

    degrees: Annotated[float, Number(_("Degrees clockwise"), -360, 360)]

    def run(self, table: Table) -> None:
        things = self.chosen(table)
        shapes = [thing for thing in things if isinstance(thing, Shape) and thing.id in self.things]
        if not shapes:
            raise Refusal("follows-wall", _("A door or window turns with its wall."))
        left, top, right, bottom = bounds([point for shape in shapes for point in shape.points])
        pivot = (left + right) / 2, (top + bottom) / 2
        if self.degrees % 90 == 0 and table.state.battle.grid_kind == "square":
            pivot = _on_grid(pivot, table.state.battle.cell_m)
        commit(table, ALTERED, _moved(table.state, things, lambda point: turned(point, pivot, self.degrees)))


def _on_grid(pivot: Point, cell_m: float) -> Point:
    """A quarter turn keeps walls on the grid's lines only about a cell's corner or its centre."""
    x, y = (round(2 * each / cell_m) for each in pivot)
    return (x - (x + y) % 2) * cell_m / 2, y * cell_m / 2


def _moved(state: State, things: Sequence[Thing], motion: Motion) -> list[Thing]:
    """An opening moved without its host slides to the nearest wall, and a ladder to the nearest roof."""
    ids = {thing.id for thing in things}
    moved: list[Thing] = []
    for thing in things:
        if isinstance(thing, Opening):
            if thing.host not in ids:
                thing = _refitted(thing, state.hosts, motion(between(*state.span_of(thing), 0.5)))
                require_clear_wall(state, thing)
        else:
            thing = replace(thing, points=tuple((round(x, 3), round(y, 3)) for x, y in map(motion, thing.points)))
            if isinstance(thing, Ladder) and thing.building not in ids:
                thing = leaned(state, thing)
        moved.append(thing)
    return moved


def _refitted(opening: Opening, hosts: Sequence[Building | Wall], middle: Point) -> Opening:
    nearest = nearest_edge(hosts, middle)
    if nearest is None:
        raise Refusal("bad-outline", _("A wall needs two different ends."))
    _distance, host, edge, along = nearest
    return replace(opening, host=host, edge=edge, along=along)


@dataclass(frozen=True, kw_only=True)
class Reshape(Command):
    verb = "reshape-thing"

    thing: Annotated[str, Ref(_("Thing"))]
    points: Annotated[Points, Outline(_("Points"))]

    def run(self, table: Table) -> None:
        state, before = table.state, find(table, self.thing)
        if isinstance(before, Opening | Ladder):
            raise Refusal("follows-wall", _("Doors, windows and ladders are moved, not reshaped."))
        shape = replace(before, points=tidy(self.points, closed=not isinstance(before, Wall)))
        followers = []
        if isinstance(shape, Building | Wall) and isinstance(before, Building | Wall):
            followers = [_following(state, each, before, shape) for each in attached_to(state, [before])]
        commit(table, ALTERED, [shape, *followers])


def _following(state: State, thing: Opening | Ladder, old: Building | Wall, new: Building | Wall) -> Opening | Ladder:
    """With the same corners an opening keeps its place along its edge. Otherwise it finds the nearest."""
    same_corners = len(old.points) == len(new.points)
    if isinstance(thing, Opening):
        return thing if same_corners else _refitted(thing, [new], between(*state.span_of(thing), 0.5))
    nearest = nearest_edge([old], foot := thing.points[0])
    if not same_corners or nearest is None:
        return thing
    _distance, _host, edge, along = nearest
    (x0, y0), (x1, y1) = between(*old.edges[edge], along), between(*new.edges[edge], along)
    return replace(thing, points=((round(foot[0] + x1 - x0, 3), round(foot[1] + y1 - y0, 3)),))


@dataclass(frozen=True, kw_only=True)
class Delete(Arrange):
    verb = "delete-things"

    def run(self, table: Table) -> None:
        things = self.chosen(table)
        table.drop(*things)
        table.tell(ERASED, to=ONLY_GM, things=summary(things))


COMMANDS = (Shift, Duplicate, Rotate, Reshape, Delete)
