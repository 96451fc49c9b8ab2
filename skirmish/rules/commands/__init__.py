"""The commands that every ruleset shares."""

from skirmish.rules.commands import (
    aims,
    answers,
    areas,
    arrangement,
    doors,
    drawing,
    exploring,
    floor_copies,
    lights,
    moves,
    orders,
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
    *aims.COMMANDS,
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
    *orders.COMMANDS,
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
