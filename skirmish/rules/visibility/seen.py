"""The parts of a perspective: immutable values that hold only what one viewpoint may know."""

from dataclasses import dataclass
from hashlib import blake2s

import msgspec

from skirmish.geometry.grid import GROUND, ROOF, Grid, Position
from skirmish.geometry.levels import from_the_bottom
from skirmish.geometry.shapes import Point, Points
from skirmish.rules.display import Health, Measure
from skirmish.rules.emblems import DEFAULT_EMBLEM
from skirmish.rules.records.battle import GroundKind, Picture
from skirmish.rules.records.forces import Fate
from skirmish.rules.records.paint_order import PaintOrder
from skirmish.rules.records.plan import (
    Building,
    Floor,
    Label,
    Ladder,
    OpeningKind,
    OpeningState,
    Prop,
    Stairs,
    Terrain,
    Wall,
    Zone,
)
from skirmish.rules.records.turn import Phase
from skirmish.rules.words import Phrase

UNHURT = Health()


@dataclass(frozen=True)
class Setting:
    """The battle's name, rules, grid and picture."""

    name: str
    ruleset: str
    queue_title: Phrase
    measure: Measure
    grid: Grid
    picture: Picture | None
    ground: GroundKind = "earth"


@dataclass(frozen=True)
class Progress:
    """Where play has got to.

    `acting` holds the acting units in sight. `others_acting` is all that is said of the rest.
    """

    phase: Phase
    round: int
    round_name: Phrase
    limit_m: float | None
    acting: tuple[str, ...]
    others_acting: bool
    waiting_for: tuple[str, ...]


@dataclass(frozen=True)
class SeenSide:
    """A side, without its seats' settings."""

    id: str
    name: str
    rank: int
    run_by_players: bool


@dataclass(frozen=True)
class SeenUnit:
    """A unit as one viewpoint sees it.

    `position` is its anchor, and `centre` the middle of its body, whose `body_size` is less while it squeezes.
    `allowance_m` and `move_left_m` are on the sheet, and None when that is closed.
    """

    id: str
    name: str
    side: SeenSide
    position: Position
    centre: Point
    elevation_m: float
    hidden: bool
    carrier: str
    fate: Fate
    is_acting: bool
    allowance_m: float | None
    move_left_m: float | None
    sheet: object
    health: Health = UNHURT
    portrait: str = ""
    emblem: str = DEFAULT_EMBLEM
    size: int = 1
    body_size: int = 1


@dataclass(frozen=True)
class SeenLink:
    """A lasting line from a unit in sight, which is of that `side`. `sizes` are of the bodies at its two ends."""

    id: str
    shape: str
    side: SeenSide
    line: tuple[Position, ...]
    sizes: tuple[int, int] = (1, 1)


@dataclass(frozen=True, slots=True)
class SeenOpening:
    """A door or window as last seen, with its two ends and its host's level."""

    id: str
    host: str
    kind: OpeningKind
    state: OpeningState
    a: Point
    b: Point
    level: int = GROUND


@dataclass(frozen=True, slots=True)
class Fragment:
    """A piece of the ground floor or the roof of a building whose outline is not yet known."""

    id: str
    level: int
    points: Points
    height_m: float


@dataclass(frozen=True)
class SeenPlan:
    """The plan, without the unexplored ground, secret doors, notes and zones that the viewpoint may not see."""

    buildings: tuple[Building, ...]
    floors: tuple[Floor, ...]
    walls: tuple[Wall, ...]
    openings: tuple[SeenOpening, ...]
    terrain: tuple[Terrain, ...]
    ladders: tuple[Ladder, ...]
    stairs: tuple[Stairs, ...]
    props: tuple[Prop, ...]
    labels: tuple[Label, ...]
    zones: tuple[Zone, ...]
    paint_order: PaintOrder
    fragments: tuple[Fragment, ...] = ()

    @property
    def levels(self) -> list[int]:
        """The ground, the roof and each level that has a floor, from the bottom."""
        return from_the_bottom({GROUND, ROOF, *(floor.level for floor in self.floors)})


def shape_id(*shape: object) -> str:
    """An id that tells nothing but the shape of what it names."""
    return blake2s(msgspec.json.encode(shape), digest_size=6).hexdigest()
