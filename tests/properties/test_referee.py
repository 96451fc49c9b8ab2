"""Routes, sight and cover on crowded little maps, against the naive referee."""

import math
import random
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import MoveAbilities, MoveConditions
from skirmish.geometry.shapes import between, rectangle, turned
from skirmish.rules.records.plan import TERRAIN_KINDS, Building, Floor, Ladder, Opening, Prop, Stairs, Terrain, Wall
from tests.properties.effort import tried
from tests.properties.naive.ground import LEVELS, Map
from tests.properties.naive.sight import has_cover, sees
from tests.properties.naive.walking import Walker
from tests.support.scenes import Scene

SIZE = 9
GAITS = (
    MoveAbilities(),
    MoveAbilities(),
    MoveAbilities(opens_doors=False, climbs=False),
    MoveAbilities(False, False, False, False),
)

on_both_grids = pytest.mark.parametrize("grid_kind", ["square", "hex"])
# A seed, because Hypothesis's own draws favour nearly empty maps, and the faults are where things meet.
seeds = st.integers(0, 2**32)


def crowded(rng):
    """Houses and walls, with objects at their doors and ladders, and walls and ground that all but meet them."""

    def point():
        step = rng.choice([1, 1, 0.5, 0.001])
        return tuple(round(rng.uniform(0.5, SIZE - 3) / step) * step for _ in "xy")

    def near(spot, most):
        return tuple(min(SIZE - 2.1, max(0.6, each + rng.uniform(-most, most))) for each in spot)

    def block(most):
        (x, y), degrees = point(), rng.choice([0, 0, 0, rng.uniform(0, 90)])
        corners = rectangle(x, y, x + rng.randint(1, most), y + rng.randint(2, most))
        return tuple(turned(corner, (x, y), degrees) for corner in corners)

    houses = [
        Building(id=f"house{n}", points=block(4), roof_height_m=rng.choice([2, 3, 4, 7]), roofed=rng.random() < 0.9)
        for n in range(rng.randint(1, 3))
    ]
    corner = point()
    ends = [(point(), corner), (near(corner, 0.04), point()), rng.choice(houses[0].edges)]
    walls = [
        Wall(id=f"wall{n}", points=each, height_m=rng.choice([1, 1, 1.5, 2.5, 5, 8]))
        for n, each in enumerate(ends)
        if math.dist(*each) > 0.5 and rng.random() < 0.7
    ]
    things = [*houses, *walls]
    for host in [*houses, *houses, *walls]:
        kind, edge = rng.choice(["door", "door", "window"]), rng.randrange(len(host.edges))
        state = rng.choice(["open", "closed", "closed", "locked", "secret"] if kind == "door" else ["open", "barred"])
        along, width_m = rng.choice([0.5, rng.random()]), rng.choice([0.7, 1, 2])
        opening = Opening(id=f"{len(things)}", host=host.id, edge=edge, along=along, width_m=width_m)
        things.append(replace(opening, kind=kind, state=state))
        if rng.random() < 0.4:
            things.append(Prop(id=f"{len(things)}", points=(near(between(*opening.span(host), 0.5), 1),), blocks=True))
    for house in [*houses, houses[0]]:
        foot = near(between(*rng.choice(house.edges), rng.random()), 0.8)
        things.append(Ladder(id=f"{len(things)}", points=(foot,), building=house.id))
    for kind in rng.sample(sorted(TERRAIN_KINDS), 3):
        things.append(Terrain(id=kind, points=block(2 if kind == "impassable" else 6), kind=kind))
    if rng.random() < 0.5:
        size = {"length_cells": rng.choice([1.4, 2, 3]), "width_cells": rng.choice([0.5, 1, 2])}
        degrees = rng.choice([0, 90, rng.uniform(0, 360)])
        things.append(Prop(id="cart", points=(near(point(), 0.5),), blocks=True, degrees=degrees, **size))
    return things


