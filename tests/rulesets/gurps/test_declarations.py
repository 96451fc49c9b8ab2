"""What comes of a declaration when the field is not as the fighter hoped, and when it is made from hiding."""

import pytest

from skirmish.rules.words import in_english
from skirmish.rulesets.gurps.facing import hexes_between
from tests.rulesets.gurps.fights import HIT, MISS, PISTOL, SWORD, Fight
from tests.support.scenes import BLUE

LOW, HIGH = [1, 1, 2], [6, 6, 5]
SHORT = "As things stand, this falls short. Guard is 5.5 m away, which is out of the reach of Sword."


def facing_off(*weapons, **numbers):
    """Six hexes apart, about to declare."""
    return (
        Fight().fighter("Hero", "blue", 2, 4, *weapons, move=8, **numbers).fighter("Guard", "red", 8, move=8).contest()
    )


@pytest.mark.parametrize(("action", "carry"), [("attack", "ready"), ("fast-draw", "holstered")])
def test_whichever_suits_is_the_first_weapon_that_reaches(action, carry):
    fight = facing_off(SWORD | {"carry": carry}, PISTOL | {"carry": carry}, skills="Fast-Draw 14")
    assert fight.do("declare", unit="Hero", action=action, target="Guard").notice is None
    assert "Pistol" in in_english(fight.row("Hero").declaration)


def test_it_is_chosen_from_the_end_of_the_path():
    fight = facing_off(SWORD | {"reach": 2}, PISTOL).declare("Hero", "all-out-attack", target="Guard", col=6, row=4)
    assert "Sword" in in_english(fight.row("Hero").declaration)


def test_a_declaration_that_cannot_reach_is_allowed_with_a_warning():
    fight = facing_off(SWORD)
    assert fight.foresee("declare", unit="Hero", action="attack", target="Guard")[0] == SHORT
    assert in_english(fight.do("declare", unit="Hero", action="attack", target="Guard").notice) == SHORT


def test_the_form_starts_from_an_action_that_reaches():
    fight = facing_off(SWORD, PISTOL | {"carry": "holstered"}, skills="Fast-Draw 14")
    form = next(iter(fight.choices(BLUE).general_actions()))
    assert form.fields[0].value == "fast-draw"


def test_he_walks_a_path_that_ends_short_of_his_target():
    fight = (
        facing_off(SWORD).declare("Hero", "move-and-attack", target="Guard", col=6, row=4).roll(Hero=LOW, Guard=HIGH)
    )
    assert "falls short" in fight.foresee("carry-out", unit="Hero")[-1]
    fight.do("carry-out", BLUE, unit="Hero")
    assert (fight["Hero"].col, fight.log()[-1]) == (6, "Hero cannot finish what was declared")


def test_he_stops_at_an_enemy_who_has_taken_the_end_of_his_path_and_strikes():
    fight = facing_off(SWORD).declare("Hero", "all-out-attack", target="Guard", col=6, row=4)
    fight.declare("Guard", "move", col=6, row=4).roll(Hero=HIGH, Guard=LOW).do("carry-out", unit="Guard")
    fight.end_turn().do("carry-out", BLUE, unit="Hero", dice=[6, 6, 5])
    assert (fight["Hero"].position[:2], fight.log()[-1]) == (
        (5, 4),
        "Hero attacks Guard (Sword, All-Out Attack): a miss",
    )


@pytest.mark.parametrize("side", ["blue", "red"])
@pytest.mark.parametrize(("taken", "short_by"), [(5, 1), (4, 1), (3, 1)], ids=["the end", "midway", "the first hex"])
def test_he_gets_as_near_as_the_hexes_he_declared_allow(side, taken, short_by):
    fight = facing_off().declare("Hero", "move", col=5, row=4).roll(Hero=LOW, Guard=HIGH)
    goal = fight["Hero"].position._replace(col=5)
    fight.fighter("Oaf", side, taken).do("carry-out", BLUE, unit="Hero")
    passes_a_friend = side == "blue" and taken != 5
    assert hexes_between(fight["Hero"].position, goal) == (0 if passes_a_friend else short_by)
    assert fight.hexes_left("Hero") >= 1


