"""Fields that several of the commands share, and the kinds of text that only a character sheet has."""

import re
from dataclasses import replace
from typing import Annotated

from skirmish.api import YARDS, Distance, Input, Ref, Text, Whole, _, limits
from skirmish.rulesets.gurps.characters.character import MAX_SKILLS
from skirmish.rulesets.gurps.characters.weapons import EFFECTS, Damage, read_damage

WeaponLabel = Annotated[str, Ref(_("Weapon"), 2 * limits.NAME_LENGTH + 2, optional=True)]
TargetId = Annotated[str, Ref(_("Target"), optional=True)]
Words = Annotated[str, Text(_("In words"), 200, optional=True)]

SKILL = re.compile(r"(.*?[^\s:=-])[\s:=-]+(\d{1,3})")
# A comma inside brackets is part of a specialty.
BETWEEN_SKILLS = re.compile(r"(?<=\d)\s*[,;](?![^()]*\))")


class Yards(Distance, Whole):
    """A reach or a range, which a sheet keeps in whole yards."""

    bare = YARDS

    def parse(self, text: str) -> int:
        return Whole.parse(self, text) if text[-1:].isdigit() else round(super().parse(text))


class DamageText(Input):
    def parse(self, text: str) -> Damage:
        damage, rest = read_damage(text)
        if damage is None or (rest and not EFFECTS.fullmatch(rest)):
            raise self.fault(_("write dice and a type, such as 2d+2 pi, 1d-1 cr or 2d cut"))
        return replace(damage, effects=rest)


class SkillList(Input):
    """A field for skills and their levels. As in `Guns (Pistol) 14, Fast-Draw 13`."""

    def read(self, text: str) -> dict[str, int]:
        skills = {}
        tidy = Text(self.label, MAX_SKILLS * limits.NAME_LENGTH, optional=True).read(text)
        for entry in filter(None, map(str.strip, BETWEEN_SKILLS.split(tidy))):
            match = SKILL.fullmatch(entry) if len(entry) <= 2 * limits.NAME_LENGTH else None
            if match is None:
                raise self.fault(_("“%(text)s” is not a name and a level, such as Shield 12", text=entry[:40]))
            skills[match[1]] = int(match[2])
        if len(skills) > MAX_SKILLS:
            raise self.fault(_("at most %(limit)s skills", limit=MAX_SKILLS))
        return skills

    def show(self, value: dict[str, int]) -> str:
        return ", ".join(f"{name} {level}" for name, level in value.items())
