"""Walking with no turns, following a leader, meeting the enemy, and fight after fight."""

from dataclasses import replace

import pytest

from skirmish.autopilot.pilot import is_decided
from skirmish.autopilot.trial import play_out
from skirmish.geometry.shapes import rectangle
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.play import Start
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.plan import Building, Floor, Opening, Stairs, Wall
from skirmish.rules.words import in_english
from tests.support.scenes import BLUE, Scene
from tests.support.sketches import sketch

RULESETS = ["freeform", "monastyr", "gurps"]


def corner():
    """A corridor, and an enemy round the corner at its end."""
    walls = Wall(id="north", points=((0, 1), (10, 1))), Wall(id="east", points=((10, 1), (10, 9)))
    scene = Scene(*walls, cols=12, rows=9)
    scene.add("a", "blue", 2, 0).add("b", "blue", 1, 0).add("c", "blue", 0, 0).add("n", "red", 10, 8)
    scene.do("explore")
    return scene


def dungeon(ruleset):
    """Three rooms in a row with shut doors between: the party, `n` and `o`, and `z`."""
    walls = [Wall(id=f"wall{x}", points=((x, -1), (x, 9))) for x in (6.2, 14.4)]
    doors = [Opening(id=f"door{index}", host=wall.id, along=0.35, width_m=2) for index, wall in enumerate(walls)]
    scene = Scene(*walls, *doors, ruleset=ruleset, cols=24, rows=6)
    for name, col, row in (("a", 2, 2), ("b", 1, 2), ("n", 11, 2), ("o", 11, 3), ("z", 20, 2)):
        verb = "add-unit" if ruleset != "monastyr" else "add-hero" if name == "a" else "add-squad"
        scene.do(verb, name=name, side="blue" if name < "n" else "red", col=col, row=row)
    scene.do("explore")
    scene.do("lead", BLUE, unit="a")
    return scene


def places(scene, names):
    return [(scene[name].col, scene[name].row) for name in names]


def names(scene, ids):
    return "".join(sorted(scene.state.units[each].name for each in ids))


def buttons(scene, actor=THE_GM):
    return [in_english(action.label) for action in scene.choices(actor).general_actions()]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_party_walks_meets_fights_and_walks_on_twice(ruleset):
    scene = dungeon(ruleset)
    for goal, enemies, sleepers in ((9, "no", "z"), (18, "z", "")):
        assert "Let them walk on" not in buttons(scene)
        assert "stops short: sighted" in in_english(scene.do("move", BLUE, unit="a", col=goal, row=2).notice)
        assert scene["a"].col < goal
        assert "Let them walk on" in buttons(scene)
        assert "Let them walk on" not in buttons(scene, BLUE)

        scene.do("start", surprised="")
        assert names(scene, scene.state.out) == sleepers
        assert {entry.unit for entry in scene.view("gm").queue}.isdisjoint(scene.state.out)
        assert [bar.standing for bar in scene.view("gm").strengths][1] == sum(
            scene.state.standing[scene[each].id] for each in enemies
        )
        first_round, acted = scene.state.turn.round, []
        while scene.state.turn.round == first_round:
            acted.append(scene.acting[0])
            scene.do("end-turn", unit=acted[-1])
        assert "".join(sorted(acted)) == f"ab{enemies}"

        for enemy in enemies:
            scene.do("edit-unit", unit=enemy, fate="fallen")
        assert is_decided(scene.state)
        assert "Go on exploring" in buttons(scene)
        scene.do("explore")
        assert (scene.view("blue").progress.phase, scene.acting) == ("exploring", [])


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_surprised_lose_their_first_turn_only(ruleset):
    scene = dungeon(ruleset)
    scene.do("move", BLUE, unit="a", col=9, row=2)
    scene.do("start", surprised=f"{scene['n'].id} {scene['b'].id}")
    turns = {1: [], 2: []}
    while (number := scene.state.turn.round) < 3:
        turns[number].append(scene.acting[0])
        scene.do("end-turn", unit=scene.acting[0])
    assert [sorted(each) for each in turns.values()] == [list("ao"), list("abno")]
    assert scene.refusal("surprise", unit="a").code == "too-late"


def test_there_is_no_allowance_and_no_attacking():
    scene = Scene(cols=90, rows=3).add("a", "blue", 0, 0).add("n", "red", 1, 1)
    scene.do("explore")
    assert scene.refusal("attack", BLUE, unit="a", target="n").code == "not-in-play"
    assert scene.do("move", BLUE, unit="a", col=89, row=0).notice is None
    assert (scene["a"].col, scene["a"].spent_m) == (89, 0)
    assert len(scene.choices(BLUE).ways(scene["a"].id).costs) < 60
    assert scene.refusal("move", BLUE, unit="n", col=5, row=0).code == "not-yours"


