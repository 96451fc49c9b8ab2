"""Pending questions: what a procedure has asked, and the replies it has had."""

from dataclasses import dataclass

from skirmish.rules.records.base import Json, Record
from skirmish.rules.words import Phrase, Value


@dataclass(frozen=True)
class Option:
    """One of the choices in a question or a form."""

    value: str
    label: Value


@dataclass(frozen=True)
class Reply:
    """One roll or answer that a procedure has already had, labelled by its purpose. `side` was asked for it."""

    label: str
    value: str
    typed: bool = False
    side: str = ""


@dataclass(frozen=True, kw_only=True)
class Query:
    """What is asked, and of whom: a side (and perhaps one seat of it), or with no side the GM.

    It offers `options`, or asks for the faces of `dice` dice. The default for dice is that the server rolls them.
    `unit` is the one that chooses or rolls, and is blank when the GM is asked as the referee.
    """

    label: str
    prompt: Phrase
    side: str = ""
    seat: str = ""
    unit: str = ""
    options: tuple[Option, ...] = ()
    default: str = ""
    dice: int = 0
    die_sides: int = 0


@dataclass(frozen=True, kw_only=True)
class Question(Record):
    """A procedure that stopped to ask, with all it needs to be run again. `told` counts its events already logged."""

    record_kind = "question"

    query: Query
    procedure: str
    arguments: Json
    participants: tuple[str, ...]
    replies: tuple[Reply, ...] = ()
    told: int = 0
