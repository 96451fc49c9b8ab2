"""Composure tests, routs, and the heroes who keep a broken squad fighting."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    Command,
    CommandContext,
    Effect,
    Listing,
    Modifier,
    Option,
    Phrase,
    Procedure,
    Refusal,
    Roll,
    Secret,
    State,
    Unit,
    UnitId,
    Whole,
    Wording,
    _,
)
from skirmish.rulesets.monastyr.commands.base import require_play, require_present, require_squad
from skirmish.rulesets.monastyr.contact import faces_enemy
from skirmish.rulesets.monastyr.dice import Test, attribute_test, difficulty, percent
from skirmish.rulesets.monastyr.house_rules import HouseRules, house_rules
from skirmish.rulesets.monastyr.order import Cause, order_of, schedule
from skirmish.rulesets.monastyr.sheet import Rally, heroes_in, is_hero, on_field, squad_of, with_sheet
from skirmish.rulesets.monastyr.wounds import leave_field

HELD = Wording("monastyr-holds", _("%(unit)s holds its ground"), effect=Effect(caption=_("holds"), tone="safe"))
STEADIED = Wording(
    "monastyr-steadied", _("%(unit)s is steady again"), effect=Effect(caption=_("steady again"), tone="safe")
)
STILL_WAVERING = Wording("monastyr-wavers", _("%(unit)s still wavers"), effect=Effect(caption=_("wavers")))
BROKE = Wording("monastyr-broke", _("%(unit)s breaks"), effect=Effect(caption=_("breaks"), tone="passing"))
RULED_TO_FLEE = Wording(
    "monastyr-flees", _("Ruling: %(unit)s turns to flee"), effect=Effect(caption=_("breaks"), tone="passing")
)
RALLIED = Wording(
    "monastyr-rallied",
    _("%(hero)s keeps %(unit)s fighting to the end of round %(round)s"),
    closed=_("%(hero)s keeps %(unit)s fighting"),
    effect=Effect("call", by="hero", caption=_("rallied"), tone="safe"),
)
SCATTERED = Wording(
    "monastyr-scattered", _("%(unit)s scatters and leaves the battle"), effect=Effect(caption=_("routed"))
)

DIFFICULTY_A_MAN = 2
RALLY_DIFFICULTY = 3

# The causes for which the GM may call a test.
GROUNDS: dict[Cause, Phrase] = {
    "bloodied": _("lost a melee and a man"),
    "halved": _("is down to half strength"),
    "leaderless": _("saw its commander fall"),
    "shot-at": _("was shot at"),
}


def composure_test(rules: HouseRules, unit: Unit) -> Test:
    squad = squad_of(unit)
    shares_lost = squad.out * rules.morale_shares // squad.size
    harder = rules.share_difficulty * shares_lost if rules.mass_battle else DIFFICULTY_A_MAN * squad.out
    return attribute_test(rules, unit, "composure", Modifier(_("losses"), -harder))


def _squads(state: State) -> list[Unit]:
    """Those that morale applies to."""
    return [] if house_rules(state).no_morale else [unit for unit in state.fielded if not is_hero(unit)]


def _squad(state: State, unit_id: str) -> Unit | None:
    return next((unit for unit in _squads(state) if unit.id == unit_id), None)


def tests_due(state: State) -> Iterator["ComposureTest"]:
    """The Composure tests that are due. At the round's end: at most one for each squad, however many its causes."""
    noted, asks = order_of(state).causes, house_rules(state).ask_morale
    for unit in _squads(state):
        squad, causes = squad_of(unit), {cause for each, cause in noted if each == unit.id}
        grounds = tuple(cause for cause in GROUNDS if cause in causes)
        may_steady = squad.rally and ("won" in causes or not faces_enemy(state, unit))
        if may_steady or "charged" in causes or ("beaten" in causes and squad.was_tested):
            yield ComposureTest(squad=unit.id)
        elif grounds:
            yield ComposureTest(squad=unit.id, ask_for=grounds if asks else ())


def _run_out(state: State, squad: Unit) -> Rally | None:
    rally = squad_of(squad).rally
    return rally if rally and rally.last_round < state.turn.round else None


def rallies_due(state: State) -> Iterator["RallyTest"]:
    """The rally tests that are due. At a round's start, for the squads whose countdown ran out with the last."""
    for unit in _squads(state):
        if rally := _run_out(state, unit):
            yield RallyTest(squad=unit.id, difficulty=rally.difficulty, by_ruling=rally.by_ruling, is_repeat=True)


