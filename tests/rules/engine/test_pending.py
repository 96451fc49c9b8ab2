"""A question stands only as long as its subject does, and goes to whoever has the say."""

import pytest

from skirmish.autopilot.pilot import Pilot
from skirmish.rules.records.plan import Opening
from skirmish.rules.records.questions import Question
from tests.autopilot.pilots import choice
from tests.rulesets.gurps import fights
from tests.rulesets.monastyr.muster import HIT, MISS, Skirmish
from tests.support.scenes import BLUE
from tests.support.sketches import sketch


def duel_prompt():
    fight = Skirmish().hero("H", "blue", 2, 5).squad("B", "blue", 1, 1).squad("R", "red", 6, 5, men=3).start()
    fight.do("duel", BLUE, unit="H", target="R", men=2)
    assert fight.finish_round().asked.startswith("H against 2 men of R")
    return fight


@pytest.mark.parametrize(
    ("verb", "fields"),
    [
        ("wound", {"wound": "mortal"}),
        ("edit-unit", {"fate": "captured"}),
        ("edit-unit", {"hidden": 1}),
        ("remove-unit", {}),
        ("place", {"col": 20, "row": 15}),
        ("break-off", {"target": "R"}),
    ],
)
def test_a_duels_prompt_ends_with_the_duel_and_play_goes_on(verb, fields):
    fight = duel_prompt()
    fight.do(verb, unit="H", **fields)
    assert (fight.questions, fight.state.turn.round) == ([], 2)
    assert any(line.startswith("Called off: H against") for line in fight.log())


def test_a_prompt_is_brought_up_to_date():
    fight = duel_prompt()
    fight.do("wound", unit="R", wound="mortal", duel="H")
    assert fight.asked.startswith("H against 1 man of R")


def deployment_roll():
    fight = Skirmish(real_dice=True).hero("H", "blue", 2, 5).hero("S", "red", 9, 5)
    fight.do("deployment", form="contest")
    assert "Authority" in fight.asked
    return fight


def test_the_start_calls_off_a_deployment_roll():
    fight = deployment_roll()
    fight.do("start")
    assert fight.asked == "H, Reflex: roll 3d20"


def test_another_way_to_deploy_calls_off_the_contest():
    fight = deployment_roll()
    fight.do("deployment", form="gm")
    assert fight.questions == []


def test_squads_that_are_parted_roll_no_melee():
    fight = Skirmish(real_dice=True).squad("B", "blue", 5, 5).squad("R", "red", 6, 5).start()
    fight.do("engage", unit="B", target="R")
    fight.do("rule-fight", unit="B", target="R", fighting=0)
    assert (fight.questions, fight.state.turn.round) == ([], 2)


def test_a_melee_that_now_needs_other_dice_is_started_again():
    fight = Skirmish(real_dice=True).squad("B", "blue", 5, 5, kind="orcs").squad("R", "red", 6, 5).start()
    fight.do("engage", unit="B", target="R")
    fight.answer()
    fight.do("house-rules", orc_dice=3)
    assert fight.asked == "B, Fencing: roll 15d20"


def test_nobody_is_asked_about_forcing_a_door_that_is_gone():
    scene = sketch(". aL.")
    door = scene.only(Opening).id
    scene.do("use-door", BLUE, unit="a", door=door, deed="force")
    scene.do("delete-things", things=door)
    assert not scene.state.all(Question)


@pytest.mark.parametrize("run_by_players", [True, False])
def test_the_winners_choice_of_wounds_is_not_the_losers_autopilots(run_by_players):
    fight = Skirmish().squad("B", "blue", 5, 5).squad("R", "red", 6, 5).start()
    fight.do("edit-side", side="blue", run_by_players=int(run_by_players))
    fight.do("engage", unit="B", target="R", dice=[HIT] * 4 + [MISS] * 6)
    assert choice(fight, {"red"}) is Pilot().for_unit(fight.state, fight["R"]) is None
    assert choice(fight, {"blue"}).verb == "answer"


def test_the_gms_choice_of_defence_is_not_the_attackers_autopilots():
    fight = fights.duel()
    fight.do("edit-side", side="red", run_by_players=0)
    fight.do("attack", unit="Hero", target="Villain", weapon="Pistol", dice=fights.HIT)
    assert choice(fight, {"blue"}) is None
    assert choice(fight, {"red"}).verb == "answer"
