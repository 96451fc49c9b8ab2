"""A file of the wrong kind is told what it is, wherever it is offered."""

import pytest

from skirmish.battles.map_uploads import read_upload
from skirmish.formats.battle_file import read_battle_file
from skirmish.formats.inspection import inspect
from skirmish.formats.rosters.reader import read_roster
from skirmish.pictures.store import re_encode
from skirmish.rules.engine.refusals import Refusal
from skirmish.rulesets.gurps.gcs.files import import_character
from tests.formats.maps.files import picture
from tests.formats.rosters.workbooks import xlsx, zipped

READERS = {
    "map": lambda data: read_upload("file", data),
    "picture": re_encode,
    "character": lambda data: import_character(data, "file"),
    "roster": read_roster,
    "battle": read_battle_file,
    "inspect": inspect,
}
# What each file is told, and the readers that take its kind.
FILES = {
    "This is a picture.": (picture(kind="GIF"), "map picture"),
    "cannot be opened": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", ""),
    "SVG drawing": (b'<?xml version="1.0"?>\n<!-- a map -->\n<svg/>', ""),
    "XML or HTML": ("<!doctype html>\n<p>a, b\n<p>c, d".encode("utf-16"), ""),
    "This is a video": (b"\0\0\0\x18ftypmp42\0\0\0\0isom", ""),
    "Save one frame": (b"\x1aE\xdf\xa3\x9fB\x86\x81\x01B\x82\x84webm", ""),
    "PDF document": (b"%PDF-1.7\n", ""),
    "This is a battle file": (zipped({"battle.json": "{}"}), "battle"),
    "backup": (zipped({"skirmish.db": ""}), ""),
    "word processor": (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), ""),
    "archive": (zipped({"inn.dd2vtt": "{}"}), ""),
    "This is a workbook": (xlsx({"A": [["Name", "HP"]]}), "roster inspect"),
    "text in columns": (b"Name,HP\r\nImp,7\r\n", "roster inspect"),
    "This is JSON, as": (b'{\n"a": 1,\n"b": 2,\n"c": 3}', "map character inspect"),
    "comment or other text before it": (b'// The inn, ground floor\n{\n"a": 1,\n"b": 2}', ""),
}


@pytest.mark.parametrize(
    ("reader", "told"),
    [(reader, told) for told, (_, takers) in FILES.items() for reader in READERS if reader not in takers],
)
def test_a_file_of_another_kind_is_told_what_it_is(reader, told):
    with pytest.raises(Refusal) as refused:
        READERS[reader](FILES[told][0])
    assert told in str(refused.value)


@pytest.mark.parametrize("title", ["[Act II]", "{draft}", "<Act II>", "BM list", "# monsters"])
def test_a_title_does_not_make_a_roster_another_kind_of_file(title):
    assert inspect(f"{title}\nName,HP\nImp,7".encode())["units"][0]["hp"] == 7
