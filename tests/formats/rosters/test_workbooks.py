"""Rosters in xlsx, ods and xls."""

from pathlib import Path

import pytest

from skirmish.formats.inspection import inspect
from skirmish.formats.rosters.heading import Settings
from skirmish.formats.rosters.reader import read_roster
from skirmish.rules.engine.refusals import Refusal
from tests.formats.rosters.workbooks import ods, xlsx

ROWS = [["Name", "HP", "Initiative"], ["Żmij", 59, 12.5]]
XLS = Path(__file__).with_name("monsters.xls").read_bytes()


@pytest.mark.parametrize("data", [xlsx({"Monsters": ROWS}), ods(ROWS), XLS], ids=["xlsx", "ods", "xls"])
def test_every_kind_of_workbook_gives_the_same_unit(data):
    (unit,) = inspect(data)["units"]
    assert (unit["name"], unit["hp"], unit["initiative"]) == ("Żmij", 59, 12.5)


def test_the_sheet_with_a_roster_is_taken_unless_another_is_chosen():
    data = xlsx({"Notes": [["Act II", "rain"]], ".Old": ROWS, "Foes": ROWS, "Party": [["Name", "HP"], ["Ann", 9]]})
    assert read_roster(data).worksheets == ("Notes", "Foes", "Party")
    assert read_roster(data).heading.sheet.name == "Foes"
    assert read_roster(data, settings=Settings(sheet="Party")).units[0].name == "Ann"


def test_a_bad_cell_is_named_as_the_spreadsheet_names_it():
    with pytest.raises(Refusal, match=r"Row 4, column C\. Hit points"):
        inspect(xlsx({"Foes": [[], [], ["", "Name", "HP"], ["", "Orc", "lots"]]}))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: xlsx({"A": ROWS}, " " * 51 * 2**20), "Unpacked, the file is larger than the limit of 50 MB"),
        (lambda: xlsx({"A": ROWS}, '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'), "1000000 cells"),
        (lambda: xlsx({"A": ROWS}, '<row r="50000"><c r="Z50000"><v>1</v></c></row>'), "1000000 cells"),
        (lambda: ods([[1]], repeats=9000), "1000000 cells"),
        (lambda: ods([[1]], repeats=900_000), "1000000 cells"),
        (lambda: xlsx({f"S{number}": ROWS for number in range(51)}), "50 sheets"),
        (lambda: xlsx({"A": [["a" * 30_000] * 200]}), "5000000 characters"),
        (lambda: xlsx({"A": ROWS})[:-30], "damaged or cut short"),
        (lambda: XLS[:2000], "damaged or cut short"),
        (lambda: xlsx({"A": []}), "empty"),
    ],
)
def test_a_workbook_that_cannot_be_read_is_refused_with_its_cause(make, cause):
    with pytest.raises(Refusal, match=cause):
        inspect(make())
