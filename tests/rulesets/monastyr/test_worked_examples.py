"""The article's own examples."""

import pytest

from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.procedure import Procedure
from skirmish.rules.words import in_english
from skirmish.rulesets.monastyr.sheet import Men
from skirmish.rulesets.monastyr.wounds import wound_men
from tests.rulesets.monastyr.muster import FAIL, HIT, MISS, PASS, Skirmish, middle
from tests.support.scenes import BLUE, RED

pytestmark = pytest.mark.worked_example


def test_five_men_beat_two_by_four_successes_to_one():
    fight = (
        Skirmish().squad("Five", "blue", 5, 5, fencing=12).squad("Two", "red", 6, 5, men=2, fencing=12, endurance=10)
    )
    fight.start().do("engage", BLUE, unit="Five", target="Two", dice=[1, 9, 9, 12, 15, 11, 16])
    assert "Melee: Five over Two, 4–1" in fight.log()
    assert fight.options["hl"].startswith("1 Heavy, 1 Light")

    fight.answer("hl", BLUE, dice=middle(11) + middle(10))
    assert fight.boxes("Two") == (1, 0, 1)


def test_two_men_take_a_heavy_and_a_light_wound_and_the_rest_are_wasted():
    fight = Skirmish().squad("Two", "red", 6, 5, men=2)

    class Blows(Procedure):
        def run(self, context):
            wound_men(context, fight["Two"], Men(2), ["light", "light", "heavy", "light"])

    fight.dice.faces += FAIL * 4
    context = CommandContext(fight.state, THE_GM, fight.dice)
    context.start(Blows())
    assert in_english(context.events[0].phrase) == "Two takes 1 Heavy, 1 Light: 1 out, 1 wounded"
    assert fight.dice.faces == FAIL * 2


@pytest.mark.parametrize(("d5", "boxes"), [(1, (3, 1, 1)), (2, (3, 1, 1)), (3, (2, 3, 0)), (5, (2, 3, 0))])
def test_a_d5_says_whether_a_light_wound_finds_one_of_two_wounded_men(d5, boxes):
    fight = Skirmish().squad("Five", "red", 6, 5, wounded=2).start()
    fight.do("wound", unit="Five", wound="light", dice=[d5, *FAIL])
    assert "d5" in in_english(fight.rolls("squad-hurt")[0].purpose)
    assert fight.boxes("Five") == boxes


def test_a_command_with_six_points_gives_fifteen_and_eighteen_until_the_round_ends():
    fight = Skirmish().squad("Crew", "blue", 5, 5, fencing=12, shooting=15)
    fight.hero("Mate", "blue", 4, 5, joins="Crew", authority=14).start()

    def numbers():
        return [stat.value + stat.bonus for stat in fight.view("blue").units[fight["Crew"].id].sheet.stats[:2]]

    fight.do("command", BLUE, unit="Mate", target="Crew", dice=middle(8))
    assert numbers() == [15, 18]
    fight.end("Crew")
    assert numbers() == [12, 15]


def test_two_heroes_take_on_two_men_each_and_the_squads_fight_three_against_three():
    fight = Skirmish().squad("Three", "blue", 5, 5, men=3).squad("Seven", "red", 6, 5, men=7)
    fight.hero("A", "blue", 4, 5, joins="Three").hero("B", "blue", 4, 5, joins="Three").start()
    for hero in "AB":
        fight.do("duel", BLUE, unit=hero, target="Seven", men=2)
    fight.do("engage", BLUE, unit="Three", target="Seven", dice=[HIT] * 6)
    assert [len(roll.throw.faces) for roll in fight.rolls("melee-tied")] == [3, 3]


def test_a_shot_into_six_men_is_three_easier_but_never_below_zero():
    fight = Skirmish().squad("Crew", "blue", 1, 5, firearm="pistol", shooting=14).squad("Six", "red", 9, 5, men=6)
    fight.hero("Mate", "blue", 3, 5, shooting=14).start()
    fight.do("shoot", BLUE, unit="Mate", target="Six", dice=FAIL)
    assert fight.rolls("missed")[0].target == 14
    fight.do("shoot", BLUE, unit="Crew", target="Six", dice=[MISS])
    assert fight.rolls("missed")[0].target == 14 - 7


def test_composure_failed_by_four_makes_authority_difficulty_seven():
    fight = Skirmish().squad("Crew", "blue", 5, 5, composure=12).hero("Mate", "blue", 4, 5, joins="Crew", authority=15)
    fight.start().do("test-composure", unit="Crew", dice=middle(16) + PASS)
    assert fight.rolls("rallied")[0].target == 15 - 7


@pytest.mark.parametrize(("lead", "form"), [(4, "gm"), (5, "advantage"), (9, "advantage"), (10, "control")])
def test_authority_leads_of_five_and_ten_win_the_deployment(lead, form):
    fight = Skirmish().hero("Mate", "blue", 2, 5).hero("Sergeant", "red", 20, 5)
    fight.do("deployment", form="contest", dice=middle(2 + lead) + middle(2))
    assert fight.order.placing.form == form
    assert (fight["Mate"].id in fight.choices(RED).movable) == (form == "control")
