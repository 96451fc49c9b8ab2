from fractions import Fraction
from itertools import product

import pytest

from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import THE_GM
from skirmish.rules.records.plan import Prop
from skirmish.rules.records.turn import TurnOrder
from skirmish.rules.words import in_english
from skirmish.rulesets.gurps.contests.halfway import split
from skirmish.rulesets.gurps.contests.scores import chances_to_go_first
from skirmish.rulesets.gurps.house_rules import HouseRules
from tests.autopilot.pilots import example
from tests.rulesets.gurps.fights import FAIL, HIT, MISS, PASS, PISTOL, Fight
from tests.support.scenes import BLUE, RED

HOLSTERED = PISTOL | {"carry": "holstered"}
LOW, HIGH = [1, 1, 2], [6, 6, 5]


def lever_scene(**settings):
    """The villain's hand is on the lever, and the hero means to shoot it off."""
    fight = Fight(Prop(id="lever", name="Lever", points=((5.0, 3.7),)), **settings)
    fight.fighter("Hero", "blue", 2, 4, PISTOL).fighter("Villain", "red", 4, 4, st=20).contest()
    return fight.declare("Hero", "attack", BLUE, target="Villain").declare("Villain", "ready", RED, target="lever")


def shot_first():
    fight = lever_scene().roll(Hero=HIT, Villain=HIT)
    fight.do("carry-out", BLUE, unit="Hero", dice=HIT)
    fight.answer("dodge", RED, dice=[*FAIL, 1, 2])
    return fight.end_turn()


def test_the_queue_shows_score_dice_and_margin():
    fight = lever_scene().roll(Hero=[5, 5, 5], Villain=[1, 2, 3])
    assert fight.queue() == [("Villain", "17 − (1+2+3) = 11"), ("Hero", "21 − (5+5+5) = 6")]
    fight.do("carry-out", RED, unit="Villain")
    assert fight.log("blue")[-1] == "Villain acts as declared: Ready, at Lever"


def test_the_gm_may_rule_that_the_hand_is_shot_off_the_lever():
    fight = shot_first()
    assert fight.refusal("answer", RED, question=fight.questions[0].id).code == "not-yours"
    assert fight.refusal("carry-out", RED, unit="Villain").code == "waiting"
    fight.answer("no")
    assert fight.refusal("carry-out", RED, unit="Villain").code == "done"
    assert fight.end_turn().state.turn.round == 2


@pytest.mark.parametrize("verb", ["answer", "cancel-question"])
def test_an_injured_fighter_still_acts_unless_the_gm_says_otherwise(verb):
    fight = shot_first()
    fight.do(verb, question=fight.questions[0].id)
    fight.do("carry-out", RED, unit="Villain")
    assert fight.sheet("Villain").manoeuvre == "ready"


def test_a_fighter_does_what_he_declared_or_nothing():
    fight = lever_scene().roll(Hero=HIT, Villain=HIT)
    assert fight.refusal("move", BLUE, unit="Hero", col=1, row=4).code == "declared"
    assert fight.refusal("aim", BLUE, unit="Hero", target="Villain").code == "declared"
    fight.do("place", unit="Villain", col=25, row=4)
    fight.do("edit-weapon", unit="Hero", weapon="Pistol", reach=5)
    assert fight.refusal("carry-out", BLUE, unit="Hero").code == "out-of-reach"
    assert fight.end_turn().sheet("Hero").manoeuvre == "do-nothing"


def test_a_house_rule_frees_him_to_change_his_mind():
    fight = lever_scene().rules(binding=0).roll(Hero=HIT, Villain=HIT)
    fight.do("aim", BLUE, unit="Hero", target="Villain")
    assert fight.refusal("carry-out", BLUE, unit="Hero").code == "done"


def test_a_declaration_can_be_changed_until_the_reveal_and_only_by_its_side():
    fight = lever_scene().declare("Hero", "move", BLUE, col=2, row=6)
    assert fight.refusal("declare", RED, unit="Hero", action="do-nothing").code == "not-yours"
    assert fight.refusal("roll-contest").code == "no-contest"
    assert fight.refusal("reveal-declarations", BLUE).code == "gm-only"
    fight.do("reveal-declarations")
    assert "Hero declares: Move, 2 hexes" in fight.log("red")
    assert fight.refusal("declare", BLUE, unit="Hero", action="do-nothing").code == "not-declaring"


