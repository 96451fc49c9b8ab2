"""Attack, defence, damage and what an injury does."""

import pytest

from skirmish.rules.records.plan import Wall
from skirmish.rulesets.gurps.characters.weapons import read_damage
from skirmish.rulesets.gurps.combat.attacks import range_penalty
from skirmish.rulesets.gurps.dice import judge
from tests.rulesets.gurps.fights import FAIL, HIT, MISS, PASS, PISTOL, SWORD, Fight, duel
from tests.support.scenes import BLUE, RED

CRITICAL = [1, 1, 1]


def shoot(fight, dice=HIT, **fields):
    fight.do("attack", unit="Hero", target="Villain", dice=dice, **fields)
    return fight


def wounded(injury, then=(), **villain):
    """A critical hit for just so much, and the dice that follow it."""
    return shoot(duel(weapon=PISTOL | {"damage": f"1d+{injury - 1} pi"}, **villain), [*CRITICAL, 1, *then])


@pytest.mark.parametrize(
    ("total", "score", "verdict"),
    [
        (4, 1, "critical"),
        (5, 14, "success"),
        (5, 15, "critical"),
        (6, 15, "success"),
        (6, 16, "critical"),
        (12, 12, "success"),
        (13, 12, "failure"),
        (17, 20, "failure"),
        (17, 16, "failure"),
        (17, 15, "fumble"),
        (18, 25, "fumble"),
        (14, 5, "failure"),
        (15, 5, "fumble"),
    ],
)
def test_success_rolls(total, score, verdict):
    assert judge(total, score) == verdict


def test_range_costs_one_more_at_each_step_and_repeats_tenfold():
    steps = (2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500)
    for penalty, yards in enumerate(steps):
        assert (range_penalty(yards), range_penalty(yards + 1)) == (-penalty, -penalty - 1)


@pytest.mark.parametrize(
    ("damage", "rolled", "dr", "injury"),
    [
        ("1d pi-", 7, 2, 2),
        ("1d pi-", 3, 2, 1),
        ("1d pi", 2, 2, 0),
        ("1d cut", 5, 2, 4),
        ("1d pi+", 5, 0, 7),
        ("1d imp", 5, 2, 6),
        ("1d pi++", 5, 2, 6),
        ("1d burn", 5, 2, 3),
        ("1d(2) cr", 5, 5, 3),
    ],
)
def test_injury(damage, rolled, dr, injury):
    assert read_damage(damage)[0].injury(rolled, dr) == injury


@pytest.mark.parametrize(
    ("weapon", "distance", "manoeuvre", "score"),
    [
        (PISTOL, 7, "attack", 14 - 3),
        (PISTOL, 2, "all-out-attack", 15),
        (PISTOL, 2, "move-and-attack", 11),
        (PISTOL | {"bulk": -1}, 2, "move-and-attack", 12),
        (SWORD, 1, "all-out-attack", 18),
        (SWORD, 1, "move-and-attack", 9),
        (SWORD | {"skill": 11}, 1, "move-and-attack", 7),
    ],
)
def test_attack_scores(weapon, distance, manoeuvre, score):
    assert shoot(duel(distance, weapon), MISS, manoeuvre=manoeuvre).last_roll.target == score


def test_the_odds_come_before_the_dice():
    assert duel(7).foresee("attack", unit="Hero", target="Villain", modifier=-1, reason="dusk")[1:] == [
        "Roll 10 or less: on target 50%",
        "Past Dodge 8: 37.5%",
    ]


@pytest.mark.parametrize(("seconds", "bonus"), [(1, 2), (2, 3), (3, 4), (4, 4)])
def test_aim_adds_acc_and_more_for_patience(seconds, bonus):
    fight = duel()
    for _second in range(seconds):
        fight.do("aim", BLUE, unit="Hero", target="Villain")
        fight.turns(2)
    assert "aimed" not in fight.foresee("attack", unit="Hero", target="Villain", manoeuvre="move-and-attack")[0]
    assert shoot(fight, MISS).last_roll.target == 14 + bonus


@pytest.mark.parametrize(("answer", "keeps"), [("dodge", False), ("none", True)])
def test_defending_spoils_an_aim(answer, keeps):
    fight = duel(1)
    fight.do("aim", unit="Hero", target="Villain")
    fight.end_turn().do("attack", unit="Villain", target="Hero", dice=HIT)
    fight.answer(answer, BLUE, dice=[1, 1, 1])
    assert bool(fight.sheet("Hero").aim) == keeps


