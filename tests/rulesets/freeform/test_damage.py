import pytest

from skirmish.rules.records.questions import Question
from skirmish.rulesets.freeform.sheet import sheet_of
from tests.support.scenes import BLUE, RED, Scene


def facing(**settings):
    scene = Scene(**settings).add("Knight", "blue", 1, 1, initiative=9)
    return scene.add("Ogre", "red", 2, 1, max_hp=59).add("Imp", "red", 3, 3).start()


def hp(scene, name="Ogre"):
    return sheet_of(scene[name]).hp


@pytest.mark.parametrize(
    ("typed", "left"),
    [("-28", 22), ("28", 22), ("− 28", 22), ("+5", 55), ("+50", 59), ("-2d6", 43), ("-2d6+3", 40), ("2k6", 43),
     ("+2d6", 57), ("-2d6-20", 50), ("0", 50)],
)  # fmt: skip
def test_the_box_wounds_unless_it_starts_with_a_plus(typed, left):
    scene = facing()
    scene.do("edit-sheet", unit="Ogre", hp=50)
    scene.do("damage", units="Ogre", amount=typed, dice=[3, 4])
    assert hp(scene) == left


@pytest.mark.parametrize("typed", ["", "-", "lots", "--8", "-8.5", "+-2d6", "-2d6 fire", "999999", "-999d6", "²"])
def test_nonsense_is_refused_on_the_box(typed):
    assert facing().refusal("damage", units="Ogre", amount=typed).field == "amount"


def test_several_units_share_one_roll_whose_size_only_their_readers_learn():
    scene = facing(sheets_open=False)
    scene.do("damage", units=f"{scene['Ogre'].id} {scene['Imp'].id}", amount="-2d6", dice=[3, 4])
    assert (hp(scene), hp(scene, "Imp")) == (52, 3)
    assert "Damage to Ogre, Imp: 7" in scene.log("red")
    assert scene.log("blue")[-2:] == ["Ogre is wounded", "Imp is wounded"]
    assert not any("7" in line for line in scene.log("blue"))


def test_a_player_wounds_only_their_own_and_may_roll_real_dice():
    scene = facing(real_dice=True)
    assert scene.refusal("damage", BLUE, units=f"{scene['Knight'].id} {scene['Imp'].id}", amount=1).code == "not-yours"
    scene.do("damage", RED, units="Ogre", amount="-2d6")
    scene.answer("6 5", RED)
    assert hp(scene) == 48
    assert not scene.state.all(Question)


@pytest.mark.parametrize(("verb", "fields"), [("damage", {"amount": -8}), ("adjust-hp", {"by": -8})])
def test_temporary_hit_points_go_first(verb, fields):
    scene = facing()
    scene.do("edit-sheet", unit="Ogre", temp_hp=5)
    scene.do(verb, unit="Ogre", units="Ogre", **fields)
    assert (hp(scene), sheet_of(scene["Ogre"]).temp_hp) == (56, 0)


@pytest.mark.parametrize(
    ("fields", "left"),
    [({"hit_points": "-28"}, 31), ({"hit_points": "12"}, 12), ({"hit_points": "=-3"}, -3), ({"hp": -28}, -28)],
)
def test_a_sign_in_the_sheets_form_is_a_change_but_a_script_still_sets(fields, left):
    scene = facing()
    scene.do("edit-sheet", unit="Ogre", **fields)
    assert hp(scene) == left


def test_the_sheets_form_sent_as_it_stands_changes_nothing_below_zero():
    scene = facing()
    scene.do("damage", units="Ogre", amount=62)
    (form,) = (each for each in scene.choices(RED).unit_actions(scene["Ogre"].id) if each.verb == "edit-sheet")
    outcome = scene.do("edit-sheet", RED, **dict(form.fixed), **{each.name: each.value for each in form.fields})
    assert (hp(scene), outcome.events) == (-3, ())
