"""All that the ruleset remembers apart from the sheets. Sealed declarations lie here, where no template can reach."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from skirmish.api import CommandContext, Modifier, Position, State, TurnOrder, Value, to_json
from skirmish.rulesets.gurps.dice import Score

# A contest that is `called` waits for the next second.
Stage = Literal["called", "declaring", "revealed", "rolling", "acting", "over"]
UNDER_WAY: tuple[Stage, ...] = ("declaring", "revealed", "rolling", "acting")
RollKind = Literal["contest", "attack", "defence", "damage", "health", "fast-draw"]
# A critical's weight, which is 0 unless a house rule counts them, and the margin. The greater acts first.
Rank = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What a fighter has declared for a contest.

    `stops` are the waypoints and the end of a path `hexes` long. `seat` made it, or with none the GM.
    """

    action: str = "do-nothing"
    weapon: str = ""
    target: str = ""
    words: str = ""
    stops: tuple[Position, ...] = ()
    hexes: int = 0
    seat: str = ""


@dataclass(frozen=True, kw_only=True)
class Contestant:
    """One fighter's part in a contest. The score is kept as it stood when he rolled."""

    declaration: Declaration | None = None
    score: Score | None = None
    faces: tuple[int, ...] = ()
    rank: Rank | None = None
    moved: bool = False
    injured: bool = False

    @property
    def declared(self) -> Declaration:
        """Whoever declares nothing does nothing."""
        return self.declaration or Declaration()

    @property
    def is_idle(self) -> bool:
        return self.declared.action == "do-nothing"


@dataclass(frozen=True, kw_only=True)
class Contest:
    stage: Stage
    entries: dict[str, Contestant]

    def tied_with(self, unit_id: str) -> list[str]:
        """Those who act at the same instant as a fighter, himself among them."""
        rank = self.entries[unit_id].rank
        return [each for each, entry in self.entries.items() if entry.rank == rank]


@dataclass(frozen=True, kw_only=True)
class Wound:
    """An injury dealt, which takes effect once everyone it `awaits` has acted."""

    unit: str
    injury: int
    working: Value = ""
    awaits: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ruling:
    """A modifier that the GM has put on a fighter's next roll of one kind."""

    unit: str
    roll: RollKind
    modifier: Modifier


@dataclass(frozen=True, kw_only=True)
class Order:
    """The stored turn order.

    `opened` and `acted` are this second's. `current` is mid-turn, even while an `interrupter` has the floor.

    `lots` break ties, `speed_dice` are the 1d6 option's, and `ranks` are those of the last contest played out.
    """

    lots: dict[str, str] = field(default_factory=dict)
    speed_dice: dict[str, int] = field(default_factory=dict)
    ranks: dict[str, Rank] = field(default_factory=dict)
    opened: tuple[str, ...] = ()
    acted: tuple[str, ...] = ()
    current: str = ""
    interrupter: str = ""
    contest: Contest | None = None
    wounds: tuple[Wound, ...] = ()
    rulings: tuple[Ruling, ...] = ()

    def contest_at(self, *stages: Stage) -> Contest | None:
        return self.contest if self.contest and self.contest.stage in stages else None


def order_of(state: State) -> Order:
    """Reads the stored turn order.

    A contest's entries come by name, since PostgreSQL does not keep the order of a JSON object's keys.
    """
    order = state.turn_order.data_as(Order)
    if order.contest is None:
        return order
    entries = order.contest.entries
    by_name = sorted(entries, key=lambda each: (state.units[each].name if each in state.units else "", each))
    if by_name == list(entries):
        return order
    return replace(order, contest=replace(order.contest, entries={each: entries[each] for each in by_name}))


def update_order(context: CommandContext, **changes: Any) -> Order:
    order = replace(order_of(context.state), **changes)
    context.put(TurnOrder(data=to_json(order)))
    return order


def update_contest(context: CommandContext, **changes: Any) -> None:
    contest = order_of(context.state).contest
    assert contest
    update_order(context, contest=replace(contest, **changes))


def update_entry(context: CommandContext, unit_id: str, **changes: Any) -> None:
    contest = order_of(context.state).contest
    assert contest
    update_contest(context, entries=contest.entries | {unit_id: replace(contest.entries[unit_id], **changes)})
