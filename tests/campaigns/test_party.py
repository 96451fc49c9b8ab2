import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from skirmish.battles.aftermath import ledger_of
from skirmish.battles.cache import load
from skirmish.battles.models import Battle
from skirmish.campaigns.models import Chapter, RosterUnit
from skirmish.campaigns.moving import bring_everyone
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Zone
from tests.rulesets.gurps.gcs_sheets import sheet
from tests.support.campaigns import Group
from tests.support.forms import Forms


def wound(gm, name, by):
    gm.do("adjust-hp", unit=gm.unit(name)["id"], by=-by)


def test_wounds_travel_and_an_earlier_map_is_as_it_was_left(group):
    ann, tavern, full = group.join("Ann", "Fighter"), group.gm(group.first), group.hit_points("Fighter")
    wound(tavern, "Fighter", 3)
    left, behind = tavern.state(), group.lands(ann)
    group.bring(cellar := group.prepare())
    assert behind.send("end-turn", unit=tavern.unit("Fighter")["id"]).status_code != 200
    wound(group.gm(cellar), "Fighter", 2)
    group.bring(group.first)

    def map_of(state):
        return [(each["name"], each["col"], each["row"]) for each in state["units"]], state["queue"], state["paused"]

    assert map_of(tavern.state()) == map_of(left)
    assert group.hit_points("Fighter") == full - 5


def test_bringing_everyone_twice_brings_nobody_twice(group):
    cellar = group.prepare()
    for battle in (cellar, cellar, group.first, cellar):
        group.bring(battle)
    assert sorted(each["name"] for each in group.gm(cellar).state()["units"]) == sorted(group.roster)


def test_a_result_is_recorded_again_after_an_undo_and_nothing_counts_twice(group):
    gm, full = group.gm(group.first), group.hit_points("Fighter")
    wound(gm, "Fighter", 3)
    wound(gm, "Fighter", 4)
    gm.do("finish", winner=gm.state()["sides"][1]["id"])
    group.record(group.first)
    for _step in range(2):
        gm.do("undo")
    gm.do("finish", winner=gm.state()["sides"][0]["id"])

    assert "Victory: Adventurers" in group.record(group.first)
    assert group.campaign.units.get(name="Fighter").unit.sheet["hp"] == full - 3


def test_a_rest_leaves_a_finished_battle_alone_and_outlasts_recording_it_again(group):
    gm, full = group.gm(group.first), group.hit_points("Fighter")
    wound(gm, "Fighter", 3)
    assert "middle of a fight" in group.press("rest/")
    revision = gm.do("finish")["revision"]
    for _press in range(2):
        group.press("rest/")
        group.record(group.first)
    group.bring(group.prepare())
    assert (gm.state()["revision"], group.hit_points("Fighter")) == (revision, full)


def test_a_rest_between_fights_is_a_step_that_can_be_undone(group):
    gm, full = group.gm(cellar := group.prepare()), group.hit_points("Fighter")
    group.bring(cellar)
    wound(gm, "Fighter", 3)
    group.press("rest/")
    assert group.hit_points("Fighter") == full
    gm.do("undo")
    assert group.hit_points("Fighter") == full - 3


def test_whoever_is_left_behind_comes_when_called(group):
    unit = f"roster/units/{group.roster['Fighter'].uid}/"
    group.press(unit, do="leave")
    group.bring(cellar := group.prepare())
    assert "Fighter" not in [each["name"] for each in group.gm(cellar).state()["units"]]
    group.press(unit, do="call")
    assert group.gm(cellar).unit("Fighter")["side"] == "Heroes"


def test_a_party_whose_arrival_is_undone_is_not_lost(group):
    party, cellar = sorted(group.roster), group.prepare()
    group.bring(cellar)
    group.gm(cellar).do("undo")
    group.bring(attic := group.prepare("Attic"))
    assert sorted(each["name"] for each in group.gm(attic).state()["units"]) == party


def test_a_unit_that_the_gm_removes_does_not_come_back(group):
    group.gm(group.first).do("remove-unit", unit=group.roster["Fighter"].uid)
    group.bring(cellar := group.prepare())
    assert "Fighter" not in [each["name"] for each in group.gm(cellar).state()["units"]]


@pytest.mark.parametrize("example", ["street", "standoff", "inn", "crypt"])
def test_every_rulesets_party_travels_and_plays_on(db, example):
    group = Group(example)
    party, gm = sorted(group.roster), group.gm(next_one := group.prepare())
    group.bring(next_one)
    gm.do("start")
    group.bring(group.first)
    assert sorted(each["name"] for each in gm.state()["units"]) == party == sorted(group.roster)
    assert group.gm(group.first).get().status_code == group.client.get(group.page).status_code == 200


def test_a_hero_is_one_players(group):
    group.join("Ann", "Fighter")
    bob, fighter = group.join("Bob"), group.roster["Fighter"].uid
    assert "just taken" in bob.post(f"{group.page}hero/", {"take": fighter}).text
    assert bob.post(f"{group.page}hero/", {"give_up": fighter}).status_code == 404
    assert group.roster["Fighter"].member.name == "Ann"


