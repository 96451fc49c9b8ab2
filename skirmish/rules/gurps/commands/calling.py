"""The GM's part in a contest: calling it, revealing the declarations, rolling, and calling it off."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules.command import KEEP, Command, Keep, Preview
from skirmish.rules.commands.answering import cancel
from skirmish.rules.commands.play import Start
from skirmish.rules.events import Wording
from skirmish.rules.forces import Unit
from skirmish.rules.gurps.agenda import Contest, Entry, Stage, note, note_contest, order_of
from skirmish.rules.gurps.commands.rulings import AFTERWARDS, MEET_HALFWAY
from skirmish.rules.gurps.contest import CALLED_OFF, ContestRoll, describe, possible_entrants
from skirmish.rules.gurps.fighter import change, fighter_of
from skirmish.rules.gurps.house_rules import Afterwards, house_rules
from skirmish.rules.gurps.rolling import awaited, watchers
from skirmish.rules.inputs import Refs
from skirmish.rules.memory import Question
from skirmish.rules.record import to_json
from skirmish.rules.refusals import Refusal
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.turns import give_turn
from skirmish.rules.words import Listing, _

CALLED = Wording("gurps-contest-called", _("The GM calls a contest for turn order: declare your actions"))
CALLED_AHEAD = Wording("gurps-contest-called-ahead", _("The GM calls a contest for turn order in the next second"))
DECLARED = Wording("gurps-declared", _("%(unit)s declares: %(declaration)s"))

# Working out exact chances grows with the square of the number.
MOST_ENTRANTS = 60


def _contest_at(table: Table, *stages: Stage) -> Contest:
    table.require_fresh(table.state.turn)
    contest = order_of(table.state).contest_at(*stages)
    if contest is None or table.state.turn.phase != "play":
        raise Refusal("no-contest", _("The contest is not at that point."))
    return contest


def _second_is_untouched(state: State) -> bool:
    order = order_of(state)
    if order.acted or order.interrupter or awaited(state):
        return False
    return not any(_has_begun(state.units[each]) for each in order.opened if each in state.units)


def _has_begun(unit: Unit) -> bool:
    """At 0 HP or less, his turn began with a roll that must not be made twice."""
    fighter = fighter_of(unit)
    return bool(unit.spent_m or fighter.done or fighter.earlier or fighter.hp_left <= 0)


def _take_back_the_turn(table: Table) -> None:
    """The first fighter's turn opens afresh, at his place in the contest."""
    for unit in map(table.state.units.get, order_of(table.state).opened):
        if unit:
            fighter = fighter_of(unit)
            change(table, unit, manoeuvre="", shock=0, shock_due=max(fighter.shock, fighter.shock_due))
    note(table, current="", opened=())


@dataclass(frozen=True, kw_only=True)
class CallContest(Command):
    """For this second if nobody has acted in it, and otherwise for the next. Before the start, it starts the battle."""

    verb = "call-contest"

    units: Annotated[tuple[str, ...] | None, Refs(_("Among"), optional=True)] = None
    afterwards: Annotated[Afterwards | Keep, AFTERWARDS] = KEEP
    meet_halfway: Annotated[bool | Keep, MEET_HALFWAY] = KEEP

    def check(self, table: Table) -> None:
        table.require_fresh(table.state.turn)
        if table.state.turn.phase == "over":
            raise Refusal("not-in-play", _("The battle is over."))
        if order_of(table.state).contest_at("called", "declaring", "revealed", "rolling", "acting"):
            raise Refusal("contest-on", _("A contest is already under way."))
        self._entrants(table)
        if table.state.turn.phase == "deployment":
            Start().check(table)

    def preview(self, table: Table) -> Preview:
        self.check(table)
        if table.state.turn.phase == "deployment":
            return Preview((_("This starts the battle."),))
        return Preview(() if _second_is_untouched(table.state) else (_("It will open the next second."),))

    def run(self, table: Table) -> None:
        state, now = table.state, _second_is_untouched(table.state)
        entries = dict.fromkeys(self._entrants(table), Entry())
        table.put(replace(state.battle, house_rules=to_json(self.amend(house_rules(state)))))
        if state.turn.phase == "deployment":
            Start().run(table)
        note(table, contest=Contest(stage="declaring" if now else "called", entries=entries))
        if now:
            _take_back_the_turn(table)
        table.tell(CALLED if now else CALLED_AHEAD)

    def _entrants(self, table: Table) -> list[str]:
        """With nobody named, everyone who can act, hidden or not."""
        able = [unit.id for unit in possible_entrants(table.state)]
        for unit in map(table.unit, self.units or ()):
            if unit.id not in able:
                raise Refusal("not-able", _("%(unit)s is out of the fight.", unit=unit.mention), "units")
        entrants = [each for each in able if self.units is None or each in self.units]
        if len(entrants) < 2:
            raise Refusal("too-few", _("A contest needs at least two fighters."), "units")
        if len(entrants) > MOST_ENTRANTS:
            raise Refusal("limit", _("A contest takes at most %(limit)s fighters.", limit=MOST_ENTRANTS), "units")
        return entrants


@dataclass(frozen=True, kw_only=True)
class Reveal(Command):
    verb = "reveal-declarations"

    def check(self, table: Table) -> None:
        _contest_at(table, "declaring")

    def preview(self, table: Table) -> Preview:
        entries = _contest_at(table, "declaring").entries
        silent = tuple(table.unit(each).mention for each, entry in entries.items() if not entry.declaration)
        return Preview((_("Not declared, and would Do Nothing: %(units)s", units=Listing(silent)),) if silent else ())

    def run(self, table: Table) -> None:
        state = table.state
        for unit_id, entry in _contest_at(table, "declaring").entries.items():
            unit = state.units[unit_id]
            table.tell(DECLARED, to=watchers(state, unit), unit=unit, declaration=describe(state, entry.declared))
        note_contest(table, stage="revealed")
        give_turn(table)


@dataclass(frozen=True, kw_only=True)
class RollContest(Command):
    verb = "roll-contest"

    def check(self, table: Table) -> None:
        _contest_at(table, "revealed")

    def run(self, table: Table) -> None:
        note_contest(table, stage="rolling")


@dataclass(frozen=True, kw_only=True)
class CancelContest(Command):
    verb = "cancel-contest"

    def check(self, table: Table) -> None:
        _contest_at(table, "called", "declaring", "revealed", "rolling")

    def run(self, table: Table) -> None:
        for question in table.state.all(Question).values():
            if question.procedure == ContestRoll.kind:
                cancel(table, question)
        note(table, contest=None)
        table.tell(CALLED_OFF)


COMMANDS = (CallContest, Reveal, RollContest, CancelContest)
