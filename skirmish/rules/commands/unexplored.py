"""The GM reveals ground to a side or to all, or has them forget it."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import shapely

from skirmish.geometry.cell_masks import Mask, cells_within
from skirmish.geometry.cells_seen import roofs_beside
from skirmish.geometry.grid import GROUND, ROOF
from skirmish.geometry.shapes import Points
from skirmish.rules import limits
from skirmish.rules.actor import SPECTATORS
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Outline, Ref, Whole
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Side
from skirmish.rules.records.state import State
from skirmish.rules.records.storeys import level_name
from skirmish.rules.visibility.explored_ground import has_unexplored, stored
from skirmish.rules.words import _

REVEALED = Wording("ground-revealed", _("The GM reveals some ground"))
FORGOTTEN = Wording("ground-forgotten", _("The GM has some ground forgotten"))

Where = Annotated[Points, Outline(_("Points"))]


@dataclass(frozen=True, kw_only=True)
class ChangeExplored(Command):
    """For one side or, with none named, for all of them and the spectators."""

    reveals: ClassVar[bool] = True

    level: Annotated[int, Whole(_("Level"), *limits.LEVEL.in_forms)] = GROUND
    side: Annotated[str, Ref(_("Side"), optional=True)] = ""

    def cells(self, state: State) -> Mask:
        return state.field.rooms.floor(self.level)

    def check(self, context: CommandContext) -> None:
        if not has_unexplored(context.state):
            raise Refusal("all-explored", _("Everyone knows the whole map. Turn on unexplored ground in the settings."))
        if self.side and not context.side(self.side).run_by_players:
            raise Refusal("all-explored", _("A side that the GM runs knows the whole map."), "side")

    def run(self, context: CommandContext) -> None:
        state = context.state
        cells = self.cells(state) & state.field.rooms.floor(self.level)
        if not cells.any():
            raise Refusal(
                "no-floor", _("There is no floor there on this level: %(level)s.", level=level_name(self.level))
            )
        self._change(context, self.level, cells)
        if self.level == GROUND:
            # Roofs come and go with the streets that they are seen from.
            over = False if self.reveals else cells
            self._change(context, ROOF, roofs_beside(state.field, cells) | over)
        if context.state is not state:
            context.tell(REVEALED if self.reveals else FORGOTTEN, to=ONLY_GM)

    def _change(self, context: CommandContext, level: int, cells: Mask) -> None:
        for viewpoint in [self.side] if self.side else [*context.state.all(Side), SPECTATORS]:
            record = stored(context.state, viewpoint, level)
            known = record.cells(context.state.field.grid)
            if (changed := record.with_cells(known | cells if self.reveals else known & ~cells)) != record:
                context.put(changed)


class RevealLevel(ChangeExplored):
    verb = "reveal-level"


class ForgetLevel(ChangeExplored):
    verb = "forget-level"
    reveals = False


@dataclass(frozen=True, kw_only=True)
class RevealGround(ChangeExplored):
    """A stroke of the brush: the cells under its points, and those whose centres are within a radius of its line."""

    verb = "reveal-ground"

    points: Where
    radius_m: Annotated[float, Distance(_("Radius"), 0, 100)] = 1.0

    def cells(self, state: State) -> Mask:
        grid = state.field.grid
        line = shapely.LineString([self.points[0], *self.points]).simplify(grid.cell_m / 10, preserve_topology=False)
        cells = cells_within(grid, line.buffer(self.radius_m))
        for cell in filter(grid.holds, map(grid.cell_at, self.points)):
            cells[cell.row, cell.col] = True
        if not cells.any():
            raise Refusal("off-map", _("That is off the map."))
        return cells


class ForgetGround(RevealGround):
    verb = "forget-ground"
    reveals = False


@dataclass(frozen=True, kw_only=True)
class RevealRoom(ChangeExplored):
    """All that no wall, door or window parts from the first point."""

    verb = "reveal-room"

    points: Where

    def cells(self, state: State) -> Mask:
        field = state.field
        if not field.grid.holds(field.grid.cell_at(self.points[0])):
            raise Refusal("off-map", _("That is off the map."))
        return field.rooms.room_at(self.points[0], self.level)


class ForgetRoom(RevealRoom):
    verb = "forget-room"
    reveals = False


COMMANDS = (RevealGround, ForgetGround, RevealRoom, ForgetRoom, RevealLevel, ForgetLevel)
