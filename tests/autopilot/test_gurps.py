from skirmish.rules.records.plan import Ladder
from tests.autopilot.pilots import choice, give, hunt, play_turn, simply
from tests.rulesets.gurps.fights import PISTOL, SWORD, Fight
from tests.support.sketches import house


def facing(distance, weapon, **numbers):
    fight = Fight(cols=60).fighter("a", "blue", 2, 4, weapon, speed=7, **numbers)
    return fight.fighter("n", "red", 2 + distance, 4)


def test_a_near_shot_is_taken_and_a_far_one_is_aimed_first():
    assert choice(facing(3, PISTOL).start()).verb == "attack"
    far = simply(facing(20, PISTOL).start())
    assert play_turn(far, "a") == ["aim", "end-turn"]
    assert play_turn(far, "n") == ["manoeuvre", "end-turn"]
    assert choice(far).verb == "attack"


def test_he_closes_when_no_aim_would_do():
    assert choice(facing(50, PISTOL | {"skill": 10}).start()).verb == "move"


def test_he_draws_before_he_shoots_and_fast_if_he_can():
    holstered = PISTOL | {"carry": "holstered"}
    assert play_turn(facing(3, holstered).start(), "a") == ["ready", "end-turn"]
    assert choice(facing(3, holstered | {"fast_draw": 14}).start()).verb == "fast-draw"


def test_an_empty_gun_is_reloaded():
    fight = facing(3, PISTOL | {"shots": 1}).start()
    fight.dice.faces += [6, 5, 5]
    assert play_turn(fight, "a") == ["attack", "end-turn"]
    assert play_turn(fight.end_turn(), "a") == ["ready", "end-turn"]


def test_a_swordsman_steps_up_and_strikes():
    assert play_turn(facing(2, SWORD).start(), "a")[:2] == ["move", "attack"]


def test_a_pikeman_steps_back_to_strike():
    assert play_turn(facing(1, SWORD | {"reach": 2, "least_reach": 2}).start(), "a")[:2] == ["move", "attack"]


def test_a_ladder_too_long_for_one_second_is_passed_over_for_another_way():
    ladders = (
        Ladder(id="long", points=((7.6, 4),), building="high"),
        Ladder(id="short", points=((20.4, 4),), building="low"),
    )
    houses = house("high", 8, 2, 12, 7, 4.4), house("middle", 12, 2, 16, 7, 3.2), house("low", 16, 2, 20, 7, 2)
    fight = Fight(*houses, *ladders, fog=False).fighter("a", "blue", 2, 4, SWORD, speed=7, move=5)
    assert hunt(fight.fighter("n", "red", 11, 4, level=1).start(), rounds=12)


def test_in_a_contest_it_declares_for_its_side_and_leaves_the_reveal_to_the_gm():
    fight = facing(3, PISTOL).contest()
    declaration = choice(fight, {"blue"})
    assert (declaration.verb, declaration.action) == ("declare", "attack")
    give(fight, declaration)
    assert choice(fight, {"blue"}) is None

    verbs = []
    for _step in range(3):
        give(fight, command := choice(fight))
        verbs.append(command.verb)
    assert verbs == ["declare", "reveal-declarations", "roll-contest"]
    assert choice(fight).verb == "carry-out"


def test_it_does_not_peek_at_a_sealed_declaration():
    def answer_to(action):
        return choice(facing(6, SWORD).contest().declare("n", action), {"blue"})

    assert answer_to("all-out-dodge") == answer_to("do-nothing")
    assert answer_to("do-nothing").action == "move"
