"""What the engine asks of a set of rules. Nothing outside a ruleset's package asks which one is in play.

Each also has `sheet.html`, `token.html` and `panel.html` in `templates/rulesets/<key>/`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from skirmish.geometry.grid import Position
from skirmish.geometry.paths import Gait, Route
from skirmish.rules.battle import Battle
from skirmish.rules.command import Command
from skirmish.rules.forces import Unit
from skirmish.rules.knowledge import Outlook
from skirmish.rules.memory import Question
from skirmish.rules.offers import Offer
from skirmish.rules.procedure import Procedure
from skirmish.rules.roster import Roster
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.words import Phrase, Value, _

if TYPE_CHECKING:
    from skirmish.rules.autopilot.tactics import Tactics

YARD_M = 0.9144


@dataclass(frozen=True)
class Measure:
    """A unit of length: its size, and how a number of them is written."""

    metres: float
    phrase: Phrase


METRES = Measure(1.0, _("%(number)s m"))
YARDS = Measure(YARD_M, _("%(number)s yd"))


Status = Literal["acted", "acting", "waiting"]


class Place(NamedTuple):
    """One row of the queue: a unit, or a slot that a side will fill. `id` is unique within the queue."""

    id: str
    label: Value
    side: str
    status: Status
    unit: str = ""
    note: Value = ""


@dataclass(frozen=True)
class Call:
    """What the table is waiting for while it is nobody's turn. `is_yours` when that is the actor."""

    words: Phrase
    is_yours: bool = False


class Ruleset(ABC):
    key: ClassVar[str]
    title: ClassVar[Phrase]
    summary: ClassVar[Phrase]
    roster: ClassVar[Roster[Any]]
    queue_title: ClassVar[Phrase] = _("Initiative")
    round_title: ClassVar[Phrase] = _("Round %(number)s")
    measure: ClassVar[Measure] = METRES
    # Whether the GM's limit of 10 to 20 m a round applies.
    has_move_limit: ClassVar[bool] = True
    commands: ClassVar[tuple[type[Command], ...]] = ()
    procedures: ClassVar[tuple[type[Procedure], ...]] = ()
    tactics: ClassVar["Tactics"]

    def fit(self, battle: Battle) -> Battle:
        """The settings with whatever these rules insist on, such as the grid."""
        return battle

    # The sheet

    @abstractmethod
    def show_sheet(self, state: State, unit: Unit, *, is_open: bool) -> object:
        """What the templates get of a unit's sheet: an immutable value, with no secret when the sheet is closed.

        It and `allowance_m` are asked again only when the unit, one travelling with it, the round, the settings or the
        agenda has changed, or its turn has come or gone.
        """

    def is_down(self, unit: Unit) -> bool:
        """Whether it lies senseless, and so sees nothing for its side."""
        return False

    def strength(self, unit: Unit) -> int:
        """Men standing, or 1 for a fighter still up. Anyone who sees the unit can tell."""
        return int(not self.is_down(unit))

    # The turn order

    def begin(self, table: Table) -> None:  # noqa: B027
        """The GM has started the battle, and round 1 has begun."""

    @abstractmethod
    def end_turn(self, table: Table, unit: Unit) -> None:
        """A unit whose turn it is has done."""

    @abstractmethod
    def settle(self, table: Table) -> None:
        """Runs after every command: takes in units that came, went or were hidden, and passes the turn on."""

    def interrupted(self, table: Table, question: Question) -> None:  # noqa: B027
        """A question was called off before its matter was settled: by a ruling, or by the end of the battle."""

    @abstractmethod
    def queue(self, outlook: Outlook) -> Iterable[Place]:
        """The order of play, with no trace of a unit the viewpoint does not see."""

    def call(self, table: Table) -> Call | None:
        return None

    def show_panel(self, outlook: Outlook) -> object:
        """Anything more that a viewpoint should see under the queue, as an immutable value for `panel.html`."""
        return None

    # Movement

    def distance_m(self, state: State, a: Position, b: Position) -> float:
        """How far apart two places are, as these rules count a range. Whatever shows a distance shows this one."""
        return state.field.sight.distance_m(a, b)

    def allowance_m(self, state: State, unit: Unit) -> float:
        """How far it may move in all this round."""
        return unit.move_limit_m or state.battle.round_limit_m or state.battle.move_limit_m

    def gait(self, unit: Unit) -> Gait:
        return Gait()

    def deploys(self, state: State, side: str, unit: Unit) -> Literal["zone", "anywhere"] | None:
        """Where a side's players may place a unit before the start, if they may."""
        return "zone" if unit.side == side else None

    def check_move(self, table: Table, unit: Unit) -> None:  # noqa: B027
        """Refuses when a unit whose turn it is may not move or handle a door."""

    def moved(self, table: Table, unit: Unit, route: Route) -> None:  # noqa: B027
        """A unit has walked a route, or spent movement where it stands."""

    # Actions

    @abstractmethod
    def recruit_offers(self, table: Table) -> Iterable[Offer]:
        """The GM's forms for putting units on the map. A click on the map fills their `col`, `row` and `level`."""

    def unit_offers(self, table: Table, unit: Unit) -> Iterable[Offer]:
        """What the viewer can do with a unit they run."""
        return ()

    def rare_unit_offers(self, table: Table, unit: Unit) -> Iterable[Offer]:
        """The same, but seldom wanted and so folded away, such as the GM's rulings."""
        return ()

    def table_offers(self, table: Table) -> Iterable[Offer]:
        """What the viewer, GM or player, can do with no unit picked."""
        return ()

    def settings_offers(self, table: Table) -> Iterable[Offer]:
        """The GM's forms for house rules."""
        return ()
