"""Powder smoke, a house rule."""

from skirmish.api import Aim, CommandContext, Unit, lay_area
from skirmish.rulesets.monastyr.house_rules import house_rules


def leave_smoke(context: CommandContext, unit: Unit, towards: Unit | None = None) -> None:
    """A cloud round a unit, or in front of one that has fired `towards` another."""
    state, rules = context.state, house_rules(context.state)
    if not rules.powder_smoke:
        return
    size_m = max(rules.smoke_m, 1.5 * state.battle.cell_m)
    if towards:
        cloud = Aim("cone", (state.middle_of(unit), state.middle_of(towards)), size_m, unit.level)
    else:
        cloud = Aim("circle", (state.middle_of(unit),), size_m, unit.level)
    if cloud.is_pointed:
        lay_area(context, "smoke", cloud.cells(state.field, state.shut), rules.smoke_rounds)
