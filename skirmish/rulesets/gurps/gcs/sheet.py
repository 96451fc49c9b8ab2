"""Reads a character from the results that GCS stored when it saved. The file's own formulas are never evaluated."""

import math
from dataclasses import dataclass, replace

from skirmish.api import Json, Listing, Phrase, _, bad_file, in_english
from skirmish.rulesets.gurps.characters.character import (
    MAX_HP,
    MAX_MOVE,
    MAX_SCORE,
    MAX_SKILLS,
    MAX_TIME_RATE,
    Character,
)
from skirmish.rulesets.gurps.gcs.rows import Row, as_number, is_enabled, is_equipped
from skirmish.rulesets.gurps.gcs.weapons import dodge_bonus_of, name_of, read_weapons

NEWEST_VERSION = 5
MAX_WARNINGS = 50
# By id: the name on the sheet, and the most that can be played.
ATTRIBUTES = {
    "st": ("ST", MAX_HP),
    "dx": ("DX", MAX_SCORE),
    "iq": ("IQ", MAX_SCORE),
    "ht": ("HT", MAX_SCORE),
    "per": ("Per", MAX_SCORE),
    "will": ("Will", MAX_SCORE),
    "hp": ("HP", MAX_HP),
    "basic_speed": ("Basic Speed", MAX_SCORE),
    "basic_move": ("Basic Move", MAX_MOVE),
}
RESAVE = _("This is an old GCS file. Open it in a recent GCS and re-save it, then try again.")


@dataclass(frozen=True)
class GcsSheet:
    """What was read from a GCS file.

    `attributes` are as stored and `dodge` is that of a fresh character, with None for what could not be read.
    """

    name: str | None
    attributes: dict[str, float | None]
    dodge: int | None
    traits: tuple[str, ...]
    character: Character
    injury: int


def is_gcs(document: Json) -> bool:
    """Whether GCS saved this document. Any file of GCS's, even one that holds no character and will be refused."""
    root = Row(document)
    kind = root.text("type")
    if kind in ("character", "template") or kind.endswith("_list") or ("ST" in root and "DX" in root):
        return True
    if any("attr_id" in row for row in root.rows("attributes")):
        return True
    lists = ("rows", "traits", "advantages", "skills", "equipment")
    return "version" in root and ("profile" in root or any(root.rows(each) for each in lists))


def read_sheet(document: Json) -> GcsSheet:
    root = Row(document)
    if not is_gcs(document):
        raise bad_file("unknown-format", _("This is not a GCS character sheet."))
    if root.text("type") not in ("", "character") or "rows" in root or root.text("id").startswith("B"):
        raise bad_file("not-a-character", _("This is a GCS template or library, and not a character sheet."))
    if root.number("version") == 1 or ("ST" in root and "attributes" not in root):
        raise bad_file("old-gcs", RESAVE)
    return _SheetReader(root).read()


def _less_shields(character: Character) -> Character:
    """A defence without the shield's bonus.

    GCS counts a shield's bonus into every defence. Here it is added only while the shield is in hand.
    """

    def bare(level: int | None) -> int | None:
        return level and max(1, level - character.shield_bonus)

    weapons = tuple(
        replace(each, parry=bare(each.parry), shield_block=bare(each.shield_block)) for each in character.weapons
    )
    return replace(character, dodge=bare(character.dodge), weapons=weapons)


