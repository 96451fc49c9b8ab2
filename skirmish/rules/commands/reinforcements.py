"""Units that come from outside the battle, sheet and all: out of the library, or from an earlier fight.

Only the server makes these commands, since nothing here checks a sheet.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.shapes import inner_point
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.recruits import SURVIVORS_CAME, Recruit, enlist, new_side
from skirmish.rules.engine.action import Action, offer, side_options
from skirmish.rules.engine.command import SIZE, Command
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.inputs import Flag, SearchedRef, Text, Whole
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.zones import open_ground, spare_strip, zone_of
from skirmish.rules.records.base import Json, to_json
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.plan import Zone
from skirmish.rules.records.questions import Option
from skirmish.rules.records.state import State
from skirmish.rules.words import _

MAX_COPIES = 50


@dataclass(frozen=True, kw_only=True)
class LibraryPick(Recruit):
    """The GM's form for adding a unit from the library. The server finds the entry, and makes an `Enlist` of it."""

    verb = "enlist"

    entry: Annotated[str, SearchedRef(_("Unit"))]
    name: Annotated[str, Text(_("Name"), optional=True, hint=_("Blank keeps the library's."))] = ""
    copies: Annotated[int, Whole(_("How many"), 1, MAX_COPIES)] = 1
    size: Annotated[int | None, replace(SIZE, optional=True, hint=_("Blank keeps the library's."))] = None
    as_group: Annotated[bool, Flag(_("Roll initiative now, once for them all"))] = False


@dataclass(frozen=True, kw_only=True)
class Enlist(LibraryPick):
    """Adds copies of a library unit, whose sheet and portrait the server has filled in."""

    sheet: Json
    portrait: str = ""

    def run(self, context: CommandContext) -> None:
        units = self.enlist(context, *[self.sheet] * self.copies, portrait=self.portrait, size=self.size or 1)
        if self.as_group:
            context.state.ruleset.form_group(context, units)


def library_action(state: State, entries: Sequence[Option]) -> Action:
    context = CommandContext(state, THE_GM)
    has_groups = state.ruleset.has_groups
    command = LibraryPick(entry=entries[0].value, side=state.sides[0].id, col=0, row=0, as_group=has_groups)
    ask = ("entry", "side", "copies", "name", "size", *["as_group"] * has_groups, "hidden")
    options = {"entry": entries, "side": side_options(context)}
    return offer(context, command, _("From the library"), ask=ask, options=options)


@dataclass(frozen=True, kw_only=True)
class BringSurvivors(Command):
    """Adds the survivors of another battle.

    Each joins the side with the name of its old one, in that side's zone. Both are added if need be.
    """

    verb = "bring-survivors"

    origin: str
    sides: tuple[Side, ...]
    units: tuple[Unit, ...]

    @classmethod
    def out_of(cls, state: State, unit_ids: Collection[str]) -> "BringSurvivors":
        roster = state.ruleset.roster
        units = tuple(
            replace(unit, seat="", sheet=to_json(roster.rested(roster.sheet(unit.sheet))))
            for unit in survivors(state)
            if unit.id in unit_ids
        )
        if not units:
            raise Refusal("no-units", _("Tick at least one survivor."))
        theirs = {unit.side for unit in units}
        sides = tuple(replace(side, real_dice_seats=()) for side in state.sides if side.id in theirs)
        return cls(origin=state.battle.name, sides=sides, units=units)

    def run(self, context: CommandContext) -> None:
        sides = {side.id: _side_named_like(context, side) for side in self.sides}
        for unit in self.units:
            provide_zone(context, sides[unit.side], unit)
            near = arrival_cell(context.state, sides[unit.side], unit)
            new = enlist(context, unit.name, sides[unit.side], near, unit.sheet, hidden=unit.hidden, size=unit.size)
            context.put(replace(new, move_limit_m=unit.move_limit_m, portrait=unit.portrait, emblem=unit.emblem))
        context.tell(SURVIVORS_CAME, to=ONLY_GM, battle=self.origin)


def survivors(state: State) -> list[Unit]:
    """The units that could fight again. Someone who is only down may yet be patched up, so the GM decides."""
    roster = state.ruleset.roster
    living = (
        unit for unit in state.units.values() if unit.fate != "fallen" and roster.is_manned(roster.sheet(unit.sheet))
    )
    return sorted(living, key=lambda unit: (unit.name, unit.id))


def _side_named_like(context: CommandContext, old: Side) -> str:
    """The id of the side with the same name as an old one, which is added if there is none."""
    sides = context.state.sides
    if same := next((side for side in sides if side.name.casefold() == old.name.casefold()), None):
        return same.id
    context.put(new := new_side(context, old.name, run_by_players=old.run_by_players))
    return new.id


def provide_zone(context: CommandContext, side: str, unit: Unit) -> None:
    state = context.state
    if state.turn.phase == "deployment" and zone_of(state, side) is None:
        strip = spare_strip(state, side, state.field.grid.centre(unit.position))
        context.put(Zone(id=context.chance.new_id(), points=strip, side=side))


def arrival_cell(state: State, side: str, unit: Unit) -> Position:
    """Where a survivor arrives: in its side's zone or, with none, as near as the map allows to where it last stood."""
    cell = unit.position.on(GROUND)
    if zone := zone_of(state, side):
        cell = state.field.grid.cell_at(inner_point(zone.points)).on(zone.level)
        if zone.level == GROUND:
            cell = next(open_ground(state, zone.points), cell)
    col, row, level = cell
    return Position(min(max(0, col), state.battle.cols - 1), min(max(0, row), state.battle.rows - 1), level)
