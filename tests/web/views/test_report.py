"""The battle report, and survivors going on."""

import pytest

from skirmish.battles.cache import load
from skirmish.battles.collection import add_example, copy
from skirmish.battles.models import Battle
from skirmish.rules.words import in_english
from skirmish.rulesets.monastyr.sheet import sheet_of
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.scenes import Scene
from tests.support.tables import Party, new_gm


def report(guest, **query):
    """Each unit's men, standing, wounded, out, escaped, captured and scattered; and each side's line on the chart."""
    context = guest.get("report/", **query).context
    lines = {line.name: line.figures for side in context["losses"] for line in side.lines}
    return lines, {side.name: figures for side, figures in context["chart"].figures}


def finish_round(party):
    loaded = party.gm.state()["round"]
    while party.gm.state()["round"] == loaded:
        party.gm.do("end-turn", unit=state_of(party.battle.uid).turn.acting[0])


def state_of(battle_id):
    return load(Battle.objects.get(uid=battle_id)).state


def carry_on(party, *names, **form):
    units = [unit.id for unit in state_of(party.battle.uid).units.values() if unit.name in names]
    return party.gm.client.post(party.gm.table + "survivors/", {"units": units, "name": "Next", "key": "k", **form})


@pytest.fixture
def field(db):
    scene = Skirmish(fog=False).squad("Pikes", "blue", 2, 2).hero("Captain", "blue", 4, 2)
    party = Party.at(scene.squad("Orcs", "red", 20, 2, men=6).squad("Scouts", "red", 29, 9, men=3))
    party.gm.do("start")
    return party


def test_the_report_counts_the_out_the_escaped_and_the_captured_round_by_round(field):
    field.gm.do("edit-squad", unit=field.id_of("Pikes"), fresh=2, wounded=1, out=2)
    finish_round(field)
    field.gm.do("edit-unit", unit=field.id_of("Scouts"), fate="escaped")
    finish_round(field)
    field.gm.do("edit-unit", unit=field.id_of("Orcs"), fate="captured")
    field.gm.do("edit-unit", unit=field.id_of("Captain"), fate="fallen")
    lines, chart = report(field.gm)
    assert lines == {
        "Captain": (1, 0, 0, 1, 0, 0, 0),
        "Pikes": (5, 3, 1, 2, 0, 0, 0),
        "Orcs": (6, 0, 0, 0, 0, 6, 0),
        "Scouts": (3, 0, 0, 0, 3, 0, 0),
    }
    assert chart == {"Blue": [6, 4, 4, 3], "Red": [9, 9, 6, 0]}
    assert report(field.blue) == report(field.spectator) == (lines, chart)


def test_splitting_and_merging_lose_nobody(field):
    field.gm.do("split", unit=field.id_of("Orcs"), men=2)
    assert report(field.gm)[1]["Red"] == [9, 9]
    field.gm.do("merge", unit=field.id_of("Orcs"), target=field.id_of("Orcs 2"))
    lines, chart = report(field.gm)
    assert (chart["Red"], lines["Orcs"][0], lines["Orcs 2"][0]) == ([9, 9], 6, 0)


def test_what_is_undone_or_wound_back_is_no_loss(field):
    untouched, start = report(field.blue), field.gm.state()["revision"]
    field.gm.do("edit-unit", unit=field.id_of("Orcs"), fate="fallen")
    beaten = report(field.blue)
    field.gm.do("undo")
    assert report(field.blue) == untouched != beaten
    field.gm.do("redo")
    assert report(field.blue) == beaten
    finish_round(field)
    field.gm.do("rewind", to=start)
    assert report(field.blue) == untouched


def test_a_copy_made_in_mid_battle_charts_only_the_rounds_it_has(field):
    finish_round(field)
    finish_round(field)
    chart = (
        Party(copy(Battle.objects.get(pk=field.battle.pk), "Copy", with_units=True)).gm.get("report/").context["chart"]
    )
    assert list(chart.rounds) == [2, 3]


def test_an_enemy_out_of_sight_is_counted_as_last_seen_and_a_cleared_body_as_out(db):
    scene = Scene(sight_range_m=8).add("Guard", "blue", 2, 2).add("Thief", "red", 5, 2).add("Rat", "red", 5, 4)
    party = Party.at(scene.start())
    thief, rat = party.id_of("Thief"), party.id_of("Rat")
    party.gm.do("edit-sheet", unit=rat, hp=0)
    party.gm.do("remove-unit", unit=rat)
    party.gm.do("end-turn", unit=party.id_of("Guard"))
    party.gm.do("move", unit=thief, col=18, row=2)
    party.gm.do("edit-sheet", unit=thief, hp=0)
    seen, known = report(party.blue)[0], report(party.gm)[0]
    assert (seen["Thief"][:4], known["Thief"][:4]) == ((1, 1, 0, 0), (1, 0, 0, 1))
    assert seen["Rat"] == known["Rat"] == (1, 0, 0, 1, 0, 0, 0)


def test_the_log_is_whole_and_oldest_first(party):
    fighter = party.id_of("Fighter")
    for hp in range(100, 170):
        party.gm.do("edit-sheet", unit=fighter, hp=hp)
    story = [in_english(told.event.phrase) for told in party.blue.get("report/").context["story"]]
    assert "Round 1 begins" in story[:-70]
    assert story[-70].endswith("to 100 hit points")


def test_survivors_take_their_wounds_to_a_new_battle_and_leave_the_out_behind(field):
    field.gm.do("edit-squad", unit=field.id_of("Pikes"), fresh=2, wounded=1, out=2)
    field.gm.do("edit-hero", unit=field.id_of("Captain"), wounds=4)
    field.gm.do("edit-unit", unit=field.id_of("Orcs"), fate="fallen")
    for ground in ("same", "blank"):
        sequel = state_of(carry_on(field, "Pikes", "Captain", "Orcs", to=ground).url.split("/")[2])
        sheets = {unit.name: sheet_of(unit) for unit in sequel.units.values()}
        assert (sequel.turn.phase, sequel.battle.name, sorted(sheets)) == ("deployment", "Next", ["Captain", "Pikes"])
        assert (sheets["Pikes"].fresh, sheets["Pikes"].wounded, sheets["Pikes"].out) == (2, 1, 0)
        assert sheets["Captain"].wounds == 4


def test_survivors_join_a_prepared_battle_once_and_bring_their_side(field):
    street = add_example(field.battle.owner, "street")
    before = len(state_of(street.uid).units)
    for _click in range(2):
        carry_on(field, "Pikes", to=street.uid)
    state = state_of(street.uid)
    assert (len(state.units), state.sides[-1].name) == (before + 1, "Blue")


def test_survivors_go_to_no_battle_under_other_rules_or_of_another_gm(field):
    for battle in (add_example(field.battle.owner, "tavern"), add_example(new_gm(), "street")):
        assert carry_on(field, "Pikes", to=battle.uid).status_code == 404
    assert b"Tick at least one" in carry_on(field, to="same").content
    assert field.blue.get("survivors/").status_code == 403


def test_a_gurps_fighter_keeps_his_injury_and_nothing_else_of_the_fight(db):
    party = Party(add_example(new_gm(), "standoff"))
    party.gm.do("edit-condition", unit=party.id_of("Gunner"), hp_left=6, stunned=1)
    (gunner,) = state_of(carry_on(party, "Gunner", to="same").url.split("/")[2]).units.values()
    assert (gunner.sheet["injury"], gunner.sheet["stunned"]) == (5, False)
