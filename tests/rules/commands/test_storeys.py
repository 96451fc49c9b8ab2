"""Drawing and editing houses of several floors."""

import pytest

from skirmish.geometry.grid import Position
from skirmish.rules import limits
from skirmish.rules.actions.editor_forms import EditorForms
from skirmish.rules.actor import THE_GM
from skirmish.rules.records.plan import Building, Floor, Label, Ladder, Opening, Prop, Stairs, Terrain, Wall, Zone
from skirmish.rules.validation import are_floors_stacked, is_valid
from skirmish.rules.words import in_english
from tests.support.scenes import Scene

INN = "4,4 12,4 12,10 4,10"
WEST_HALF = "4,4 8,4 8,10 4,10"


class House(Scene):
    """An inn. Every edit of it must leave records that a battle file could hold."""

    def __init__(self, storeys=3, cellars=1, **fields):
        super().__init__()
        self.do("draw-building", points=INN, storeys=storeys, cellars=cellars, **fields)
        self.id = self.only(Building).id

    def do(self, *arguments, **fields):
        outcome = super().do(*arguments, **fields)
        assert are_floors_stacked(self.state)
        assert all(is_valid(each, self.state) for each in self.state)
        return outcome

    def floor(self, level):
        return next(each for each in self.state.all(Floor).values() if (each.building, each.level) == (self.id, level))

    def levels(self, kind):
        return sorted(each.level for each in self.state.all(kind).values())

    def flights(self):
        return sorted((each.level, each.to_level) for each in self.state.all(Stairs).values())

    def openings(self, level):
        found = (each for each in self.state.all(Opening).values() if self.state.host_of(each).level == level)
        return sorted(each.kind for each in found)

    def form(self, thing, verb):
        return next(each for each in EditorForms(self.state, THE_GM).thing_actions([thing]) if each.verb == verb)


@pytest.fixture
def inn():
    return House()


@pytest.fixture
def furnished(inn):
    for level in (0, 2):
        inn.do("draw-wall", points="8,4 8,10", level=level)
        inn.do("add-door", points="8,6.5", level=level)
    for level in (-1, 0, 2, 3, 1):
        inn.do("add-object", points="10.5,8.5", level=level, name=f"on {level}")
    for level in (-1, 0, 2, 3):
        inn.do("add-stairs", points="5.5,5.5", level=level)
    inn.do("add-door", points="6.5,10")
    inn.do("add-window", points="12,6.5", level=2)
    return inn


@pytest.mark.parametrize(("storeys", "house_m", "each_m"), [(3, 4, 3), (3, 12, 4), (2, 5, 2.5), (8, 19, 3), (1, 2, 2)])
def test_storeys_share_the_height_of_the_house_unless_that_is_too_low(storeys, house_m, each_m):
    inn = House(storeys, 2, roof_height_m=house_m)
    assert inn.levels(Floor) == [-2, -1, *range(2, storeys + 1)]
    assert {inn.only(Building).roof_height_m, *(inn.floor(n).height_m for n in range(2, storeys + 1))} == {each_m}


def test_a_building_drawn_off_the_ground_adds_or_redraws_a_floor(inn):
    inn.do("draw-building", points=WEST_HALF, level=4, roof_height_m=5)
    inn.do("draw-building", points="4,4 6,4 6,6 4,6", level=4)
    inn.do("draw-building", points="2,2 20,2 20,12 2,12", level=-2)
    assert (inn.floor(4).points[2], inn.floor(4).height_m, inn.levels(Floor)) == ((6, 6), 5, [-2, -1, 2, 3, 4])


