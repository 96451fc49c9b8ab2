"""Freeform's own commands."""

from skirmish.rulesets.freeform.commands.attacks import Attack, CloseIn
from skirmish.rulesets.freeform.commands.initiative import Reorder, RollInitiative, SetInitiativeDice
from skirmish.rulesets.freeform.commands.sheets import AddUnit, AdjustHp, EditSheet

COMMANDS = (AddUnit, EditSheet, AdjustHp, RollInitiative, Reorder, SetInitiativeDice, CloseIn, Attack)
