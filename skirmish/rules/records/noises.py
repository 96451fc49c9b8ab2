"""What a side has heard."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from skirmish.geometry.grid import Grid, Position
from skirmish.geometry.shapes import Point
from skirmish.rules.records.base import Record
from skirmish.rules.words import Phrase, pgettext

NoiseKind = Literal["shot", "fight", "door", "shout"]

NOISES: dict[NoiseKind, Phrase] = {
    "shot": pgettext("noise", "a shot"),
    "fight": pgettext("noise", "fighting"),
    "door": pgettext("noise", "a door being forced"),
    "shout": pgettext("noise", "a shout"),
}
# A noise's marker stays for this many rounds after the one in which it was heard.
MARKED_ROUNDS = 2
# A noise is placed only within a square block of this many cells a side.
BLOCK_CELLS = 6


class Sound(NamedTuple):
    """A noise as it was made."""

    kind: NoiseKind
    unit: str
    side: str
    position: Position


class SeenNoise(NamedTuple):
    """A noise's marker. It names no level, which could tell of a floor that has yet to be found."""

    words: Phrase
    point: Point


@dataclass(frozen=True)
class Noise:
    """A noise as it was heard: by which of a side's units, and the middle of the block that it came from."""

    kind: NoiseKind
    point: Point
    level: int
    round: int
    hearers: tuple[str, ...] = ()
    # Whether the side saw who made it. It then has no marker, and is only for its guards to look into.
    was_seen: bool = False


@dataclass(frozen=True, kw_only=True)
class Heard(Record):
    """The latest noises that the side with this id has yet to look into, and its guards whom an alarm has `roused`."""

    record_kind = "heard"

    noises: tuple[Noise, ...] = ()
    roused: tuple[str, ...] = ()

    def markers(self, this_round: int) -> tuple[SeenNoise, ...]:
        lately = (each for each in self.noises if not each.was_seen and this_round - each.round <= MARKED_ROUNDS)
        return tuple({each.point: SeenNoise(NOISES[each.kind], each.point) for each in lately}.values())


def middle_of_block(grid: Grid, cell: Position) -> Point:
    (x, y), block_m = grid.centre(cell), BLOCK_CELLS * grid.cell_m
    return round((x // block_m + 0.5) * block_m, 3), round((y // block_m + 0.5) * block_m, 3)
