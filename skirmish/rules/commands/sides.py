"""Adding, changing and removing sides."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules.commands.recruits import new_side
from skirmish.rules.engine.command import KEEP, Command, Keep
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Flag, Ref, Text
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.battle import SHARED_VIEW
from skirmish.rules.records.explored import Explored
from skirmish.rules.records.forces import Side
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.records.plan import Zone
from skirmish.rules.words import _, pgettext

SideId = Annotated[str, Ref(_("Side"))]
RUN_BY_PLAYERS = Flag(_("Run by players"))


def _require_own_name(context: CommandContext, side: Side) -> None:
    if any(other.id != side.id and other.name.casefold() == side.name.casefold() for other in context.state.sides):
        raise Refusal("name-taken", _("There is already a side called “%(name)s”.", name=side.name), "name")


@dataclass(frozen=True, kw_only=True)
class AddSide(Command):
    verb = "add-side"

    name: Annotated[str, Text(pgettext("of a thing", "Name"))]
    run_by_players: Annotated[bool, RUN_BY_PLAYERS] = True

    def run(self, context: CommandContext) -> None:
        side = new_side(context, self.name, run_by_players=self.run_by_players)
        _require_own_name(context, side)
        context.put(side)


@dataclass(frozen=True, kw_only=True)
class EditSide(Command):
    verb = "edit-side"

    side: SideId
    name: Annotated[str | Keep, Text(pgettext("of a thing", "Name"))] = KEEP
    run_by_players: Annotated[bool | Keep, RUN_BY_PLAYERS] = KEEP

    def run(self, context: CommandContext) -> None:
        side = self.amend(context.side(self.side))
        _require_own_name(context, side)
        context.put(side)


@dataclass(frozen=True, kw_only=True)
class RemoveSide(Command):
    verb = "remove-side"

    side: SideId

    def check(self, context: CommandContext) -> None:
        side = context.side(self.side)
        if len(context.state.sides) == 1:
            raise Refusal("last-side", _("A battle needs at least one side."))
        if any(unit.side == side.id for unit in context.state.units.values()):
            raise Refusal("side-in-use", _("Remove its units, or give them to another side, first."))

    def run(self, context: CommandContext) -> None:
        state = context.state
        zones = (zone for zone in state.all(Zone).values() if zone.side == self.side)
        moves = (move for move in state.all(LastMove).values() if move.side == self.side)
        ground = (each for each in state.all(Explored).values() if each.viewpoint == self.side)
        context.drop(context.side(self.side), state.all(Knowledge)[self.side], *zones, *moves, *ground)
        if state.battle.spectators_see == self.side:
            context.put(replace(state.battle, spectators_see=SHARED_VIEW))


@dataclass(frozen=True, kw_only=True)
class UseRealDice(Command):
    """A player chooses between typing in the faces of real dice and having the server roll."""

    verb = "use-real-dice"
    for_players = True

    real: Annotated[bool, Flag(_("I roll real dice"))]

    def check(self, context: CommandContext) -> None:
        if not context.actor.seat:
            raise Refusal("no-seat", _("This is a player's own choice. The GM's is in the battle's settings."))

    def run(self, context: CommandContext) -> None:
        actor, side = context.actor, context.side(context.actor.side)
        seats = actor.teammates.intersection(side.real_dice_seats) | ({actor.seat} if self.real else set())
        context.put(replace(side, real_dice_seats=tuple(sorted(seats))))


COMMANDS = (AddSide, EditSide, RemoveSide, UseRealDice)
