"""Heroes joining and leaving squads, and the player who has the last word on a squad."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from skirmish.api import (
    GM,
    Choice,
    Command,
    CommandContext,
    NotYours,
    Preview,
    Refusal,
    Route,
    Unit,
    UnitId,
    Wording,
    _,
    move_left_m,
    places_taken,
    plan_route,
    reach,
    walk_route,
)
from skirmish.rulesets.monastyr.commands import base
from skirmish.rulesets.monastyr.commands.base import TargetId
from skirmish.rulesets.monastyr.commands.deployment import deploys
from skirmish.rulesets.monastyr.sheet import squad_of, with_sheet

JOINED = Wording("monastyr-joined", _("%(unit)s joins %(squad)s"))
LEFT = Wording("monastyr-left", _("%(unit)s leaves %(squad)s"))
LAST_WORD = Wording("monastyr-last-word", _("%(name)s has the last word on %(unit)s"))
RESERVED = Wording("monastyr-reserved", _("%(name)s alone runs %(unit)s"))
UNCOMMANDED = Wording("monastyr-uncommanded", _("%(unit)s is run by its whole side"))

# Far enough to step out of any squad before the battle, when nobody has an allowance.
DEPLOYING_M = 10.0


def _is_deploying(context: CommandContext, hero: Unit) -> bool:
    if context.state.turn.phase != "deployment":
        return False
    if not (context.actor.is_gm or deploys(context.state, context.actor.side, hero)):
        raise Refusal("not-deploying", _("You cannot place %(unit)s now.", unit=hero.mention))
    return True


@dataclass(frozen=True, kw_only=True)
class Join(Command):
    """Walks a hero up to a squad and into it. It is movement, so he still has his action."""

    verb = "join"
    for_players = True

    unit: UnitId
    target: TargetId

    def check(self, context: CommandContext) -> None:
        self.preview(context)

    def preview(self, context: CommandContext) -> Preview:
        hero = base.require_hero(base.require_present(context.own_unit(self.unit)))
        squad = base.friendly_squad(context, hero, self.target)
        if hero.carrier:
            raise Refusal("joined", _("%(unit)s must leave his squad first.", unit=hero.mention))
        if hero.hidden != squad.hidden:
            raise Refusal("hidden", _("One of them is hidden and the other is not."))
        if _is_deploying(context, hero):
            return Preview()
        if context.state.explores(hero):
            if not (context.state.explores(squad) and context.state.in_contact(context.moving_unit(hero.id), squad)):
                raise Refusal("out-of-reach", _("While exploring, a hero joins only a squad that is beside him."))
            return Preview()
        route = base.approach(context.state, context.acting_unit(hero.id), squad)
        return Preview(base.walk_lines(route), route)

    def run(self, context: CommandContext) -> None:
        state = context.state
        hero, squad = state.units[self.unit], state.units[self.target]
        if state.turn.phase == "play" and not state.explores(hero):
            arrived = base.close_with(context, hero, squad)
            if arrived is None:
                return
            hero = replace(arrived, spent_m=arrived.spent_m + context.state.distance(arrived, squad))
        context.put(replace(hero, carrier=squad.id).at(squad.position))
        context.tell(JOINED, unit=hero, squad=squad)


@dataclass(frozen=True, kw_only=True)
class Leave(Command):
    """Steps a hero out of his squad, on his turn or on the squad's."""

    verb = "leave"
    for_players = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        self._step(context)

    def run(self, context: CommandContext) -> None:
        route, hero = self._step(context), context.state.units[self.unit]
        squad = context.state.units[hero.carrier]
        if context.state.turn.phase != "deployment":
            route = walk_route(context, hero, route)
        elif route.end in places_taken(context.state, hero, context.known.units):
            route = Route(context.state.free_near(route.end, hero.size) or route.start)
        if route.end != squad.position:
            context.put(replace(context.state.units[hero.id], carrier="").at(route.end))
            context.tell(LEFT, unit=hero, squad=squad)

    def _step(self, context: CommandContext) -> Route:
        state, hero = context.state, context.own_unit(self.unit)
        if not hero.carrier:
            raise Refusal("not-joined", _("%(unit)s is in no squad.", unit=hero.mention))
        left_m = DEPLOYING_M
        if not (_is_deploying(context, hero) or state.explores(hero)):
            context.acting_unit(hero.carrier if hero.carrier in state.turn.acting else hero.id)
            left_m = move_left_m(state, hero)
        spots = [(cost_m, spot) for spot, cost_m in reach(state, hero, left_m).items() if spot != hero.position]
        if not spots:
            raise Refusal("no-room", _("%(unit)s has no movement left, or nowhere to step.", unit=hero.mention))
        return plan_route(state, hero, [min(spots)[1]], left_m)


Claim = Literal["command", "reserve", "release"]
CLAIMS = {"command": _("Take the last word"), "reserve": _("Reserve it for myself"), "release": _("Give up command")}


def commanders_seat(squad: Unit) -> str:
    """The seat that commands a squad. A seat that the GM tied the squad to commands it too."""
    return squad.seat or squad_of(squad).commander


@dataclass(frozen=True, kw_only=True)
class ClaimSquad(Command):
    """A player becomes a squad's commander, shuts his teammates out of it, or steps down. The GM can depose him."""

    verb = "claim"
    for_players = True

    unit: UnitId
    claim: Annotated[Claim, Choice(_("Claim"), CLAIMS)]

    def check(self, context: CommandContext) -> None:
        squad, actor = base.require_squad(context.own_unit(self.unit)), context.actor
        if self.claim != "release" and not actor.seat:
            raise Refusal("no-seat", _("Only a seated player can command a squad."))
        # A change to the squad would start its question afresh, and with it the dice.
        if base.is_waited_on(context.state, squad):
            raise Refusal("waiting", _("%(unit)s is waiting for an answer.", unit=squad.mention))
        if commanders_seat(squad) in actor.teammates and not actor.is_gm:
            raise NotYours("not-yours", _("Another player has the last word on %(unit)s.", unit=squad.mention))

    def run(self, context: CommandContext) -> None:
        squad, actor = context.state.units[self.unit], context.actor
        seat, name = ("", "") if self.claim == "release" else (actor.seat, actor.name)
        sheet = replace(squad_of(squad), commander=seat, commander_name=name)
        context.put(replace(with_sheet(squad, sheet), seat=seat if self.claim == "reserve" else ""))
        wording = {"command": LAST_WORD, "reserve": RESERVED, "release": UNCOMMANDED}[self.claim]
        context.tell(wording, to=(GM, squad.side), unit=squad, name=name)
