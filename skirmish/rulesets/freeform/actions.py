"""The ruleset's commands, laid out as buttons and forms."""

from collections.abc import Iterator
from heapq import nsmallest

from skirmish.api import Action, CommandContext, KnownState, Unit, _, allowed, offer, side_options
from skirmish.rulesets.freeform.commands.attacks import Attack, CloseIn
from skirmish.rulesets.freeform.commands.initiative import Reorder, RollInitiative, SetInitiativeDice
from skirmish.rulesets.freeform.commands.sheets import AddUnit, AdjustHp, EditSheet
from skirmish.rulesets.freeform.sheet import house_rules, sheet_of

# A card is drawn again after every move, so in a crowd it offers only the nearest enemies.
MAX_TARGETS = 8


def recruit_actions(context: CommandContext) -> Iterator[Action]:
    command = AddUnit(name="", side=context.state.sides[0].id, col=0, row=0)
    ask = ("name", "side", "max_hp", "initiative", "size", "hidden")
    yield offer(context, command, _("Unit"), ask=ask, options={"side": side_options(context)})


def unit_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    yield from _attacks(context, unit)
    optional = [
        offer(context, AdjustHp(unit=unit.id, by=-1), _("−1 HP")),
        offer(context, AdjustHp(unit=unit.id, by=1), _("+1 HP")),
    ]
    has_turns = not context.state.explores(unit)
    if has_turns:
        optional.append(offer(context, RollInitiative(unit=unit.id), _("Roll initiative")))
    if has_turns and context.actor.is_gm:
        optional.append(offer(context, Reorder(unit=unit.id, by=-1), _("↑ Earlier")))
        optional.append(offer(context, Reorder(unit=unit.id, by=1), _("↓ Later")))
    yield from allowed(optional)
    ask = ("hp", "max_hp", "initiative", "initiative_bonus", "conditions")
    yield offer(context, EditSheet.describing(sheet_of(unit), unit=unit.id), _("Edit sheet"), ask=ask)


def _attacks(context: CommandContext, unit: Unit) -> Iterator[Action]:
    state = context.state
    if state.turn.phase == "play" and unit.id in state.turn.acting:
        enemies = (each for each in KnownState(state, unit.side).units if each.side != unit.side)
        for enemy in nsmallest(MAX_TARGETS, enemies, key=lambda each: state.flat_distance(unit, each)):
            yield from allowed(_actions_against(context, unit, enemy))


def _actions_against(context: CommandContext, unit: Unit, enemy: Unit) -> Iterator[Action]:
    yield offer(context, CloseIn(unit=unit.id, target=enemy.id), _("Close in"), target=enemy.id)
    attack = Attack(unit=unit.id, target=enemy.id)
    yield offer(context, attack, _("Attack"), ask=("dice", "needs"), target=enemy.id, primary=True)
    if context.actor.runs(enemy):
        yield offer(context, AdjustHp(unit=enemy.id, by=-1), _("Change its hit points"), ask=["by"], target=enemy.id)


def general_actions(context: CommandContext) -> list[Action]:
    if context.state.turn.phase == "exploring":
        return []
    return allowed([offer(context, RollInitiative(), _("Roll initiative"))])


def settings_actions(context: CommandContext) -> Iterator[Action]:
    command = SetInitiativeDice(initiative_dice=house_rules(context.state).notation)
    yield offer(context, command, _("Initiative dice"), ask=("initiative_dice",))
