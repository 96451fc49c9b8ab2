"""The GM's part in a contest: calling it, revealing the declarations, rolling, and calling it off."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    KEEP,
    Command,
    CommandContext,
    Keep,
    Listing,
    Preview,
    Question,
    Refs,
    Refusal,
    Start,
    State,
    Unit,
    Wording,
    _,
    cancel,
    give_turn,
    to_json,
)
from skirmish.rulesets.gurps.commands.rulings import AFTERWARDS, MEET_HALFWAY
from skirmish.rulesets.gurps.contests.contest import CALLED_OFF, ContestRoll, describe, possible_entrants
from skirmish.rulesets.gurps.house_rules import Afterwards, house_rules
from skirmish.rulesets.gurps.order import Contest, Contestant, Stage, order_of, update_contest, update_order
from skirmish.rulesets.gurps.rolls import awaited, watchers
from skirmish.rulesets.gurps.sheet import fighter_of, update_fighter

CALLED = Wording("gurps-contest-called", _("The GM calls a contest for turn order: declare your actions"))
CALLED_AHEAD = Wording("gurps-contest-called-ahead", _("The GM calls a contest for turn order in the next second"))
DECLARED = Wording("gurps-declared", _("%(unit)s declares: %(declaration)s"))

# Working out exact chances grows with the square of the number.
MAX_ENTRANTS = 60


def _contest_at(context: CommandContext, *stages: Stage) -> Contest:
    context.require_fresh(context.state.turn)
    contest = order_of(context.state).contest_at(*stages)
    if contest is None or context.state.turn.phase != "play":
        raise Refusal("no-contest", _("The contest is not at that point."))
    return contest


def _second_is_untouched(state: State) -> bool:
    order = order_of(state)
    if order.acted or order.interrupter or awaited(state):
        return False
    return not any(_has_begun(state.units[each]) for each in order.opened if each in state.units)


def _has_begun(unit: Unit) -> bool:
    """Whether a fighter has begun his turn. At 0 HP or less, his turn began with a roll that must not be made twice."""
    fighter = fighter_of(unit)
    return bool(unit.spent_m or fighter.done or fighter.earlier or fighter.hp_left <= 0)


def _take_back_the_turn(context: CommandContext) -> None:
    """Withdraws a turn that has only just opened.

    The first fighter's turn opens afresh, at his place in the contest.
    """
    for unit in map(context.state.units.get, order_of(context.state).opened):
        if unit:
            fighter = fighter_of(unit)
            update_fighter(context, unit, manoeuvre="", shock=0, shock_due=max(fighter.shock, fighter.shock_due))
    update_order(context, current="", opened=())


@dataclass(frozen=True, kw_only=True)
class CallContest(Command):
    """Calls a contest.

    For this second if nobody has acted in it, and otherwise for the next. Before a fight, it starts the fight.
    """

    verb = "call-contest"

    units: Annotated[tuple[str, ...] | None, Refs(_("Among"), optional=True)] = None
    afterwards: Annotated[Afterwards | Keep, AFTERWARDS] = KEEP
    meet_halfway: Annotated[bool | Keep, MEET_HALFWAY] = KEEP

    def check(self, context: CommandContext) -> None:
        context.require_fresh(context.state.turn)
        if context.state.turn.phase == "over":
            raise Refusal("not-in-play", _("The battle is over."))
        if order_of(context.state).contest_at("called", "declaring", "revealed", "rolling", "acting"):
            raise Refusal("contest-on", _("A contest is already under way."))
        self._entrants(context)
        if context.state.turn.phase != "play":
            Start().check(context)

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        if context.state.turn.phase != "play":
            return Preview((_("This starts the battle."),))
        return Preview(() if _second_is_untouched(context.state) else (_("It will open the next second."),))

    def run(self, context: CommandContext) -> None:
        state, now = context.state, _second_is_untouched(context.state)
        entries = dict.fromkeys(self._entrants(context), Contestant())
        context.put(replace(state.battle, house_rules=to_json(self.amend(house_rules(state)))))
        if state.turn.phase != "play":
            self._start(context.state).run(context)
        update_order(context, contest=Contest(stage="declaring" if now else "called", entries=entries))
        if now:
            _take_back_the_turn(context)
        context.tell(CALLED if now else CALLED_AHEAD)

    def _start(self, state: State) -> Start:
        """After exploring, whoever the GM names is in the fight and not surprised, whatever was suggested."""
        if state.turn.phase != "exploring" or not self.units:
            return Start()
        suggested, named = Start().lined_up(state).exploration, set(self.units)
        return Start(
            surprised=tuple(each for each in suggested.surprised if each not in named),
            out=tuple(each for each in suggested.out if each not in named),
        )

    def _entrants(self, context: CommandContext) -> list[str]:
        """With nobody named, everyone who can act, hidden or not."""
        able = [unit.id for unit in possible_entrants(self._start(context.state).lined_up(context.state))]
        for unit in map(context.unit, self.units or ()):
            if unit.id not in able:
                raise Refusal("not-able", _("%(unit)s is out of the fight.", unit=unit.mention), "units")
        entrants = [each for each in able if self.units is None or each in self.units]
        if len(entrants) < 2:
            raise Refusal("too-few", _("A contest needs at least two fighters."), "units")
        if len(entrants) > MAX_ENTRANTS:
            raise Refusal("limit", _("A contest takes at most %(limit)s fighters.", limit=MAX_ENTRANTS), "units")
        return entrants


@dataclass(frozen=True, kw_only=True)
class Reveal(Command):
    verb = "reveal-declarations"

    def check(self, context: CommandContext) -> None:
        _contest_at(context, "declaring")

    def preview(self, context: CommandContext) -> Preview:
        entries = _contest_at(context, "declaring").entries
        silent = tuple(context.unit(each).mention for each, entry in entries.items() if not entry.declaration)
        return Preview((_("Not declared, and would Do Nothing: %(units)s", units=Listing(silent)),) if silent else ())

    def run(self, context: CommandContext) -> None:
        state = context.state
        for unit_id, entry in _contest_at(context, "declaring").entries.items():
            unit = state.units[unit_id]
            declaration, stops = describe(state, entry.declared), entry.declared.stops
            path = (unit.position, *stops) if stops else ()
            context.tell(DECLARED, to=watchers(state, unit), path=path, unit=unit, declaration=declaration)
        update_contest(context, stage="revealed")
        give_turn(context)


@dataclass(frozen=True, kw_only=True)
class RollContest(Command):
    verb = "roll-contest"

    def check(self, context: CommandContext) -> None:
        _contest_at(context, "revealed")

    def run(self, context: CommandContext) -> None:
        update_contest(context, stage="rolling")


@dataclass(frozen=True, kw_only=True)
class CancelContest(Command):
    verb = "cancel-contest"

    def check(self, context: CommandContext) -> None:
        _contest_at(context, "called", "declaring", "revealed", "rolling")

    def run(self, context: CommandContext) -> None:
        for question in context.state.all(Question).values():
            if question.procedure == ContestRoll.kind:
                cancel(context, question)
        update_order(context, contest=None)
        context.tell(CALLED_OFF)


COMMANDS = (CallContest, Reveal, RollContest, CancelContest)
