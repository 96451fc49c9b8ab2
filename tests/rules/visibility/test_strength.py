"""Strength as each viewpoint counts it, who has won, and what spectators see of the victors."""

import pytest

from skirmish.rules.actor import SPECTATORS, THE_GM
from skirmish.rules.words import in_english
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import Scene
from tests.support.sketches import house

BARN = house("barn", 20, 0, 28, 6, 4)
IN_THE_BARN = {"col": 24, "row": 3}


def brawl():
    """Ann faces Bob and Cid in the open. Dan, on their side, is out of her sight."""
    scene = Scene(BARN).add("Ann", "blue", 2, 10).add("Bob", "red", 5, 10).add("Cid", "red", 6, 12)
    return scene.add("Dan", "red", 22, 2).start()


def counted(scene, viewpoint):
    return {each.side.id: (each.standing, each.fallen) for each in scene.view(viewpoint).strengths}


def test_a_side_counts_its_own_and_only_the_enemies_it_has_seen():
    scene = brawl().add("Eve", "red", 3, 12, hidden=1)
    assert counted(scene, "blue") == counted(scene, SPECTATORS) == {"blue": (1, 0), "red": (2, 0)}
    assert counted(scene, "red") == counted(scene, "gm") == {"blue": (1, 0), "red": (4, 0)}


def test_an_enemy_out_of_sight_counts_as_last_seen_until_he_is_seen_again():
    scene = brawl()
    scene.do("place", unit="Bob", **IN_THE_BARN)
    scene.do("edit-sheet", unit="Bob", hp=0)
    assert counted(scene, "blue")["red"] == (2, 0)
    scene.do("place", unit="Bob", col=5, row=10)
    assert counted(scene, "blue")["red"] == (1, 1)


def test_a_token_cleared_away_is_a_loss_only_if_it_was_down():
    scene = brawl()
    scene.do("edit-sheet", unit="Bob", hp=0)
    for name in ("Bob", "Cid", "Dan"):
        scene.do("remove-unit", unit=name)
    assert [counted(scene, each)["red"] for each in ("gm", "blue", "red", SPECTATORS)] == [(0, 1)] * 4


def test_squads_are_counted_in_men_with_those_who_fled_or_gave_up():
    fight = Skirmish().squad("B", "blue", 5, 5).squad("R", "red", 9, 5).squad("S", "red", 9, 8).start()
    fight.do("edit-squad", unit="R", fresh=3, out=2)
    fight.do("edit-unit", unit="R", fate="scattered")
    fight.do("edit-unit", unit="S", fate="captured")
    fight.do("edit-squad", unit="B", fresh=4, wounded=1)
    blue, red = fight.view("blue").strengths
    assert (blue.standing, blue.unhurt) == (5, 4)
    assert (red.standing, red.fallen, red.fled, red.captured) == (0, 2, 3, 5)


def test_a_move_that_changes_no_strength_counts_nothing_again():
    scene = brawl()
    before = scene.view("blue")
    strengths = before.strengths
    scene.do("place", unit="Bob", col=5, row=11)
    assert before.after(scene.state).strengths is strengths


@pytest.mark.parametrize("fate", ["fallen", "escaped", "captured"])
def test_the_side_that_holds_the_field_wins_and_spectators_still_see_it(fate):
    scene = brawl().add("Eve", "red", 3, 12, hidden=1).add("Fay", "blue", 26, 15, hidden=1)
    scene.do("configure", sight_range_m=8)
    scene.do("edit-unit", unit="Ann", fate=fate)
    scene.do("finish")
    assert scene.seen_by(SPECTATORS) == ["Bob", "Cid", "Dan"]
    assert scene.log(SPECTATORS)[-2:] == ["The battle is over", "Victory: Red"]


def test_when_the_only_players_are_wiped_out_spectators_keep_the_victors_and_learn_no_more():
    scene = brawl()
    scene.do("edit-side", side="red", run_by_players=0)
    scene.do("remove-unit", unit="Ann")
    scene.do("place", unit="Bob", col=5, row=14)
    assert scene.seen_by(SPECTATORS) == ["Bob", "Cid"]


def test_a_side_that_is_still_in_hiding_is_not_beaten():
    scene = Scene(BARN).add("Ann", "blue", hidden=1, **IN_THE_BARN).add("Bob", "red", 5, 10).start()
    assert scene.seen_by(SPECTATORS) == []


def test_nobody_wins_a_battle_broken_off_until_the_gm_names_a_winner():
    scene = brawl()
    scene.do("finish")
    assert (scene.state.turn.winner, scene.log()[-1]) == ("", "The battle is over")
    assert scene.refusal("finish").code == "not-in-play"
    assert scene.refusal("finish", winner="green").code == "unknown-side"
    scene.do("finish", winner="blue")
    scene.do("finish", winner="")
    scene.do("finish", winner="red")
    assert scene.log()[-3:] == ["Victory: Blue", "No side has won", "Victory: Red"]
    scene.do("start")
    assert scene.state.turn.winner == ""


def test_the_odds_of_a_roll_are_closed_with_its_sheet():
    fight = Skirmish(sheets_open=False).squad("B", "blue", 5, 5).squad("R", "red", 9, 5).start()
    fight.do("test-composure", unit="R")
    told = {
        side: [roll for event in fight.events if side in event.audience for roll in event.rolls][-1]
        for side in ("blue", "red")
    }
    assert told["blue"].chance is None
    assert 0 < told["red"].percent < 100


def test_the_gm_is_offered_the_end_once_a_side_has_beaten_an_enemy():
    def offered():
        return [
            in_english(note)
            for each in scene.choices(THE_GM).general_actions()
            if each.verb == "finish"
            for note in each.notes
        ]

    scene = Scene().add("Ann", "blue", 2, 10).start()
    assert offered() == []
    scene.add("Bob", "red", 5, 10).do("edit-sheet", unit="Bob", hp=0)
    assert offered() == ["Only one side is left: Blue."]
