"""The buttons and forms for a sheet: its numbers, damage, conditions and saved attacks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from skirmish.api import Action, CommandContext, Option, Unit, _, offer
from skirmish.rulesets.freeform.amounts import HitPoints
from skirmish.rulesets.freeform.commands.conditions import AddCondition, RemoveCondition
from skirmish.rulesets.freeform.commands.damage import Damage
from skirmish.rulesets.freeform.commands.saved_attacks import RemoveAttack, SaveAttack, UseAttack
from skirmish.rulesets.freeform.commands.sheets import EditSheet
from skirmish.rulesets.freeform.conditions import known_conditions, name_of
from skirmish.rulesets.freeform.sheet import sheet_of


def sheet_form(context: CommandContext, unit: Unit) -> Action:
    sheet = sheet_of(unit)
    ask = ["max_hp", "temp_hp", "defence", "initiative", "initiative_bonus"]
    ask += ["speed_m"] * context.actor.is_gm + ["conditions", "notes"]
    command = EditSheet(unit=unit.id, hit_points=HitPoints(sheet.hp), **{name: getattr(sheet, name) for name in ask})
    return offer(context, command, _("Edit sheet"), ask=["hit_points", *ask])


def damage_box(context: CommandContext, units: Sequence[Unit], target: str = "") -> Action:
    command = Damage(units=tuple(unit.id for unit in units), amount="")
    return replace(offer(context, command, _("Apply"), ask=["amount"], target=target), inline=True)


def condition_actions(context: CommandContext, units: Sequence[Unit]) -> Iterator[Action]:
    is_gm, ids = context.actor.is_gm, tuple(unit.id for unit in units)
    known = {(each.kind, each.name): each for unit in units for each in known_conditions(unit, is_gm=is_gm)}
    for each in known.values():
        command = RemoveCondition(units=ids, kind=each.kind, name=each.name)
        yield offer(context, command, _("Remove: %(condition)s", condition=name_of(each)))
    ask = ["kind", "name", "turns", "moment"] + ["secret"] * is_gm
    yield offer(context, AddCondition(units=ids, kind="prone"), _("Add a condition"), ask=ask)


def saved_attack_against(context: CommandContext, unit: Unit, enemy: Unit) -> Action:
    attacks = sheet_of(unit).attacks
    return offer(
        context,
        UseAttack(unit=unit.id, target=enemy.id, attack=attacks[0].name),
        _("Attack"),
        ask=("attack", "advantage"),
        options={"attack": [Option(each.name, each.summary) for each in attacks]},
        target=enemy.id,
        primary=True,
    )


def attack_forms(context: CommandContext, unit: Unit) -> Iterator[Action]:
    attacks = sheet_of(unit).attacks
    ask = ("to_hit", "damage", "range_m")
    yield offer(context, SaveAttack(unit=unit.id, attack=""), _("Add an attack"), ask=("attack", *ask))
    for each in attacks:
        command = SaveAttack.describing(each, unit=unit.id, attack=each.name)
        yield offer(context, command, _("Change: %(attack)s", attack=each.name), ask=ask)
    if attacks:
        removal, names = RemoveAttack(unit=unit.id, attack=attacks[0].name), [each.name for each in attacks]
        options = {"attack": [Option(name, name) for name in names]}
        yield offer(context, removal, _("Remove an attack"), ask=["attack"], options=options)
