"""The ruleset's commands, laid out as buttons and forms."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest

from skirmish.api import Action, CommandContext, KnownState, Option, Unit, _, allowed, area_form, offer, side_options
from skirmish.rulesets.freeform.commands.areas import AreaDamage
from skirmish.rulesets.freeform.commands.attacks import Attack, CloseIn
from skirmish.rulesets.freeform.commands.dashing import AllowDash, Dash
from skirmish.rulesets.freeform.commands.groups import EndGroupTurn, Group, Ungroup
from skirmish.rulesets.freeform.commands.initiative import Delay, Reorder, RollInitiative, SetInitiativeDice
from skirmish.rulesets.freeform.commands.sheets import AddUnit, AdjustHp
from skirmish.rulesets.freeform.order import is_skipped, order_of
from skirmish.rulesets.freeform.sheet import group_of, house_rules, sheet_of
from skirmish.rulesets.freeform.sheet_actions import (
    attack_forms,
    condition_actions,
    damage_box,
    saved_attack_against,
    sheet_form,
)

# A card is drawn again after every move, so in a crowd it offers only the nearest enemies.
MAX_TARGETS = 8


def recruit_actions(context: CommandContext) -> Iterator[Action]:
    command = AddUnit(name="", side=context.state.sides[0].id, col=0, row=0)
    ask = ("name", "side", "max_hp", "defence", "initiative", "size", "speed_m", "hidden")
    yield offer(context, command, _("Unit"), ask=ask, options={"side": side_options(context)})


def unit_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    yield from _attacks(context, unit)
    yield damage_box(context, [unit])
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
    if unit.id in context.state.turn.acting:
        yield from allowed(_turn_actions(context, unit))
    yield from condition_actions(context, [unit])
    yield sheet_form(context, unit)


def rare_unit_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    yield from attack_forms(context, unit)
    if context.actor.is_gm and sheet_of(unit).group:
        yield offer(context, Ungroup(units=(unit.id,)), _("Leave the group"))


def actions_for_several(context: CommandContext, units: Sequence[Unit]) -> Iterator[Action]:
    ids, acting = tuple(unit.id for unit in units), context.state.turn.acting
    yield damage_box(context, units)
    yield from condition_actions(context, units)
    if len(set(map(group_of, units))) > 1:
        yield from allowed([offer(context, Group(units=ids), _("Make them a group"))])
    yield from allowed([offer(context, Ungroup(units=ids), _("Break up the group"))])
    if len(acting) > 1 and not set(acting).isdisjoint(ids):
        yield from allowed([offer(context, EndGroupTurn(unit=acting[0]), _("End the group's turn"), primary=True)])


def area_action(context: CommandContext) -> Action:
    if not context.actor.is_gm:
        return area_form(context)
    return area_form(context, AreaDamage, ("damage", "after_save", "needs", "save_dice", "saved"))


def _turn_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    state = context.state
    if house_rules(state).dash:
        yield offer(context, Dash(unit=unit.id), _("Dash"))
    if len(state.turn.acting) > 1:
        yield offer(context, EndGroupTurn(unit=unit.id), _("End the group's turn"), primary=True)
    seen = (state.units[each] for each in order_of(state).waiting if context.known.sees(each))
    later = {group_of(each): each for each in seen if each.id not in state.turn.acting and not is_skipped(state, each)}
    if later:
        options = [Option(each.id, each.name) for each in list(later.values())[:MAX_TARGETS]]
        options.append(Option("", _("Everyone else")))
        command = Delay(unit=unit.id, after=options[0].value)
        yield offer(context, command, _("Delay"), ask=["after"], options={"after": options})


def _attacks(context: CommandContext, unit: Unit) -> Iterator[Action]:
    state = context.state
    if state.turn.phase == "play" and unit.id in state.turn.acting:
        enemies = (each for each in KnownState(state, unit.side).units if each.side != unit.side)
        enemies = (each for each in enemies if not is_skipped(state, each))
        for enemy in nsmallest(MAX_TARGETS, enemies, key=lambda each: state.flat_distance(unit, each)):
            yield from allowed(_actions_against(context, unit, enemy))


def _actions_against(context: CommandContext, unit: Unit, enemy: Unit) -> Iterator[Action]:
    yield offer(context, CloseIn(unit=unit.id, target=enemy.id), _("Close in"), target=enemy.id)
    if has_saved := bool(sheet_of(unit).attacks):
        yield saved_attack_against(context, unit, enemy)
    needs = sheet_of(enemy).defence if context.known.reads_sheets_of(enemy.side) else None
    attack, label = (
        Attack(unit=unit.id, target=enemy.id, needs=needs),
        _("Another attack") if has_saved else _("Attack"),
    )
    yield offer(context, attack, label, ask=("dice", "needs"), target=enemy.id, primary=not has_saved)
    if context.actor.runs(enemy):
        yield damage_box(context, [enemy], target=enemy.id)


def general_actions(context: CommandContext) -> list[Action]:
    if context.state.turn.phase == "exploring":
        return []
    return allowed([offer(context, RollInitiative(), _("Roll initiative"))])


def settings_actions(context: CommandContext) -> Iterator[Action]:
    command = SetInitiativeDice(initiative_dice=house_rules(context.state).notation)
    yield offer(context, command, _("Initiative dice"), ask=("initiative_dice",))
    yield offer(context, AllowDash(dash=house_rules(context.state).dash), _("Dash"), ask=["dash"])