def test_the_path_must_end_by_the_object():
    refusal = lever_scene().refusal("declare", unit="Hero", action="ready", target="lever")
    assert str(refusal) == "The path must end at Lever, or beside it."


@pytest.mark.parametrize(
    ("numbers", "switches", "action", "score"),
    [
        ({"enhanced_time_sense": 1}, {}, "do-nothing", 17 + 6),
        ({"enhanced_time_sense": 1}, {"time_sense_adds_reflexes": 1}, "do-nothing", 17 + 7),
        ({"enhanced_time_sense": 1, "combat_reflexes": 1}, {}, "do-nothing", 17 + 7),
        ({"altered_time_rate": 2}, {}, "do-nothing", 17 + 15),
        ({"altered_time_rate": 2}, {"time_rate_by_level": 1}, "do-nothing", 17 + 30),
        ({"per": 14}, {}, "move", 17),
        ({"per": 14}, {"idle_on_perception": 1}, "move", 21),
        ({"dx": 12, "per": 8}, {}, "all-out-dodge", 19),
        ({}, {}, "draw", 17),
        ({}, {"fast_draw_penalty": -10}, "fast-draw", 13 - 10 + 5),
        ({}, {"still_fast_draw": 1}, "fast-draw", 13 - 4 + 5 + 2),
        ({"combat_reflexes": 1}, {}, "fast-draw", 13 + 1 - 4 + 5 + 1),
    ],
)
def test_scores(numbers, switches, action, score):
    fight = Fight().fighter("Hero", "blue", 2, 4, HOLSTERED, skills="Fast-Draw (Pistol) 13", **numbers)
    fight.fighter("Guard", "red", 8).rules(**switches).contest().declare("Hero", action, target="Guard")
    assert fight.row("Hero").score == score


@pytest.mark.parametrize(
    ("action", "hexes"),
    [("attack", 1), ("all-out-attack", 3), ("move-and-attack", 3), ("move", 3), ("all-out-dodge", 3), ("aim", 1)],
)
def test_each_action_caps_the_path_and_one_hex_is_free(action, hexes):
    fight = lever_scene()
    declare = {"unit": "Hero", "action": action, "target": "Villain", "col": 2}
    assert fight.foresee("declare", row=4 + hexes, **declare)[-2].endswith(f"{1 - hexes:+}".replace("-", "−"))
    assert fight.refusal("declare", row=5 + hexes, **declare).code == "too-far"


def test_all_out_defense_counts_only_from_his_place():
    for villain, dodge in ((HIGH, "Dodge 8"), (LOW, "Dodge 10")):
        fight = lever_scene().declare("Villain", "all-out-dodge").roll(Hero=[4, 4, 4], Villain=villain)
        if fight.acting == ["Villain"]:
            fight.end_turn()
        fight.do("carry-out", unit="Hero", dice=HIT)
        assert fight.options()["dodge"].startswith(dodge)


def gunfight(**switches):
    fight = Fight().fighter("Hero", "blue", 2, 4, PISTOL).fighter("Villain", "red", 4, 4, PISTOL, speed=5, dx=9)
    fight.rules(**switches).contest()
    fight.declare("Hero", "all-out-attack", target="Villain").declare("Villain", "all-out-attack", target="Hero")
    return fight.roll(Hero=HIT, Villain=HIT)


def test_in_a_tie_both_shoot_before_either_falls():
    fight = gunfight()
    assert [(row.place, row.is_tied) for row in fight.view("gm").panel.rows] == [(1, True), (1, True)]
    fight.do("carry-out", unit="Hero", dice=[*HIT, 4, 4])
    fight.end_turn()
    assert (fight.sheet("Villain").injury, fight.questions) == (0, [])
    fight.do("carry-out", unit="Villain", dice=[*HIT, 3, 4])
    fight.end_turn(dice=FAIL * 3)
    assert [(fight.sheet(name).injury, fight.sheet(name).lying) for name in ("Hero", "Villain")] == [(7, 1), (8, 1)]


