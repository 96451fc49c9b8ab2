"""Sides and their units."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.movement.diagonals import DiagonalRule
from skirmish.geometry.movement.paths import Route
from skirmish.rules import limits
from skirmish.rules.records.base import Json, Record, T, decoded_once
from skirmish.rules.words import Mention, Phrase, _

Fate = Literal["", "escaped", "captured", "scattered", "fallen"]

FATES: dict[Fate, Phrase] = {
    "": _("On the field"),
    "escaped": _("Escaped"),
    "captured": _("Captured"),
    "scattered": _("Scattered"),
    "fallen": _("Fallen"),
}


@dataclass(frozen=True, kw_only=True)
class Side(Record):
    """One side of the battle. `rank` orders the sides and picks each one's colour and shape."""

    record_kind = "side"

    name: str
    rank: Annotated[int, limits.SIDE_RANK] = 0
    run_by_players: bool = True
    real_dice_seats: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Unit(Record):
    """One token. A unit with a `fate` has left the map; one with a `carrier` shares that unit's cell and moves.

    `portrait` is a file in the picture store. A blank `emblem` leaves the choice to the ruleset.
    Its `size` is squares a side, from its top left cell; or hexes from its middle cell to its edge, at most three.
    """

    record_kind = "unit"

    name: str
    side: str
    col: Annotated[int, limits.CELL_INDEX]
    row: Annotated[int, limits.CELL_INDEX]
    level: Annotated[int, limits.LEVEL] = GROUND
    size: Annotated[int, limits.UNIT_SIZE] = 1
    spent_m: Annotated[float, limits.SPENT_M] = 0.0
    # Whether it has taken an odd number of diagonal steps this round, where they alternate; and whether it has dashed.
    odd_diagonal: bool = False
    dashed: bool = False
    move_limit_m: Annotated[float | None, limits.MOVE_M] = None
    # The bright radius of the light it carries, which reaches dimly twice as far.
    light_m: Annotated[float, limits.LIGHT_M] = 0.0
    light_lit: bool = True
    dark_sight_m: Annotated[float, limits.LIGHT_M] = 0.0
    hidden: bool = False
    seat: str = ""
    carrier: str = ""
    fate: Fate = ""
    sheet: Json = field(default_factory=dict)
    portrait: str = ""
    emblem: str = ""

    @cached_property
    def position(self) -> Position:
        return Position(self.col, self.row, self.level)

    @property
    def mention(self) -> Mention:
        return Mention(self.id, self.name, self.side)

    def sheet_as(self, kind: type[T]) -> T:
        return decoded_once(self, self.sheet, kind)

    @property
    def has_used_movement(self) -> bool:
        return bool(self.spent_m or self.odd_diagonal or self.dashed)

    def charged_for(self, route: Route, rule: DiagonalRule) -> Self:
        is_odd = rule._replace(is_odd=self.odd_diagonal).after(route.steps).is_odd
        return replace(self, spent_m=self.spent_m + route.cost_m, odd_diagonal=is_odd)

    def with_movement_restored(self) -> Self:
        return replace(self, spent_m=0.0, odd_diagonal=False, dashed=False)

    def at(self, position: Position) -> Self:
        return replace(self, col=position.col, row=position.row, level=position.level)
