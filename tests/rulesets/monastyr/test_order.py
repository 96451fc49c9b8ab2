"""The queue, deployment, and questions that are disturbed."""

from skirmish.geometry.shapes import rectangle
from skirmish.rules.actor import THE_GM
from skirmish.rules.records.plan import Zone
from skirmish.rules.words import in_english
from tests.rulesets.monastyr.muster import FAIL, HIT, MISS, Skirmish, middle
from tests.support.scenes import BLUE, RED


def two_a_side(**settings):
    fight = Skirmish(**settings).squad("B1", "blue", 2, 2).squad("B2", "blue", 2, 8)
    return fight.squad("R1", "red", 12, 2).squad("R2", "red", 12, 8)


def test_drilled_officers_then_heroes_by_reflex_then_slots_from_the_first_heros_side():
    fight = two_a_side().hero("A", "blue", 1, 1, reflex=10).hero("B", "blue", 1, 3, reflex=14)
    fight.hero("C", "blue", 1, 4, drilled=1).hero("D", "red", 14, 1, profession="officer", drilled=1)
    fight.start(5, 9, 2, 19)
    assert fight.queue() == ["D", "C", "B", "A", *["Red: a squad", "Blue: a squad"] * 2]


def test_reflex_is_tested_once_unless_the_house_rules_say_every_round():
    for every_round, first in ((0, "A"), (1, "B")):
        fight = Skirmish(house={"reflex_every_round": every_round}).hero("A", "blue", 1, 1).hero("B", "red", 9, 9)
        assert fight.start(2, 9).finish_round(middle(9) + middle(2)).acting == [first]


def test_a_side_picks_its_squad_by_moving_it_and_may_take_that_back():
    fight = two_a_side().start()
    assert fight.acting == ["B1", "B2"]
    fight.do("move", BLUE, unit="B2", col=3, row=8)
    assert fight.refusal("move", BLUE, unit="B1", col=3, row=2).code == "not-your-turn"
    fight.do("take-back", BLUE, unit="B2")
    assert fight.acting == ["B1", "B2"]
    assert fight.end("B2").acting == ["R1", "R2"]
    fight.do("hold-all", RED)
    assert fight.acting == ["B1"]


def test_a_squad_drawn_into_a_fight_loses_its_turn_and_next_round_may_only_stay_or_withdraw():
    fight = two_a_side().start()
    fight.do("engage", BLUE, unit="B1", target="R1")
    assert (fight["B1"].col, fight["B1"].spent_m, fight.acting) == (11, 9, ["R2"])
    fight.finish_round([HIT] * 10)
    assert fight.refusal("engage", BLUE, unit="B1", target="R2").code == "pinned"
    fight.do("engage", BLUE, unit="B2", target="R1")
    assert fight.acting == ["R1", "R2"]
    fight.do("move", RED, unit="R1", col=16, row=2)
    assert fight.order.engagements == ()
    assert fight.refusal("engage", RED, unit="R1", target="B1").code == "pinned"


def test_reinforcements_leave_the_present_turn_alone_and_act_once():
    fight = two_a_side().start()
    fight.do("move", BLUE, unit="B1", col=3, row=2)
    fight.squad("B3", "blue", 1, 1).hero("H", "red", 15, 5)
    assert fight.acting == ["B1"]
    assert fight.end("B1").acting == ["H"]
    assert fight.end("H", "R1").acting == ["B2", "B3"]
    assert fight.end("B2", "R2", "B3").state.turn.round == 2


def test_removing_the_acting_squad_passes_the_turn_on():
    fight = two_a_side().start()
    fight.do("move", BLUE, unit="B1", col=3, row=2)
    fight.do("remove-unit", unit="B1")
    assert fight.acting == ["R1", "R2"]


def test_a_hidden_squad_springs_its_ambush_out_of_turn_and_has_then_acted():
    fight = two_a_side().squad("Lurkers", "red", 5, 8, hidden=1).start()
    fight.do("engage", unit="Lurkers", target="B2")
    assert not fight["Lurkers"].hidden
    assert fight.acting == ["B1"]
    assert fight.end("B1").acting == ["R1", "R2"]


def winner_choosing():
    fight = Skirmish().squad("B", "blue", 5, 5).squad("R", "red", 6, 5).start()
    fight.do("engage", BLUE, unit="B", target="R", dice=[HIT, HIT, *[MISS] * 8])
    return fight


