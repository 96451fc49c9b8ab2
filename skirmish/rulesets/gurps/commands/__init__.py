"""The ruleset's own commands."""

from skirmish.rulesets.gurps.commands import attacks, contests, declarations, manoeuvres, rulings, sheets

COMMANDS = (
    *contests.COMMANDS,
    *declarations.COMMANDS,
    *attacks.COMMANDS,
    *manoeuvres.COMMANDS,
    *rulings.COMMANDS,
    *sheets.COMMANDS,
)
