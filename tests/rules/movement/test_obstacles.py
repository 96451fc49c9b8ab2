"""What stops a unit, and what its player is told."""

from itertools import product

import pytest

from skirmish.geometry.grid import ROOF, Position
from skirmish.geometry.shapes import rectangle
from skirmish.rules.records.plan import Building, Ladder, Opening, Prop, Terrain, Wall
from tests.rules.movement.test_movement import cost, why_not
from tests.support.scenes import BLUE, Scene
from tests.support.sketches import house, sketch

on_both_grids = pytest.mark.parametrize("grid_kind", ["square", "hex"])


def ground(kind, *box):
    return Terrain(id=kind, kind=kind, points=rectangle(*box))


@on_both_grids
@pytest.mark.parametrize(("tool", "x"), list(product(["add-door", "add-window"], [20, 20.3, 20.5])))
def test_crates_before_a_door_or_window_barricade_it(grid_kind, tool, x):
    scene = Scene(house("inn", 18, 4, 24, 9, 4), grid_kind=grid_kind)
    scene.do(tool, points=f"{x},9")
    grid = scene.state.field.grid
    for cell in [*grid.neighbours(step := grid.cell_at((x, 9.1))), step]:
        if grid.centre(cell)[1] > 9:
            scene.do("add-object", points="{},{}".format(*grid.centre(cell)), blocks="yes")
    scene.add("a", "blue", 20, 13).start()
    assert str(why_not(scene, 20, 6)) == "There is no way through: an object blocks it."


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a|# .", "walls"),
        ("aL# .", "locked"),
        ("a # # # # # # .", "impassable"),
        ("aL. x .", "locked"),
        ("a .|.", "walls"),
    ],
)
def test_of_several_things_in_the_way_one_that_matters_is_named(row, cause):
    assert cause in str(why_not(sketch(row), len(row) // 2, 0))


def test_a_way_round_or_through_waypoints_that_is_far_too_long_is_called_that():
    scene = Scene(Wall(id="w", points=((5, 0), (5, 58))), rows=60).add("a", "blue", 4, 0).start()
    assert why_not(scene, 5, 0).code == why_not(scene, 3, 0, via="0,50").code == "too-far"


def test_a_cell_with_no_footing_says_why():
    crate, wall = Prop(id="crate", points=((2.5, 0.5),), blocks=True), Wall(id="w", points=((3.5, 0), (3.5, 1)))
    scene = sketch("a # . . .", crate, wall)
    for col, cause in enumerate(["impassable", "object", "wall"], 1):
        assert cause in str(why_not(scene, col, 0))


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (house("other", 5, 0, 8, 3, 4), "gap"),
        (house("other", 4, 0, 8, 3, 9), "height"),
        (Wall(id="other", points=((3, 0), (3, 3)), height_m=9), "walls"),
    ],
)
def test_a_refusal_on_the_roofs_names_its_cause(other, cause):
    scene = Scene(house("inn", 0, 0, 4, 3, 4), other).add("a", "blue", 1, 1, level=1).start()
    assert cause in str(why_not(scene, 3 if cause == "walls" else 6, 1))


def test_roofs_that_touch_at_one_end_are_crossed_only_there():
    wedge = Building(id="wedge", points=((4, 0), (8, 0), (8, 10), (4.45, 10)))
    scene = Scene(house("inn", 0, 0, 4, 10, 4), wedge).add("a", "blue", 3, 9, level=1).start()
    assert cost(scene, 4, 9).expected > 2


class TestPaintedGround:
    @on_both_grids
    @pytest.mark.parametrize(
        ("things", "metres"),
        [
            ([ground("water", 1.2, 0, 7.2, 9)], 13),
            ([ground("water", 1.2, 0, 7.2, 9), ground("road", 0, 0, 9, 2)], 7),
            ([ground("rough", 1.2, 0, 7.2, 9), ground("road", 0, 0, 9, 2)], 7),
            ([ground("woods", 1.2, 0, 7.2, 9), ground("road", 0, 0, 9, 2)], 13),
            ([ground("water", 0, 0, 30, 9), house("mill", 0, 0, 9, 2, 4)], 7),
            ([ground("impassable", 0, 0, 30, 9), house("cave", 0, 0, 9, 2, 4)], 7),
            ([ground("rough", 1.2, 0, 7.2, 2.5), house("ruin", 0, 0, 9, 2, 4)], 13),
        ],
    )
    def test_what_is_painted_on_top_counts(self, grid_kind, things, metres):
        assert cost(Scene(*things, grid_kind=grid_kind).add("a", "blue", 0, 0).start(), 7, 0) == metres

    @pytest.mark.parametrize(("kind", "seen"), [("woods", ["a", "x"]), ("smoke", ["a"])])
    def test_woods_stop_at_a_house_and_smoke_does_not(self, kind, seen):
        scene = Scene(ground(kind, 0, 0, 30, 20), house("lodge", 0, 0, 12, 2, 4))
        assert scene.add("a", "blue", 0, 0).add("x", "red", 10, 0).seen_by("blue") == seen


