"""The weapons of a GCS file, whose statistics are all free text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate

from skirmish.api import Phrase, _
from skirmish.rulesets.gurps.characters.character import MAX_SCORE, MAX_WEAPONS
from skirmish.rulesets.gurps.characters.skills import WEAPON_SKILLS, fast_draw_level, own_skills
from skirmish.rulesets.gurps.characters.weapons import (
    ANY_RANGE,
    DEFAULTS_LENGTH,
    MAX_SHOTS,
    Damage,
    Weapon,
    read_damage,
)
from skirmish.rulesets.gurps.gcs.rows import Row, is_enabled

LEADING_NUMBER = re.compile(r"[+-]?\d{1,3}(?!\d)")
RANGE = re.compile(r"(?:[\d,.]+/)?(\d{1,3}(?:,\d{3}){1,2}|\d{1,7})(?:\.\d+)?")
REACH = re.compile(r"(?:c|\d{1,3})(?:[,-]\d{1,3})*\*?")
SHOTS = re.compile(r"(\d{1,5})(?:\+(\d))?(?:$|[(x])")


def read_weapons(owners: Iterable[Row], skills: Mapping[str, int], warnings: list[Phrase]) -> tuple[Weapon, ...]:
    """A character's weapons. Exact duplicates are read once. Others that share a name and a use are numbered."""
    distinct: list[Weapon] = []
    listed = ((owner, row) for owner in owners for row in owner.rows("weapons") if not row.flag("hide"))
    for owner, row in listed:
        weapon = _WeaponReader(owner, row, warnings).read(skills)
        if weapon is None or weapon in distinct:
            continue
        if len(distinct) == MAX_WEAPONS:
            warnings.append(_("Only the first %(limit)s weapons are read.", limit=MAX_WEAPONS))
            break
        distinct.append(weapon)
    labelled: dict[str, Weapon] = {}
    for weapon in distinct:
        usage, number = weapon.usage, 1
        while weapon.label in labelled:
            number += 1
            weapon = replace(weapon, usage=f"{usage[:70]} {number}".strip())
        labelled[weapon.label] = weapon
    return tuple(labelled.values())


def name_of(owner: Row) -> str:
    return owner.text("name") or owner.text("description") or "?"


