"""The ruler: how far it is between two cells, and whether one is in sight of the other."""

from dataclasses import dataclass

from skirmish.geometry.grid import Position
from skirmish.geometry.shapes import Point
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.room import destination
from skirmish.rules.records.state import State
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

    @property
    def lines(self) -> tuple[Value, ...]:
        if not self.in_sight:
            return Length(self.length_m), _("no line of sight")
        return Length(self.length_m), _("in sight, behind cover") if self.has_cover else _("in sight")


def measure(state: State, viewpoint: str, start: Position, end: Position) -> Measurement:
    """Measures between two cells. Doors count as the viewpoint last saw them, so the ruler gives nothing away."""
    known = KnownState(state, viewpoint)
    grid, sight = known.field.grid, known.field.sight
    if not (grid.holds(start) and grid.holds(end)):
        raise Refusal("off-map", _("That is off the map."))
    start, end = destination(state, *start), destination(state, *end)
    in_sight = bool(sight.seen_from(start, [end], known.shut, state.battle.sight_range_m))
    has_cover = in_sight and sight.has_cover(end, start)
    length_m = state.ruleset.distance_m(state, start, end)
    return Measurement(grid.centre(start), grid.centre(end), length_m, in_sight, has_cover)
