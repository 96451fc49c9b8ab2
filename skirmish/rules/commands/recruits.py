"""Bringing units into the battle, whatever their sheets, and new sides for them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Annotated

from skirmish.geometry.grid import Position
from skirmish.rules import limits
from skirmish.rules.emblems import EMBLEM_CHOICES
from skirmish.rules.engine.command import Col, Command, Level, Row
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Choice, Flag, Ref, Text
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.room import destination, require_room
from skirmish.rules.records.base import to_json
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.words import _

ARRIVED = Wording("arrived", _("%(unit)s joins the battle"))
SURVIVORS_CAME = Wording("survivors-came", _("Survivors arrive from “%(battle)s”"))


@dataclass(frozen=True, kw_only=True)
class Recruit(Command):
    """The fields and steps common to every ruleset's commands for adding units."""

    name: Annotated[str, Text(_("Name"))]
    side: Annotated[str, Ref(_("Side"))]
    col: Col
    row: Row
    level: Level = None
    hidden: Annotated[bool, Flag(_("Hidden"), hint=_("Unseen even in plain sight, until revealed."))] = False
    emblem: Annotated[str, Choice(_("Emblem"), EMBLEM_CHOICES)] = ""

    def enlist(self, context: CommandContext, *sheets: object, portrait: str = "", size: int = 1) -> list[Unit]:
        """One unit for each sheet, the first on the cell named and the rest around it."""
        position = destination(context.state, self.col, self.row, self.level)
        require_room(context.known, position, size=size)
        return [
            enlist(
                context,
                self.name,
                self.side,
                position,
                sheet,
                hidden=self.hidden,
                portrait=portrait,
                emblem=self.emblem,
                size=size,
            )
            for sheet in sheets
        ]


def enlist(
    context: CommandContext,
    name: str,
    side: str,
    near: Position,
    sheet: object,
    *,
    hidden: bool = False,
    portrait: str = "",
    emblem: str = "",
    size: int = 1,
    unit_id: str = "",
) -> Unit:
    """Adds a unit on the nearest free cell. A name its side already has gets a number."""
    state = context.state
    context.side(side)
    if len(state.units) >= limits.UNITS:
        raise Refusal("limit", _("A battle holds at most %(limit)s units.", limit=limits.UNITS))
    position = state.free_near(near, size)
    if position is None:
        raise Refusal("no-room", _("No free cell can be reached from there."))
    # Hidden units are numbered apart, or a gap in the numbers would give them away.
    taken = {unit.name for unit in state.units.values() if unit.side == side and (hidden or not unit.hidden)}
    unit = Unit(
        id=unit_id or context.chance.new_id(),
        name=next(each for each in numbered(name) if each not in taken),
        side=side,
        col=position.col,
        row=position.row,
        level=position.level,
        size=size,
        hidden=hidden,
        sheet=to_json(sheet),
        portrait=portrait,
        emblem=emblem,
    )
    context.put(unit)
    if state.turn.phase == "play":
        context.tell(ARRIVED, unit=unit)
    return unit


def new_side(context: CommandContext, name: str, *, run_by_players: bool) -> Side:
    """A side with the lowest rank that is free. It is not yet in the battle."""
    free = set(range(limits.SIDES)) - {side.rank for side in context.state.sides}
    if not free:
        raise Refusal("limit", _("A battle has at most %(limit)s sides.", limit=limits.SIDES))
    return Side(id=context.chance.new_id(), name=name, rank=min(free), run_by_players=run_by_players)


def numbered(name: str) -> Iterator[str]:
    """A name, and then the same with 2, 3 and so on after it."""
    yield name
    for number in count(2):
        yield f"{name[: limits.NAME_LENGTH - 5]} {number}"