def test_a_player_brings_one_hero_and_no_army(group):
    ann, form = group.join("Ann"), f"{group.page}hero/new/unit/"
    _address, blank = Forms(ann.get(form).text, form).buttons[-1]
    assert "is not a number" in ann.post(form, blank | {"name": "Bard", "hp": "lots"}).text
    ann.post(form, blank | {"name": "Bard"})
    assert "already have a hero" in ann.post(form, blank | {"name": "Ogre"}).text
    assert (group.lands(ann).unit("Bard")["side"], group.roster["Bard"].member.name) == ("Adventurers", "Ann")


def test_a_player_brings_a_character_file(db):
    group = Group(ruleset="gurps")
    ann, address = group.join("Ann"), f"{group.page}hero/upload/"
    assert ann.post(address, {"file": SimpleUploadedFile("a.gcs", b"nonsense")}).status_code == 400
    ann.post(address, {"file": SimpleUploadedFile("a.gcs", sheet())})
    assert [each.member.name for each in group.roster.values()] == ["Ann"]


def test_the_battle_that_the_group_is_in_cannot_go(group):
    assert "The group is in that battle" in group.press(f"battles/{group.first.uid}/take-out/")
    assert "The group is in that battle" in group.client.post(f"/battles/{group.first.uid}/delete/", follow=True).text


def test_a_deleted_campaign_leaves_lone_battles_with_their_seats(group):
    table = group.lands(group.join("Ann"))
    group.bring(group.prepare())
    group.press("delete/")
    assert (table.state()["paused"], group.owner.battles.count()) == (False, 2)


def test_a_party_is_not_dropped_at_random_into_unexplored_ground(group):
    gm = group.gm(crypt := group.prepare())
    side = gm.state()["sides"][0]["id"]
    gm.do("configure", unexplored="yes")
    gm.do("delete-things", things=" ".join(load(crypt).state.all(Zone)))
    gm.do("explore")
    with pytest.raises(Refusal, match="nowhere to arrive"):
        bring_everyone(Chapter.objects.get(battle=crypt), side)
    gm.do("draw-zone", points="1,1 5,1 5,5 1,5", side=side)
    bring_everyone(Chapter.objects.get(battle=crypt), side)
    assert max(unit["col"] for unit in gm.state()["units"]) < 6


def test_a_rest_brings_back_the_men_that_a_squad_lost_a_battle_ago(db):
    group = Group("street")
    gm, squad = group.gm(group.first), group.roster["Smugglers I"].unit
    gm.do("edit-squad", unit=squad.id, fresh=squad.sheet["fresh"] - 2, out=2)
    group.bring(group.prepare())
    assert group.roster["Smugglers I"].unit.sheet["fresh"] == squad.sheet["fresh"] - 2
    group.press("rest/")
    assert group.roster["Smugglers I"].unit.sheet == squad.sheet


def test_a_rest_outlasts_going_on_exploring(group):
    gm, full = group.gm(group.first), group.hit_points("Fighter")
    wound(gm, "Fighter", 3)
    gm.do("finish")
    group.press("rest/")
    gm.do("explore")
    assert group.hit_points("Fighter") == full


def test_carrying_survivors_on_does_not_double_the_party(group):
    gm, cellar, party = group.gm(group.first), group.prepare(), sorted(group.roster)
    ticked = [gm.unit(name)["id"] for name in ("Fighter", "Boss")]
    group.client.post(f"{gm.table}survivors/", {"units": ticked, "to": cellar.uid, "key": "once"})
    group.bring(cellar)
    assert sorted(each["name"] for each in group.gm(cellar).state()["units"]) == sorted([*party, "Boss"])


def test_the_gm_is_told_how_many_would_join_the_party_on_each_side(group):
    gm = group.gm(group.prepare())
    for hidden in (0, 1):
        gm.do("add-unit", name="Rat", side=gm.state()["sides"][1]["id"], col=3 + hidden, row=3, hidden=hidden)
    assert "Rats (joining it: 1)" in group.client.get(group.page).text


def sides_of(gm):
    return {each["name"]: each["side"] for each in gm.state()["units"]}


def test_a_party_brought_to_the_wrong_side_changes_sides_and_leaves_the_rats_to_the_gm(group):
    ann, party, gm = group.join("Ann", "Fighter"), sorted(group.roster), group.gm(cellar := group.prepare())
    heroes, rats = (each["id"] for each in gm.state()["sides"])
    gm.do("add-unit", name="Rat", side=rats, col=3, row=3)
    gm.do("add-unit", name="Guide", side=heroes, col=5, row=3)
    group.bring(cellar, side=rats)
    assert sorted(group.roster) == sorted([*party, "Rat"])
    for _press in range(2):
        group.bring(cellar, side=heroes)
    assert sides_of(gm) == dict.fromkeys([*party, "Guide"], "Heroes") | {"Rat": "Rats"}
    assert sorted(group.roster) == sorted([*party, "Guide"])
    assert group.roster["Fighter"].member.name == "Ann"
    assert group.lands(ann).unit("Fighter")["side"] == "Heroes"
    assert [side.run_by_players for side in load(cellar).state.sides] == [True, False]


