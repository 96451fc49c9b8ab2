"""Damage to everyone in an area, less for those who save."""

from dataclasses import dataclass
from typing import Annotated, Literal

from skirmish.api import (
    AddArea,
    Choice,
    CommandContext,
    DiceField,
    Effect,
    KnownState,
    Malformed,
    Procedure,
    Refs,
    Unit,
    Whole,
    Wording,
    _,
    viewpoints,
)
from skirmish.rulesets.freeform.amounts import Amount
from skirmish.rulesets.freeform.hit_points import change_hit_points
from skirmish.rulesets.freeform.rolls import roll_amount, roll_for

DAMAGE_ROLLED = Wording("freeform-area-damage", _("The area's damage is %(total)s"))
SAVED = Wording("freeform-saved", _("%(unit)s saves"), effect=Effect(caption=_("saves"), tone="passing"))
NOT_SAVED = Wording("freeform-not-saved", _("%(unit)s fails to save"))

AfterSave = Literal["half", "none"]
SAVE_DICE = DiceField(_("Dice for a save"))


@dataclass(frozen=True, kw_only=True)
class AreaDamage(AddArea):
    """Rolls damage once for all who are caught. Those named in `saved` have saved, and with `needs` the rest roll."""

    verb = "area-damage"
    for_players = False

    damage: Annotated[str | None, Amount(_("Damage"), optional=True, hint=_("Such as 8d6, or a number."))] = None
    after_save: Annotated[AfterSave, Choice(_("After a save"), {"half": _("Half damage"), "none": _("No damage")})] = (
        "half"
    )
    needs: Annotated[
        int | None, Whole(_("A save needs"), -1000, 1000, optional=True, hint=_("Blank: nobody rolls."))
    ] = None
    save_dice: Annotated[str, SAVE_DICE] = "1d20"
    saved: Annotated[tuple[str, ...], Refs(_("Caught. Tick those who saved"), optional=True)] = ()

    def check(self, context: CommandContext) -> None:
        super().check(context)
        if self.saved and not self.damage:
            raise Malformed("bad-field", _("Type the damage that they saved against."), "damage")

    def run(self, context: CommandContext) -> None:
        caught = tuple(unit.id for unit in self.spread(context))
        if caught and (self.damage or self.needs is not None):
            roll = AreaRoll(
                units=caught,
                damage=self.damage or "",
                after_save=self.after_save,
                needs=self.needs,
                save_dice=self.save_dice,
                saved=tuple(each for each in self.saved if each in caught),
            )
            context.start(roll)


@dataclass(frozen=True, kw_only=True)
class AreaRoll(Procedure):
    """The GM throws all its dice, so that nobody can tell from who is asked that an unseen unit is caught."""

    kind = "area-roll"

    units: tuple[str, ...]
    damage: str
    after_save: AfterSave
    needs: int | None
    save_dice: Annotated[str, SAVE_DICE]
    saved: tuple[str, ...]

    def participants(self) -> tuple[str, ...]:
        return self.units

    def run(self, context: CommandContext) -> None:
        units = [context.state.units[each] for each in self.units]
        total = self._damage(context) if self.damage else 0
        reduced = total // 2 if self.after_save == "half" else 0
        losses = {unit.id: reduced if self._saves(context, unit) else total for unit in units}
        for unit_id, lost in losses.items():
            change_hit_points(context, unit_id, -lost)

    def _damage(self, context: CommandContext) -> int:
        state, (total, rolls) = context.state, roll_amount(context, None, self.damage, _("Damage"))
        onlookers = [each for each in viewpoints(state) if any(map(KnownState(state, each).sees, self.units))]
        context.tell(DAMAGE_ROLLED, to=onlookers, rolls=rolls, total=total)
        return total

    def _saves(self, context: CommandContext, unit: Unit) -> bool:
        if unit.id in self.saved:
            context.tell(SAVED, unit=unit)
            return True
        if self.needs is None:
            return False
        purpose = _("Save of %(unit)s on %(dice)s", unit=unit.mention, dice=self.save_dice)
        total, roll = roll_for(context, None, self.save_dice, "save", purpose)
        context.tell(SAVED if total >= self.needs else NOT_SAVED, rolls=[roll], unit=unit)
        return total >= self.needs
