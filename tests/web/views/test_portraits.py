"""Portraits: who may set and fetch one, and where it travels with its unit."""

import base64
import io
import re
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from skirmish.battles import collection
from skirmish.battles.battle_files import export_battle, import_battle
from skirmish.battles.cache import load
from skirmish.battles.models import Battle
from skirmish.library import units as library
from skirmish.pictures import store
from skirmish.rules import limits
from tests.formats.maps.files import picture
from tests.rulesets.gurps.gcs_sheets import sheet
from tests.support.forms import Forms
from tests.support.tables import Guest, Party, new_gm


@pytest.fixture(autouse=True)
def _data_folder(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path


@pytest.fixture
def party():
    return Party.at_tavern()


def portraits(battle):
    state = load(Battle.objects.get(pk=battle.pk)).state
    return {unit.name: unit.portrait for unit in state.units.values() if unit.portrait}


def portray(party, name):
    assert party.gm.portray(party.id_of(name)).status_code == 200
    return portraits(party.battle)[name]


def may_fetch(guest, file):
    return guest.get(f"portrait/{file}").status_code == 200


def stored():
    return {path.name for path in store.path_of("x").parent.glob("*")}


def test_a_players_picture_is_cropped_round_and_shown_until_it_is_removed(party):
    fighter, seen = party.id_of("Fighter"), party.blue.state()["revision"]
    party.gm.do("adjust-hp", unit=fighter, by=-1)
    assert party.blue.portray(fighter, picture((300, 900)), revision=seen).status_code == 200
    file = portraits(party.battle)["Fighter"]
    served = Image.open(io.BytesIO(party.red.get(f"portrait/{file}").content))
    assert (served.size, served.getpixel((5, 5))[3], served.getpixel((128, 5))[3]) == ((256, 256), 0, 255)
    for page in ("", "replay/?at=999", f"card/?unit={fighter}", "print/cards/", "print/?units=on"):
        assert f"portrait/{file}" in party.blue.client.get(party.blue.table + page).text, page
    plan = ElementTree.fromstring(party.blue.get("plan.svg", units="on").content)
    addresses = [each.get("{http://www.w3.org/1999/xlink}href") for each in plan.iterfind(".//{*}image")]
    assert {each.partition(";")[0] for each in addresses} == {"data:image/webp", "data:image/svg+xml"}

    party.blue.do("remove-portrait", unit=fighter)
    assert file not in party.blue.get().text
    party.gm.do("undo")
    assert portraits(party.battle) == {"Fighter": file}


def test_a_refused_picture_is_told_why_and_leaves_no_file(party, monkeypatch):
    def refusal(guest, name, data=None):
        return guest.portray(party.id_of(name), data).json()

    assert refusal(party.blue, "Doorman")["code"] == "not-yours"
    assert refusal(party.blue, "Cutthroat")["code"] == "unknown-unit"
    assert refusal(party.spectator, "Fighter")["code"] == "spectator"
    assert "can be PNG" in refusal(party.blue, "Fighter", b"%PDF-1.7")["reason"]
    assert "damaged" in refusal(party.blue, "Fighter", picture()[:60])["reason"]
    monkeypatch.setattr(limits, "PICTURE_PIXELS", 10**6)
    assert "limit of 1 megapixels" in refusal(party.blue, "Fighter", picture((1100, 1000)))["reason"]
    assert not stored()


def test_a_portrait_is_served_only_to_those_who_have_been_shown_it(party):
    file, cutthroat = portray(party, "Cutthroat"), party.id_of("Cutthroat")
    assert [may_fetch(each, file) for each in (party.gm, party.red, party.blue, party.spectator)] == [1, 1, 0, 0]
    assert not may_fetch(Party.at_tavern().gm, file)

    party.gm.do("place", unit=cutthroat, col=12, row=17)
    party.gm.do("edit-unit", unit=cutthroat, hidden=0)
    party.gm.do("edit-unit", unit=cutthroat, hidden=1)
    assert file not in party.blue.get().text
    assert may_fetch(party.blue, file), "the replay shows it"


def test_a_browser_with_two_seats_gets_the_portraits_of_both(party):
    file = portray(party, "Cutthroat")
    assert may_fetch(party.seat(party.sides[0], "Newer seat", party.red.client), file)


def test_a_marker_keeps_the_face_last_seen_and_a_battle_file_keeps_every_face(party):
    fighter = party.id_of("Fighter")
    party.blue.do("move", unit=fighter, col=12, row=16)
    last_seen = portray(party, "Doorman")
    party.gm.do("place", unit=party.id_of("Doorman"), col=28, row=5)
    unseen = portray(party, "Doorman")
    portray(party, "Fighter")
    party.blue.do("move", unit=fighter, col=12, row=15)
    assert (last_seen in party.blue.get().text, may_fetch(party.blue, unseen)) == (True, False)

    party.gm.do("edit-unit", unit=party.id_of("Priest"), name="priest.webp")
    before = stored()
    party.battle.refresh_from_db()
    copy = Party(import_battle(new_gm(), export_battle(party.battle)))
    shown = set(re.findall(r"portrait/(\w+\.webp)", copy.blue.get().text))
    assert (len(shown), len(stored() - before)) == (2, 3)
    assert shown <= stored() - before
    assert all(may_fetch(copy.blue, each) for each in shown)
    copy.blue.do("move", unit=fighter, col=12, row=16)
    for _step in range(4):
        copy.gm.do("undo")
    assert list(portraits(copy.battle)) == ["Doorman"]


def test_a_face_follows_a_split_a_copy_a_branch_and_the_survivors():
    party = Party(collection.add_example(new_gm(), "street"))
    party.gm.do("finish")
    squad, file = party.id_of("Smugglers I"), portray(party, "Smugglers I")
    party.gm.do("split", unit=squad, men=2)
    party.gm.post("survivors/", units=[squad], to="blank", name="Sequel")
    party.battle.refresh_from_db()
    copy = collection.copy(party.battle, "Copy", with_units=True)
    branch = collection.branch(party.battle, party.battle.revision, "Branch")
    assert list(portraits(copy).values()) == list(portraits(branch).values()) == [file, file]
    (survivor,) = load(Battle.objects.get(name="Sequel")).state.units.values()
    assert (survivor.portrait, survivor.emblem) == (file, "flintlock")


def test_a_portrait_stays_for_as_long_as_a_library_or_a_battle_has_it(party):
    owner, client, file = party.battle.owner, party.gm.client, portray(party, "Boss")
    party.gm.post("save-units/", units=[party.id_of("Boss")])
    collection.delete(party.battle)
    collection.empty_bin(owner, timezone.now())
    assert client.get(address := f"/library/freeform/portrait/{file}").status_code == 200
    assert Party.at_tavern().gm.client.get(address).status_code == 404

    entry, table = (
        library.owned_by(owner, "freeform").get(),
        Guest(battle := collection.add_example(owner, "tavern"), client),
    )
    table.do("enlist", entry=entry.uid, name="Twin", side=table.state()["sides"][0]["id"], col=1, row=15, copies=2)
    assert portraits(battle) == {"Twin": file, "Twin 2": file}
    library.delete(entry)
    library.empty_bin(owner, "freeform", timezone.now())
    assert stored() == {file}
    collection.delete(battle)
    collection.empty_bin(owner, timezone.now())
    assert not stored()


def test_a_library_units_portrait_outlasts_edits_and_a_new_roster_until_it_is_removed(party):
    client, entries = party.gm.client, library.owned_by(party.battle.owner, "freeform")

    def import_roster():
        client.post("/library/freeform/upload/", {"file": SimpleUploadedFile("a.csv", b"Name,HP\nRat,1"), "confirm": 1})
        return f"/library/freeform/units/{entries.get().uid}/"

    client.post(f"{import_roster()}portrait/upload/", {"file": SimpleUploadedFile("rat.png", picture())})
    (file,) = stored()
    page = import_roster()
    fields = next(fields for address, fields in Forms(client.get(page).text, page).buttons if address == page)
    client.post(page, fields | {"face-emblem": "wolf"})
    assert entries.values_list("portrait", "emblem").get() == (file, "wolf")
    assert file in client.get("/library/freeform/").text
    client.post(page, fields | {"face-emblem": [], "face-remove": "on"})
    assert entries.values_list("portrait", "emblem").get() == ("", "wolf")
    library.empty_bin(party.battle.owner, "freeform", timezone.now())
    assert not stored()


@pytest.mark.parametrize(
    ("text", "cause"),
    [(base64.b64encode(picture()).decode(), ""), ("abcde", "damaged"), (base64.b64encode(b"words").decode(), "PNG")],
    ids=["sound", "cut short", "no picture"],
)
def test_a_gcs_sheet_brings_its_portrait_or_says_why_not(text, cause):
    party = Party(collection.add_example(new_gm(), "standoff"))
    file = SimpleUploadedFile("a.gcs", sheet(profile={"name": "Marshal", "portrait": text}))
    fields = {"command": "bring-fighter", "side": party.sides[0], "revision": party.gm.state()["revision"]}
    notice = party.gm.post("commands/upload/", file=file, **fields).json()["notice"] or ""
    assert party.gm.unit("Marshal")
    assert list(portraits(party.battle)) == ([] if cause else ["Marshal"])
    assert ("portrait was left out" in notice, cause in notice) == (bool(cause), True)
