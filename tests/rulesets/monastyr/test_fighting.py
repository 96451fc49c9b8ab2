"""Command, melee, duels and shooting."""

import pytest

from skirmish.rules.records.plan import Wall
from skirmish.rules.words import in_english
from tests.rulesets.monastyr.muster import FAIL, HIT, MISS, PASS, Skirmish, middle
from tests.support.scenes import BLUE, RED


def face_to_face(blue=None, red=None, **settings):
    return Skirmish(**settings).squad("B", "blue", 5, 5, **blue or {}).squad("R", "red", 6, 5, **red or {})


@pytest.mark.parametrize(("profession", "die", "bonus"), [("officer", 14, 1), ("soldier", 14, 0), ("soldier", 10, 2)])
def test_a_profession_adds_its_points_before_the_command_is_judged(profession, die, bonus):
    fight = face_to_face().hero("H", "blue", 4, 5, joins="B", profession=profession).start()
    fight.do("command", BLUE, unit="H", target="B", dice=middle(die))
    assert fight.order.bonuses.get(fight["B"].id, 0) == bonus


def test_only_the_best_command_counts():
    fight = face_to_face().hero("A", "blue", 4, 5, joins="B").hero("C", "blue", 4, 5, joins="B").start()
    for hero, die in (("A", 6), ("C", 12)):
        fight.do("command", BLUE, unit=hero, target="B", dice=middle(die))
    assert fight.order.bonuses[fight["B"].id] == 3


def test_who_may_command_whom():
    fight = face_to_face(cols=50).squad("Far", "blue", 40, 5).squad("Pack", "blue", 2, 2, kind="wolves")
    fight.hero("H", "blue", 1, 5, profession="priest").start()

    def refused(target):
        return fight.refusal("command", BLUE, unit="H", target=target).code

    assert refused("B") == "not-joined"
    fight.do("edit-hero", unit="H", commands_afar=1)
    assert [refused(each) for each in ("Far", "Pack", "R")] == ["out-of-earshot", "beasts", "enemy"]
    assert fight.actions("H", BLUE)["Command B"].refusal is None


def test_linked_squads_pool_their_successes_and_the_winner_shares_out_the_wounds():
    fight = face_to_face(red={"men": 1}).squad("R2", "red", 5, 9, men=1).squad("B2", "blue", 1, 1).start().end("B")
    fight.do("engage", RED, unit="R", target="B")
    fight.end("B2").do("engage", RED, unit="R2", target="B", dice=[MISS] + [HIT] * 6)
    assert "Melee: B over R, R2, 5–1" in fight.log()
    fight.answer("one-by-one", BLUE)
    fight.answer("1-mortal", BLUE)
    fight.answer("0-light", BLUE, dice=FAIL)
    assert (fight.boxes("R"), fight["R2"].fate) == ((0, 1, 0), "fallen")


def test_a_win_by_one_gives_two_points_and_a_heavy_wound_endured_is_a_stroke():
    fight = face_to_face().start()
    fight.do("engage", BLUE, unit="B", target="R", dice=[HIT, *[MISS] * 9])
    assert list(fight.options) == ["h", "ll"]
    assert fight.refusal("answer", RED, question=fight.questions[0].id).code == "not-yours"
    fight.answer("h", BLUE, dice=PASS)
    assert fight.boxes("R") == (4, 1, 0)


@pytest.mark.parametrize(
    ("kind", "house", "targets"),
    [
        ("infantry", {}, [12] * 3 + [9] * 2),
        ("orcs", {}, [12] * 10),
        ("infantry", {"ignore_wound_penalties": 1}, [12] * 5),
    ],
)
def test_wounded_men_fight_worse_but_orcs_roll_two_dice_and_feel_nothing(kind, house, targets):
    fight = face_to_face({"kind": kind, "wounded": 2, "fencing": 12}, house=house).start()
    fight.do("engage", BLUE, unit="B", target="R", dice=[MISS] * 15)
    assert [roll.target for roll in fight.rolls("melee-tied")[:-1] for _die in roll.dice] == targets


def test_elves_win_a_tie():
    fight = face_to_face(red={"kind": "elves"}).start()
    fight.do("engage", BLUE, unit="B", target="R", dice=[HIT] * 10)
    assert fight.asked == "R has 2 points to spend on wounds to B."


@pytest.mark.parametrize(("col", "dice"), [(10, 5), (11, 10), (21, 10)])
def test_cavalry_charges_after_ten_metres_and_only_in_its_first_melee(col, dice):
    fight = Skirmish().squad("Horse", "blue", 0, 5, kind="cavalry").squad("R", "red", col, 5).start()
    fight.do("engage", BLUE, unit="Horse", target="R", dice=[MISS] * (dice + 5))
    assert len(fight.rolls("melee-tied")[0].dice) == dice
    assert len(fight.finish_round([MISS] * 10).rolls("melee-tied")[0].dice) == 5


