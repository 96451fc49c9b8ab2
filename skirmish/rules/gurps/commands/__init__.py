"""The ruleset's own commands."""

from skirmish.rules.gurps.commands import calling, declaring, fighting, manoeuvring, rulings, sheets

COMMANDS = (
    *calling.COMMANDS,
    *declaring.COMMANDS,
    *fighting.COMMANDS,
    *manoeuvring.COMMANDS,
    *rulings.COMMANDS,
    *sheets.COMMANDS,
)
