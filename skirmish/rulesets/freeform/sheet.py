"""A unit's sheet, and the battle's house rules."""

from dataclasses import dataclass, replace
from typing import Literal

from skirmish.api import State, Unit, to_json

MAX_HP = 100_000

Moment = Literal["start", "end"]
ConditionKind = Literal[
    "prone", "stunned", "poisoned", "burning", "bleeding", "blinded", "frightened", "charmed", "held", "asleep",
    "slowed", "hastened", "invisible", "shielded", "blessed", "cursed", "concentrating", "other",
]  # fmt: skip


@dataclass(frozen=True)
class SavedAttack:
    """An attack kept on a sheet: the dice that it rolls against a defence, and its damage, which may be blank.

    One with no `range_m` is a blow. No range keeps anyone from making it.
    """

    name: str
    to_hit: str = "1d20"
    damage: str = ""
    range_m: float | None = None

    @property
    def summary(self) -> str:
        return f"{self.name}: {self.to_hit}" + f", {self.damage}" * bool(self.damage)


@dataclass(frozen=True)
class Condition:
    """A named condition. Its `kind` gives its icon and, unless it has a `name` of its own, its name.

    `turns` go down by one at that `moment` of each turn of its unit's. `counted_round` is the last in which they did.
    Only the GM knows of one that is `secret`.
    """

    kind: ConditionKind
    name: str = ""
    turns: int | None = None
    moment: Moment = "end"
    counted_round: int = 0
    secret: bool = False


@dataclass(frozen=True)
class Sheet:
    """A unit's numbers, attacks and conditions. `conditions` is free text, and as secret as the rest of the sheet."""

    hp: int = 10
    max_hp: int = 10
    initiative: float | None = None
    initiative_bonus: int = 0
    conditions: str = ""
    temp_hp: int = 0
    defence: int | None = None
    notes: str = ""
    attacks: tuple[SavedAttack, ...] = ()
    named_conditions: tuple[Condition, ...] = ()
    # How far it moves in a round. With none, the battle's limit applies.
    speed_m: float | None = None
    # Units of one side whose groups have the same name share an initiative and a turn.
    group: str = ""


@dataclass(frozen=True)
class HouseRules:
    """The dice thrown for initiative are written out in `initiative_dice`, or else are so many of one kind."""

    die_count: int = 1
    die_sides: int = 20
    initiative_dice: str = ""
    dash: bool = False

    @property
    def notation(self) -> str:
        return self.initiative_dice or f"{self.die_count}d{self.die_sides}"


def sheet_of(unit: Unit) -> Sheet:
    return unit.sheet_as(Sheet)


def initiative_of(unit: Unit) -> float | None:
    """A unit's initiative.

    The queue asks this of every unit after every command, so it does not read the whole sheet.
    """
    initiative: float | None = unit.sheet.get("initiative")
    return initiative


def group_of(unit: Unit) -> tuple[str, str]:
    """A key that is the same for all who share a turn."""
    name: str = unit.sheet.get("group", "")
    return (unit.side, name.casefold()) if name else ("", unit.id)


def group_with(state: State, unit: Unit) -> list[Unit]:
    """The units on the map that share a unit's turn, or that unit alone."""
    if not unit.sheet.get("group") or unit.fate:
        return [unit]
    return [each for each in state.fielded if group_of(each) == group_of(unit)]


def rank_of(unit: Unit) -> tuple[float, int]:
    """A unit's sort key in the order.

    The higher acts first: by initiative, and then by bonus. Units with no initiative rank alike, and last.
    """
    initiative = initiative_of(unit)
    return (float("-inf"), 0) if initiative is None else (initiative, unit.sheet.get("initiative_bonus", 0))


def with_sheet(unit: Unit, sheet: Sheet) -> Unit:
    return replace(unit, sheet=to_json(sheet))


def house_rules(state: State) -> HouseRules:
    return state.battle.house_rules_as(HouseRules)
