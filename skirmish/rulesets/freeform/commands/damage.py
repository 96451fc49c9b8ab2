"""The Damage box: a wound or healing, as a number or as dice, for one unit or several."""

from dataclasses import dataclass
from typing import Annotated

from skirmish.api import Command, CommandContext, Listing, Procedure, Refs, Unit, Wording, _, readers
from skirmish.rulesets.freeform.amounts import SignedAmount
from skirmish.rulesets.freeform.hit_points import change_hit_points
from skirmish.rulesets.freeform.rolls import roll_amount
from skirmish.rulesets.freeform.sheet import sheet_of

DAMAGE_ROLLED = Wording("freeform-damage-rolled", _("Damage to %(units)s: %(total)s"))
HEALING_ROLLED = Wording("freeform-healing-rolled", _("Healing for %(units)s: %(total)s"))


@dataclass(frozen=True, kw_only=True)
class ForUnits(Command):
    """The base of what is done at once to any number of the sender's own units."""

    for_players = True

    units: Annotated[tuple[str, ...], Refs(_("Units"))]

    def check(self, context: CommandContext) -> None:
        self.chosen(context)

    def chosen(self, context: CommandContext) -> list[Unit]:
        return [context.own_unit(each) for each in self.units or ("",)]


@dataclass(frozen=True, kw_only=True)
class Damage(ForUnits):
    """Dice are rolled once, for all the units."""

    verb = "damage"

    amount: Annotated[str, SignedAmount(_("Damage"), hint=_("-8 or -2d6 wounds, +5 heals."))]

    def run(self, context: CommandContext) -> None:
        units, heals = self.chosen(context), self.amount.startswith("+")
        if heals and (full := [each.mention for each in units if sheet_of(each).hp >= sheet_of(each).max_hp]):
            context.notice = _("%(unit)s is at full hit points.", unit=full[0])
        roller = "" if context.actor.is_gm else self.units[0]
        context.start(DamageRoll(units=self.units, amount=self.amount[1:], heals=heals, roller=roller))


@dataclass(frozen=True, kw_only=True)
class DamageRoll(Procedure):
    """`roller` is the unit whose player rolls, and blank for the GM."""

    kind = "damage-roll"

    units: tuple[str, ...]
    amount: str
    heals: bool
    roller: str

    def participants(self) -> tuple[str, ...]:
        return self.units

    def run(self, context: CommandContext) -> None:
        state = context.state
        units, purpose = [state.units[each] for each in self.units], _("Healing") if self.heals else _("Damage")
        total, rolls = roll_amount(context, state.units.get(self.roller), self.amount, purpose)
        if rolls:
            # The size of a wound is told only to those who read the wounded unit's sheet.
            told = {viewpoint for unit in units for viewpoint in readers(state, unit)}
            wording, named = HEALING_ROLLED if self.heals else DAMAGE_ROLLED, tuple(each.mention for each in units)
            context.tell(wording, to=sorted(told), rolls=rolls, units=Listing(named), total=total)
        for unit in units:
            change_hit_points(context, unit.id, total if self.heals else -total)
