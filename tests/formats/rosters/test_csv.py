"""Rosters as spreadsheets save them."""

# ruff: noqa: RUF001 (Russian words are meant to be in Cyrillic)

import csv
import io

import pytest

from skirmish.examples import EXAMPLES
from skirmish.formats.inspection import inspect
from skirmish.formats.rosters.reader import ListedUnit, read_roster
from skirmish.formats.rosters.writer import write_roster
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import to_json
from skirmish.rules.registry import RULESETS
from skirmish.rules.roster import NAME
from skirmish.rules.words import in_english
from skirmish.rulesets.gurps.gcs.files import import_character
from skirmish.rulesets.gurps.sheet import Fighter
from tests.support.scenes import LoadedDice

ENGLISH = "Name,Kind,Men,Fencing,Endurance,Firearm\nWatch,Cavalry,6,13,15,muskets\n"
POLISH = "Nazwa,Rodzaj,Liczebność,Fechtunek,Wytrwałość,Broń\nStraż,Konnica,6,13,15,muszkiety\n"
RUSSIAN = "Название,Тип,Численность,Фехтование,Выносливость,Оружие\nСтража,Конница,6,13,15,мушкеты\n"
RIDERS = {"kind": "cavalry", "men": 6, "fencing": 13, "endurance": 15, "firearm": "musket"}


def units(text, encoding="utf-8"):
    return inspect(text.encode(encoding))["units"]


def faults(text):
    return [in_english(fault) for fault in read_roster(text.encode()).faults]


def refusal(data):
    with pytest.raises(Refusal) as refused:
        read_roster(data).require_valid()
    return str(refused.value)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (ENGLISH, "Watch", "ascii"),
        *((POLISH, "Straż", each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250")),
        *((RUSSIAN, "Стража", each) for each in ("utf-8", "utf-16", "cp1251")),
    ],
)
def test_every_separator_encoding_and_language_gives_the_same_squad(text, name, encoding, separator):
    saved = f"Act II,,,,,\n\n{text},,,,,\n\n".replace(",", separator).replace("\n", "\r\n")
    (unit,) = units(saved, encoding)
    assert unit.items() >= {"name": name, **RIDERS}.items()


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Żółw Michał", "cp1250"),
        ("Świątek i Ksiądz", "cp1250"),
        ("Świątek i Ksiądz", "iso8859-2"),
        ("Иван", "cp1251"),
        ("Señor Muñoz", "cp1252"),
    ],
)
def test_the_code_page_is_told_from_the_names_when_the_headings_are_english(name, encoding):
    assert units(f"Name;HP\n{name};5", encoding)[0]["name"] == name


def test_accents_stored_apart_make_the_same_name():
    assert units("Name,HP\nZ\u0307mij,5")[0]["name"] == "Żmij"


def test_headings_may_come_in_any_case_and_order_and_without_accents():
    (unit,) = units("WYTRWALOSC; fechtunek (0-30) ;NAZWA;Notes\n15;13;Jan;tall")
    assert (unit["name"], unit["kind"], unit["fencing"], unit["endurance"]) == ("Jan", "hero", 13, 15)


def test_what_is_left_out_or_renamed_is_said():
    read = inspect(b"Name,HP,Loot\nOrc,5,ugly\nOrc,6,\nName,HP,Loot\nTotal,11,")
    assert [unit["name"] for unit in read["units"]] == ["Orc", "Orc 2"]
    assert read["warnings"] == [
        "Columns left out: Loot.",
        "Row 3 repeats a name, and becomes “Orc 2”.",
        "Row 5 is a total or a remark, and is left out.",
    ]


def test_numbers_are_read_in_a_spreadsheets_formats():
    assert [unit["hp"] for unit in units("Name;HP\nA;1 250\nB;1,25E+03\nC;1250,00\nD;−4")] == [1250, 1250, 1250, -4]


def test_a_squads_blank_statistics_are_the_middle_of_its_kind():
    (orcs,) = units("Name,Kind,Fencing\nRaiders,orcs,")
    assert (orcs["men"], orcs["fencing"], orcs["endurance"]) == (5, 14, 17)


