"""What was read from a roster, for the GM to look over."""

from collections.abc import Set

from skirmish.formats.rosters.heading import ROWS_SEARCHED, Heading
from skirmish.formats.rosters.reader import ParsedRoster, column_letters
from skirmish.formats.rosters.spreadsheets import CsvSheet
from skirmish.formats.rosters.text import ENCODINGS
from skirmish.formats.rosters.writer import rows_for
from skirmish.rules.engine.inputs import Choice
from skirmish.rules.registry import RULESETS
from skirmish.rules.roster import NAME, Column
from skirmish.rules.words import Value, _, in_english

LONGEST_LABEL = 24
LONGEST_EXAMPLE = 30


def roster_preview(reading: ParsedRoster, existing_names: Set[str]) -> dict[str, object]:
    """The context of a roster's preview. Its rows show the defaults that blanks came to."""
    heading, roster = reading.heading, reading.heading.ruleset.roster
    rows = [row for unit in reading.units for row in rows_for(roster, unit)]
    columns = [
        column
        for column in roster.columns
        if any(row.get(column.key) or (column in heading.columns and column.key in row) for row in rows)
    ]
    return {
        "reading": reading,
        "heading": heading,
        "rulesets": RULESETS.values(),
        "encodings": ENCODINGS if isinstance(heading.sheet, CsvSheet) else {},
        "heading_rows": range(ROWS_SEARCHED + 1),
        "meanings": [(column, _label(column)) for column in (NAME, *roster.columns)],
        "file_columns": _file_columns(heading),
        "needs_columns": reading.code in ("no-headings", "no-names"),
        "labels": [_label(column) for column in columns],
        "rows": [
            (
                name := row.get(NAME.key, ""),
                name in existing_names,
                [_shown(each, row.get(each.key)) for each in columns],
            )
            for row in rows
        ],
    }


def _file_columns(heading: Heading) -> list[dict[str, object]]:
    """The file's columns that have a title or anything under it."""
    return [
        {
            "place": place,
            "letters": column_letters(place),
            "title": title[:LONGEST_EXAMPLE],
            "example": next(iter(heading.under(place)), "")[:LONGEST_EXAMPLE],
            "meaning": column,
        }
        for place, (title, column) in enumerate(zip(heading.titles, heading.columns, strict=True))
        if title or heading.under(place)
    ]


def _label(column: Column) -> Value:
    """A form's label, unless that is a whole sentence."""
    return column.input.label if len(in_english(column.input.label)) <= LONGEST_LABEL else column.heading


def _shown(column: Column, value: object) -> Value:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(column.input, Choice) and value is not None:
        return column.input.options[value]
    return column.show(value)
