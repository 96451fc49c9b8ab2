import pytest

from skirmish.rules.engine.execution import preview, read_command
from skirmish.rules.records.questions import Question
from skirmish.rules.words import in_english
from skirmish.rulesets.freeform.commands.saved_attacks import MAX_ATTACKS, MAX_WAITING
from skirmish.rulesets.freeform.sheet import SavedAttack, sheet_of
from tests.support.scenes import BLUE, RED, Scene


def armed(defence=15, **settings):
    scene = Scene(**settings).add("Knight", "blue", 1, 1, initiative=9)
    scene.add("Ogre", "red", 2, 1, max_hp=59, defence=defence).start()
    scene.do("save-attack", BLUE, unit="Knight", attack="Sword", to_hit="+5", damage="1d8+3")
    return scene


def swing(scene, *dice, **fields):
    return scene.do("use-attack", BLUE, unit="Knight", target="Ogre", attack="Sword", dice=dice, **fields)


def odds(scene, advantage):
    form = {"command": "use-attack", "unit": scene["Knight"].id, "target": scene["Ogre"].id, "attack": "Sword"}
    command = read_command(scene.state, BLUE, form | {"advantage": advantage})
    return [in_english(line) for line in preview(scene.state, BLUE, command).lines]


@pytest.mark.parametrize(("answer", "left"), [("all", 52), ("half", 56), ("double", 45), ("none", 59)])
def test_a_hit_offers_its_damage_to_whoever_runs_the_target(answer, left):
    scene = armed()
    swing(scene, 10, 4)
    assert sheet_of(scene["Ogre"]).hp == 59
    assert not scene.choices(BLUE).questions
    scene.answer(answer, RED)
    assert sheet_of(scene["Ogre"]).hp == left
    assert scene.log().count("Knight hits Ogre (Sword): 15, needing 15") == 1


def test_a_miss_offers_nothing_and_with_no_defence_the_table_judges():
    scene = armed()
    swing(scene, 9)
    assert not scene.state.all(Question)
    scene = armed(defence="")
    swing(scene, 1, 4)
    assert "Knight attacks Ogre (Sword): 6" in scene.log("red")
    assert scene.only(Question)


@pytest.mark.parametrize(("advantage", "line"), [("advantage", "hits Ogre (Sword): 23"), ("disadvantage", ": 8,")])
def test_advantage_keeps_the_better_of_two_rolls(advantage, line):
    event = swing(armed(), 3, 18, advantage=advantage).events[0]
    assert line in in_english(event.phrase)
    assert [bool(roll.outcome) for roll in event.rolls] == [advantage == "advantage", advantage != "advantage"]


@pytest.mark.parametrize(("advantage", "percent"), [("none", 55), ("advantage", 80), ("disadvantage", 30)])
def test_odds_are_given_only_against_an_open_sheet(advantage, percent):
    assert odds(armed(sheets_open=True), advantage) == ["Defence 15", f"Hits {percent}% of the time"]
    assert odds(armed(sheets_open=False), advantage) == []


def test_a_closed_sheet_keeps_its_defence_out_of_the_log():
    scene = armed(sheets_open=False)
    swing(scene, 12, 4)
    assert "Knight hits Ogre (Sword): 17" in scene.log("blue")
    assert "Knight hits Ogre (Sword): 17, needing 15" in scene.log("red")


def test_play_goes_on_while_damage_waits_and_each_blow_counts():
    scene = armed()
    swing(scene, 20, 1)
    swing(scene, 20, 2)
    scene.do("end-turn", BLUE, unit="Knight")
    scene.do("edit-sheet", unit="Ogre", defence=30)
    for question in list(scene.state.all(Question)):
        scene.do("answer", RED, question=question)
    assert sheet_of(scene["Ogre"]).hp == 50


def test_the_offer_goes_with_its_target():
    scene = armed()
    swing(scene, 20, 1)
    scene.do("remove-unit", unit="Ogre")
    assert not scene.state.all(Question)


def test_real_dice_are_asked_for_one_roll_after_another():
    scene = armed(real_dice=True)
    swing(scene, advantage="advantage")
    for faces in ("2", "19", "8"):
        scene.answer(faces, BLUE)
    scene.answer("all", RED)
    assert sheet_of(scene["Ogre"]).hp == 48


def test_attacks_are_replaced_by_name_removed_and_limited():
    scene = armed()
    for _blow in range(MAX_WAITING):
        swing(scene, 20, 1)
    assert scene.refusal("use-attack", unit="Knight", target="Ogre", attack="Sword").code == "limit"
    scene.do("save-attack", BLUE, unit="Knight", attack="sword", to_hit="3d6", damage="4")
    assert sheet_of(scene["Knight"]).attacks == (SavedAttack("sword", "3d6", "4"),)
    scene.do("remove-attack", BLUE, unit="Knight", attack="Sword")
    for number in range(MAX_ATTACKS):
        scene.do("save-attack", BLUE, unit="Knight", attack=f"Blow {number}")
    assert scene.refusal("save-attack", unit="Knight", attack="More").code == "limit"


@pytest.mark.parametrize(("field", "typed"), [("attack", ""), ("to_hit", "well"), ("damage", "-3"), ("damage", "1d0")])
def test_nonsense_in_an_attack_is_refused_on_its_box(field, typed):
    assert armed().refusal("save-attack", **{"unit": "Knight", "attack": "Axe", field: typed}).field == field
