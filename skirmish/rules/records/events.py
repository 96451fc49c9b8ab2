"""What happened, as data for the log."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from skirmish.geometry.grid import Position
from skirmish.rules.records.effects import Effect
from skirmish.rules.words import WITHHELD, Mention, Phrase, Value, _, leaves

Mark = Literal["", "hit", "miss", "dropped"]


class DuplicateWording(Exception):
    """An event kind was given a second sentence. Kinds are shared by all rulesets."""


@dataclass(frozen=True)
class Wording:
    """One kind of event and its sentence. History stores the kind, so the sentence is free to improve.

    An event with a `Secret` in it also needs a `closed` sentence, which does without the secret.
    The `effect` is what it looks like on the map.
    """

    kind: str
    phrase: Phrase
    closed: Phrase | None = None
    effect: Effect | None = None

    known: ClassVar[dict[str, "Wording"]] = {}

    def __post_init__(self) -> None:
        if self.known.setdefault(self.kind, self) != self:
            raise DuplicateWording(f"The event kind {self.kind!r} has two wordings. Rename one.")


@dataclass(frozen=True)
class Throw:
    """The faces of some dice. `typed` dice were real ones, read off by a person."""

    faces: tuple[int, ...]
    typed: bool = False

    @property
    def total(self) -> int:
        return sum(self.faces)


@dataclass(frozen=True)
class Modifier:
    """One bonus or penalty to a roll."""

    label: Value
    amount: int


@dataclass(frozen=True, kw_only=True)
class Roll:
    """A throw and what it meant. Whoever may not read the sheet gets only the throw, its purpose and its outcome."""

    throw: Throw
    purpose: Value
    unit: Mention | None = None
    marks: tuple[Mark, ...] = ()
    outcome: Value = ""
    base: int | None = None
    modifiers: tuple[Modifier, ...] = ()
    target: int | None = None
    detail: Value = ""
    # Of making the target, as it stood before the throw. Where each die is a try of its own, of one die.
    chance: float | None = None

    @property
    def percent(self) -> int:
        """The chance. Only what is certain reads as 0 or 100."""
        chance = self.chance or 0
        return min(99, max(1, round(chance * 100))) if 0 < chance < 1 else round(chance * 100)

    @property
    def dice(self) -> list[tuple[int, Mark]]:
        return [(face, self.marks[index] if self.marks else "") for index, face in enumerate(self.throw.faces)]


@dataclass(frozen=True, kw_only=True)
class Event:
    """One line of the log.

    `audience` holds the viewpoints that are told of it. It is None until the command ends and it is worked out.
    `places` says where the units that it names stood, by id, unless it has a `path`.
    """

    kind: str
    values: dict[str, Value] = field(default_factory=dict)
    rolls: tuple[Roll, ...] = ()
    path: tuple[Position, ...] = ()
    audience: tuple[str, ...] | None = None
    places: dict[str, Position] = field(default_factory=dict)

    @property
    def phrase(self) -> Phrase:
        wording = Wording.known[self.kind]
        phrase = wording.closed if wording.closed and WITHHELD in leaves(self.values.values()) else wording.phrase
        return phrase.saying({**phrase.values, **self.values})

    @property
    def effect(self) -> Effect | None:
        effect = Wording.known[self.kind].effect
        return effect and effect.fitting(self.values)


# History tells these, not a command. They are here so that a battle file can be read without Django.
UNDONE = Wording("undone", _("The GM undoes a step"))
REWOUND = Wording("rewound", _("The GM winds the battle back to: %(when)s"))
REDONE = Wording("redone", _("The GM redoes a step"))