class _WeaponReader:
    def __init__(self, owner: Row, row: Row, warnings: list[Phrase]) -> None:
        self._row, self._calc, self._warnings = row, row.part("calc"), warnings
        self._named = Weapon(name=name_of(owner), usage=row.text("usage"))
        self._owner = owner

    def read(self, skills: Mapping[str, int]) -> Weapon | None:
        level = self._calc.number("level")
        if level is None or not 0 <= level <= MAX_SCORE:
            self._warn(_("no skill level is stored, so it is left out"))
            return None
        weapon = replace(self._named, skill=int(level), damage=self._damage(), defaults=self._defaults())
        weapon = replace(weapon, fast_draw=fast_draw_level(weapon, skills))
        return self._ranged(weapon) if self._is_ranged() else self._melee(weapon)

    def _is_ranged(self) -> bool:
        """Version 5 tells the two kinds apart only by the first letter of the id."""
        row = self._row
        if "type" in row:
            return row.text("type") == "ranged_weapon"
        if row.text("id").startswith(("w", "W")):
            return row.text("id").startswith("W")
        return "reach" not in row and ("range" in row or "accuracy" in row)

    def _damage(self) -> Damage | None:
        text = self._calc.text("damage")
        damage, rest = read_damage(text)
        if damage is None:
            self._warn(_("the damage “%(text)s” cannot be rolled, so the GM rules on a hit", text=text))
        elif rest:
            self._warn(_("“%(text)s” after the damage is left to the GM", text=rest))
        return damage

    def _melee(self, weapon: Weapon) -> Weapon:
        text = self._calc.text("reach") or self._row.text("reach")
        reach = text.lower().replace(" ", "")
        if not REACH.fullmatch(reach):
            self._warn(_("the reach “%(text)s” cannot be read, so it reaches only the next hex", text=text))
            reach = "1"
        yards = [max(1, int(each)) for each in re.findall(r"\d+", reach.replace("c", "1"))]
        parry = leading_number(self._calc.text("parry"))
        if parry is None and leading_number(self._row.text("parry")) is not None:
            self._warn(_("no Parry is stored, so it cannot parry"))
        block = max(0, leading_number(self._calc.text("block")) or 0)
        return replace(
            weapon,
            reach=max(yards),
            least_reach=min(yards),
            parries=parry is not None,
            parry=parry and max(0, parry),
            unbalanced=parry is not None and "U" in (self._calc.text("parry") + self._row.text("parry")).upper(),
            shield_block=block or None,
            defence_bonus=max(0, min(99, int(dodge_bonus_of(self._owner)))) if block else 0,
        )

    def _ranged(self, weapon: Weapon) -> Weapon:
        is_slow = bool(own_skills(weapon) & WEAPON_SKILLS["missile"]) or self._row.text("shots").startswith("T")
        return replace(
            weapon,
            kind="missile" if is_slow else "gun",
            reach=self._range(),
            acc=max(0, self._statistic("accuracy", _("Acc"))),
            bulk=max(-99, min(0, self._statistic("bulk", _("Bulk")))),
            shots=self._shots(),
            parries=False,
        )

    def _range(self) -> int:
        """A range in multiples of ST is worked out in `calc`."""
        text = self._calc.text("range") or self._row.text("range")
        if match := RANGE.fullmatch(text.replace(" ", "")):
            return max(1, min(ANY_RANGE, int(match[1].replace(",", ""))))
        self._warn(_("the range “%(text)s” cannot be read, so no limit is enforced", text=text))
        return ANY_RANGE

    def _statistic(self, key: str, label: Phrase) -> int:
        text = self._calc.text(key) or self._row.text(key)
        number = leading_number(text)
        if number is None and text not in ("", "-", "–"):
            self._warn(_("%(label)s “%(text)s” is not a number, so none applies", label=label, text=text))
        return number or 0

    def _shots(self) -> int | None:
        """`30+1(3)` is thirty and one in the chamber, and `T` is thrown, once for each that is carried."""
        text = self._calc.text("shots") or self._row.text("shots")
        if text.startswith("T"):
            return max(1, min(MAX_SHOTS, int(self._owner.number("quantity") or 1)))
        if match := SHOTS.match(text.replace(",", "").replace(" ", "")):
            return min(MAX_SHOTS, int(match[1]) + int(match[2] or 0)) or None
        if text not in ("", "-", "–"):
            self._warn(_("the shots “%(text)s” cannot be read, so they are not counted", text=text))
        return None

    def _defaults(self) -> str:
        """Those with the least penalty come first, and stay if there is no room for all."""
        rows = sorted(self._row.rows("defaults"), key=lambda row: -(row.number("modifier") or 0))
        texts = [text for row in rows if (text := _default(self._owner.lending(row)))]
        lengths = accumulate(len(text) + len(", ") for text in texts)
        return ", ".join(text for text, length in zip(texts, lengths, strict=True) if length <= DEFAULTS_LENGTH)

    def _warn(self, problem: Phrase) -> None:
        self._warnings.append(_("%(weapon)s: %(problem)s.", weapon=self._named.label, problem=problem))


def _default(row: Row) -> str:
    """Reads a skill default. Such as `Guns (Rifle)-2` or `DX-4`."""
    name = row.wanted("name") if row.text("type").lower() in ("", "skill") else row.text("type").upper()
    specialty, modifier = row.wanted("specialization"), int(row.number("modifier") or 0)
    return name and name + (f" ({specialty})" if specialty else "") + (f"{modifier:+}" if modifier else "")


def dodge_bonus_of(owner: Row) -> float:
    """What a trait or an item adds to Dodge. For a shield, that is its Defense Bonus."""
    total = 0.0
    for source in (owner, *owner.walk("modifiers", is_enabled)):
        for feature in source.rows("features"):
            if (feature.text("type"), feature.text("attribute")) == ("attribute_bonus", "dodge"):
                levels = source.number("levels") or owner.number("levels") or 0
                total += (feature.number("amount") or 0) * (levels if feature.flag("per_level") else 1)
    return total


def leading_number(text: str) -> int | None:
    """The number that a text begins with. As in `11U` or `-4*`."""
    match = LEADING_NUMBER.match(text)
    return int(match[0]) if match else None
