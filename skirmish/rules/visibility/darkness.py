"""The filter that makes sight directed: of what lies along clear lines, what the light lets one make out."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set

from skirmish.geometry.grid import Position
from skirmish.geometry.lighting import Brightness, Lighting
from skirmish.geometry.shapes import between
from skirmish.geometry.sight.lines import Line, Mark
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState, places_freely, sides_behind

# The cells that some units look from, each with the longest dark sight there.
Eyes = Mapping[Position, float]


def watchers(state: State, side: str) -> list[Unit]:
    """The units by whose eyes a side sees."""
    if places_freely(state, side):
        return []
    is_down = state.ruleset.is_down
    return [unit for unit in state.fielded if unit.side == side and not is_down(unit)]


def eyes_of(state: State, units: Iterable[Unit]) -> Eyes:
    keenest_last = sorted(units, key=lambda unit: unit.dark_sight_m)
    return {cell: unit.dark_sight_m for unit in keenest_last for cell in state.cells_of(unit)}


def made_out(lighting: Lighting, eyes: Eyes, lines: Collection[Line], range_m: float | None) -> set[Mark]:
    """The marks that can be made out along some clear lines, with any open doors that someone is seen through."""
    brightness = lighting.of({line.mark for line in lines if isinstance(line.mark, Position)})
    seen: set[Mark] = set()
    doors = defaultdict(set)
    for origin, mark, passed, _length_m in lines:
        if isinstance(mark, str):
            doors[mark].add(origin)
        elif brightness[mark] != "dark" or lighting.needs_no_light(origin, mark, eyes[origin]):
            seen.update((mark, *passed))
    return seen.union(door for door, origins in doors.items() if _shows_door(lighting, eyes, origins, door, range_m))


def _shows_door(lighting: Lighting, eyes: Eyes, origins: Set[Position], door: str, range_m: float | None) -> bool:
    """A door is seen by the ground beside it, so a light behind a shut one gives nothing away."""
    field = lighting.field
    opening, grid = field.obstacles.openings[door], field.grid
    middle = between(opening.a, opening.b, 0.5)
    near = (cell for cell in grid.around(middle, 1) if math.dist(grid.centre(cell), middle) <= grid.cell_m + 1e-6)
    beside = [cell.on(opening.level) for cell in near]
    lines = [line for line in field.sight.lines(origins, beside) if line.is_clear(lighting.shut, range_m)]
    return bool(made_out(lighting, eyes, lines, range_m))


def known_brightness(known: KnownState, cells: Collection[Position]) -> dict[Position, Brightness]:
    """The light on some cells as a viewpoint knows it. Where it has no line, it can count on the sky alone."""
    lighting = known.state.lighting
    in_view = in_line(known, cells) if lighting.sources else set(cells)
    return {cell: lighting.ambient(cell) for cell in cells} | lighting.of(in_view)


def in_line(known: KnownState, cells: Collection[Position]) -> set[Position]:
    """Those of some cells that a viewpoint has a clear line to, and so knows the light on."""
    state, in_view = known.state, set(cells)
    for side in sides_behind(state, known.viewpoint) if state.battle.fog else ():
        posts = eyes_of(state, watchers(state, side))
        lines = state.field.sight.lines(posts, in_view) if posts and in_view else ()
        in_view &= {line.mark for line in lines if line.is_clear(state.shut, state.battle.sight_range_m)}
    return in_view
