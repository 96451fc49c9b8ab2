"""Engaging an enemy squad, and the melee that is rolled at the round's end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skirmish.api import (
    TOLERANCE_M,
    CommandContext,
    Effect,
    Listing,
    Preview,
    Procedure,
    Roll,
    Route,
    State,
    Unit,
    Wording,
    _,
    make_noise,
)
from skirmish.rulesets.monastyr.commands import base
from skirmish.rulesets.monastyr.commands.base import TargetId, TurnCommand
from skirmish.rulesets.monastyr.contact import clashes, melees
from skirmish.rulesets.monastyr.dice import percent
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import Order, keep, note_morale_cause, order_of, schedule
from skirmish.rulesets.monastyr.pools import Odds, Pool, melee_odds, pools_of, victory, within_reach
from skirmish.rulesets.monastyr.sheet import on_field, squad_of, with_sheet
from skirmish.rulesets.monastyr.wound_choices import choose_wounds
from skirmish.rulesets.monastyr.wounds import wound_men

ENGAGED = Wording("monastyr-engaged", _("%(unit)s engages %(target)s"), effect=Effect("blow", by="unit", at="target"))
CHARGED = Wording(
    "monastyr-charged",
    _("%(unit)s charges %(target)s"),
    effect=Effect("blow", by="unit", at="target", caption=_("charge!"), tone="passing"),
)
WON = Wording(
    "monastyr-melee-won",
    _("Melee: %(winners)s over %(losers)s, %(score)s"),
    effect=Effect("blow", by="winners", at="losers", caption=_("beaten"), tone="passing"),
)
TIED = Wording(
    "monastyr-melee-tied",
    _("Melee: a tie between %(units)s, %(score)s"),
    effect=Effect("clash", by="units", at="units", caption=_("a tie"), tone="passing"),
)


def engaging(order: Order, squad: Unit, target: Unit) -> Order:
    """The order once squads are engaged. A squad drawn into a fight before it has acted loses its turn."""
    is_caught = not order.has_had_turn(target) and target.id not in order.pinned
    is_new = {squad.id, target.id} not in map(set, order.engagements)
    return replace(
        order,
        engagements=order.engagements + ((squad.id, target.id),) * is_new,
        caught=order.caught + (target.id,) * is_caught,
    )


def _attacking(state: State, squad: Unit, target: Unit) -> Order:
    sheet, order = squad_of(squad), engaging(order_of(state), squad, target)
    has_run_up = squad.spent_m + TOLERANCE_M >= house_rules(state).charge_run_m
    is_charge = sheet.troops.charges and not sheet.has_fought and has_run_up
    return replace(order, charging=order.charging + (squad.id,) * is_charge)


@dataclass(frozen=True, kw_only=True)
class Engage(TurnCommand):
    """Walks a squad into contact with an enemy squad and draws it into a fight."""

    verb = "engage"

    target: TargetId

    def check(self, context: CommandContext) -> None:
        self._plan(context)

    def preview(self, context: CommandContext) -> Preview:
        squad, target, route = self._plan(context)
        order, odds = self._foresee(context, squad, target, route)
        lines = list(base.walk_lines(route))
        if squad.id in order.charging:
            shakes = not house_rules(context.state).no_morale
            lines.append(
                _("A charge: extra dice, and a beaten enemy tests Composure") if shakes else _("A charge: extra dice")
            )
        if odds:
            ours, theirs = (round(odds.losses[each.side], 2) for each in (squad, target))
            lines.append(
                _("Loses %(chance)s of the time", chance=percent(sum(odds.wins.values()) - odds.wins[squad.side]))
            )
            lines.append(_("Expected losses: %(ours)s of ours, %(theirs)s of theirs", ours=ours, theirs=theirs))
        return Preview(tuple(lines), route)

    def chance_to_win(self, context: CommandContext) -> float | None:
        squad, target, route = self._plan(context)
        _order, odds = self._foresee(context, squad, target, route)
        return odds.wins[squad.side] if odds else None

    def run(self, context: CommandContext) -> None:
        target = context.state.units[self.target]
        if squad := base.close_with(context, context.state.units[self.unit], target):
            base.show_self(context, squad)
            keep(context, order := _attacking(context.state, squad, target))
            context.tell(CHARGED if squad.id in order.charging else ENGAGED, unit=squad, target=target)
            base.end_turn(context, squad)

    def _plan(self, context: CommandContext) -> tuple[Unit, Unit, Route]:
        squad = base.require_squad(self.doer(context))
        target = base.require_squad(base.enemy_of(context, squad, self.target))
        base.require_unpinned(context, squad)
        base.require_free_men(context.state, squad)
        base.require_free_men(context.state, target)
        return squad, target, base.approach(context.state, squad, target)

    def _foresee(self, context: CommandContext, squad: Unit, target: Unit, route: Route) -> tuple[Order, Odds | None]:
        """The melee as it would stand, among the squads that the sender sees."""
        squad = replace(squad.at(route.end), spent_m=squad.spent_m + route.cost_m)
        order = _attacking(context.state, squad, target)
        seen = melees(pair for pair in clashes(context.state, order) if all(map(context.known.sees, pair)))
        others = [
            context.state.units[each] for group in seen if squad.id in group for each in group if each != squad.id
        ]
        return order, melee_odds(context.known, order, [squad, *others])


def roll_pools(context: CommandContext, pools: Sequence[Pool]) -> tuple[dict[str, int], list[Roll]]:
    """Each side's successes."""
    thrown = [(pool.side, *blows.roll(context)) for pool in pools for blows in pool.blows]
    scores = {pool.side: sum(hits for side, hits, _roll in thrown if side == pool.side) for pool in pools}
    return scores, [roll for _side, _hits, roll in thrown]


