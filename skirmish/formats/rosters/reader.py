"""Reads a roster into its units, and names every cell that could not be read."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from string import ascii_uppercase
from typing import Any

from skirmish.formats.files import bad_file
from skirmish.formats.rosters.heading import Heading, Settings, find_heading
from skirmish.formats.rosters.lengths import bare_unit, with_unit
from skirmish.formats.rosters.spreadsheets import SEPARATORS, Spreadsheet, Worksheet, spreadsheets_of
from skirmish.formats.rosters.text import TOTAL, unguarded
from skirmish.rules import limits
from skirmish.rules.commands.recruits import numbered
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import Json, to_json
from skirmish.rules.roster import NAME, UNIT_SIZE, Cells, Roster
from skirmish.rules.words import Listing, Phrase, _, in_english

BAD_CELLS = "bad-cells"
MAX_FAULTS = 50
MAX_WARNINGS = 50
IN_FEET = _("The numbers under “%(title)s” are read as feet. For metres, put (m) in the heading.")
IN_METRES = _("The numbers under “%(title)s” are read as metres. For feet, put (ft) in the heading.")
NO_HEADINGS = _(
    "No row of headings was found. A roster needs “Name” and at least one more column, such as “Fencing”, "
    "“DX” or “HP”, separated by commas, semicolons or tabs."
)


@dataclass(frozen=True)
class ListedUnit:
    """A unit with no place on a map. A roster holds no face, and leaves a `size` that it lacks as None."""

    name: str
    sheet: Json
    portrait: str = ""
    emblem: str = ""
    size: int | None = None


@dataclass
class ParsedRoster:
    """What reading a roster came to.

    With any `faults`, the `units` are good only for showing what the other rows came to.

    `worksheets` names those of a workbook. `code` is that of the refusal which the faults amount to.
    """

    heading: Heading
    worksheets: tuple[str, ...]
    code: str = BAD_CELLS
    units: list[ListedUnit] = field(default_factory=list)
    faults: list[Phrase] = field(default_factory=list)
    warnings: list[Phrase] = field(default_factory=list)

    def require_valid(self) -> None:
        if self.faults:
            said = self.faults[0]
            for fault in self.faults[1:]:
                said = Phrase("%(first)s %(second)s", {"first": said, "second": fault})
            raise bad_file(self.code, said)


def read_roster(data: bytes, shelf: str = "", settings: Settings | None = None) -> ParsedRoster:
    """Reads a roster's file.

    Refuses only what no other settings could mend. `shelf` is the ruleset that the roster is meant for, if known.
    """
    settings = settings or Settings()
    sheets = spreadsheets_of(data, settings.encoding)
    worksheets = {sheet.name: sheet for sheet in sheets if isinstance(sheet, Worksheet)}
    searched: Sequence[Spreadsheet] = [worksheets[settings.sheet]] if settings.sheet in worksheets else sheets
    heading = find_heading(searched, shelf, settings)
    parsed = ParsedRoster(heading, tuple(worksheets))
    if shelf and heading.ruleset.key != (settings.ruleset or shelf):
        rules = heading.ruleset.title
        parsed.warnings.append(_("Only the names suit this shelf, so it is read under: %(rules)s.", rules=rules))
    try:
        RowReader(parsed).read()
    except Refusal as refusal:
        parsed.code, parsed.faults = refusal.code, [refusal.reason]
    return parsed


def describe_roster(data: bytes) -> Json:
    parsed = read_roster(data)
    parsed.require_valid()
    roster = parsed.heading.ruleset.roster
    return {
        "format": "roster",
        "ruleset": parsed.heading.ruleset.key,
        "units": [{"name": unit.name, **_described(roster, unit)} for unit in parsed.units],
        "warnings": [in_english(warning) for warning in parsed.warnings],
    }


def _described(roster: Roster[Any], unit: ListedUnit) -> Json:
    sheet = roster.sheet(unit.sheet)
    extra = {"size": unit.size, "more": roster.extensions(sheet)}
    return to_json({**roster.write(sheet), **{key: value for key, value in extra.items() if value}})


class RowReader:
    """Goes down the rows under the headings, and fills in a `ParsedRoster`."""

    def __init__(self, parsed: ParsedRoster) -> None:
        self._parsed, self._heading, self._roster = parsed, parsed.heading, parsed.heading.ruleset.roster
        self._places = {column.key: place for place, column in enumerate(self._heading.columns) if column}
        self._repeating = {column.key for column in self._roster.columns if column.repeats}
        self._goes_on = any(
            each.repeats and (each in self._heading.columns or not each.is_extra) for each in self._roster.columns
        )
        self._sheets: dict[str, Any] = {}
        self._sizes: dict[str, int | None] = {}
        self._units = {
            place: bare_unit(self._heading.titles[place], self._heading.under(place))
            for place, column in enumerate(self._heading.columns)
            if column and column.is_extra and isinstance(column.input, Distance)
        }
        # The unit that a row with no name goes on with: None before the first, and blank after one at fault.
        self._current: str | None = None
        self._row = self._heading.row
        self._has_figures = any(sum(map(bool, row)) > 1 for row in self._heading.sample)
        self._broken: list[Phrase] = []

    def read(self) -> None:
        """Raises a refusal for a fault that is not one cell's."""
        self._check_headings()
        for (number, row), (_next, below) in pairwise(chain(self._rows(), [(0, [])])):
            self._row = number
            if len(self._parsed.faults) >= MAX_FAULTS:
                self._parsed.faults.append(_("Reading stopped at row %(row)s.", row=self._row))
                break
            self._take(row, below)
            if len(self._sheets) > limits.UNITS:
                raise bad_file("limit", _("A roster holds at most %(limit)s units.", limit=limits.UNITS))
        self._parsed.faults += self._broken
        if not (self._sheets or self._parsed.faults):
            raise bad_file("empty", _("There are no units under the headings in row %(row)s.", row=self._heading.row))
        for name, sheet in self._sheets.items():
            self._parsed.units.append(ListedUnit(name, to_json(sheet), size=self._sizes[name]))
            for doubt in self._roster.doubts(sheet):
                self._warn(_("%(name)s: %(warning)s", name=name, warning=doubt))

    def _check_headings(self) -> None:
        columns, titles = self._heading.columns, self._heading.titles
        if self._heading.known < 2:
            raise bad_file("no-headings", NO_HEADINGS)
        if NAME not in columns:
            raise bad_file("no-names", _("The headings in row %(row)s have no “Name” column.", row=self._row))
        for place, column in enumerate(columns):
            if column and (first := columns.index(column)) < place:
                self._fault(place, _("This is the same column as %(column)s.", column=column_letters(first)))
        if unknown := tuple(title[:40] for title, column in zip(titles, columns, strict=True) if title and not column):
            self._parsed.warnings.append(_("Columns left out: %(titles)s.", titles=Listing(unknown)))
        for place in (place for place, unit in self._units.items() if unit.is_guess):
            self._warn((IN_FEET if self._units[place].key == "ft" else IN_METRES).saying({"title": titles[place][:40]}))

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        number = 0
        try:
            for number, row in enumerate(self._heading.sheet.rows(strict=True), start=1):
                if number > self._heading.row and any(row) and tuple(row) != self._heading.titles:
                    yield number, row
        except csv.Error:
            self._broken.append(_("Row %(row)s: a quotation mark is out of place or never closed.", row=number + 1))

    def _name_in(self, row: list[str]) -> str:
        place = self._places[NAME.key]
        return row[place] if place < len(row) else ""

    def _is_section(self, row: list[str], below: list[str]) -> bool:
        """Words alone in a row, among rows with figures. A name that the row below goes on with is a unit's."""
        (place, text), *others = ((place, text) for place, text in enumerate(row) if text)
        if others or not self._has_figures or (len(row) == 1 and any(each in text for each in SEPARATORS)):
            return False
        if place == self._places[NAME.key]:
            return not (self._goes_on and below and not self._name_in(below))
        column = self._heading.columns[0]
        return place == 0 and any(map(str.isalpha, text)) and not (column and column.repeats)

    def _take(self, row: list[str], below: list[str]) -> None:
        name, name_place = self._name_in(row), self._places[NAME.key]
        if TOTAL.fullmatch(name or row[0]) or (len(row) == 1 and row[0].startswith("#")):
            self._warn(_("Row %(row)s is a total or a remark, and is left out.", row=self._row))
            return
        if self._is_section(row, below):
            text = next(filter(None, row))[:40]
            self._warn(_("Row %(row)s has only “%(text)s”, and is left out as a heading.", row=self._row, text=text))
            self._current = None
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
        """A row's values by column key, or None if any is at fault."""
        cells: dict[str, Any] = {}
        columns, faults = self._heading.columns, len(self._parsed.faults)
        for place, (column, text) in enumerate(zip(columns, row, strict=False)):
            if column and not column.is_blank(text):
                try:
                    read = column.cells(
                        with_unit(text, self._units[place]) if place in self._units else unguarded(text)
                    )
                    # What a cell implies for another column gives way to that column's own cell.
                    cells = {**read, **cells, **{key: read[key] for key in read.keys() & {column.key}}}
                except Refusal as refusal:
                    if column.is_extra:
                        self._warn(_("%(fault)s It is left out.", fault=self._located(place, refusal.reason)))
                    else:
                        self._fault(place, refusal.reason)
        if stray := next((place for place in range(len(columns), len(row)) if row[place]), None):
            self._fault(stray, _("This cell has no heading. Is there a separator in a cell with no quotes round it?"))
        elif len(row) < len(columns) and len(row) == 1:
            self._fault(1, _("The row has only one cell. Does it use the same separator as the headings?"))
        return cells if len(self._parsed.faults) == faults else None

    def _add(self, cells: Cells) -> None:
        more = {key: value for key, value in cells.items() if key in self._repeating}
        own = {key: value for key, value in cells.items() if key not in self._repeating and key != NAME.key}
        size = own.pop(UNIT_SIZE.key, None)
        if NAME.key in cells:
            self._current = ""
            sheet = self._roster.read(own)
            self._current = self._unique(cells[NAME.key])
            self._sheets[self._current], self._sizes[self._current] = sheet, size
            self._warn_of_blanks(cells)
        elif own or (more and self._current is None):
            raise Refusal("no-name", _("This unit has no name."), NAME.key)
        if more and self._current:
            self._sheets[self._current] = self._roster.extend(self._sheets[self._current], more)

    def _warn_of_blanks(self, cells: Cells) -> None:
        """calamine reads a cell with an error, such as #REF!, as an empty one."""
        missing = (key for keys in self._roster.essentials if cells.keys().isdisjoint(keys) for key in keys)
        if letters := tuple(column_letters(self._places[key]) for key in missing if key in self._places):
            warning = _(
                "Row %(row)s has no figure in %(columns)s, so the default stands.",
                row=self._row,
                columns=Listing(letters),
            )
            self._warn(warning)

    def _unique(self, name: str) -> str:
        free = next(each for each in numbered(name) if each not in self._sheets)
        if free != name:
            self._warn(_("Row %(row)s repeats a name, and becomes “%(name)s”.", row=self._row, name=free))
        return free

    def _warn(self, warning: Phrase) -> None:
        warnings = self._parsed.warnings
        if len(warnings) <= MAX_WARNINGS:
            warnings.append(warning if len(warnings) < MAX_WARNINGS else _("Further warnings are not shown."))

    def _fault(self, place: int, reason: Phrase) -> None:
        self._parsed.faults.append(self._located(place, reason))

    def _located(self, place: int, reason: Phrase) -> Phrase:
        return _(
            "Row %(row)s, column %(column)s. %(reason)s", row=self._row, column=column_letters(place), reason=reason
        )


def column_letters(place: int) -> str:
    """A spreadsheet's name for a column: A, B, … Z, AA."""
    before, last = divmod(place, len(ascii_uppercase))
    return (column_letters(before - 1) if before else "") + ascii_uppercase[last]
