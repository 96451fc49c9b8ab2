"""The GM's library, through its pages."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from skirmish.battles.collection import add_example
from skirmish.formats.rosters.reader import ListedUnit
from skirmish.library import units
from skirmish.rules.records.base import to_json
from skirmish.rulesets.freeform.sheet import Condition, Sheet
from tests.support.tables import Party, new_gm

ROSTER = "Name,HP\nGoblin,7\nOgre,30\n"


def upload(party, text, **fields):
    file = SimpleUploadedFile("roster.csv", text.encode())
    return party.gm.client.post("/library/freeform/upload/", {"file": file, **fields})


def shelved(party, ruleset="freeform"):
    return {entry.name: entry for entry in units.owned_by(party.battle.owner, ruleset)}


def test_a_preview_imports_nothing_until_it_is_confirmed(party):
    assert "Import 2 units" in upload(party, ROSTER).json()["preview"]
    assert not shelved(party)
    upload(party, ROSTER, confirm="1")
    assert {name: entry.sheet["max_hp"] for name, entry in shelved(party).items()} == {"Goblin": 7, "Ogre": 30}


@pytest.mark.parametrize("text", [ROSTER, "1,2\n3,4\n"])
def test_htmx_gets_the_preview_alone_even_of_a_roster_that_is_refused(party, text):
    file = SimpleUploadedFile("roster.csv", text.encode())
    partial = party.gm.client.post("/library/freeform/upload/", {"file": file}, headers={"HX-Request": "true"})
    assert (partial.status_code, partial.text) == (200, upload(party, text).json()["preview"])


def test_one_bad_cell_keeps_the_whole_roster_out(party):
    spoiled = ROSTER + "<b>Troll</b>,<i>\n<b>Imp</b>,1"
    preview = upload(party, spoiled).json()["preview"]
    assert "Row 4, column B" in preview
    assert not any(each in preview for each in ("data-confirm", "<b>", "<i>"))
    assert upload(party, spoiled, confirm="1").status_code == 400
    assert not shelved(party)


def test_a_roster_that_would_overfill_the_library_replaces_nothing(party):
    upload(party, ROSTER, confirm="1")
    horde = "Name,HP\nGoblin,1\n" + "".join(f"Rat {number},1\n" for number in range(999))
    assert "at most 1000" in upload(party, horde, confirm="1").json()["reason"]
    assert shelved(party)["Goblin"].sheet["hp"] == 7


def test_a_replaced_unit_can_be_had_back_from_the_bin(party):
    upload(party, ROSTER, confirm="1")
    first = shelved(party)["Goblin"]
    assert "replaces the library" in upload(party, "Name,HP\nGoblin,9").json()["preview"]
    upload(party, "Name,HP\nGoblin,9", confirm="1")
    assert shelved(party)["Goblin"].sheet["hp"] == 9
    party.gm.client.post(f"/library/freeform/units/{first.uid}/restore/")
    assert shelved(party)["Goblin"].sheet["hp"] == 7


def test_library_units_enter_a_battle_as_one_step_that_undo_takes_back(party):
    upload(party, ROSTER, confirm="1")
    before = party.gm.state()["units"]
    party.gm.do("enlist", entry=shelved(party)["Goblin"].uid, side=party.sides[1], col=2, row=2, copies=3)
    assert {"Goblin", "Goblin 2", "Goblin 3"} <= {unit["name"] for unit in party.gm.state()["units"]}
    party.gm.do("undo")
    assert party.gm.state()["units"] == before


def test_a_library_is_its_owners_alone(party):
    upload(party, ROSTER, confirm="1")
    goblin, other = shelved(party)["Goblin"].uid, Party.at_tavern()
    assert party.blue.send("enlist", entry=goblin, side=party.sides[0], col=2, row=2).status_code == 403
    assert other.gm.send("enlist", entry=goblin, side=other.sides[0], col=2, row=2).status_code == 422
    for path in ("", "delete/", "restore/"):
        assert other.gm.client.post(f"/library/freeform/units/{goblin}/{path}").status_code == 404
    assert b"Goblin" not in other.gm.client.get("/library/freeform/roster.csv").content
    assert Client().get("/library/freeform/roster.csv").status_code == 403
    assert party.blue.get("save-units/").status_code == 403


def test_a_battles_unit_is_saved_unhurt_unless_its_wounds_are_kept(party):
    fighter = party.id_of("Fighter")
    party.gm.do("edit-sheet", unit=fighter, hp=4, max_hp=20)
    party.gm.client.post(party.gm.table + "save-units/", {"units": fighter})
    assert shelved(party)["Fighter"].sheet["hp"] == 20
    form = {"units": fighter, "keep_wounds": "on", "separator": "semicolon"}
    assert b'"Fighter";"4";"20"' in party.gm.client.post(party.gm.table + "save-units/", form).content


@pytest.mark.parametrize(
    ("example", "ruleset"), [("tavern", "freeform"), ("street", "monastyr"), ("standoff", "gurps")]
)
def test_saving_a_units_form_untouched_changes_nothing_on_its_sheet(db, example, ruleset):
    party = Party(add_example(new_gm(), example))
    party.gm.client.post(party.gm.table + "save-units/", {"units": [unit["id"] for unit in party.gm.state()["units"]]})
    assert shelved(party, ruleset)
    for name, entry in shelved(party, ruleset).items():
        address = f"/library/{ruleset}/units/{entry.uid}/"
        form = {field.name: field.value() for field in party.gm.client.get(address).context["form"] if field.value()}
        assert party.gm.client.post(address, form).status_code == 302
        assert shelved(party, ruleset)[name].sheet == entry.sheet


def test_a_new_squad_is_checked_as_a_rosters_row_is(party):
    form = {"name": "Pack", "kind": "wolves", "men": 4, "firearm": "musket", "wounded": 0, "out": 0}
    form |= dict.fromkeys(("fencing", "shooting", "endurance", "composure"), 11)
    assert b"Wolves carry no firearms" in party.gm.client.post("/library/monastyr/new/squad/", form).content
    party.gm.client.post("/library/monastyr/new/squad/", form | {"firearm": "none"})
    assert shelved(party, "monastyr")["Pack"].sheet["fresh"] == 4
    assert b"already has" in party.gm.client.post("/library/monastyr/new/squad/", form).content


def test_the_previews_settings_are_those_of_the_import(party):
    roster = "Beast,Vigour\nImp,7"
    refused = upload(party, roster).json()
    assert refused["code"] == "no-headings"
    assert 'name="column-1"' in refused["preview"]
    settings = {"ruleset": "gurps", "encoding": "utf-8", "column-0": "name", "column-1": "st"}
    assert upload(party, roster, confirm="1", **settings).json()["next"] == "/library/gurps/"
    assert shelved(party, "gurps")["Imp"].sheet["character"]["st"] == 7
    assert upload(party, roster, encoding="rot13").json()["code"] == "bad-field"


def test_a_unit_keeps_its_size_through_the_library_its_form_and_a_roster(party):
    def enlisted_size(**fields):
        party.gm.do(
            "enlist", entry=shelved(party)["Fighter"].uid, name="Copy", side=party.sides[1], col=2, row=2, **fields
        )
        (size,) = (unit["size"] for unit in party.gm.state()["units"] if unit["name"] == "Copy")
        party.gm.do("undo")
        return size

    party.gm.do("edit-unit", unit=party.id_of("Fighter"), size=2)
    party.gm.client.post(party.gm.table + "save-units/", {"units": party.id_of("Fighter")})
    upload(party, "Name,HP\nFighter,9", confirm="1")
    assert (enlisted_size(), enlisted_size(size=""), enlisted_size(size=1)) == (2, 2, 1)
    for fields, size in (({}, 2), ({"face-size": 9}, 2), ({"face-size": 1}, 1)):
        address = f"/library/freeform/units/{shelved(party)['Fighter'].uid}/"
        form = {field.name: field.value() for field in party.gm.client.get(address).context["form"] if field.value()}
        party.gm.client.post(address, form | fields)
        assert enlisted_size() == size


def test_editing_a_unit_keeps_what_the_form_has_no_field_for(party):
    sheet = to_json(Sheet(hp=7, max_hp=7, named_conditions=(Condition("cursed"),)))
    units.add(party.battle.owner, "freeform", [ListedUnit("Goblin", sheet)])
    address = f"/library/freeform/units/{shelved(party)['Goblin'].uid}/"
    form = {field.name: field.value() for field in party.gm.client.get(address).context["form"] if field.value()}
    assert party.gm.client.post(address, form | {"hp": 9, "max_hp": 9}).status_code == 302
    assert shelved(party)["Goblin"].sheet == sheet | {"hp": 9, "max_hp": 9}
