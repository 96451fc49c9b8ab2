"""A line of the log, as it is read from history and kept in the cache."""

from dataclasses import dataclass
from functools import cached_property

from skirmish.rules.records.events import Event


@dataclass(frozen=True)
class LogItem:
    revision: int
    number: int
    event: Event
    is_undone: bool

    @cached_property
    def id(self) -> str:
        return f"{self.revision}-{self.number}"