@dataclass(frozen=True, kw_only=True)
class ComposureTest(Procedure):
    """The procedure of a squad's Composure test.

    With causes in `ask_for`, the GM is first asked whether they call for a test.
    """

    kind = "composure"

    squad: str
    ask_for: tuple[Cause, ...] = ()

    def participants(self) -> tuple[str, ...]:
        return (self.squad,)

    def run(self, context: CommandContext) -> None:
        if unit := _squad(context.state, self.squad):
            test = composure_test(house_rules(context.state), unit)
            if not self.ask_for or self._is_called(context, test):
                self._take(context, test)

    def _is_called(self, context: CommandContext, test: Test) -> bool:
        grounds = Listing(tuple(GROUNDS[each] for each in self.ask_for))
        prompt = _("%(unit)s %(grounds)s. Test its Composure?", unit=test.unit.mention, grounds=grounds)
        options = [
            Option("test", _("Test · holds %(chance)s", chance=percent(test.chance))),
            Option("no", _("No test")),
        ]
        return context.ask("call", prompt, options, of=None) == "test"

    def _take(self, context: CommandContext, test: Test) -> None:
        unit, squad = test.unit, squad_of(test.unit)
        margin, roll = test.roll(context)
        context.put(with_sheet(unit, replace(squad, was_tested=True, rally=squad.rally if margin < 0 else None)))
        if margin >= 0:
            context.tell(STEADIED if squad.rally else HELD, rolls=[roll], unit=unit)
        elif squad.rally:
            context.tell(STILL_WAVERING, rolls=[roll], unit=unit)
        else:
            context.tell(BROKE, rolls=[roll], unit=unit)
            schedule(context, RallyTest(squad=unit.id, difficulty=RALLY_DIFFICULTY - margin))


@dataclass(frozen=True, kw_only=True)
class RallyTest(Procedure):
    """The procedure of rallying a broken squad.

    Each hero in the squad tests Authority and the best counts. With no pass, or no hero, the squad scatters.
    """

    kind = "rally"

    squad: str
    difficulty: int
    by_ruling: bool = False
    is_repeat: bool = False

    def participants(self) -> tuple[str, ...]:
        return (self.squad,)

    def run(self, context: CommandContext) -> None:
        unit = _squad(context.state, self.squad)
        if unit and (not self.is_repeat or _run_out(context.state, unit)):
            self._rally(context, unit)

    def _rally(self, context: CommandContext, unit: Unit) -> None:
        state, rules = context.state, house_rules(context.state)
        heroes = heroes_in(state, unit)
        if self.by_ruling:
            leaders = on_field(state, [order_of(state).leaders.get(unit.id, "")])
            heroes = [each for each in leaders if each.side == unit.side] or heroes
        tests = [attribute_test(rules, hero, "authority", difficulty(self.difficulty)).roll(context) for hero in heroes]
        margins, rolls = [margin for margin, _roll in tests], [roll for _margin, roll in tests]
        if max(margins, default=-1) < 0:
            _scatter(context, unit, rolls)
            return
        # A test at a round's start pays for that round with its first point.
        held_through = state.turn.round - 1 if _run_out(state, unit) else state.turn.round
        rally = Rally(self.difficulty, max(state.turn.round, held_through + max(margins)), self.by_ruling)
        context.put(with_sheet(unit, replace(squad_of(unit), was_tested=True, rally=rally)))
        hero = heroes[margins.index(max(margins))]
        context.tell(RALLIED, rolls=rolls, hero=hero, unit=unit, round=Secret(unit.id, rally.last_round))


def _scatter(context: CommandContext, squad: Unit, rolls: Iterable[Roll] = ()) -> None:
    context.tell(SCATTERED, rolls=rolls, unit=squad)
    leave_field(context, squad, "scattered")


def _require_squad_in_play(context: CommandContext, unit_id: str) -> None:
    require_play(context)
    require_squad(require_present(context.own_unit(unit_id)))


@dataclass(frozen=True, kw_only=True)
class CallComposure(Command):
    verb = "test-composure"

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        _require_squad_in_play(context, self.unit)
        if house_rules(context.state).no_morale:
            raise Refusal("no-morale", _("The house rules of this battle leave out morale."))

    def run(self, context: CommandContext) -> None:
        schedule(context, ComposureTest(squad=self.unit))


@dataclass(frozen=True, kw_only=True)
class RuleFlight(Command):
    """The GM's ruling that a squad flees.

    With no morale there is no countdown for a hero to win, and the squad simply goes.
    """

    verb = "flee"

    unit: UnitId
    difficulty: Annotated[int, Whole(_("Its commander's Authority difficulty"), RALLY_DIFFICULTY, 40)] = (
        RALLY_DIFFICULTY
    )

    def check(self, context: CommandContext) -> None:
        _require_squad_in_play(context, self.unit)

    def run(self, context: CommandContext) -> None:
        context.tell(RULED_TO_FLEE, unit=(unit := context.unit(self.unit)))
        if house_rules(context.state).no_morale:
            _scatter(context, unit)
        else:
            schedule(context, RallyTest(squad=self.unit, difficulty=self.difficulty, by_ruling=True))
