"""The commands that every ruleset shares."""

from skirmish.rules.command import Command
from skirmish.rules.commands import (
    answering,
    arranging,
    doors,
    drawing,
    moving,
    pictures,
    play,
    properties,
    setup,
    sides,
    units,
)

COMMANDS: tuple[type[Command], ...] = (
    *answering.COMMANDS,
    *arranging.COMMANDS,
    *doors.COMMANDS,
    *drawing.COMMANDS,
    *moving.COMMANDS,
    *pictures.COMMANDS,
    *play.COMMANDS,
    *properties.COMMANDS,
    *setup.COMMANDS,
    *sides.COMMANDS,
    *units.COMMANDS,
)
