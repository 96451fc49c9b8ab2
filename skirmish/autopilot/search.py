"""Where a side has looked for an enemy it cannot see, and where it has yet to."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.geometry.shapes import Point, between
from skirmish.rules.records.plan import Floor, Opening, Stairs
from skirmish.rules.records.state import State
from skirmish.rules.visibility.darkness import eyes_of, watchers
from skirmish.rules.visibility.in_sight import InSight
from skirmish.rules.visibility.known_state import KnownState

MIN_SPACING_CELLS = 3
MAX_SPOTS = 400
NEAREST_OPENINGS = 200
MAX_FLOORS = 50
# An enemy is coming if he is this much nearer than he was.
COMING_M = 1.5


class Middle(NamedTuple):
    """The middle of a door or window."""

    point: Point
    level: int


@dataclass
class Search:
    """One side's record of where it has looked.

    It is the autopilot's own and no part of the battle: if it is lost, the side only searches afresh.

    `visited` holds where units were last seen, once the side has been there. `sweep` counts the times it has looked
    everywhere, and `shut_out` has the spots that it then had no way to. `forced` has the round in which each unit last
    tried a door, and `waited` how far off the enemy was in each round that the side has let him come.
    """

    visited: set[tuple[str, Position]] = field(default_factory=set)
    seen: set[Position] = field(default_factory=set)
    sweep: int = 0
    shut_out: set[Position] = field(default_factory=set)
    forced: dict[str, int] = field(default_factory=dict)
    waited: dict[int, float] = field(default_factory=dict)

    def has_patience(self, this_round: int, gap_m: float) -> bool:
        """Whether the side may wait in this round. It does once, and then for as long as the enemy keeps coming."""
        if this_round not in self.waited and gap_m < min(self.waited.values(), default=math.inf) - COMING_M:
            self.waited[this_round] = gap_m
        return this_round in self.waited

    def leads(self, known: KnownState) -> set[Position]:
        """The markers still worth a visit."""
        state = known.state
        posts = InSight(state).posts(known.side)
        at_hand = posts.union(*(state.field.touching(post, known.shut) for post in posts))
        markers = {(marker.unit, marker.position) for marker in known.knowledge.markers}
        self.visited.update((unit, position) for unit, position in markers if position in at_hand)
        self.visited.update((unit.id, unit.position) for unit in known.units if not state.ruleset.strength(unit))
        return {position for _unit, position in markers - self.visited}

    def unseen(self, known: KnownState, near: Position | None = None) -> set[Position]:
        """The spots that this sweep has yet to bring into sight. Doors far from `near` are left until last."""
        state = known.state
        middles = [_middle(state, opening) for opening in known.openings.values()]
        if near and len(middles) > NEAREST_OPENINGS:
            centre = state.field.grid.centre(near)
            nearest = sorted(middles, key=lambda each: math.dist(centre, each.point))[:NEAREST_OPENINGS]
            if spots := self._unseen_of(known, nearest):
                return spots
        return self._unseen_of(known, middles)

    def start_over(self, shut_out: Iterable[Position] = ()) -> None:
        self.seen.clear()
        self.shut_out = set(shut_out)
        self.sweep += 1

    def _unseen_of(self, known: KnownState, openings: Iterable[Middle]) -> set[Position]:
        sight, spots = InSight(known.state, known.shut), set(self._spots(known, openings))
        for post, dark_sight_m in eyes_of(known.state, watchers(known.state, known.side)).items():
            self.seen |= known.state.lighting.made_out(post, sight.seen_from(post, spots - self.seen), dark_sight_m)
        return spots - self.seen

    def _spots(self, known: KnownState, openings: Iterable[Middle]) -> Iterator[Position]:
        """A lattice that shifts with each sweep, and both sides of each opening so that no small room is missed."""
        state, grid = known.state, known.state.field.grid
        spacing = max(MIN_SPACING_CELLS, math.ceil(math.sqrt(grid.cols * grid.rows / MAX_SPOTS)))
        top, left = divmod(self.sweep % spacing**2, spacing)
        lattice = product(range(left, grid.cols, spacing), range(top, grid.rows, spacing), (GROUND, ROOF))
        thresholds = (cell.on(middle.level) for middle in openings for cell in grid.around(middle.point, 1))
        spots = (*map(Position._make, lattice), *thresholds, *self._on_floors(state))
        return filter(known.walkable.steps.can_stand, spots)

    def _on_floors(self, state: State) -> Iterator[Position]:
        """The ends of all stairs, and a finer lattice on each upper floor and cellar, unless there are very many."""
        grid, floors = state.field.grid, state.all(Floor).values()
        for stairs in state.all(Stairs).values():
            yield from stairs.ends(grid)
        top, left = divmod(self.sweep % MIN_SPACING_CELLS**2, MIN_SPACING_CELLS)
        for floor in floors if len(floors) <= MAX_FLOORS else ():
            cols, rows, _levels = zip(*map(grid.cell_at, floor.points), strict=True)
            across = range(min(cols) + left, max(cols) + 1, MIN_SPACING_CELLS)
            down = range(min(rows) + top, max(rows) + 1, MIN_SPACING_CELLS)
            yield from (Position(col, row, floor.level) for col, row in product(across, down))


def _middle(state: State, opening: Opening) -> Middle:
    return Middle(between(*state.span_of(opening), 0.5), state.host_of(opening).level)
