import pytest

from skirmish.rules import limits
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.execution import preview, read_command
from skirmish.rules.records.areas import Area
from skirmish.rules.records.plan import Floor
from skirmish.rules.words import in_english
from skirmish.rulesets.freeform.sheet import sheet_of
from tests.rulesets.monastyr.muster import HIT, PASS, Skirmish
from tests.support.scenes import BLUE, Scene
from tests.support.sketches import house, sketch


def caught(scene, actor=THE_GM, **fields):
    form = {"command": "add-area", **{name: str(value) for name, value in fields.items()}}
    return [in_english(line) for line in preview(scene.state, actor, read_command(scene.state, actor, form)).lines]


def facing(**settings):
    return Scene(**settings).add("a", "blue", 1, 5).add("n", "red", 15, 5).start()


def pass_round(scene):
    for _unit in scene.state.fielded:
        scene.do("end-turn", unit=scene.acting[0])


@pytest.mark.parametrize(
    ("shape", "points", "size_m", "names"),
    [
        ("circle", "5.5,5.5", 2, ["east", "middle", "near"]),
        ("square", "5.5,5.5", 5, ["corner", "east", "middle", "near"]),
        ("line", "5.5,5.5 9,5.5", 4, ["east", "far"]),
        ("cone", "5.5,5.5 9,5.5", 4, ["aside", "east", "far"]),
    ],
)
def test_each_shape_catches_those_under_it(shape, points, size_m, names):
    scene = Scene()
    cells = {"middle": (5, 5), "near": (5, 4), "east": (7, 5), "far": (9, 5), "aside": (8, 6), "corner": (3, 3)}
    for name, cell in cells.items():
        scene.add(name, "red", *cell)
    assert caught(scene, shape=shape, points=points, size_m=size_m) == names


@pytest.mark.parametrize(("between", "names"), [("|", ["a"]), ("D", ["a"]), ("O", ["a", "n"]), (":", ["a", "n"])])
def test_it_stops_at_walls_and_shut_doors(between, names):
    assert caught(sketch(f"a .{between}. n"), points="1.5,0.5", size_m=3) == names


def test_it_stops_at_floors():
    inn = house("inn", 0, 0, 6, 6, 3)
    scene = Scene(inn, Floor(id="up", building="inn", level=2, points=inn.points))
    scene.add("below", "red", 2, 2).add("above", "red", 2, 2, level=2)
    assert [caught(scene, points="2.5,2.5", size_m=5, level=level) for level in (0, 2)] == [["below"], ["above"]]


def test_the_gm_is_told_of_a_hidden_unit_and_the_player_who_aimed_is_not():
    scene = facing().add("lurker", "red", 14, 5, hidden=1)
    assert caught(scene, BLUE, points="15,5", size_m=3) == ["n"]
    scene.do("add-area", BLUE, points="15,5", size_m=3)
    assert (scene.log("blue")[-1], scene.log()[-1]) == ("An area catches: n", "An area catches: lurker, n")


def test_gurps_tells_how_far_off_each_is():
    scene = Scene(ruleset="gurps").add("n", "red", 4, 0)
    assert caught(scene, points="0.457,0.528", size_m="5 yd") == ["n (3.7 m away)"]


@pytest.mark.parametrize(("kind", "size_m", "seen"), [("smoke", 2, True), ("smoke", 4, False), ("darkness", 1, False)])
def test_smoke_and_darkness_hide_until_their_rounds_are_up(kind, size_m, seen):
    scene = facing()
    geometry = scene.state.geometry
    scene.do("add-area", points="8.5,5.5", size_m=size_m, kind=kind, rounds=2)
    for _round in range(2):
        assert ("n" in scene.seen_by("blue")) == seen
        pass_round(scene)
    assert (scene.seen_by("blue"), scene.state.all(Area), scene.state.geometry) == (["a", "n"], {}, geometry)


