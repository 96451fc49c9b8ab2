"""Ordinary order, manoeuvres and their allowances."""

import pytest

from skirmish.rules.display import YARD_M
from tests.rulesets.gurps.fights import HIT, MISS, PASS, PISTOL, Fight, duel
from tests.support.scenes import BLUE, RED


def three(**settings):
    fight = Fight(**settings).fighter("A", "blue", 2, speed=7).fighter("B", "red", 6, speed=6)
    return fight.fighter("C", "blue", 9, speed=5)


def test_the_grid_is_always_one_yard_hexes():
    fight = Fight()
    fight.do("resize-map", grid_kind="square", cell_m=2)
    assert (fight.state.battle.grid_kind, fight.state.battle.cell_m) == ("hex", YARD_M)


def test_speed_then_dx_then_a_lot_that_is_fixed_for_the_fight():
    orders = set()
    for seed in range(8):
        fight = Fight(seed=seed).fighter("A", "blue", 2, speed=6).fighter("B", "red", 4, speed=6)
        fight.fighter("C", "red", 6, speed=6, dx=12).fighter("D", "red", 8, speed=6.25, dx=8).start()
        first = fight.turns(4)
        assert fight.turns(4) == first
        orders.add("".join(first))
    assert orders == {"DCAB", "DCBA"}


def test_the_option_adds_one_die_rolled_once():
    fight = three().rules(roll_for_order=1)
    fight.do("start", dice=[1, 3, 6])
    assert fight.queue() == [("C", "11"), ("B", "9"), ("A", "8")]
    assert fight.turns(6) == list("CBACBA")


@pytest.mark.parametrize(("gone", "turns"), [("A", "BCBC"), ("B", "CACA"), ("C", "BABA")])
@pytest.mark.parametrize(("verb", "fields"), [("remove-unit", {}), ("edit-unit", {"hidden": 1})])
def test_losing_a_fighter_skips_and_repeats_nobody(gone, turns, verb, fields):
    fight = three().start().end_turn()
    fight.do(verb, unit=gone, **fields)
    assert fight.turns(4) == list(turns)


def test_a_newcomer_waits_for_the_turn_in_hand():
    fight = three().start().end_turn().fighter("D", "red", 12, speed=9)
    assert fight.turns(7) == list("BDCDABC")


def test_with_everyone_down_nobody_acts_until_someone_wakes():
    fight = three().start()
    for name in "ABC":
        fight.do("edit-condition", unit=name, senseless=1)
    assert (fight.acting, fight.state.turn.round) == ([], 1)
    fight.do("edit-condition", unit="B", senseless=0)
    assert fight.acting == ["B"]


def test_a_plain_move_and_end_of_turn_need_no_manoeuvre():
    fight = duel(10)
    fight.do("move", BLUE, unit="Hero", col=2, row=10)
    fight.do("end-turn", BLUE, unit="Hero")
    assert (fight.sheet("Hero").manoeuvre, fight.acting) == ("move", ["Villain"])


@pytest.mark.parametrize(
    ("manoeuvre", "hexes"),
    {
        "move": 11,
        "move-and-attack": 11,
        "all-out-attack": 6,
        "all-out-dodge": 6,
        "all-out-parry": 2,
        "attack": 2,
        "aim": 2,
        "ready": 2,
        "other": 2,
        "wait": 0,
        "change-posture": 0,
        "do-nothing": 0,
    }.items(),
)
def test_the_manoeuvre_sets_the_allowance(manoeuvre, hexes):
    fight = duel(move=11).end_turn()
    fight.do("manoeuvre", RED, unit="Villain", manoeuvre="attack")
    fight.do("manoeuvre", RED, unit="Villain", manoeuvre=manoeuvre, words="something")
    assert fight.hexes_left("Villain") == hexes


def test_movement_already_made_narrows_the_choice_and_can_be_taken_back():
    fight = duel(10)
    fight.do("move", BLUE, unit="Hero", col=4, row=4)
    assert fight.refusal("aim", BLUE, unit="Hero", target="Villain").code == "moved-too-far"
    fight.do("take-back", BLUE, unit="Hero")
    fight.do("aim", BLUE, unit="Hero", target="Villain")
    assert fight.refusal("attack", BLUE, unit="Hero", target="Villain").code == "done"


