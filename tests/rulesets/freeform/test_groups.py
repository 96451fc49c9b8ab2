"""Groups, delays, and the downed."""

import pytest

from skirmish.rules.records.questions import Question
from skirmish.rulesets.freeform.sheet import sheet_of
from tests.support.scenes import BLUE, RED, Scene
from tests.support.sketches import sketch


def goblins(**settings):
    scene = Scene(**settings).add("Knight", "blue", 1, 1, initiative=10).add("Elf", "blue", 1, 2, initiative=5)
    for number in (1, 2, 3):
        scene.add(f"G{number}", "red", 5, number)
    scene.do("group", units=" ".join(scene[f"G{number}"].id for number in (1, 2, 3)))
    return scene


def order(scene):
    return [place.label for place in scene.view("gm").queue]


def test_a_group_rolls_once_and_takes_one_place():
    scene = goblins(real_dice=True)
    scene.do("roll-initiative")
    scene.answer("7")
    assert order(scene) == ["Knight", "G1", "G2", "G3", "Elf"]
    assert not scene.state.all(Question)
    scene.do("edit-sheet", unit="G2", initiative=20)
    assert (order(scene)[:3], sheet_of(scene["G3"]).initiative) == (["G1", "G2", "G3"], 20)
    scene.do("reorder", unit="G3", by=1)
    assert order(scene) == ["Knight", "G1", "G2", "G3", "Elf"]


def test_its_units_act_in_any_order_and_end_singly_or_together():
    scene = goblins()
    scene.do("edit-sheet", unit="G1", initiative=20)
    scene.start().do("move", RED, unit="G3", col=6, row=3)
    scene.do("end-turn", RED, unit="G2")
    assert scene.acting == ["G1", "G3"]
    scene.do("end-group-turn", RED, unit="G1")
    assert scene.acting == ["Knight"]


def test_a_hidden_member_joins_its_group_when_it_is_revealed():
    scene = goblins()
    scene.do("edit-unit", unit="G1", hidden=1)
    scene.do("edit-sheet", unit="G1", initiative=7)
    scene.start().do("edit-unit", unit="G1", hidden=0)
    assert order(scene) == ["Knight", "G2", "G3", "G1", "Elf"]


def test_leaving_a_group_during_its_turn_leaves_one_with_the_turn():
    scene = goblins()
    scene.do("edit-sheet", unit="G1", initiative=20)
    scene.start().do("ungroup", units="G2")
    assert scene.acting == ["G1", "G3"]
    assert scene.refusal("group", units=f"{scene['G2'].id} {scene['Elf'].id}").code == "no-group"


@pytest.mark.parametrize(("after", "turns"), [("Elf", ["Elf", "Knight", "G1"]), ("", ["Elf", "G1", "Knight"])])
def test_a_player_delays_until_after_another_or_the_last(after, turns):
    scene, seen = goblins().start(), []
    scene.do("delay", BLUE, unit="Knight", after=after)
    for _turn in turns:
        seen.append(scene.acting[0])
        scene.do("end-group-turn", unit=scene.acting[0])
    assert (seen, scene.state.turn.round) == (turns, 2)


def test_one_cannot_wait_for_a_unit_that_has_acted():
    scene = goblins().start()
    scene.do("end-turn", unit="Knight")
    assert scene.refusal("delay", BLUE, unit="Elf", after="Knight").field == "after"


@pytest.mark.parametrize(("skip_downed", "turns"), [(False, "a b n o a"), (True, "a b o a b")])
def test_a_downed_enemy_loses_its_turn_by_the_setting_and_a_downed_hero_never(skip_downed, turns):
    scene, seen = sketch("a b n o", skip_downed=skip_downed), []
    scene.do("damage", units=f"{scene['b'].id} {scene['n'].id}", amount=10)
    for _turn in turns.split():
        seen += scene.acting
        scene.do("end-turn", unit=scene.acting[0])
    assert seen == turns.split()


def test_with_only_downed_enemies_left_no_rounds_pass():
    scene = sketch("n o", skip_downed=True)
    scene.do("damage", units=f"{scene['n'].id} {scene['o'].id}", amount=10)
    assert (scene.acting, scene.state.turn.round) == ([], 1)
    scene.do("damage", units="o", amount="+1")
    assert scene.acting == ["o"]


def test_the_downed_block_a_corridor_unless_the_setting_is_on():
    scene = sketch("a n .")
    scene.do("damage", units="n", amount=10)
    assert scene.refusal("move", unit="a", col=2, row=0)
    scene.do("configure", skip_downed="yes")
    scene.do("move", unit="a", col=2, row=0)
