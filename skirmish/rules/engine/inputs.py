"""The kinds of field a command has. Each reads what a person typed, and writes a value back as text for a form."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from skirmish.geometry.grid import Position
from skirmish.geometry.shapes import Point
from skirmish.rules import limits
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.words import Phrase, Value, _

DECIMAL = r"[+-]?(?:\d{1,12}(?:[.,]\d{0,20})?|[.,]\d{1,20})"
NUMBER = re.compile(rf"({DECIMAL})\s*(m|м|°)?", re.IGNORECASE)
FURTHEST_M = limits.FURTHEST_M
# Control characters and lone surrogates. PostgreSQL stores neither a NUL nor a surrogate.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def one_line(text: str, length: int | None = None) -> str:
    """With single spaces between its words and nothing unprintable, and cut short at a `length`."""
    return " ".join(UNPRINTABLE.sub(" ", text).split())[:length].rstrip()


@dataclass(frozen=True)
class Input:
    """The base of every kind of field: its label, and how its text is read and shown."""

    label: Phrase = field(default_factory=lambda: _("Value"))
    hint: Phrase | None = field(default=None, kw_only=True)
    # A blank is allowed, and reads as `blank`.
    optional: bool = field(default=False, kw_only=True)

    widget: ClassVar[str] = "text"
    blank: ClassVar[Any] = None

    def read(self, text: str) -> Any:
        if text := one_line(text):
            return self.parse(text)
        if self.optional:
            return self.blank
        raise self.fault(_("this cannot be left empty"))

    def parse(self, text: str) -> Any:
        raise NotImplementedError

    def show(self, value: Any) -> str:
        return "" if value is None else str(value)

    def fault(self, problem: Phrase) -> Malformed:
        return Malformed("bad-field", _("%(field)s: %(problem)s.", field=self.label, problem=problem))


@dataclass(frozen=True)
class Text(Input):
    """One line of text, up to a length."""

    length: int = limits.NAME_LENGTH

    blank = ""

    def parse(self, text: str) -> str:
        if len(text) > self.length:
            raise self.fault(_("at most %(limit)s characters", limit=self.length))
        return text


@dataclass(frozen=True)
class Number(Input):
    """A number within bounds, read as people type it: `15`, `15 m`, `12,5`."""

    low: float = -FURTHEST_M
    high: float = FURTHEST_M

    widget = "number"

    def parse(self, text: str) -> float:
        match = NUMBER.fullmatch(text.replace("−", "-"))
        if not match:
            raise self.fault(_("“%(text)s” is not a number", text=text[:20]))
        number = float(match[1].replace(",", "."))
        if not self.admits(number):
            raise self.fault(_("must be from %(low)s to %(high)s", low=self.low, high=self.high))
        return number

    def admits(self, number: float) -> bool:
        return self.low <= number <= self.high

    def show(self, value: float | None) -> str:
        return "" if value is None else f"{value:.4f}".rstrip("0").rstrip(".")


class Whole(Number):
    """A whole number within bounds."""

    def parse(self, text: str) -> int:
        number = super().parse(text)
        if not number.is_integer():
            raise self.fault(_("must be a whole number"))
        return int(number)


class Flag(Input):
    """Yes or no."""

    widget = "flag"

    def read(self, text: str) -> bool:
        answer = text.strip().lower()
        if answer not in ("", "0", "1", "false", "true", "no", "yes", "off", "on"):
            raise self.fault(_("must be yes or no"))
        return answer in ("1", "true", "yes", "on")

    def show(self, value: bool) -> str:
        return "1" if value else "0"


@dataclass(frozen=True)
class Choice(Input):
    """One of a fixed set of values. `options` holds each one's label."""

    options: Mapping[Any, Value] = field(default_factory=dict, hash=False)

    widget = "choice"

    def read(self, text: str) -> Any:
        for option in self.options:
            if str(option) == text.strip():
                return option
        return super().read(text)

    def parse(self, text: str) -> Any:
        raise self.fault(_("must be one of %(options)s", options=", ".join(map(str, self.options))))


class Ref(Text):
    """The id of something in the battle. A form is given its options when it is offered."""

    widget = "choice"


class SearchedRef(Ref):
    """One of a list that may run to hundreds, and so comes with a box to search it by."""

    widget = "search"


class Refs(Input):
    """Several ids, separated by spaces or commas. A form shows a box to tick for each option."""

    widget = "several"
    blank = ()

    def parse(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text.replace(",", " ").split()))

    def show(self, value: tuple[str, ...]) -> str:
        return " ".join(value)


@dataclass(frozen=True, kw_only=True)
class Upload(Input):
    """A file. Its value is whatever the ruleset's `FileReader` with the key `reader` makes of it."""

    reader: str

    widget = "file"

    def parse(self, text: str) -> Any:
        raise self.fault(_("this must be sent as a file"))

    def show(self, value: Any) -> str:
        return ""


class Tuples(Input):
    """Groups of numbers, as in `3,4 5.5,4`."""

    blank = ()

    def groups(self, text: str, sizes: tuple[int, ...], most: int) -> list[list[float]]:
        try:
            groups = [[float(number) for number in group.split(",")] for group in text.split()]
        except ValueError:
            groups = [[]]
        if not all(len(group) in sizes and all(math.fabs(n) <= FURTHEST_M for n in group) for group in groups):
            raise self.fault(_("must be pairs of numbers, such as 3,4 5,4"))
        if len(groups) > most:
            raise self.fault(_("at most %(limit)s points", limit=most))
        return groups

    def show(self, value: tuple[tuple[float, ...], ...]) -> str:
        return " ".join(",".join(map(str, group)) for group in value)


class Outline(Tuples):
    """Points in metres, kept to the millimetre."""

    def parse(self, text: str) -> tuple[Point, ...]:
        return tuple((round(x, 3), round(y, 3)) for x, y in self.groups(text, (2,), limits.WALL_SEGMENTS + 1))


class Waypoints(Tuples):
    """Cells as `col,row` or `col,row,level`."""

    def parse(self, text: str) -> tuple[Position, ...]:
        return tuple(Position(*map(int, group)) for group in self.groups(text, (2, 3), limits.WAYPOINTS))