def score_line(scores: dict[str, int]) -> str:
    return "–".join(map(str, sorted(scores.values(), reverse=True)))


def names(units: Sequence[Unit]) -> Listing:
    return Listing(tuple(unit.mention for unit in units))


@dataclass(frozen=True, kw_only=True)
class Melee(Procedure):
    kind = "melee"

    squads: tuple[str, ...]

    def participants(self) -> tuple[str, ...]:
        return self.squads

    def run(self, context: CommandContext) -> None:
        rules, order = house_rules(context.state), order_of(context.state)
        clashing = {each for pair in clashes(context.state, order) for each in pair}
        squads = on_field(context.state, (each for each in self.squads if each in clashing))
        pools = pools_of(rules, order, squads)
        if len(pools) < 2:
            return
        scores, rolls = roll_pools(context, pools)
        for pool in pools:
            make_noise(context, "fight", pool.units[0])
        unblooded = (each for each in squads if not squad_of(each).has_fought)
        context.put(*(with_sheet(each, replace(squad_of(each), has_fought=True)) for each in unblooded))
        won = victory(rules, pools, scores)
        if won is None:
            context.tell(TIED, rolls=rolls, units=names(squads), score=score_line(scores))
            return
        winner, points = won
        losers = [squad for squad in squads if squad.side != winner.side]
        context.tell(WON, rolls=rolls, winners=names(winner.units), losers=names(losers), score=score_line(scores))
        for squad in squads:
            note_morale_cause(context, squad, "beaten" if squad in losers else "won")
        schedule(
            context, *(_aftermath(context, winner, pool, points[pool.side]) for pool in pools if pool is not winner)
        )


def _aftermath(context: CommandContext, winner: Pool, loser: Pool, points: int) -> "DealWounds":
    order = order_of(context.state)
    reached = within_reach(context.state, order, winner, loser)
    if any(each.id in order.charging for each in winner.units):
        for squad in reached:
            note_morale_cause(context, squad, "charged")
    return DealWounds(winner=winner.units[0].id, losers=tuple(each.id for each in reached), points=points)


@dataclass(frozen=True, kw_only=True)
class DealWounds(Procedure):
    """The procedure in which a melee's winner deals wounds.

    Apart from the melee, so that a ruling made while the winner is choosing does not throw its dice away.
    """

    kind = "deal-wounds"

    winner: str
    losers: tuple[str, ...]
    points: int

    def participants(self) -> tuple[str, ...]:
        return self.winner, *self.losers

    def run(self, context: CommandContext) -> None:
        order, winner = order_of(context.state), context.state.units.get(self.winner)
        losers = [(squad, men) for squad in on_field(context.state, self.losers) if (men := order.free_men(squad))]
        if winner is None or not losers:
            return
        for (squad, men), wounds in zip(losers, choose_wounds(context, winner, losers, self.points), strict=True):
            if len(wound_men(context, squad, men, wounds)) < len(men):
                note_morale_cause(context, squad, "bloodied")
