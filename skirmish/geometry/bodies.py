"""Where units of one size can be on a battlefield. Each place is named by the body's anchor."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass

from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import LARGEST_ON_HEXES, Grid, HexGrid, Position
from skirmish.geometry.movement.large_steps import LargeSteps
from skirmish.geometry.movement.paths import Paths
from skirmish.geometry.movement.steps import Steps

SIZES = 4


class Bodies:
    """Bodies of one cell, which fit wherever there is footing."""

    size = 1

    def __init__(self, steps: Steps, paths: Paths) -> None:
        self._steps, self.paths = steps, paths

    def fits(self, anchor: Position) -> bool:
        """Whether it can stand there without squeezing."""
        return self._steps.can_stand(anchor)

    def can_pass(self, anchor: Position) -> bool:
        return self.fits(anchor)

    def can_stop(self, anchor: Position) -> bool:
        """Whether a move can end there."""
        return self.fits(anchor)

    def cells(self, anchor: Position) -> tuple[Position, ...]:
        return (anchor,)

    def doors_across(self, anchor: Position) -> frozenset[str]:
        return frozenset()

    def over(self, cells: Iterable[Position]) -> frozenset[Position]:
        """The anchors on which it would take up any of some cells."""
        return frozenset(cells)

    def stopping_places(self, anchors: Iterable[Position]) -> Iterable[Position]:
        """Of places that it can pass, those where it can stop."""
        return anchors


class LargeBodies(Bodies):
    """Bodies of one size that is more than a cell."""

    def __init__(self, grid: Grid, steps: Steps, size: int) -> None:
        self._grid, self.size, self._large = grid, size, LargeSteps(grid, steps, size)
        super().__init__(steps, Paths(grid, self._large))

    def fits(self, anchor: Position) -> bool:
        return self._large.fits(anchor)

    def can_pass(self, anchor: Position) -> bool:
        return self._large.can_pass(anchor)

    def can_stop(self, anchor: Position) -> bool:
        return self._large.can_stop(anchor)

    def cells(self, anchor: Position) -> tuple[Position, ...]:
        return self._large.cells(anchor)

    def doors_across(self, anchor: Position) -> frozenset[str]:
        return self._large.doors_across(anchor)

    def over(self, cells: Iterable[Position]) -> frozenset[Position]:
        near = ((anchor, cell) for cell in cells for anchor in self._grid.anchors_over(cell, self.size))
        return frozenset(anchor for anchor, cell in near if cell in self.cells(anchor))

    def stopping_places(self, anchors: Iterable[Position]) -> Iterable[Position]:
        return filter(self.can_stop, anchors)


@cached_method(SIZES)
def bodies(field: Battlefield, size: int) -> Bodies:
    """They are kept with the field, and freed with it."""
    if size == 1:
        return Bodies(field.steps, field.paths)
    return LargeBodies(
        field.grid, field.steps, min(size, LARGEST_ON_HEXES) if isinstance(field.grid, HexGrid) else size
    )


def room_near(
    field: Battlefield, position: Position, size: int, taken: Set[Position], shut: Set[str], sealed: Set[str]
) -> Position | None:
    """The nearest anchor on which a whole body fits, clear of the `taken` cells and the `shut` doors."""
    if size == 1:
        return field.free_near(position, taken, sealed)
    body = bodies(field, size)

    def is_unfit(anchor: Position) -> bool:
        return not (
            taken.isdisjoint(field.grid.body(anchor, size))
            and body.fits(anchor)
            and shut.isdisjoint(body.doors_across(anchor))
        )

    return field.free_near(position, _Where(is_unfit), sealed)


@dataclass(frozen=True)
class _Where:
    """The positions of which something holds, as a container."""

    holds: Callable[[Position], bool]

    def __contains__(self, position: object) -> bool:
        return isinstance(position, Position) and self.holds(position)