@pytest.mark.parametrize(
    ("verb", "fields", "cause"),
    [
        ("draw-building", {"points": INN, "storeys": 9}, "from 1 to 8"),
        ("draw-building", {"points": INN, "cellars": 4}, "from 0 to 3"),
        ("draw-building", {"points": INN, "level": 5}, "skip a level. Draw “Upper floor 3”"),
        ("draw-building", {"points": INN, "level": -3}, "skip a level. Draw “Cellar 2”"),
        ("draw-building", {"points": INN, "level": 1}, "cannot stand on a roof"),
        ("draw-building", {"points": INN, "level": 2, "storeys": 2}, "whole house"),
        ("draw-building", {"points": "12,4 16,4 16,10 12,10", "level": 2}, "no building there"),
        ("draw-building", {"points": "4,4 8,8", "level": 2}, "three corners"),
        ("draw-wall", {"points": "20,4 20,8", "level": 2}, "“Upper floor 1” has no floor there"),
        ("draw-terrain", {"points": "12,4 16,4 16,10 12,10", "level": -1}, "“Cellar 1” has no floor there"),
        ("add-object", {"points": "20,4", "level": 1}, "“Roof” has no floor there"),
        ("add-label", {"points": "5,5", "level": 4, "text": "Attic"}, "“Upper floor 3” has no floor there"),
        ("add-door", {"points": "4,5", "level": 4}, "“Upper floor 3” has no floor there"),
        ("add-door", {"points": "8,7", "level": 2}, "go in a wall"),
        ("add-stairs", {"points": "20,4"}, "no floor above or below"),
        ("add-stairs", {"points": "5,5", "level": -1, "down": "yes"}, "no floor below"),
        ("add-stairs", {"points": "5,5", "level": 3, "to_level": 4}, "lead nowhere: level “Upper floor 3”"),
        ("add-stairs", {"points": "5,5", "level": 2, "to_level": 2}, "two different levels"),
        ("add-stairs", {"points": "-1,5 5,5", "to_level": 2}, "off the map"),
    ],
)
def test_drawing_where_there_is_no_floor_is_refused_with_the_cause(inn, verb, fields, cause):
    assert cause in str(inn.refusal(verb, **fields))


def test_each_thing_is_drawn_on_its_level(inn):
    inn.do("draw-wall", points="8,4 8,10", level=2)
    inn.do("draw-terrain", points=WEST_HALF, level=2)
    inn.do("draw-zone", points=WEST_HALF, level=2, side="blue")
    inn.do("add-object", points="5,5", level=2)
    inn.do("add-label", points="5,5", level=2, text="Bedroom")
    inn.do("add-window", points="4,6.5", level=2)
    inn.do("add-ladder", points="5,5", level=2)
    assert [inn.levels(kind) for kind in (Wall, Terrain, Zone, Prop, Label)] == [[2]] * 5
    assert (inn.only(Opening).host, inn.flights()) == (inn.floor(2).id, [(2, 1)])
    inn.do("shift-things", things=inn.only(Opening).id, dx=0, dy=1)
    assert inn.only(Opening).host == inn.floor(2).id


def test_floors_count_towards_the_limit_on_wall_segments(inn, monkeypatch):
    monkeypatch.setattr(limits, "WALL_SEGMENTS", 19)
    assert inn.refusal("edit-things", things=inn.id, storeys=4).code == "limit"


@pytest.mark.parametrize(
    ("level", "down", "to_level"), [(-1, 0, 0), (0, 0, 2), (0, 1, -1), (2, 1, 0), (3, 0, 1), (1, 0, 3)]
)
def test_one_click_finds_the_next_level(inn, level, down, to_level):
    inn.do("add-stairs", points="5.2,5.9", level=level, down=down)
    assert inn.only(Stairs).ends(inn.state.battle.grid) == (Position(5, 5, level), Position(5, 5, to_level))
    assert inn.refusal("add-stairs", points="5.5,5.5", level=to_level, to_level=level).code == "overlap"


def test_stairs_are_edited_and_moved_but_never_to_lead_nowhere(inn):
    inn.do("add-stairs", points="5.5,5.5")
    stairs = inn.only(Stairs).id
    leads_to = next(each for each in inn.form(stairs, "edit-things").fields if each.name == "to_level")
    assert [each.value for each in leads_to.options] == ["1", "3", "2", "-1"]
    inn.do("edit-things", things=stairs, to_level=-1, kind="trapdoor")
    assert (inn.flights(), inn.only(Stairs).kind) == ([(0, -1)], "trapdoor")
    assert inn.refusal("shift-things", things=stairs, dx=10, dy=0).code == "no-floor"
    assert inn.refusal("edit-things", things=f"{stairs} {inn.id}", to_level=4).code == "no-floor"
    assert inn.refusal("edit-things", things=stairs, kind="door").code == "bad-field"


