"""Lit cells and directed sight on crowded little maps, against the naive referee."""

import math
import random
from dataclasses import replace

from hypothesis import given

from skirmish.geometry.grid import Position
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Light
from skirmish.rules.visibility.in_sight import InSight
from tests.properties.effort import tried
from tests.properties.naive.climbs import is_outdoors
from tests.properties.naive.sight import is_clear, sees
from tests.properties.test_referee import both_referees, on_both_grids, on_both_plans, seeds


def distance_m(ground, a, b):
    return math.hypot(ground.line(a, b).length, ground.floor(a) - ground.floor(b)) - 1e-6


def brightness(ground, daylight, lights, place):
    """Each light is a place and two radii."""
    reaching = [
        distance_m(ground, at, place) <= bright_m
        for at, bright_m, dim_m in lights
        if distance_m(ground, at, place) <= dim_m and is_clear(ground, at, place)
    ]
    if any(reaching):
        return "bright"
    return "dim" if reaching or (daylight == "dusk" and is_outdoors(ground, place)) else "dark"


@on_both_plans
@on_both_grids
@tried(6)
@given(seed=seeds)
def test_lit_cells_and_who_sees_whom(grid_kind, plan, seed):
    rng = random.Random(seed)
    state, ground = both_referees(rng, grid_kind, plan)
    places, daylight = list(map(Position._make, ground.places)), rng.choice(["dusk", "dark"])
    fixed = [(at, rng.uniform(0.1, 2), rng.uniform(2, 5)) for at in rng.sample(places, 2)]
    units = [
        Unit(
            id=f"unit{number}",
            name="Unit",
            side=("blue", "red")[number % 2],
            light_m=rng.choice([0, 0, 0, 1.3]),
            dark_sight_m=rng.choice([0, 0, 3]),
            **at._asdict(),
        )
        for number, at in enumerate(rng.sample(places, 14))
    ]
    state = state.having(
        replace(state.battle, light=daylight),
        *units,
        *(
            Light(id=f"light{n}", points=(ground.centre(at).coords[0],), level=at.level, bright_m=bright_m, dim_m=dim_m)
            for n, (at, bright_m, dim_m) in enumerate(fixed)
        ),
    )
    lights = [*fixed, *((each.position, each.light_m, 2 * each.light_m) for each in units if each.light_m)]
    lit = {place: brightness(ground, daylight, lights, place) for place in places}
    assert state.lighting.of(places) == lit

    def makes_out(a, b):
        is_near = distance_m(ground, a.position, b.position) <= a.dark_sight_m or state.in_contact(a, b)
        return (lit[b.position] != "dark" or is_near) and sees(ground, a.position, b.position)

    blue, red = units[::2], units[1::2]
    seen = {(a.id, b.id) for a in blue for b in red if makes_out(a, b)}
    assert {(a.id, b.id) for a in blue for b in red if state.sees(a, b)} == seen
    assert InSight(state).seen_by("blue", ()) == {a.id for a in blue} | {b for _a, b in seen}
