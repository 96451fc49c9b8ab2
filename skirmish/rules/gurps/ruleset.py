from collections.abc import Iterator
from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.geometry.paths import Route
from skirmish.rules.battle import Battle
from skirmish.rules.forces import Unit
from skirmish.rules.gurps import fighter, offering, order, showing, turn
from skirmish.rules.gurps.bearings import yards_between
from skirmish.rules.gurps.commands import COMMANDS
from skirmish.rules.gurps.contest import ContestRoll
from skirmish.rules.gurps.deeds import FastDrawRoll
from skirmish.rules.gurps.injury import Endure
from skirmish.rules.gurps.roster import GurpsRoster
from skirmish.rules.gurps.strike import Strike
from skirmish.rules.gurps.tactics import GurpsTactics
from skirmish.rules.gurps.upkeep import Upkeep
from skirmish.rules.knowledge import Outlook
from skirmish.rules.offers import Offer
from skirmish.rules.ruleset import YARD_M, YARDS, Call, Place, Ruleset
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.words import _


class Gurps(Ruleset):
    key = "gurps"
    title = _("GURPS")
    summary = _("One-second turns on one-yard hexes. Who goes first depends on what each declares. Unofficial.")
    queue_title = _("Turn order")
    round_title = _("Second %(number)s")
    measure = YARDS
    has_move_limit = False
    roster = GurpsRoster()
    commands = COMMANDS
    procedures = (ContestRoll, Endure, FastDrawRoll, order.SpeedRoll, Strike, Upkeep)
    tactics = GurpsTactics()

    def fit(self, battle: Battle) -> Battle:
        return replace(battle, grid_kind="hex", cell_m=YARD_M)

    def show_sheet(self, state: State, unit: Unit, *, is_open: bool) -> showing.ShownSheet:
        return showing.show_sheet(unit, is_open=is_open)

    def is_down(self, unit: Unit) -> bool:
        return fighter.is_down(unit)

    def end_turn(self, table: Table, unit: Unit) -> None:
        order.end_turn(table, unit)

    def settle(self, table: Table) -> None:
        order.settle(table)

    def queue(self, outlook: Outlook) -> Iterator[Place]:
        return showing.queue(outlook)

    def call(self, table: Table) -> Call | None:
        return offering.call(table)

    def show_panel(self, outlook: Outlook) -> showing.ContestTable | None:
        return showing.contest_table(outlook)

    def distance_m(self, state: State, a: Position, b: Position) -> float:
        return yards_between(state, a, b) * YARD_M

    def allowance_m(self, state: State, unit: Unit) -> float:
        return turn.allowance_m(state, unit)

    def check_move(self, table: Table, unit: Unit) -> None:
        turn.require_unbound(table.state, unit)

    def moved(self, table: Table, unit: Unit, route: Route) -> None:
        turn.face_along(table, unit, route)

    def recruit_offers(self, table: Table) -> Iterator[Offer]:
        return offering.recruit_offers(table)

    def unit_offers(self, table: Table, unit: Unit) -> Iterator[Offer]:
        return offering.unit_offers(table, unit)

    def rare_unit_offers(self, table: Table, unit: Unit) -> Iterator[Offer]:
        return offering.rare_unit_offers(table, unit)

    def table_offers(self, table: Table) -> Iterator[Offer]:
        return offering.table_offers(table)

    def settings_offers(self, table: Table) -> Iterator[Offer]:
        return offering.settings_offers(table)
