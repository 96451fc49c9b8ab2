import pytest

from skirmish.formats.inspection import inspect
from skirmish.formats.maps import town as towns
from skirmish.geometry.shapes import between, bounds
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Building, Opening
from tests.formats.maps.files import as_file, can_walk_through, every, imported, ribbons, route, square, town

# Four houses 10 m across. With 15 m of outskirts and north at the top, the file's (x, y) is (x + 15, 65 - y).
HIGH_STREET = ribbons("roads", 4, [[-100, 25], [100, 25]])


def test_houses_get_roofs_and_a_door_toward_the_road():
    state, _ = imported(town(HIGH_STREET), roof_height_m=9)
    assert {(house.roofed, house.roof_height_m) for house in every(state, Building)} == {(True, 9)}
    doors = every(state, Opening)
    assert sorted(between(*state.span_of(door), 0.5) for door in doors) == [(20, 25), (20, 55), (60, 25), (60, 55)]
    assert all(can_walk_through(state, door) for door in doors)


def test_doors_can_be_left_out():
    assert not every(imported(town(HIGH_STREET), house_doors=False)[0], Opening)


def test_a_door_never_opens_into_the_house_next_door():
    terrace = [(x, y) for x in (0, 10, 20) for y in (0, 10, 20)]
    state, warnings = imported(town(ribbons("roads", 4, [[-9, 40], [40, 40]]), houses=terrace))
    assert "1 house is too small or too hemmed in" in warnings
    middles = [between(*state.span_of(door), 0.5) for door in every(state, Opening)]
    assert len(middles) == 8
    assert all({x, y} & {15, 45} for x, y in middles)


def test_north_is_at_the_top():
    document = town(houses=[(0, 0), (40, 40)])
    assert sorted(bounds(house.points)[:2] for house in every(imported(document)[0], Building)) == [(15, 55), (55, 15)]


@pytest.mark.parametrize("crossing", [HIGH_STREET, ribbons("planks", 0.5, [[16, 25], [34, 25]])])
def test_a_river_is_slow_except_at_its_bridge(crossing):
    state, _ = imported(town(ribbons("rivers", 16, [[25, -100], [25, 100]]), crossing))
    assert route(state, (30.5, 40.5), (50.5, 40.5)).cost_m == 20
    assert route(state, (30.5, 5.5), (50.5, 5.5)).cost_m == 36


@pytest.mark.parametrize(("roads", "gates"), [([HIGH_STREET], 2), ([], 1)])
def test_a_town_wall_is_passed_only_by_its_gates(roads, gates):
    wall = ribbons("walls", 6, square(-10, -10, 70), kind="Polygon")
    state, _ = imported(town(wall, *roads), house_doors=False)
    assert [door.state for door in every(state, Opening)] == ["open"] * gates
    assert any(step.doors for step in route(state, (50, 50), (2, 2)).steps)
    assert not state.field.steps.can_stand(state.battle.grid.cell_at((15.5, 30.5)))


def test_a_part_keeps_the_houses_in_it():
    state, warnings = imported(town(), part_m=40, part_across=0, part_down=100)
    assert (state.battle.cols, state.battle.rows) == (40, 40)
    assert [bounds(house.points) for house in every(state, Building)] == [(15, 15, 25, 25)]
    assert "3 houses" in warnings


def test_a_wide_town_gets_larger_cells_unless_the_rules_forbid():
    document = town(houses=[(0, 0), (400, 0), (800, 0)])
    state, _ = imported(document)
    assert (state.battle.cell_m, len(every(state, Building))) == (2, 3)
    state, warnings = imported(document, ruleset="gurps")
    assert (state.battle.cols <= 500, len(every(state, Building))) == (True, 1)
    assert "Only a part" in warnings


def test_a_city_with_too_many_walls_comes_in_as_its_middle(monkeypatch):
    monkeypatch.setattr(towns, "HOUSE_SEGMENTS", 50)
    figures = inspect(as_file(town(houses=[(20 * x, 20 * y) for x in range(7) for y in range(7)])))
    assert figures["buildings"] == 49
    assert 9 <= figures["buildings_on_map"] <= 25


def as_geojson(document, scale):
    def scaled(each):
        return [scaled(inner) for inner in each] if isinstance(each, list) else each * scale

    closed = [[[*ring, ring[0]] for ring in house] for house in document["features"][0]["coordinates"]]
    geometry = {"type": "MultiPolygon", "coordinates": scaled(closed)}
    features = [{"type": "Feature", "properties": {"id": "buildings"}, "geometry": geometry}]
    return {
        "type": "FeatureCollection",
        "features": [*features, {"type": "Feature", "properties": None, "geometry": None}],
    }


@pytest.mark.parametrize(("scale", "warning"), [(1, ""), (1 / 111_320, "degrees"), (1 / 1000, "unit is unknown")])
def test_proper_geojson_reads_the_same_in_any_unit(scale, warning):
    state, warnings = imported(as_geojson(town(), scale))
    sides = [right - left for left, _top, right, _bottom in (bounds(each.points) for each in every(state, Building))]
    assert sides == pytest.approx([10] * 4, abs=0.01)
    assert warning in warnings


def test_odd_outlines_are_mended():
    document = town()
    bow_tie, courtyard = [[[20, 0], [30, 10], [30, 0], [20, 10]]], [*square(15, 15, 20), *square(20, 20)]
    document["features"][0]["coordinates"] += [bow_tie, courtyard, [[[1, 1], [2, 2]]], []]
    assert len(every(imported(document)[0], Building)) == 4 + 2 + 2


def test_geojson_that_is_no_town_is_refused():
    with pytest.raises(Refusal, match="no “buildings” layer"):
        inspect(as_file({"type": "FeatureCollection", "features": [HIGH_STREET]}))
