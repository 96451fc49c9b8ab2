"""The rolls and answers that a procedure has had so far, and the two ways in which running it again can stop."""

from dataclasses import dataclass, field

from skirmish.rules.records.questions import Query, Reply


class Unanswered(Exception):
    """A procedure needs an answer that it has not had yet."""

    def __init__(self, query: Query) -> None:
        self.query = query


class ReplyMismatch(Exception):
    """Run again, a procedure asked for something other than it did before."""


@dataclass
class ReplyLog:
    """A procedure's replies so far, handed back in order as it runs again."""

    replies: list[Reply] = field(default_factory=list)
    used: int = 0

    def next(self, label: str) -> Reply | None:
        if self.used == len(self.replies):
            return None
        reply = self.replies[self.used]
        if reply.label != label:
            raise ReplyMismatch
        self.used += 1
        return reply

    def add(self, reply: Reply) -> Reply:
        self.replies.append(reply)
        self.used += 1
        return reply