def test_a_fighter_faces_his_last_step_and_may_turn_on_his_turn_only():
    fight = duel(10)
    fight.do("move", BLUE, unit="Hero", col=2, row=5)
    assert fight.sheet("Hero").facing == 1
    fight.do("face", BLUE, unit="Hero", facing=4)
    assert (fight.sheet("Hero").facing, fight.hexes_left("Hero")) == (4, 5)
    assert fight.refusal("face", RED, unit="Villain", facing=0).code == "not-your-turn"
    fight.rules(turning_cost=1).do("face", BLUE, unit="Hero", facing=0)
    assert fight.hexes_left("Hero") == 3


def test_lying_allows_one_hex():
    fight = duel()
    fight.do("manoeuvre", unit="Hero", manoeuvre="change-posture")
    fight.turns(2)
    assert fight.hexes_left("Hero") == 1


def test_altered_time_rate_gives_one_more_manoeuvre_a_level():
    fight = duel(10, altered_time_rate=1).end_turn()
    fight.do("move", RED, unit="Villain", col=7, row=4)
    fight.do("next-manoeuvre", RED, unit="Villain")
    fight.do("move", RED, unit="Villain", col=3, row=4)
    assert fight.refusal("next-manoeuvre", RED, unit="Villain").code == "no-more"


def test_the_gm_lets_a_wait_interrupt_and_the_interrupted_turn_resumes():
    fight = duel(6)
    assert fight.refusal("manoeuvre", BLUE, unit="Hero", manoeuvre="wait").code == "no-words"
    fight.do("manoeuvre", BLUE, unit="Hero", manoeuvre="wait", words="if he comes closer")
    fight.end_turn().do("move", RED, unit="Villain", col=6, row=4)
    assert fight.refusal("interrupt", BLUE, unit="Hero").code == "gm-only"
    fight.do("interrupt", unit="Hero")
    assert (fight.acting, fight.hexes_left("Hero")) == (["Hero"], 1)
    assert fight.refusal("manoeuvre", BLUE, unit="Hero", manoeuvre="move").code == "interrupting"
    fight.do("attack", BLUE, unit="Hero", target="Villain", dice=MISS)
    fight.end_turn()
    assert (fight.acting, fight.hexes_left("Villain"), fight.state.turn.round) == (["Villain"], 3, 1)
    assert fight.refusal("interrupt", unit="Hero").code == "not-waiting"


def test_a_holstered_gun_takes_a_ready_or_a_fast_draw():
    fight = duel(weapon=PISTOL | {"carry": "holstered"})
    assert fight.refusal("attack", unit="Hero", target="Villain").code == "not-ready"
    assert fight.refusal("fast-draw", unit="Hero").code == "no-fast-draw"
    fight.do("edit-sheet", unit="Hero", skills="Fast-Draw (Knife) 18, Fast-Draw (Pistol) 12", combat_reflexes=1)
    fight.do("fast-draw", unit="Hero", dice=PASS)
    assert fight.last_roll.target == 13
    fight.do("attack", unit="Hero", target="Villain", dice=HIT)
    assert fight.questions


def test_an_empty_gun_is_reloaded_with_a_ready():
    fight = duel(weapon=PISTOL | {"shots": 1})
    fight.do("attack", unit="Hero", target="Villain", dice=MISS)
    fight.turns(2)
    assert fight.refusal("attack", unit="Hero", target="Villain").code == "empty"
    fight.do("ready", unit="Hero", weapon="Pistol")
    assert fight.sheet("Hero").character.weapons[0].shots_left == 1


def test_an_attack_from_hiding_reveals_the_attacker_and_is_his_turn():
    fight = duel().fighter("Sniper", "red", 12, 4, PISTOL, hidden=1, speed=6)
    fight.do("attack", unit="Sniper", target="Hero", dice=MISS)
    assert fight.turns(5) == ["Hero", "Villain", "Hero", "Sniper", "Villain"]
