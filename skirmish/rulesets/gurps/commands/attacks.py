"""Attacking, aiming and fast-drawing on an ordinary turn."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from skirmish.api import (
    Choice,
    Command,
    CommandContext,
    Modifier,
    NotYours,
    Preview,
    Refusal,
    State,
    Text,
    Unit,
    UnitId,
    Whole,
    _,
    reveal,
)
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.combat import attacks
from skirmish.rulesets.gurps.combat.handling import FastDrawRoll, fast_draw_odds, take_aim
from skirmish.rulesets.gurps.combat.strike import Strike, odds
from skirmish.rulesets.gurps.commands.fields import TargetId, WeaponLabel
from skirmish.rulesets.gurps.dice import signed
from skirmish.rulesets.gurps.manoeuvres import ATTACKS, MANOEUVRES
from skirmish.rulesets.gurps.order import order_of, update_order
from skirmish.rulesets.gurps.rolls import awaited
from skirmish.rulesets.gurps.sheet import fighter_of
from skirmish.rulesets.gurps.turn import fits, free_fighter


def likely_attack(state: State, unit: Unit) -> str:
    """The attack he has chosen or, failing that, the one that suits how far he has moved."""
    chosen = fighter_of(unit).manoeuvre
    return chosen if chosen in ATTACKS else "attack" if fits(state, unit, "attack") else "move-and-attack"


def require_unengaged(state: State, target: Unit) -> None:
    if target.id in awaited(state):
        raise Refusal("waiting", _("%(unit)s is waiting for an answer.", unit=target.mention))


@dataclass(frozen=True, kw_only=True)
class Attack(Command):
    """An attack on an ordinary turn. With no weapon or manoeuvre named, it takes the first that will do."""

    verb = "attack"
    for_players = True

    unit: UnitId
    target: TargetId
    weapon: WeaponLabel = ""
    manoeuvre: Annotated[
        str | None, Choice(_("Manoeuvre"), {each: MANOEUVRES[each].label for each in ATTACKS}, optional=True)
    ] = None
    modifier: Annotated[int | None, Whole(_("Modifier"), -30, 30, optional=True)] = None
    reason: Annotated[str, Text(_("Reason for it"), optional=True)] = ""

    def check(self, context: CommandContext) -> None:
        self.plan(context)

    def preview(self, context: CommandContext) -> Preview:
        strike = self.plan(context)
        return Preview(odds(context, context.unit(self.unit), context.unit(self.target), strike.weapon, strike.score))

    def run(self, context: CommandContext) -> None:
        strike, unit = self.plan(context), context.unit(self.unit)
        if unit.id not in context.state.turn.acting:
            # An attack from hiding is his turn for this second.
            order = order_of(context.state)
            update_order(context, opened=(*order.opened, unit.id), acted=(*order.acted, unit.id))
        reveal(context, unit)
        context.start(strike)

    def plan(self, context: CommandContext) -> Strike:
        state = context.state
        manoeuvre = self.manoeuvre or likely_attack(state, context.own_unit(self.unit))
        unit = free_fighter(context, self.unit, manoeuvre)
        target = attacks.target_of(context, unit, self.target)
        require_unengaged(state, target)
        if (self.modifier or 0) > 0 and not context.actor.is_gm:
            raise NotYours("gm-only", _("You may take a penalty, but only the GM can give a bonus."), "modifier")

        def require_usable(weapon: Weapon) -> None:
            attacks.require_ready(weapon)
            attacks.require_reach(state, unit, target, weapon)

        weapon = attacks.pick_weapon(unit, self.weapon, require_usable)
        score = attacks.attack_score(state, unit, target, weapon, manoeuvre)
        if self.modifier:
            score = score.plus([Modifier(self.reason or _("modifier"), self.modifier)])
        return Strike(unit=unit.id, target=target.id, weapon=weapon, manoeuvre=manoeuvre, score=score)


@dataclass(frozen=True, kw_only=True)
class TakeAim(Command):
    verb = "aim"
    for_players = True

    unit: UnitId
    target: TargetId
    weapon: WeaponLabel = ""

    def check(self, context: CommandContext) -> None:
        self._plan(context)

    def preview(self, context: CommandContext) -> Preview:
        unit, target, weapon = self._plan(context)
        bonus = attacks.aim_bonus(weapon, fighter_of(unit).seconds_aimed(target, weapon) + 1)
        return Preview((_("%(bonus)s to the next shot with %(weapon)s", bonus=signed(bonus), weapon=weapon.name),))

    def run(self, context: CommandContext) -> None:
        take_aim(context, *self._plan(context))

    def _plan(self, context: CommandContext) -> tuple[Unit, Unit, Weapon]:
        unit = free_fighter(context, self.unit, "aim")
        target = attacks.target_of(context, unit, self.target)
        weapon = attacks.pick_weapon(unit, self.weapon, attacks.require_aimable)
        attacks.require_sight(context.state, unit, target)
        return unit, target, weapon


@dataclass(frozen=True, kw_only=True)
class FastDraw(Command):
    verb = "fast-draw"
    for_players = True

    unit: UnitId
    weapon: WeaponLabel = ""

    def check(self, context: CommandContext) -> None:
        self._weapon(context)

    def preview(self, context: CommandContext) -> Preview:
        weapon = self._weapon(context)
        return Preview((fast_draw_odds(context.state, context.unit(self.unit), weapon),))

    def run(self, context: CommandContext) -> None:
        context.start(FastDrawRoll(unit=self.unit, weapon=self._weapon(context)))

    def _weapon(self, context: CommandContext) -> Weapon:
        """A failure makes the turn a Ready, so he must not have moved further than a Ready allows."""
        unit = free_fighter(context, self.unit, "ready")
        return attacks.pick_weapon(unit, self.weapon, partial(attacks.require_fast_drawable, unit))


COMMANDS = (Attack, TakeAim, FastDraw)