def test_a_house_rule_lets_injuries_in_a_tie_land_at_once():
    fight = gunfight(ties_hold_injuries=0)
    fight.do("carry-out", unit="Hero", dice=[*HIT, 1, 1])
    assert fight.sheet("Villain").injury == 2


def test_the_contest_has_no_criticals_unless_the_gm_wants_them():
    for switch, first in ((0, "Hero"), (1, "Villain")):
        fight = lever_scene().rules(contest_criticals=switch).roll(Hero=[2, 2, 3], Villain=LOW)
        assert fight.acting == [first]


@pytest.mark.parametrize(
    ("dice", "carry", "attacked"), [([*PASS, *MISS], "ready", 1), ([5, 5, 5], "ready", 0), ([6, 6, 6], "dropped", 0)]
)
def test_the_draw_is_a_roll_of_its_own(dice, carry, attacked):
    fight = Fight().fighter("Hero", "blue", 2, 4, HOLSTERED, skills="Fast-Draw 13").fighter("Guard", "red", 4)
    fight.contest().declare("Hero", "fast-draw", target="Guard").roll(Hero=LOW, Guard=HIGH)
    assert "Draws on 13 or less (83.8%), or loses the second" in fight.foresee("carry-out", unit="Hero")
    fight.do("carry-out", unit="Hero", dice=dice)
    assert fight.sheet("Hero").character.weapons[0].carry == carry
    assert sum("attacks" in line for line in fight.log()) == attacked
    assert fight.sheet("Hero").done


def test_those_left_out_act_afterwards_and_stay_behind_in_the_kept_order():
    fight = Fight().fighter("A", "blue", 2, speed=5).fighter("B", "red", 5, speed=6).fighter("C", "red", 8, speed=9)
    fight.contest(units=f"{fight['A'].id} {fight['B'].id}", afterwards="contest").roll(A=[3, 3, 3], B=[3, 3, 4])
    assert fight.turns(6) == list("BACBAC")


def test_a_contest_called_before_anyone_has_acted_takes_this_second():
    fight = Fight().fighter("A", "blue", 2, 4, PISTOL, speed=6).fighter("B", "red", 4)
    fight.do("edit-condition", unit="A", shock_due=2)
    fight.start().do("manoeuvre", unit="A", manoeuvre="all-out-dodge")
    fight.contest().declare("A", "attack", target="B")
    assert (fight.acting, fight.sheet("A").manoeuvre) == ([], "")
    fight.roll(A=LOW, B=HIGH).do("carry-out", unit="A", dice=MISS)
    assert (fight.state.turn.round, fight.last_roll.target) == (1, 14 - 2)


def test_a_contest_called_in_mid_second_opens_the_next():
    fight = Fight().fighter("A", "blue", 2, speed=6).fighter("B", "red", 5).start().end_turn().contest()
    assert fight.acting == ["B"]
    fight.end_turn()
    assert (fight.state.turn.round, fight.acting, fight.view("gm").panel.stage) == (2, [], "declaring")
    fight.do("cancel-contest")
    assert fight.acting == ["A"]


def test_real_dice_are_asked_of_everyone_at_once_and_again_after_a_ruling():
    fight = lever_scene(real_dice=True).roll()
    fight.do("edit-condition", unit="Hero", shock_due=1)
    for side, actor, faces in (("red", RED, "1 1 1"), ("blue", BLUE, "6 6 6")):
        (question,) = (each for each in fight.questions if each.query.side == side)
        fight.do("answer", actor, question=question.id, answer=faces)
    assert fight.acting == ["Villain"]
    assert fight.last_roll.throw.typed


def test_a_fighter_whose_roll_is_called_off_acts_after_the_contest():
    fight = lever_scene(real_dice=True).roll()
    fight.do("cancel-question", question=next(each.id for each in fight.questions if each.query.side == "blue"))
    fight.answer("6 6 6")
    assert (fight.turns(2), fight.questions) == (["Villain", "Hero"], [])


