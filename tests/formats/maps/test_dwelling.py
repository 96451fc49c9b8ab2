"""Houses from Watabou's Dwellings, imported alone."""

import json

import pytest

from skirmish.formats.inspection import inspect
from skirmish.geometry.grid import ROOF, Position
from skirmish.geometry.shapes import between
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Building, Floor, Label, Opening, Stairs
from skirmish.rules.validation import are_floors_stacked
from skirmish.rules.words import in_english
from tests.formats.maps.files import as_file, camps, every, imported
from tests.formats.maps.houses import BY_DOORS, door, down, edge, floor, house, manor, rooms_reached, up

GRIDS = {
    "squares": {},
    "hexes": {"ruleset": "freeform", "grid_kind": "hex"},
    "yards": {"ruleset": "gurps"},
    "small squares": {"square_m": 1.5},
    "small yards": {"ruleset": "gurps", "square_m": 1.5},
    "even squares": {"square_m": 2.0},
}
OUTSIDE = 1, 1


def at(row, col, level=0):
    """The middle cell of one of the file's squares, at the usual size."""
    return Position(10 + 3 * col, 10 + 3 * row, level)


def test_the_figures_are_the_files_totals_and_count_the_front_door():
    figures = inspect(as_file(manor()))
    assert figures["format"] == "watabou-dwelling"
    assert [figures[key] for key in ("floors", "doors", "doors_without_leaf", "windows")] == [4, 5, 2, 3]
    assert figures["size_cells"] == [4, 3]


def test_each_floor_has_its_level_its_outline_and_its_openings():
    state, warnings = imported(manor())
    assert {each.level: len(each.points) for each in every(state, Floor)} == {-1: 6, 2: 8, 3: 4}
    assert are_floors_stacked(state)
    assert sorted((each.level, each.to_level) for each in every(state, Stairs)) == [(-1, 0), (0, 2), (2, 3)]
    assert {(each.text, each.level) for each in every(state, Label)} == {
        ("Hall", 0),
        ("Kitchen", 0),
        ("Bedroom", 2),
        ("Attic", 3),
        ("Cellar", -1),
    }

    def described(opening):
        x, y = between(*state.span_of(opening), 0.5)
        return state.host_of(opening).level, opening.kind, opening.state, (round(x - 9, 2), round(y - 9, 2))

    assert sorted(map(described, every(state, Opening))) == [
        (0, "door", "closed", (0, 1.5)),
        (0, "door", "closed", (6, 1.5)),
        (0, "window", "open", (1.5, 6)),
        (0, "window", "open", (10.5, 0)),
        (2, "door", "open", (7.5, 6)),
        (2, "window", "open", (3, 1.5)),
    ]
    assert warnings == "1 door is of no known type, and stands open."


@pytest.mark.parametrize("grid", GRIDS)
def test_every_room_can_be_walked_to_and_the_sides_can_meet(grid):
    state, warnings = imported(manor(), **GRIDS[grid])
    assert rooms_reached(state, OUTSIDE) == ["Attic", "Bedroom", "Cellar", "Hall", "Kitchen"]
    assert "walked" not in warnings
    outside, inside = camps(state)
    assert state.field.paths.route(outside[0], inside[:1], BY_DOORS, 200)


def test_a_wall_parts_rooms_with_no_door_and_the_room_is_listed():
    state, warnings = imported(house(floor(0, "hk")))
    assert rooms_reached(state, OUTSIDE) == ["Hall"]
    assert warnings == "1 room cannot be walked to from the front door: Kitchen (Ground)."


def test_the_spiral_joins_the_floors_above_ground():
    floors = floor(0, "hh", stairs=[down(0, 0)]), floor(1, ".b"), floor(2, ".a"), floor(-1, "cc", stairs=[up(0, 0)])
    state, warnings = imported(house(*floors, spiral=edge(0, 1, "e")))
    assert rooms_reached(state, OUTSIDE) == ["Attic", "Bedroom", "Cellar", "Hall"]
    assert len(every(state, Stairs)) == 3
    assert "turret" in warnings


@pytest.mark.parametrize("grid", ["squares", "yards"])
def test_two_towers_stand_apart_over_one_hall(grid):
    ground = floor(0, "hhh", stairs=[up(0, 0), up(0, 2)])
    state, warnings = imported(house(ground, floor(1, "b.t", windows=[edge(0, 0, "e")])), **GRIDS[grid])
    assert rooms_reached(state, OUTSIDE) == ["Bedroom", "Hall", "Tower"]
    assert "Upper floor 1 is in separate parts" in warnings
    middle = state.battle.grid.cell_at((13.5, 10.5))
    assert not state.field.steps.can_stand(middle.on(2))
    assert state.field.steps.can_stand(middle.on(ROOF))


