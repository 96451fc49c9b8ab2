import pytest
from django.conf import settings

from skirmish.rules.words import in_english
from skirmish.rulesets.freeform.commands.conditions import MAX_CONDITIONS
from skirmish.rulesets.freeform.conditions import KINDS
from tests.support.scenes import BLUE, RED, Scene


def facing():
    return Scene(sheets_open=False).add("Knight", "blue", 1, 1, initiative=9).add("Orc", "red", 2, 1).start()


def shown(scene, viewpoint, name="Orc"):
    sheet = scene.view(viewpoint).units[scene[name].id].sheet
    return [(in_english(each.name), each.turns) for each in sheet.named_conditions]


def end_turn(scene):
    scene.do("end-turn", unit=scene.acting[0])


def test_a_condition_is_public_and_the_old_text_is_not():
    scene = facing()
    scene.do("edit-sheet", RED, unit="Orc", conditions="plotting")
    scene.do("add-condition", RED, units="Orc", kind="prone")
    assert shown(scene, "blue") == [("Prone", None)]
    assert scene.log("blue")[-1] == "Orc gains a condition: Prone"
    assert "plotting" not in repr(scene.view("blue").units)
    scene.do("remove-condition", RED, units="Orc", kind="prone")
    assert shown(scene, "blue") == []


@pytest.mark.parametrize(("moment", "left"), [("start", [1, 1, None, None]), ("end", [2, 1, 1, None])])
def test_it_counts_down_on_its_units_turns(moment, left):
    scene, seen = facing(), []
    scene.do("add-condition", units="Orc", kind="stunned", turns=2, moment=moment)
    for _turn in left:
        end_turn(scene)
        seen.append(dict(shown(scene, "blue")).get("Stunned"))
    assert seen == left
    assert scene.log("blue").count("Orc loses a condition: Stunned") == 1


@pytest.mark.parametrize("moment", ["start", "end"])
def test_a_turn_under_way_does_not_count(moment):
    scene = facing()
    scene.do("add-condition", BLUE, units="Knight", kind="shielded", turns=1, moment=moment)
    end_turn(scene)
    assert shown(scene, "red", "Knight") == [("Shielded", 1)]


def test_a_turn_that_is_put_off_starts_only_once():
    scene = facing().add("Imp", "red", 5, 5)
    scene.do("add-condition", units="Orc", kind="burning", turns=3, moment="start")
    end_turn(scene)
    scene.do("reorder", unit="Orc", by=1)
    end_turn(scene)
    assert (scene.acting, shown(scene, "gm")) == (["Orc"], [("Burning", 2)])


def test_its_own_player_can_neither_see_nor_disturb_a_secret_one():
    scene = facing()
    told = scene.log("red")
    for number in range(MAX_CONDITIONS - 1):
        scene.do("add-condition", units="Orc", kind="other", name=f"Hex {number}", secret=1)
    scene.do("add-condition", units="Orc", kind="cursed", secret=1)
    assert (shown(scene, "red"), scene.log("red")) == ([], told)
    assert scene.refusal("remove-condition", RED, units="Orc", kind="cursed").code == "unknown-condition"
    scene.do("add-condition", RED, units="Orc", kind="cursed")
    scene.do("remove-condition", RED, units="Orc", kind="cursed")
    assert ("Cursed", None) in shown(scene, "gm")
    assert scene.refusal("add-condition", units="Orc", kind="prone", secret=1).code == "limit"
    assert scene.refusal("add-condition", RED, units="Orc", kind="prone", secret=1).code == "gm-only"


def test_given_again_it_is_replaced_which_is_how_a_secret_is_let_out():
    scene = facing()
    scene.do("add-condition", units="Orc", kind="cursed", secret=1)
    scene.do("add-condition", units="Orc", kind="cursed", turns=3)
    assert shown(scene, "gm") == shown(scene, "blue") == [("Cursed", 3)]


@pytest.mark.parametrize(("field", "typed"), [("turns", "0"), ("turns", "soon"), ("name", ""), ("kind", "odd")])
def test_nonsense_is_refused_on_its_box(field, typed):
    fields = {"units": "Orc", "kind": "other", "name": "Soaked", field: typed}
    assert facing().refusal("add-condition", **fields).field == field


def test_every_kind_has_its_icon():
    assert all((settings.ASSETS_DIR / f"static/vendor/game-icons/{each.icon}.svg").is_file() for each in KINDS.values())


def test_a_turn_that_is_held_only_until_the_roll_counts_no_condition_down():
    scene = Scene().add("A", "blue", 1, 1).add("G", "red", 5, 5)
    scene.do("add-condition", units=scene["A"].id, kind="shielded", turns=1, moment="start")
    scene.start().do("roll-initiative", dice=[1, 20])
    assert (scene.acting, len(scene["A"].sheet["named_conditions"])) == (["G"], 1)
    scene.do("end-turn", unit="G")
    assert not scene["A"].sheet["named_conditions"]
