"""A roster's units, and every cell that could not be read."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

from skirmish.formats.reading import bad_file
from skirmish.formats.rosters.heading import SEPARATORS, Heading, find_heading, rows_of
from skirmish.formats.rosters.text import TOTAL, decode, unguarded
from skirmish.rules import limits
from skirmish.rules.record import Json, to_json
from skirmish.rules.recruiting import numbered
from skirmish.rules.refusals import Refusal
from skirmish.rules.roster import NAME, Cells, Roster
from skirmish.rules.words import Listing, Phrase, _, in_english

MOST_FAULTS = 50
GLANCE_BYTES = 4096
WORKBOOK_PARTS = re.compile(
    rb"PK\x03\x04.*(\[Content_Types\]|xl/|opendocument\.spreadsheet)|\xd0\xcf\x11\xe0", re.DOTALL
)


@dataclass(frozen=True)
class Listed:
    """A unit with no place on a map: a name, and a sheet of its ruleset."""

    name: str
    sheet: Json


@dataclass
class Reading:
    """With any `faults`, the `units` are good only for showing what the other rows came to."""

    heading: Heading
    encoding: str
    units: list[Listed] = field(default_factory=list)
    faults: list[Phrase] = field(default_factory=list)
    warnings: list[Phrase] = field(default_factory=list)

    def require_sound(self) -> None:
        if self.faults:
            said = self.faults[0]
            for fault in self.faults[1:]:
                said = Phrase("%(first)s %(second)s", {"first": said, "second": fault})
            raise bad_file("bad-cells", said)


def read_roster(data: bytes, preferred: str = "") -> Reading:
    text, encoding = decode(data)
    heading = find_heading(text, preferred)
    if heading is None:
        reason = _(
            "No row of headings was found. A roster needs “Name” and at least one more column, such as “Fencing”, "
            "“DX” or “HP”, separated by commas, semicolons or tabs."
        )
        raise bad_file("no-headings", reason)
    if NAME not in heading.columns:
        raise bad_file("no-names", _("The headings in row %(row)s have no “Name” column.", row=heading.row))
    reading = Reading(heading, encoding)
    Reader(reading).read(text)
    if not (reading.units or reading.faults):
        raise bad_file("empty", _("There are no units under the headings in row %(row)s.", row=heading.row))
    return reading


def may_be_roster(data: bytes) -> bool:
    """Whether it is text in columns or a workbook, and so is better answered as a roster than as JSON."""
    try:
        text = decode(data)[0].lstrip()
    except Refusal:
        start = data[:GLANCE_BYTES]
        return bool(WORKBOOK_PARTS.match(start) or (start[:1] != b"{" and find_heading(start.decode(errors="ignore"))))
    if text.startswith(("{", "<", "%PDF")):
        return False
    return find_heading(text) is not None if text.startswith("[") else any(each in text for each in SEPARATORS)


def describe_roster(data: bytes) -> Json:
    reading = read_roster(data)
    reading.require_sound()
    roster = reading.heading.ruleset.roster
    return {
        "format": "roster",
        "ruleset": reading.heading.ruleset.key,
        "units": [{"name": unit.name, **_described(roster, unit)} for unit in reading.units],
        "warnings": [in_english(warning) for warning in reading.warnings],
    }


def _described(roster: Roster[Any], unit: Listed) -> Json:
    sheet = roster.sheet(unit.sheet)
    more = roster.extensions(sheet)
    return to_json({**roster.write(sheet), **({"more": more} if more else {})})


class Reader:
    """Goes down the rows under the headings, and fills a reading in."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._heading, self._roster = reading, reading.heading, reading.heading.ruleset.roster
        self._places = {column.key: place for place, column in enumerate(self._heading.columns) if column}
        self._repeating = {column.key for column in self._roster.columns if column.repeats}
        self._sheets: dict[str, Any] = {}
        # The unit that a row with no name goes on with: None before the first, and blank after one at fault.
        self._current: str | None = None
        self._row = self._heading.row

    def read(self, text: str) -> None:
        self._check_headings()
        for row in self._rows(text):
            if len(self._reading.faults) >= MOST_FAULTS:
                self._reading.faults.append(_("Reading stopped at row %(row)s.", row=self._row))
                break
            self._take(row)
            if len(self._sheets) > limits.UNITS:
                raise bad_file("limit", _("A roster holds at most %(limit)s units.", limit=limits.UNITS))
        self._reading.units = [Listed(name, to_json(sheet)) for name, sheet in self._sheets.items()]

    def _check_headings(self) -> None:
        columns, titles = self._heading.columns, self._heading.titles
        for place, column in enumerate(columns):
            if column and (first := columns.index(column)) < place:
                self._fault(place, _("This is the same column as %(column)s.", column=_letters(first)))
        if unknown := tuple(title[:40] for title, column in zip(titles, columns, strict=True) if title and not column):
            self._reading.warnings.append(_("Columns left out: %(titles)s.", titles=Listing(unknown)))

    def _rows(self, text: str) -> Iterator[list[str]]:
        number = 0
        try:
            for number, row in enumerate(rows_of(text, self._heading.separator, strict=True), start=1):
                if number > self._heading.row and any(row) and tuple(row) != self._heading.titles:
                    self._row = number
                    yield row
        except csv.Error:
            reason = _("Row %(row)s: a quotation mark is out of place or never closed.", row=number + 1)
            self._reading.faults.append(reason)

    def _take(self, row: list[str]) -> None:
        name_place = self._places[NAME.key]
        name = row[name_place] if name_place < len(row) else ""
        if TOTAL.fullmatch(name) or (len(row) == 1 and name_place == 0 and name.startswith("#")):
            self._reading.warnings.append(_("Row %(row)s is a total or a remark, and is left out.", row=self._row))
            return
        cells = self._cells(row)
        if cells is None:
            self._current = "" if name else self._current
            return
        try:
            self._add(cells)
        except Refusal as refusal:
            self._fault(self._places.get(refusal.field, name_place), refusal.reason)

    def _cells(self, row: list[str]) -> Cells | None:
        """None if any is at fault."""
        cells, columns, faults = {}, self._heading.columns, len(self._reading.faults)
        for place, (column, text) in enumerate(zip(columns, row, strict=False)):
            if column and not column.is_blank(text):
                try:
                    cells[column.key] = column.read(unguarded(text))
                except Refusal as refusal:
                    self._fault(place, refusal.reason)
        if stray := next((place for place in range(len(columns), len(row)) if row[place]), None):
            self._fault(stray, _("This cell has no heading. Is there a separator in a cell with no quotes round it?"))
        elif len(row) < len(columns) and len(row) == 1:
            self._fault(1, _("The row has only one cell. Does it use the same separator as the headings?"))
        return cells if len(self._reading.faults) == faults else None

    def _add(self, cells: Cells) -> None:
        more = {key: value for key, value in cells.items() if key in self._repeating}
        own = {key: value for key, value in cells.items() if key not in self._repeating and key != NAME.key}
        if NAME.key in cells:
            self._current = ""
            sheet = self._roster.read(own)
            self._current = self._unique(cells[NAME.key])
            self._sheets[self._current] = sheet
        elif own or (more and self._current is None):
            raise Refusal("no-name", _("This unit has no name."), NAME.key)
        if more and self._current:
            self._sheets[self._current] = self._roster.extend(self._sheets[self._current], more)

    def _unique(self, name: str) -> str:
        free = next(each for each in numbered(name) if each not in self._sheets)
        if free != name:
            warning = _("Row %(row)s repeats a name, and becomes “%(name)s”.", row=self._row, name=free)
            self._reading.warnings.append(warning)
        return free

    def _fault(self, place: int, reason: Phrase) -> None:
        self._reading.faults.append(
            _("Row %(row)s, column %(column)s. %(reason)s", row=self._row, column=_letters(place), reason=reason)
        )


def _letters(place: int) -> str:
    """A spreadsheet's name for a column: A, B, … Z, AA."""
    before, last = divmod(place, len(ascii_uppercase))
    return (_letters(before - 1) if before else "") + ascii_uppercase[last]
