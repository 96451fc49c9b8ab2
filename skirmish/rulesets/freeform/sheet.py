"""A unit's sheet, and the battle's one house rule."""

from dataclasses import dataclass, replace

from skirmish.api import State, Unit, to_json


@dataclass(frozen=True)
class Sheet:
    """A unit's numbers and conditions."""

    hp: int = 10
    max_hp: int = 10
    initiative: float | None = None
    initiative_bonus: int = 0
    conditions: str = ""


@dataclass(frozen=True)
class HouseRules:
    """The dice thrown for initiative: written out in `initiative_dice`, or else so many of one kind."""

    die_count: int = 1
    die_sides: int = 20
    initiative_dice: str = ""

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
