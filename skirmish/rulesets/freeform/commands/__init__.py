"""Freeform's own commands."""

from skirmish.rulesets.freeform.commands.areas import AreaDamage
from skirmish.rulesets.freeform.commands.attacks import Attack, CloseIn
from skirmish.rulesets.freeform.commands.conditions import AddCondition, RemoveCondition
from skirmish.rulesets.freeform.commands.damage import Damage
from skirmish.rulesets.freeform.commands.dashing import AllowDash, Dash
from skirmish.rulesets.freeform.commands.groups import EndGroupTurn, Group, Ungroup
from skirmish.rulesets.freeform.commands.initiative import Delay, Reorder, RollInitiative, SetInitiativeDice
from skirmish.rulesets.freeform.commands.saved_attacks import RemoveAttack, SaveAttack, UseAttack
from skirmish.rulesets.freeform.commands.sheets import AddUnit, AdjustHp, EditSheet

COMMANDS = (
    AddUnit,
    EditSheet,
    AdjustHp,
    RollInitiative,
    Reorder,
    SetInitiativeDice,
    CloseIn,
    Attack,
    Damage,
    SaveAttack,
    RemoveAttack,
    UseAttack,
    AddCondition,
    RemoveCondition,
    AreaDamage,
    Dash,
    AllowDash,
    Delay,
    Group,
    Ungroup,
    EndGroupTurn,
)
