"""The ways the referee says no. Each has a code for programs and a reason for people."""

from skirmish.rules.words import Phrase, in_english


class Refusal(Exception):
    """Against the rules. `field` names the input at fault, when there is one."""

    def __init__(self, code: str, reason: Phrase, field: str = "") -> None:
        super().__init__(code, reason, field)
        self.code = code
        self.reason = reason
        self.field = field

    def __str__(self) -> str:
        return in_english(self.reason)


class Malformed(Refusal):
    """Not a command that could be read."""


class NotYours(Refusal):
    """Someone else's to do."""


class Stale(Refusal):
    """What the command acts on changed after its sender last saw it."""
