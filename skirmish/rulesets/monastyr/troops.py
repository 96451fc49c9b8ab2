"""The six kinds of troops. The ranges are the article's; the traits are our reconstruction."""

from dataclasses import dataclass
from typing import Literal

from skirmish.api import MoveAbilities, Phrase, _

Kind = Literal["infantry", "cavalry", "knights", "orcs", "elves", "wolves"]
Span = tuple[int, int]

ON_FOOT = MoveAbilities()


@dataclass(frozen=True)
class Troops:
    """A kind of troops.

    Those with no `shooting` carry no firearm. Those with no `composure` take it from the house rules.
    """

    name: Phrase
    fencing: Span
    shooting: Span | None
    endurance: Span
    composure: Span | None
    traits: Phrase | None = None
    abilities: MoveAbilities = ON_FOOT
    is_fast: bool = False
    charges: bool = False
    is_savage: bool = False
    wins_ties: bool = False
    is_beast: bool = False
    emblem: str = "swords"


MOUNTED = MoveAbilities(opens_doors=False, uses_doors=False, uses_windows=False, climbs=False)
RIDING = _("Fast. No doors, windows or roofs. Their first melee can be a charge.")

TROOPS: dict[Kind, Troops] = {
    "infantry": Troops(_("Infantry"), (10, 15), (10, 15), (10, 15), None),
    "cavalry": Troops(
        _("Cavalry"), (10, 15), (5, 13), (11, 16), (10, 15), RIDING, MOUNTED, is_fast=True, charges=True, emblem="horse"
    ),
    "knights": Troops(
        _("Karian knights"),
        (12, 18),
        (5, 15),
        (14, 19),
        (12, 18),
        RIDING,
        MOUNTED,
        is_fast=True,
        charges=True,
        emblem="knight",
    ),
    "orcs": Troops(
        _("Orcs"), (13, 15), (5, 10), (16, 19), (15, 19), _("Extra dice in melee."), is_savage=True, emblem="orc"
    ),
    "elves": Troops(
        _("Elves"),
        (14, 19),
        (10, 15),
        (9, 13),
        (12, 18),
        _("Fast. Win a tied melee."),
        is_fast=True,
        wins_ties=True,
        emblem="elf",
    ),
    "wolves": Troops(
        _("Wolves"),
        (10, 12),
        None,
        (13, 15),
        (10, 12),
        _("Fast. Open no doors, climb no ladders, take no commands."),
        MoveAbilities(opens_doors=False, climbs=False),
        is_fast=True,
        is_beast=True,
        emblem="wolf",
    ),
}
