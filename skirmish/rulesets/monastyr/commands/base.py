"""What every action shares: whose turn it is, walking up to another unit, and ending the turn."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    Command,
    CommandContext,
    KnownState,
    Length,
    Phrase,
    Question,
    Ref,
    Refusal,
    Route,
    State,
    Unit,
    UnitId,
    Wording,
    _,
    give_turn,
    move_left_m,
    reveal,
    walk_route,
    way_into_contact,
)
from skirmish.rulesets.monastyr.contact import part_fighters
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import order_of, update_order
from skirmish.rulesets.monastyr.sheet import heroes_in, is_hero, on_field, squad_of

HELD = Wording("monastyr-held", _("%(unit)s holds its place"))

TargetId = Annotated[str, Ref(_("Target"))]


@dataclass(frozen=True, kw_only=True)
class TurnCommand(Command):
    for_players = True

    unit: UnitId

    def doer(self, context: CommandContext) -> Unit:
        unit, order = context.acting_unit(self.unit), order_of(context.state)
        # Only a hidden unit, which acts out of turn, can fail these.
        if order.has_had_turn(unit):
            raise Refusal("acted", _("%(unit)s has already acted this round.", unit=unit.mention))
        if order.stage != "turns":
            raise Refusal("round-ending", _("Wait for the next round."))
        return unit

    def hero(self, context: CommandContext) -> Unit:
        return require_hero(self.doer(context))


def require_hero(unit: Unit) -> Unit:
    if not is_hero(unit):
        raise Refusal("not-a-hero", _("%(unit)s is a squad, not a hero.", unit=unit.mention))
    return unit


def require_squad(unit: Unit) -> Unit:
    if is_hero(unit):
        raise Refusal("not-a-squad", _("%(unit)s is a hero, not a squad.", unit=unit.mention))
    return unit


def require_present(unit: Unit) -> Unit:
    if unit.fate:
        raise Refusal("gone", _("%(unit)s has left the battle.", unit=unit.mention))
    return unit


def is_waited_on(state: State, unit: Unit) -> bool:
    return any(unit.id in question.participants for question in state.all(Question).values())


def require_play(context: CommandContext) -> None:
    if context.state.turn.phase != "play":
        raise Refusal("not-in-play", _("The battle is not in play."))


def require_free_men(state: State, unit: Unit) -> None:
    """Refuses a squad whose men are all in duels.

    Men in a duel strike no blow for their squad, and take none of its wounds.
    """
    if not is_hero(unit) and not order_of(state).free_men(unit):
        raise Refusal("all-duelling", _("Every man of %(unit)s is in a duel.", unit=unit.mention))


def require_unpinned(context: CommandContext, squad: Unit) -> None:
    if squad.id in order_of(context.state).pinned:
        reason = _("%(unit)s began the round fighting, and may only stay or withdraw.", unit=squad.mention)
        raise Refusal("pinned", reason)


def enemy_of(context: CommandContext, unit: Unit, target_id: str) -> Unit:
    target = require_present(context.unit(target_id))
    if target.side == unit.side:
        raise Refusal("friend", _("%(unit)s is on the same side.", unit=target.mention))
    if not KnownState(context.state, unit.side).sees(target.id):
        raise Refusal("unseen", _("Nobody on that side can see %(unit)s.", unit=target.mention))
    return target


def friendly_squad(context: CommandContext, unit: Unit, target_id: str) -> Unit:
    squad = require_squad(require_present(context.unit(target_id)))
    if squad.side != unit.side:
        raise Refusal("enemy", _("%(unit)s is on another side.", unit=squad.mention))
    return squad


def approach(state: State, unit: Unit, target: Unit) -> Route:
    """The cheapest way into contact that the unit's side knows of. It has no steps if they already touch."""
    known = KnownState(state, unit.side)
    shut, left_m = known.shut, move_left_m(state, unit)
    if state.in_contact(unit, target, shut):
        return Route(unit.position)
    if unit.carrier:
        raise Refusal("carried", _("%(unit)s moves with the unit it has joined.", unit=unit.mention))
    route = way_into_contact(state, unit, target, left_m)
    if route is None:
        reason = _("Out of reach: there is no way into contact within %(left)s.", left=Length(left_m))
        raise Refusal("out-of-reach", reason)
    return route


