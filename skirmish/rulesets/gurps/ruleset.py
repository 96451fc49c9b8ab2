"""The GURPS ruleset: its answers to what the engine asks."""

from collections.abc import Iterator
from dataclasses import replace

from skirmish.api import (
    YARD_M,
    YARDS,
    Action,
    Battle,
    CommandContext,
    Health,
    KnownState,
    Link,
    MoveAbilities,
    Position,
    QueueEntry,
    Route,
    Ruleset,
    State,
    Threat,
    Unit,
    WaitingFor,
    _,
)
from skirmish.rulesets.gurps import actions, danger, display, queue, sheet, turn
from skirmish.rulesets.gurps.combat.handling import FastDrawRoll
from skirmish.rulesets.gurps.combat.injury import Endure
from skirmish.rulesets.gurps.combat.strike import Strike
from skirmish.rulesets.gurps.commands import COMMANDS
from skirmish.rulesets.gurps.contests.contest import ContestRoll
from skirmish.rulesets.gurps.examples.standoff import STANDOFF
from skirmish.rulesets.gurps.facing import yards_between
from skirmish.rulesets.gurps.gcs.files import GCS_READER
from skirmish.rulesets.gurps.roster import GurpsRoster
from skirmish.rulesets.gurps.sheet import fighter_of
from skirmish.rulesets.gurps.tactics import GurpsTactics
from skirmish.rulesets.gurps.upkeep import Upkeep


class Gurps(Ruleset):
    key = "gurps"
    rank = 2
    title = _("GURPS")
    summary = _("One-second turns on one-yard hexes. Who goes first depends on what each declares. Unofficial.")
    queue_title = _("Turn order")
    round_title = _("Second %(number)s")
    measure = YARDS
    has_move_limit = False
    tells_area_distances = True
    roster = GurpsRoster()
    commands = COMMANDS
    procedures = (ContestRoll, Endure, FastDrawRoll, queue.SpeedRoll, Strike, Upkeep)
    tactics = GurpsTactics()
    examples = (STANDOFF,)
    file_readers = (GCS_READER,)

    def fit(self, battle: Battle) -> Battle:
        return replace(battle, grid_kind="hex", cell_m=YARD_M)

    def show_sheet(self, state: State, unit: Unit, *, is_open: bool) -> display.ShownSheet:
        return display.show_sheet(unit, is_open=is_open)

    def show_health(self, state: State, unit: Unit, *, is_open: bool) -> Health:
        fighter = sheet.fighter_of(unit)
        if is_open and not fighter.senseless:
            # He may fight on below 0 HP, so a sliver is left for as long as he does.
            return Health.of(max(0.5, fighter.hp_left), fighter.character.full_hp)
        return Health.at_a_glance(is_hurt=fighter.injury > 0, is_down=fighter.senseless)

    def is_down(self, unit: Unit) -> bool:
        return sheet.is_down(unit)

    def stand_down(self, context: CommandContext) -> None:
        queue.stand_down(context)

    def end_turn(self, context: CommandContext, unit: Unit) -> None:
        queue.end_turn(context, unit)

    def settle(self, context: CommandContext) -> None:
        queue.settle(context)

    def queue(self, known: KnownState) -> Iterator[QueueEntry]:
        return display.queue(known)

    def waiting_for(self, context: CommandContext) -> WaitingFor | None:
        return actions.waiting_for(context)

    def links(self, state: State) -> Iterator[Link]:
        return display.declared_links(state)

    def show_panel(self, known: KnownState) -> display.ContestTable | None:
        return display.contest_table(known)

    def distance_m(self, state: State, a: Position, b: Position) -> float:
        return yards_between(state, a, b) * YARD_M

    def allowance_m(self, state: State, unit: Unit) -> float:
        return turn.allowance_m(state, unit)

    def abilities(self, unit: Unit) -> MoveAbilities:
        """Stairs or a squeeze that would cost more than his Move take just the whole of it."""
        return MoveAbilities(whole_move_m=max(1, fighter_of(unit).move) * YARD_M)

    def check_move(self, context: CommandContext, unit: Unit) -> None:
        turn.require_unbound(context.state, unit)

    def moved(self, context: CommandContext, unit: Unit, route: Route) -> None:
        turn.face_along(context, unit, route)

    def explored(self, context: CommandContext, unit: Unit, route: Route) -> None:
        turn.face_along(context, unit, route)

    def threat(self, state: State, unit: Unit, *, is_open: bool) -> Threat:
        return danger.threat(unit, is_open=is_open)

    def chance_of_shot(self, known: KnownState, shooter: Unit, target: Unit) -> float | None:
        return danger.chance_of_shot(known, shooter, target)

    def chance_of_charge(self, known: KnownState, charger: Unit, target: Unit) -> float | None:
        return danger.chance_of_charge(known, charger, target)

    def recruit_actions(self, context: CommandContext) -> Iterator[Action]:
        return actions.recruit_actions(context)

    def unit_actions(self, context: CommandContext, unit: Unit) -> Iterator[Action]:
        return actions.unit_actions(context, unit)

    def rare_unit_actions(self, context: CommandContext, unit: Unit) -> Iterator[Action]:
        return actions.rare_unit_actions(context, unit)

    def general_actions(self, context: CommandContext) -> Iterator[Action]:
        return actions.general_actions(context)

    def settings_actions(self, context: CommandContext) -> Iterator[Action]:
        return actions.settings_actions(context)
