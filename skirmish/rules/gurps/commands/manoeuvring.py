"""Choosing a manoeuvre, turning, readying, and the turns within a turn: a Wait's and Altered Time Rate's."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.paths import TOLERANCE_M
from skirmish.rules.command import Command, Preview, UnitId
from skirmish.rules.events import Wording
from skirmish.rules.forces import Unit
from skirmish.rules.gurps.agenda import note, order_of
from skirmish.rules.gurps.attacks import pick_weapon, require_unready
from skirmish.rules.gurps.bearings import FACINGS, sides_turned
from skirmish.rules.gurps.commands.fields import WeaponLabel, Words
from skirmish.rules.gurps.deeds import do_in_words, ready_weapon
from skirmish.rules.gurps.fighter import change, fighter_of
from skirmish.rules.gurps.house_rules import house_rules
from skirmish.rules.gurps.manoeuvres import MANOEUVRES, TURN_MANOEUVRES
from skirmish.rules.gurps.rolling import awaited
from skirmish.rules.gurps.turn import allowance_at, close_manoeuvre, free_fighter, require_able, restore_movement
from skirmish.rules.inputs import Choice
from skirmish.rules.movement import move_left_m
from skirmish.rules.refusals import Refusal
from skirmish.rules.ruleset import YARD_M
from skirmish.rules.table import Table
from skirmish.rules.turns import give_turn
from skirmish.rules.witness import readers
from skirmish.rules.words import Length, _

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
    """Sets the allowance. A Wait, a change of posture or something told in words is done there and then."""

    verb = "manoeuvre"
    for_players = True

    unit: UnitId
    manoeuvre: Annotated[str, Choice(_("Manoeuvre"), TURN_MANOEUVRES)]
    words: Words = ""

    def check(self, table: Table) -> None:
        free_fighter(table, self.unit, self.manoeuvre)
        if self.manoeuvre in ("wait", "other") and not self.words:
            reason = EFFECTS["wait"] if self.manoeuvre == "wait" else _("Say in words what is done.")
            raise Refusal("no-words", reason, "words")

    def preview(self, table: Table) -> Preview:
        self.check(table)
        chosen = MANOEUVRES[self.manoeuvre]
        allowance = Length(allowance_at(table.state, table.unit(self.unit), chosen.pace))
        effect = _("+2 to that defence until the next turn") if chosen.guards else EFFECTS.get(self.manoeuvre)
        return Preview((_("May move %(length)s", length=allowance), *([effect] if effect else [])))

    def run(self, table: Table) -> None:
        unit = change(table, table.unit(self.unit), manoeuvre=self.manoeuvre)
        if self.manoeuvre == "other":
            do_in_words(table, unit, "other", self.words)
        elif self.manoeuvre == "change-posture":
            unit = change(table, unit, done=True, lying=not fighter_of(unit).lying)
            table.tell(LAY_DOWN if fighter_of(unit).lying else STOOD_UP, unit=unit)
        else:
            table.tell(CHOSE, unit=unit, manoeuvre=MANOEUVRES[self.manoeuvre].label)
        if self.manoeuvre == "wait":
            change(table, unit, done=True, trigger=self.words)
            table.tell(TRIGGER, to=readers(table.state, unit), unit=unit, words=self.words)


@dataclass(frozen=True, kw_only=True)
class Ready(Command):
    """Draws, picks up or reloads a weapon or, with none named, handles something told in words."""

    verb = "ready"
    for_players = True

    unit: UnitId
    weapon: WeaponLabel = ""
    words: Words = ""

    def check(self, table: Table) -> None:
        unit = free_fighter(table, self.unit, "ready")
        if self.weapon:
            pick_weapon(unit, self.weapon, require_unready)
        elif not self.words:
            raise Refusal("no-words", _("Say in words what is done, such as “pulls the lever”."), "words")

    def run(self, table: Table) -> None:
        unit = table.unit(self.unit)
        if self.weapon:
            ready_weapon(table, unit, pick_weapon(unit, self.weapon, require_unready))
        else:
            do_in_words(table, unit, "ready", self.words)


@dataclass(frozen=True, kw_only=True)
class Face(Command):
    """On the fighter's turn or before the start. The GM may turn anyone at any time, for nothing."""

    verb = "face"
    for_players = True

    unit: UnitId
    facing: Annotated[int, Choice(_("Facing"), FACINGS)]

    def check(self, table: Table) -> None:
        unit = table.own_unit(self.unit)
        if not table.actor.is_gm and table.state.turn.phase != "deployment":
            require_able(table.acting_unit(self.unit))
        if self._cost_m(table, unit) > move_left_m(table.state, unit) + TOLERANCE_M:
            raise Refusal("too-far", _("%(unit)s has too little movement left to turn so far.", unit=unit.mention))

    def run(self, table: Table) -> None:
        unit = table.unit(self.unit)
        table.put(replace(unit, spent_m=unit.spent_m + self._cost_m(table, unit)))
        change(table, unit, facing=self.facing)
        if table.state.turn.phase == "play":
            table.tell(TURNED, unit=unit, facing=FACINGS[self.facing])

    def _cost_m(self, table: Table, unit: Unit) -> float:
        if unit.id not in table.state.turn.acting:
            return 0.0
        return sides_turned(fighter_of(unit).facing, self.facing) * house_rules(table.state).turning_cost * YARD_M


@dataclass(frozen=True, kw_only=True)
class NextManoeuvre(Command):
    verb = "next-manoeuvre"
    for_players = True

    unit: UnitId

    def check(self, table: Table) -> None:
        unit = table.acting_unit(self.unit)
        require_able(unit)
        if not fighter_of(unit).extra:
            raise Refusal("no-more", _("%(unit)s has no further manoeuvre this turn.", unit=unit.mention))

    def run(self, table: Table) -> None:
        unit = close_manoeuvre(table, table.unit(self.unit))
        fighter = fighter_of(unit)
        earlier = (*fighter.earlier, fighter.manoeuvre)
        change(table, unit, earlier=earlier, manoeuvre="", done=False, extra=fighter.extra - 1)
        restore_movement(table, unit)
        if unit.id in table.state.turn.acting:
            give_turn(table, unit.id)
        table.tell(AGAIN, unit=unit)


@dataclass(frozen=True, kw_only=True)
class Interrupt(Command):
    """The GM says that a Wait's trigger has come. When the waiter ends his turn, the interrupted one resumes."""

    verb = "interrupt"

    unit: UnitId

    def check(self, table: Table) -> None:
        state, unit = table.state, table.own_unit(self.unit)
        order = order_of(state)
        require_able(unit)
        if not fighter_of(unit).trigger or unit.hidden or unit.fate:
            raise Refusal("not-waiting", _("%(unit)s is not waiting for anything.", unit=unit.mention))
        if state.turn.phase != "play" or order.current in ("", unit.id) or order.interrupter:
            raise Refusal("nobody-acting", _("There is nobody to interrupt just now."))
        if awaited(state):
            raise Refusal("waiting", _("Settle the open question first, or call it off."))

    def preview(self, table: Table) -> Preview:
        self.check(table)
        return Preview((_("“%(words)s”", words=fighter_of(table.unit(self.unit)).trigger),))

    def run(self, table: Table) -> None:
        unit = change(table, table.unit(self.unit), manoeuvre="", done=False, trigger="", extra=0)
        restore_movement(table, unit)
        note(table, interrupter=unit.id)
        table.tell(INTERRUPTED, unit=unit)


COMMANDS = (ChooseManoeuvre, Ready, Face, NextManoeuvre, Interrupt)
