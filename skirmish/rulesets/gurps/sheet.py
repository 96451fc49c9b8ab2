"""A unit's sheet: a character, and how the fight has left him."""

from dataclasses import dataclass, field, replace
from typing import Any

from skirmish.api import CommandContext, Unit, to_json
from skirmish.rulesets.gurps.characters.character import Character
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.manoeuvres import ManoeuvreKey


@dataclass(frozen=True)
class Aim:
    target: str
    weapon: str
    seconds: int = 1


@dataclass(frozen=True, kw_only=True)
class Fighter:
    """A character, and his condition in this fight.

    `facing` counts hex sides clockwise from the east. `shock_due` becomes `shock` when his turn opens.

    `manoeuvre` stands until his next turn, since it decides his defences; it is empty while he has yet to choose.
    `done` means that its deed is done and it can no longer be changed. With Altered Time Rate, `earlier` holds those
    already taken this turn and `extra` counts those to come. Until his next turn, too, the shields he has
    `blocked_with` cannot block again, and an unbalanced weapon he has `attacked_with` cannot parry.
    """

    character: Character = field(default_factory=Character)
    injury: int = 0
    facing: int = 0
    lying: bool = False
    stunned: bool = False
    senseless: bool = False
    shock: int = 0
    shock_due: int = 0
    manoeuvre: ManoeuvreKey = ""
    done: bool = False
    earlier: tuple[ManoeuvreKey, ...] = ()
    extra: int = 0
    trigger: str = ""
    aim: Aim | None = None
    blocked_with: tuple[str, ...] = ()
    attacked_with: tuple[str, ...] = ()

    @property
    def hp_left(self) -> int:
        return self.character.full_hp - self.injury

    @property
    def is_reeling(self) -> bool:
        return self.hp_left * 3 < self.character.full_hp

    @property
    def move(self) -> int:
        return self._halved_if_reeling(self.character.basic_move)

    @property
    def dodge(self) -> int:
        return self._halved_if_reeling(self.character.dodge_score)

    @property
    def stances(self) -> set[str]:
        return {*self.earlier, self.manoeuvre} - {""}

    @property
    def shield_to_block_with(self) -> str | None:
        """The best that has yet to block."""
        blocks = self.character.blocks
        return max((name for name in blocks if name not in self.blocked_with), key=blocks.__getitem__, default=None)

    @property
    def weapons_to_parry_with(self) -> dict[Weapon, int]:
        """Each with its Parry."""
        in_hand = (each for each in self.character.weapons if each.carry == "ready")
        poised = (each for each in in_hand if not (each.unbalanced and each.name in self.attacked_with))
        return {each: level for each in poised if (level := self.character.parry_with(each)) is not None}

    def seconds_aimed(self, target: Unit, weapon: Weapon) -> int:
        return self.aim.seconds if self.aim and (self.aim.target, self.aim.weapon) == (target.id, weapon.label) else 0

    def _halved_if_reeling(self, value: int) -> int:
        return -(-value // 2) if self.is_reeling else value


def fighter_of(unit: Unit) -> Fighter:
    return unit.sheet_as(Fighter)


def is_down(unit: Unit) -> bool:
    """Whether a fighter is unconscious or dead.

    Sight asks this of every unit after every command, so it does not read the whole sheet.
    """
    return bool(unit.sheet.get("senseless"))


def update_fighter(context: CommandContext, unit: Unit, **changes: Any) -> Unit:
    """Changes a fighter as he now stands in the battle, and returns his unit."""
    unit = context.state.units[unit.id]
    context.put(unit := replace(unit, sheet=to_json(replace(fighter_of(unit), **changes))))
    return unit


def handle(context: CommandContext, unit: Unit, weapon: Weapon, **changes: Any) -> Unit:
    return update_fighter(
        context, unit, character=fighter_of(context.state.units[unit.id]).character.handling(weapon, **changes)
    )
