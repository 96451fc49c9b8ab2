from collections.abc import Iterable
from typing import Literal

from skirmish.geometry.paths import Gait, Route
from skirmish.rules.forces import Unit
from skirmish.rules.knowledge import Outlook
from skirmish.rules.memory import Question
from skirmish.rules.monastyr import (
    acting,
    deployment,
    duels,
    heroics,
    joining,
    melee,
    morale,
    mustering,
    offering,
    queue,
    regrouping,
    rounds,
    rulings,
    shooting,
    shown,
)
from skirmish.rules.monastyr.house import SetHouseRules
from skirmish.rules.monastyr.roster import MonastyrRoster
from skirmish.rules.monastyr.sheets import is_hero, squad_of
from skirmish.rules.monastyr.tactics import MonastyrTactics
from skirmish.rules.monastyr.troops import ON_FOOT
from skirmish.rules.offers import Offer
from skirmish.rules.ruleset import Place, Ruleset
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.words import _


class Monastyr(Ruleset):
    key = "monastyr"
    title = _("Monastyr")
    summary = _("Heroes and squads, with command, melee, shooting and morale rolled for you.")
    roster = MonastyrRoster()
    commands = (
        SetHouseRules,
        acting.HoldAll,
        deployment.SetDeployment,
        deployment.TakePlaces,
        duels.BreakOff,
        duels.Challenge,
        heroics.Act,
        heroics.GiveCommand,
        joining.ClaimSquad,
        joining.Join,
        joining.Leave,
        melee.Engage,
        morale.CallComposure,
        morale.RuleFlight,
        mustering.AddHero,
        mustering.AddSquad,
        regrouping.MergeSquads,
        mustering.Muster,
        regrouping.SplitSquad,
        rulings.EditHero,
        rulings.EditSquad,
        rulings.RecordWound,
        rulings.RuleFight,
        shooting.Reload,
        shooting.Shoot,
    )
    procedures = (
        deployment.Contest,
        duels.DuelRound,
        duels.Exchange,
        heroics.CommandTest,
        heroics.DeedTest,
        melee.DealWounds,
        melee.Melee,
        morale.ComposureTest,
        morale.RallyTest,
        queue.ReflexTest,
        rulings.TakeWound,
        shooting.Volley,
    )
    tactics = MonastyrTactics()

    def show_sheet(self, state: State, unit: Unit, *, is_open: bool) -> shown.ShownSheet:
        return shown.show_sheet(state, unit, is_open=is_open)

    def strength(self, unit: Unit) -> int:
        return int(unit.fate != "fallen") if is_hero(unit) else squad_of(unit).standing

    def end_turn(self, table: Table, unit: Unit) -> None:
        acting.end_turn(table, unit)

    def settle(self, table: Table) -> None:
        rounds.settle(table)

    def interrupted(self, table: Table, question: Question) -> None:
        rounds.take_up_again(table, question)

    def queue(self, outlook: Outlook) -> Iterable[Place]:
        return queue.places(outlook)

    def show_panel(self, outlook: Outlook) -> shown.Panel:
        return shown.show_panel(outlook)

    def allowance_m(self, state: State, unit: Unit) -> float:
        return acting.allowance_m(state, unit)

    def gait(self, unit: Unit) -> Gait:
        return ON_FOOT if is_hero(unit) else squad_of(unit).troops.gait

    def deploys(self, state: State, side: str, unit: Unit) -> Literal["zone", "anywhere"] | None:
        return deployment.deploys(state, side, unit)

    def moved(self, table: Table, unit: Unit, route: Route) -> None:
        acting.moved(table, unit, route)

    def recruit_offers(self, table: Table) -> Iterable[Offer]:
        return offering.recruit_offers(table)

    def unit_offers(self, table: Table, unit: Unit) -> Iterable[Offer]:
        return offering.unit_offers(table, unit)

    def rare_unit_offers(self, table: Table, unit: Unit) -> Iterable[Offer]:
        return offering.rare_unit_offers(table, unit)

    def table_offers(self, table: Table) -> Iterable[Offer]:
        return offering.table_offers(table)

    def settings_offers(self, table: Table) -> Iterable[Offer]:
        return offering.settings_offers(table)
