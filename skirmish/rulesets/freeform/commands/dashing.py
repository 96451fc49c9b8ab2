"""A Dash, which doubles a unit's movement for the round, and the setting that allows it."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import Command, CommandContext, Flag, Refusal, UnitId, Wording, _, to_json
from skirmish.rulesets.freeform.sheet import house_rules

DASHED = Wording("freeform-dashed", _("%(unit)s dashes"))
ALLOWED = Wording("freeform-dash-allowed", _("Ruling: units may dash"))
FORBIDDEN = Wording("freeform-dash-forbidden", _("Ruling: units may no longer dash"))


@dataclass(frozen=True, kw_only=True)
class Dash(Command):
    """What it costs, such as the turn's action, is for the table to keep to."""

    verb = "dash"
    for_players = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        unit = context.acting_unit(self.unit)
        if not house_rules(context.state).dash:
            raise Refusal("no-dash", _("The GM has not allowed a Dash in this battle."))
        if unit.dashed:
            raise Refusal("dashed", _("%(unit)s has already dashed this round.", unit=unit.mention))

    def run(self, context: CommandContext) -> None:
        context.put(unit := replace(context.state.units[self.unit], dashed=True))
        context.tell(DASHED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class AllowDash(Command):
    verb = "allow-dash"

    dash: Annotated[bool, Flag(_("A unit may dash, to move twice as far in a round"))]

    def run(self, context: CommandContext) -> None:
        rules = house_rules(context.state)
        if rules.dash != self.dash:
            context.put(replace(context.state.battle, house_rules=to_json(replace(rules, dash=self.dash))))
            context.tell(ALLOWED if self.dash else FORBIDDEN)
