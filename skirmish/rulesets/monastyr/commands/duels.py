"""Duels: who is locked with whom, the GM's prompt for each round's exchanges, and our quick way to roll one."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    Command,
    CommandContext,
    Effect,
    Option,
    Phrase,
    Preview,
    Procedure,
    Refusal,
    Route,
    State,
    Unit,
    UnitId,
    Value,
    Whole,
    Wording,
    _,
    make_noise,
    ngettext,
)
from skirmish.rulesets.monastyr.commands import base
from skirmish.rulesets.monastyr.commands.base import TargetId, TurnCommand
from skirmish.rulesets.monastyr.commands.melee import roll_pools, score_line
from skirmish.rulesets.monastyr.dice import Blows, attribute_test
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import Duel, order_of, schedule, update_order
from skirmish.rulesets.monastyr.pools import Pool, blows_of, victory
from skirmish.rulesets.monastyr.sheet import MAX_MEN, Men, is_hero
from skirmish.rulesets.monastyr.wound_choices import choose_wounds, prices
from skirmish.rulesets.monastyr.wounds import wound_hero, wound_men

BEGUN = Wording("monastyr-duel", _("A duel begins: %(duel)s"), effect=Effect("clash", by="duel", at="duel"))
ENDED = Wording("monastyr-duel-ended", _("The duel is broken off: %(duel)s"))
EXCHANGE_WON = Wording(
    "monastyr-exchange-won",
    _("Duel: %(winner)s over %(loser)s, %(score)s"),
    effect=Effect("blow", by="winner", at="loser", caption=_("beaten"), tone="passing"),
)
EXCHANGE_TIED = Wording(
    "monastyr-exchange-tied",
    _("Duel: a tie between %(unit)s and %(other)s, %(score)s"),
    effect=Effect("clash", by="unit", at="other", caption=_("a tie"), tone="passing"),
)

USUAL_EXCHANGES, MAX_EXCHANGES = 2, 3


def described(state: State, duel: Duel) -> Phrase:
    hero, foe = (state.units[each].mention for each in duel.pair)
    men: Value = ngettext("%(count)s man of %(unit)s", "%(count)s men of %(unit)s", len(duel.men), unit=foe)
    return _("%(unit)s against %(other)s", unit=hero, other=men if duel.men else foe)


def rewrite_duel(context: CommandContext, duel: Duel, new: Duel | None) -> None:
    duels = (new if each.pair == duel.pair else each for each in order_of(context.state).duels)
    update_order(context, duels=tuple(filter(None, duels)))


def _break_off(context: CommandContext, duel: Duel) -> None:
    context.tell(ENDED, duel=described(context.state, duel))
    rewrite_duel(context, duel, None)


@dataclass(frozen=True, kw_only=True)
class Challenge(TurnCommand):
    """A hero takes on a hero or some men of a squad, or a squad sets some men on a hero. It walks into contact."""

    verb = "duel"

    target: TargetId
    men: Annotated[int, Whole(_("Men in the duel"), 1, MAX_MEN)] = 1

    def check(self, context: CommandContext) -> None:
        self._plan(context)

    def preview(self, context: CommandContext) -> Preview:
        _duel, route = self._plan(context)
        return Preview(base.walk_lines(route), route)

    def run(self, context: CommandContext) -> None:
        (duel, _route), target = self._plan(context), context.state.units[self.target]
        if unit := base.close_with(context, context.state.units[self.unit], target):
            base.show_self(context, unit)
            update_order(context, duels=(*order_of(context.state).duels, duel))
            context.tell(BEGUN, duel=described(context.state, duel))
            # The rest of a squad that singles out a joined hero may still engage his men.
            if is_hero(unit) or not target.carrier:
                base.end_turn(context, unit)

    def _plan(self, context: CommandContext) -> tuple[Duel, Route]:
        unit = self.doer(context)
        target = base.enemy_of(context, unit, self.target)
        hero, foe = (unit, target) if is_hero(unit) else (base.require_hero(target), unit)
        if order_of(context.state).duel_between(hero.id, foe.id):
            raise Refusal("duelling", _("They are already locked in a duel."))
        men = Men() if is_hero(foe) else self._men(context, foe)
        route = base.approach(context.state, unit, target)
        if route.steps or unit.spent_m:
            base.require_unpinned(context, unit)
        return Duel(hero.id, foe.id, men), route

    def _men(self, context: CommandContext, squad: Unit) -> Men:
        free, most = order_of(context.state).free_men(squad), house_rules(context.state).forced_duel_men
        if self.men > len(free):
            reason = _("%(unit)s has only %(number)s free to fight.", unit=squad.mention, number=len(free))
            raise Refusal("too-many", reason, "men")
        if squad.id == self.unit and self.men > most:
            reason = ngettext(
                "At most %(count)s man can force a duel.", "At most %(count)s men can force a duel.", most
            )
            raise Refusal("too-many", reason, "men")
        return free.fittest(self.men)


@dataclass(frozen=True, kw_only=True)
class BreakOff(Command):
    """Ends a duel. Either party, on its turn and without spending it; or the GM at any time."""

    verb = "break-off"
    for_players = True

    unit: UnitId
    target: TargetId

    def check(self, context: CommandContext) -> None:
        self._duel(context)

    def run(self, context: CommandContext) -> None:
        unit = context.state.units[self.unit]
        _break_off(context, self._duel(context))
        if not context.actor.is_gm:
            base.moved(context, unit, Route(unit.position))

    def _duel(self, context: CommandContext) -> Duel:
        unit = context.own_unit(self.unit) if context.actor.is_gm else context.acting_unit(self.unit)
        duel = order_of(context.state).duel_between(unit.id, context.unit(self.target).id)
        if duel is None:
            raise Refusal("no-duel", _("There is no duel between them."))
        return duel


@dataclass(frozen=True, kw_only=True)
class DuelRound(Procedure):
    """Asks the GM what becomes of a duel, after `fought` exchanges this round."""

    kind = "duel-round"

    hero: str
    foe: str
    fought: int = 0

    def participants(self) -> tuple[str, ...]:
        """Nobody: the GM records the wounds of a rulebook duel while this question stands."""
        return ()

    def run(self, context: CommandContext) -> None:
        duel = order_of(context.state).duel_between(self.hero, self.foe)
        if duel is None:
            return
        is_quick = house_rules(context.state).quick_duels
        answer = "two" if is_quick else self._ask(context, duel)
        if answer == "end":
            _break_off(context, duel)
        exchanges = [Exchange(hero=self.hero, foe=self.foe)] * {"one": 1, "two": USUAL_EXCHANGES}.get(answer, 0)
        goes_on = answer == "one" and self.fought + 1 < MAX_EXCHANGES
        schedule(context, *exchanges, *[replace(self, fought=self.fought + 1)] * goes_on)

    def _ask(self, context: CommandContext, duel: Duel) -> str:
        prompt = ngettext(
            "%(duel)s: a round is 2 or 3 exchanges, and %(count)s has been rolled here. "
            "If you play them by the rulebook, record wounds on the units' cards.",
            "%(duel)s: a round is 2 or 3 exchanges, and %(count)s have been rolled here. "
            "If you play them by the rulebook, record wounds on the units' cards.",
            self.fought,
            duel=described(context.state, duel),
        )
        options = [
            *[Option("two", _("Two quick exchanges"))] * (not self.fought),
            Option("one", _("One quick exchange")),
            Option("done", _("Done for this round")),
            Option("end", _("End the duel")),
        ]
        return context.ask("exchange", prompt, options, of=None, default="done" * (self.fought >= USUAL_EXCHANGES))


@dataclass(frozen=True, kw_only=True)
class Exchange(Procedure):
    """One exchange of a quick duel, read as a melee."""

    kind = "exchange"

    hero: str
    foe: str

    def participants(self) -> tuple[str, ...]:
        return self.hero, self.foe

    def run(self, context: CommandContext) -> None:
        duel = order_of(context.state).duel_between(self.hero, self.foe)
        if duel is None:
            return
        hero, foe = (context.state.units[each] for each in duel.pair)
        pools = [_pool(context.state, each, duel) for each in (hero, foe)]
        scores, rolls = roll_pools(context, pools)
        for each in (hero, foe):
            make_noise(context, "fight", each)
        won = victory(house_rules(context.state), pools, scores)
        if won is None:
            context.tell(EXCHANGE_TIED, rolls=rolls, unit=hero, other=foe, score=score_line(scores))
            return
        winner, loser = (hero, foe) if won[0] is pools[0] else (foe, hero)
        context.tell(EXCHANGE_WON, rolls=rolls, winner=winner, loser=loser, score=score_line(scores))
        _strike(context, duel, winner, loser, won[1][loser.side])


def _pool(state: State, unit: Unit, duel: Duel) -> Pool:
    rules = house_rules(state)
    if not is_hero(unit):
        return Pool(
            (unit,), blows_of(rules, replace(order_of(state), charging=()), unit, duel.men, rules.duel_man_dice)
        )
    aim = attribute_test(rules, unit, "fencing")
    return Pool((unit,), (Blows(unit, aim.purpose, aim.base, aim.modifiers, rules.duel_hero_dice),))


def _strike(context: CommandContext, duel: Duel, winner: Unit, loser: Unit, points: int) -> None:
    if not is_hero(loser):
        (wounds,) = choose_wounds(context, winner, [(loser, duel.men)], points)
        rewrite_duel(context, duel, replace(duel, men=wound_men(context, loser, duel.men, wounds)))
    elif worst := next((wound for wound, cost in prices(house_rules(context.state)).items() if cost <= points), None):
        wound_hero(context, loser, worst)
