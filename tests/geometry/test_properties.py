"""What must hold on any map, tried on seeded random ones against slow, independent reckonings."""

import math
import random
from itertools import compress, pairwise, product

import numpy as np
import pytest
import shapely

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import MoveConditions
from skirmish.geometry.shapes import between, rectangle, turned
from skirmish.geometry.sight import glances
from skirmish.geometry.sight.haze import Haze
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Building, Opening
from skirmish.rules.records.state import move_left_m
from tests.support.random_fields import SIZE, random_scene
from tests.support.scenes import BLUE, Scene

on_random_maps = pytest.mark.parametrize(("grid_kind", "seed"), list(product(["square", "hex"], range(12))))


def footholds(field):
    return [
        Position(*each) for each in product(range(SIZE), range(SIZE), (0, 1)) if field.steps.can_stand(Position(*each))
    ]


def solid_walls(state):
    """Everything on the ground that can be neither vaulted nor passed through, straight from the records."""
    passable = [each for each in state.all(Opening).values() if each.state in ("open", "closed")]
    gaps = shapely.union_all(
        [shapely.LineString(state.span_of(each)).buffer(0.16, cap_style="flat") for each in passable]
    )
    lines = [shapely.LineString(edge) for host in state.hosts if host.height_m > 1.5 for edge in host.edges]
    return shapely.union_all(lines).difference(gaps)


@on_random_maps
def test_no_accepted_move_crosses_a_wall_or_exceeds_the_allowance(grid_kind, seed):
    rng = random.Random(seed)
    scene = random_scene(rng, grid_kind, move_limit_m=rng.uniform(10, 20))
    state = scene.state
    scene.add("a", "blue", *rng.choice([each for each in footholds(state.field) if not each.level])[:2]).start()
    walls, grid, accepted, walked_m = solid_walls(state), state.field.grid, 0, 0.0
    for _ in range(40):
        col, row = scene["a"].col + rng.randint(-5, 5), scene["a"].row + rng.randint(-5, 5)
        via = f"{rng.randrange(SIZE)},{rng.randrange(SIZE)}" if rng.random() < 0.2 else ""
        try:
            path = scene.do("move", BLUE, unit="a", col=col, row=row, level=rng.randint(0, 1), via=via).events[0].path
        except Refusal:
            continue
        accepted += 1
        for here, there in pairwise(path):
            step = next(each for each in state.field.steps.leaving(here) if each.to == there)
            line = shapely.LineString([grid.centre(here), *filter(None, [step.via]), grid.centre(there)])
            assert here.level or there.level or line.distance(walls) > 0.01
            walked_m += line.length
        assert walked_m <= scene["a"].spent_m + 1e-6 <= state.battle.move_limit_m + 2e-6
        if move_left_m(scene.state, scene["a"]) < 2:
            scene.do("end-turn", BLUE, unit="a")
            walked_m = 0.0
    assert accepted


@on_random_maps
def test_paths_cost_what_a_brute_force_search_finds(grid_kind, seed):
    rng = random.Random(seed)
    state = random_scene(rng, grid_kind).state
    field, places = state.field, footholds(state.field)
    closed = state.closed
    start, *enemies = rng.sample(places, 5)
    conditions = MoveConditions(closed, state.shut - closed, frozenset(enemies))

    best, improved = {start: 0.0}, True
    while improved:
        improved = False
        for here in list(best):
            for step in field.steps.leaving(here):
                price = conditions.price(step)
                if price is not None and best[here] + price < best.get(step.to, math.inf) - 1e-9:
                    best[step.to], improved = best[here] + price, True

    assert field.paths.reach(start, conditions, 1000) == pytest.approx(best)
    assert field.paths.reach(start, conditions, 7.3).keys() == {each for each, cost in best.items() if cost <= 7.3}
    for goal in rng.sample(places, 25):
        route = field.paths.route(start, [goal], conditions, 1000)
        assert (route and route.cost_m) == pytest.approx(best.get(goal))


@on_random_maps
def test_sight_is_mutual(grid_kind, seed):
    one, other = (random_scene(random.Random(seed), grid_kind).state for _ in range(2))
    shut = one.shut
    places = random.Random(seed).sample(footholds(one.field), 40)
    there = {(a, b) for index, a in enumerate(places) for b in one.field.sight.seen_from(a, places[index + 1 :], shut)}
    back = {(a, b) for index, b in enumerate(places) for a in other.field.sight.seen_from(b, places[:index], shut)}
    assert there == back
    assert 0 < len(there) < 40 * 39 / 2


@on_random_maps
def test_lines_traced_in_bulk_or_kept_by_a_watch_are_those_traced_one_by_one(grid_kind, seed):
    rng = random.Random(seed)
    one, other = (random_scene(random.Random(seed), grid_kind).state.field for _ in range(2))
    origins, marks = rng.sample(footholds(one), 6), [*rng.sample(footholds(one), 90), *one.obstacles.openings]
    one.sight.watch("side", origins[1:], marks[::2])
    singly = [line for origin in origins[:-1] for mark in marks for line in other.sight.lines([origin], [mark])]
    for lines in (one.sight.lines(origins[:-1], marks), one.sight.watch("side", origins[:-1], marks)):
        assert {(*each[:2], frozenset(each.doors)) for each in lines} == {
            (*each[:2], frozenset(each.doors)) for each in singly
        }


