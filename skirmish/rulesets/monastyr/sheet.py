"""The sheets of heroes and squads."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from msgspec import Meta

from skirmish.api import Phrase, State, Unit, _, to_json
from skirmish.rulesets.monastyr.house_rules import HouseRules
from skirmish.rulesets.monastyr.troops import TROOPS, Kind, Troops

Firearm = Literal["none", "pistol", "musket"]
Profession = Literal["officer", "soldier", "inquisitor", "priest", "other"]
Wound = Literal["scratch", "light", "heavy", "mortal"]

MAX_MEN = 20
Headcount = Annotated[int, Meta(ge=0, le=MAX_MEN)]

FIREARMS: dict[Firearm, Phrase] = {"none": _("No firearm"), "pistol": _("Pistol"), "musket": _("Musket")}
PROFESSIONS: dict[Profession, Phrase] = {
    "officer": _("Officer"),
    "soldier": _("Soldier"),
    "inquisitor": _("Inquisitor"),
    "priest": _("Priest"),
    "other": _("Other"),
}
WOUNDS: dict[Wound, Phrase] = {"scratch": _("Scratch"), "light": _("Light"), "heavy": _("Heavy"), "mortal": _("Mortal")}
ATTRIBUTES = {
    "reflex": _("Reflex"),
    "authority": _("Authority"),
    "fencing": _("Fencing"),
    "shooting": _("Shooting"),
    "endurance": _("Endurance"),
    "composure": _("Composure"),
}


@dataclass(frozen=True)
class Men:
    """Some men on their feet. All of a squad's are alike but for a wound, so they are counted rather than named."""

    fresh: Headcount = 0
    wounded: Headcount = 0

    def __len__(self) -> int:
        return self.fresh + self.wounded

    def __add__(self, other: "Men") -> "Men":
        return Men(self.fresh + other.fresh, self.wounded + other.wounded)

    def __sub__(self, other: "Men") -> "Men":
        return Men(self.fresh - other.fresh, self.wounded - other.wounded)

    def fittest(self, count: int) -> "Men":
        fresh = min(count, self.fresh)
        return Men(fresh, min(count - fresh, self.wounded))


@dataclass(frozen=True)
class Rally:
    """A broken squad kept fighting through `last_round`. One `by_ruling` may be held from outside the squad."""

    difficulty: int
    last_round: int
    by_ruling: bool = False


@dataclass(frozen=True, kw_only=True)
class Squad:
    """A squad's sheet. `commander` is a seat. `has_fought` spends cavalry's opening charge.

    The `absent` are those left behind after earlier battles. They play no part, and come back when it is healed.
    """

    role: Literal["squad"] = "squad"
    kind: Kind = "infantry"
    fencing: int = 12
    shooting: int = 12
    endurance: int = 12
    composure: int = 12
    firearm: Firearm = "none"
    fresh: Headcount = 5
    wounded: Headcount = 0
    out: Headcount = 0
    absent: Headcount = 0
    has_fought: bool = False
    was_tested: bool = False
    rally: Rally | None = None
    commander: str = ""
    commander_name: str = ""

    @property
    def troops(self) -> Troops:
        return TROOPS[self.kind]

    @property
    def men(self) -> Men:
        return Men(self.fresh, self.wounded)

    @property
    def standing(self) -> int:
        return self.fresh + self.wounded

    @property
    def size(self) -> int:
        return self.standing + self.out

    def wound_penalty(self, rules: HouseRules) -> int:
        return 0 if rules.ignore_wound_penalties or self.troops.is_savage else rules.wounded_penalty

    def traits(self, rules: HouseRules) -> tuple[Phrase, ...]:
        """Those that matter under these house rules."""
        troops = self.troops
        return (
            *([troops.traits] if troops.traits else []),
            *[_("No wound penalty.")] * (troops.is_savage and not rules.ignore_wound_penalties),
            *[_("Gunfire shakes them.")] * (troops.is_beast and not rules.no_morale),
        )


@dataclass(frozen=True, kw_only=True)
class Hero:
    """A hero's sheet. `drilled` is the trait Ucz się pan!. `wounds` is the difficulty that they add up to."""

    role: Literal["hero"] = "hero"
    profession: Profession = "other"
    drilled: bool = False
    commands_afar: bool = False
    reflex: int = 12
    authority: int = 12
    fencing: int = 12
    shooting: int = 12
    endurance: int = 12
    composure: int = 12
    firearm: Firearm = "pistol"
    pistol_skill: int = 2
    musket_skill: int = 0
    loaded: bool = True
    wounds: int = 0

    @property
    def goes_first(self) -> bool:
        return self.drilled and self.profession == "officer"

    @property
    def is_heard_afar(self) -> bool:
        return self.profession == "officer" or (self.commands_afar and self.profession in ("inquisitor", "priest"))

    def wound_penalty(self, rules: HouseRules) -> int:
        return 0 if rules.ignore_wound_penalties else self.wounds


def is_hero(unit: Unit) -> bool:
    return unit.sheet.get("role") == "hero"


def hero_of(unit: Unit) -> Hero:
    return unit.sheet_as(Hero)


def squad_of(unit: Unit) -> Squad:
    return unit.sheet_as(Squad)


def sheet_of(unit: Unit) -> Hero | Squad:
    return hero_of(unit) if is_hero(unit) else squad_of(unit)


def with_sheet(unit: Unit, sheet: Hero | Squad) -> Unit:
    return replace(unit, sheet=to_json(sheet))


def heroes_in(state: State, squad: Unit) -> list[Unit]:
    """The heroes in a squad. Those who have joined it. One hidden in a squad that is not takes no part."""
    return [unit for unit in state.fielded if unit.carrier == squad.id and (squad.hidden or not unit.hidden)]


def on_field(state: State, unit_ids: Iterable[str]) -> list[Unit]:
    """Those of these units that have not left the battle or been removed."""
    return [unit for each in unit_ids if (unit := state.units.get(each)) and not unit.fate]
