"""Rules that may have to stop and ask.

A procedure is straight-line code that calls `context.roll` and `context.ask`. When an answer is missing, its changes
are dropped and it is stored as a question with the replies so far. When the answer comes it is run again from the top.
"""

from dataclasses import dataclass
from typing import ClassVar

from skirmish.rules.engine.context import CommandContext


@dataclass(frozen=True, kw_only=True)
class Procedure:
    """A rule that rolls dice or asks questions. Its fields are stored as JSON, and `kind` is how it is found again."""

    kind: ClassVar[str]

    def participants(self) -> tuple[str, ...]:
        """The units that wait for it, the doer first. A change to one of them while it waits cancels it."""
        raise NotImplementedError

    def run(self, context: CommandContext) -> None:
        """Applies the rule. If it would now do nothing, or refuse, its pending question is called off."""
        raise NotImplementedError

    def waive(self, context: CommandContext) -> None:
        """The GM has called its question off. One that would only be started again settles its matter here."""
