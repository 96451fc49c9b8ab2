"""Adding things to the plan."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.shapes import Points, between, distance_to_segment, encloses
from skirmish.rules import limits
from skirmish.rules.commands.plan_checks import DREW, commit, nearest_edge, tidy
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Choice, Flag, Number, Outline, Ref, Text
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.drawings import DRAWINGS, DrawingKind
from skirmish.rules.records.plan import (
    DOOR_STATES,
    TERRAIN_KINDS,
    WINDOW_STATES,
    Building,
    Label,
    Ladder,
    Opening,
    OpeningKind,
    OpeningState,
    Prop,
    Terrain,
    TerrainKind,
    Wall,
    Zone,
)
from skirmish.rules.records.state import State
from skirmish.rules.words import _, pgettext


class Gallery(Choice):
    """A choice among the drawings of objects, which a form shows as pictures."""

    widget = "gallery"
    drawings = DRAWINGS


NAME = Text(pgettext("of a thing", "Name"), optional=True)
ROOF_HEIGHT = Number(_("Roof height (m)"), *limits.ROOF_HEIGHT_M.in_forms)
ROOFED = Flag(_("Has a roof"))
WALL_HEIGHT = Number(_("Height (m)"), *limits.WALL_HEIGHT_M.in_forms, hint=_("Up to 1.5 m it can be vaulted."))
WIDTH = Number(_("Width (m)"), *limits.OPENING_WIDTH_M.in_forms)
DOOR_STATE = Choice(_("State"), DOOR_STATES)
TERRAIN_KIND = Choice(_("Kind"), TERRAIN_KINDS)
BLOCKS = Flag(_("Blocks the way"))
DRAWING = Gallery(pgettext("of an object", "Drawing"), {kind: each.title for kind, each in DRAWINGS.items()})
LENGTH_CELLS = Number(_("Length in cells"), *limits.OBJECT_CELLS.in_forms)
WIDTH_CELLS = Number(_("Width in cells"), *limits.OBJECT_CELLS.in_forms)
TEXT = Text(_("Text"), limits.NOTE_LENGTH)
SECRET = Flag(_("For the GM alone"))


@dataclass(frozen=True, kw_only=True)
class Draw(Command):
    """The base of the commands that add a thing at some points."""

    points: Annotated[Points, Outline(_("Points"))]

    def outline(self) -> Points:
        return tidy(self.points, closed=True)


@dataclass(frozen=True, kw_only=True)
class DrawBuilding(Draw):
    verb = "draw-building"

    name: Annotated[str, NAME] = ""
    roof_height_m: Annotated[float, ROOF_HEIGHT] = Building.roof_height_m
    roofed: Annotated[bool, ROOFED] = True

    def run(self, context: CommandContext) -> None:
        building = self.amend(Building(id=context.chance.new_id(), points=()))
        commit(context, DREW, [replace(building, points=self.outline())])


@dataclass(frozen=True, kw_only=True)
class DrawWall(Draw):
    verb = "draw-wall"

    height_m: Annotated[float, WALL_HEIGHT] = Wall.height_m

    def run(self, context: CommandContext) -> None:
        points = tidy(self.points, closed=False)
        commit(context, DREW, [Wall(id=context.chance.new_id(), points=points, height_m=self.height_m)])


@dataclass(frozen=True, kw_only=True)
class AddDoor(Draw):
    """Adds a door to the wall nearest its one point."""

    verb = "add-door"

    width_m: Annotated[float, WIDTH] = Opening.width_m
    state: Annotated[OpeningState, DOOR_STATE] = "closed"

    def run(self, context: CommandContext) -> None:
        self.pierce(context, "door")

    def pierce(self, context: CommandContext, kind: OpeningKind) -> None:
        state = context.state
        nearest = nearest_edge(state.hosts, self.points[0])
        if nearest is None or nearest[0] > max(1.0, state.battle.cell_m):
            raise Refusal("no-wall", _("Doors and windows go in a wall: click on one."))
        _distance, host, edge, along = nearest
        opening = self.amend(Opening(id=context.chance.new_id(), host=host, edge=edge, along=along, kind=kind))
        require_clear_wall(state, opening)
        commit(context, DREW, [opening])


@dataclass(frozen=True, kw_only=True)
class AddWindow(AddDoor):
    verb = "add-window"

    state: Annotated[OpeningState, Choice(_("State"), WINDOW_STATES)] = "open"

    def run(self, context: CommandContext) -> None:
        self.pierce(context, "window")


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


@dataclass(frozen=True, kw_only=True)
class AddLadder(Draw):
    """Adds a ladder to the roof over its foot, or else to the nearest one beside it."""

    verb = "add-ladder"

    def run(self, context: CommandContext) -> None:
        ladder = Ladder(id=context.chance.new_id(), points=self.points, building="")
        commit(context, DREW, [leaned(context.state, ladder)])


def leaned(state: State, ladder: Ladder) -> Ladder:
    """A ladder with its foot on a cell's centre, and joined to the nearest roof."""
    grid = state.battle.grid
    foot = grid.centre(grid.cell_at(ladder.points[0]))
    distances = [
        (0.0 if encloses(each.points, foot) else min(distance_to_segment(foot, *edge) for edge in each.edges), each.id)
        for each in state.all(Building).values()
        if each.roofed
    ]
    distance_m, building = min(distances, default=(math.inf, ""))
    if distance_m > 0.75 * grid.cell_m:
        raise Refusal("no-roof", _("A ladder goes inside a roofed building, or on a cell right beside one."))
    return replace(ladder, points=(foot,), building=building)


@dataclass(frozen=True, kw_only=True)
class DrawTerrain(Draw):
    verb = "draw-terrain"

    kind: Annotated[TerrainKind, TERRAIN_KIND] = "woods"

    def run(self, context: CommandContext) -> None:
        commit(context, DREW, [Terrain(id=context.chance.new_id(), points=self.outline(), kind=self.kind)])


@dataclass(frozen=True, kw_only=True)
class AddProp(Draw):
    verb = "add-object"

    name: Annotated[str, NAME] = ""
    blocks: Annotated[bool, BLOCKS] = False
    drawing: Annotated[DrawingKind, DRAWING] = ""
    length_cells: Annotated[float, LENGTH_CELLS] = Prop.length_cells
    width_cells: Annotated[float, WIDTH_CELLS] = Prop.width_cells
    degrees: Annotated[float, Number(_("Degrees clockwise"), *limits.DEGREES.in_forms)] = Prop.degrees

    def run(self, context: CommandContext) -> None:
        commit(context, DREW, [self.amend(Prop(id=context.chance.new_id(), points=()))])


@dataclass(frozen=True, kw_only=True)
class AddLabel(Draw):
    verb = "add-label"

    text: Annotated[str, TEXT]
    secret: Annotated[bool, SECRET] = False

    def run(self, context: CommandContext) -> None:
        commit(context, DREW, [self.amend(Label(id=context.chance.new_id(), points=(), text=""))])


@dataclass(frozen=True, kw_only=True)
class DrawZone(Draw):
    verb = "draw-zone"

    side: Annotated[str, Ref(_("Side"))]

    def run(self, context: CommandContext) -> None:
        commit(
            context, DREW, [Zone(id=context.chance.new_id(), points=self.outline(), side=context.side(self.side).id)]
        )


COMMANDS = (DrawBuilding, DrawWall, AddDoor, AddWindow, AddLadder, DrawTerrain, AddProp, AddLabel, DrawZone)