def test_a_ruling_while_the_winner_chooses_asks_him_again_with_the_same_points():
    fight = winner_choosing()
    fight.do("edit-squad", unit="R", endurance=3)
    assert fight.asked == "B has 2 points to spend on wounds to R."
    assert sum(line.startswith("Melee") for line in fight.log()) == 1


def test_a_question_called_off_is_skipped_and_the_next_round_begins():
    fight = winner_choosing()
    fight.do("cancel-question", question=fight.questions[0].id)
    assert (fight.boxes("R"), fight.state.turn.round, fight.acting) == ((5, 0, 0), 2, ["B"])


def test_real_dice_are_asked_of_the_player_and_the_gm_may_answer():
    fight = Skirmish().squad("B", "blue", 5, 5, men=2).squad("R", "red", 6, 5, men=2).start()
    fight.do("use-real-dice", BLUE, real=1)
    fight.do("engage", BLUE, unit="B", target="R")
    assert fight.asked == "B, Fencing: roll 2d20"
    fight.answer("3 19", THE_GM, dice=[HIT, MISS])
    assert [(roll.throw.faces, roll.throw.typed) for roll in fight.rolls("melee-tied")] == [
        ((3, 19), True),
        ((1, 20), False),
    ]


def test_only_the_gm_is_offered_the_end_when_one_side_is_left():
    fight = Skirmish().squad("B", "blue", 5, 5).squad("R", "red", 9, 5).start()

    def offered(actor):
        return [in_english(each.label) for each in fight.choices(actor).general_actions()]

    assert offered(THE_GM) == []
    fight.do("test-composure", unit="R", dice=FAIL)
    assert (offered(THE_GM), offered(BLUE)) == (["End the battle now"], [])


def deploying():
    zone = Zone(id="zone", points=rectangle(25, 0, 30, 20), side="red")
    return (
        Skirmish(zone).hero("Mate", "blue", 2, 5).hero("Sergeant", "red", 27, 5).hero("Boy", "red", 27, 7, authority=3)
    )


def test_the_gm_may_place_everyone_or_leave_it_to_the_side_that_foresaw_the_fight():
    fight = deploying()
    fight.do("deployment", form="gm")
    assert fight.refusal("move", RED, unit="Sergeant", col=26, row=1).code == "not-deploying"
    fight.do("deployment", form="foreseen", side="blue")
    fight.do("move", BLUE, unit="Mate", col=20, row=1)
    assert (fight["Mate"].col, fight.choices(RED).movable) == (20, ())


def test_with_a_decisive_advantage_the_winner_places_anywhere_after_the_loser():
    fight = deploying()
    fight.do("deployment", form="contest", dice=middle(9) + middle(15))
    assert [roll.unit.name for roll in fight.rolls("contest")] == ["Mate", "Sergeant"]
    assert fight.refusal("move", BLUE, unit="Mate", col=20, row=1).code == "not-deploying"
    assert fight.refusal("move", RED, unit="Sergeant", col=20, row=1).code == "outside-zone"
    fight.do("placed", RED)
    fight.do("move", BLUE, unit="Mate", col=20, row=1)
    assert (fight["Mate"].col, fight.choices(RED).movable) == (20, ())


def test_a_hero_comes_out_of_hiding_with_his_squad():
    fight = two_a_side().squad("Lurkers", "red", 5, 8, hidden=1).hero("H", "red", 6, 8, hidden=1, joins="Lurkers")
    fight.start().do("shoot", unit="H", target="B2")
    assert {"H", "Lurkers"} <= set(fight.seen_by("blue"))


def test_one_press_keeps_the_engaged_squads_in_their_fights_and_leaves_the_others_their_turns():
    fight = two_a_side().squad("B3", "blue", 2, 5).start()
    assert fight.refusal("stay-engaged", BLUE).code == "none-engaged"
    fight.do("engage", BLUE, unit="B1", target="R1")
    fight.end("R2").do("engage", BLUE, unit="B2", target="R2")
    fight.finish_round([HIT] * 20)
    assert fight.refusal("stay-engaged", RED).code == "none-engaged"
    fight.do("stay-engaged", BLUE)
    fight.do("stay-engaged", RED)
    assert (fight.acting, len(fight.order.engagements)) == (["B3"], 2)
