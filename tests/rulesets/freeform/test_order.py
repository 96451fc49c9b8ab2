import pytest

from skirmish.rules.records.questions import Question
from tests.support.scenes import BLUE, RED, Scene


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


def test_the_gm_reorders_without_taking_the_turn_from_one_who_has_begun_it():
    scene = three()
    scene.do("move", unit="fast", col=1, row=1)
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


def test_initiative_rolled_after_the_start_decides_who_begins():
    scene = Scene().add("a", "blue", 0, 0).add("b", "blue", 1, 0).add("c", "red", 2, 0).start()
    scene.do("roll-initiative", dice=[1, 20, 10])
    assert (scene.state.turn.round, rest_of_round(scene)) == (1, ["b", "c", "a"])


@pytest.mark.parametrize(
    ("verb", "fields", "first"),
    [
        ("edit-sheet", {"unit": "slow", "initiative": 30}, "slow"),
        ("edit-sheet", {"unit": "fast", "initiative": 1}, "middle"),
        ("reorder", {"unit": "middle", "by": -1}, "middle"),
        ("add-unit", {"name": "new", "side": "red", "col": 9, "row": 9, "initiative": 30}, "new"),
    ],
)
def test_until_someone_has_acted_in_a_round_the_order_decides(verb, fields, first):
    fresh, second_round, begun = three(), three(), three()
    rest_of_round(second_round)
    begun.do("move", unit="fast", col=1, row=1)
    for scene in (fresh, second_round, begun):
        scene.do(verb, **fields)
    assert (fresh.acting, second_round.acting, begun.acting) == ([first], [first], ["fast"])


def test_the_acting_unit_moved_later_delays_and_keeps_what_movement_it_has_left():
    scene = three()
    scene.do("end-turn", unit="fast")
    scene.do("move", unit="middle", col=2, row=3)
    scene.do("reorder", unit="middle", by=1)
    assert (scene.log("blue")[-1], scene["middle"].spent_m) == ("middle delays the turn", 3)
    assert rest_of_round(scene) == ["slow", "middle"]


def test_a_tie_goes_to_the_higher_bonus_whether_rolled_or_typed():
    scene = Scene().add("a", "blue", 0, 0, initiative_bonus=1).add("b", "blue", 1, 0, initiative_bonus=3)
    scene.do("roll-initiative", dice=[11, 9])
    scene.add("c", "red", 2, 0, initiative=12, initiative_bonus=2).start()
    assert rest_of_round(scene) == ["b", "c", "a"]
    scene.do("edit-sheet", unit="a", initiative_bonus=4)
    assert rest_of_round(scene) == ["a", "b", "c"]


def test_only_the_gm_clears_an_initiative_and_every_change_to_a_sheet_is_logged():
    scene = three()
    assert scene.refusal("edit-sheet", BLUE, unit="slow", initiative="").field == "initiative"
    scene.do("edit-sheet", BLUE, unit="slow", initiative=19, initiative_bonus=5, max_hp=12)
    scene.do("edit-sheet", unit="slow", initiative="")
    assert scene.log("blue")[-4:] == [
        "slow goes from full hit points of 10 to 12",
        "slow goes from an initiative bonus of 0 to 5",
        "slow goes from initiative 5 to 19",
        "Ruling: the GM clears the initiative of slow",
    ]
    assert not any("slow goes" in line for line in scene.log("red"))


@pytest.mark.parametrize(("hp", "by", "after"), [(10, 1, 10), (7, 5, 10), (7, 1, 8), (14, 1, 14), (14, -1, 13)])
def test_healing_stops_at_full_hit_points_and_takes_no_temporary_ones_away(hp, by, after):
    scene = three()
    scene.do("edit-sheet", unit="slow", hp=hp)
    scene.do("adjust-hp", BLUE, unit="slow", by=by)
    assert scene["slow"].sheet["hp"] == after


def test_hit_points_fall_with_their_maximum():
    scene = three()
    scene.do("edit-sheet", unit="slow", hp=10, max_hp=6)
    assert scene["slow"].sheet["hp"] == 6


def test_initiative_dice_are_written_as_in_the_chat_and_may_be_real_ones():
    scene = Scene(real_dice=True).add("a", "blue", 0, 0, initiative_bonus=2)
    scene.do("roll-initiative")
    scene.do("house-rules", initiative_dice="2k20 kh1 + d4")
    scene.answer("4 17")
    assert scene.only(Question).query.die_sides == 4
    scene.answer("3")
    assert scene["a"].sheet["initiative"] == 22
    assert next(event for event in scene.events if event.rolls).rolls[0].dice == [
        (4, "dropped"),
        (17, ""),
        (3, ""),
    ]


@pytest.mark.parametrize(
    "fields", [*({"initiative_dice": text} for text in ("20", "1d20 and luck", "300d6")), {"die_count": 2}]
)
def test_initiative_dice_that_cannot_be_rolled_are_refused_at_their_field(fields):
    assert Scene().refusal("house-rules", **fields).field == "initiative_dice"
