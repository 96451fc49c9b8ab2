"""Starting and ending the battle, a turn, or one unit's part in it."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.grid import GROUND
from skirmish.rules.engine.aims import aim_met
from skirmish.rules.engine.command import KEEP, Command, Keep, Preview, UnitId
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Ref, Refs
from skirmish.rules.engine.meetings import Lineup, suggested_lineup
from skirmish.rules.engine.pending_questions import interrupt
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.engine.turns import in_the_order, next_round
from skirmish.rules.records.events import Wording
from skirmish.rules.records.exploration import Exploration
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.records.questions import Question
from skirmish.rules.records.state import State
from skirmish.rules.words import Listing, _

ENDED_TURN = Wording("turn-ended", _("%(unit)s ends the turn"))
ESCAPED = Wording("escaped", _("%(unit)s escapes from the field"))
SURRENDERED = Wording("surrendered", _("%(unit)s surrenders"))
FINISHED = Wording("finished", _("The battle is over"))
WON = Wording("victory", _("Victory: %(side)s"))
UNDECIDED = Wording("undecided", _("No side has won"))
RESUMED = Wording("resumed", _("The battle goes on"))


@dataclass(frozen=True, kw_only=True)
class Start(Command):
    """Starts the battle, or takes up again one that was declared over.

    After exploring, the GM may name who is `surprised` and who stays `out`. What he leaves unsaid is as suggested.
    """

    verb = "start"

    surprised: Annotated[tuple[str, ...] | Keep, Refs(_("Surprised"), optional=True)] = KEEP
    out: Annotated[tuple[str, ...] | Keep, Refs(_("Stay out of the fight"), optional=True)] = KEEP

    def check(self, context: CommandContext) -> None:
        context.require_fresh(context.state.turn)
        if context.state.turn.phase == "play":
            raise Refusal("in-play", _("The battle has already begun."))
        named = [context.unit(each) for ids in self.given().values() for each in ids]
        if named and not _follows_exploring(context.state):
            raise Refusal("not-exploring", _("Units are surprised, or stay out, only in a fight met while exploring."))
        if not in_the_order(context.state):
            raise Refusal("no-units", _("Put at least one unit that is not hidden on the map first."))
        if self.out is not KEEP and not in_the_order(self.lined_up(context.state)):
            raise Refusal("no-units", _("Leave at least one unit that is not hidden in the fight."), "out")

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        if not self.given():
            return Preview()
        state = self.lined_up(context.state)
        fighting = [unit for unit in state.fielded if unit.id in state.standing and unit.id not in state.out]
        lines = [_("In the fight: %(units)s.", units=Listing(tuple(unit.mention for unit in fighting)))]
        if surprised := tuple(unit.mention for unit in fighting if unit.id in state.exploration.surprised):
            lines.append(_("Surprised: %(units)s.", units=Listing(surprised)))
        if hidden := tuple(unit.mention for unit in fighting if unit.hidden):
            lines.append(_("Hidden, and so with no turn until revealed: %(units)s.", units=Listing(hidden)))
        return Preview(tuple(lines))

    def run(self, context: CommandContext) -> None:
        turn = context.state.turn
        is_resumed = turn.phase == "over" and not _follows_exploring(context.state)
        if _follows_exploring(context.state):
            # To a ruleset, each fight's turns begin as the first one's did.
            turn = replace(turn, number=0)
            context.drop(*context.state.all(LastMove).values())
        context.state = self.lined_up(context.state).having(replace(turn, phase="play", winner=""))
        if is_resumed:
            context.tell(RESUMED)
        else:
            next_round(context)
            context.state.ruleset.begin(context)

    def lined_up(self, state: State) -> State:
        """The battle with those who stay out, and those who are surprised, marked."""
        if not _follows_exploring(state):
            return state
        lineup = self.amend(suggested_lineup(state) if KEEP in (self.surprised, self.out) else Lineup())
        out = tuple(unit.id for unit in state.fielded if (unit.carrier or unit.id) in lineup.out)
        surprised = tuple(each for each in lineup.surprised if each not in out)
        fight = Exploration(first_round=state.turn.round + 1, out=out, surprised=surprised)
        return state.having(replace(fight, following=state.exploration.following))


def _follows_exploring(state: State) -> bool:
    """Whether there has been exploring, and no fight since."""
    return bool(state.all(Exploration)) and not state.exploration.first_round


@dataclass(frozen=True, kw_only=True)
class Finish(Command):
    """The GM declares the battle over. Unless he names the `winner`, it is one that met an aim or holds the field.

    He may name one afterwards too. A blank means that nobody has won.
    """

    verb = "finish"

    winner: Annotated[str | Keep | None, Ref(_("Winner"), optional=True)] = KEEP

    def check(self, context: CommandContext) -> None:
        phase = context.state.turn.phase
        if phase == "deployment" or (phase == "over" and self.winner is KEEP):
            raise Refusal("not-in-play", _("The battle is not in play."))
        if self.winner is not KEEP and self.winner:
            context.side(self.winner)

    def run(self, context: CommandContext) -> None:
        for question in context.state.all(Question).values():
            interrupt(context, question)
        turn = context.state.turn
        winner = _victor(context.state) if self.winner is KEEP else self.winner or ""
        context.put(replace(turn, phase="over", winner=winner))
        if turn.phase != "over":
            context.tell(FINISHED)
        if winner and winner != turn.winner:
            context.tell(WON, side=context.side(winner).name)
        elif winner != turn.winner:
            context.tell(UNDECIDED)


def _victor(state: State) -> str:
    """With no aim met, the only side standing in the open. To flee, surrender or stay hidden is to give up."""
    if aim := aim_met(state):
        return aim.side
    sides = {unit.side for unit in in_the_order(state) if unit.id in state.standing}
    return sides.pop() if len(sides) == 1 else ""


@dataclass(frozen=True, kw_only=True)
class EndTurn(Command):
    verb = "end-turn"
    for_players = ends_turn = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        unit = context.acting_unit(self.unit)
        if unit.id not in context.state.turn.acting:
            raise Refusal("not-your-turn", _("%(unit)s is hidden, and has no turn to end.", unit=unit.mention))

    def run(self, context: CommandContext) -> None:
        unit = context.unit(self.unit)
        context.tell(ENDED_TURN, unit=unit)
        context.state.ruleset.end_turn(context, unit)


@dataclass(frozen=True, kw_only=True)
class Escape(Command):
    """A unit at the map's edge leaves the battle."""

    verb = "escape"
    for_players = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        unit = context.moving_unit(self.unit)
        if unit.level != GROUND or not any(map(context.state.field.grid.on_edge, context.state.cells_of(unit))):
            raise Refusal("not-at-edge", _("Only a unit on the ground at the map's edge can escape."))

    def run(self, context: CommandContext) -> None:
        unit = context.unit(self.unit)
        leaving = [unit, *(other for other in context.state.fielded if other.carrier == unit.id)]
        context.put(*(replace(each, fate="escaped", carrier="") for each in leaving))
        context.tell(ESCAPED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class Surrender(Command):
    verb = "surrender"
    for_players = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        context.acting_unit(self.unit)

    def run(self, context: CommandContext) -> None:
        unit = context.unit(self.unit)
        context.put(replace(unit, fate="captured", carrier=""))
        context.tell(SURRENDERED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class ForgetMarker(Command):
    """A side clears the marker of a unit it last saw."""

    verb = "forget-marker"
    for_players = True

    unit: Annotated[str, Ref(_("Marker"))]

    def check(self, context: CommandContext) -> None:
        if all(marker.unit != self.unit for marker in context.known.knowledge.markers):
            raise Refusal("unknown-marker", _("There is no such marker."))

    def run(self, context: CommandContext) -> None:
        knowledge = context.known.knowledge
        context.put(replace(knowledge, markers=tuple(each for each in knowledge.markers if each.unit != self.unit)))


COMMANDS = (Start, Finish, EndTurn, Escape, Surrender, ForgetMarker)
