import random

import pytest

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import MoveConditions
from tests.support.sketches import sketch


def test_the_way_to_the_nearest_of_several_goals_is_the_cheapest_within_the_limit():
    field = sketch("""
        . . . .|. . ~ ~ . .

        . # . .D. . ~ ~:. .

        . # . .|. . . .:. .

        . . . .W. # # . . .

        . . . .|. . . . . .
    """).state.field
    pick, conditions, found = random.Random(1), MoveConditions(closed=frozenset({"D7_2"})), []
    cells = [cell for col in range(10) for row in range(5) if field.steps.can_stand(cell := Position(col, row))]
    for _case in range(200):
        (start, around), limit_m = pick.sample(cells, 2), pick.uniform(1, 12)
        goals = frozenset(field.touching(around, set()))
        costs = [cost_m for cell, cost_m in field.paths.reach(start, conditions, limit_m).items() if cell in goals]
        route = field.paths.nearest(start, goals, conditions, limit_m, around)
        assert (route and route.cost_m) == (pytest.approx(min(costs)) if costs else None)
        found.append(bool(route))
    assert set(found) == {True, False}