def storeyed(rng):
    """Two houses that touch or nearly do, with floors of all kinds, and something of everything on their levels."""
    x, y, gap_m = rng.choice([1, 1.2]), rng.choice([2, rng.uniform(1, 3)]), rng.choice([0, 0, 0.1, 1, 2])
    degrees, things, storeys = rng.choice([0, 0, rng.uniform(-15, 15)]), [], []

    def outline(*box):
        return tuple(turned(corner, (4, 4), degrees) for corner in rectangle(*box))

    def add(record, **fields):
        things.append(record(id=f"{len(things):02}", **fields))
        return things[-1]

    def within(storey):
        a, b, c, d = storey.points
        across = rng.random()
        return between(between(a, b, across), between(d, c, across), rng.random())

    def outside(opening, host):
        return tuple(min(SIZE - 2.1, max(0.6, at + rng.uniform(-1, 1))) for at in between(*opening.span(host), 0.5))

    def pierce(host):
        kind = rng.choice(["door", "window"])
        state = rng.choice(["open", "open", "closed", "locked"] if kind == "door" else ["open", "open", "barred"])
        edge, along = rng.randrange(len(host.edges)), rng.choice([0.5, rng.random()])
        return add(
            Opening, host=host.id, edge=edge, along=along, width_m=rng.choice([0.7, 1, 2]), kind=kind, state=state
        )

    for left, right in (x, x + 3), (x + 3 + gap_m, x + 5 + gap_m):
        house = add(
            Building,
            points=outline(left, y, right, y + 4),
            roof_height_m=rng.choice([2.5, 3, 3, 4]),
            roofed=rng.random() < 0.9,
        )
        storeys.append(house)
        for levels in (2, 3)[: rng.choice([0, 1, 1, 2])], (-1, -2)[: rng.choice([0, 1, 1, 2])]:
            last = house
            for level in levels:
                points = outline(left, y, right, y + rng.choice([4, 4, 2, 5]))
                kinds = {
                    "walled": rng.random() < 0.8,
                    "roofed": rng.random() < 0.8,
                    "height_m": rng.choice([2.5, 3, 4]),
                }
                storeys.append(floor := add(Floor, building=house.id, points=points, level=level, **kinds))
                add(Stairs, points=(within(last), within(floor))[rng.randrange(2) :], level=last.level, to_level=level)
                last = floor
    for storey in storeys:
        for opening in (pierce(storey), pierce(storey)) if getattr(storey, "walled", True) else ():
            if storey.level > 1 and (way := rng.choice(["leaning", "stairs", "ladder", None, None])):
                foot = outside(opening, storey)
                if way == "leaning":
                    add(Ladder, points=(foot,), building=storey.building)
                else:
                    points = (foot, outside(opening, storey))[: rng.randint(1, 2)]
                    add(Stairs, points=points, to_level=storey.level, kind=way)
        level = rng.choice([storey.level] * 3 + [1])
        if rng.random() < 0.5 and math.dist(*(ends := (within(storey), within(storey)))) > 1:
            pierce(add(Wall, points=ends, height_m=rng.choice([1, 2.5, 5]), level=level))
        if rng.random() < 0.3:
            add(Prop, points=(within(storey),), blocks=True, level=level)
        if rng.random() < 0.3:
            kind, (left, top) = rng.choice(sorted(TERRAIN_KINDS)), within(storey)
            half = 0.6 if kind == "impassable" else 3
            add(Terrain, points=rectangle(left - half, top - half, left + half, top + half), kind=kind, level=level)
        if level == 1 and storey.level >= 0:
            add(Stairs, points=(within(storey),), level=1, to_level=storey.level, kind="trapdoor")
    return things


on_both_plans = pytest.mark.parametrize("plan", [crowded, storeyed])


def both_referees(rng, grid_kind, plan=crowded):
    things = plan(rng)
    return Scene(*things, cols=SIZE, rows=SIZE, grid_kind=grid_kind).state, Map(things, SIZE, grid_kind)


@on_both_plans
@on_both_grids
@tried(16)
@given(seed=seeds)
def test_every_step_of_a_route_is_legal_and_no_route_is_cheaper(grid_kind, plan, seed):
    rng = random.Random(seed)
    state, ground = both_referees(rng, grid_kind, plan)
    field, places = state.field, list(map(Position._make, ground.places))
    everywhere = (Position(*cell, level) for cell in ground.cells for level in LEVELS)
    assert list(filter(field.steps.can_stand, everywhere)) == places

    enemies, abilities = frozenset(rng.sample(places, 4)), rng.choice(GAITS)
    conditions, walker = (
        MoveConditions(state.closed, state.shut - state.closed, enemies, abilities),
        Walker(ground, abilities, enemies),
    )
    for start in rng.sample(places, 6):
        costs = walker.costs_from(start)
        assert field.paths.reach(start, conditions, 1000) == pytest.approx(costs)
        for goal in rng.sample(places, 6):
            route = field.paths.route(start, [goal], conditions, 1000)
            assert (route is not None) == field.paths.joins(start, goal, conditions) == (goal in costs)
            if route:
                walked = [walker.steps[ends] for ends in pairwise(route.positions)]
                assert [step.cost_m for step in route.steps] == pytest.approx(walked)
                assert route.cost_m == pytest.approx(costs[goal])


@on_both_plans
@on_both_grids
@tried(16)
@given(seed=seeds)
def test_sight_and_cover_between_any_two_heights(grid_kind, plan, seed):
    rng = random.Random(seed)
    state, ground = both_referees(rng, grid_kind, plan)
    sight, places = state.field.sight, list(map(Position._make, ground.places))
    off_the_ground = [each for each in places if each.level] or places
    on_stairs = [Position(*top) for _foot, top, *_rest in ground.flights] or places
    for shooter in map(rng.choice, (places, off_the_ground, on_stairs)):
        seen = sight.seen_from(shooter, places, state.shut)
        assert seen == {each for each in places if sees(ground, shooter, each)}
        covered = {each for each in seen if sight.has_cover(each, shooter)}
        assert covered == {each for each in seen if has_cover(ground, each, shooter)}