def test_a_low_wall_is_cover_and_a_high_one_stops_the_shot():
    def behind(height_m):
        fight = Fight(Wall(id="wall", points=((3.66, 0), (3.66, 9)), height_m=height_m), fog=False)
        return fight.fighter("Hero", "blue", 2, 4, PISTOL, speed=7).fighter("Villain", "red", 4).start()

    assert shoot(behind(1), MISS).last_roll.target == 12
    assert behind(3).refusal("attack", unit="Hero", target="Villain").code == "no-sight"


def test_melee_needs_the_reach():
    assert duel(2, SWORD).refusal("attack", unit="Hero", target="Villain").code == "out-of-reach"
    assert shoot(duel(2, SWORD | {"reach": 2})).questions


def test_the_defender_chooses_and_bullets_can_only_be_dodged():
    numbers = {"skills": "Shield 12", "combat_reflexes": 1}
    assert list(shoot(duel(**numbers)).options()) == ["dodge", "none"]
    fight = shoot(duel(1, SWORD, **numbers))
    assert list(fight.options().values())[:3] == ["Parry with Sword 11 (62.5%)", "Block 10 (50%)", "Dodge 9 (37.5%)"]
    assert fight.refusal("answer", BLUE, question=fight.questions[0].id).code == "not-yours"
    fight.answer("", RED, dice=[5, 5, 1])
    assert (fight.log()[-1], fight.sheet("Villain").injury) == ("Villain defends: Parry with Sword", 0)


@pytest.mark.parametrize(("facing", "dodge"), [(3, 8), (2, 8), (4, 8), (1, 6), (5, 6), (0, None)])
def test_side_and_rear_hexes(facing, dodge):
    fight = duel()
    fight.do("face", unit="Villain", facing=facing)
    shoot(fight, [*HIT, 1, 1])
    assert fight.options()["dodge"].startswith(f"Dodge {dodge} ") if dodge else fight.sheet("Villain").injury == 2


@pytest.mark.parametrize(("condition", "dodge"), [({"lying": 1}, 5), ({"stunned": 1}, 4), ({"hp_left": 3}, 4)])
def test_what_hinders_a_defence(condition, dodge):
    fight = duel()
    fight.do("edit-condition", unit="Villain", **condition)
    assert shoot(fight).options()["dodge"].startswith(f"Dodge {dodge} ")


@pytest.mark.parametrize(
    ("manoeuvre", "options"), [("all-out-attack", []), ("move-and-attack", ["dodge", "none"])], ids=str
)
def test_a_reckless_attack_costs_defences_until_the_next_turn(manoeuvre, options):
    fight = duel(1, SWORD).end_turn()
    fight.do("attack", unit="Villain", target="Hero", manoeuvre=manoeuvre, dice=[6, 6, 5])
    shoot(fight.end_turn(), [*HIT, 1])
    assert (list(fight.options()) if fight.questions else []) == options
    if options:
        fight.answer(dice=PASS)
    fight.turns(2)
    assert "parry" in shoot(fight).options()


def test_shock_tells_on_the_next_turn_only():
    fight = wounded(5, st=19).end_turn()
    fight.do("move", unit="Villain", col=3, row=4)
    assert fight.foresee("attack", unit="Villain", target="Hero")[0] == "Sword 14, shock −4"
    fight.turns(2)
    assert fight.foresee("attack", unit="Villain", target="Hero")[0] == "Sword 14"


def test_more_than_half_his_hp_may_stun_him_until_he_recovers():
    assert not wounded(5, FAIL).sheet("Villain").stunned
    fight = wounded(6, [4, 5, 5]).end_turn(dice=FAIL)
    assert fight.refusal("move", RED, unit="Villain", col=5, row=4).code == "stunned"
    fight.end_turn().end_turn(dice=PASS)
    assert (fight.sheet("Villain").stunned, fight.sheet("Villain").lying, fight.hexes_left("Villain")) == (0, 1, 0)
    fight.turns(2)
    assert fight.hexes_left("Villain") == 1


@pytest.mark.parametrize(
    ("ht", "dice", "state"),
    [(10, [4, 5, 5], (True, False)), (10, [5, 5, 5], (False, True)), (15, [6, 6, 5], (False, True))],
    ids=["by 4", "by 5", "critically"],
)
def test_a_major_wound_knocks_him_out_if_he_fails_badly(ht, dice, state):
    villain = wounded(6, dice, ht=ht).sheet("Villain")
    assert (villain.stunned, villain.senseless, villain.lying) == (*state, True)


@pytest.mark.parametrize(("hp", "injury", "shock"), [(19, 3, 3), (20, 3, 1), (20, 1, 0), (42, 11, 2), (30, 15, 4)])
def test_shock_is_by_tenths_of_his_hp_from_twenty_up(hp, injury, shock):
    assert wounded(injury, st=hp).sheet("Villain").shock_due == shock


