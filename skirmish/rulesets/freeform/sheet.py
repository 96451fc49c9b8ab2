"""A unit's sheet, and the battle's one house rule."""

from dataclasses import dataclass, replace

from skirmish.api import State, Unit, from_json, to_json


@dataclass(frozen=True)
class Sheet:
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


@dataclass(frozen=True)
class ShownSheet:
    """Anyone can tell that a unit is hurt or down. `numbers` are there only when its sheet is open."""

    is_hurt: bool
    is_down: bool
    numbers: Sheet | None

    @property
    def health(self) -> float:
        """From 0 to 1."""
        return min(1.0, max(0.0, self.numbers.hp / self.numbers.max_hp)) if self.numbers else 1.0


def sheet_of(unit: Unit) -> Sheet:
    return from_json(unit.sheet, Sheet)


def initiative_of(unit: Unit) -> float | None:
    """The queue asks this of every unit after every command, so it does not read the whole sheet."""
    initiative: float | None = unit.sheet.get("initiative")
    return initiative


def rank_of(unit: Unit) -> tuple[float, int]:
    """The higher acts first: by initiative, and then by bonus. Units with no initiative rank alike, and last."""
    initiative = initiative_of(unit)
    return (float("-inf"), 0) if initiative is None else (initiative, unit.sheet.get("initiative_bonus", 0))


def with_sheet(unit: Unit, sheet: Sheet) -> Unit:
    return replace(unit, sheet=to_json(sheet))


def house_rules(state: State) -> HouseRules:
    return from_json(state.battle.house_rules, HouseRules)
