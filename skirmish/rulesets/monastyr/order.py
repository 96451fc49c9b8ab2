"""What these rules remember about the round, kept in the battle's `TurnOrder`."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from skirmish.api import CommandContext, Json, Procedure, State, TurnOrder, Unit, from_json, to_json
from skirmish.rulesets.monastyr.sheet import Men, squad_of

Stage = Literal["turns", "melees", "morale"]
Cause = Literal["won", "beaten", "bloodied", "charged", "halved", "leaderless", "shot-at"]


@dataclass(frozen=True)
class Rank:
    """A hero's Reflex test: `margin` is None until it is rolled, and `lot` breaks the last ties."""

    lot: str
    margin: int | None = None


@dataclass(frozen=True)
class Duel:
    """A duel between a hero and a foe.

    `men` are those of the foe who are locked with the hero, when the foe is a squad.
    """

    hero: str
    foe: str
    men: Men

    @property
    def pair(self) -> tuple[str, str]:
        return self.hero, self.foe


@dataclass(frozen=True)
class Placing:
    """Who deploys. `side` foresaw the fight or won the contest; `ready` are the losers who have taken their places."""

    form: Literal["zones", "gm", "foreseen", "advantage", "control"] = "zones"
    side: str = ""
    ready: tuple[str, ...] = ()


@dataclass(frozen=True)
class Task:
    """A procedure waiting to be started."""

    kind: str
    arguments: Json

    def procedure(self, state: State) -> Procedure:
        kind: type[Procedure] = state.ruleset.procedure_kinds[self.kind]
        return from_json(self.arguments, kind)


@dataclass(frozen=True, kw_only=True)
class Order:
    """The stored state of the round."""

    placing: Placing = Placing()
    ranks: dict[str, Rank] = field(default_factory=dict)
    engagements: tuple[tuple[str, str], ...] = ()
    duels: tuple[Duel, ...] = ()
    # For each squad, the hero who last commanded it.
    leaders: dict[str, str] = field(default_factory=dict)
    tasks: tuple[Task, ...] = ()

    # The rest lasts for one round.
    stage: Stage = "turns"
    acted: tuple[str, ...] = ()
    # Squads drawn into a fight before their turn, and those that began the round in one.
    caught: tuple[str, ...] = ()
    pinned: tuple[str, ...] = ()
    # The side that had the latest slot, and the unit that has begun the present turn.
    slot: str = ""
    chosen: str = ""
    bonuses: dict[str, int] = field(default_factory=dict)
    charging: tuple[str, ...] = ()
    causes: tuple[tuple[str, Cause], ...] = ()

    @property
    def engaged(self) -> set[str]:
        return {each for pair in self.engagements for each in pair}

    def has_had_turn(self, unit: Unit) -> bool:
        return unit.id in self.acted or unit.id in self.caught

    def foes_of(self, squad: Unit) -> list[str]:
        """The squads that it is engaged with."""
        return [each for pair in self.engagements if squad.id in pair for each in pair if each != squad.id]

    def duels_of(self, unit: Unit) -> list[Duel]:
        return [duel for duel in self.duels if unit.id in duel.pair]

    def duel_between(self, a: str, b: str) -> Duel | None:
        return next((duel for duel in self.duels if {a, b} == set(duel.pair)), None)

    def free_men(self, squad: Unit) -> Men:
        """Those standing who are in no duel."""
        men = squad_of(squad).men
        for duel in self.duels:
            if duel.foe == squad.id:
                men -= duel.men
        return men

    def with_duels_passed(self, source: Unit, heir: Unit, heroes: Container[str]) -> "Order":
        """The men of one squad who duel these heroes go on as men of another."""
        men: dict[tuple[str, str], Men] = {}
        for duel in self.duels:
            pair = duel.hero, heir.id if duel.foe == source.id and duel.hero in heroes else duel.foe
            men[pair] = men.get(pair, Men()) + duel.men
        return replace(self, duels=tuple(Duel(*pair, locked) for pair, locked in men.items()))

    def for_next_round(self) -> "Order":
        return Order(
            ranks=self.ranks,
            engagements=self.engagements,
            duels=self.duels,
            leaders=self.leaders,
            pinned=tuple(sorted(self.engaged)),
        )


def order_of(state: State) -> Order:
    return state.turn_order.data_as(Order)


def keep(context: CommandContext, order: Order) -> None:
    """Stores the order."""
    if (data := to_json(order)) != context.state.turn_order.data:
        context.put(TurnOrder(data=data))


def update_order(context: CommandContext, **changes: Any) -> None:
    order = order_of(context.state)
    if changes := {name: value for name, value in changes.items() if getattr(order, name) != value}:
        context.put(TurnOrder(data=(context.state.turn_order.data or to_json(order)) | to_json(changes)))


def schedule(context: CommandContext, *procedures: Procedure) -> None:
    """Has these started one after another, before any that were already waiting."""
    if tasks := [Task(each.kind, to_json(each)) for each in procedures]:
        update_order(context, tasks=(*tasks, *order_of(context.state).tasks))


def note_morale_cause(context: CommandContext, squad: Unit, cause: Cause) -> None:
    """Notes something that bears on the squad's morale at the round's end."""
    update_order(context, causes=(*order_of(context.state).causes, (squad.id, cause)))