class _SheetReader:
    def __init__(self, root: Row) -> None:
        self._root = root
        self._warnings: list[Phrase] = []
        self._stored = {row.text("attr_id"): row.part("calc") for row in root.rows("attributes")}
        self._traits = [*root.walk("traits", is_enabled), *root.walk("advantages", is_enabled)]
        self._equipment = list(root.walk("equipment", is_equipped))

    def read(self) -> GcsSheet:
        if (version := self._root.number("version") or 0) > NEWEST_VERSION:
            self._warn(_("Version %(version)s is newer than those known here: check every number.", version=version))
        name = self._root.part("profile").text("name") or None
        if name is None:
            self._warn(_("The sheet has no name."))
        values = {key: self._attribute(key) for key in ATTRIBUTES}
        if all(value is None for value in values.values()):
            raise bad_file("no-calc", _("The file stores no attributes. Open it in a recent GCS and re-save it."))
        whole = {key: None if value is None else math.floor(value) for key, value in values.items()}
        hp, left = whole["hp"], self._stored.get("hp", Row({})).number("current")
        injury = max(0, min(10 * MAX_HP, hp - math.floor(left))) if hp and left is not None else 0
        dodge = self._dodge(values["basic_speed"])
        self._note_fatigue()
        traits = tuple(dict.fromkeys(filter(None, (row.text("name") for row in self._traits if not row.is_container))))
        character = self._character(whole, values["basic_speed"], dodge, {each.lower() for each in traits})
        return GcsSheet(name, values, dodge, traits, _less_shields(character), injury)

    def _character(
        self, whole: dict[str, int | None], speed: float | None, dodge: int | None, traits: set[str]
    ) -> Character:
        skills, known = self._skills(), {key: value for key, value in whole.items() if value is not None}
        owners = [*self._equipment, *self._traits, *self._root.walk("skills"), *self._root.walk("spells")]
        weapons, dr, time_rate = read_weapons(owners, skills, self._warnings), self._dr(), self._time_rate()
        self._note_unequipped()
        return Character(
            st=known.get("st", Character.st),
            dx=known.get("dx", Character.dx),
            iq=known.get("iq", Character.iq),
            ht=known.get("ht", Character.ht),
            per=whole["per"],
            will=whole["will"],
            hp=whole["hp"] or None,
            speed=speed,
            move=whole["basic_move"],
            dodge=dodge,
            dr=dr,
            combat_reflexes="combat reflexes" in traits,
            enhanced_time_sense="enhanced time sense" in traits,
            high_pain_threshold="high pain threshold" in traits,
            altered_time_rate=time_rate,
            skills=skills,
            weapons=weapons,
            bonuses_included=True,
            warnings=self._distinct_warnings(),
        )

    def _attribute(self, key: str) -> float | None:
        (label, most), value = ATTRIBUTES[key], self._stored.get(key, Row({})).number("value")
        if value is not None and 0 <= value <= most:
            return value
        problem = _("is not stored") if value is None else _("is not from 0 to %(most)s", most=most)
        self._warn(_("%(label)s %(problem)s. The default stands until it is typed in.", label=label, problem=problem))
        return None

    def _dodge(self, speed: float | None) -> int | None:
        """Unencumbered, with every bonus that the sheet has.

        GCS stores it already halved, or quartered, for whatever its own thresholds name: as a rule low HP and low FP.
        """
        by_encumbrance, derived = self._root.part("calc").data.get("dodge"), self._derived_dodge(speed)
        stored = as_number(by_encumbrance[0]) if isinstance(by_encumbrance, list) and by_encumbrance else None
        if stored is None or not 0 <= stored <= MAX_SCORE:
            self._warn(_("Dodge is not stored, so it is worked out from Basic Speed and the sheet's bonuses."))
            return derived
        return derived if derived and stored <= derived // 2 + 1 else int(stored)

    def _derived_dodge(self, speed: float | None) -> int | None:
        base = self._stored.get("dodge", Row({})).number("value") or (None if speed is None else speed + 3)
        bonus = self._root.part("calc").number("dodge_bonus")
        if bonus is None:
            bonus = sum(map(dodge_bonus_of, (*self._traits, *self._equipment)))
        return None if base is None else max(1, min(MAX_SCORE, math.floor(base + bonus)))

    def _note_fatigue(self) -> None:
        full, left = (self._stored.get("fp", Row({})).number(key) for key in ("value", "current"))
        if full and left is not None and left * 3 < full:
            self._warn(_("Low FP are left to the GM: Move and Dodge are those of a rested character."))

    def _time_rate(self) -> int:
        total = 0
        for row in self._traits:
            if row.text("name").lower() == "altered time rate" and not row.is_container:
                levels = row.part("calc").number("current_level") or row.number("levels")
                if levels is None:
                    self._warn(_("Altered Time Rate has no level stored, so it is left out."))
                total += math.floor(levels or 0)
        return max(0, min(MAX_TIME_RATE, total))

    def _skills(self) -> dict[str, int]:
        """A skill listed twice has the better of its levels."""
        skills: dict[str, int] = {}
        for row in self._root.walk("skills"):
            if row.is_container or not row.text("name"):
                continue
            name, specialty = row.text("name"), row.text("specialization")
            name, level = f"{name} ({specialty})" if specialty else name, row.part("calc").number("level")
            if level is None or not 0 <= level <= MAX_SCORE:
                self._warn(_("%(skill)s has no level stored, so it is left out.", skill=name))
            elif len(skills) == MAX_SKILLS:
                self._warn(_("Only the first %(limit)s skills are read.", limit=MAX_SKILLS))
                break
            else:
                skills[name] = max(int(level), skills.get(name, 0))
        return skills

    def _dr(self) -> int:
        """The torso's, since that is where every blow lands."""
        settings = self._root.part("settings")
        body = settings.part("body_type" if "body_type" in settings else "hit_locations")
        calc = next((row.part("calc") for row in body.rows("locations") if row.text("id") == "torso"), Row({}))
        by_type = calc.part("dr")
        dr = by_type.number("all") or 0 if isinstance(calc.data.get("dr"), dict) else calc.number("dr")
        if dr is None or not 0 <= dr <= MAX_HP:
            self._warn(_("No DR is stored for a torso. It is 0 until it is typed in."))
            return 0
        if any(key != "all" and by_type.number(key) for key in by_type.data):
            self._warn(_("DR against particular kinds of damage is left to the GM."))
        return int(dr)

    def _note_unequipped(self) -> None:
        equipped = {id(row.data) for row in self._equipment}
        stowed = [row for row in self._root.walk("equipment") if row.rows("weapons") and id(row.data) not in equipped]
        if names := tuple(dict.fromkeys(map(name_of, stowed))):
            self._warn(_("Not equipped, and so left out: %(weapons)s.", weapons=Listing(names[:MAX_WARNINGS])))

    def _distinct_warnings(self) -> tuple[Phrase, ...]:
        distinct = list({in_english(each): each for each in self._warnings}.values())
        more = len(distinct) - MAX_WARNINGS
        return (*distinct[:MAX_WARNINGS], *([_("And %(count)s more.", count=more)] if more > 0 else []))

    def _warn(self, warning: Phrase) -> None:
        self._warnings.append(warning)
