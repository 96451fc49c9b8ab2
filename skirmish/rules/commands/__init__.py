"""The commands that every ruleset shares."""

from skirmish.rules.commands import (
    answers,
    areas,
    arrangement,
    doors,
    drawing,
    exploring,
    floor_copies,
    lights,
    moves,
    pictures,
    play,
    portraits,
    properties,
    setup,
    sides,
    together,
    unexplored,
    units,
)
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.procedure import Procedure

COMMANDS: tuple[type[Command], ...] = (
    *answers.COMMANDS,
    *areas.COMMANDS,
    *together.COMMANDS,
    *arrangement.COMMANDS,
    *doors.COMMANDS,
    *drawing.COMMANDS,
    *exploring.COMMANDS,
    *floor_copies.COMMANDS,
    *lights.COMMANDS,
    *moves.COMMANDS,
    *pictures.COMMANDS,
    *play.COMMANDS,
    *portraits.COMMANDS,
    *properties.COMMANDS,
    *setup.COMMANDS,
    *sides.COMMANDS,
    *unexplored.COMMANDS,
    *units.COMMANDS,
)
PROCEDURES: tuple[type[Procedure], ...] = (doors.ForceDoor,)