def test_changing_sides_in_the_first_battle_takes_another_party_only_until_the_party_has_travelled(group):
    party, (own, other) = sorted(group.roster), (each["id"] for each in group.gm(group.first).state()["sides"])
    group.bring(group.first, side=other)
    assert "Boss" in group.roster
    assert group.roster.keys().isdisjoint(party)
    group.bring(group.first, side=own)
    group.bring(group.prepare())
    group.bring(group.first)
    group.bring(group.first, side=other)
    assert group.roster.keys() >= {*party, "Boss"}


def test_undoing_a_return_keeps_the_wounds_taken_elsewhere(group):
    gm, full = group.gm(group.first), group.hit_points("Fighter")
    group.bring(cellar := group.prepare())
    wound(group.gm(cellar), "Fighter", 5)
    group.bring(group.first)
    gm.do("undo")
    assert group.hit_points("Fighter") == full - 5
    group.bring(cellar)
    assert group.hit_points("Fighter") == full - 5


def test_a_deleted_unit_does_not_come_back_from_an_earlier_map(group):
    fighter = group.roster["Fighter"].uid
    group.bring(cellar := group.prepare())
    group.gm(cellar).do("remove-unit", unit=fighter)
    group.press(f"roster/units/{fighter}/", do="remove")
    group.record(group.first)
    group.bring(group.first)
    assert "Fighter" not in group.roster.keys() | sides_of(group.gm(group.first)).keys()


def test_going_back_leaves_a_finished_battles_report_alone(group):
    def losses():
        return ledger_of(battle := Battle.objects.get(pk=group.first.pk), load(battle), "gm").rounds

    group.gm(group.first).do("finish")
    before = losses()
    group.bring(cellar := group.prepare())
    wound(group.gm(cellar), "Fighter", 99)
    group.bring(group.first)
    assert losses() == before != ()


@pytest.mark.parametrize("is_called", [True, False], ids=["called", "fetched"])
def test_what_happens_to_a_unit_while_it_is_left_behind_is_kept(group, is_called):
    unit, full = f"roster/units/{group.roster['Fighter'].uid}/", group.hit_points("Fighter")
    group.press(unit, do="leave")
    group.bring(group.prepare())
    group.join("Ann")
    group.press(unit, member=group.campaign.members.get().uid)
    wound(group.gm(group.first), "Fighter", 4)
    group.press(unit, do="call") if is_called else group.bring(group.first)
    assert (group.hit_points("Fighter"), group.roster["Fighter"].member.name) == (full - 4, "Ann")


def test_giving_up_a_hero_is_no_way_to_bring_an_army(group):
    ann, form = group.join("Ann"), f"{group.page}hero/new/unit/"
    _address, blank = Forms(ann.get(form).text, form).buttons[-1]
    ann.post(form, blank | {"name": "Bard"})
    ann.post(f"{group.page}hero/", {"give_up": (bard := group.roster["Bard"].uid)})
    assert "still with the party" in ann.post(form, blank | {"name": "Ogre", "once": "second"}).text
    group.gm(group.first).do("remove-unit", unit=bard)
    ann.post(form, blank | {"name": "Ogre", "once": "third"})
    assert group.roster["Ogre"].member.name == "Ann"


def test_the_gm_is_told_why_an_opponents_unit_cannot_come_once_nobody_plays_its_side(group):
    RosterUnit.objects.filter(name="Fighter").update(side="Bandits", chapter=None, stays_behind=True)
    assert "Nobody plays “Bandits” now" in group.press(f"roster/units/{group.roster['Fighter'].uid}/", do="call")


def test_the_tv_follows_the_party_into_a_battle_made_with_the_usual_sides(group):
    gm = group.gm(cellar := group.prepare())
    gm.do("configure", unexplored="yes")
    group.bring(cellar)
    assert len(group.lands(Client(), "tv").state()["units"]) == len(group.roster)


def test_a_refused_change_of_sides_leaves_the_players_where_they_were(group):
    ann, gm = group.join("Ann"), group.gm(cellar := group.prepare())
    group.bring(cellar)
    gm.do("configure", unexplored="yes")
    gm.do("delete-things", things=" ".join(load(cellar).state.all(Zone)))
    gm.do("explore")
    with pytest.raises(Refusal, match="nowhere to arrive"):
        bring_everyone(Chapter.objects.get(battle=cellar), gm.state()["sides"][1]["id"])
    assert group.lands(ann).unit("Fighter")["side"] == "Heroes"
    assert load(cellar).state.sides[0].run_by_players
