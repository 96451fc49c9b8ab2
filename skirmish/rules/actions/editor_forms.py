"""The GM's forms for drawing, for the properties of what is drawn, and for the battle's settings."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from skirmish.geometry.grid import Position
from skirmish.geometry.shapes import Point, bounds
from skirmish.rules.actions.orders import Standing, aim_actions, order_actions, standing_orders
from skirmish.rules.actor import Actor
from skirmish.rules.commands import drawing
from skirmish.rules.commands.arrangement import Delete, Duplicate, Rotate
from skirmish.rules.commands.floor_copies import CopyFloor
from skirmish.rules.commands.lights import AddLight
from skirmish.rules.commands.pictures import PlacePicture, RemovePicture
from skirmish.rules.commands.plan_checks import summary
from skirmish.rules.commands.properties import KINDS, EditThings, properties_of
from skirmish.rules.commands.setup import Configure, ResizeMap
from skirmish.rules.commands.sides import AddSide, EditSide, RemoveSide
from skirmish.rules.commands.unexplored import ForgetGround, RevealGround
from skirmish.rules.engine.action import Action, ActionField, allowed, offer, side_options
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.execution import authorise
from skirmish.rules.engine.pending_questions import ruling_warnings
from skirmish.rules.records.battle import FULL_VIEW, SHARED_VIEW
from skirmish.rules.records.floor_index import FloorIndex, Storey
from skirmish.rules.records.plan import Building, Floor, Opening, Stairs, Thing
from skirmish.rules.records.questions import Option
from skirmish.rules.records.state import State
from skirmish.rules.records.storeys import level_name
from skirmish.rules.ruleset import ruleset_of
from skirmish.rules.words import Listing, Phrase, _


class EditorForms:
    """The GM's forms for one state. Anyone else is refused."""

    def __init__(self, state: State, actor: Actor) -> None:
        authorise(actor, for_players=False)
        self._state = state
        self._context = CommandContext(state, actor)

    def ruling_warnings(self, unit_id: str) -> tuple[Phrase, ...]:
        return tuple(ruling_warnings(self._state, unit_id))

    def drawing_actions(self) -> dict[str, Action]:
        """Each drawing tool's form, by verb. The map supplies its `points`."""
        context, cell_m = self._context, self._state.battle.cell_m
        house = drawing.DrawBuilding(points=(), roof_height_m=Building.roof_height_m, roofed=True)
        forms: Sequence[tuple[Command, tuple[str, ...]]] = (
            (house, ("name", "storeys", "cellars", "roof_height_m", "roofed")),
            (drawing.DrawWall(points=()), ("height_m",)),
            (drawing.AddDoor(points=(), width_m=cell_m), ("state", "width_m")),
            (drawing.AddWindow(points=(), width_m=cell_m), ("state", "width_m")),
            (drawing.AddLadder(points=()), ()),
            (drawing.AddStairs(points=()), ("kind", "down")),
            (drawing.DrawTerrain(points=()), ("kind",)),
            (drawing.AddProp(points=()), ("drawing", "name", "length_cells", "width_cells", "blocks")),
            (AddLight(points=()), ("kind", "lit")),
            (drawing.AddLabel(points=(), text=""), ("text", "secret")),
            (drawing.DrawZone(points=(), side=self._state.sides[0].id), ("side",)),
        )
        options = {"side": side_options(context)}
        actions = [offer(context, command, "", ask=ask, options=options) for command, ask in forms]
        return {action.verb: action for action in (*actions, *self._brushes())}

    def _brushes(self) -> Iterator[Action]:
        sides = (Option(side.id, side.name) for side in self._state.sides if side.run_by_players)
        options = {"side": [Option("", _("All sides")), *sides]}
        for brush in (RevealGround(points=()), ForgetGround(points=())):
            yield offer(self._context, brush, "", ask=("side", "radius_m"), options=options)

    def recruit_actions(self) -> list[Action]:
        return list(ruleset_of(self._state).recruit_actions(self._context))

    def describe(self, thing_ids: Sequence[str]) -> Listing:
        floor = self.picked_floor(thing_ids)
        return Listing((level_name(floor.level),)) if floor else summary(self._things(thing_ids))

    def thing_actions(self, thing_ids: Sequence[str]) -> Iterator[Action]:
        """What can be done with the things selected.

        Several share a form for the properties in which they are alike.
        """
        context, things = self._context, self._things(thing_ids)
        if not things:
            return
        ids = tuple(thing.id for thing in things)
        yield from self._properties(things)
        if len(things) == 1 and isinstance(things[0], Storey):
            copies = (
                (CopyFloor(thing=ids[0]), _("Copy floor up")),
                (CopyFloor(thing=ids[0], down=True), _("Copy floor down")),
            )
            yield from allowed(offer(context, command, label) for command, label in copies)
        if all(each.building in ids for each in things if isinstance(each, Floor)):
            dx, dy = self._room_for_a_copy(things)
            yield offer(context, Duplicate(things=ids, dx=dx, dy=dy), _("Duplicate"))
        if not all(isinstance(thing, Opening) for thing in things):
            yield offer(context, Rotate(things=ids, degrees=90), _("Turn 90°"))
            yield offer(context, Rotate(things=ids, degrees=15), _("Turn by…"), ask=["degrees"])
        yield offer(context, Delete(things=ids), _("Delete"))

    def picked_floor(self, thing_ids: Sequence[str]) -> Floor | None:
        return self._state.all(Floor).get(thing_ids[0]) if len(thing_ids) == 1 else None

    def picture_actions(self, floor: Floor) -> Iterator[Action]:
        if floor.picture:
            yield offer(self._context, RemovePicture(floor=floor.id), _("Remove the picture"))
            placing = PlacePicture.describing(floor.picture, floor=floor.id)
            yield offer(self._context, placing, _("Place by numbers"), ask=("x_m", "y_m", "width_m", "height_m"))

    def settings_actions(self) -> Iterator[Action]:
        context, state = self._context, self._state
        limits = ("move_limit_m", "round_limit_m") if state.ruleset.has_move_limit else ()
        views = [
            Option(SHARED_VIEW, _("What every player side sees")),
            Option(FULL_VIEW, _("Everything not hidden")),
            *(Option(side.id, _("What %(side)s sees", side=side.name)) for side in state.sides),
        ]
        ask = (
            "name",
            "length_unit",
            *["diagonals"] * (state.battle.grid_kind == "square"),
            *limits,
            "sight_range_m",
            "spectators_see",
            "ground",
            "fog",
            "noise",
            "unexplored",
            "interiors_unexplored",
            "sheets_open",
            "real_dice",
            *["skip_downed"] * state.ruleset.leaves_the_downed,
        )
        yield offer(
            context,
            Configure.describing(state.battle),
            _("Battle"),
            ask=ask,
            options={"spectators_see": views},
            primary=True,
        )
        yield offer(
            context, ResizeMap.describing(state.battle), _("Map size"), ask=("cols", "rows", "cell_m", "grid_kind")
        )
        yield from ruleset_of(state).settings_actions(context)

    def standing_orders(self) -> list[Standing]:
        return list(standing_orders(self._context))

    def order_actions(self, picked: str) -> list[Action]:
        return list(order_actions(self._context, picked))

    def aim_actions(self) -> list[Action]:
        return list(aim_actions(self._context))

    def side_actions(self) -> Iterator[Action]:
        context, ask = self._context, ("name", "run_by_players")
        for side in self._state.sides:
            yield offer(context, EditSide.describing(side, side=side.id), side.name, ask=ask)
            removal = offer(context, RemoveSide(side=side.id), _("Remove %(side)s", side=side.name))
            if removal.refusal is None:
                yield removal
        yield offer(context, AddSide(name=""), _("Add a side"), ask=ask)

    def _properties(self, things: Sequence[Thing]) -> Iterator[Action]:
        first, *others = (properties_of(self._state, thing) for thing in things)
        alike = {name: value for name, value in first.items() if all(each.get(name) == value for each in others)}
        if not alike:
            return
        options = {
            "side": side_options(self._context),
            "kind": [Option(kind, label) for kind, label in KINDS.get(type(things[0]), {}).items()],
            "to_level": self._destinations(things[0]),
        }
        command = EditThings(things=tuple(thing.id for thing in things), **alike)
        action = offer(self._context, command, _("Properties"), ask=list(alike), options=options, primary=True)
        yield replace(action, fields=tuple(_for_storeys(each, things[0], first) for each in action.fields))

    def _destinations(self, thing: Thing) -> list[Option]:
        if not isinstance(thing, Stairs):
            return []
        grid = self._state.battle.grid
        there = FloorIndex(self._state).levels_at(grid.centre(thing.ends(grid)[1]))
        return [Option(str(level), level_name(level)) for level in reversed(there) if level != thing.level]

    def _room_for_a_copy(self, things: Sequence[Thing]) -> Point:
        """A copy goes a cell away, but that of a house of several floors beside it, lest their contents mix."""
        grid, index = self._state.battle.grid, FloorIndex(self._state)
        houses = (index.stack(each.id) for each in things if index.floors_of(each.id))
        points = [point for stack in houses for storey in stack.values() for point in storey.points]
        if not points:
            (x0, y0), (x1, y1) = map(grid.centre, (Position(0, 0), Position(1, 1)))
            return x1 - x0, y1 - y0
        left, _top, right, _bottom = bounds(points)
        step_m = (math.ceil((right - left) / grid.cell_m) + 1) * grid.cell_m
        return (step_m if grid.size_m[0] - right >= min(step_m, left) else -step_m), 0

    def _things(self, thing_ids: Sequence[str]) -> list[Thing]:
        return [thing for thing_id in thing_ids if (thing := self._state.thing(thing_id))]


def _for_storeys(field: ActionField, thing: Thing, properties: Mapping[str, Any]) -> ActionField:
    """A field that floors share with walls or with plain buildings, worded for a floor."""
    if field.name == "height_m" and isinstance(thing, Floor):
        return replace(field, input=replace(field.input, hint=None))
    if field.name == "roof_height_m" and properties["storeys"] > 1:
        return replace(field, input=replace(field.input, label=_("Ground floor's height")))
    return field
