"""What one viewpoint knows, as stored between commands."""

from dataclasses import dataclass, field
from typing import Annotated

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import Position
from skirmish.rules import limits
from skirmish.rules.emblems import DEFAULT_EMBLEM
from skirmish.rules.records.base import Record
from skirmish.rules.records.forces import Fate
from skirmish.rules.records.plan import OpeningState


@dataclass(frozen=True)
class Marker:
    """Where a unit was last seen, and the face and size it had then."""

    unit: str
    name: str
    side: str
    position: Position
    round: int
    portrait: str = ""
    emblem: str = DEFAULT_EMBLEM
    size: Annotated[int, limits.UNIT_SIZE] = 1


@dataclass(frozen=True)
class Headcount:
    """One unit's men, as anyone who sees it can tell. `standing` includes the `wounded`, whatever their fate."""

    side: str
    standing: int = 0
    wounded: int = 0
    out: int = 0
    fate: Fate = ""


@dataclass(frozen=True, kw_only=True)
class Knowledge(Record):
    """What one viewpoint knows. `doors` holds only those that have changed since it last saw them.

    `fallen` marks where it saw units fall.
    """

    record_kind = "knowledge"

    in_sight: tuple[str, ...] = ()
    markers: tuple[Marker, ...] = ()
    doors: dict[str, OpeningState] = field(default_factory=dict)
    # The units that it has seen in play and sees no more. The GM has only those that were removed.
    last_seen: dict[str, Headcount] = field(default_factory=dict)
    fallen: tuple[Marker, ...] = ()

    @cached_property
    def in_sight_set(self) -> frozenset[str]:
        return frozenset(self.in_sight)
