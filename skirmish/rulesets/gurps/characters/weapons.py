"""Weapons, and damage as it is written on a sheet."""

import math
import re
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from skirmish.api import Phrase, _, limits

WeaponKind = Literal["melee", "gun", "missile"]
Carry = Literal["ready", "holstered", "dropped"]

WEAPON_KINDS: dict[WeaponKind, Phrase] = {"melee": _("Melee"), "gun": _("Gun or beam"), "missile": _("Bow or thrown")}
CARRIES: dict[Carry, Phrase] = {"ready": _("ready"), "holstered": _("holstered"), "dropped": _("dropped")}

ANY_RANGE = 1_000_000
MAX_SHOTS = 100_000
DEFAULTS_LENGTH = 600
SHIELD = re.compile(r"\b(?:shield|buckler|tarcza|puklerz|щит|баклер)\b", re.IGNORECASE)
# Fatigue costs no hit points.
WOUNDING = {"fat": 0.0, "pi-": 0.5, "cut": 1.5, "pi+": 1.5, "imp": 2.0, "pi++": 2.0}
DAMAGE = re.compile(
    r"(?P<number>\d{1,3})(?:(?P<dice>[dkкд])6?\s*(?P<adds>[+-]\s*\d{1,3})?)?\s*(?:[x×*]\s*(?P<times>[1-9]\d{0,2}))?\s*"
    r"(?:\((?P<divisor>\d{1,3}(?:[.,]\d{1,2})?)\))?\s*(?P<fragments>\[[^][]{1,20}\])?\s*"
    r"(?P<kind>pi\+\+|pi\+|pi-|pi|cut|imp|cr|burn|cor|tox|fat)(?=$|[\s,])"
)
# What the books print after the type: explosive, double knockback, incendiary, fragments and the like.
EFFECTS = re.compile(r"(?:(?:ex|exp|dkb|dbk|dbt|nkb|nbt|nw|inc|sur|rad|cyc|frag|\[[^][]{1,20}\])(?:[\s,]+|$)){1,5}")


@dataclass(frozen=True)
class Damage:
    """A weapon's damage.

    With no `dice` it is just its `adds`. `effects`, such as `ex`, are shown and left to the GM.
    """

    dice: Annotated[int, Meta(ge=0, le=limits.DICE)]
    adds: int = 0
    kind: str = "cr"
    times: int = 1
    armour_divisor: Annotated[float, Meta(ge=0.01)] = 1.0
    effects: str = ""

    def __str__(self) -> str:
        adds = f"{self.adds:+}" if self.adds else ""
        times = f"x{self.times}" if self.times != 1 else ""
        divisor = f"({self.armour_divisor:g})" if self.armour_divisor != 1 else ""
        amount = f"{self.dice}d{adds}" if self.dice else self.adds
        return f"{amount}{times}{divisor} {self.kind} {self.effects}".rstrip()

    @property
    def wounding(self) -> float:
        return WOUNDING.get(self.kind, 1.0)

    @property
    def least(self) -> int:
        """Only a crushing blow can do no damage at all."""
        return 0 if self.kind == "cr" else 1

    def armour(self, dr: int) -> int:
        return math.floor(dr / self.armour_divisor)

    def injury(self, rolled: int, dr: int) -> int:
        through = rolled - self.armour(dr)
        return max(1, math.floor(through * self.wounding)) if through > 0 and self.wounding else 0


def read_damage(text: str) -> tuple[Damage | None, str]:
    """The damage that a text such as `2d+1 cut` begins with, and whatever follows it."""
    text = text.strip().lower().replace("−", "-").replace("–", "-")
    match = DAMAGE.match(text)
    if not match:
        return None, text
    number, divisor = int(match["number"]), float((match["divisor"] or "1").replace(",", "."))
    dice, adds = (number, int("".join((match["adds"] or "0").split()))) if match["dice"] else (0, number)
    if not (number and divisor) or dice > limits.DICE:
        return None, text
    rest = f"{text[match.end() :].strip(' ,')} {match['fragments'] or ''}".strip()
    return Damage(dice, adds, match["kind"], int(match["times"] or 1), divisor), rest


@dataclass(frozen=True, kw_only=True)
class Weapon:
    """One way of using a weapon. Those of one `name` are one object, drawn and dropped together.

    `reach` is in yards, and for a ranged weapon is its greatest range. With no `damage`, the GM rules on a hit.
    `parry` and `fast_draw` are None when they follow from the character's skills. An `unbalanced` weapon, whose
    Parry is printed as `9U`, cannot parry once it has attacked. A shield's `defence_bonus` is added to every defence
    while it is in hand. `defaults` are the skills that `skill` follows, such as `Guns (Pistol), DX-4`.
    """

    name: str
    usage: str = ""
    kind: WeaponKind = "melee"
    skill: int = 10
    damage: Damage | None = None
    reach: int = 1
    least_reach: int = 1
    acc: int = 0
    bulk: int = 0
    shots: int | None = None
    fired: int = 0
    parries: bool = True
    parry: int | None = None
    unbalanced: bool = False
    shield_block: int | None = None
    defence_bonus: int = 0
    defaults: str = ""
    fast_draw: int | None = None
    carry: Carry = "ready"

    @property
    def label(self) -> str:
        return f"{self.name}, {self.usage}" if self.usage else self.name

    @property
    def is_ranged(self) -> bool:
        return self.kind != "melee"

    @property
    def is_shield(self) -> bool:
        return bool(self.shield_block or self.defence_bonus or (SHIELD.search(self.name) and not self.is_ranged))

    @property
    def shots_left(self) -> int | None:
        return None if self.shots is None else max(0, self.shots - self.fired)