@pytest.mark.parametrize(("weapon", "working"), [(SWORD, "Sword 14, lying −4"), (PISTOL, "Pistol 14")])
def test_lying_hinders_an_attack_in_melee_only(weapon, working):
    fight = duel(1, weapon)
    fight.do("edit-condition", unit="Hero", lying=1)
    assert fight.foresee("attack", unit="Hero", target="Villain")[0] == working


@pytest.mark.parametrize(("kind", "dr", "injury"), [("cr", 0, 0), ("cut", 0, 1), ("imp", 0, 2), ("imp", 1, 0)])
def test_any_blow_but_a_crushing_one_does_a_point_of_damage(kind, dr, injury):
    fight = shoot(duel(1, SWORD | {"damage": f"1d-3 {kind}"}, dr=dr))
    fight.answer("none", dice=[1])
    assert fight.sheet("Villain").injury == injury


@pytest.mark.parametrize(("damage", "dice", "injury"), [("3 cut", [], 4), ("1d fat", [5], 0), ("1d cr dkb", [2], 2)])
def test_damage_may_have_no_dice_or_do_no_injury(damage, dice, injury):
    fight = shoot(duel(1, SWORD | {"damage": damage}))
    fight.answer("none", dice=dice)
    assert fight.sheet("Villain").injury == injury


def test_high_pain_threshold():
    fight = wounded(6, [4, 4, 5], high_pain_threshold=1)
    assert (fight.last_roll.target, fight.sheet("Villain").stunned, fight.sheet("Villain").shock_due) == (13, False, 0)


def test_under_a_third_of_his_hp_halves_move():
    assert [wounded(injury, PASS, st=12).end_turn().hexes_left("Villain") for injury in (8, 9)] == [5, 3]


def test_at_zero_he_rolls_each_turn_or_passes_out():
    fight = wounded(10, PASS).end_turn(dice=PASS)
    assert (fight.acting, fight.last_roll.target) == (["Villain"], 10)
    fight.do("edit-condition", unit="Villain", hp_left=-29)
    fight.end_turn().end_turn(dice=[3, 3, 3])
    assert (fight.last_roll.target, fight.sheet("Villain").senseless) == (8, True)
    assert fight.turns(2) == ["Hero", "Hero"]


@pytest.mark.parametrize(
    ("injury", "dice", "fate"),
    [
        (19, FAIL, ""),
        (20, FAIL, "fallen"),
        (30, [*PASS, *FAIL], "fallen"),
        (59, PASS * 4 + FAIL, ""),
        (60, [], "fallen"),
    ],
)
def test_death(injury, dice, fate):
    fight = wounded(injury, dice)
    assert (fight["Villain"].fate, fight.dice.faces) == (fate, [])


def test_every_die_of_an_attack_can_be_typed():
    fight = duel()
    fight.do("configure", real_dice=1)
    shoot(fight, ())
    for answer, actor in (("3 3 3", BLUE), ("dodge", RED), ("6 5 4", RED), ("4 4", BLUE), ("6 6 1", RED)):
        fight.answer(answer, actor)
    assert (fight.sheet("Villain").injury, fight.sheet("Villain").stunned, fight.questions) == (8, True, [])
    assert sum("attacks" in line for line in fight.log()) == 1


def test_the_gm_can_modify_a_defence_while_it_is_being_chosen_but_not_a_roll_already_made():
    fight = shoot(duel())
    assert fight.refusal("modify-roll", unit="Hero", roll="attack", amount=-9).code == "thrown"
    fight.do("modify-roll", unit="Villain", roll="defence", amount=3, label="dodge and drop")
    assert fight.options()["dodge"] == "Dodge 11 (62.5%)"
    fight.answer(dice=[5, 5, 1])
    fight.turns(2)
    assert shoot(fight).options()["dodge"].startswith("Dodge 8")


def test_a_player_can_neither_grant_a_bonus_nor_edit_his_way_out_of_a_hit():
    fight = duel()
    assert fight.refusal("attack", BLUE, unit="Hero", target="Villain", modifier=1).code == "gm-only"
    assert shoot(fight).refusal("edit-sheet", RED, unit="Villain", dr=50).code == "waiting"


def test_an_attack_that_is_called_off_can_be_made_again():
    fight = shoot(duel())
    fight.do("place", unit="Villain", col=9, row=4)
    assert not fight.questions
    assert shoot(fight, MISS).end_turn().acting == ["Villain"]
