import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from skirmish.pictures import store
from skirmish.web.access.links import personal_path
from tests.formats.maps.files import picture
from tests.kept import KEPT_CAMPAIGNS


def exported(group):
    return b"".join(group.client.get(f"{group.page}export/").streaming_content)


def imported(group, data):
    return group.client.post("/import/battle/upload/", {"file": SimpleUploadedFile("saga.skirmish", data)}).json()


def outline(group):
    campaign = group.campaign
    return (
        [
            (each.name, each.unit.sheet, str(each.member), each.travels, bool(each.portrait))
            for each in group.roster.values()
        ],
        [(each.status, each.winner, each.rounds, each.battle.paused) for each in campaign.listed_chapters()],
        [
            (each.title, each.text, str(each.member), each.shown_at, bool(each.picture))
            for each in campaign.handouts.all()
        ],
    )


@pytest.fixture
def played(group):
    group.join("Ann", "Fighter")
    group.join("Bob")
    gm, fighter = group.gm(group.first), group.roster["Fighter"].uid
    gm.portray(fighter)
    gm.do("adjust-hp", unit=fighter, by=-3)
    gm.do("finish", winner=gm.state()["sides"][0]["id"])
    group.bring(group.prepare())
    group.prepare("Attic")
    dream = {"member": group.campaign.members.first().uid, "file": SimpleUploadedFile("Dream.png", picture())}
    group.press("handouts/upload/", **dream)
    return group


def test_a_campaign_comes_back_whole_with_new_links(played):
    before, links, data = outline(played), played.links, exported(played)
    played.page = imported(played, data)["campaign"]
    assert outline(played) == before
    assert not any(link.split("/")[-2].encode() in data for link in links.values())

    statuses = []
    for member in played.campaign.members.all():
        (client := Client()).post(personal_path(member))
        statuses.append(played.lands(client).send("adjust-hp", unit=played.roster["Fighter"].uid, by=1).status_code)
    assert statuses == [200, 403]


def edited(data, edit=lambda document: None, without=""):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(target := io.BytesIO(), "w") as new:
        edit(document := json.loads(old.read("campaign.json")))
        new.writestr("campaign.json", json.dumps(document))
        for name in set(old.namelist()) - {"campaign.json", without}:
            new.writestr(name, old.read(name))
    return target.getvalue()


def test_a_damaged_file_is_refused_and_leaves_nothing(played, monkeypatch):
    monkeypatch.setattr(store, "SETTLED_SECONDS", -60)
    data, pictures = exported(played), store.settled_files()
    faults = [
        ("newer", edited(data, lambda document: document.update(version=99))),
        ("ruleset-unavailable", edited(data, lambda document: document.update(ruleset="chess"))),
        ("damaged", edited(data, lambda document: document["units"][0].update(member=9))),
        ("damaged", edited(data, lambda document: document["units"][0]["record"]["sheet"].update(hp="all"))),
        ("damaged", edited(data, lambda document: document["battles"][0].update(status="current"))),
        ("reserved-name", edited(data, lambda document: document["members"][0].update(name="GM"))),
        ("damaged", edited(data, without="battles/2.skirmish")),
    ]
    assert [imported(played, file)["code"] for _code, file in faults] == [code for code, _file in faults]
    assert (played.owner.battles.count(), played.owner.campaigns.count(), store.settled_files()) == (3, 1, pictures)


@pytest.mark.parametrize("path", sorted(KEPT_CAMPAIGNS.iterdir()), ids=lambda path: path.stem)
def test_the_file_of_each_version_opens(group, path):
    group.page = imported(group, path.read_bytes())["campaign"]
    units, battles, handouts = outline(group)
    assert [(name, member, has_face) for name, _sheet, member, _travels, has_face in units if member != "None"] == [
        ("Fighter", "Ann", True)
    ]
    assert ([status for status, *_rest in battles], handouts[0][0]) == (["left", "current", "prepared"], "Dream")
