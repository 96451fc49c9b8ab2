"""Which ruleset a roster is for, and what its columns and rows mean."""

import pytest

from skirmish.formats.inspection import inspect
from skirmish.formats.rosters.heading import Settings
from skirmish.formats.rosters.reader import read_roster
from skirmish.rules.words import in_english


def sheets(text, shelf="freeform", **settings):
    reading = read_roster(text.encode(), shelf, Settings(**settings))
    reading.require_valid()
    return {unit.name: unit.sheet for unit in reading.units}


@pytest.mark.parametrize(
    ("text", "shelf", "ruleset"),
    [
        ("Name,HP\nOrc,5", "", "freeform"),
        ("Name,HP\nOrc,5", "gurps", "gurps"),
        ("Name,ST,DX,HP\nOrc,12,11,5", "freeform", "freeform"),
        ("Name,ST,DX,HP\nOrc,12,typo,5", "", "gurps"),
        ("Name,Type,Size,HP\nImp,Fiend,Tiny,10", "", "freeform"),
        ("Name,HP,Speed\nOgre,59,40", "", "freeform"),
        ("Name,HP,Speed\nOgre,25,5.25", "", "gurps"),
        ("name,armor_class,hit_points,strength,dexterity\nOgre,11,59,19,8", "", "freeform"),
        ("Name,Kind,Men\nWatch,Cavalry,6", "gurps", "monastyr"),
        ("Name,Vigour\nOrc,5", "gurps", "gurps"),
    ],
)
def test_the_shelf_decides_the_ruleset_or_else_what_the_cells_suit(text, shelf, ruleset):
    assert read_roster(text.encode(), shelf).heading.ruleset.key == ruleset


def test_a_chosen_ruleset_holds_whatever_the_cells():
    reading = read_roster(b"Name,Type,HP\nImp,Fiend,10", "freeform", Settings(ruleset="monastyr"))
    assert in_english(reading.faults[0]).startswith("Row 2, column B. Kind")


@pytest.mark.parametrize(
    ("titles", "cells", "read"),
    [
        ("Monster,HP", "Imp,7 (2d6)", {"hp": 7, "max_hp": 7}),
        ("Player,Character,Hit Points", "Sam,Imp,7/12", {"hp": 7, "max_hp": 12}),
        ("Name,HP", "Imp,7 of 12", {"hp": 7, "max_hp": 12}),
        ("Name,HP", "Imp,7 (12)", {"hp": 7, "max_hp": 12}),
        ("Name,HP", "Imp,2d8+2 (11)", {"hp": 11}),
        ("Name,HP", "Imp,3d8 + 3", {"hp": 16}),
        ("Name,HP", "Imp,7 hp", {"hp": 7}),
        ("Name,Max HP,HP", "Imp,20,7/12", {"hp": 7, "max_hp": 20}),
        ("Name,HP,Current HP", "Imp,12,7", {"hp": 7, "max_hp": 12}),
        ("Name,HP (temp),HP", "Imp,3,7", {"hp": 7, "max_hp": 7}),
        ("Name,Current/Max HP", "Imp,3/7", {"hp": 3, "max_hp": 7}),
        ("Name,HP,Init Mod", "Imp,7,+2", {"initiative": None, "initiative_bonus": 2}),
        ("Name,HP,Initiative", "Imp,7,+2 (12)", {"initiative": None, "initiative_bonus": 2}),
        ("Name,HP,Initiative", "Imp,7,12", {"initiative": 12, "initiative_bonus": 0}),
    ],
)
def test_headings_and_cells_are_read_as_people_write_them(titles, cells, read):
    assert sheets(f"{titles}\n{cells}")["Imp"].items() >= read.items()


def test_the_user_says_what_a_column_means():
    roster = "Beast,HP,Vigour\nImp,3,7"
    assert sheets(roster, columns={0: "name"})["Imp"]["hp"] == 3
    assert sheets(roster, columns={0: "name", 2: "hp"})["Imp"]["hp"] == 7
    assert list(sheets("Imp;7\nOrc;9", row=0, columns={0: "name", 1: "hp"})) == ["Imp", "Orc"]


def test_the_user_says_what_the_encoding_is():
    data = "Name;HP\nMuñoz;7".encode("cp1252")
    names = [read_roster(data, settings=Settings(encoding=each)).units[0].name for each in ("cp1252", "cp1250")]
    assert names == ["Muñoz", "Muńoz"]


def test_a_name_alone_among_rows_with_figures_is_a_heading():
    read = inspect(b"No,Name,HP\nParty,,\n1,Ann,17\n,,\n,Foes,\n2,Imp,7\nReserve\n3,Orc,9")
    assert [unit["name"] for unit in read["units"]] == ["Ann", "Imp", "Orc"]
    assert read["warnings"][2] == "Row 5 has only “Foes”, and is left out as a heading."


def test_a_name_alone_is_a_unit_among_others_like_it_or_above_its_weapon():
    assert list(sheets("Name,HP\nAnn,\nImp,")) == ["Ann", "Imp"]
    assert list(sheets("Name,DX,Weapon\nThug,,\n,,Club\nSpy,12,", "gurps")) == ["Thug", "Spy"]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Name,HP,Max HP,Init\nAnn,,17,\nImp,,,9", "B, C"),
        ("Name,ST,DX,Dodge\nSpy,9,12,\nThug,13,-,8", "C"),
        ("Name,Fencing,Shooting\nAnn,14,\nBen,,12", "B"),
    ],
)
def test_a_main_figure_that_is_missing_gets_a_warning(text, columns):
    assert inspect(text.encode())["warnings"] == [f"Row 3 has no figure in {columns}, so the default stands."]
