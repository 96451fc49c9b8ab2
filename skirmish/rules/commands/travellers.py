"""A campaign's units in a battle. They have the same ids in every battle, and only the server makes these commands."""

from dataclasses import dataclass, replace

from skirmish.geometry.grid import Position
from skirmish.rules.commands.recruits import enlist
from skirmish.rules.commands.reinforcements import arrival_cell, provide_zone
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.zones import zone_of
from skirmish.rules.records.base import Json, to_json
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.explored_ground import has_unexplored
from skirmish.rules.words import _

ALREADY_TAKEN = _("Someone else has just taken that unit.")


@dataclass(frozen=True, kw_only=True)
class BringParty(Command):
    """Brings units with their wounds, and takes off the map those that are now elsewhere.

    One that has been here before is back where it stood. The others arrive in their side's zone or, once deployment is
    over, beside their companions.
    """

    verb = "bring-party"

    units: tuple[Unit, ...]
    absent: tuple[str, ...] = ()

    def run(self, context: CommandContext) -> None:
        context.drop(*(unit for unit in context.state.units.values() if unit.id in self.absent))
        for unit in self.units:
            rested = replace(unit, sheet=_rested(context.state, unit), fate="")
            earlier = context.state.units.get(unit.id)
            if earlier and not earlier.fate and (earlier.side, earlier.size) == (unit.side, unit.size):
                _come_back(context, rested, earlier)
            else:
                _arrive(context, rested, earlier)


@dataclass(frozen=True, kw_only=True)
class HandOver(Command):
    """Gives a unit to a seat, unless it has gone to another since its sender saw it with `instead_of`."""

    verb = "hand-over"

    unit: str
    seat: str
    instead_of: str

    def run(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        if unit.seat not in (self.instead_of, self.seat):
            raise Refusal("taken", ALREADY_TAKEN)
        context.put(replace(unit, seat=self.seat))


def _rested(state: State, unit: Unit) -> Json:
    roster = state.ruleset.roster
    sheet: Json = to_json(roster.rested(roster.sheet(unit.sheet)))
    return sheet


def _come_back(context: CommandContext, unit: Unit, earlier: Unit) -> None:
    """If nothing has happened to it meanwhile, it keeps what belongs to this fight, such as its initiative."""
    sheet = earlier.sheet if _rested(context.state, earlier) == unit.sheet else unit.sheet
    of_this_fight = {
        name: getattr(earlier, name) for name in ("spent_m", "odd_diagonal", "dashed", "hidden", "carrier")
    }
    back = replace(unit, sheet=sheet, **of_this_fight)
    context.put(back.at(earlier.position))


def _arrive(context: CommandContext, unit: Unit, earlier: Unit | None) -> None:
    if earlier:
        context.drop(earlier)
    provide_zone(context, unit.side, unit)
    near = _meeting_place(context.state, unit)
    placed = enlist(context, unit.name, unit.side, near, unit.sheet, size=unit.size, unit_id=unit.id)
    context.put(replace(unit.with_movement_restored(), hidden=False, carrier="").at(placed.position))


def _meeting_place(state: State, unit: Unit) -> Position:
    companions = [each for each in state.fielded if each.side == unit.side and not each.hidden]
    if companions and state.turn.phase != "deployment":
        return max(companions, key=lambda each: bool(each.seat)).position
    if has_unexplored(state) and zone_of(state, unit.side) is None:
        # Any cell chosen here might be the secret vault, and they would see it at once.
        reason = _("The party has nowhere to arrive on this map until the GM draws a zone for its side.")
        raise Refusal("no-zone", reason)
    return arrival_cell(state, unit.side, unit)
