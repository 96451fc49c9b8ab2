import re

import pytest
from django.test import Client

from skirmish.web.access.links import personal_path
from tests.support.campaigns import Group
from tests.support.tables import Guest, Party, new_gm


def test_a_player_joins_once_and_lands_wherever_the_group_is_with_their_own_hero(group):
    ann, bob = group.join("Ann", "Fighter"), group.join("Bob")
    assert group.lands(ann).table == group.gm(group.first).table
    group.bring(cellar := group.prepare())

    table = group.lands(ann)
    assert table.table == group.gm(cellar).table
    fighter = {"unit": table.unit("Fighter")["id"], "by": -1}
    assert table.send("adjust-hp", **fighter).status_code == 200
    assert group.lands(bob).send("adjust-hp", **fighter).status_code == 403


def test_a_prepared_battle_is_out_of_sight(group):
    ann, secret = group.join("Ann"), group.prepare("Dragon")
    seen = [ann.get(each, follow=True).text for each in (group.links["players"], f"{group.page}hero/")]
    assert not any("Dragon" in text or secret.uid in text for text in seen)
    assert Guest(secret, ann).get().status_code == 403


def test_before_the_first_battle_everyone_waits(db):
    group = Group(ruleset="freeform")
    ann, tv = group.join("Ann"), Client()
    assert group.lands(ann) is group.lands(tv, "tv") is None
    group.bring(cellar := group.prepare())
    assert group.lands(ann).table == group.lands(tv, "tv").table == group.gm(cellar).table


def test_a_battle_that_starts_a_campaign_keeps_its_seats_on_both_sides(db):
    party = Party.at_tavern()
    party.gm.do("edit-unit", unit=party.id_of("Fighter"), seat=party.blue.seat)
    group = Group(battle=party.battle)
    group.bring(cellar := group.prepare())

    assert group.roster["Fighter"].member.name == "Player 0"
    assert group.lands(party.blue.client).unit("Fighter")["side"] == "Heroes"
    for guest in (party.red, party.spectator):
        assert guest.client.get(f"{guest.table}follow/", follow=True).status_code == 200
        assert Guest(cellar, guest.client).state()["name"] == "Cellar"
    assert "Heroes" not in {
        each["side"] for each in Guest(cellar, party.red.client).state()["units"] if each["can_act"]
    }


def test_a_side_link_of_an_earlier_battle_still_leads_to_the_group(db):
    party = Party.at_tavern()
    group = Group(battle=party.battle)
    group.bring(cellar := group.prepare())
    late = party.seat(party.sides[0], "Late")
    assert late.get("follow/").url.startswith(group.gm(cellar).table)


@pytest.mark.parametrize("at_the_table", [False, True])
def test_a_removed_member_is_out_of_every_battle(group, at_the_table):
    earlier = group.lands(ann := group.join("Ann"))
    group.bring(cellar := group.prepare())
    later, member = group.lands(ann), group.campaign.members.get()
    if at_the_table:
        group.gm(cellar).post("invite/unseat/", seat=cellar.seats.get().uid)
    else:
        group.press(f"members/{member.uid}/remove/")
    assert (earlier.get().status_code, later.get().status_code, group.lands(ann)) == (403, 403, None)


def test_replacing_a_link_takes_effect_in_every_battle_and_members_stay(group):
    old, ann, tv = group.links, group.join("Ann"), Client()
    earlier = group.lands(tv, "tv")
    group.bring(group.prepare())
    later = group.lands(tv, "tv")
    for link in ("players", "tv"):
        group.press("invite/replace/", viewpoint=link)

    assert [each.get().status_code for each in (earlier, later)] == [403, 403]
    assert [Client().get(each).status_code for each in old.values()] == [404, 404]
    assert ann.get(old["players"]).url.startswith(later.table)


def test_a_replaced_personal_link_shuts_out_the_other_devices_only(group):
    earlier = group.lands(ann := group.join("Ann"))
    (phone := Client()).post(link := personal_path(group.campaign.members.get()))
    on_the_phone = group.lands(phone)
    earlier.post("invite/replace/")
    assert (on_the_phone.get().status_code, group.lands(phone), Client().get(link).status_code) == (403, None, 404)
    assert group.lands(ann).get().status_code == 200


def test_a_name_gets_nobody_a_seat_but_the_gms_approval_does(group):
    group.join("Ann", "Fighter")
    honest, stranger, member = Client(), Client(), group.campaign.members.get()
    assert "already plays here" in stranger.post(group.links["players"], {"name": "ann"}).text
    waits = {each: each.post(group.links["players"], {"member": member.uid}).url for each in (honest, stranger)}
    code, other = (re.search(r'code">(\d{4})', each.get(waits[each]).text)[1] for each in waits)
    assert code in group.gm(group.first).get().text

    group.press("requests/answer/", code=code, approve=1)
    group.press("requests/answer/", code=other)
    assert honest.get(waits[honest], follow=True).request["PATH_INFO"] == group.gm(group.first).table
    assert "has not let you in" in stranger.get(waits[stranger], follow=True).text
    assert group.lands(stranger) is None


def test_a_personal_link_with_an_earlier_address_can_be_pasted(group):
    group.join("Ann")
    link, ann = f" https://old.example{personal_path(group.campaign.members.get())}", Client()
    assert "no personal link" in ann.post(group.links["players"], {"link": link[:-5]}).text
    ann.post(group.links["players"], {"link": link})
    assert group.lands(ann)


def test_a_new_name_holds_in_the_next_battle(group):
    group.lands(group.join("Ann")).post("rename/", name="Anna")
    group.bring(cellar := group.prepare())
    assert cellar.seats.get().name == "Anna"


def test_only_its_gm_runs_a_campaign(group):
    ann, other, battle = group.join("Ann"), Client(), f"battles/{group.prepare().uid}/"
    other.force_login(new_gm())
    reading = ("invite/", "members/", "requests/", "handouts/", "export/", "roster/new/unit/", battle)
    writing = (
        "rest/",
        "delete/",
        "rename/",
        "invite/replace/",
        "requests/answer/",
        "handouts/upload/",
        f"{battle}bring/",
    )
    for client, refusal in ((ann, 403), (other, 404)):
        assert {client.get(group.page + each).status_code for each in reading} == {refusal}
        assert {client.post(group.page + each).status_code for each in writing} == {refusal}
