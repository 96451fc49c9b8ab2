"""The Freeform ruleset: its answers to what the engine asks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from skirmish.api import Action, CommandContext, Health, KnownState, QueueEntry, Ruleset, State, Threat, Unit, _
from skirmish.rulesets.freeform import actions, danger, display, order
from skirmish.rulesets.freeform.commands import COMMANDS
from skirmish.rulesets.freeform.commands.areas import AreaRoll
from skirmish.rulesets.freeform.commands.attacks import AttackRoll
from skirmish.rulesets.freeform.commands.damage import DamageRoll
from skirmish.rulesets.freeform.commands.groups import form_group
from skirmish.rulesets.freeform.commands.initiative import InitiativeRoll, RollInitiative
from skirmish.rulesets.freeform.commands.saved_attacks import SavedAttackRoll
from skirmish.rulesets.freeform.conditions import count_down, known_conditions
from skirmish.rulesets.freeform.examples.crypt import CRYPT
from skirmish.rulesets.freeform.examples.tavern import TAVERN
from skirmish.rulesets.freeform.roster import FreeformRoster
from skirmish.rulesets.freeform.sheet import sheet_of, with_sheet
from skirmish.rulesets.freeform.tactics import FreeformTactics


class Freeform(Ruleset):
    key = "freeform"
    rank = 3
    title = _("Freeform")
    summary = _("Initiative, hit points and conditions. Suits any game.")
    has_groups = leaves_the_downed = True
    roster = FreeformRoster()
    commands = COMMANDS
    procedures = (InitiativeRoll, AttackRoll, SavedAttackRoll, DamageRoll, AreaRoll)
    tactics = FreeformTactics()
    examples = (TAVERN, CRYPT)

    def show_sheet(self, state: State, unit: Unit, *, is_open: bool) -> display.ShownSheet:
        return display.show_sheet(unit, is_open=is_open)

    def show_gm_sheet(self, state: State, unit: Unit) -> display.ShownSheet | None:
        has_secrets = any(each.get("secret") for each in unit.sheet.get("named_conditions", ()))
        return display.show_sheet(unit, is_open=True, is_gm=True) if has_secrets else None

    def without_secrets(self, unit: Unit) -> Unit:
        return with_sheet(unit, replace(sheet_of(unit), named_conditions=tuple(known_conditions(unit, is_gm=False))))

    def show_health(self, state: State, unit: Unit, *, is_open: bool) -> Health:
        sheet = sheet_of(unit)
        if is_open:
            return Health.of(sheet.hp, sheet.max_hp)
        return Health.at_a_glance(is_hurt=sheet.hp < sheet.max_hp, is_down=sheet.hp <= 0)

    def strength(self, unit: Unit) -> int:
        return int(sheet_of(unit).hp > 0)

    def begin(self, context: CommandContext) -> None:
        """A fight met while exploring had no deployment to roll initiative in."""
        if context.state.exploration.first_round:
            RollInitiative().run(context)

    def stand_down(self, context: CommandContext) -> None:
        order.stand_down(context)

    def end_turn(self, context: CommandContext, unit: Unit) -> None:
        if order.is_provisional(context.state):
            count_down(context, [unit.id], "start")
        count_down(context, [unit.id], "end")
        current = order.order_of(context.state)
        order.keep(context, replace(current, acted=(*current.acted, unit.id)))

    def settle(self, context: CommandContext) -> None:
        order.settle(context)
        if context.state.turn.phase == "play" and not order.is_provisional(context.state):
            count_down(context, context.state.turn.acting, "start")

    def form_group(self, context: CommandContext, units: Sequence[Unit]) -> None:
        if len(units) > 1:
            form_group(context, units)
        if context.state.turn.phase in ("deployment", "play") and sheet_of(units[0]).initiative is None:
            context.start(InitiativeRoll(unit=units[0].id))

    def queue(self, known: KnownState) -> Iterator[QueueEntry]:
        return display.queue(known)

    def allowance_m(self, state: State, unit: Unit) -> float:
        """A limit that the GM has given the unit comes before its speed, and its speed before the battle's limit."""
        speed_m: float | None = unit.sheet.get("speed_m")
        if speed_m is None or unit.move_limit_m:
            speed_m = super().allowance_m(state, unit)
        return 2 * speed_m if unit.dashed else speed_m

    def threat(self, state: State, unit: Unit, *, is_open: bool) -> Threat:
        return danger.threat(state, unit, is_open=is_open)

    def chance_of_shot(self, known: KnownState, shooter: Unit, target: Unit) -> float | None:
        away_m, attacks = known.state.distance(shooter, target), danger.fighting_attacks(shooter)
        return danger.best_chance((each for each in attacks if each.range_m and away_m <= each.range_m), target)

    def chance_of_charge(self, known: KnownState, charger: Unit, target: Unit) -> float | None:
        return danger.best_chance(danger.fighting_attacks(charger), target)

    def recruit_actions(self, context: CommandContext) -> Iterator[Action]:
        return actions.recruit_actions(context)

    def unit_actions(self, context: CommandContext, unit: Unit) -> Iterator[Action]:
        return actions.unit_actions(context, unit)

    def rare_unit_actions(self, context: CommandContext, unit: Unit) -> Iterator[Action]:
        return actions.rare_unit_actions(context, unit)

    def actions_for_several(self, context: CommandContext, units: Sequence[Unit]) -> Iterator[Action]:
        return actions.actions_for_several(context, units)

    def area_action(self, context: CommandContext) -> Action:
        return actions.area_action(context)

    def general_actions(self, context: CommandContext) -> list[Action]:
        return actions.general_actions(context)

    def settings_actions(self, context: CommandContext) -> Iterator[Action]:
        return actions.settings_actions(context)
