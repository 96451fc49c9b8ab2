"""Freeform's own commands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

from skirmish.rules.command import KEEP, Command, Keep, UnitId
from skirmish.rules.dice_notation import Dice, DiceField, read_notation
from skirmish.rules.events import Modifier, Roll, Throw, Wording
from skirmish.rules.forces import Unit
from skirmish.rules.freeform.order import follow_order, keep, order_of, take_place
from skirmish.rules.freeform.sheet import HouseRules, Sheet, house_rules, initiative_of, rank_of, sheet_of, with_sheet
from skirmish.rules.inputs import Number, Ref, Text, Whole
from skirmish.rules.memory import Question
from skirmish.rules.procedure import Procedure
from skirmish.rules.record import to_json
from skirmish.rules.recruiting import Recruit
from skirmish.rules.refusals import Malformed, NotYours, Refusal
from skirmish.rules.table import ONLY_GM, Table
from skirmish.rules.turns import in_the_order
from skirmish.rules.witness import readers
from skirmish.rules.words import _, ngettext

HP_CHANGED = Wording(
    "freeform-hp",
    ngettext("%(unit)s goes from %(old)s to %(new)s hit point", "%(unit)s goes from %(old)s to %(new)s hit points", 0),
)
CONDITIONS = Wording("freeform-conditions", _("%(unit)s: %(conditions)s"))
INITIATIVE = Wording("freeform-initiative", _("%(unit)s has initiative %(initiative)s"))
INITIATIVE_CHANGED = Wording("freeform-initiative-changed", _("%(unit)s goes from initiative %(old)s to %(new)s"))
INITIATIVE_CLEARED = Wording("freeform-initiative-cleared", _("Ruling: the GM clears the initiative of %(unit)s"))
BONUS_CHANGED = Wording("freeform-bonus", _("%(unit)s goes from an initiative bonus of %(old)s to %(new)s"))
MAX_HP_CHANGED = Wording("freeform-max-hp", _("%(unit)s goes from full hit points of %(old)s to %(new)s"))
DELAYED = Wording("freeform-delayed", _("%(unit)s delays the turn"))
ROLLED = Wording("freeform-rolled", _("%(unit)s rolls for initiative"))
REORDERED = Wording("freeform-reordered", _("Ruling: the GM moves %(unit)s in the order"))
DICE_CHANGED = Wording("freeform-dice", _("Initiative is now rolled on %(dice)s"))

MOST_HP = 100_000
MOST_INITIATIVE = 1000
MAX_HP = Whole(_("Full hit points"), 1, MOST_HP)
INITIATIVE_SCORE = Number(_("Initiative"), -MOST_INITIATIVE, MOST_INITIATIVE, optional=True)
BONUS = Whole(_("Initiative bonus"), -100, 100)


@dataclass(frozen=True, kw_only=True)
class AddUnit(Recruit):
    verb = "add-unit"

    max_hp: Annotated[int, MAX_HP] = Sheet.max_hp
    initiative: Annotated[float | None, INITIATIVE_SCORE] = None
    initiative_bonus: Annotated[int, BONUS] = 0

    def run(self, table: Table) -> None:
        self.enlist(table, self.amend(Sheet(hp=self.max_hp)))


@dataclass(frozen=True, kw_only=True)
class EditSheet(Command):
    verb = "edit-sheet"
    for_players = True

    unit: UnitId
    hp: Annotated[int | Keep, Whole(_("Hit points"), -MOST_HP, MOST_HP)] = KEEP
    max_hp: Annotated[int | Keep, MAX_HP] = KEEP
    initiative: Annotated[float | Keep | None, INITIATIVE_SCORE] = KEEP
    initiative_bonus: Annotated[int | Keep, BONUS] = KEEP
    conditions: Annotated[str | Keep, Text(_("Conditions"), 200, optional=True, hint=_("Such as prone, on fire."))] = (
        KEEP
    )

    def check(self, table: Table) -> None:
        unit = table.own_unit(self.unit)
        if self.initiative is None and initiative_of(unit) is not None and not table.actor.is_gm:
            raise NotYours("gm-only", _("Only the GM can clear an initiative, to have it rolled again."), "initiative")

    def run(self, table: Table) -> None:
        unit = table.own_unit(self.unit)
        old = sheet_of(unit)
        sheet = self.amend(old)
        if sheet.hp == old.hp and sheet.max_hp < old.max_hp:
            sheet = replace(sheet, hp=min(sheet.hp, sheet.max_hp))
        _rewrite(table, unit, sheet)


@dataclass(frozen=True, kw_only=True)
class AdjustHp(Command):
    """A wound, or healing, which stops at full hit points."""

    verb = "adjust-hp"
    for_players = True

    unit: UnitId
    by: Annotated[int, Whole(_("Change"), -MOST_HP, MOST_HP, hint=_("Such as -3 for a wound."))]

    def check(self, table: Table) -> None:
        table.own_unit(self.unit)

    def run(self, table: Table) -> None:
        unit = table.own_unit(self.unit)
        sheet = sheet_of(unit)
        most = max(sheet.hp, sheet.max_hp)
        if sheet.hp + self.by > most:
            table.notice = _("%(unit)s is at full hit points.", unit=unit.mention)
        _rewrite(table, unit, replace(sheet, hp=max(-MOST_HP, min(most, sheet.hp + self.by))))


def _rewrite(table: Table, unit: Unit, sheet: Sheet) -> None:
    """Every change goes into the log of those who may read the sheet."""
    old, old_rank = sheet_of(unit), rank_of(unit)
    table.put(unit := with_sheet(unit, sheet))
    if rank_of(unit) != old_rank:
        take_place(table, unit)

    tell = partial(table.tell, to=readers(table.state, unit), unit=unit)
    if sheet.hp != old.hp:
        tell(HP_CHANGED, old=old.hp, new=sheet.hp, count=abs(sheet.hp))
    if sheet.max_hp != old.max_hp:
        tell(MAX_HP_CHANGED, old=old.max_hp, new=sheet.max_hp)
    if sheet.initiative_bonus != old.initiative_bonus:
        tell(BONUS_CHANGED, old=old.initiative_bonus, new=sheet.initiative_bonus)
    if sheet.conditions != old.conditions:
        tell(CONDITIONS, conditions=sheet.conditions or _("no conditions"))
    if sheet.initiative == old.initiative:
        return
    if sheet.initiative is None:
        tell(INITIATIVE_CLEARED)
    elif old.initiative is None:
        tell(INITIATIVE, initiative=sheet.initiative)
    else:
        tell(INITIATIVE_CHANGED, old=old.initiative, new=sheet.initiative)


@dataclass(frozen=True, kw_only=True)
class RollInitiative(Command):
    """For one unit, or with none named for all the sender's units that lack one. Only the GM may roll again."""

    verb = "roll-initiative"
    for_players = True

    unit: Annotated[str, Ref(_("Unit"), optional=True)] = ""

    def check(self, table: Table) -> None:
        table.require_unpaused()
        if not any(self._rolling(table)) or table.state.turn.phase == "over":
            raise Refusal("has-initiative", _("There is nobody left to roll initiative for."))

    def run(self, table: Table) -> None:
        for unit in list(self._rolling(table)):
            table.start(InitiativeRoll(unit=unit.id))

    def _rolling(self, table: Table) -> Iterator[Unit]:
        asked = {each for question in table.state.all(Question).values() for each in question.participants}
        units = [table.own_unit(self.unit)] if self.unit else filter(table.actor.runs, in_the_order(table.state))
        again = bool(self.unit) and table.actor.is_gm
        return (unit for unit in units if unit.id not in asked and (again or initiative_of(unit) is None))


