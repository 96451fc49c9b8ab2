"""Setting a unit down on a cell and revealing a hidden one, each with whoever travels with it."""

from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.words import _

REVEALED = Wording("revealed", _("%(unit)s comes out of hiding"))


def put_at(context: CommandContext, unit: Unit, position: Position) -> None:
    """Sets a unit down, with whoever travels with it."""
    passengers = (other for other in context.state.fielded if other.carrier == unit.id)
    context.put(unit.at(position), *(passenger.at(position) for passenger in passengers))


def reveal(context: CommandContext, unit: Unit) -> Unit:
    """A hidden unit gives itself away, by attacking or being walked into."""
    if unit.hidden:
        context.put(unit := replace(unit, hidden=False))
        context.put(*(replace(each, hidden=False) for each in context.state.fielded if each.carrier == unit.id))
        context.tell(REVEALED, unit=unit)
    return unit