def test_a_row_with_no_name_gives_the_fighter_above_another_weapon():
    (agent,) = units("Имя;DX;Скорость;Боевые рефлексы;Оружие;Урон\nАгент;12;6,25;да;Нож;1d imp\n;;;;Лом;2d cr")
    assert (agent["speed"], agent["combat_reflexes"]) == (6.25, True)
    assert [each["weapon"] for each in agent["more"]] == ["Нож", "Лом"]


def test_every_bad_cell_is_named_by_the_row_and_column_of_the_spreadsheet():
    roster = (
        "Act II\n\nName,Kind,Men,Fencing,Reflex,Firearm\nA,,5,lots\n\nB,,21\n,,5\nC,orcs,,,14\nD,wolves,,,,pistol\n"
    )
    assert faults(roster) == [
        "Row 4, column D. Fencing: “lots” is not a number.",
        "Row 6, column C. Men: must be from 1 to 20.",
        "Row 7, column A. This unit has no name.",
        "Row 8, column E. This is for heroes, and this unit is a squad.",
        "Row 9, column F. Wolves carry no firearms.",
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Name;HP\nOgre;1,250", "Row 2, column B. Hit points: “1,250” could be thousands or decimals"),
        ("Name,HP\nOgre,12,5", "Row 2, column C. This cell has no heading"),
        ("Name,HP\nOgre;12", "Row 2, column B. The row has only one cell"),
        ("Name,HP,hp\nOgre,1,2", "Row 1, column C. This is the same column as B"),
        ('Name,HP\nOrc,1\n"Ogre,2\nElf,3', "Row 3: a quotation mark"),
        ("Name,Men,Wounded\nWatch,3,4", "Row 2, column C. More are wounded or out than there are men"),
        ("Name,DX,Weapon,Damage\nAgent,12,,2d pi", "Row 2, column C. Give the weapon a name"),
    ],
)
def test_what_could_be_misread_is_refused(text, fault):
    (found,) = faults(text)
    assert found.startswith(fault)
    with pytest.raises(Refusal, match=fault):
        inspect(text.encode())


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b" \n", "empty"),
        (b"PK\x03\x04...", "archive"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture"),
        (b"Orc,5\nElf,6", "No row of headings"),
        (b"Fencing,Men\n12,5", "no “Name” column"),
        (b"Name,HP\n,\n", "no units"),
        (b"Name,HP\n" + b"".join(b"Orc %d,5\n" % each for each in range(1001)), "at most 1000 units"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_is_no_roster_is_refused_with_its_cause(data, reason):
    assert reason in refusal(data)


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize("example", ["tavern", "street", "standoff"])
def test_an_examples_units_come_back_from_a_roster_as_they_went(example, separator):
    state = EXAMPLES[example].stage(LoadedDice()).outcome.state
    roster = state.ruleset.roster
    listed = [ListedUnit(unit.name, to_json(roster.rested(roster.sheet(unit.sheet)))) for unit in state.units.values()]
    reading = read_roster(write_roster(roster, listed, separator))
    assert (reading.units, reading.faults, reading.warnings) == (listed, [], [])


def test_real_gurps_characters_come_back_from_a_roster(samples):
    roster, paths = RULESETS["gurps"].roster, sorted((samples / "gcs").glob("*.gcs"))
    fighters = [Fighter(character=import_character(path.read_bytes(), path.name).character) for path in paths]
    listed = [ListedUnit(path.stem, to_json(roster.rested(each))) for path, each in zip(paths, fighters, strict=True)]
    reading = read_roster(write_roster(roster, listed))
    assert listed
    assert (reading.faults, reading.units) == ([], listed)


def test_no_exported_cell_is_a_formula_and_the_text_still_comes_back():
    roster, names = RULESETS["freeform"].roster, ["=1+1", "+A1", "-A1", "@SUM(A1)", "'=quoted", 'a;=b,"c"', "Total"]
    listed = [ListedUnit(name, to_json(roster.read({"hp": -3, "conditions": name}))) for name in names]
    data = write_roster(roster, listed)
    cells = {cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row}
    assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} == {"-3"}
    assert read_roster(data).units == listed


@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_two_columns_of_a_ruleset_share_a_name(ruleset):
    names = [name for column in (NAME, *RULESETS[ruleset].roster.columns) for name in column.names]
    assert [name for name in names if names.count(name) > 1] == []
