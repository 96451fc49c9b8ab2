"""The ruleset's commands, laid out as buttons and forms."""

from collections.abc import Iterator

from skirmish.api import Action, CommandContext, Unit, _, allowed, offer, side_options
from skirmish.rulesets.freeform.commands.initiative import Reorder, RollInitiative, SetInitiativeDice
from skirmish.rulesets.freeform.commands.sheets import AddUnit, AdjustHp, EditSheet
from skirmish.rulesets.freeform.sheet import house_rules, sheet_of


def recruit_actions(context: CommandContext) -> Iterator[Action]:
    command = AddUnit(name="", side=context.state.sides[0].id, col=0, row=0)
    ask = ("name", "side", "max_hp", "initiative", "hidden")
    yield offer(context, command, _("Unit"), ask=ask, options={"side": side_options(context)})


def unit_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    optional = [
        offer(context, AdjustHp(unit=unit.id, by=-1), _("−1 HP")),
        offer(context, AdjustHp(unit=unit.id, by=1), _("+1 HP")),
        offer(context, RollInitiative(unit=unit.id), _("Roll initiative")),
    ]
    if context.actor.is_gm:
        optional.append(offer(context, Reorder(unit=unit.id, by=-1), _("↑ Earlier")))
        optional.append(offer(context, Reorder(unit=unit.id, by=1), _("↓ Later")))
    yield from allowed(optional)
    ask = ("hp", "max_hp", "initiative", "initiative_bonus", "conditions")
    yield offer(context, EditSheet.describing(sheet_of(unit), unit=unit.id), _("Edit sheet"), ask=ask)


def general_actions(context: CommandContext) -> list[Action]:
    return allowed([offer(context, RollInitiative(), _("Roll initiative"))])


def settings_actions(context: CommandContext) -> Iterator[Action]:
    command = SetInitiativeDice(initiative_dice=house_rules(context.state).notation)
    yield offer(context, command, _("Initiative dice"), ask=("initiative_dice",))
