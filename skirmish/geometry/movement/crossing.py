"""One step, and what it costs to get past the walls, doors and windows on its way."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from skirmish.geometry.grid import GROUND, Position
from skirmish.geometry.layout import Barrier
from skirmish.geometry.movement.chunks import CLEARANCE_M, VAULT_HEIGHT_M
from skirmish.geometry.shapes import Point, passes_within

VAULT_COST_M = 2.0
WINDOW_COST_M = 3.0

StepKind = Literal["walk", "vault", "climb", "drop"]


class Step(NamedTuple):
    """One step to a position, with the doors and windows it passes. `flanks` are the cells whose corners it brushes.

    Stairs, a drop from upstairs and a squeeze cannot be taken in parts, so they are capped at the mover's whole move.
    `diagonals` says how many diagonals of a square are in its cost: two, for one onto slow ground.
    """

    to: Position
    cost_m: float
    kind: StepKind = "walk"
    doors: tuple[str, ...] = ()
    windows: tuple[str, ...] = ()
    flanks: tuple[Position, ...] = ()
    via: Point | None = None
    is_capped: bool = False
    diagonals: int = 0

    @property
    def is_plain(self) -> bool:
        """Whether it is walked, with nothing to pass through."""
        return self.kind == "walk" and not self.doors and not self.windows

    def through(self, openings: Sequence[Barrier]) -> "Step":
        doors = tuple(each.opening for each in openings if not each.is_window)
        windows = tuple(each.opening for each in openings if each.is_window)
        cost_m = self.cost_m + (WINDOW_COST_M if windows else 0)
        return self._replace(cost_m=cost_m, doors=doors, windows=windows)


def barriers_between(a: Point, b: Point, floor_m: float, barriers: Sequence[Barrier]) -> list[Barrier]:
    """The barriers that stand in the way of going from a to b at some height."""
    return [each for each in barriers if each.stands_at(floor_m) and passes_within(a, b, each.a, each.b, CLEARANCE_M)]


def lets_through(barrier: Barrier, level: int, floor_m: float) -> bool:
    """Whether it is a door or window for someone on a level. Those on the ground are for those on the ground."""
    return bool(barrier.opening) and (barrier.level == GROUND) == (level == GROUND) and barrier.is_level_with(floor_m)


def can_vault(walls: Sequence[Barrier], floor_m: float) -> bool:
    return all(wall.height_m - floor_m <= VAULT_HEIGHT_M + 1e-9 for wall in walls)