class TestLadders:
    def yard(self, *things, **settings):
        scene = Scene(house("inn", 2, 0, 8, 4, 4), *things, move_limit_m=20, **settings)
        scene.do("add-ladder", points="5.5,4.5")
        self.foot = scene.state.field.grid.cell_at(scene.only(Ladder).points[0])
        return scene.add("a", "blue", *self.foot[:2]).start()

    def tops(self, scene):
        field = scene.state.field
        return [each.to for each in field.steps.leaving(field.grid.cell_at(scene.only(Ladder).points[0])) if each.to[2]]

    @on_both_grids
    def test_nobody_climbs_through_a_high_wall(self, grid_kind):
        scene = self.yard(grid_kind=grid_kind)
        scene.do("draw-wall", points="0,4.2 12,4.2", height_m=8)
        assert "walls" in str(why_not(scene, 5, 2, level=1))

    @pytest.mark.parametrize(("height_m", "metres"), [(3, 5), (5, 7)])
    def test_a_lower_wall_is_no_hindrance_and_a_parapet_is_vaulted(self, height_m, metres):
        scene = self.yard(Wall(id="w", points=((0, 4), (12, 4)), height_m=height_m))
        assert cost(scene, 5, 3, level=1) == metres

    def test_nobody_climbs_through_a_roof_built_over_the_ladder(self):
        scene = self.yard()
        scene.do("draw-building", points="4,4 7,4 7,7 4,7", roof_height_m=2.5)
        assert why_not(scene, 5, 3, level=1).code == "no-way"

    @pytest.mark.parametrize("col", [5, 6])
    def test_on_hexes_it_leads_to_both_cells_ahead(self, col):
        scene = Scene(house("inn", 2, 0, 9, 4.5, 6), grid_kind="hex")
        scene.do("add-ladder", points="6,4.9")
        assert cost(scene.add("a", "blue", 5, 5).start(), col, 4, level=1) == 7

    def test_its_ends_touch_both_ways_on_a_roof_low_enough_to_drop_from(self):
        scene = self.yard()
        scene.do("edit-things", things="inn", roof_height_m=3)
        assert self.foot in scene.state.field.touching(Position(5, 3, ROOF), set())

    @on_both_grids
    @pytest.mark.parametrize("points", ["2,0 8,0 8,2 2,2", "2,0 8,0 8,1 5,2 2,1", "2,0 4,0 2,2", "2,0 8,0 8,9 2,9"])
    def test_it_follows_its_wall(self, grid_kind, points):
        scene = self.yard(grid_kind=grid_kind)
        scene.do("reshape-thing", thing="inn", points=points)
        assert self.tops(scene)

    def test_it_still_reaches_on_a_finer_grid(self):
        scene = self.yard(cell_m=3)
        scene.do("resize-map", cell_m=0.5, cols=60, rows=60)
        assert self.tops(scene)

    def test_it_goes_with_the_roof_and_the_gm_is_told(self):
        scene = self.yard()
        outcome = scene.do("edit-things", things="inn", roofed="no")
        assert not scene.state.all(Ladder)
        assert outcome.notice.text == scene.log()[-1] == "A ladder no longer reaches a roof, and is deleted"


class TestSecretDoors:
    def corridor(self, grid_kind="square"):
        things = house("cell", 10, 2, 16, 8, 4), Opening(id="door", host="cell", edge=1, state="secret")
        return Scene(*things, grid_kind=grid_kind, move_limit_m=20).add("a", "blue", 12, 9).start()

    def knowledge(self, scene):
        view = scene.view("blue")
        shading = {post: list(ground) for post, ground in view.visibility_polygons.items()}
        return (
            view.plan,
            shading,
            scene.choices(BLUE).reach(scene["a"].id),
            str(why_not(scene, 14, 5)),
            scene.log("blue"),
        )

    @on_both_grids
    @pytest.mark.parametrize("change", [{"state": "open"}, {"state": "locked"}, {"kind": "window"}])
    def test_one_opened_out_of_sight_is_a_wall_until_it_is_seen(self, grid_kind, change):
        scene = self.corridor(grid_kind)
        before = self.knowledge(scene)
        scene.do("edit-things", things="door", **change)
        assert self.knowledge(scene) == before
        assert not scene.view("spectators").plan.openings

        unaware = scene.view("blue")
        assert not unaware.plan.openings
        scene.do("move", BLUE, unit="a", col=18, row=6)
        assert [each.id for each in unaware.after(scene.state).plan.openings] == ["door"]