@on_random_maps
@pytest.mark.parametrize("range_m", [None, 9])
def test_the_shading_agrees_with_sight_on_the_ground(grid_kind, seed, range_m):
    rng = random.Random(seed)
    state = random_scene(rng, grid_kind).state
    field, shut = state.field, state.shut
    ground = [each for each in footholds(field) if not each.level]
    origin = rng.choice(ground)
    lit = shapely.union_all(
        [shapely.Polygon(ring) for ring in field.visibility_polygons.ground_seen(origin, shut, range_m)]
    )
    seen = field.sight.seen_from(origin, ground, shut, range_m)
    for cell in ground:
        point = shapely.Point(field.grid.centre(cell))
        assert lit.contains(point) == (cell in seen) or lit.boundary.distance(point) < 0.25


@on_random_maps
def test_shading_and_glances_agree_with_sight_through_lasting_smoke_and_darkness(grid_kind, seed):
    rng, field = random.Random(seed), Scene(cols=SIZE, rows=SIZE, grid_kind=grid_kind).state.field
    grid, ground = field.grid, [each for each in footholds(field) if not each.level]
    smoke, darkness = (list(grid.around((rng.uniform(0, SIZE), rng.uniform(0, SIZE)), cells)) for cells in (4, 1))
    haze, posts = Haze(grid, smoke, darkness), rng.sample(ground, 4)
    spots = np.array([complex(*grid.centre(each)) for each in ground])
    haze.dim(lines := field.visibility_polygons.glances(posts, frozenset(), None, spots), posts)
    for post, arrive in zip(posts, lines.arrive, strict=True):
        area = haze.cut(field.visibility_polygons.ground_seen(post, frozenset(), None), post).area()
        for cell, arrives in zip(ground, arrive, strict=True):
            point = shapely.Point(grid.centre(cell))
            assert area.contains(point) == arrives != haze.blocks(post, cell) or area.boundary.distance(point) < 0.25


@on_random_maps
@pytest.mark.parametrize(("few_lines", "range_m"), [(0, None), (1000, None), (1000, 9)])
def test_glances_agree_with_sight_on_the_ground(grid_kind, seed, few_lines, range_m, monkeypatch):
    monkeypatch.setattr(glances, "FIRST_LOOK_M", 3)
    monkeypatch.setattr(glances, "FEW_LINES", few_lines)
    state = random_scene(rng := random.Random(seed), grid_kind).state
    ground, polygons = [each for each in footholds(state.field) if not each.level], state.field.visibility_polygons
    posts, spots = rng.sample(ground, 4), np.array([complex(*state.field.grid.centre(each)) for each in ground])
    for post, seen in zip(posts, polygons.glances(posts, state.shut, range_m, spots).arrive, strict=True):
        assert set(compress(ground, seen)) == state.field.sight.seen_from(post, ground, state.shut, range_m)


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
@pytest.mark.parametrize("cell_m", [0.5, 1, 1.524, 5])
def test_every_door_can_be_walked_through(grid_kind, cell_m):
    rng = random.Random(cell_m)
    for _ in range(40):
        middle = tuple(cell_m * rng.choice([6, 5.5, rng.uniform(5, 6)]) for _ in "xy")
        half, degrees = cell_m * rng.choice([2, 2.5, rng.uniform(1.5, 3)]), rng.choice([0, 45, rng.uniform(0, 360)])
        box = rectangle(middle[0] - half, middle[1] - half, middle[0] + half, middle[1] + half)
        house = Building(id="house", points=tuple(turned(corner, middle, degrees) for corner in box))
        door = Opening(id="door", host="house", along=rng.random(), width_m=rng.choice([0.3, 0.7, 1]))
        field = Scene(house, door, cols=SIZE, rows=14, cell_m=cell_m, grid_kind=grid_kind).state.field
        inside, outside = field.grid.cell_at(between(*house.points[::2], 0.5)), Position(0, 0)
        assert field.paths.route(outside, [inside], MoveConditions(), 1000), (house, door)
        assert field.paths.route(inside, [outside], MoveConditions(), 1000)
        assert not field.paths.route(outside, [inside], MoveConditions(sealed=frozenset({"door"})), 1000)


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
def test_a_route_over_open_ground_turns_at_most_once(grid_kind):
    field = Scene(cols=SIZE, rows=SIZE, grid_kind=grid_kind).state.field
    ways = field.paths.ways(start := Position(4, 5), MoveConditions(), 100)
    for goal in footholds(field):
        route = field.paths.route(start, [goal], MoveConditions(), 100)
        centres = [complex(*field.grid.centre(each)) for each in route.positions]
        assert sum(abs(a - b) > 1e-6 for a, b in pairwise(b - a for a, b in pairwise(centres))) <= 1
        assert route == ways.route_to(goal)
