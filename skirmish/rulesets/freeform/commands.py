"""Freeform's own commands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

from skirmish.api import (
    KEEP,
    ONLY_GM,
    Command,
    CommandContext,
    Dice,
    DiceField,
    Keep,
    Malformed,
    Modifier,
    NotYours,
    Number,
    Procedure,
    Question,
    Recruit,
    Ref,
    Refusal,
    Roll,
    Text,
    Throw,
    Unit,
    UnitId,
    Whole,
    Wording,
    _,
    in_the_order,
    ngettext,
    read_notation,
    readers,
    to_json,
)
from skirmish.rulesets.freeform.order import follow_order, keep, order_of, take_place
from skirmish.rulesets.freeform.sheet import (
    HouseRules,
    Sheet,
    house_rules,
    initiative_of,
    rank_of,
    sheet_of,
    with_sheet,
)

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

MAX_HP = 100_000
MAX_INITIATIVE = 1000
FULL_HP = Whole(_("Full hit points"), 1, MAX_HP)
INITIATIVE_SCORE = Number(_("Initiative"), -MAX_INITIATIVE, MAX_INITIATIVE, optional=True)
BONUS = Whole(_("Initiative bonus"), -100, 100)


@dataclass(frozen=True, kw_only=True)
class AddUnit(Recruit):
    verb = "add-unit"

    max_hp: Annotated[int, FULL_HP] = Sheet.max_hp
    initiative: Annotated[float | None, INITIATIVE_SCORE] = None
    initiative_bonus: Annotated[int, BONUS] = 0

    def run(self, context: CommandContext) -> None:
        self.enlist(context, self.amend(Sheet(hp=self.max_hp)))


@dataclass(frozen=True, kw_only=True)
class EditSheet(Command):
    verb = "edit-sheet"
    for_players = True

    unit: UnitId
    hp: Annotated[int | Keep, Whole(_("Hit points"), -MAX_HP, MAX_HP)] = KEEP
    max_hp: Annotated[int | Keep, FULL_HP] = KEEP
    initiative: Annotated[float | Keep | None, INITIATIVE_SCORE] = KEEP
    initiative_bonus: Annotated[int | Keep, BONUS] = KEEP
    conditions: Annotated[str | Keep, Text(_("Conditions"), 200, optional=True, hint=_("Such as prone, on fire."))] = (
        KEEP
    )

    def check(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        if self.initiative is None and initiative_of(unit) is not None and not context.actor.is_gm:
            raise NotYours("gm-only", _("Only the GM can clear an initiative, to have it rolled again."), "initiative")

    def run(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        old = sheet_of(unit)
        sheet = self.amend(old)
        if sheet.hp == old.hp and sheet.max_hp < old.max_hp:
            sheet = replace(sheet, hp=min(sheet.hp, sheet.max_hp))
        _rewrite(context, unit, sheet)


@dataclass(frozen=True, kw_only=True)
class AdjustHp(Command):
    """A wound, or healing, which stops at full hit points."""

    verb = "adjust-hp"
    for_players = True

    unit: UnitId
    by: Annotated[int, Whole(_("Change"), -MAX_HP, MAX_HP, hint=_("Such as -3 for a wound."))]

    def check(self, context: CommandContext) -> None:
        context.own_unit(self.unit)

    def run(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        sheet = sheet_of(unit)
        most = max(sheet.hp, sheet.max_hp)
        if sheet.hp + self.by > most:
            context.notice = _("%(unit)s is at full hit points.", unit=unit.mention)
        _rewrite(context, unit, replace(sheet, hp=max(-MAX_HP, min(most, sheet.hp + self.by))))


def _rewrite(context: CommandContext, unit: Unit, sheet: Sheet) -> None:
    """Every change goes into the log of those who may read the sheet."""
    old, old_rank = sheet_of(unit), rank_of(unit)
    context.put(unit := with_sheet(unit, sheet))
    if rank_of(unit) != old_rank:
        take_place(context, unit)

    tell = partial(context.tell, to=readers(context.state, unit), unit=unit)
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

    def check(self, context: CommandContext) -> None:
        context.require_unpaused()
        if not any(self._rolling(context)) or context.state.turn.phase == "over":
            raise Refusal("has-initiative", _("There is nobody left to roll initiative for."))

    def run(self, context: CommandContext) -> None:
        for unit in list(self._rolling(context)):
            context.start(InitiativeRoll(unit=unit.id))

    def _rolling(self, context: CommandContext) -> Iterator[Unit]:
        asked = {each for question in context.state.all(Question).values() for each in question.participants}
        units = [context.own_unit(self.unit)] if self.unit else filter(context.actor.runs, in_the_order(context.state))
        again = bool(self.unit) and context.actor.is_gm
        return (unit for unit in units if unit.id not in asked and (again or initiative_of(unit) is None))


@dataclass(frozen=True, kw_only=True)
class InitiativeRoll(Procedure):
    kind = "initiative"

    unit: str

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, context: CommandContext) -> None:
        unit, purpose = context.state.units[self.unit], _("Initiative")
        sheet, (notation, _comment) = sheet_of(unit), read_notation(house_rules(context.state).notation)
        throws: list[Throw] = []

        def throw(dice: Dice) -> tuple[int, ...]:
            throws.append(context.roll("initiative", dice.count, dice.sides, purpose=purpose, by=unit))
            return throws[-1].faces

        rolled = notation.roll(throw)
        total = max(-MAX_INITIATIVE, min(MAX_INITIATIVE, rolled.total + sheet.initiative_bonus))
        context.put(unit := with_sheet(unit, replace(sheet, initiative=float(total))))
        take_place(context, unit)
        roll = Roll(
            throw=Throw(rolled.faces, typed=any(each.typed for each in throws)),
            marks=tuple(mark for _face, mark in rolled.dice),
            purpose=_("Initiative on %(dice)s", dice=notation.text),
            unit=unit.mention,
            modifiers=(Modifier(_("bonus"), sheet.initiative_bonus),) if sheet.initiative_bonus else (),
            detail=_("%(total)s in all", total=total),
        )
        context.tell(ROLLED, rolls=[roll], unit=unit)


@dataclass(frozen=True, kw_only=True)
class Reorder(Command):
    """Moves a unit so many places later in the order, or with a negative number earlier.

    The acting unit, moved later, delays: it acts when the order comes to it again.
    """

    verb = "reorder"

    unit: UnitId
    by: Annotated[int, Whole(_("Places"), -1000, 1000)]

    def check(self, context: CommandContext) -> None:
        unit, units = context.unit(self.unit), order_of(context.state).units
        if unit.id not in units:
            raise Refusal("not-in-order", _("%(unit)s has no place in the order.", unit=unit.mention))
        if not 0 <= units.index(unit.id) + self.by < len(units):
            raise Refusal("end-of-order", _("%(unit)s can go no further in the order.", unit=unit.mention))

    def run(self, context: CommandContext) -> None:
        order = order_of(context.state)
        units = [each for each in order.units if each != self.unit]
        units.insert(order.units.index(self.unit) + self.by, self.unit)
        keep(context, replace(order, units=tuple(units)))
        unit, turn = context.unit(self.unit), context.state.turn
        context.tell(REORDERED, to=ONLY_GM, unit=unit)
        if self.by > 0 and turn.phase == "play" and unit.id in turn.acting:
            follow_order(context)
            if unit.id not in context.state.turn.acting:
                context.tell(DELAYED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class SetInitiativeDice(Command):
    """Takes `initiative_dice` as in the chat, or a number of dice and their sides."""

    verb = "house-rules"

    die_count: Annotated[int | Keep, Whole(_("Number of dice"), 1, 10)] = KEEP
    die_sides: Annotated[int | Keep, Whole(_("Sides of each"), 2, 100)] = KEEP
    initiative_dice: Annotated[str | Keep, DiceField(_("Dice"), hint=_("Such as 1d20, 2d6+1 or 2d20kh1."))] = KEEP

    def check(self, context: CommandContext) -> None:
        if self.initiative_dice is KEEP and KEEP in (self.die_count, self.die_sides):
            raise Malformed("bad-field", _("Say which dice to roll."), "initiative_dice")

    def run(self, context: CommandContext) -> None:
        rules = self.amend(HouseRules())
        context.put(replace(context.state.battle, house_rules=to_json(rules)))
        context.tell(DICE_CHANGED, dice=rules.notation)


COMMANDS = (AddUnit, EditSheet, AdjustHp, RollInitiative, Reorder, SetInitiativeDice)
