from collections.abc import Iterator
from dataclasses import replace

from skirmish.rules.autopilot.tactics import Tactics
from skirmish.rules.forces import Side, Unit
from skirmish.rules.homebrew import order
from skirmish.rules.homebrew.commands import (
    COMMANDS,
    AddUnit,
    AdjustHp,
    EditSheet,
    InitiativeRoll,
    Reorder,
    RollInitiative,
    SetInitiativeDice,
)
from skirmish.rules.homebrew.roster import FreeformRoster
from skirmish.rules.homebrew.sheet import ShownSheet, house_rules, initiative_of, sheet_of
from skirmish.rules.knowledge import Outlook
from skirmish.rules.offers import Offer, allowed, offer, side_options
from skirmish.rules.ruleset import Place, Ruleset, Status
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.words import _


class Freeform(Ruleset):
    key = "homebrew"
    title = _("Freeform")
    summary = _("Initiative, hit points and conditions. Suits any game.")
    roster = FreeformRoster()
    commands = COMMANDS
    procedures = (InitiativeRoll,)
    tactics = Tactics()

    def show_sheet(self, state: State, unit: Unit, *, is_open: bool) -> ShownSheet:
        sheet = sheet_of(unit)
        return ShownSheet(sheet.hp < sheet.max_hp, sheet.hp <= 0, sheet if is_open else None)

    def strength(self, unit: Unit) -> int:
        return int(sheet_of(unit).hp > 0)

    def end_turn(self, table: Table, unit: Unit) -> None:
        current = order.order_of(table.state)
        order.keep(table, replace(current, acted=(*current.acted, unit.id)))

    def settle(self, table: Table) -> None:
        order.settle(table)

    def queue(self, outlook: Outlook) -> Iterator[Place]:
        state, current = outlook.state, order.order_of(outlook.state)
        seen, readable = (
            {unit.id: unit for unit in outlook.units},
            set(filter(outlook.reads_sheets_of, state.all(Side))),
        )
        statuses: dict[str, Status] = dict.fromkeys(current.acted, "acted")
        statuses.update(dict.fromkeys(state.turn.acting, "acting"))
        for unit in filter(None, map(seen.get, current.units)):
            initiative = initiative_of(unit) if unit.side in readable else None
            note = "" if initiative is None else initiative
            yield Place(unit.id, unit.name, unit.side, statuses.get(unit.id, "waiting"), unit.id, note)

    def recruit_offers(self, table: Table) -> Iterator[Offer]:
        command = AddUnit(name="", side=table.state.sides[0].id, col=0, row=0)
        ask = ("name", "side", "max_hp", "initiative", "hidden")
        yield offer(table, command, _("Unit"), ask=ask, options={"side": side_options(table)})

    def unit_offers(self, table: Table, unit: Unit) -> Iterator[Offer]:
        optional = [
            offer(table, AdjustHp(unit=unit.id, by=-1), _("−1 HP")),
            offer(table, AdjustHp(unit=unit.id, by=1), _("+1 HP")),
            offer(table, RollInitiative(unit=unit.id), _("Roll initiative")),
        ]
        if table.actor.is_gm:
            optional.append(offer(table, Reorder(unit=unit.id, by=-1), _("↑ Earlier")))
            optional.append(offer(table, Reorder(unit=unit.id, by=1), _("↓ Later")))
        yield from allowed(optional)
        ask = ("hp", "max_hp", "initiative", "initiative_bonus", "conditions")
        yield offer(table, EditSheet.describing(sheet_of(unit), unit=unit.id), _("Edit sheet"), ask=ask)

    def table_offers(self, table: Table) -> list[Offer]:
        return allowed([offer(table, RollInitiative(), _("Roll initiative"))])

    def settings_offers(self, table: Table) -> Iterator[Offer]:
        command = SetInitiativeDice.describing(house_rules(table.state))
        yield offer(table, command, _("Initiative dice"), ask=("die_count", "die_sides"))
