"""Copying one floor of a building to the next."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry import levels
from skirmish.geometry.grid import GROUND
from skirmish.geometry.shapes import between
from skirmish.rules import limits
from skirmish.rules.commands.drawing import DOWN
from skirmish.rules.commands.plan_checks import (
    DREW,
    SHORTEST_EDGE_M,
    attached_to,
    commit,
    find,
    nearest_edge,
    overlaps_another,
)
from skirmish.rules.commands.storeys import built_on
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Ref
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.floor_index import FloorIndex, Storey, building_of, covers
from skirmish.rules.records.plan import Floor, Light, Opening, Prop, Terrain, Thing, Wall
from skirmish.rules.records.state import State
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import _


@dataclass(frozen=True, kw_only=True)
class CopyFloor(Command):
    """Adds a floor's walls, doors, windows, objects, lights and terrain to the next floor, made if need be.

    That floor keeps its outline and all that it has, and gets only what fits on it.
    """

    verb = "copy-floor"

    thing: Annotated[str, Ref(_("Floor"))]
    down: Annotated[bool, DOWN] = False

    def check(self, context: CommandContext) -> None:
        if not limits.LEVEL.admits(self._to_level(self._source(context))):
            reason = _(
                "A building has at most %(storeys)s storeys and %(cellars)s cellars.",
                storeys=limits.STOREYS.high,
                cellars=limits.CELLARS.high,
            )
            raise Refusal("limit", reason)

    def run(self, context: CommandContext) -> None:
        state, source = context.state, self._source(context)
        level = self._to_level(source)
        target, made = FloorIndex(state).stack(building_of(source)).get(level), []
        if target is None:
            made = built_on(context, source, level)
            if isinstance(source, Floor) and isinstance(made[-1], Floor):
                made[-1] = replace(made[-1], height_m=source.height_m, walled=source.walled)
            target = made[-1]
        outer = _outer_openings(context, state.having(*made), source, target)
        copies = [*(each for each in made if not state.holds(each)), *outer, *_contents(context, source, target)]
        if not copies:
            reason = _("Level “%(level)s” already has all that can be copied to it.", level=level_name(level))
            raise Refusal("nothing-to-copy", reason)
        commit(context, DREW, copies)
        context.notice = _("Copied to level “%(level)s”.", level=level_name(level))

    def _source(self, context: CommandContext) -> Storey:
        if not isinstance(source := find(context, self.thing), Storey):
            raise Refusal("no-floor", _("Pick a building or one of its floors to copy."), "thing")
        return source

    def _to_level(self, source: Storey) -> int:
        return levels.below(source.level) if self.down else levels.above(source.level)


def _outer_openings(context: CommandContext, state: State, source: Storey, target: Storey) -> Iterator[Opening]:
    """Upstairs an outer door becomes a window, and a secret one is left out. A cellar gets neither."""
    if levels.is_cellar(target.level) or (isinstance(target, Floor) and not target.walled):
        return
    for opening in attached_to(state, [source]):
        if not isinstance(opening, Opening) or (opening.state == "secret" and target.level != GROUND):
            continue
        nearest = nearest_edge([target], between(*state.span_of(opening), 0.5))
        away_m, host, edge, along = nearest or (math.inf, "", 0, 0.0)
        copy = replace(opening, id=context.chance.new_id(), host=host, edge=edge, along=along, bar_side=0)
        if copy.kind == "door" and target.level != GROUND:
            copy = replace(copy, kind="window", state="open")
        if away_m < SHORTEST_EDGE_M and not overlaps_another(state, copy):
            yield copy


def _contents(context: CommandContext, source: Storey, target: Storey) -> Iterator[Thing]:
    state, index = context.state, FloorIndex(context.state)
    shapes: list[Wall | Prop | Light | Terrain] = [*state.all(Wall).values(), *state.all(Prop).values()]
    shapes += [*state.all(Light).values(), *state.all(Terrain).values()]
    there = {(type(each), each.points) for each in shapes if each.level == target.level}
    for shape in sorted(shapes, key=lambda shape: shape.id):
        if shape.level != source.level or (type(shape), shape.points) in there:
            continue
        (footprint,) = index.footprints(shape)
        if covers(source.points, footprint.geometry) and covers(target.points, footprint.geometry):
            yield (copy := replace(shape, id=context.chance.new_id(), level=target.level))
            for opening in attached_to(state, [shape]):
                if isinstance(opening, Opening):
                    yield replace(opening, id=context.chance.new_id(), host=copy.id)


COMMANDS = (CopyFloor,)
