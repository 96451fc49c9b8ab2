"""The class that a ruleset extends. Nothing outside a ruleset's package asks which one is in play.

Beside the module that defines one lie its `templates/rulesets/KEY/` (with `sheet.html`, `token.html` and `panel.html`),
its `static/css/rulesets/KEY.css` and its `locale/`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, cast

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import MoveAbilities, Route
from skirmish.rules.commands import COMMANDS, PROCEDURES
from skirmish.rules.commands.areas import area_form
from skirmish.rules.display import METRES, Health, Measure, QueueEntry, WaitingFor
from skirmish.rules.emblems import emblem_for_name
from skirmish.rules.engine.action import Action
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.procedure import Procedure
from skirmish.rules.file_reader import FileReader
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.effects import Link
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.questions import Question
from skirmish.rules.records.state import State
from skirmish.rules.records.threats import Threat
from skirmish.rules.records.turn import TurnOrder
from skirmish.rules.roster import Roster
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import Phrase, _


class Ruleset(ABC):
    key: ClassVar[str]
    title: ClassVar[Phrase]
    summary: ClassVar[Phrase]
    roster: ClassVar[Roster[Any]]
    # Rulesets are offered lowest rank first, and the first is the default.
    rank: ClassVar[int] = 100
    queue_title: ClassVar[Phrase] = _("Initiative")
    round_title: ClassVar[Phrase] = _("Round %(number)s")
    measure: ClassVar[Measure] = METRES
    # Whether the GM's limit of 10 to 20 m a round applies.
    has_move_limit: ClassVar[bool] = True
    # Whether those whom an area catches are listed with their distances from its origin.
    tells_area_distances: ClassVar[bool] = False
    # Whether units can share a turn, by `form_group`; and whether the GM is offered the setting `skip_downed`.
    has_groups: ClassVar[bool] = False
    leaves_the_downed: ClassVar[bool] = False
    commands: ClassVar[tuple[type[Command], ...]] = ()
    procedures: ClassVar[tuple[type[Procedure], ...]] = ()
    file_readers: ClassVar[tuple[FileReader, ...]] = ()
    # A `Tactics`, and `Example`s. Both are built on the rules, which therefore cannot import them.
    tactics: ClassVar[Any]
    examples: ClassVar[tuple[Any, ...]] = ()

    @cached_property
    def verbs(self) -> Mapping[str, type[Command]]:
        """Every command that can be sent under these rules, the common ones included."""
        return {each.verb: each for each in (*self.commands, *COMMANDS)}

    @property
    def procedure_kinds(self) -> Mapping[str, type[Procedure]]:
        return {each.kind: each for each in (*PROCEDURES, *self.procedures)}

    def fit(self, battle: Battle) -> Battle:
        """The settings with whatever these rules insist on, such as the grid."""
        return battle

    # The sheet

    @abstractmethod
    def show_sheet(self, state: State, unit: Unit, *, is_open: bool) -> object:
        """What the templates get of a unit's sheet: an immutable value, with no secret when the sheet is closed.

        It, `show_health`, `emblem_of` and `allowance_m` are asked again only when the unit, one travelling with it, the
        round, the settings or the turn order has changed, or its turn has come or gone.
        """

    def show_gm_sheet(self, state: State, unit: Unit) -> object:
        """What the GM gets in place of the open sheet, if that leaves out a secret of the GM's. Otherwise None."""
        return None

    def without_secrets(self, unit: Unit) -> Unit:
        """The unit, less whatever on its sheet only the GM knows. A change to that does not stop a take-back."""
        return unit

    def show_health(self, state: State, unit: Unit, *, is_open: bool) -> Health:
        """What its health bar shows. With the sheet closed, no more than anyone who sees the unit can tell."""
        standing, (wounded, out) = self.strength(unit), self.roster.casualties(self.roster.sheet(unit.sheet))
        if standing + out > 1:
            return Health.of(standing - wounded / 2, standing + out)
        return Health.at_a_glance(is_hurt=bool(wounded), is_down=not standing)

    def emblem_of(self, unit: Unit) -> str:
        """The key in `EMBLEMS` for a unit of its kind. Everyone sees it, so it must not tell of a closed sheet."""
        return emblem_for_name(unit.name)

    def is_down(self, unit: Unit) -> bool:
        """Whether it lies senseless, and so sees nothing for its side."""
        return False

    def strength(self, unit: Unit) -> int:
        """Men standing, or 1 for a fighter still up. Anyone who sees the unit can tell."""
        return int(not self.is_down(unit))

    # The turn order

    def begin(self, context: CommandContext) -> None:  # noqa: B027
        """The GM has started a fight, and its first round has begun. After exploring, that need not be round 1."""

    def stand_down(self, context: CommandContext) -> None:
        """Exploring is about to begin. Clears all that should not outlast a fight, so that the next starts afresh."""
        context.put(TurnOrder())

    @abstractmethod
    def end_turn(self, context: CommandContext, unit: Unit) -> None:
        """A unit whose turn it is has done."""

    @abstractmethod
    def settle(self, context: CommandContext) -> None:
        """Runs after every command: takes in units that came, went or were hidden, and passes the turn on."""

    def queued_procedures(self, state: State) -> Sequence[Procedure]:
        """Those stored in the turn order to be started later. A file in which they cannot be read is refused."""
        return ()

    def form_group(self, context: CommandContext, units: Sequence[Unit]) -> None:  # noqa: B027
        """Units have arrived together, and the GM wants them in the order as one."""

    def interrupted(self, context: CommandContext, question: Question) -> None:  # noqa: B027
        """A question was called off before its matter was settled: by a ruling, or by the end of the battle."""

    @abstractmethod
    def queue(self, known: KnownState) -> Iterable[QueueEntry]:
        """The order of play, with no trace of a unit the viewpoint does not see."""

    def waiting_for(self, context: CommandContext) -> WaitingFor | None:
        return None

    def show_panel(self, known: KnownState) -> object:
        """Anything more that a viewpoint should see under the queue, as an immutable value for `panel.html`."""
        return None

    def links(self, state: State) -> Iterable[Link]:
        """The lines that last, such as between engaged units. Each viewpoint is shown those whose units it sees."""
        return ()

    # Movement

    def distance_m(self, state: State, a: Position, b: Position) -> float:
        """How far apart two places are, as these rules count a range. Whatever shows a distance shows this one."""
        rule, elevation_m = state.battle.diagonal_rule, state.field.obstacles.elevation_m
        if rule.kind == "true":
            return state.field.sight.distance_m(a, b)
        flat_m = rule.across((a.col - b.col) * rule.cell_m, (a.row - b.row) * rule.cell_m)
        return rule.across(flat_m, elevation_m(a) - elevation_m(b))

    def allowance_m(self, state: State, unit: Unit) -> float:
        """How far it may move in all this round."""
        return unit.move_limit_m or state.battle.round_limit_m or state.battle.move_limit_m

    def abilities(self, unit: Unit) -> MoveAbilities:
        return MoveAbilities()

    def deploys(self, state: State, side: str, unit: Unit) -> Literal["zone", "anywhere"] | None:
        """Where a side's players may place a unit before the start, if they may."""
        return "zone" if unit.side == side else None

    def check_move(self, context: CommandContext, unit: Unit) -> None:  # noqa: B027
        """Refuses when a unit whose turn it is may not move or handle a door."""

    def moved(self, context: CommandContext, unit: Unit, route: Route) -> None:  # noqa: B027
        """A unit has walked a route, or spent movement where it stands."""

    def explored(self, context: CommandContext, unit: Unit, route: Route) -> None:  # noqa: B027
        """A unit has walked a route while exploring, when neither `check_move` nor `moved` is called."""

    # Danger

    def threat(self, state: State, unit: Unit, *, is_open: bool) -> Threat:
        """What a unit could do on its next turn. With its sheet closed, what any that looks like it could."""
        return Threat(math.inf, (unit.move_limit_m if is_open else None) or state.battle.move_limit_m)

    def chance_of_shot(self, known: KnownState, shooter: Unit, target: Unit) -> float | None:
        """That its best shot would hit. It is asked only where both sheets are open."""
        return None

    def chance_of_charge(self, known: KnownState, charger: Unit, target: Unit) -> float | None:
        """That it would get the better of the target, having come into contact where it stands. Likewise."""
        return None

    # Actions

    @abstractmethod
    def recruit_actions(self, context: CommandContext) -> Iterable[Action]:
        """The GM's forms for putting units on the map. A click on the map fills their `col`, `row` and `level`."""

    def unit_actions(self, context: CommandContext, unit: Unit) -> Iterable[Action]:
        """What the viewer can do with a unit they run."""
        return ()

    def rare_unit_actions(self, context: CommandContext, unit: Unit) -> Iterable[Action]:
        """The same, but seldom wanted and so folded away, such as the GM's rulings."""
        return ()

    def actions_for_several(self, context: CommandContext, units: Sequence[Unit]) -> Iterable[Action]:
        """What the GM can do at once to several picked units."""
        return ()

    def general_actions(self, context: CommandContext) -> Iterable[Action]:
        """What the viewer, GM or player, can do with no unit picked."""
        return ()

    def area_action(self, context: CommandContext) -> Action:
        """The form of the Area tool. Its command is an `AddArea`, whose `points` and `level` are picked on the map."""
        return area_form(context)

    def settings_actions(self, context: CommandContext) -> Iterable[Action]:
        """The GM's forms for house rules."""
        return ()


def ruleset_of(state: State) -> Ruleset:
    """`state.ruleset` with its whole type, which the state itself cannot name."""
    return cast(Ruleset, state.ruleset)