def test_a_locked_door_is_named_and_can_be_forced():
    scene = sketch("a .L. .", start=False)
    scene.do("explore")
    assert "locked" in in_english(scene.refusal("move", BLUE, unit="a", col=3, row=0).reason)
    scene.do("move", BLUE, unit="a", col=1, row=0)
    scene.do("use-door", BLUE, unit="a", door="L3_0", deed="force")
    scene.answer("yes")
    scene.do("move", BLUE, unit="a", col=3, row=0)
    assert scene["a"].col == 3


def test_followers_trail_their_leader_and_go_back_with_him():
    scene = corner()
    scene.do("lead", BLUE, unit="a")
    scene.do("move", BLUE, unit="a", col=4, row=0)
    assert places(scene, "abc") == [(4, 0), (3, 0), (2, 0)]
    scene.do("take-back", BLUE, unit="a")
    assert places(scene, "abc") == [(2, 0), (1, 0), (0, 0)]


def test_followers_come_through_a_door_and_up_the_stairs():
    outline = rectangle(4, 0, 10, 5)
    scene = Scene(
        Building(id="house", points=outline),
        Opening(id="door", host="house", edge=3),
        Floor(id="upstairs", points=outline, level=2, building="house"),
        Stairs(id="stairs", points=((5.5, 0.5),), to_level=2),
    )
    scene.add("a", "blue", 2, 2).add("b", "blue", 1, 2).do("explore")
    scene.do("lead", BLUE, unit="a")
    scene.do("move", BLUE, unit="a", col=9, row=4, level=2)
    assert scene["b"].level == 2
    assert scene.state.in_contact(scene["a"], scene["b"])


def test_another_players_unit_follows_only_while_he_wishes():
    scene, first = corner(), replace(BLUE, teammates=frozenset({"other"}))
    second = replace(BLUE, seat="other", teammates=frozenset({BLUE.seat}))
    scene.do("lead", first, unit="a")
    scene.state = scene.state.having(replace(scene["c"], seat="other"))
    scene.do("move", first, unit="a", col=5, row=0)
    assert places(scene, "bc") == [(4, 0), (0, 0)]
    assert scene.refusal("follow", first, unit="c", leader="a").code == "not-yours"
    scene.do("follow", second, unit="c", leader="a")
    assert scene.refusal("follow", first, unit="a", leader="c").code == "bad-leader"
    scene.do("move", first, unit="a", col=6, row=0)
    assert places(scene, "c") == [(4, 0)]
    scene.do("move", second, unit="c", col=1, row=0)
    scene.do("move", first, unit="a", col=7, row=0)
    assert places(scene, "c") == [(1, 0)]


def test_those_round_the_corner_are_surprised_and_a_known_enemy_stops_nobody():
    scene = corner()
    scene.do("lead", BLUE, unit="a")
    scene.do("move", BLUE, unit="a", col=11, row=3)
    assert places(scene, "abc") == [(10, 0), (9, 0), (8, 0)]
    assert names(scene, Start().lined_up(scene.state).exploration.surprised) == "bc"
    scene.do("decline-fight")
    assert scene.do("move", BLUE, unit="a", col=11, row=3).notice is None
    assert scene.refusal("decline-fight").code == "no-meeting"


def test_the_fallen_stop_nobody():
    scene = corner()
    scene.add("z", "red", 3, 5).do("adjust-hp", unit="n", by=-99)
    assert scene.do("move", BLUE, unit="a", col=11, row=3).notice is None
    assert "Let them walk on" not in buttons(scene)
    scene.do("start")
    assert names(scene, scene.state.out) == "n"


def test_a_hidden_watcher_offers_the_fight_and_the_party_learns_nothing():
    watched, alone = corner(), corner()
    watched.do("edit-unit", unit="n", hidden="yes")
    alone.do("remove-unit", unit="n")
    for scene in (watched, alone):
        assert scene.do("move", BLUE, unit="a", col=11, row=3).notice is None
    assert (watched.log("blue")[-3:], watched.state.turn) == (alone.log("blue")[-3:], alone.state.turn)
    assert buttons(watched, BLUE) == buttons(alone, BLUE)
    assert "Let them walk on" in buttons(watched)
    assert "a" in names(watched, Start().lined_up(watched.state).exploration.surprised)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_sleeper_joins_by_the_gms_press_or_by_being_met(ruleset):
    scene = dungeon(ruleset)
    scene.do("move", BLUE, unit="a", col=9, row=2)
    scene.do("start")
    fight = scene.state
    scene.do("join-fight", units="z")
    assert not scene.state.out
    assert scene.refusal("join-fight", units="z").code == "in-fight"
    scene.state = fight
    scene.do("move", unit="z", col=8, row=4)
    assert not scene.state.out
    assert scene["z"].col > 12
    assert "z joins the fight" in scene.log()


