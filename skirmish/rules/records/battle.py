"""A battle's settings."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import Diagonals as Diagonals
from skirmish.geometry.grid import Grid, HexGrid, SquareGrid
from skirmish.geometry.lighting import Daylight as Daylight
from skirmish.geometry.movement.diagonals import TRUE_DIAGONALS, DiagonalRule
from skirmish.rules import limits
from skirmish.rules.display import FEET, METRES, TRUE_FEET, YARDS, Measure
from skirmish.rules.records.base import Json, Record, T, decoded_once

GridKind = Literal["square", "hex"]
GroundKind = Literal["earth", "grass", "flagstones"]
LengthUnit = Literal["", "m", "ft", "yd"]

# What spectators see, unless they follow the side whose id is stored instead.
SHARED_VIEW = "shared"
FULL_VIEW = "all"


@dataclass(frozen=True, kw_only=True)
class Picture:
    """A background picture: its file in the picture store, and the rectangle of the map it covers."""

    file: str
    x_m: float = 0.0
    y_m: float = 0.0
    width_m: float
    height_m: float


@dataclass(frozen=True, kw_only=True)
class Battle(Record):
    """A battle's settings: its name, ruleset, grid, limits and fog."""

    record_kind = "battle"

    id: str = "battle"
    name: str
    ruleset: str = "freeform"
    grid_kind: GridKind = "square"
    cols: Annotated[int, limits.MAP_SIZE] = 40
    rows: Annotated[int, limits.MAP_SIZE] = 30
    cell_m: Annotated[float, limits.CELL_M] = 1.0
    # Blank leaves the choice to the ruleset.
    length_unit: LengthUnit = ""
    diagonals: Diagonals = "true"
    move_limit_m: Annotated[float, limits.MOVE_M] = limits.DEFAULT_MOVE_M
    round_limit_m: Annotated[float | None, limits.MOVE_M] = None
    fog: bool = True
    sight_range_m: Annotated[float | None, limits.SIGHT_M] = None
    light: Daylight = "day"
    # Whether a side knows only the ground that it has seen; or else, whether that holds for what lies under roofs.
    unexplored: bool = False
    interiors_unexplored: bool = False
    sheets_open: bool = False
    spectators_see: str = SHARED_VIEW
    real_dice: bool = False
    # Under rules that leave it to the GM: whether downed enemies lose their turns, and the downed can be walked over.
    skip_downed: bool = False
    # Whether shots, fights and forced doors are heard by those who do not see them.
    noise: bool = False
    # How the open ground looks. It has no effect on play.
    ground: GroundKind = "earth"
    picture: Picture | None = None
    house_rules: Json = field(default_factory=dict)

    @cached_property
    def grid(self) -> Grid:
        return (HexGrid if self.grid_kind == "hex" else SquareGrid)(self.cols, self.rows, self.cell_m)

    @property
    def diagonal_rule(self) -> DiagonalRule:
        """Hexes have no diagonals."""
        is_true = self.diagonals == "true" or self.grid_kind == "hex"
        return TRUE_DIAGONALS if is_true else DiagonalRule(self.diagonals, self.cell_m)

    @property
    def feet(self) -> Measure:
        """Five to 1.5 m, unless a cell is a whole number of true feet, as a yard is."""
        return TRUE_FEET if round(self.cell_m / TRUE_FEET.metres, 3).is_integer() else FEET

    def measure(self, usual: Measure) -> Measure:
        """The unit that its lengths are shown in, given the one that its rules use."""
        return {"m": METRES, "ft": self.feet, "yd": YARDS}.get(self.length_unit, usual)

    def house_rules_as(self, kind: type[T]) -> T:
        return decoded_once(self, self.house_rules, kind)
