"""The weapons of a GCS file, whose statistics are all free text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from skirmish.formats.gcs.rows import Row
from skirmish.rules.gurps.character import MOST_SCORE, MOST_WEAPONS
from skirmish.rules.gurps.weapons import ANY_RANGE, MOST_SHOTS, Damage, Weapon, read_damage
from skirmish.rules.words import Phrase, _

LEADING_NUMBER = re.compile(r"[+-]?\d{1,3}(?!\d)")
RANGE = re.compile(r"(?:[\d,.]+/)?(\d{1,3}(?:,\d{3}){1,2}|\d{1,7})(?:\.\d+)?")
REACH = re.compile(r"(?:c|\d{1,3})(?:[,-]\d{1,3})*\*?")
SHOTS = re.compile(r"(\d{1,5})(?:\+(\d))?(?:$|[(x])")

# Skills whose missiles fly slowly enough to be blocked or parried.
MUSCLE_POWERED = {
    *("blowpipe", "bolas", "bow", "crossbow", "lasso", "net", "sling", "spear thrower", "throwing", "thrown weapon")
}
# The weapon skills that a specialty of Fast-Draw covers, besides the one of its own name.
DRAWN_AS = {
    "sword": {"broadsword", "shortsword", "rapier", "saber", "smallsword"},
    "long arm": {"rifle", "shotgun", "musket", "submachine gun"},
    "knife": {"main-gauche"},
}


def read_weapons(owners: Iterable[Row], skills: Mapping[str, int], warnings: list[Phrase]) -> tuple[Weapon, ...]:
    """Exact duplicates are read once. Others that share a name and a use are numbered."""
    distinct: list[Weapon] = []
    listed = ((owner, row) for owner in owners for row in owner.rows("weapons") if not row.flag("hide"))
    for owner, row in listed:
        weapon = _WeaponReader(owner, row, warnings).read(skills)
        if weapon is None or weapon in distinct:
            continue
        if len(distinct) == MOST_WEAPONS:
            warnings.append(_("Only the first %(limit)s weapons are read.", limit=MOST_WEAPONS))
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
        own_skills = (each for each in row.rows("defaults") if not each.number("modifier"))
        self._skills = {each.text(key).lower() for each in own_skills for key in ("name", "specialization")} - {""}

    def read(self, skills: Mapping[str, int]) -> Weapon | None:
        level = self._calc.number("level")
        if level is None or not 0 <= level <= MOST_SCORE:
            self._warn(_("no skill level is stored, so it is left out"))
            return None
        weapon = replace(self._named, skill=int(level), damage=self._damage(), fast_draw=self._fast_draw(skills))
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
        parry = parry and max(0, parry)
        return replace(weapon, reach=max(yards), least_reach=min(yards), parries=parry is not None, parry=parry)

    def _ranged(self, weapon: Weapon) -> Weapon:
        is_slow = bool(self._skills & MUSCLE_POWERED) or self._row.text("shots").startswith("T")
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
        """`30+1(3)` is thirty and one in the chamber, and `T` is thrown."""
        text = self._calc.text("shots") or self._row.text("shots")
        if text.startswith("T"):
            return 1
        if match := SHOTS.match(text.replace(",", "").replace(" ", "")):
            return min(MOST_SHOTS, int(match[1]) + int(match[2] or 0)) or None
        if text not in ("", "-", "–"):
            self._warn(_("the shots “%(text)s” cannot be read, so they are not counted", text=text))
        return None

    def _fast_draw(self, skills: Mapping[str, int]) -> int | None:
        kinds = self._skills | {kind for kind, covered in DRAWN_AS.items() if covered & self._skills}
        names = {f"fast-draw ({kind})" for kind in kinds}
        return max((level for name, level in skills.items() if name.lower() in names), default=None)

    def _warn(self, problem: Phrase) -> None:
        self._warnings.append(_("%(weapon)s: %(problem)s.", weapon=self._named.label, problem=problem))


def leading_number(text: str) -> int | None:
    """As in `11U` or `-4*`."""
    match = LEADING_NUMBER.match(text)
    return int(match[0]) if match else None
