"""Attacking, aiming and fast-drawing on an ordinary turn."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from skirmish.rules.command import Command, Preview, UnitId
from skirmish.rules.events import Modifier
from skirmish.rules.forces import Unit
from skirmish.rules.gurps import attacks
from skirmish.rules.gurps.agenda import note, order_of
from skirmish.rules.gurps.commands.fields import TargetId, WeaponLabel
from skirmish.rules.gurps.deeds import FastDrawRoll, fast_draw_odds, take_aim
from skirmish.rules.gurps.dice import signed
from skirmish.rules.gurps.fighter import fighter_of
from skirmish.rules.gurps.manoeuvres import ATTACKS, MANOEUVRES
from skirmish.rules.gurps.rolling import awaited
from skirmish.rules.gurps.strike import Strike, odds
from skirmish.rules.gurps.turn import fits, free_fighter
from skirmish.rules.gurps.weapons import Weapon
from skirmish.rules.inputs import Choice, Text, Whole
from skirmish.rules.marching import reveal
from skirmish.rules.refusals import NotYours, Refusal
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.words import _


def likely_attack(state: State, unit: Unit) -> str:
    """The attack he has chosen or, failing that, the one that suits how far he has moved."""
    chosen = fighter_of(unit).manoeuvre
    return chosen if chosen in ATTACKS else "attack" if fits(state, unit, "attack") else "move-and-attack"


def require_unengaged(state: State, target: Unit) -> None:
    if target.id in awaited(state):
        raise Refusal("waiting", _("%(unit)s is waiting for an answer.", unit=target.mention))


@dataclass(frozen=True, kw_only=True)
class Attack(Command):
    """With no weapon or manoeuvre named, it takes the first that will do."""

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

    def check(self, table: Table) -> None:
        self.plan(table)

    def preview(self, table: Table) -> Preview:
        strike = self.plan(table)
        return Preview(odds(table, table.unit(self.unit), table.unit(self.target), strike.weapon, strike.score))

    def run(self, table: Table) -> None:
        strike, unit = self.plan(table), table.unit(self.unit)
        if unit.id not in table.state.turn.acting:
            # An attack from hiding is his turn for this second.
            order = order_of(table.state)
            note(table, opened=(*order.opened, unit.id), acted=(*order.acted, unit.id))
        reveal(table, unit)
        table.start(strike)

    def plan(self, table: Table) -> Strike:
        state = table.state
        manoeuvre = self.manoeuvre or likely_attack(state, table.own_unit(self.unit))
        unit = free_fighter(table, self.unit, manoeuvre)
        target = attacks.target_of(table, unit, self.target)
        require_unengaged(state, target)
        if (self.modifier or 0) > 0 and not table.actor.is_gm:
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

    def check(self, table: Table) -> None:
        self._plan(table)

    def preview(self, table: Table) -> Preview:
        unit, target, weapon = self._plan(table)
        bonus = attacks.aim_bonus(weapon, fighter_of(unit).seconds_aimed(target, weapon) + 1)
        return Preview((_("%(bonus)s to the next shot with %(weapon)s", bonus=signed(bonus), weapon=weapon.name),))

    def run(self, table: Table) -> None:
        take_aim(table, *self._plan(table))

    def _plan(self, table: Table) -> tuple[Unit, Unit, Weapon]:
        unit = free_fighter(table, self.unit, "aim")
        target = attacks.target_of(table, unit, self.target)
        weapon = attacks.pick_weapon(unit, self.weapon, attacks.require_aimable)
        attacks.require_sight(table.state, unit, target)
        return unit, target, weapon


@dataclass(frozen=True, kw_only=True)
class FastDraw(Command):
    verb = "fast-draw"
    for_players = True

    unit: UnitId
    weapon: WeaponLabel = ""

    def check(self, table: Table) -> None:
        self._weapon(table)

    def preview(self, table: Table) -> Preview:
        weapon = self._weapon(table)
        return Preview((fast_draw_odds(table.state, table.unit(self.unit), weapon),))

    def run(self, table: Table) -> None:
        table.start(FastDrawRoll(unit=self.unit, weapon=self._weapon(table)))

    def _weapon(self, table: Table) -> Weapon:
        """A failure makes the turn a Ready, so he must not have moved further than a Ready allows."""
        unit = free_fighter(table, self.unit, "ready")
        return attacks.pick_weapon(unit, self.weapon, partial(attacks.require_fast_drawable, unit))


COMMANDS = (Attack, TakeAim, FastDraw)