def test_one_left_out_in_plain_sight_joins_when_attacked():
    scene = Scene().add("a", "blue", 0, 0).add("n", "red", 1, 0).add("z", "red", 20, 9)
    scene.do("explore")
    scene.do("start", out="n", surprised="", dice=[20, 1])
    scene.do("move", BLUE, unit="a", col=0, row=1)
    assert names(scene, scene.state.out) == "n"
    scene.do("attack", BLUE, unit="a", target="n")
    assert not scene.state.out


def test_wounds_are_kept_and_initiative_is_rolled_anew():
    scene = Scene().add("a", "blue", 0, 0, max_hp=9).add("n", "red", 1, 0)
    scene.do("explore")
    scene.do("start", dice=[20, 1])
    scene.do("adjust-hp", unit="a", by=-4)
    scene.do("finish")
    scene.do("explore")
    scene.do("start", dice=[1, 20])
    assert (scene.acting, scene["a"].sheet["hp"]) == (["n"], 5)


def test_a_gurps_fight_opens_with_its_contest():
    scene = dungeon("gurps")
    scene.do("move", BLUE, unit="a", col=9, row=2)
    scene.do("call-contest", units=f"{scene['a'].id} {scene['n'].id}")
    assert names(scene, scene.state.out) == "z"
    for verb in ("reveal-declarations", "roll-contest"):
        scene.do(verb)
    assert (scene.state.turn.round, scene.acting in (["a"], ["n"])) == (1, True)


def test_a_forecast_leaves_the_sleepers_out_of_the_losses():
    scene = dungeon("monastyr")
    scene.do("edit-squad", unit="z", fresh=20)
    scene.do("move", BLUE, unit="a", col=9, row=2)
    scene.do("start")
    assert play_out(scene.state, scene.dice).losses["red"] <= 10


def test_bad_lineups_are_refused():
    scene = Scene().add("a", "blue", 0, 0)
    assert scene.refusal("start", surprised="a").code == "not-exploring"
    scene.do("explore")
    assert scene.refusal("explore").code == "exploring"
    assert scene.refusal("start", out="a").code == "no-units"
    assert scene.refusal("start", out="nobody").code == "unknown-unit"


def test_the_queue_lists_those_in_sight_and_then_marks_the_surprised():
    scene = dungeon("monastyr")
    assert [entry.label for entry in scene.view("blue").queue] == ["a", "b"]
    scene.do("start", surprised="b", out="z")
    (entry,) = (each for each in scene.view("blue").queue if each.label == "b")
    assert in_english(entry.note) == "surprised"


def test_a_party_walks_through_the_dark_over_unexplored_ground():
    scene = dungeon("freeform")
    scene.do("configure", light="dark", unexplored="yes")
    scene.do("edit-unit", unit="a", light_m=1)
    for col in range(3, 9):
        if col == 6:
            scene.do("use-door", BLUE, unit="a", door="door0", deed="open")
        scene.do("move", BLUE, unit="a", col=col, row=2)
    assert scene.state.in_contact(scene["a"], scene["b"])
    assert scene.seen_by("blue") == ["a", "b"]
    # The torch is seen from further off than it shows.
    assert names(scene, Start().lined_up(scene.state).exploration.surprised) == "ab"


def meeting():
    scene = corner()
    scene.do("lead", BLUE, unit="a")
    scene.do("move", BLUE, unit="a", col=11, row=1)
    return scene


def test_the_offer_of_a_fight_goes_with_the_enemy_that_was_sighted():
    scene = meeting()
    assert scene.state.exploration.sighted
    for name in "nabc":
        scene.do("remove-unit", unit=name)
    assert scene.state.exploration.sighted == ()


def test_one_who_lay_out_of_a_fight_joins_it_when_healed_beside_it():
    scene = meeting()
    scene.do("edit-sheet", unit="b", hp=0)
    scene.do("start")
    assert scene["b"].id in scene.state.out
    scene.do("adjust-hp", unit="b", by=3)
    assert scene["b"].id not in scene.state.out


def test_a_party_that_the_gm_moves_together_stays_a_party():
    scene = corner()
    scene.do("lead", BLUE, unit="a")
    following = scene.state.exploration.following
    scene.do("move-together", units=" ".join(scene[name].id for name in "abc"), col=6, row=0)
    assert scene.state.exploration.following == following
    assert min(col for col, _row in places(scene, "abc")) > 3


def test_take_back_names_the_follower_who_has_changed_since():
    scene = corner()
    scene.do("lead", BLUE, unit="a")
    scene.do("move", BLUE, unit="a", col=5, row=0)
    scene.do("adjust-hp", unit="c", by=-1)
    assert in_english(scene.refusal("take-back", BLUE, unit="a").reason).startswith("c has done something else")


def test_the_gm_is_warned_that_a_hidden_ambusher_gets_no_turn():
    scene = meeting()
    scene.do("edit-unit", unit="n", hidden="yes")
    lines = Start(surprised=(scene["a"].id,), out=()).preview(CommandContext(scene.state, THE_GM)).lines
    assert in_english(lines[-1]) == "Hidden, and so with no turn until revealed: n."
