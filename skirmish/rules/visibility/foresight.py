"""Whether an enemy could see a cell, as far as a side can tell. Where it cannot tell, he could."""

import math
from collections.abc import Collection, Sequence

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.layout import Barrier
from skirmish.geometry.levels import is_cellar
from skirmish.geometry.shapes import between
from skirmish.rules.records.areas import haze_of
from skirmish.rules.visibility.darkness import in_line
from skirmish.rules.visibility.known_state import KnownState

SAMPLES_A_CELL = 4


def in_line_of(known: KnownState, eyes: Sequence[Position], cells: Collection[Position]) -> set[Position]:
    """The cells that no wall, door or smoke which the side knows of hides from some eyes."""
    state, field = known.state, known.field
    doubtful = {cell for cell in cells if known.explored and not all(is_known_line(known, eye, cell) for eye in eyes)}
    lines = (
        field.sight.lines(eyes, [cell for cell in cells if cell not in doubtful]) if len(doubtful) < len(cells) else []
    )
    lines = haze_of(state.battle.grid, known.areas).clear(lines, field.obstacles) if known.areas else lines
    clear = {line.mark for line in lines if line.is_clear(known.shut, state.battle.sight_range_m)}
    return {cell for cell in cells if cell in clear} | {
        cell for cell in doubtful if not all(_is_surely_hidden(known, eye, cell) for eye in eyes)
    }


def is_known_line(known: KnownState, a: Position, b: Position) -> bool:
    """Whether all the ground under a line has been explored, on the levels of both its ends."""
    grid, obstacles = known.field.grid, known.field.obstacles
    if known.explored is None:
        return True
    start, end = grid.centre(a), grid.centre(b)
    count = math.ceil(SAMPLES_A_CELL * math.dist(start, end) / grid.cell_m) or 1
    cells = {grid.cell_at(between(start, end, each / count)) for each in range(count + 1)}
    if a.level == b.level:
        return all(cell.on(a.level) in known.explored for cell in cells)
    is_outdoors = {a.level, b.level} == {GROUND, ROOF}
    return is_outdoors and all(cell in known.explored and not obstacles.slabs_at(cell) for cell in cells - {a, b})


def _is_surely_hidden(known: KnownState, eye: Position, cell: Position) -> bool:
    """Whether the earth, the range of sight, or a wall or shut door beside explored ground is in the way."""
    sight, range_m = known.field.sight, known.state.battle.sight_range_m
    if eye.level != cell.level and (is_cellar(eye.level) or is_cellar(cell.level)):
        return True
    (a, from_m), (b, to_m) = sight.eyes(eye), sight.eyes(cell)

    def hides(each: Barrier, share: float) -> bool:
        is_solid = (
            not each.opening or (not each.is_window and each.opening in known.shut) or not known.opening(each.opening)
        )
        is_high = each.base_m <= from_m + (to_m - from_m) * share <= each.height_m
        return (
            is_solid and is_high and bool(known.explored and known.explored.has_point(between(a, b, share), each.level))
        )

    is_too_far = range_m is not None and math.dist(a, b) > range_m
    return is_too_far or (a != b and any(hides(*each) for each in sight.tracer.barriers_crossed(a, b)))


def surely_dark(known: KnownState, cells: Collection[Position], without: str) -> set[Position]:
    """The cells that the side can see to be unlit, but for the light that one of its units carries."""
    if known.state.battle.light == "day":
        return set()
    brightness = known.state.lighting.without(without).of(in_line(known, cells))
    return {cell for cell, light in brightness.items() if light == "dark"}
