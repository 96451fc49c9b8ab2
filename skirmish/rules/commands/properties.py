"""Changing the properties of things on the plan."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any

from skirmish.geometry.levels import is_cellar
from skirmish.geometry.shapes import turned
from skirmish.rules import limits
from skirmish.rules.commands import drawing, lights
from skirmish.rules.commands.drawing import DRAWING
from skirmish.rules.commands.plan_checks import ALTERED, DREW, attached_to, commit, erase, find, require_clear_wall
from skirmish.rules.commands.storeys import counts, set_floor_counts
from skirmish.rules.engine.command import KEEP, Command, Keep
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Choice, Flag, Ref, Refs
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.records.drawings import DrawingKind
from skirmish.rules.records.floor_index import FloorIndex, Storey
from skirmish.rules.records.plan import (
    LIGHT_KINDS,
    OPENING_KINDS,
    STAIRS_KINDS,
    TERRAIN_KINDS,
    WINDOW_STATES,
    Building,
    Floor,
    Light,
    Opening,
    OpeningState,
    Prop,
    Stairs,
    Terrain,
    Thing,
    Zone,
)
from skirmish.rules.records.state import State
from skirmish.rules.words import Length, Phrase, _

ThingIds = Annotated[tuple[str, ...], Refs(_("Things"))]
KINDS: dict[type[Thing], Mapping[Any, Phrase]] = {
    Opening: OPENING_KINDS,
    Terrain: TERRAIN_KINDS,
    Stairs: STAIRS_KINDS,
    Light: LIGHT_KINDS,
}
EVERY_KIND = {kind: label for kinds in KINDS.values() for kind, label in kinds.items()}


@dataclass(frozen=True, kw_only=True)
class EditThings(Command):
    """Sets properties of several things at once. Each takes those that it has."""

    verb = "edit-things"

    things: ThingIds
    name: Annotated[str | Keep, drawing.NAME] = KEEP
    text: Annotated[str | Keep, drawing.TEXT] = KEEP
    kind: Annotated[str | Keep, Choice(_("Kind"), EVERY_KIND)] = KEEP
    state: Annotated[OpeningState | Keep, drawing.DOOR_STATE] = KEEP
    side: Annotated[str | Keep, Ref(_("Side"))] = KEEP
    to_level: Annotated[int | Keep, drawing.TO_LEVEL] = KEEP
    storeys: Annotated[int | Keep, drawing.STOREYS] = KEEP
    cellars: Annotated[int | Keep, drawing.CELLARS] = KEEP
    roof_height_m: Annotated[float | Keep, drawing.ROOF_HEIGHT] = KEEP
    height_m: Annotated[float | Keep, drawing.WALL_HEIGHT] = KEEP
    width_m: Annotated[float | Keep, drawing.WIDTH] = KEEP
    length_cells: Annotated[float | Keep, drawing.LENGTH_CELLS] = KEEP
    width_cells: Annotated[float | Keep, drawing.WIDTH_CELLS] = KEEP
    bright_m: Annotated[float | Keep, lights.BRIGHT] = KEEP
    dim_m: Annotated[float | Keep, lights.DIM] = KEEP
    lit: Annotated[bool | Keep, lights.LIT] = KEEP
    walled: Annotated[bool | Keep, Flag(_("Has outer walls"))] = KEEP
    roofed: Annotated[bool | Keep, drawing.ROOFED] = KEEP
    blocks: Annotated[bool | Keep, drawing.BLOCKS] = KEEP
    secret: Annotated[bool | Keep, drawing.SECRET] = KEEP
    # Last, since its name hides the module from the fields below it.
    drawing: Annotated[DrawingKind | Keep, DRAWING] = KEEP

    def run(self, context: CommandContext) -> None:
        things = [find(context, thing_id) for thing_id in self.things]
        edited = {each.id: self._edited(context, each) for each in things}
        commit(context, ALTERED, (edited | self._roofs(context.state, edited)).values())
        unwalled = [each for each in edited.values() if isinstance(each, Floor) and self.walled is False]
        erase(context, attached_to(context.state, unwalled))
        for building in things:
            if isinstance(building, Building):
                self._count_floors(context, building)

    def _roofs(self, state: State, edited: dict[str, Thing]) -> dict[str, Thing]:
        """The roof of a storey that lies wholly under others is the one on top of them."""
        if self.roofed is KEEP:
            return {}
        index, storeys = FloorIndex(state), [each for each in edited.values() if isinstance(each, Storey)]
        bearers = [index.roof_bearer(each) for each in storeys if not is_cellar(each.level)]
        latest = {each.id: each for each in (*bearers, *storeys)}
        return {each.id: replace(latest[each.id], roofed=self.roofed) for each in bearers}

    def _count_floors(self, context: CommandContext, building: Building) -> None:
        storeys, cellars = counts(FloorIndex(context.state).floors_of(building.id))
        storeys = storeys if self.storeys is KEEP else self.storeys
        cellars = cellars if self.cellars is KEEP else self.cellars
        if added := set_floor_counts(context, building, storeys, cellars):
            commit(context, DREW, added)

    def _edited(self, context: CommandContext, before: Thing) -> Thing:
        thing = self.amend(before)
        if isinstance(thing, Zone):
            context.side(thing.side)
        if isinstance(thing, Storey) and isinstance(before, Storey):
            thing = replace(thing, roofed=before.roofed)
        if isinstance(thing, Floor) and isinstance(before, Floor) and thing.height_m != before.height_m:
            _require_headroom(thing)
        if isinstance(thing, Terrain | Opening | Stairs | Light) and thing.kind not in KINDS[type(thing)]:
            raise Malformed("bad-field", _("That kind does not suit this thing."), "kind")
        if isinstance(thing, Opening) and isinstance(before, Opening):
            if thing.kind == "window" and thing.state not in WINDOW_STATES:
                thing = replace(thing, state="barred" if thing.state == "locked" else "open")
            if thing.state != before.state:
                thing = replace(thing, bar_side=0)
            if thing.width_m > before.width_m:
                require_clear_wall(context.state, thing)
        if isinstance(thing, Light) and isinstance(before, Light):
            thing = lights.with_radii_in_step(before, thing)
        if isinstance(thing, Prop) and isinstance(before, Prop):
            thing = _kept_on_cells(before, thing, context.state.battle.cell_m)
        return thing


def _require_headroom(floor: Floor) -> None:
    lowest_m, _highest_m = limits.FLOOR_HEIGHT_M.in_forms
    if floor.height_m < lowest_m:
        raise Malformed("bad-field", _("A floor is at least %(length)s high.", length=Length(lowest_m)), "height_m")


def _kept_on_cells(before: Prop, resized: Prop, cell_m: float) -> Prop:
    """An object grows by whole cells from its first corner, so that one that filled its cells still does."""
    sizes = (before.length_cells, resized.length_cells), (before.width_cells, resized.width_cells)
    dx, dy = ((max(1, round(new)) - max(1, round(old))) * cell_m / 2 for old, new in sizes)
    if not (dx or dy):
        return resized
    x, y = before.points[0]
    x, y = turned((x + dx, y + dy), (x, y), before.degrees)
    return replace(resized, points=((round(x, 6), round(y, 6)),))


def properties_of(state: State, thing: Thing) -> dict[str, Any]:
    """What `EditThings` can set of a thing, with the present values."""
    own = {each.name: getattr(thing, each.name) for each in fields(thing)}
    if isinstance(thing, Storey):
        index = FloorIndex(state)
        own["roofed"] = index.roof_bearer(thing).roofed
        if isinstance(thing, Building):
            own["storeys"], own["cellars"] = counts(index.floors_of(thing.id))
        elif is_cellar(thing.level):
            del own["roofed"], own["walled"]
    return {each.name: own[each.name] for each in fields(EditThings) if each.name in own}


COMMANDS = (EditThings,)
