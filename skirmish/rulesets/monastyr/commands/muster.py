"""Putting heroes and squads on the map."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from typing import Annotated, Literal

from skirmish.api import (
    Choice,
    CommandContext,
    Flag,
    Recruit,
    Refusal,
    Size,
    Whole,
    _,
    destination,
    enlist,
    in_the_order,
    limits,
    require_room,
)
from skirmish.rulesets.monastyr.house_rules import HouseRules, house_rules
from skirmish.rulesets.monastyr.sheet import (
    ATTRIBUTES,
    FIREARMS,
    MAX_MEN,
    PROFESSIONS,
    Firearm,
    Hero,
    Profession,
    Squad,
    is_hero,
    squad_of,
)
from skirmish.rulesets.monastyr.troops import TROOPS, Kind, Span

Grade = Literal["low", "middle", "high", "random"]

SMALL_BATTLE_MEN, SMALL_SQUAD, USUAL_SQUAD = 10, 3, 5
MAX_MUSTERED = 2000

REFLEX, AUTHORITY, FENCING, SHOOTING, ENDURANCE, COMPOSURE = (Whole(name, 0, 30) for name in ATTRIBUTES.values())
PISTOL_SKILL, MUSKET_SKILL = Whole(_("Pistol skill"), 0, 20), Whole(_("Musket skill"), 0, 20)
PROFESSION, FIREARM = Choice(_("Profession"), PROFESSIONS), Choice(_("Firearm"), FIREARMS)
DRILLED = Flag(_("Ucz się pan! (an Officer with it acts first)"))
KIND = Choice(_("Troops"), {kind: troops.name for kind, troops in TROOPS.items()})
GRADE = Choice(_("Quality"), {"low": _("Low"), "middle": _("Middle"), "high": _("High"), "random": _("Random")})


def squad_size(rules: HouseRules, largest_side: int) -> int:
    if largest_side > rules.large_battle_men:
        return MAX_MEN
    return USUAL_SQUAD if largest_side > SMALL_BATTLE_MEN else SMALL_SQUAD


def split_evenly(men: int, size: int) -> list[int]:
    """Even squads, as near the size as they can be. Of two ways as near, the one with fewer squads."""
    fewest = max(men // size, -(-men // MAX_MEN))
    squads = min(fewest, fewest + 1, key=lambda number: abs(Fraction(men, number) - size))
    return [men // squads + (index < men % squads) for index in range(squads)]


def _roman(number: int) -> str:
    if number >= 40:
        return str(number)
    return "X" * (number // 10) + ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")[number % 10]


def require_fit_firearm(squad: Squad) -> None:
    if squad.firearm != "none" and squad.troops.shooting is None:
        raise Refusal("no-hands", _("%(troops)s carry no firearms.", troops=squad.troops.name), "firearm")


@dataclass(frozen=True, kw_only=True)
class AddHero(Recruit):
    verb = "add-hero"

    profession: Annotated[Profession, PROFESSION] = Hero.profession
    firearm: Annotated[Firearm, FIREARM] = Hero.firearm
    reflex: Annotated[int, REFLEX] = Hero.reflex
    authority: Annotated[int, AUTHORITY] = Hero.authority
    fencing: Annotated[int, FENCING] = Hero.fencing
    shooting: Annotated[int, SHOOTING] = Hero.shooting
    endurance: Annotated[int, ENDURANCE] = Hero.endurance
    composure: Annotated[int, COMPOSURE] = Hero.composure
    pistol_skill: Annotated[int, PISTOL_SKILL] = Hero.pistol_skill
    musket_skill: Annotated[int, MUSKET_SKILL] = Hero.musket_skill
    drilled: Annotated[bool, DRILLED] = False
    size: Size = 1

    def run(self, context: CommandContext) -> None:
        self.enlist(context, self.amend(Hero()), size=self.size)


@dataclass(frozen=True, kw_only=True)
class AddSquad(Recruit):
    """Adds a squad. A statistic left blank comes from the preset."""

    verb = "add-squad"

    men: Annotated[int, Whole(_("Men"), 1, MAX_MEN)] = USUAL_SQUAD
    kind: Annotated[Kind, KIND] = "infantry"
    grade: Annotated[Grade, GRADE] = "middle"
    firearm: Annotated[Firearm, FIREARM] = "none"
    fencing: Annotated[int | None, replace(FENCING, optional=True, hint=_("Blank uses the preset."))] = None
    shooting: Annotated[int | None, replace(SHOOTING, optional=True)] = None
    endurance: Annotated[int | None, replace(ENDURANCE, optional=True)] = None
    composure: Annotated[int | None, replace(COMPOSURE, optional=True)] = None

    def run(self, context: CommandContext) -> None:
        self.enlist(context, replace(self.sheet(context), fresh=self.men))

    def sheet(self, context: CommandContext) -> Squad:
        troops, rules = TROOPS[self.kind], house_rules(context.state)
        composure = troops.composure or (rules.infantry_composure_low, rules.infantry_composure_high)
        squad = Squad(
            kind=self.kind,
            firearm=self.firearm,
            fencing=self._pick(context, self.fencing, troops.fencing),
            shooting=self._pick(context, self.shooting, troops.shooting or (0, 0)),
            endurance=self._pick(context, self.endurance, troops.endurance),
            composure=self._pick(context, self.composure, composure),
        )
        require_fit_firearm(squad)
        return squad

    def _pick(self, context: CommandContext, given: int | None, span: Span) -> int:
        low, high = span
        if given is not None:
            return given
        if self.grade == "random":
            return low + context.chance.die(high - low + 1) - 1
        return {"low": low, "middle": (low + high) // 2, "high": high}[self.grade]


@dataclass(frozen=True, kw_only=True)
class Muster(AddSquad):
    """Splits a head count into numbered squads, sized for the largest side."""

    verb = "muster"

    men: Annotated[int, Whole(_("Head count"), 1, MAX_MUSTERED)] = 20
    enemies: Annotated[
        int | None,
        Whole(_("Enemy head count"), 0, 20 * MAX_MUSTERED, optional=True, hint=_("If not on the map yet.")),
    ] = None
    size: Annotated[
        int | None, Whole(_("Men a squad"), 1, MAX_MEN, optional=True, hint=_("Blank follows the rules."))
    ] = None

    def run(self, context: CommandContext) -> None:
        state, sheet = context.state, self.sheet(context)
        position = destination(state, self.col, self.row, self.level)
        require_room(context.known, position)
        strengths = Counter({self.side: self.men, "": self.enemies or 0})
        for unit in in_the_order(state):
            strengths[unit.side] += 0 if is_hero(unit) else squad_of(unit).standing
        size = self.size or squad_size(house_rules(state), max(strengths.values()))
        for men, name in zip(split_evenly(self.men, size), self._names(context), strict=False):
            enlist(
                context, name, self.side, position, replace(sheet, fresh=men), hidden=self.hidden, emblem=self.emblem
            )

    def _names(self, context: CommandContext) -> Iterator[str]:
        # A gap in the numbers would give a hidden squad away.
        taken = {unit.name for unit in context.state.units.values() if unit.side == self.side and not unit.hidden}
        names = (f"{self.name[: limits.NAME_LENGTH - 8]} {_roman(number)}" for number in count(1))
        return (name for name in names if name not in taken)
