"""The ways the referee says no. Each has a code for programs and a reason for people."""

from skirmish.rules.words import Phrase, in_english


class Refusal(Exception):
    """A command that is against the rules. `field` names the input at fault, when there is one."""

    def __init__(self, code: str, reason: Phrase, field: str = "") -> None:
        super().__init__(code, reason, field)
        self.code = code
        self.reason = reason
        self.field = field

    def __str__(self) -> str:
        return in_english(self.reason)


class Malformed(Refusal):
    """A command or file that could not be read."""


class NotYours(Refusal):
    """A command that only someone else may send."""


class Stale(Refusal):
    """What the command acts on changed after its sender last saw it."""
