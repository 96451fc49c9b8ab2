"""Choosing a manoeuvre, turning, readying, and the turns within a turn: a Wait's and Altered Time Rate's."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    TOLERANCE_M,
    YARD_M,
    Choice,
    Command,
    CommandContext,
    Length,
    Preview,
    Refusal,
    Unit,
    UnitId,
    Wording,
    _,
    give_turn,
    move_left_m,
    readers,
)
from skirmish.rulesets.gurps.combat.attacks import pick_weapon, require_unready
from skirmish.rulesets.gurps.combat.handling import do_in_words, ready_weapon
from skirmish.rulesets.gurps.commands.fields import WeaponLabel, Words
from skirmish.rulesets.gurps.facing import FACINGS, sides_turned
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import MANOEUVRES, TURN_MANOEUVRES
from skirmish.rulesets.gurps.order import order_of, update_order
from skirmish.rulesets.gurps.rolls import awaited
from skirmish.rulesets.gurps.sheet import fighter_of, update_fighter
from skirmish.rulesets.gurps.turn import allowance_at, close_manoeuvre, free_fighter, require_able, restore_movement

CHOSE = Wording("gurps-chose", _("%(unit)s chooses %(manoeuvre)s"))
TRIGGER = Wording("gurps-trigger", _("%(unit)s is waiting for this: %(words)s"))
LAY_DOWN = Wording("gurps-lay-down", _("%(unit)s lies down"))
STOOD_UP = Wording("gurps-stood-up", _("%(unit)s stands up"))
TURNED = Wording("gurps-turned", _("%(unit)s turns to face %(facing)s"))
INTERRUPTED = Wording("gurps-interrupted", _("%(unit)s was waiting for this, and interrupts"))
AGAIN = Wording("gurps-again", _("%(unit)s is fast enough for another manoeuvre"))

EFFECTS = {
    "all-out-attack": _("+4 in melee or +1 to shoot, and no defence until the next turn"),
    "move-and-attack": _("A poor attack, and no parry until the next turn"),
    "wait": _("Name the trigger in words. The GM says when it comes."),
    "change-posture": _("Lie down, or stand up"),
}


@dataclass(frozen=True, kw_only=True)
class ChooseManoeuvre(Command):
    """Chooses the turn's manoeuvre.

    Sets the allowance. A Wait, a change of posture or something told in words is done there and then.
    """

    verb = "manoeuvre"
    for_players = True

    unit: UnitId
    manoeuvre: Annotated[str, Choice(_("Manoeuvre"), TURN_MANOEUVRES)]
    words: Words = ""

    def check(self, context: CommandContext) -> None:
        free_fighter(context, self.unit, self.manoeuvre)
        if self.manoeuvre in ("wait", "other") and not self.words:
            reason = EFFECTS["wait"] if self.manoeuvre == "wait" else _("Say in words what is done.")
            raise Refusal("no-words", reason, "words")

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        chosen = MANOEUVRES[self.manoeuvre]
        allowance = Length(allowance_at(context.state, context.unit(self.unit), chosen.pace))
        effect = _("+2 to that defence until the next turn") if chosen.guards else EFFECTS.get(self.manoeuvre)
        return Preview((_("May move %(length)s", length=allowance), *([effect] if effect else [])))

    def run(self, context: CommandContext) -> None:
        unit = update_fighter(context, context.unit(self.unit), manoeuvre=self.manoeuvre)
        if self.manoeuvre == "other":
            do_in_words(context, unit, "other", self.words)
        elif self.manoeuvre == "change-posture":
            unit = update_fighter(context, unit, done=True, lying=not fighter_of(unit).lying)
            context.tell(LAY_DOWN if fighter_of(unit).lying else STOOD_UP, unit=unit)
        else:
            context.tell(CHOSE, unit=unit, manoeuvre=MANOEUVRES[self.manoeuvre].label)
        if self.manoeuvre == "wait":
            update_fighter(context, unit, done=True, trigger=self.words)
            context.tell(TRIGGER, to=readers(context.state, unit), unit=unit, words=self.words)


@dataclass(frozen=True, kw_only=True)
class Ready(Command):
    """Draws, picks up or reloads a weapon or, with none named, handles something told in words."""

    verb = "ready"
    for_players = True

    unit: UnitId
    weapon: WeaponLabel = ""
    words: Words = ""

    def check(self, context: CommandContext) -> None:
        unit = free_fighter(context, self.unit, "ready")
        if self.weapon:
            pick_weapon(unit, self.weapon, require_unready)
        elif not self.words:
            raise Refusal("no-words", _("Say in words what is done, such as “pulls the lever”."), "words")

    def run(self, context: CommandContext) -> None:
        unit = context.unit(self.unit)
        if self.weapon:
            ready_weapon(context, unit, pick_weapon(unit, self.weapon, require_unready))
        else:
            do_in_words(context, unit, "ready", self.words)


@dataclass(frozen=True, kw_only=True)
class Face(Command):
    """Turns a fighter. On the fighter's turn or before the start. The GM may turn anyone at any time, for nothing."""

    verb = "face"
    for_players = True

    unit: UnitId
    facing: Annotated[int, Choice(_("Facing"), FACINGS)]

    def check(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        if not context.actor.is_gm and context.state.turn.phase != "deployment":
            require_able(unit if context.state.explores(unit) else context.acting_unit(self.unit))
        if self._cost_m(context, unit) > move_left_m(context.state, unit) + TOLERANCE_M:
            raise Refusal("too-far", _("%(unit)s has too little movement left to turn so far.", unit=unit.mention))

    def run(self, context: CommandContext) -> None:
        unit = context.unit(self.unit)
        context.put(replace(unit, spent_m=unit.spent_m + self._cost_m(context, unit)))
        update_fighter(context, unit, facing=self.facing)
        if context.state.turn.phase == "play":
            context.tell(TURNED, unit=unit, facing=FACINGS[self.facing])

    def _cost_m(self, context: CommandContext, unit: Unit) -> float:
        if unit.id not in context.state.turn.acting:
            return 0.0
        return sides_turned(fighter_of(unit).facing, self.facing) * house_rules(context.state).turning_cost * YARD_M


@dataclass(frozen=True, kw_only=True)
class NextManoeuvre(Command):
    verb = "next-manoeuvre"
    for_players = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        unit = context.acting_unit(self.unit)
        require_able(unit)
        if not fighter_of(unit).extra:
            raise Refusal("no-more", _("%(unit)s has no further manoeuvre this turn.", unit=unit.mention))

    def run(self, context: CommandContext) -> None:
        unit = close_manoeuvre(context, context.unit(self.unit))
        fighter = fighter_of(unit)
        earlier = (*fighter.earlier, fighter.manoeuvre)
        update_fighter(context, unit, earlier=earlier, manoeuvre="", done=False, extra=fighter.extra - 1)
        restore_movement(context, unit)
        if unit.id in context.state.turn.acting:
            give_turn(context, unit.id)
        context.tell(AGAIN, unit=unit)


@dataclass(frozen=True, kw_only=True)
class Interrupt(Command):
    """The GM says that a Wait's trigger has come. When the waiter ends his turn, the interrupted one resumes."""

    verb = "interrupt"

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        state, unit = context.state, context.own_unit(self.unit)
        order = order_of(state)
        require_able(unit)
        if not fighter_of(unit).trigger or unit.hidden or unit.fate:
            raise Refusal("not-waiting", _("%(unit)s is not waiting for anything.", unit=unit.mention))
        if state.turn.phase != "play" or order.current in ("", unit.id) or order.interrupter:
            raise Refusal("nobody-acting", _("There is nobody to interrupt just now."))
        if awaited(state):
            raise Refusal("waiting", _("Settle the open question first, or call it off."))

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        return Preview((_("“%(words)s”", words=fighter_of(context.unit(self.unit)).trigger),))

    def run(self, context: CommandContext) -> None:
        unit = update_fighter(context, context.unit(self.unit), manoeuvre="", done=False, trigger="", extra=0)
        restore_movement(context, unit)
        update_order(context, interrupter=unit.id)
        context.tell(INTERRUPTED, unit=unit)


COMMANDS = (ChooseManoeuvre, Ready, Face, NextManoeuvre, Interrupt)