def test_a_floor_may_bridge_two_parts_of_the_ground_floor():
    ground = floor(0, "h.kk", stairs=[up(0, 0), up(0, 3)])
    state, warnings = imported(house(ground, floor(1, "bbbb"), floor(-1, "c", stairs=[up(0, 0)])))
    assert len(every(state, Building)) == 2
    assert rooms_reached(state, OUTSIDE) == ["Bedroom", "Cellar", "Hall", "Kitchen"]
    assert state.field.steps.can_stand(at(0, 1, 2))
    assert state.field.paths.route(at(-1, 1), [at(1, 1)], BY_DOORS, 7)
    assert "each became a building" in warnings


def test_a_courtyard_is_walled_and_has_no_floor_over_it():
    ground = floor(0, "hhh h.h hhh", doors=[door(1, 0, "e")], stairs=[up(0, 0)])
    state, warnings = imported(house(ground, floor(1, "bbb b.b bbb", windows=[edge(0, 1, "s")])))
    route = state.field.paths.route(at(0, 1), [at(1, 1)], BY_DOORS, 100)
    assert any(step.doors for step in route.steps)
    assert not state.field.steps.can_stand(at(1, 1, 2))
    assert "Ground has a courtyard" in warnings


def test_rooms_that_meet_only_at_a_corner_are_imported():
    state, _ = imported(house(floor(0, "hh hh", stairs=[up(0, 0), up(1, 1)]), floor(1, "b. .t")))
    assert rooms_reached(state, OUTSIDE) == ["Bedroom", "Hall", "Tower"]


FORKS_ROOM = {"cells": [{"i": 0, "j": 0}], "embedLight": {"on": True}, "embedDecor": [{}]}


@pytest.mark.parametrize(
    ("document", "listed"),
    [
        (house(floor(0, "hh", doors=[door(0, 0, "e")], windows=[edge(5, 5, "n"), edge(0, 0, "?")])), "3 doors or"),
        (house(floor(0, "h", stairs=[up(0, 0)])), "lead to no floor"),
        (house(floor(0, "h"), exit=None), "so one was added"),
        (house(floor(0, "h."), floor(1, ".b")), "left out: Upper floor 1"),
        (house(*(floor(level, "h") for level in range(9)), spiral=edge(0, 0, "e")), "limit of 8 storeys"),
        (house({"level": 0, "rooms": [FORKS_ROOM]}), "not imported: furniture, lights"),
    ],
)
def test_what_cannot_be_carried_over_is_listed(document, listed):
    _state, warnings = imported(document)
    assert listed in warnings
    assert "walked" not in warnings


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (house(), "no rooms"),
        (house(floor(1, "h")), "no rooms on level 0"),
        (house(floor(0, "h"), floor(2, "b")), "no rooms on level 1"),
        (house(floor(0, "h"), floor(0, "b")), "two floors on level 0"),
        (house({"rooms": [FORKS_ROOM, FORKS_ROOM]}), "i=0, j=0 is in two rooms"),
        (house({"rooms": [{"cells": [{"i": 0.5, "j": 0}]}]}), "floors[0].rooms[0].cells[0].i"),
        (house({"rooms": [{"cells": [{"i": 0, "j": 0}, {"i": 900, "j": 0}]}]}), "limit is 500"),
        (house(floor(0, " ".join(["h" * 50] * 50))), "limit of 2000 squares"),
        (house(floor(0, "h." * 30)), "limit of 20 parts"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(document, cause):
    with pytest.raises(Refusal) as caught:
        inspect(as_file(document))
    assert cause in in_english(caught.value.reason)


@pytest.mark.parametrize("grid", ["squares", "yards"])
@pytest.mark.parametrize(("name", "totals"), [("vanilla", [5, 16, 54]), ("1.2.6-temp", [3, 5, 22])])
def test_a_real_house(samples, name, totals, grid):
    data = (samples / "dwellings" / f"dwellings-{name}.json").read_bytes()
    assert [inspect(data)[key] for key in ("floors", "doors", "windows")] == totals
    state, warnings = imported(data, **GRIDS[grid])
    names = [room["name"] for each in json.loads(data)["floors"] for room in each["rooms"] if "name" in room]
    assert rooms_reached(state, OUTSIDE) == sorted(names)
    assert sum(each.kind == "window" for each in every(state, Opening)) == totals[2]
    assert "walked" not in warnings
    assert "left out" not in warnings
