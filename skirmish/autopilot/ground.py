"""Choosing ground: a window or a low wall to shoot from, a step back, and the way off the map."""

import math
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from skirmish.autopilot.movement import can_move, move_along, move_to, way_to
from skirmish.autopilot.situation import Situation
from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.caching import cached_method
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import Route
from skirmish.geometry.shapes import Point, distance_to_segment
from skirmish.geometry.sight.lines import EYES_M
from skirmish.rules.commands.moves import Move
from skirmish.rules.movement.planning import move_conditions, paths_of, reach
from skirmish.rules.movement.room import places_taken
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import move_left_m

# Posts are looked for this far about the middle of the block that a unit is in, and the likeliest few are tried.
BLOCK_M, SEARCHED_M = 8.0, 24.0
TRIED_POSTS, WALKED_POSTS = 12, 3
NEAREST_FOES = 3
# A post on a higher floor is worth this much more of a walk, and one this near the enemy is worth none.
HEIGHT_WORTH_M, TOO_NEAR_M = 8.0, 3.0


class Outlook(NamedTuple):
    """Where the nearest enemies stand, the doors that are known to be shut, and how far anyone can see."""

    foes: tuple[Position, ...]
    shut: frozenset[str]
    range_m: float | None


def take_cover(situation: Situation, range_m: float, walk_m: float) -> Iterator[Move]:
    """The move towards a post within a walk that has the enemy in range and gives cover from him.

    There is none for a unit that already has such a post. Ground yet to be explored could hide anything, so there is
    none for a side that must explore either.
    """
    known, unit = situation.known, situation.unit
    if not (situation.foes and can_move(situation)) or unit.size > 1 or known.explored:
        return
    foes = tuple(foe.position for foe in situation.foes[:NEAREST_FOES])
    sight = Outlook(foes, known.shut, situation.state.battle.sight_range_m)
    posts = _best_posts(known.field, unit.position, sight, range_m, walk_m)
    if not posts:
        return
    taken = places_taken(situation.state, unit, known.units)
    paths, conditions = paths_of(situation.state, unit), move_conditions(situation.state, unit)
    for post in [each for each in posts if each not in taken][:WALKED_POSTS]:
        if route := paths.nearest(unit.position, frozenset([post]), conditions, walk_m, post):
            yield from move_along(situation, route)
            return


@cached_method(2048)  # A forecast comes to the same choices again and again.
def _best_posts(field: Battlefield, start: Position, sight: Outlook, range_m: float, walk_m: float) -> list[Position]:
    """Of the likeliest, those that serve, best first. There are none if the start is one."""
    away_m, range_of = field.grid.distance_from(start), field.grid.distance_from(sight.foes[0])
    near = (each for each in _posts(field, _block(field, start)) if away_m(each) <= walk_m)
    likely = [each for each in near if TOO_NEAR_M < range_of(each) <= range_m]
    if start in likely and _serves(field, start, sight):
        return []
    elevation_m = field.obstacles.elevation_m

    def rank(post: Position) -> tuple[float, Position]:
        return away_m(post) - HEIGHT_WORTH_M * (elevation_m(post) > elevation_m(sight.foes[0])), post

    return [each for each in nsmallest(TRIED_POSTS, likely, key=rank) if _serves(field, each, sight)]


def _serves(field: Battlefield, post: Position, sight: Outlook) -> bool:
    """Whether a post has cover from the nearest enemy that it has a line to."""
    in_line = field.sight.seen_from(post, sight.foes, sight.shut, sight.range_m)
    return bool(in_line) and _has_cover(field, post, next(foe for foe in sight.foes if foe in in_line))


@cached_method(4096)
def _has_cover(field: Battlefield, post: Position, shooter: Position) -> bool:
    return field.sight.has_cover(post, shooter)


def _block(field: Battlefield, position: Position) -> Point:
    x, y = field.grid.centre(position)
    return (x // BLOCK_M + 0.5) * BLOCK_M, (y // BLOCK_M + 0.5) * BLOCK_M


@cached_method(64)
def _posts(field: Battlefield, middle: Point) -> tuple[Position, ...]:
    """The cells beside windows and low walls."""
    grid, posts = field.grid, set[Position]()
    for each in field.obstacles.barriers_near(middle, SEARCHED_M):
        if each.is_window or (not each.opening and each.height_m - each.base_m < EYES_M):
            (x0, y0), (x1, y1) = each.a, each.b
            radius = math.ceil(min(math.dist(each.a, each.b), 2 * SEARCHED_M) / 2 / grid.cell_m) + 1
            cells = grid.around(((x0 + x1) / 2, (y0 + y1) / 2), radius)
            beside = (cell for cell in cells if distance_to_segment(grid.centre(cell), each.a, each.b) < grid.cell_m)
            posts.update(filter(field.steps.can_stand, (cell.on(each.level) for cell in beside)))
    return tuple(sorted(posts))


def fall_back(situation: Situation, foes: Sequence[Unit], by_m: float) -> Iterator[Move]:
    """The move, of no more than a length, that leaves the unit furthest from the nearest of some enemies."""
    state, unit = situation.state, situation.unit
    if not (foes and can_move(situation)):
        return
    distances = [state.field.grid.distance_from(foe.position) for foe in foes[:NEAREST_FOES]]
    stops = reach(state, unit, min(by_m, move_left_m(state, unit)))
    best = max(stops, key=lambda stop: (round(min(each(stop) for each in distances), 3), -stops[stop], stop))
    if best != unit.position:
        yield move_to(unit, best)


def way_out(situation: Situation) -> Route | None:
    """The way to the map's edge: if it can be, to a part that the enemy is no nearer to."""
    known, unit = situation.known, situation.unit
    edge, grid = way_out_places(situation), known.field.grid
    away_m, theirs = grid.distance_from(unit.position), [grid.distance_from(foe.position) for foe in situation.foes[:1]]
    safe = {cell for cell in edge if all(away_m(cell) <= each(cell) for each in theirs)}
    if not edge:
        return None
    nearest = min(safe or edge, key=lambda cell: (away_m(cell), cell))
    return way_to(situation, {nearest}, nearest) or way_to(situation, edge)


def way_out_places(situation: Situation) -> set[Position]:
    """The free places at the map's edge that the unit's side knows."""
    state, unit, known = situation.state, situation.unit, situation.known
    body, cells = state.bodies(unit), filter(known.has_explored, _edge(known.field))
    return set(body.stopping_places(body.over(cells) - places_taken(state, unit, known.units)))


@cached_method(1)
def _edge(field: Battlefield) -> tuple[Position, ...]:
    cols, rows = field.grid.cols, field.grid.rows
    across = (Position(col, row) for col in range(cols) for row in (0, rows - 1))
    down = (Position(col, row) for col in (0, cols - 1) for row in range(rows))
    return tuple(filter(field.steps.can_stand, sorted({*across, *down})))