def test_he_goes_up_to_a_wall_that_now_bars_the_way():
    fight = facing_off().declare("Hero", "move", col=6, row=4).roll(Hero=LOW, Guard=HIGH)
    fight.do("draw-wall", points="4.6,0 4.6,16")
    fight.do("carry-out", BLUE, unit="Hero")
    assert fight["Hero"].position[:2] == (4, 4)
    assert "Hero stops short: the declared path is blocked" in fight.log("blue")


@pytest.mark.parametrize(("ours", "theirs", "ends"), [(3, 5, (3, 5)), (3, 7, (3, 7)), (6, 7, (6, 7))])
def test_nobody_meets_halfway_further_than_he_declared(ours, theirs, ends):
    fight = facing_off().rules(meet_halfway=1).declare("Hero", "move", target="Guard", col=ours, row=4)
    fight.declare("Guard", "move", target="Hero", col=theirs, row=4).roll(Hero=LOW, Guard=HIGH)
    assert (fight["Hero"].col, fight["Guard"].col) == ends


@pytest.mark.parametrize("action", ["move", "move-and-attack"])
def test_a_declaration_that_does_not_bind_leaves_him_his_whole_move(action):
    fight = facing_off(PISTOL).rules(binding=0).declare("Hero", action, target="Guard").roll(Hero=LOW, Guard=HIGH)
    fight.do("manoeuvre", BLUE, unit="Hero", manoeuvre=action)
    assert fight.hexes_left("Hero") == 8


@pytest.mark.parametrize(("action", "code"), [("all-out-block", "no-shield"), ("all-out-parry", "no-weapon")])
def test_all_out_defense_needs_the_defence_that_it_raises(action, code):
    assert facing_off(PISTOL).refusal("declare", unit="Hero", action=action).code == code
    facing_off(SWORD, skills="Shield 12").declare("Hero", action)


def ambush():
    fight = Fight().fighter("Hero", "blue", 2, 4, PISTOL).fighter("Lurker", "red", 4, 4, PISTOL, hidden=1)
    return fight.contest().declare("Lurker", "attack", target="Hero")


def test_an_ambusher_declares_in_secret_and_is_revealed_when_he_acts():
    fight = ambush().roll(Hero=HIT, Lurker=HIT)
    assert (fight.acting, [name for name, _note in fight.queue("blue")]) == (["Lurker"], ["Hero"])
    assert "Lurker" not in " ".join(fight.log("blue"))
    fight.do("carry-out", unit="Lurker", dice=MISS)
    assert fight.log("blue")[-3:] == [
        "Lurker comes out of hiding",
        "Lurker acts as declared: Attack, Pistol, at Hero",
        "Lurker attacks Hero (Pistol): a miss",
    ]
    assert (fight.turns(2), fight.state.turn.round) == (["Lurker", "Hero"], 2)


def test_he_waits_for_his_place_and_may_stay_hidden():
    fight = ambush()
    assert fight.refusal("attack", unit="Lurker", target="Hero").code == "declared"
    fight.declare("Hero", "move").roll(Hero=LOW, Lurker=HIGH)
    assert fight.refusal("carry-out", unit="Lurker").code == "not-declared"
    assert (fight.turns(4), fight["Lurker"].hidden) == (["Hero", "Lurker", "Hero", "Hero"], True)


def test_one_who_declares_nothing_sits_the_contest_out():
    fight = ambush().declare("Lurker", "do-nothing").roll(Hero=HIT)
    assert ([row.name for row in fight.view("gm").panel.rows], fight.turns(2)) == (["Hero"], ["Hero", "Hero"])
