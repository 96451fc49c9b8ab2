"""Which skills a weapon is used with, and how its numbers follow when they change."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from skirmish.rulesets.gurps.characters.character import MAX_SCORE, Character, split_skill
from skirmish.rulesets.gurps.characters.weapons import Weapon, WeaponKind

# One of `Guns (Pistol), DX-4`. A comma inside brackets is part of a specialty.
DEFAULT = re.compile(r"(?P<skill>.*?)\s*(?P<modifier>[+-]\d{1,3})?")
BETWEEN_DEFAULTS = re.compile(r"[,;](?![^()]*\))")
WEAPON_SKILLS: dict[WeaponKind, set[str]] = {
    "gun": {"beam-weapons", "gunner", "guns", "innate-attack"},
    "missile": {
        *("blowpipe", "bolas", "bow", "crossbow", "lasso", "net", "sling", "spear-thrower", "throwing", "thrown-weapon")
    },
    "melee": {
        *("axe/mace", "boxing", "brawling", "broadsword", "flail", "karate", "knife", "lance", "main-gauche"),
        *("polearm", "rapier", "saber", "shield", "shortsword", "smallsword", "spear", "staff", "whip"),
        *("two-handed-axe/mace", "two-handed-flail", "two-handed-sword"),
    },
}
# The weapon skills that a specialty of Fast-Draw covers, besides the one of its own name.
DRAWN_AS = {
    "sword": {"broadsword", "shortsword", "rapier", "saber", "smallsword"},
    "long arm": {"rifle", "shotgun", "musket", "submachine gun"},
    "knife": {"main-gauche"},
}


def retrained(before: Character, after: Character) -> Character:
    """An edited sheet, with each weapon's numbers moved by as much as the skills behind them have moved."""
    return replace(after, weapons=tuple(_following(weapon, before, after) for weapon in after.weapons))


def with_defences_following(old: Weapon, new: Weapon) -> Weapon:
    """A weapon whose defences follow its skill.

    A Parry or Block that was left as it stood moves by half as much as the weapon's skill.
    """

    def following(was: int | None, now: int | None) -> int | None:
        return _moved(now, new.skill // 2 - old.skill // 2) if now and now == was else now

    return replace(
        new, parry=following(old.parry, new.parry), shield_block=following(old.shield_block, new.shield_block)
    )


def own_skills(weapon: Weapon) -> set[str]:
    """The names and specialties of the skills that it is used with at no penalty."""
    return {part for skill, modifier in _defaults(weapon) if not modifier for part in split_skill(skill)} - {""}


def fast_draw_level(weapon: Weapon, skills: Mapping[str, int]) -> int | None:
    """That of the best Fast-Draw whose specialty covers one of the weapon's own skills."""
    own = {each.replace("-", " ") for each in own_skills(weapon)} | own_skills(weapon)
    kinds = own | {kind for kind, covered in DRAWN_AS.items() if covered & own}
    wanted = {("fast-draw", kind) for kind in kinds}
    return max((level for name, level in skills.items() if split_skill(name) in wanted), default=None)


def _following(weapon: Weapon, before: Character, after: Character) -> Weapon:
    used = replace(weapon, defaults=weapon.defaults or ", ".join(_likely_skills(weapon, before)))
    skill = _moved(weapon.skill, _gain(_best(used, before), _best(used, after)))
    was_drawn, now_drawn = fast_draw_level(used, before.skills), fast_draw_level(used, after.skills)
    fast_draw = weapon.fast_draw and _moved(weapon.fast_draw, _gain(was_drawn, now_drawn))
    fast_draw = now_drawn if weapon.fast_draw == was_drawn else fast_draw
    return with_defences_following(weapon, replace(weapon, skill=skill, fast_draw=fast_draw))


def _defaults(weapon: Weapon) -> Iterator[tuple[str, int]]:
    for text in BETWEEN_DEFAULTS.split(weapon.defaults.replace("−", "-")):
        if (match := DEFAULT.fullmatch(text.strip())) and match["skill"]:
            yield match["skill"], int(match["modifier"] or 0)


def _likely_skills(weapon: Weapon, character: Character) -> list[str]:
    """Those that share a word with the weapon's name, or else the one weapon skill of its kind and level."""
    skills = {name: split_skill(name)[0] for name in character.skills}
    named = [name for name, skill in skills.items() if skill != "fast-draw" and _words(name) & _words(weapon.name)]
    of_its_kind = [name for name, skill in skills.items() if skill in WEAPON_SKILLS[weapon.kind]]
    level = [name for name in named or of_its_kind if character.skills[name] == weapon.skill]
    return level if len(level) == 1 else named


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]{3,}", text.lower()))


def _best(weapon: Weapon, character: Character) -> int | None:
    """The best of the skills that fit. A default that names no specialty is met by any."""
    attributes = {"ST": character.st, "DX": character.dx, "IQ": character.iq, "HT": character.ht}
    known = [(split_skill(name), level) for name, level in (character.skills | attributes).items()]
    wanted = [(split_skill(name), modifier) for name, modifier in _defaults(weapon)]
    levels = (level + modifier for each, modifier in wanted for has, level in known if each in (has, (has[0], "")))
    return max(levels, default=None)


def _gain(before: int | None, after: int | None) -> int:
    return 0 if before is None or after is None else after - before


def _moved(level: int, by: int) -> int:
    return max(0, min(MAX_SCORE, level + by))