@dataclass(frozen=True, kw_only=True)
class InitiativeRoll(Procedure):
    kind = "initiative"

    unit: str

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, table: Table) -> None:
        unit, purpose = table.state.units[self.unit], _("Initiative")
        sheet, (notation, _comment) = sheet_of(unit), read_notation(house_rules(table.state).notation)
        throws: list[Throw] = []

        def throw(dice: Dice) -> tuple[int, ...]:
            throws.append(table.roll("initiative", dice.count, dice.sides, purpose=purpose, by=unit))
            return throws[-1].faces

        rolled = notation.roll(throw)
        total = max(-MOST_INITIATIVE, min(MOST_INITIATIVE, rolled.total + sheet.initiative_bonus))
        table.put(unit := with_sheet(unit, replace(sheet, initiative=float(total))))
        take_place(table, unit)
        roll = Roll(
            throw=Throw(rolled.faces, typed=any(each.typed for each in throws)),
            marks=tuple(mark for _face, mark in rolled.dice),
            purpose=_("Initiative on %(dice)s", dice=notation.text),
            unit=unit.mention,
            modifiers=(Modifier(_("bonus"), sheet.initiative_bonus),) if sheet.initiative_bonus else (),
            detail=_("%(total)s in all", total=total),
        )
        table.tell(ROLLED, rolls=[roll], unit=unit)


@dataclass(frozen=True, kw_only=True)
class Reorder(Command):
    """Moves a unit so many places later in the order, or with a negative number earlier.

    The acting unit, moved later, delays: it acts when the order comes to it again.
    """

    verb = "reorder"

    unit: UnitId
    by: Annotated[int, Whole(_("Places"), -1000, 1000)]

    def check(self, table: Table) -> None:
        unit, units = table.unit(self.unit), order_of(table.state).units
        if unit.id not in units:
            raise Refusal("not-in-order", _("%(unit)s has no place in the order.", unit=unit.mention))
        if not 0 <= units.index(unit.id) + self.by < len(units):
            raise Refusal("end-of-order", _("%(unit)s can go no further in the order.", unit=unit.mention))

    def run(self, table: Table) -> None:
        order = order_of(table.state)
        units = [each for each in order.units if each != self.unit]
        units.insert(order.units.index(self.unit) + self.by, self.unit)
        keep(table, replace(order, units=tuple(units)))
        unit, turn = table.unit(self.unit), table.state.turn
        table.tell(REORDERED, to=ONLY_GM, unit=unit)
        if self.by > 0 and turn.phase == "play" and unit.id in turn.acting:
            follow_order(table)
            if unit.id not in table.state.turn.acting:
                table.tell(DELAYED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class SetInitiativeDice(Command):
    """Takes `initiative_dice` as in the chat, or a number of dice and their sides."""

    verb = "house-rules"

    die_count: Annotated[int | Keep, Whole(_("Number of dice"), 1, 10)] = KEEP
    die_sides: Annotated[int | Keep, Whole(_("Sides of each"), 2, 100)] = KEEP
    initiative_dice: Annotated[str | Keep, DiceField(_("Dice"), hint=_("Such as 1d20, 2d6+1 or 2d20kh1."))] = KEEP

    def check(self, table: Table) -> None:
        if self.initiative_dice is KEEP and KEEP in (self.die_count, self.die_sides):
            raise Malformed("bad-field", _("Say which dice to roll."), "initiative_dice")

    def run(self, table: Table) -> None:
        rules = self.amend(HouseRules())
        table.put(replace(table.state.battle, house_rules=to_json(rules)))
        table.tell(DICE_CHANGED, dice=rules.notation)


COMMANDS = (AddUnit, EditSheet, AdjustHp, RollInitiative, Reorder, SetInitiativeDice)
