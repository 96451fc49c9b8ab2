"""A roster's file as rows of text: the sheets of a workbook, or a CSV file under each separator that it may have."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass

from skirmish.formats.files import bad_file
from skirmish.formats.rosters.text import decode
from skirmish.formats.rosters.workbook import read_workbook
from skirmish.formats.signatures import Kind, instead_of, kind_of
from skirmish.rules.words import _

MAX_BYTES = 5 * 1024 * 1024
SEPARATORS = (",", ";", "\t", "|")
WANTED = _("A roster is a CSV file, or a workbook in xlsx, ods or xls.")
REFUSAL_CODES = {
    **dict.fromkeys(Kind, "not-text"),
    **dict.fromkeys((Kind.BATTLE, Kind.BACKUP, Kind.DOCUMENT, Kind.ARCHIVE), "workbook"),
    **dict.fromkeys((Kind.SVG, Kind.XML, Kind.JSON, Kind.LATE_JSON), "no-headings"),
}


@dataclass(frozen=True)
class Worksheet:
    """One sheet of a workbook."""

    name: str
    cells: list[list[str]]

    def rows(self, *, strict: bool) -> Iterator[list[str]]:
        return iter(self.cells)


@dataclass(frozen=True)
class CsvSheet:
    """A CSV file, as read with one separator."""

    text: str
    encoding: str
    separator: str

    def rows(self, *, strict: bool) -> Iterator[list[str]]:
        """From the first row on, blank ones too. When `strict`, a stray quotation mark raises `csv.Error`."""
        lines = io.StringIO(self.text, newline="")
        rows = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)
        return ([cell.strip() for cell in row] for row in rows)


Spreadsheet = Worksheet | CsvSheet


def spreadsheets_of(data: bytes, encoding: str = "") -> list[Spreadsheet]:
    kind = kind_of(data)
    if kind and kind not in (Kind.WORKBOOK, Kind.TABLE):
        raise bad_file(REFUSAL_CODES[kind], instead_of(WANTED, kind))
    if len(data) > MAX_BYTES:
        raise bad_file("too-large", _("A roster can be at most %(mb)s MB.", mb=MAX_BYTES >> 20))
    if kind is Kind.WORKBOOK:
        return [Worksheet(name, cells) for name, cells in read_workbook(data).items()]
    text, encoding = decode(data, encoding)
    return [CsvSheet(text, encoding, separator) for separator in SEPARATORS]
