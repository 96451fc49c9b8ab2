"""What a side is shown must not depend on what it cannot know."""

import pytest

from skirmish.rules.records.plan import Wall
from tests.rulesets.monastyr.muster import FAIL, HIT, MISS, PASS, Skirmish, middle
from tests.support.scenes import BLUE, RED

WALL = Wall(id="wall", points=((0, 10), (30, 10)))


def street(red=None, **settings):
    fight = Skirmish(WALL, **settings).squad("B1", "blue", 2, 2, firearm="pistol").squad("B2", "blue", 2, 6)
    fight.hero("Mate", "blue", 1, 2, profession="officer", drilled=1)
    return fight.squad("R", "red", 10, 2, **red or {}).hero("Sergeant", "red", 12, 6, **red or {})


def shown_to_blue(fight):
    view, choices = fight.view("blue"), fight.choices(BLUE)
    actions = [[*choices.unit_actions(unit), *choices.rare_unit_actions(unit, ())] for unit in view.units]
    asked = [(each.prompt, each.options, each.default) for each in choices.questions]
    log = [(event.phrase, event.rolls) for event in fight.events if "blue" in event.audience]
    return view.units, view.queue, view.panel, view.progress, actions, list(choices.general_actions()), asked, log


def play(fight):
    """A round with a command, a melee and a wound, as Blue saw each moment of it."""
    moments = []
    for verb, actor, fields in (
        ("command", BLUE, {"unit": "Mate", "target": "B1", "dice": middle(9)}),
        ("end-turn", RED, {"unit": "Sergeant"}),
        ("engage", BLUE, {"unit": "B1", "target": "R"}),
        ("engage", BLUE, {"unit": "B2", "target": "R", "dice": [HIT] * 2 + [MISS] * 13}),
    ):
        while unseen := [name for name in fight.acting if name.startswith("Unseen")]:
            fight.end(unseen[0])
        moments.append(shown_to_blue(fight))
        fight.do(verb, actor, **fields)
    moments.append(shown_to_blue(fight))
    fight.answer("", BLUE, dice=PASS)
    return [*moments, shown_to_blue(fight)]


@pytest.mark.parametrize(
    "lurker",
    [
        lambda fight: fight.squad("Unseen", "red", 2, 1, hidden=1),
        lambda fight: fight.hero("Unseen", "red", 11, 2, hidden=1),
        lambda fight: fight.squad("Unseen", "red", 2, 11),
        lambda fight: fight.squad("Unseen", "red", 25, 18).squad("Unseen 2", "red", 20, 18, hidden=1),
    ],
    ids=["hidden squad in contact", "hidden hero", "behind the wall", "far behind the wall"],
)
def test_an_unseen_enemy_leaves_no_trace(lurker):
    assert play(lurker(street().start())) == play(street().start())


def test_an_unseen_first_hero_does_not_show_in_the_order_of_the_slots():
    fight = street().start()
    queue = fight.queue("blue")
    fight.hero("Unseen", "red", 5, 15, profession="officer", drilled=1, reflex=30)
    assert fight.queue("gm")[0] == "Unseen"
    assert fight.queue("blue") == queue


def test_with_closed_sheets_no_enemy_number_shows():
    weak, strong = ({"fencing": each, "shooting": each, "endurance": each, "composure": each} for each in (3, 18))
    assert play(street(weak, sheets_open=False).start()) == play(street(strong, sheets_open=False).start())
    assert play(street(weak).start()) != play(street(strong).start())


def test_odds_that_need_a_closed_sheet_are_the_gms_alone():
    fight = street(sheets_open=False).start().end("Mate", "Sergeant")
    assert {"Fight R", "Shoot R · hits 20%"} <= fight.actions("B1", BLUE).keys()
    assert "Fight R · wins 37%" in fight.actions("B1")


def test_a_closed_rally_keeps_its_countdown():
    fight = street(sheets_open=False)
    fight.do("join", unit="Sergeant", target="R")
    fight.start().do("test-composure", unit="R", dice=FAIL + PASS)
    assert fight.log("blue")[-1] == "Sergeant keeps R fighting"
    assert fight.view("blue").units[fight["R"].id].sheet.warning is None


def test_a_hero_who_leaves_his_squad_before_the_start_does_not_find_a_hidden_enemy():
    def stepped_to(*lurkers):
        fight = Skirmish().squad("B", "blue", 5, 5).hero("H", "blue", 1, 1, joins="B")
        for col, row, _level in lurkers:
            fight.squad("Unseen", "red", col, row, hidden=1)
        fight.do("leave", BLUE, unit="H")
        return fight["H"].position

    assert stepped_to(stepped_to()) == stepped_to()
