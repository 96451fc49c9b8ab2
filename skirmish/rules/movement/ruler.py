"""The ruler: how far it is between two cells, and whether one is in sight of the other."""

import math
from dataclasses import dataclass, replace
from itertools import product

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.lighting import SLACK_M, Brightness
from skirmish.geometry.shapes import Point, between
from skirmish.rules.actor import GM
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.blockers import unexplored
from skirmish.rules.movement.room import known_destination
from skirmish.rules.records.areas import haze_of
from skirmish.rules.records.state import State
from skirmish.rules.visibility.darkness import eyes_of, known_brightness
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.words import Length, Value, _


@dataclass(frozen=True)
class Measurement:
    """What the ruler shows between two points."""

    a: Point
    b: Point
    length_m: float
    in_sight: bool
    has_cover: bool
    light: Brightness = "bright"

    @property
    def lines(self) -> tuple[Value, ...]:
        if self.light == "dark":
            return Length(self.length_m), _("a clear line, but too dark to see")
        if not self.in_sight:
            return Length(self.length_m), _("no line of sight")
        seen = _("in sight, behind cover") if self.has_cover else _("in sight")
        return Length(self.length_m), seen, *[_("in poor light")] * (self.light == "dim")


def measure(state: State, viewpoint: str, start: Position, end: Position) -> Measurement:
    """Measures between two cells. Doors count as the viewpoint last saw them, so the ruler gives nothing away.

    A large unit in sight is measured as its shots are: from its nearest cell, and along any line.
    """
    known = KnownState(state, viewpoint)
    grid, sight = known.field.grid, known.field.sight
    if not (grid.holds(start) and grid.holds(end)):
        raise Refusal("off-map", _("That is off the map."))
    start, end = known_destination(known, *start), known_destination(known, *end)
    if known.explored and not is_over_explored(known, start, end):
        raise unexplored()
    ours, theirs = _body_on(known, start), _body_on(known, end)
    if ours == theirs:
        ours, theirs = (start,), (end,)
    clear = [(a, b) for a in ours for b in sight.seen_from(a, theirs, known.shut, state.battle.sight_range_m)]
    haze = haze_of(grid, known.areas)
    clear = [pair for pair in clear if not haze.blocks(*pair)]
    has_cover = bool(clear) and all(sight.has_cover(b, a) or haze.covers(a, b) for a, b in clear)
    length_m, start, end = min((state.ruleset.distance_m(state, a, b), a, b) for a, b in product(ours, theirs))
    light = _light_along(known, clear) if clear and state.battle.light != "day" else "bright"
    in_sight = bool(clear) and light != "dark"
    return Measurement(grid.centre(start), grid.centre(end), length_m, in_sight, has_cover, light)


def _light_along(known: KnownState, lines: list[tuple[Position, Position]]) -> Brightness:
    """How well the far ends show from the near ones. Only the viewpoint's own units lend it their dark sight."""
    state, ends = known.state, known_brightness(known, [end for _start, end in lines])
    eyes = eyes_of(state, (each for each in known.units if known.viewpoint == GM or each.side == known.side))
    distance_m, as_known = known.field.sight.distance_m, replace(state.lighting, field=known.field, shut=known.shut)
    if any(ends[end] == "bright" or 0 < distance_m(start, end) <= eyes.get(start, 0) + SLACK_M for start, end in lines):
        return "bright"
    is_seen = any(ends[end] == "dim" or as_known.needs_no_light(start, end, 0) for start, end in lines)
    return "dim" if is_seen else "dark"


def is_over_explored(known: KnownState, start: Position, end: Position) -> bool:
    """Whether all the way between two cells is known on the level of either, so that nothing unknown can block it.

    The line from one of a side's units to a unit that it sees is known too, though it may cross the dark.
    """
    assert known.explored
    state, grid = known.state, known.state.field.grid
    standing = [next((unit for unit in known.units if cell in state.cells_of(unit)), None) for cell in (start, end)]
    if (a := standing[0]) and (b := standing[1]) and known.side in (a.side, b.side) and state.sees(a, b):
        return True
    levels = {start.level, end.level} | ({GROUND} if ROOF in (start.level, end.level) else set())
    count = math.ceil(4 * grid.distance_m(start, end) / grid.cell_m)
    points = (between(grid.centre(start), grid.centre(end), each / count) for each in range(1, count))
    return all(any(known.explored.has_point(point, level) for level in levels) for point in points)


def _body_on(known: KnownState, cell: Position) -> tuple[Position, ...]:
    """The cells of the large unit that is seen on a cell, or else that cell alone."""
    large = (known.state.cells_of(unit) for unit in known.units if unit.size > 1)
    return next((cells for cells in large if cell in cells), (cell,))
