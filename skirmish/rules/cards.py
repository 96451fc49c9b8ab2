"""A unit's printed card, and its count of casualties."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from skirmish.rules.words import Phrase, Value, _

Box = Literal["fresh", "wounded", "out"]
MAX_BOXES = 60


class Casualties(NamedTuple):
    """A unit's losses, in men. The wounded are still on their feet."""

    wounded: int
    out: int


@dataclass(frozen=True)
class Track:
    """A row of boxes to cross off."""

    label: Phrase
    boxes: tuple[Box, ...]

    @classmethod
    def of_points(cls, label: Phrase, points: int, lost: int) -> "Track":
        """When there are too many for a card, each box stands for several."""
        each = -(-points // MAX_BOXES)
        if each > 1:
            label = _("%(label)s, %(number)s to a box", label=label, number=each)
        return cls(label, tuple("out" if min(at + each, points) <= lost else "fresh" for at in range(0, points, each)))


@dataclass(frozen=True)
class Card:
    """A unit's sheet as it is printed. `condition` says in a few words how hurt it is."""

    condition: Value
    stats: tuple[tuple[Phrase, Value], ...]
    tracks: tuple[Track, ...]
    kind: Value = ""
    lines: tuple[Value, ...] = ()
