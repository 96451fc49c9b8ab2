"""Distances in hexes, and which way a fighter faces."""

import math
from typing import Literal

from skirmish.api import GROUND, ROOF, YARD_M, Length, Listing, Point, Position, State, Unit, _

Arc = Literal["front", "side", "back"]

FACINGS = dict(enumerate((_("East"), _("South-east"), _("South-west"), _("West"), _("North-west"), _("North-east"))))


def hexes_between(a: Position, b: Position) -> int:
    across, down = (b.col - b.row // 2) - (a.col - a.row // 2), b.row - a.row
    return max(abs(across), abs(down), abs(across + down))


def yards_between(state: State, a: Position, b: Position) -> int:
    """The distance in yards. Counted in hexes, and longer by any difference in height."""
    elevation_m = state.field.obstacles.elevation_m
    return round(math.hypot(hexes_between(a, b), (elevation_m(a) - elevation_m(b)) / YARD_M))


def yards_apart(state: State, a: Unit, b: Unit) -> int:
    return round(state.distance(a, b) / YARD_M)


def hexes_apart(state: State, a: Unit, b: Unit) -> int:
    """Between their nearest hexes, as seen from above."""
    return min(hexes_between(ours, theirs) for ours in state.cells_of(a) for theirs in state.cells_of(b))


def offset(start: Point, end: Point) -> Listing:
    """Where one place lies from another, in words. Such as “2 yd west, 3 yd north”."""
    across, down = end[0] - start[0], end[1] - start[1]
    legs = (across, _("east") if across > 0 else _("west")), (down, _("south") if down > 0 else _("north"))
    return Listing(tuple(_("%(length)s %(way)s", length=Length(abs(metres)), way=way) for metres, way in legs))


def facing_towards(state: State, start: Position, end: Position) -> int:
    return math.floor(_degrees(state, start, end) / 60 + 0.5) % 6


def sides_turned(facing: int, other: int) -> int:
    return min((facing - other) % 6, (other - facing) % 6)


def arc_of(state: State, defender: Unit, facing: int, attacker: Unit) -> Arc:
    """The arc that an attack comes from.

    Three hexes are in front, two at the sides and one behind. A line between two arcs favours the defender.
    Large bodies count from their middles. An attack from straight above or below is from the front.
    """
    is_overhead = not hexes_between(defender.position, attacker.position)
    if is_overhead and not {defender.level, attacker.level} <= {GROUND, ROOF}:
        return "front"
    off = abs((_degrees(state, defender.position, attacker.position) - 60 * facing + 180) % 360 - 180)
    return "front" if off <= 90 else "side" if off <= 150 else "back"


def _degrees(state: State, start: Position, end: Position) -> float:
    (x, y), (to_x, to_y) = state.field.grid.centre(start), state.field.grid.centre(end)
    return round(math.degrees(math.atan2(to_y - y, to_x - x)), 6)