def test_an_enemy_beaten_by_a_charge_tests_composure_unasked():
    fight = (
        Skirmish(house={"automatic_wounds": 1}).squad("Horse", "blue", 0, 5, kind="knights").squad("R", "red", 15, 5)
    )
    fight.start().do("engage", BLUE, unit="Horse", target="R", dice=[HIT, *[MISS] * 14, *PASS, *FAIL])
    assert fight["R"].fate == "scattered"


def test_a_charge_that_runs_into_an_ambush_stops_and_keeps_its_turn():
    fight = Skirmish().squad("B", "blue", 1, 5).squad("R", "red", 12, 5).squad("Lurkers", "red", 6, 5, hidden=1).start()
    outcome = fight.do("engage", BLUE, unit="B", target="R")
    assert "someone is in the way" in in_english(outcome.notice)
    assert (fight.acting, fight.order.engagements) == (["B"], ())


def test_a_quick_duel_is_read_as_a_melee_and_its_men_take_none_of_the_squads_wounds():
    fight = face_to_face(red={"men": 3}).hero("H", "blue", 4, 5, joins="B").start()
    fight.do("duel", BLUE, unit="H", target="R", men=2)
    fight.do("engage", BLUE, unit="B", target="R", dice=[HIT] * 5 + [MISS])
    assert fight.boxes("R") == (2, 0, 1)
    assert fight.asked.startswith("H against 2 men of R")
    fight.answer("one", dice=[MISS] * 3 + [HIT] * 2 + FAIL)
    assert fight.sheet("H").wounds == 6
    fight.answer("one", dice=[6, 6, 6, MISS, MISS])
    fight.answer("m", BLUE)
    assert (len(fight.order.duels[0].men), fight.questions[0].query.default) == (1, "done")


def test_the_gm_records_a_rulebook_duel_while_its_prompt_stands():
    fight = Skirmish().hero("H", "blue", 2, 5).squad("R", "red", 6, 5, men=3).start()
    fight.do("duel", BLUE, unit="H", target="R", men=1)
    prompt = fight.end("R").questions
    fight.do("wound", unit="H", wound="scratch")
    assert fight.questions == prompt
    fight.do("wound", unit="R", wound="mortal", duel="H")
    assert (fight.questions, fight.sheet("H").wounds, fight.boxes("R"), fight.order.duels) == ([], 1, (2, 0, 1), ())
    assert fight.acting == ["H"]


def test_a_squad_forces_a_duel_with_up_to_three_men_and_the_hero_cannot_command_until_he_breaks_off():
    fight = face_to_face().hero("H", "blue", 4, 5, joins="B").start().end("H", "B")
    assert fight.refusal("duel", RED, unit="R", target="H", men=4).code == "too-many"
    fight.do("duel", RED, unit="R", target="H", men=3)
    fight.end("R").answer("done")
    assert fight.refusal("command", BLUE, unit="H", target="B").code == "duelling"
    fight.do("break-off", BLUE, unit="H", target="R")
    fight.do("command", BLUE, unit="H", target="B", dice=PASS)
    assert fight.order.bonuses


def test_a_heros_wounds_add_up_until_twelve_puts_him_out():
    fight = Skirmish().hero("H", "blue", 2, 5, endurance=20).start()
    totals = []
    for wound, dice in (("scratch", []), ("light", PASS), ("light", FAIL), ("heavy", PASS), ("heavy", FAIL)):
        fight.do("wound", unit="H", wound=wound, dice=dice)
        totals.append(fight.sheet("H").wounds)
    assert (totals, fight["H"].fate) == ([1, 2, 5, 8, 14], "fallen")


def test_a_squads_shot_is_one_die_on_which_a_one_always_hits():
    wall = Wall(id="wall", points=((15, 0), (15, 20)), height_m=1)
    fight = Skirmish(wall).squad("B", "blue", 1, 5, firearm="musket", shooting=5).squad("R", "red", 15, 5).start()
    fight.do("shoot", BLUE, unit="B", target="R", dice=[HIT, *FAIL])
    (roll,) = fight.rolls("hit")
    assert [(in_english(each.label), each.amount) for each in roll.modifiers] == [
        ("difficulty", -10),
        ("cover", -3),
        ("crowd", 2),
    ]
    assert fight.boxes("R") == (4, 0, 1)


def test_what_stops_a_shot():
    wall = Wall(id="wall", points=((0, 10), (30, 10)))
    fight = Skirmish(wall, cols=50, fog=False).squad("B", "blue", 1, 5, firearm="pistol").squad("R", "red", 9, 5)
    fight.squad("Far", "red", 33, 5).squad("Walled", "red", 1, 15).hero("H", "red", 9, 6, joins="R").start().end(
        "H", "R"
    )
    refusals = [fight.refusal("shoot", BLUE, unit="B", target=each).code for each in ("Far", "Walled", "H")]
    assert refusals == ["out-of-range", "no-sight", "joined"]
    fight.do("move", BLUE, unit="B", col=8, row=5)
    assert fight.refusal("shoot", BLUE, unit="B", target="Far").code == "in-contact"


