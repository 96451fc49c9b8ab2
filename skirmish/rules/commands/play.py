"""Starting and ending the battle, a turn, or one unit's part in it."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules.command import Command, UnitId
from skirmish.rules.events import Wording
from skirmish.rules.inputs import Ref
from skirmish.rules.memory import Question
from skirmish.rules.pending import interrupt
from skirmish.rules.refusals import Refusal
from skirmish.rules.table import Table
from skirmish.rules.turns import in_the_order, next_round
from skirmish.rules.words import _

ENDED_TURN = Wording("turn-ended", _("%(unit)s ends the turn"))
ESCAPED = Wording("escaped", _("%(unit)s escapes from the field"))
SURRENDERED = Wording("surrendered", _("%(unit)s surrenders"))
FINISHED = Wording("finished", _("The battle is over"))
RESUMED = Wording("resumed", _("The battle goes on"))


@dataclass(frozen=True, kw_only=True)
class Start(Command):
    """Starts the battle, or takes up again one that was declared over."""

    verb = "start"

    def check(self, table: Table) -> None:
        table.require_fresh(table.state.turn)
        if table.state.turn.phase == "play":
            raise Refusal("in-play", _("The battle has already begun."))
        if not in_the_order(table.state):
            raise Refusal("no-units", _("Put at least one unit that is not hidden on the map first."))

    def run(self, table: Table) -> None:
        turn = table.state.turn
        table.put(replace(turn, phase="play"))
        if turn.phase == "over":
            table.tell(RESUMED)
        else:
            next_round(table)
            table.state.ruleset.begin(table)


@dataclass(frozen=True, kw_only=True)
class Finish(Command):
    verb = "finish"

    def check(self, table: Table) -> None:
        if table.state.turn.phase != "play":
            raise Refusal("not-in-play", _("The battle is not in play."))

    def run(self, table: Table) -> None:
        for question in table.state.all(Question).values():
            interrupt(table, question)
        table.put(replace(table.state.turn, phase="over"))
        table.tell(FINISHED)


@dataclass(frozen=True, kw_only=True)
class EndTurn(Command):
    verb = "end-turn"
    for_players = True

    unit: UnitId

    def check(self, table: Table) -> None:
        unit = table.acting_unit(self.unit)
        if unit.id not in table.state.turn.acting:
            raise Refusal("not-your-turn", _("%(unit)s is hidden, and has no turn to end.", unit=unit.mention))

    def run(self, table: Table) -> None:
        unit = table.unit(self.unit)
        table.tell(ENDED_TURN, unit=unit)
        table.state.ruleset.end_turn(table, unit)


@dataclass(frozen=True, kw_only=True)
class Escape(Command):
    verb = "escape"
    for_players = True

    unit: UnitId

    def check(self, table: Table) -> None:
        unit = table.acting_unit(self.unit)
        table.state.ruleset.check_move(table, unit)
        if unit.level or not table.state.field.grid.on_edge(unit.position):
            raise Refusal("not-at-edge", _("Only a unit on the ground at the map's edge can escape."))

    def run(self, table: Table) -> None:
        unit = table.unit(self.unit)
        leaving = [unit, *(other for other in table.state.fielded if other.carrier == unit.id)]
        table.put(*(replace(each, fate="escaped", carrier="") for each in leaving))
        table.tell(ESCAPED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class Surrender(Command):
    verb = "surrender"
    for_players = True

    unit: UnitId

    def check(self, table: Table) -> None:
        table.acting_unit(self.unit)

    def run(self, table: Table) -> None:
        unit = table.unit(self.unit)
        table.put(replace(unit, fate="captured", carrier=""))
        table.tell(SURRENDERED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class ForgetMarker(Command):
    """A side clears the marker of a unit it last saw."""

    verb = "forget-marker"
    for_players = True

    unit: Annotated[str, Ref(_("Marker"))]

    def check(self, table: Table) -> None:
        if all(marker.unit != self.unit for marker in table.outlook.knowledge.markers):
            raise Refusal("unknown-marker", _("There is no such marker."))

    def run(self, table: Table) -> None:
        knowledge = table.outlook.knowledge
        table.put(replace(knowledge, markers=tuple(each for each in knowledge.markers if each.unit != self.unit)))


COMMANDS = (Start, Finish, EndTurn, Escape, Surrender, ForgetMarker)
