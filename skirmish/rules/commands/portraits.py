"""A unit's portrait: giving it one, and taking it away."""

from dataclasses import dataclass, replace

from skirmish.rules.engine.command import Command, UnitId
from skirmish.rules.engine.context import CommandContext


@dataclass(frozen=True, kw_only=True)
class ChangePortrait(Command):
    """The base of both commands. Whatever has befallen the unit during an upload, they are never stale."""

    for_players = True

    unit: UnitId

    def check(self, context: CommandContext) -> None:
        CommandContext(context.state, context.actor).own_unit(self.unit)


@dataclass(frozen=True, kw_only=True)
class SetPortrait(ChangePortrait):
    """Made only by the server, from an upload. It is not in `COMMANDS`, so no browser can name a file."""

    verb = "set-portrait"

    file: str = ""

    def run(self, context: CommandContext) -> None:
        context.put(replace(context.unit(self.unit), portrait=self.file))


@dataclass(frozen=True, kw_only=True)
class RemovePortrait(ChangePortrait):
    verb = "remove-portrait"

    def run(self, context: CommandContext) -> None:
        context.put(replace(context.unit(self.unit), portrait=""))


COMMANDS = (RemovePortrait,)
