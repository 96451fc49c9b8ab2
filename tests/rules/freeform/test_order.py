import pytest

from tests.rules.scenes import BLUE, RED, Scene


def three():
    scene = Scene()
    for col, (name, initiative) in enumerate([("slow", 5), ("fast", 20), ("middle", 10)]):
        scene.add(name, "blue", col, 0, initiative=initiative)
    return scene.start()


def rest_of_round(scene):
    this_round, names = scene.state.turn.round, []
    while scene.state.turn.round == this_round:
        names += scene.acting
        scene.do("end-turn", unit=scene.acting[0])
    return names


def test_units_act_by_initiative_and_rounds_are_counted():
    scene = three()
    assert rest_of_round(scene) == rest_of_round(scene) == ["fast", "middle", "slow"]
    assert scene.state.turn.round == 3


def test_the_queue_shows_who_has_acted_who_acts_and_who_waits():
    scene = three()
    scene.do("end-turn", unit="fast")
    assert [place.status for place in scene.view("blue").queue] == ["acted", "acting", "waiting"]


@pytest.mark.parametrize(("gone", "rest"), [("fast", ["middle", "slow"]), ("middle", ["slow"]), ("slow", ["middle"])])
def test_removing_a_unit_skips_and_repeats_nobody(gone, rest):
    scene = three()
    scene.do("end-turn", unit="fast")
    scene.do("remove-unit", unit=gone)
    assert rest_of_round(scene) == rest


@pytest.mark.parametrize(
    ("initiative", "rest"),
    [(30, ["middle", "new", "slow"]), (10, ["middle", "new", "slow"]), (1, ["middle", "slow", "new"])],
)
def test_adding_a_unit_skips_and_repeats_nobody(initiative, rest):
    scene = three()
    scene.do("end-turn", unit="fast")
    assert rest_of_round(scene.add("new", "red", 9, 9, initiative=initiative)) == rest


def test_play_waits_when_the_only_unit_is_removed_and_goes_on_with_the_next():
    scene = Scene().add("only", "blue", 0, 0).start()
    scene.do("remove-unit", unit="only")
    assert scene.acting == []
    assert (scene.add("next", "red", 0, 0).acting, scene.state.turn.round) == (["next"], 1)


def test_hiding_and_revealing_a_unit_gives_it_no_second_turn():
    scene = three()
    scene.do("end-turn", unit="fast")
    for hidden in ("yes", "no"):
        scene.do("edit-unit", unit="fast", hidden=hidden)
    assert rest_of_round(scene) == ["middle", "slow"]


def test_the_gm_reorders_without_taking_the_turn_from_the_actor():
    scene = three()
    scene.do("reorder", unit="slow", by=-2)
    assert (rest_of_round(scene), rest_of_round(scene)) == (["fast", "slow", "middle"], ["slow", "fast", "middle"])


def test_players_roll_initiative_once_and_only_for_their_own():
    scene = Scene().add("a", "blue", 0, 0, initiative_bonus=2).add("x", "red", 1, 0)
    scene.do("house-rules", die_count=2, die_sides=6)
    scene.do("roll-initiative", BLUE, dice=[3, 4])
    assert scene.refusal("roll-initiative", BLUE, unit="a").code == "has-initiative"
    scene.do("roll-initiative", RED, dice=[6, 6])
    assert [(place.label, place.note) for place in scene.view("blue").queue] == [("x", ""), ("a", 9)]
    own, enemy = (event.rolls[0] for event in scene.events if event.rolls and "blue" in event.audience)
    assert (own.detail.values, enemy.detail, enemy.throw.faces) == ({"total": 9}, "", (6, 6))


def test_hit_points_and_conditions():
    scene = three()
    scene.do("adjust-hp", BLUE, unit="slow", by=-12)
    scene.do("edit-sheet", BLUE, unit="slow", conditions="  prone,\n on fire ")
    sheet = scene.view("blue").units[scene["slow"].id].sheet
    assert (sheet.numbers.hp, sheet.numbers.conditions, sheet.is_down) == (-2, "prone, on fire", True)


def test_a_finished_battle_takes_no_moves_until_the_gm_resumes_it():
    scene = three()
    scene.do("finish")
    assert scene.refusal("move", BLUE, unit="fast", col=5, row=5).code == "not-in-play"
    assert (scene.start().acting, scene.state.turn.round) == (["fast"], 1)