def test_a_hero_must_reload_and_only_the_gm_changes_his_difficulty():
    fight = Skirmish().hero("A", "blue", 1, 5).hero("Z", "red", 15, 5).start()
    assert fight.refusal("shoot", BLUE, unit="A", target="Z", difficulty=0).code == "gm-only"
    fight.do("shoot", BLUE, unit="A", target="Z", dice=middle(12) + FAIL)
    assert (fight.rolls("hit")[0].target, fight.sheet("Z").wounds) == (10, 3)
    fight.do("shoot", unit="Z", target="A", difficulty=7, dice=FAIL)
    assert fight.rolls("missed")[0].target == 12 - 7 - 3
    assert fight.refusal("shoot", BLUE, unit="A", target="Z").code == "unloaded"
    fight.do("reload", BLUE, unit="A")
    assert (fight.sheet("A").loaded, fight.acting) == (True, ["Z"])


def test_the_gm_can_be_asked_for_the_difficulty_of_a_players_shot():
    fight = Skirmish(house={"ask_shot_difficulty": 1}).hero("A", "blue", 1, 5).hero("Z", "red", 15, 5).start()
    fight.do("shoot", BLUE, unit="A", target="Z")
    assert fight.questions[0].query.default == "2"
    fight.answer("9", dice=FAIL)
    assert fight.rolls("missed")[0].target == 3


def test_a_mass_battle_has_a_shot_for_every_five_men_and_endurance_can_be_skipped():
    fight = Skirmish(house={"mass_battle": 1, "skip_endurance": 1}).squad("B", "blue", 1, 5, men=19, firearm="musket")
    fight.squad("R", "red", 20, 5, men=20).start().do("shoot", BLUE, unit="B", target="R", dice=[HIT, MISS, HIT, MISS])
    assert (fight.boxes("R"), fight.dice.faces) == ((18, 0, 2), [MISS])


def test_anything_else_is_told_in_words_with_an_optional_test():
    fight = Skirmish().hero("A", "blue", 1, 5).hero("Z", "red", 15, 5).start()
    fight.do("act", BLUE, unit="A", deed="cuts the rope", attribute="reflex", difficulty=3, dice=middle(10))
    assert (fight.log()[-1], fight.acting) == ("A: cuts the rope (failed)", ["Z"])


def test_a_squad_whose_men_are_all_duelling_is_no_target():
    fight = Skirmish().hero("H", "blue", 5, 5).squad("B", "blue", 1, 1, firearm="musket")
    fight.squad("R", "red", 6, 5, men=2).start().do("duel", BLUE, unit="H", target="R", men=2)
    actions = fight.actions("B", BLUE)
    assert {in_english(actions[each].refusal) for each in ("Shoot R", "Fight R")} == {"Every man of R is in a duel."}
    assert fight.refusal("wound", unit="R").code == "all-duelling"


def test_no_melee_is_rolled_against_a_squad_whose_men_are_all_duelling():
    fight = Skirmish().hero("H", "blue", 5, 5).squad("B", "blue", 5, 4).squad("R", "red", 6, 5, men=2).start()
    fight.do("rule-fight", unit="B", target="R", fighting=1)
    fight.do("duel", BLUE, unit="H", target="R", men=2)
    assert fight.asked.startswith("H against 2 men of R")
    assert not any(line.startswith("Melee") for line in fight.log())
    fight.answer("one", dice=[MISS] * 5)
    assert "and 1 has been rolled here" in fight.asked


def test_a_weaker_second_command_logs_the_bonus_that_stands():
    fight = Skirmish().squad("B", "blue", 5, 5).hero("H", "blue", 4, 5, joins="B").hero("I", "blue", 4, 5, joins="B")
    fight.start().do("command", BLUE, unit="H", target="B", dice=middle(6))
    assert in_english(fight.actions("I")["Command B"].notes[0]) == "6% to better the +3 it already has"
    fight.do("command", BLUE, unit="I", target="B", dice=middle(12))
    assert fight.log()[-1] == "I commands B, which keeps the +3 it already has"


@pytest.mark.parametrize(
    ("verb", "fields", "fate"),
    [
        ("edit-hero", {"unit": "H", "wounds": 11}, ""),
        ("edit-hero", {"unit": "H", "wounds": 12}, "fallen"),
        ("edit-hero", {"unit": "H", "wounds": 15}, "fallen"),
        ("house-rules", {"hero_out_at": 6}, "fallen"),
    ],
)
def test_a_hero_is_out_however_his_wounds_reach_the_limit(verb, fields, fate):
    fight = Skirmish().hero("H", "blue", 5, 5).squad("R", "red", 9, 9).start()
    fight.do("edit-hero", unit="H", wounds=6)
    fight.do(verb, **fields)
    assert (fight["H"].fate, fight.acting) == (fate, ["R" if fate else "H"])