def walk_lines(route: Route) -> tuple[Phrase, ...]:
    return (_("Moves %(length)s into contact", length=Length(route.cost_m)),) if route.steps else ()


def close_with(context: CommandContext, unit: Unit, target: Unit) -> Unit | None:
    """Walks into contact. A unit stopped on the way keeps its turn, and None is returned."""
    route = approach(context.state, unit, target)
    walked = walk_route(context, unit, route) if route.steps else route
    moved(context, unit := context.state.units[unit.id], walked)
    if context.state.in_contact(unit, target):
        return unit
    context.notice = context.notice or _("The way is shut.")
    return None


def allowance_m(state: State, unit: Unit) -> float:
    """How far a unit may move this round.

    A joined hero keeps his squad's pace, and it goes no further than he still can.
    """
    if is_hero(unit):
        return _pace_m(state, state.units.get(unit.carrier, unit))
    head_start_m = max((hero.spent_m - unit.spent_m for hero in heroes_in(state, unit)), default=0.0)
    return max(0.0, _pace_m(state, unit) - max(0.0, head_start_m))


def _pace_m(state: State, unit: Unit) -> float:
    is_fast = not is_hero(unit) and squad_of(unit).troops.is_fast
    usual_m = house_rules(state).fast_move_m if is_fast else state.battle.move_limit_m
    return unit.move_limit_m or state.battle.round_limit_m or usual_m


def moved(context: CommandContext, unit: Unit, route: Route) -> None:
    """Notes that a unit has moved.

    The first thing a squad does takes its side's slot. The turn's number stays, so the move can be taken back.
    """
    context.put(*(replace(hero, spent_m=hero.spent_m + route.cost_m) for hero in heroes_in(context.state, unit)))
    if unit.id in context.state.turn.acting:
        if len(context.state.turn.acting) > 1:
            context.put(replace(context.state.turn, acting=(unit.id,)))
        update_order(context, chosen=unit.id)
    part_fighters(context)


def end_turn(context: CommandContext, unit: Unit) -> None:
    update_order(context, acted=(*order_of(context.state).acted, unit.id))
    if unit.id in context.state.turn.acting:
        give_turn(context)


def show_self(context: CommandContext, unit: Unit) -> None:
    """Reveals an attacker. Attacking gives away a hidden unit, and all who share its cell."""
    for each in filter(None, (unit.carrier, unit.id)):
        reveal(context, context.state.units[each])


@dataclass(frozen=True, kw_only=True)
class HoldAll(Command):
    """Ends the turn of all the squads that may act.

    Every squad that the sender could pick for the present slot waits, or stays in its fight.
    """

    verb = "hold-all"
    for_players = True

    def check(self, context: CommandContext) -> None:
        if len(self._squads(context)) < 2:
            raise Refusal("no-slot", _("It is not your side's turn to pick among its squads."))

    def run(self, context: CommandContext) -> None:
        for squad in self._squads(context):
            context.tell(HELD, unit=squad)
            end_turn(context, squad)

    def _squads(self, context: CommandContext) -> list[Unit]:
        context.require_fresh(context.state.turn)
        units = on_field(context.state, context.state.turn.acting)
        return [context.acting_unit(unit.id) for unit in units if context.actor.runs(unit)]


@dataclass(frozen=True, kw_only=True)
class StayEngaged(HoldAll):
    """Ends the turn of the squads that may act and are in a fight. The side's other squads keep theirs."""

    verb = "stay-engaged"

    def check(self, context: CommandContext) -> None:
        if not self._squads(context):
            raise Refusal("none-engaged", _("None of the squads that you may pick now is in a fight."))

    def _squads(self, context: CommandContext) -> list[Unit]:
        engaged = order_of(context.state).engaged
        return [squad for squad in super()._squads(context) if squad.id in engaged]
