"""The routes, contact and sight of large bodies on crowded little maps, against the naive referee."""

import math
import random
from dataclasses import replace
from itertools import permutations, product

import pytest
from hypothesis import given

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import MoveAbilities, MoveConditions
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Opening
from tests.properties.effort import tried
from tests.properties.naive.ground import Map
from tests.properties.naive.sight import sees
from tests.properties.naive.walking import Walker
from tests.properties.test_referee import SIZE, crowded, on_both_grids, seeds
from tests.support.scenes import Scene


class OnTheFlat(Walker):
    """Only straight steps to neighbours."""

    def _climb(self, ladder):
        pass

    def _pass_through(self, leaf):
        pass


class Giant:
    """The naive referee for one size of body. Every door is open."""

    def __init__(self, ground, size):
        self.map, self.size, self.places = ground, size, set(ground.places)
        self.single = Walker(ground, MoveAbilities(), frozenset()).steps
        flat = OnTheFlat(ground, MoveAbilities(uses_windows=False), frozenset()).steps
        self.flat = {
            (a, b): metres
            for (a, b), metres in flat.items()
            if a[2] == b[2] and ground.floor(a) - ground.floor(b) <= 1.5
        }
        self.bodies = {(place, each): self._body(place, each) for place in self.places for each in (size - 1, size)}

    def cells(self, anchor):
        return self.bodies[anchor, self.size] or self.bodies[anchor, self.size - 1]

    def steps(self, enemy):
        tight = {ends: 2 * metres for ends, metres in self._steps(self.size - 1).items()}
        return {
            (a, b): metres for (a, b), metres in (tight | self._steps(self.size)).items() if enemy not in self.cells(b)
        }

    def _away(self, a, b):
        return self.map.centre(a).distance(self.map.centre(b))

    def _body(self, anchor, size):
        col, row, level = anchor
        cells = [(col + across, row + down, level) for down, across in product(range(size), repeat=2)]
        if self.map.is_hex:
            around = ((col + across, row + down, level) for down, across in product(range(1 - size, size), repeat=2))
            cells = [cell for cell in around if self._away(anchor, cell) < size - 0.99]
        if self.places.issuperset(cells) and all(
            pair in self.flat for pair in permutations(cells, 2) if self._away(*pair) < 1.5
        ):
            return cells
        return None

    def _steps(self, size):
        if size == 1:
            return self.single
        both_fit = ((a, b) for a, b in self.flat if self.bodies[a, size] and self.bodies[b, size])
        costs = {
            (a, b): max(
                self.flat.get(pair, math.inf) for pair in zip(self.bodies[a, size], self.bodies[b, size], strict=True)
            )
            for a, b in both_fit
        }
        return {ends: metres for ends, metres in costs.items() if metres < math.inf}


@on_both_grids
@tried(6)
@given(seed=seeds)
def test_large_bodies_move_touch_and_see_as_their_cells_do(grid_kind, seed):
    rng = random.Random(seed)
    things = [replace(each, state="open") if isinstance(each, Opening) else each for each in crowded(rng)]
    state, ground = (
        Scene(*things, cols=SIZE, rows=SIZE, grid_kind=grid_kind).state,
        Map(things, SIZE, grid_kind),
    )
    giant = Giant(ground, rng.choice([2, 2, 3]))
    anchors = [Position(*place) for place in ground.places if giant.cells(place)]
    units = [Unit(id="a", name="a", side="blue", col=0, row=0, size=giant.size).at(anchor) for anchor in anchors]
    assert [list(state.cells_of(unit)) for unit in units] == list(map(giant.cells, anchors))

    enemy, walker = Position(*rng.choice(ground.places)), OnTheFlat(ground, MoveAbilities(), frozenset())
    walker.steps = giant.steps(enemy)
    for unit in rng.sample(units, min(3, len(units))):
        body = state.bodies(unit)
        conditions = MoveConditions(enemies=body.over([enemy]))
        assert body.paths.reach(unit.position, conditions, 1000) == pytest.approx(walker.costs_from(unit.position))

        for other in rng.sample(units, min(12, len(units))):
            pairs = list(product(giant.cells(unit.position), giant.cells(other.position)))
            if all(a != b for a, b in pairs):
                steps = (pair for a, b in pairs for pair in ((a, b), (b, a)) if pair in giant.single)
                touch = any((b, a) in giant.single for a, b in steps)
                assert state.in_contact(unit, other) == touch
                assert state.sees(unit, other) == any(sees(ground, *pair) for pair in pairs)
