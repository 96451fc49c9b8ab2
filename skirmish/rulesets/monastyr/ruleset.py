"""The Monastyr ruleset: its answers to what the engine asks."""

from collections.abc import Iterable
from typing import Literal

from skirmish.api import (
    Action,
    CommandContext,
    Health,
    KnownState,
    Link,
    MoveAbilities,
    Procedure,
    Question,
    QueueEntry,
    Route,
    Ruleset,
    State,
    Threat,
    Unit,
    _,
    emblem_for_name,
)
from skirmish.rulesets.monastyr import actions, danger, display, queue, rounds
from skirmish.rulesets.monastyr.commands import (
    base,
    deployment,
    duels,
    grenades,
    heroics,
    melee,
    membership,
    morale,
    muster,
    regrouping,
    rulings,
    shooting,
)
from skirmish.rulesets.monastyr.examples.inn import INN
from skirmish.rulesets.monastyr.examples.siege import SIEGE
from skirmish.rulesets.monastyr.examples.street import STREET
from skirmish.rulesets.monastyr.house_rules import SetHouseRules, house_rules
from skirmish.rulesets.monastyr.order import order_of
from skirmish.rulesets.monastyr.roster import MonastyrRoster
from skirmish.rulesets.monastyr.sheet import hero_of, is_hero, squad_of
from skirmish.rulesets.monastyr.tactics import MonastyrTactics
from skirmish.rulesets.monastyr.troops import ON_FOOT


class Monastyr(Ruleset):
    key = "monastyr"
    rank = 1
    title = _("Monastyr")
    summary = _("Heroes and squads, with command, melee, shooting and morale rolled for you.")
    roster = MonastyrRoster()
    commands = (
        SetHouseRules,
        base.HoldAll,
        base.StayEngaged,
        deployment.SetDeployment,
        deployment.TakePlaces,
        duels.BreakOff,
        duels.Challenge,
        grenades.ThrowGrenade,
        heroics.Act,
        heroics.GiveCommand,
        membership.ClaimSquad,
        membership.Join,
        membership.Leave,
        melee.Engage,
        morale.CallComposure,
        morale.RuleFlight,
        muster.AddHero,
        muster.AddSquad,
        regrouping.MergeSquads,
        muster.Muster,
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
        grenades.Grenade,
        grenades.Splinters,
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
    examples = (STREET, SIEGE, INN)

    def show_sheet(self, state: State, unit: Unit, *, is_open: bool) -> display.ShownSheet:
        return display.show_sheet(state, unit, is_open=is_open)

    def show_health(self, state: State, unit: Unit, *, is_open: bool) -> Health:
        if not is_hero(unit):
            squad = squad_of(unit)
            return Health.of(squad.fresh + squad.wounded / 2, squad.standing + squad.out)
        wounds, out_at = hero_of(unit).wounds, house_rules(state).hero_out_at
        if is_open and unit.fate != "fallen":
            return Health.of(out_at - wounds, out_at)
        return Health.at_a_glance(is_hurt=wounds > 0, is_down=unit.fate == "fallen")

    def emblem_of(self, unit: Unit) -> str:
        # Firearms and professions are on the sheet, which may be closed.
        return emblem_for_name(unit.name, "warrior") if is_hero(unit) else squad_of(unit).troops.emblem

    def strength(self, unit: Unit) -> int:
        return int(unit.fate != "fallen") if is_hero(unit) else squad_of(unit).standing

    def stand_down(self, context: CommandContext) -> None:
        rounds.stand_down(context)

    def end_turn(self, context: CommandContext, unit: Unit) -> None:
        base.end_turn(context, unit)

    def settle(self, context: CommandContext) -> None:
        rounds.settle(context)

    def queued_procedures(self, state: State) -> list[Procedure]:
        return [task.procedure(state) for task in order_of(state).tasks]

    def interrupted(self, context: CommandContext, question: Question) -> None:
        rounds.requeue(context, question)

    def queue(self, known: KnownState) -> Iterable[QueueEntry]:
        return queue.places(known)

    def links(self, state: State) -> list[Link]:
        return display.links(state)

    def show_panel(self, known: KnownState) -> display.Panel:
        return display.show_panel(known)

    def allowance_m(self, state: State, unit: Unit) -> float:
        return base.allowance_m(state, unit)

    def abilities(self, unit: Unit) -> MoveAbilities:
        return ON_FOOT if is_hero(unit) else squad_of(unit).troops.abilities

    def deploys(self, state: State, side: str, unit: Unit) -> Literal["zone", "anywhere"] | None:
        return deployment.deploys(state, side, unit)

    def moved(self, context: CommandContext, unit: Unit, route: Route) -> None:
        base.moved(context, unit, route)

    def threat(self, state: State, unit: Unit, *, is_open: bool) -> Threat:
        return danger.threat(state, unit, is_open=is_open)

    def chance_of_shot(self, known: KnownState, shooter: Unit, target: Unit) -> float:
        return danger.chance_of_shot(known, shooter, target)

    def chance_of_charge(self, known: KnownState, charger: Unit, target: Unit) -> float | None:
        return danger.chance_of_charge(known, charger, target)

    def recruit_actions(self, context: CommandContext) -> Iterable[Action]:
        return actions.recruit_actions(context)

    def unit_actions(self, context: CommandContext, unit: Unit) -> Iterable[Action]:
        return actions.unit_actions(context, unit)

    def rare_unit_actions(self, context: CommandContext, unit: Unit) -> Iterable[Action]:
        return actions.rare_unit_actions(context, unit)

    def general_actions(self, context: CommandContext) -> Iterable[Action]:
        return actions.general_actions(context)

    def settings_actions(self, context: CommandContext) -> Iterable[Action]:
        return actions.settings_actions(context)