def test_a_house_is_moved_turned_duplicated_and_deleted_with_all_that_is_in_it(furnished):
    inn, count = furnished, len(list(furnished.state))
    inn.do("add-object", points="20.5,15.5", name="outside")
    inn.do("shift-things", things=inn.id, dx=2, dy=1)
    inn.do("rotate-things", things=inn.id, degrees=180)
    assert {each.points for each in inn.state.all(Prop).values()} == {((7.5, 6.5),), ((20.5, 15.5),)}
    assert {each.points for each in inn.state.all(Stairs).values()} == {((12.5, 9.5),)}
    inn.do("duplicate-things", **dict(inn.form(inn.id, "duplicate-things").fixed))
    inn.do("delete-things", things=inn.id)
    assert (len(list(inn.state)), inn.levels(Floor), len(inn.flights())) == (count + 1, [-1, 2, 3], 4)


def test_deleting_a_house_leaves_what_is_also_in_another(furnished):
    furnished.do("draw-building", points=INN, storeys=3, cellars=1)
    furnished.do("delete-things", things=next(each for each in furnished.state.all(Building) if each != furnished.id))
    assert furnished.levels(Prop) == [-1, 0, 1, 2, 3]


def test_a_reshaped_house_keeps_on_its_floors_what_it_can_and_tells_of_the_rest(furnished):
    outcome = furnished.do("reshape-thing", thing=furnished.id, points="4,4 7,4 7,10 4,10")
    assert {each.points for each in furnished.state.all(Floor).values()} == {furnished.only(Building).points}
    assert {each.points[0] for each in furnished.state.all(Prop).values() if each.level != 0} == {(6.5, 8.5)}
    assert furnished.levels(Wall) == [0]
    assert in_english(outcome.notice).endswith("to the nearest: Object. Left with no floor, and deleted: Wall")


def test_a_floor_cannot_leave_its_house(inn):
    assert inn.refusal("shift-things", things=inn.floor(2).id, dx=10, dy=0).code == "no-floor"
    assert inn.refusal("duplicate-things", things=inn.floor(2).id, dx=1, dy=0).code == "one-floor"
    assert inn.refusal("edit-things", things=inn.floor(2).id, height_m=1).code == "bad-field"


def test_the_roof_of_a_house_is_that_of_its_top_floor(inn):
    inn.do("edit-things", things=inn.id, roofed="no", storeys=4)
    assert [each.roofed for each in (inn.only(Building), *map(inn.floor, (2, 3, 4)))] == [True, True, True, False]
    assert {each.name: each.value for each in inn.form(inn.id, "edit-things").fields}["roofed"] == "0"


def test_a_floor_without_walls_has_no_windows(furnished):
    furnished.do("edit-things", things=furnished.floor(2).id, walled="no")
    assert furnished.openings(2) == ["door"]
    assert furnished.refusal("add-window", points="11.9,6.5", level=2).code == "no-wall"


def test_a_floor_is_copied_without_doors_into_the_air_or_the_earth():
    inn = House(1, 0)
    inn.do("draw-wall", points="8,4 8,10")
    for points in ("8,6.5", "6.5,10"):
        inn.do("add-door", points=points)
    inn.do("add-object", points="5.5,5.5")
    inn.do("add-object", points="20.5,5.5")
    inn.do("copy-floor", thing=inn.id)
    inn.do("copy-floor", thing=inn.id, down="yes")
    assert [inn.openings(level) for level in (-1, 0, 2)] == [["door"], ["door", "door"], ["door", "window"]]
    assert (inn.levels(Wall), inn.levels(Prop)) == ([-1, 0, 2], [-1, 0, 0, 2])
    assert inn.refusal("copy-floor", thing=inn.id).code == "nothing-to-copy"
    assert inn.refusal("copy-floor", thing=inn.floor(2).id, down="yes").code == "nothing-to-copy"


def test_fewer_storeys_take_the_stairs_that_led_there(furnished):
    outcome = furnished.do("edit-things", things=furnished.id, storeys=2, cellars=0)
    assert (furnished.flights(), furnished.levels(Prop)) == ([(0, 2)], [0, 1, 2])
    assert in_english(outcome.notice) == "Stairs no longer lead anywhere, and are deleted"


def test_the_floors_over_a_deleted_one_come_down_with_all_on_them(furnished):
    top = furnished.floor(3).id
    furnished.do("delete-things", things=furnished.floor(2).id)
    assert (furnished.floor(2).id, furnished.flights()) == (top, [(-1, 0), (0, 2), (2, 1)])
    assert [each.name for each in furnished.state.all(Prop).values() if each.level == 2] == ["on 3"]


