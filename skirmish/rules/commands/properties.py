"""Changing the properties of things on the plan."""

from dataclasses import dataclass, fields, replace
from typing import Annotated

from skirmish.geometry.shapes import turned
from skirmish.rules.commands import drawing
from skirmish.rules.commands.drawing import DRAWING
from skirmish.rules.commands.plan_checks import ALTERED, commit, find
from skirmish.rules.engine.command import KEEP, Command, Keep
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Choice, Ref, Refs
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.records.drawings import DrawingKind
from skirmish.rules.records.plan import (
    OPENING_KINDS,
    TERRAIN_KINDS,
    WINDOW_STATES,
    Opening,
    OpeningState,
    Prop,
    Terrain,
    Thing,
    Zone,
)
from skirmish.rules.words import _

ThingIds = Annotated[tuple[str, ...], Refs(_("Things"))]


@dataclass(frozen=True, kw_only=True)
class EditThings(Command):
    """Sets properties of several things at once. Each takes those that it has."""

    verb = "edit-things"

    things: ThingIds
    name: Annotated[str | Keep, drawing.NAME] = KEEP
    text: Annotated[str | Keep, drawing.TEXT] = KEEP
    kind: Annotated[str | Keep, Choice(_("Kind"), {**OPENING_KINDS, **TERRAIN_KINDS})] = KEEP
    state: Annotated[OpeningState | Keep, drawing.DOOR_STATE] = KEEP
    side: Annotated[str | Keep, Ref(_("Side"))] = KEEP
    roof_height_m: Annotated[float | Keep, drawing.ROOF_HEIGHT] = KEEP
    height_m: Annotated[float | Keep, drawing.WALL_HEIGHT] = KEEP
    width_m: Annotated[float | Keep, drawing.WIDTH] = KEEP
    length_cells: Annotated[float | Keep, drawing.LENGTH_CELLS] = KEEP
    width_cells: Annotated[float | Keep, drawing.WIDTH_CELLS] = KEEP
    roofed: Annotated[bool | Keep, drawing.ROOFED] = KEEP
    blocks: Annotated[bool | Keep, drawing.BLOCKS] = KEEP
    secret: Annotated[bool | Keep, drawing.SECRET] = KEEP
    # Last, since its name hides the module from the fields below it.
    drawing: Annotated[DrawingKind | Keep, DRAWING] = KEEP

    def run(self, context: CommandContext) -> None:
        commit(context, ALTERED, [self._edited(context, find(context, thing_id)) for thing_id in self.things])

    def _edited(self, context: CommandContext, before: Thing) -> Thing:
        thing = self.amend(before)
        if isinstance(thing, Zone):
            context.side(thing.side)
        if isinstance(thing, Terrain | Opening) and (thing.kind in OPENING_KINDS) != isinstance(thing, Opening):
            raise Malformed("bad-field", _("That kind does not suit this thing."), "kind")
        if isinstance(thing, Opening) and isinstance(before, Opening):
            if thing.kind == "window" and thing.state not in WINDOW_STATES:
                thing = replace(thing, state="barred" if thing.state == "locked" else "open")
            if thing.state != before.state:
                thing = replace(thing, bar_side=0)
            if thing.width_m > before.width_m:
                drawing.require_clear_wall(context.state, thing)
        if isinstance(thing, Prop) and isinstance(before, Prop):
            thing = _kept_on_cells(before, thing, context.state.battle.cell_m)
        return thing


def _kept_on_cells(before: Prop, resized: Prop, cell_m: float) -> Prop:
    """An object grows by whole cells from its first corner, so that one that filled its cells still does."""
    sizes = (before.length_cells, resized.length_cells), (before.width_cells, resized.width_cells)
    dx, dy = ((max(1, round(new)) - max(1, round(old))) * cell_m / 2 for old, new in sizes)
    if not (dx or dy):
        return resized
    x, y = before.points[0]
    x, y = turned((x + dx, y + dy), (x, y), before.degrees)
    return replace(resized, points=((round(x, 6), round(y, 6)),))


def properties_of(thing: Thing) -> list[str]:
    own = {each.name for each in fields(thing)}
    return [each.name for each in fields(EditThings) if each.name in own]


COMMANDS = (EditThings,)
