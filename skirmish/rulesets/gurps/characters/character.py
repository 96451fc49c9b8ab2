"""What is written on a character sheet, and what follows from it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from skirmish.api import Phrase
from skirmish.rulesets.gurps.characters.weapons import Weapon

MAX_WEAPONS = 60
MAX_SKILLS = 500
MAX_SCORE = 999
MAX_HP = 100_000
MAX_MOVE = 200
MAX_TIME_RATE = 20


@dataclass(frozen=True, kw_only=True)
class Character:
    """A character's attributes, skills and weapons.

    A number left as None takes its usual default, and so follows the attributes when they are edited.

    With `bonuses_included`, as in an imported sheet, Fast-Draw already has its +1 for Combat Reflexes.
    `warnings` say what an import could not read.
    """

    st: int = 10
    dx: int = 10
    iq: int = 10
    ht: int = 10
    per: int | None = None
    will: int | None = None
    hp: int | None = None
    speed: float | None = None
    move: int | None = None
    dodge: int | None = None
    block: int | None = None
    dr: int = 0
    combat_reflexes: bool = False
    enhanced_time_sense: bool = False
    altered_time_rate: int = 0
    high_pain_threshold: bool = False
    skills: dict[str, int] = field(default_factory=dict)
    weapons: tuple[Weapon, ...] = ()
    bonuses_included: bool = False
    warnings: tuple[Phrase, ...] = ()

    @property
    def perception(self) -> int:
        return self.iq if self.per is None else self.per

    @property
    def willpower(self) -> int:
        return self.iq if self.will is None else self.will

    @property
    def full_hp(self) -> int:
        return max(1, self.st if self.hp is None else self.hp)

    @property
    def basic_speed(self) -> float:
        return (self.dx + self.ht) / 4 if self.speed is None else self.speed

    @property
    def basic_move(self) -> int:
        return min(MAX_MOVE, math.floor(self.basic_speed)) if self.move is None else self.move

    @property
    def reflex_bonus(self) -> int:
        """Enhanced Time Sense includes Combat Reflexes."""
        return int(self.combat_reflexes or self.enhanced_time_sense)

    @property
    def shields(self) -> list[Weapon]:
        return [each for each in self.weapons if each.is_shield]

    @property
    def shield_bonus(self) -> int:
        return sum({each.name: each.defence_bonus for each in self.shields if each.carry == "ready"}.values())

    @property
    def dodge_score(self) -> int:
        dodge = math.floor(self.basic_speed) + 3 + self.reflex_bonus if self.dodge is None else self.dodge
        return dodge + self.shield_bonus

    @property
    def blocks(self) -> dict[str, int]:
        """The Block of each shield in hand, by name. A sheet that lists no shield but has a Block has one, nameless."""
        if not self.shields:
            return {"": block} if (block := self._skill_block if self.block is None else self.block) else {}
        in_hand = (each for each in self.shields if each.carry == "ready")
        levels = sorted((self._block_with(each) + self.shield_bonus, each.name) for each in in_hand)
        return {name: level for level, name in levels}

    @property
    def block_score(self) -> int | None:
        return max(self.blocks.values(), default=None)

    def parry_with(self, weapon: Weapon) -> int | None:
        if weapon.is_ranged or not weapon.parries:
            return None
        return (self._defence(weapon.skill) if weapon.parry is None else weapon.parry) + self.shield_bonus

    def fast_draw_with(self, weapon: Weapon) -> int | None:
        """The weapon's own level, or that of a Fast-Draw skill whose specialty, if any, is in the weapon's name."""
        level = weapon.fast_draw
        if level is None:
            named = ((split_skill(name), each) for name, each in self.skills.items())
            fitting = (each for (skill, kind), each in named if skill == "fast-draw" and kind in weapon.name.lower())
            level = max(fitting, default=None)
        return level if level is None or self.bonuses_included else level + self.reflex_bonus

    def weapon(self, label: str) -> Weapon | None:
        return next((each for each in self.weapons if each.label == label), None)

    def handling(self, weapon: Weapon, **changes: Any) -> "Character":
        """With a change to every way of using one weapon."""
        weapons = tuple(replace(each, **changes) if each.name == weapon.name else each for each in self.weapons)
        return replace(self, weapons=weapons)

    def armed_with(self, weapons: Iterable[Weapon]) -> "Character":
        """With the last shield goes the Block, which the sheet would otherwise take to stand for one."""
        armed = replace(self, weapons=tuple(weapons))
        return replace(armed, block=0) if self.shields and armed.blocks and not armed.shields else armed

    @property
    def _skill_block(self) -> int | None:
        """An imported Shield skill alone gives no Block: the shield may have been left at home."""
        levels = [level for name, level in self.skills.items() if split_skill(name)[0] == "shield"]
        return self._defence(max(levels)) if levels and not self.bonuses_included else None

    def _block_with(self, shield: Weapon) -> int:
        return self.block or shield.shield_block or self._skill_block or self._defence(shield.skill)

    def _defence(self, skill: int) -> int:
        return skill // 2 + 3 + self.reflex_bonus


def split_skill(skill: str) -> tuple[str, str]:
    """A skill's name and specialty. `Fast-Draw (Pistol)` is `fast-draw` and `pistol`."""
    name, _bracket, specialty = skill.lower().partition("(")
    return "-".join(name.split()), specialty.strip(" )")