def test_a_unit_whose_floor_is_deleted_goes_down_and_is_told(inn):
    inn.add("a", "blue", 6, 6, level=2).add("b", "blue", 6, 6, level=3).add("c", "red", 6, 6, level=-1).start()
    inn.do("delete-things", things=inn.floor(2).id)
    assert [inn[name].position for name in "abc"] == [(6, 6, 0), (6, 6, 2), (6, 6, -1)]
    assert "The floor under a is gone: it is moved to level “Ground”" in inn.log("blue")
    inn.do("delete-things", things=inn.id)
    assert len({inn[name].position for name in "abc"}) == 3
    assert {inn[name].level for name in "abc"} == {0}


def test_the_gm_is_told_at_once_of_all_that_an_edit_disturbed(inn):
    inn.do("add-object", points="10.5,5.5", level=3)
    inn.add("a", "blue", 10, 7, level=3)
    notice = in_english(inn.do("draw-building", points=WEST_HALF, level=3).notice)
    assert notice.startswith("Left with no floor, and moved to the nearest: ")
    assert notice.endswith(". The floor under a is gone: it is moved to level “Upper floor 1”")
    for col in range(5, 10):
        inn.add(f"rat{col}", "red", col, 5, level=-1)
    notice = in_english(inn.do("edit-things", things=inn.id, cellars=0).notice)
    assert (notice.count("is gone"), notice.endswith("The log has the rest")) == (3, True)


def test_units_go_along_with_their_house(inn):
    inn.add("a", "blue", 5, 5, level=2).add("b", "blue", 2, 2)
    inn.do("shift-things", things=inn.id, dx=10, dy=0)
    assert (inn["a"].position, inn["b"].position) == ((15, 5, 2), (2, 2, 0))
    inn.add("ogre", "red", 14, 8, level=3, size=2).do("rotate-things", things=inn.id, degrees=180)
    assert (inn["a"].position, inn["ogre"].position) == ((20, 8, 2), (20, 4, 3))


def test_a_ladder_and_a_unit_keep_to_the_roof_as_the_house_grows_and_shrinks():
    inn = House(1, 0)
    inn.do("add-ladder", points="3.5,5.5")
    inn.add("a", "blue", 4, 5, level=1).start()
    for storeys in (3, 1):
        inn.do("edit-things", things=inn.id, storeys=storeys)
        assert (inn.only(Ladder).points, inn["a"].position) == (((3.5, 5.5),), (4, 5, 1))
        assert Position(3, 5) in inn.state.field.touching(inn["a"].position, set())


@pytest.mark.parametrize("grid", [{"grid_kind": "hex"}, {"cell_m": 2}, {"cell_m": 3}])
def test_stairs_and_units_stay_on_their_floors_when_the_grid_changes(inn, grid):
    inn.do("add-stairs", points="11.5,9.5")
    inn.add("a", "blue", 11, 9, level=2).do("resize-map", **grid)
    assert all(map(inn.state.field.steps.can_stand, inn.only(Stairs).ends(inn.state.battle.grid)))
    assert inn["a"].level == 2


def test_stairs_need_room_at_both_ends_but_may_be_blocked_later(inn):
    inn.do("add-stairs", points="5.5,5.5")
    for points in ("5.5,5.5", "7.5,5.5"):
        inn.do("add-object", points=points, level=2, blocks="yes")
    assert "nobody can stand there on level “Upper floor 1”" in str(inn.refusal("add-stairs", points="7.5,5.5"))
    assert "a wall is in their way" in str(inn.refusal("add-stairs", points="2.5,7.5 4.5,7.5", to_level=2))
    inn.do("edit-things", things=inn.id, storeys=4)
    inn.do("shift-things", things=inn.id, dx=1, dy=0)
    assert inn.only(Stairs).points == ((6.5, 5.5),)


def test_stairs_move_onto_a_floor_that_shrinks_away_from_them(inn):
    inn.do("add-stairs", points="10.5,5.5")
    outcome = inn.do("draw-building", points=WEST_HALF, level=2)
    assert inn.only(Stairs).points == ((7.5, 5.5),)
    assert in_english(outcome.notice) == "Left with no floor, and moved to the nearest: Stairs"


def test_a_ladder_goes_with_the_roof_of_the_top_floor(inn):
    inn.do("add-ladder", points="3.5,5.5")
    outcome = inn.do("edit-things", things=inn.floor(3).id, roofed="no")
    assert in_english(outcome.notice) == "A ladder no longer reaches a roof, and is deleted"
    assert inn.refusal("add-ladder", points="3.5,5.5").code == "no-roof"
