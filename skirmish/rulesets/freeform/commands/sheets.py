"""The commands that add a unit and change its sheet."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

from skirmish.api import (
    KEEP,
    Command,
    CommandContext,
    Distance,
    Effect,
    Keep,
    Length,
    NotYours,
    Number,
    Recruit,
    Size,
    Text,
    Unit,
    UnitId,
    Whole,
    Wording,
    _,
    limits,
    readers,
)
from skirmish.rulesets.freeform.amounts import HitPoints, HitPointsField
from skirmish.rulesets.freeform.hit_points import TEMP_HP_CHANGED, change_hit_points, tell_of_hit_points
from skirmish.rulesets.freeform.order import give_initiative
from skirmish.rulesets.freeform.sheet import MAX_HP, Sheet, initiative_of, rank_of, sheet_of, with_sheet

CONDITIONS = Wording(
    "freeform-conditions", _("%(unit)s: %(conditions)s"), effect=Effect(caption=_("%(conditions)s"), tone="passing")
)
INITIATIVE = Wording("freeform-initiative", _("%(unit)s has initiative %(initiative)s"))
INITIATIVE_CHANGED = Wording("freeform-initiative-changed", _("%(unit)s goes from initiative %(old)s to %(new)s"))
INITIATIVE_CLEARED = Wording("freeform-initiative-cleared", _("Ruling: the GM clears the initiative of %(unit)s"))
BONUS_CHANGED = Wording("freeform-bonus", _("%(unit)s goes from an initiative bonus of %(old)s to %(new)s"))
MAX_HP_CHANGED = Wording("freeform-max-hp", _("%(unit)s goes from full hit points of %(old)s to %(new)s"))
DEFENCE_CHANGED = Wording("freeform-defence", _("%(unit)s goes from a defence of %(old)s to %(new)s"))
NOTES_CHANGED = Wording("freeform-notes", _("The notes on %(unit)s have changed"))
SPEED_CHANGED = Wording("freeform-speed", _("Ruling: %(unit)s has a speed of %(length)s"))
SPEED_CLEARED = Wording("freeform-speed-cleared", _("Ruling: %(unit)s keeps to the battle's movement limit"))

MAX_INITIATIVE = 1000
MAX_NOTES = 1000
FULL_HP = Whole(_("Full hit points"), 1, MAX_HP)
INITIATIVE_SCORE = Number(_("Initiative"), -MAX_INITIATIVE, MAX_INITIATIVE, optional=True)
BONUS = Whole(_("Initiative bonus"), -100, 100)
DEFENCE = Whole(_("Defence"), -1000, 1000, optional=True)
SPEED = Distance(_("Speed"), *limits.SPEED_M.in_forms, optional=True, hint=_("Blank uses the battle's."))


@dataclass(frozen=True, kw_only=True)
class AddUnit(Recruit):
    verb = "add-unit"

    max_hp: Annotated[int, FULL_HP] = Sheet.max_hp
    initiative: Annotated[float | None, INITIATIVE_SCORE] = None
    initiative_bonus: Annotated[int, BONUS] = 0
    size: Size = 1
    defence: Annotated[int | None, DEFENCE] = None
    speed_m: Annotated[float | None, SPEED] = None

    def run(self, context: CommandContext) -> None:
        self.enlist(context, self.amend(Sheet(hp=self.max_hp)), size=self.size)


@dataclass(frozen=True, kw_only=True)
class EditSheet(Command):
    """`hp` sets the hit points, whatever its sign. `hit_points` is what a person types: there a sign is a change."""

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
    speed_m: Annotated[float | Keep | None, SPEED] = KEEP
    hit_points: Annotated[HitPoints | Keep, HitPointsField(_("Hit points"), hint=_("12 sets them, -8 wounds."))] = KEEP
    temp_hp: Annotated[int | Keep | None, Whole(_("Temporary hit points"), 0, MAX_HP, optional=True)] = KEEP
    defence: Annotated[int | Keep | None, DEFENCE] = KEEP
    notes: Annotated[str | Keep, Text(_("Notes"), MAX_NOTES, optional=True)] = KEEP

    def check(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        if self.initiative is None and initiative_of(unit) is not None and not context.actor.is_gm:
            raise NotYours("gm-only", _("Only the GM can clear an initiative, to have it rolled again."), "initiative")
        if self.speed_m not in (KEEP, sheet_of(unit).speed_m) and not context.actor.is_gm:
            raise NotYours("gm-only", _("Only the GM can change a speed."), "speed_m")

    def run(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        old = sheet_of(unit)
        sheet, typed = self.amend(old), self.hit_points
        sheet = replace(sheet, temp_hp=sheet.temp_hp or 0)
        if typed is not KEEP and not typed.is_change:
            sheet = replace(sheet, hp=typed.number)
        if sheet.hp == old.hp and sheet.max_hp < old.max_hp:
            sheet = replace(sheet, hp=min(sheet.hp, sheet.max_hp))
        if sheet.speed_m != old.speed_m:
            unit = replace(unit, move_limit_m=None)
        _rewrite(context, unit, sheet)
        if typed is not KEEP and typed.is_change:
            change_hit_points(context, unit.id, typed.number)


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
        if sheet.hp + self.by > max(sheet.hp, sheet.max_hp):
            context.notice = _("%(unit)s is at full hit points.", unit=unit.mention)
        change_hit_points(context, unit.id, self.by)


def _rewrite(context: CommandContext, unit: Unit, sheet: Sheet) -> None:
    """Every change goes into the log of those who may read the sheet."""
    old, old_rank = sheet_of(unit), rank_of(unit)
    context.put(unit := with_sheet(unit, sheet))
    if rank_of(unit) != old_rank:
        give_initiative(context, unit, sheet.initiative)

    tell = partial(context.tell, to=readers(context.state, unit), unit=unit)
    if sheet.hp != old.hp:
        tell_of_hit_points(context, unit, old.hp)
    if sheet.max_hp != old.max_hp:
        tell(MAX_HP_CHANGED, old=old.max_hp, new=sheet.max_hp)
    if sheet.temp_hp != old.temp_hp:
        tell(TEMP_HP_CHANGED, old=old.temp_hp, new=sheet.temp_hp, lost=0)
    if sheet.defence != old.defence:
        before, after = ("–" if each.defence is None else each.defence for each in (old, sheet))
        tell(DEFENCE_CHANGED, old=before, new=after)
    if sheet.notes != old.notes:
        tell(NOTES_CHANGED)
    if sheet.initiative_bonus != old.initiative_bonus:
        tell(BONUS_CHANGED, old=old.initiative_bonus, new=sheet.initiative_bonus)
    if sheet.conditions != old.conditions:
        tell(CONDITIONS, conditions=sheet.conditions or _("no conditions"))
    if sheet.speed_m != old.speed_m:
        tell(SPEED_CLEARED) if sheet.speed_m is None else tell(SPEED_CHANGED, length=Length(sheet.speed_m))
    if sheet.initiative == old.initiative:
        return
    if sheet.initiative is None:
        tell(INITIATIVE_CLEARED)
    elif old.initiative is None:
        tell(INITIATIVE, initiative=sheet.initiative)
    else:
        tell(INITIATIVE_CHANGED, old=old.initiative, new=sheet.initiative)
