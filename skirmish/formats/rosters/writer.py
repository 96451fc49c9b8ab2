"""Units as the rows of a roster, and those as a CSV file."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from skirmish.formats.rosters.reader import ListedUnit
from skirmish.formats.rosters.text import guarded
from skirmish.rules.engine.inputs import Number
from skirmish.rules.roster import NAME, UNIT_SIZE, Cells, Column, Roster


def rows_for(roster: Roster[Any], unit: ListedUnit) -> Iterator[Cells]:
    sheet = roster.sheet(unit.sheet)
    first, *more = roster.extensions(sheet) or [{}]
    yield {NAME.key: unit.name, UNIT_SIZE.key: unit.size, **roster.write(sheet), **first}
    yield from more


def write_roster(roster: Roster[Any], units: Iterable[ListedUnit], separator: str = ",") -> bytes:
    """Excel needs the byte order mark to see UTF-8. Quotes keep a cell whole under any separator."""
    columns, text = (NAME, *roster.columns), io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerow(column.heading for column in columns)
    for unit in units:
        writer.writerows([_cell(column, row, separator) for column in columns] for row in rows_for(roster, unit))
    return text.getvalue().encode("utf-8-sig")


def _cell(column: Column, row: Cells, separator: str) -> str:
    """Where spreadsheets separate with semicolons they write decimals with a comma, and take 5.25 for a date."""
    text = column.show(row.get(column.key))
    return guarded(text.replace(".", ",") if separator == ";" and isinstance(column.input, Number) else text)