def test_a_fighter_whose_die_for_the_ordinary_order_is_called_off_goes_by_speed_alone():
    fight = Fight(real_dice=True).fighter("A", "blue", 2, speed=7).fighter("B", "red", 5, speed=5)
    fight.rules(roll_for_order=1).start()
    fight.do("cancel-question", question=next(each.id for each in fight.questions if each.query.side == "blue"))
    fight.answer("3")
    assert (fight.queue(), fight.questions) == ([("B", "8"), ("A", "7")], [])


@pytest.mark.parametrize(("verb", "fields"), [("remove-unit", {}), ("edit-condition", {"senseless": 1})])
def test_the_contest_goes_on_without_a_fighter_who_is_taken_out_of_it(verb, fields):
    fight = lever_scene(real_dice=True).roll()
    fight.do(verb, unit="Villain", **fields)
    fight.answer("1 2 3")
    assert fight.turns(2) == ["Hero", "Hero"]


def test_go_first_chances_match_every_throw_of_two_fighters():
    throws = [sum(faces) for faces in product(range(1, 7), repeat=3)]
    for lead in (0, 1, 5, 15, 16):
        margins = [(20 + lead - a, 20 - b) for a in throws for b in throws]
        chances = chances_to_go_first({"a": 20 + lead, "b": 20}, HouseRules())
        assert chances["a"].alone == Fraction(sum(a > b for a, b in margins), len(margins))
        assert chances["b"].alone == Fraction(sum(a < b for a, b in margins), len(margins))
        assert chances["a"].tied == chances["b"].tied == Fraction(sum(a == b for a, b in margins), len(margins))


def test_go_first_chances_match_every_total_of_three_fighters():
    scores, throws = (23, 18, 20), [sum(faces) for faces in product(range(1, 7), repeat=3)]
    counted = [[0, 0] for _score in scores]
    for totals in product(range(3, 19), repeat=3):
        margins = [score - total for score, total in zip(scores, totals, strict=True)]
        firsts = [index for index, margin in enumerate(margins) if margin == max(margins)]
        for index in firsts:
            counted[index][len(firsts) > 1] += (
                throws.count(totals[0]) * throws.count(totals[1]) * throws.count(totals[2])
            )
    chances = chances_to_go_first(dict(enumerate(scores)), HouseRules())
    assert [[chance * 216**3 for chance in each] for each in chances.values()] == counted


def test_only_the_gm_sees_the_chances():
    fight = lever_scene(sheets_open=True).declare("Hero", "do-nothing")
    assert in_english(fight.row("Hero").chance) == "first 45.4%, tied first 9.3%"
    fight.do("reveal-declarations")
    assert fight.row("Hero", "blue").chance == ""


@pytest.mark.parametrize(
    ("gap", "moves", "limits", "shares"),
    [
        (3, (5, 5), (3, 3), (2, 1)),
        (4, (4, 12), (2, 6), (1, 3)),
        (4, (8, 6), (1, 3), (1, 3)),
        (20, (6, 4), (3, 2), (3, 2)),
        (0, (6, 4), (3, 2), (0, 0)),
    ],
)
def test_the_distance_is_split_by_move_within_each_allowance(gap, moves, limits, shares):
    assert split(gap, moves, limits) == shares


def test_objects_of_one_name_are_offered_by_where_they_lie():
    state = example("standoff")
    offer = next(each for each in SeatActions(state, THE_GM).general_actions() if "Gunner" in in_english(each.label))
    labels = [in_english(each.label) for blank in offer.fields if blank.name == "target" for each in blank.options]
    assert "Crates (1.8 m west, 3.2 m north)" in labels
    assert len(set(labels)) == len(labels)
    assert "Alarm switch" in labels


def test_a_contest_is_rolled_in_the_same_order_however_the_database_orders_its_keys():
    fight = lever_scene()
    data = fight.state.turn_order.data
    backwards = data["contest"] | {"entries": dict(reversed(data["contest"]["entries"].items()))}
    fight.state = fight.state.having(TurnOrder(data=data | {"contest": backwards}))
    assert fight.roll(Hero=LOW, Villain=HIGH).acting == ["Hero"]
