"""Where a unit can walk, and at what cost."""

import math
from itertools import product

from tests.properties.naive.climbs import by_ladders, is_usable, leaves_of, thresholds_of
from tests.properties.naive.ground import HAIR


class Walker:
    """`steps` has the least cost of every step that a unit could take."""

    def __init__(self, ground, abilities, enemies):
        self.map, self.abilities, self.enemies, self.steps = ground, abilities, enemies, {}
        for a, b in product(ground.places, repeat=2):
            if a[:2] != b[:2] and max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1:
                self._step(a, b)
        for piece in ground.pieces:
            if piece.opening:
                self._pass_through(piece)
        for foot, top, metres, leaves in [*by_ladders(ground), *ground.flights] if abilities.climbs else ():
            self._allow(foot, top, metres, leaves)
            self._allow(top, foot, metres, leaves)

    def costs_from(self, start):
        costs, before = {start: 0}, None
        while costs != before:
            before = dict(costs)
            for (a, b), metres in self.steps.items():
                if costs.get(a, math.inf) + metres < costs.get(b, math.inf) - HAIR:
                    costs[b] = costs[a] + metres
        return costs

    def _allow(self, a, b, metres, leaves=()):
        doors, windows = ([each.opening for each in leaves if each.opening.kind == k] for k in ("door", "window"))
        is_closed = any(door.state == "closed" for door in doors)
        if (
            b not in self.enemies
            and all(each.state in ("open", "closed") for each in doors + windows)
            and (self.abilities.uses_doors or not doors)
            and (self.abilities.opens_doors or not is_closed)
            and (self.abilities.uses_windows or not windows)
        ):
            self.steps[a, b] = min(metres + is_closed + 3 * bool(windows), self.steps.get((a, b), math.inf))

    def _step(self, a, b):
        ground, line = self.map, self.map.line(a, b)
        if line.length > 1.5 or b != (ground.landing(b[:2], ground.floor(a)) if a[2] else (*b[:2], 0)):
            return
        corners = [(a[0], b[1], a[2]), (b[0], a[1], a[2])] if line.length > 1.1 else []
        if corners and self.enemies.issuperset(corners):
            return
        if ground.impassable[a[2]].intersects(line) or any(each in ground.crates for each in corners):
            return
        top = max(ground.floor(a), ground.floor(b))
        met = ground.grazed(line, top)
        walls = [each for each in met if not is_usable(each, a, top)]
        if all(wall.height - top <= 1.5 for wall in walls):
            metres = line.length * (1 + ground.is_slow(b)) + 2 * bool(walls)
            self._allow_with_fall(a, b, metres, [each for each in met if each not in walls])

    def _allow_with_fall(self, a, b, metres, leaves):
        fall = self.map.floor(a) - self.map.floor(b)
        if -1.5 <= fall <= 3 and not (b[2] and self._gap(a, b) > 0.3 + HAIR):
            self._allow(a, b, metres + (fall if not b[2] or fall > 1.5 else 0), leaves)

    def _gap(self, a, b):
        ground, underfoot = self.map, self.map.line(a, b).buffer(0.3)
        here, there = (ground.deck(each).area & underfoot for each in (a, b))
        return here.distance(there)

    def _pass_through(self, leaf):
        """From the nearest cell on one side to the nearest on the other, by way of its middle."""
        ground, middle = self.map, leaf.line.centroid
        if len(sides := thresholds_of(ground, leaf)) == 2:
            a, b = sides.values()
            metres = sum(ground.centre(each).distance(middle) for each in (a, b))
            for start, end in (a, b), (b, a):
                if is_usable(leaf, start, ground.floor(start)):
                    self._allow_with_fall(start, end, metres * (1 + ground.is_slow(end)), leaves_of(ground, leaf))
