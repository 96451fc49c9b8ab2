"""Geometry that is carried across an edit of the plan."""

import random
from dataclasses import replace

import pytest
import shapely

from skirmish.geometry.grid import Position
from skirmish.geometry.shapes import rectangle
from skirmish.rules.records.plan import Building, Floor, Opening, Prop, Stairs, Terrain, Wall
from skirmish.rules.records.state import State
from tests.benchmarks.town import town
from tests.properties.effort import seeds
from tests.properties.test_referee import storeyed
from tests.support.scenes import Scene


@pytest.fixture(scope="module")
def state():
    return town(16)


def answers(state):
    field, posts = state.field, sorted(state.occupants)
    lines = field.sight.watch("side", posts[::2], [*posts[1::2], *field.obstacles.openings])
    steps = [field.steps.leaving(Position(col, row)) for col in range(0, 60, 2) for row in range(0, 60, 3)]
    outlines = [field.visibility_polygons.ground_seen(post, state.shut, None) for post in posts]
    return sorted(repr((*line[:2], sorted(line.doors))) for line in lines), steps, outlines


def area(ground):
    return shapely.union_all([shapely.make_valid(shapely.Polygon(ring)) for ring in ground])


@pytest.mark.parametrize("seed", range(3))
def test_carried_geometry_equals_geometry_built_afresh(state, seed):
    rng = random.Random(seed)
    house, (x, y) = rng.choice(list(state.all(Building).values())), (rng.uniform(0, 50), rng.uniform(0, 50))
    moved = replace(house, points=tuple((across + 2.2, down - 1.3) for across, down in house.points))
    patch = Terrain(id="patch", points=rectangle(x, y, x + 8, y + 8), kind=("woods", "impassable", "smoke")[seed])
    earlier = answers(state)[2]
    for edit in (moved, patch):
        state = state.having(edit)
        lines, steps, outlines = answers(state)
        fresh = answers(State.of(state.ruleset, state))
        assert (lines, steps) == fresh[:2]
        for carried, built in zip(outlines, fresh[2], strict=True):
            assert area(carried).symmetric_difference(area(built)).buffer(-0.06).is_empty
        assert edit is patch or 0 < len(set(outlines) & set(earlier)) < len(outlines)


@pytest.mark.parametrize("seed", seeds(3))
def test_geometry_carried_across_edits_of_floors_equals_geometry_built_afresh(seed):
    rng = random.Random(seed)
    things = storeyed(rng)
    state = Scene(*things, cols=9, rows=9).state
    cells = [Position(col, row) for col in range(9) for row in range(9)]
    places = [cell.on(level) for cell in cells for level in state.field.levels_at(cell)]
    posts = [end for each in things if isinstance(each, Stairs) for end in each.ends(state.field.grid)]

    def lines_and_steps(field):
        lines = field.sight.watch("side", posts, [*places, *field.obstacles.openings])
        return {(*line[:2], *sorted(line.doors)) for line in lines}, list(map(field.steps.leaving, places[::3]))

    edits = {
        Floor: {"height_m": 3.5},
        Stairs: {"points": ((2.5, 3.5),)},
        Opening: {"along": 0.2},
        Wall: {"level": 2},
        Building: {"roof_height_m": 3.7},
    }
    lines_and_steps(state.field)
    for kind, fields in edits.items():
        if records := [each for each in things if isinstance(each, kind)]:
            state = state.having(replace(rng.choice(records), **fields))
            assert lines_and_steps(state.field) == lines_and_steps(State.of(state.ruleset, state).field)


def test_an_edit_that_leaves_shapes_alone_builds_no_geometry(state):
    house = next(iter(state.all(Building).values()))
    assert state.having(replace(house, name="Inn"), Prop(id="lever", points=((1, 1),))).field is state.field