def test_rough_ground_costs_double_until_it_is_removed():
    scene = sketch("a . . . .")
    scene.do("add-area", shape="square", points="2.5,0.5", size_m=1, kind="rough")
    scene.do("move", unit="a", col=4, row=0)
    scene.do("remove-areas", areas=scene.only(Area).id)
    scene.do("move", unit="a", col=0, row=0)
    assert scene["a"].spent_m == 5 + 4


def test_fire_gives_light_and_tells_who_walks_through_it():
    scene = facing(light="dark")
    scene.do("add-area", points="13.5,5.5", size_m=1, kind="fire")
    assert scene.seen_by("blue") == ["a", "n"]
    scene.do("move", unit="a", col=13, row=5)
    assert "a is in the fire" in scene.log("blue")


def test_a_side_learns_of_an_effect_by_seeing_it():
    scene = sketch("a .D. . . .")
    scene.do("add-area", shape="square", points="4.5,0.5", size_m=1, kind="fire")
    assert not scene.view("blue").areas
    scene.do("move", BLUE, unit="a", col=2, row=0)
    assert [area.kind for area in scene.view("blue").areas] == ["fire"]
    assert scene.refusal("take-back", BLUE, unit="a").code == "learned"


def test_effects_follow_the_map_when_it_shrinks():
    scene = facing()
    for points in ("3.5,3.5", "25.5,3.5"):
        scene.do("add-area", points=points, size_m=1, kind="fire")
    scene.do("resize-map", cols=20, rows=20, cell_m=1, grid_kind="square")
    assert len(scene.only(Area).cells) == 5


@pytest.mark.parametrize(
    ("fields", "box"),
    [
        ({"size_m": "huge"}, "size_m"),
        ({"size_m": 200, "points": "50,50"}, "size_m"),
        ({"points": ""}, "points"),
        ({"shape": "cone"}, "points"),
        ({"rounds": -1}, "rounds"),
    ],
)
def test_nonsense_is_refused_on_its_box(fields, box):
    assert facing(cols=100, rows=100).refusal("add-area", **{"points": "5,5", "size_m": 2, **fields}).field == box


def test_only_the_gm_leaves_effects_and_only_so_many():
    scene = facing(fog=False)
    assert scene.refusal("add-area", BLUE, points="5,5", size_m=1, rounds=1).code == "gm-only"
    scene.state = scene.state.having(
        *(Area(id=str(each), kind="rough", cells=(scene["a"].position,)) for each in range(limits.AREAS))
    )
    assert scene.refusal("add-area", points="5,5", size_m=1, rounds=1).code == "too-many"


@pytest.mark.parametrize(("after_save", "left"), [("half", [7, 7, 3]), ("none", [10, 10, 3])])
def test_a_fireball_spares_those_ticked_and_those_who_roll_well(after_save, left):
    scene = facing().add("o", "red", 15, 6).add("p", "red", 16, 5)
    fields = {"damage": "2d6", "saved": "n", "needs": 12, "after_save": after_save}
    scene.do("area-damage", points="15.5,5.5", size_m=2, dice=[3, 4, 12, 11], **fields)
    assert [sheet_of(scene[name]).hp for name in "nop"] == left


def test_a_volley_leaves_smoke_only_by_the_house_rule():
    for rule, clouds in (("no", 0), ("yes", 1)):
        scene = Skirmish(house={"powder_smoke": rule}).squad("a", "blue", 1, 5, firearm="musket")
        scene.squad("n", "red", 15, 5).start().do("shoot", unit="a", target="n", dice=[HIT, *PASS])
        assert len(scene.state.all(Area)) == clouds


def test_a_grenade_wounds_everyone_round_its_target():
    scene = Skirmish(house={"skip_endurance": "yes"}).squad("a", "blue", 1, 5).squad("b", "blue", 9, 6)
    scene.squad("n", "red", 10, 5).squad("o", "red", 15, 5).start()
    assert scene.refusal("throw-grenade", unit="a", target="n").code == "no-grenades"
    scene.do("house-rules", grenades="yes")
    scene.do("throw-grenade", unit="a", target="n", dice=PASS)
    assert [scene.sheet(name).out for name in "abno"] == [0, 2, 2, 0]
