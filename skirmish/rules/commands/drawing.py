"""Adding things to the plan."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.grid import GROUND, ROOF
from skirmish.geometry.levels import is_upstairs
from skirmish.geometry.movement.steps import VAULT_HEIGHT_M
from skirmish.geometry.shapes import Points, distance_to_segment, encloses
from skirmish.rules import limits
from skirmish.rules.commands.outlines import redraw
from skirmish.rules.commands.plan_checks import (
    DREW,
    commit,
    hosts_on,
    nearest_edge,
    no_floor,
    require_clear_wall,
    require_outline,
    tidy,
)
from skirmish.rules.commands.stairs import next_level, on_cells
from skirmish.rules.commands.storeys import built_on, extended, storey_height_m, storey_to_draw_on
from skirmish.rules.engine.command import KEEP, Command, Keep
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Flag, Number, Outline, Ref, Text, Whole
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.drawings import DRAWINGS, DrawingKind
from skirmish.rules.records.floor_index import FloorIndex, Storey
from skirmish.rules.records.plan import (
    DOOR_STATES,
    STAIRS_KINDS,
    TERRAIN_KINDS,
    WINDOW_STATES,
    Building,
    Floor,
    Label,
    Ladder,
    Opening,
    OpeningKind,
    OpeningState,
    Prop,
    Stairs,
    StairsKind,
    Terrain,
    TerrainKind,
    Wall,
    Zone,
)
from skirmish.rules.records.state import State
from skirmish.rules.words import Length, _, pgettext


class Gallery(Choice):
    """A choice among the drawings of objects, which a form shows as pictures."""

    widget = "gallery"
    drawings = DRAWINGS


class LevelChoice(Whole):
    """A level's number. A form offers some levels by name."""

    widget = "choice"


class LevelOrGround(Whole):
    """A level's number, where a blank is the ground."""

    blank = GROUND


NAME = Text(pgettext("of a thing", "Name"), optional=True)
ROOF_HEIGHT = Distance(_("Roof height"), *limits.ROOF_HEIGHT_M.in_forms)
ROOFED = Flag(_("Has a roof"))
STOREYS = Whole(_("Storeys"), *limits.STOREYS.in_forms)
CELLARS = Whole(_("Cellars"), *limits.CELLARS.in_forms)
TO_LEVEL = LevelChoice(_("Leads to"), *limits.LEVEL.in_forms)
DOWN = Flag(_("Downwards"))
WALL_HEIGHT = Distance(
    _("Height"),
    *limits.WALL_HEIGHT_M.in_forms,
    hint=_("Up to %(length)s it can be vaulted.", length=Length(VAULT_HEIGHT_M)),
)
WIDTH = Distance(_("Width"), *limits.OPENING_WIDTH_M.in_forms)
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
    """The base of the commands that add a thing at some points on a level."""

    points: Annotated[Points, Outline(_("Points"))]
    level: Annotated[int, LevelOrGround(_("Level"), *limits.LEVEL.in_forms, optional=True)] = GROUND

    def outline(self) -> Points:
        return tidy(self.points, closed=True)


@dataclass(frozen=True, kw_only=True)
class DrawBuilding(Draw):
    """Draws a house, whose storeys share `roof_height_m`. Off the ground, adds or redraws one floor of that height."""

    verb = "draw-building"

    name: Annotated[str, NAME] = ""
    roof_height_m: Annotated[float | Keep, ROOF_HEIGHT] = KEEP
    roofed: Annotated[bool | Keep, ROOFED] = KEEP
    storeys: Annotated[int, STOREYS] = 1
    cellars: Annotated[int, CELLARS] = 0

    def run(self, context: CommandContext) -> None:
        require_outline(self.outline())
        if self.level == GROUND:
            self._draw_house(context)
        elif (self.storeys, self.cellars) == (1, 0):
            self._draw_floor(context)
        else:
            raise Refusal("one-floor", _("Storeys and cellars are for a whole house, drawn on the ground."), "level")

    def _draw_house(self, context: CommandContext) -> None:
        house = self.amend(Building(id=context.chance.new_id(), points=()))
        height_m = storey_height_m(house.roof_height_m, self.storeys)
        ground = replace(house, points=self.outline(), roof_height_m=height_m)
        storeys = extended(context, {GROUND: ground}, self.storeys, self.cellars)
        commit(context, DREW, [_as_high_as(each, height_m) if is_upstairs(each.level) else each for each in storeys])

    def _draw_floor(self, context: CommandContext) -> None:
        found = storey_to_draw_on(context.state, self.outline(), self.level)
        context.require_fresh(found)
        if found.level == self.level:
            redraw(context, found, self._shaped(found))
        else:
            base, floor = built_on(context, found, self.level)
            commit(context, DREW, [self._shaped(floor), *([] if base == found else [base])])

    def _shaped(self, floor: Storey) -> Storey:
        shaped = replace(self.amend(floor), points=self.outline())
        return shaped if self.roof_height_m is KEEP else _as_high_as(shaped, self.roof_height_m)


