"""Exploring: the walk before a fight, and after it."""

from dataclasses import dataclass, replace

from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _


@dataclass(frozen=True, kw_only=True)
class Explore(Command):
    verb = "explore"

    def check(self, context: CommandContext) -> None:
        if context.state.turn.phase == "exploring":
            raise Refusal("exploring", _("Exploring has already begun."))

    def run(self, context: CommandContext) -> None:
        turn = context.state.turn
        context.put(replace(turn, phase="exploring", acting=(), number=turn.number + 1, winner=""))


COMMANDS = (Explore,)
