"""Monster lists as they are found: sizes in words, speeds in feet, and remarks in the cells."""

import pytest

from skirmish.formats.rosters.reader import read_roster
from skirmish.formats.rosters.writer import write_roster
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import in_english

LIST = """Name,Size,AC,HP,Speed,Initiative,Attack,To hit,Damage
Ogre,Large,11 (hide),59,40 ft.,-1,Club,+6,2d8+4
,,,,,,Javelin,+6,2d6+4
Wisp,Tiny,19,22,"0 ft., fly 50 ft. (hover)",+9,,,
"""


def read(text):
    reading = read_roster(text.encode(), "freeform")
    reading.require_valid()
    return reading


def test_a_list_brings_size_speed_defence_bonus_and_attacks():
    ogre, wisp = read(LIST).units
    figures = [(each.size, *map(each.sheet.get, ("speed_m", "defence", "initiative_bonus"))) for each in (ogre, wisp)]
    assert figures == [(2, 12, 11, -1), (1, 15, 19, 9)]
    assert [each["name"] for each in ogre.sheet["attacks"]] == ["Club", "Javelin"]


@pytest.mark.parametrize("separator", ",;")
def test_what_is_exported_is_read_the_same(separator):
    units = read(LIST).units
    assert read_roster(write_roster(RULESETS["freeform"].roster, units, separator), "freeform").units == units


@pytest.mark.parametrize(
    ("title", "cells", "metres", "warns"),
    [
        ("Speed", ("30", "15"), [9, 4.5], True),
        ("Speed", ("9", "15"), [9, 15], True),
        ("Speed (m)", ("10", "15"), [10, 15], False),
        ("speed_ft", ("30", "12"), [9, 3.6], False),
        ("Скорость", ("30 фт.", "9 м"), [9, 9], False),
    ],
)
def test_a_bare_speed_is_in_the_titles_unit_or_else_guessed_with_a_warning(title, cells, metres, warns):
    reading = read(f"Name,HP,{title}\nOrc,5,{cells[0]}\nImp,3,{cells[1]}")
    assert ([unit.sheet["speed_m"] for unit in reading.units], bool(reading.warnings)) == (metres, warns)


@pytest.mark.parametrize(("word", "size"), [("MEDIUM", 1), ("H", 3), ("4x4", 4), ("Duży", 2), ("Огромный", 3)])
def test_a_size_is_a_word_a_letter_or_squares(word, size):
    assert read(f"Name,HP,Size\nOrc,5,{word}").units[0].size == size


def test_an_extra_cell_that_cannot_be_read_stops_nothing():
    reading = read("Name,HP,AC,Size\nOrc,5,varies,Odd")
    assert [in_english(each)[:15] for each in reading.warnings] == ["Row 2, column C", "Row 2, column D"]
    assert (reading.units[0].sheet["defence"], reading.units[0].size) == (None, None)