def _as_high_as(storey: Storey, height_m: float) -> Storey:
    return replace(storey, height_m=height_m) if isinstance(storey, Floor) else replace(storey, roof_height_m=height_m)


@dataclass(frozen=True, kw_only=True)
class DrawWall(Draw):
    verb = "draw-wall"

    height_m: Annotated[float, WALL_HEIGHT] = Wall.height_m

    def run(self, context: CommandContext) -> None:
        wall = self.amend(Wall(id=context.chance.new_id(), points=()))
        commit(context, DREW, [replace(wall, points=tidy(self.points, closed=False))])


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
        nearest = nearest_edge(hosts_on(state, self.level), self.points[0])
        if nearest is None or nearest[0] > max(1.0, state.battle.cell_m):
            if self.level != GROUND and not FloorIndex(state).at(self.points[0], self.level):
                raise no_floor(self.level)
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


@dataclass(frozen=True, kw_only=True)
class AddLadder(Draw):
    """Adds a ladder to the roof over its foot, or else to the nearest one beside it.

    Upstairs it leads to the roof too. Where there is none, and from a cellar or the roof, it leads as stairs would.
    """

    verb = "add-ladder"

    def run(self, context: CommandContext) -> None:
        if self.level != GROUND:
            has_roof = is_upstairs(self.level) and FloorIndex(context.state).at(self.points[-1], ROOF)
            to_level = ROOF if has_roof else None
            AddStairs(points=self.points, level=self.level, to_level=to_level, kind="ladder").run(context)
            return
        ladder = Ladder(id=context.chance.new_id(), points=self.points, building="")
        commit(context, DREW, [leaned(context.state, ladder)])


@dataclass(frozen=True, kw_only=True)
class AddStairs(Draw):
    """Joins two levels. With no `to_level`, they lead to the next level up at their last point, or else down."""

    verb = "add-stairs"

    to_level: Annotated[int | None, replace(TO_LEVEL, optional=True)] = None
    kind: Annotated[StairsKind, Choice(_("Kind"), STAIRS_KINDS)] = "stairs"
    down: Annotated[bool, DOWN] = False

    def run(self, context: CommandContext) -> None:
        state, to_level = context.state, self.to_level
        if to_level is None:
            to_level = next_level(state, self.points[-1], self.level, down=self.down)
        stairs = Stairs(
            id=context.chance.new_id(), points=self.points, level=self.level, to_level=to_level, kind=self.kind
        )
        commit(context, DREW, [on_cells(stairs, state.battle.grid)])


def leaned(state: State, ladder: Ladder) -> Ladder:
    """A ladder with its foot on a cell's centre, and joined to the nearest roof."""
    grid = state.battle.grid
    foot = grid.centre(grid.cell_at(ladder.points[0]))
    floors = FloorIndex(state)
    distances = [
        (0.0 if encloses(each.points, foot) else min(distance_to_segment(foot, *edge) for edge in each.edges), each.id)
        for each in state.all(Building).values()
        if floors.has_roof(each.id)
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
        terrain = Terrain(id=context.chance.new_id(), points=self.outline(), level=self.level, kind=self.kind)
        commit(context, DREW, [terrain])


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
        side = context.side(self.side)
        commit(context, DREW, [Zone(id=context.chance.new_id(), points=self.outline(), level=self.level, side=side.id)])


COMMANDS = (DrawBuilding, DrawWall, AddDoor, AddWindow, AddLadder, AddStairs, DrawTerrain, AddProp, AddLabel, DrawZone)
