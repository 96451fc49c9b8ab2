"""The Freeform ruleset: its answers to what the engine asks."""

from collections.abc import Iterator
from dataclasses import replace

from skirmish.api import (
    Action,
    CommandContext,
    KnownState,
    QueueEntry,
    Ruleset,
    Side,
    State,
    Status,
    Tactics,
    Unit,
    _,
    allowed,
    offer,
    side_options,
)
from skirmish.rulesets.freeform import order
from skirmish.rulesets.freeform.commands import (
    COMMANDS,
    AddUnit,
    AdjustHp,
    EditSheet,
    InitiativeRoll,
    Reorder,
    RollInitiative,
    SetInitiativeDice,
)
from skirmish.rulesets.freeform.examples.tavern import TAVERN
from skirmish.rulesets.freeform.roster import FreeformRoster
from skirmish.rulesets.freeform.sheet import ShownSheet, house_rules, initiative_of, sheet_of


class Freeform(Ruleset):
    key = "freeform"
    rank = 3
    title = _("Freeform")
    summary = _("Initiative, hit points and conditions. Suits any game.")
    roster = FreeformRoster()
    commands = COMMANDS
    procedures = (InitiativeRoll,)
    tactics = Tactics()
    examples = (TAVERN,)

    def show_sheet(self, state: State, unit: Unit, *, is_open: bool) -> ShownSheet:
        sheet = sheet_of(unit)
        return ShownSheet(sheet.hp < sheet.max_hp, sheet.hp <= 0, sheet if is_open else None)

    def strength(self, unit: Unit) -> int:
        return int(sheet_of(unit).hp > 0)

    def end_turn(self, context: CommandContext, unit: Unit) -> None:
        current = order.order_of(context.state)
        order.keep(context, replace(current, acted=(*current.acted, unit.id)))

    def settle(self, context: CommandContext) -> None:
        order.settle(context)

    def queue(self, known: KnownState) -> Iterator[QueueEntry]:
        state, current = known.state, order.order_of(known.state)
        seen, readable = (
            {unit.id: unit for unit in known.units},
            set(filter(known.reads_sheets_of, state.all(Side))),
        )
        statuses: dict[str, Status] = dict.fromkeys(current.acted, "acted")
        statuses.update(dict.fromkeys(state.turn.acting, "acting"))
        for unit in filter(None, map(seen.get, current.units)):
            initiative = initiative_of(unit) if unit.side in readable else None
            note = "" if initiative is None else initiative
            yield QueueEntry(unit.id, unit.name, unit.side, statuses.get(unit.id, "waiting"), unit.id, note)

    def recruit_actions(self, context: CommandContext) -> Iterator[Action]:
        command = AddUnit(name="", side=context.state.sides[0].id, col=0, row=0)
        ask = ("name", "side", "max_hp", "initiative", "hidden")
        yield offer(context, command, _("Unit"), ask=ask, options={"side": side_options(context)})

    def unit_actions(self, context: CommandContext, unit: Unit) -> Iterator[Action]:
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

    def general_actions(self, context: CommandContext) -> list[Action]:
        return allowed([offer(context, RollInitiative(), _("Roll initiative"))])

    def settings_actions(self, context: CommandContext) -> Iterator[Action]:
        command = SetInitiativeDice(initiative_dice=house_rules(context.state).notation)
        yield offer(context, command, _("Initiative dice"), ask=("initiative_dice",))
