"""What was read from a roster, for the GM to look over."""

from collections.abc import Set

from skirmish.formats.rosters.reading import Reading
from skirmish.formats.rosters.writing import rows_for
from skirmish.rules.inputs import Choice
from skirmish.rules.roster import NAME, Column
from skirmish.rules.words import Value, _, in_english

LONGEST_LABEL = 24
SEPARATORS = {",": _("commas"), ";": _("semicolons"), "\t": _("tabs")}


def roster_preview(reading: Reading, known: Set[str]) -> dict[str, object]:
    """`known` are the names already in the library. The rows show the defaults that blanks came to."""
    ruleset = reading.heading.ruleset
    rows = [row for unit in reading.units for row in rows_for(ruleset.roster, unit)]
    columns = [
        column
        for column in ruleset.roster.columns
        if column in reading.heading.columns or any(row.get(column.key) for row in rows)
    ]
    return {
        "reading": reading,
        "ruleset": ruleset,
        "separator": SEPARATORS[reading.heading.separator],
        "labels": [_label(column) for column in columns],
        "rows": [
            (name := row.get(NAME.key, ""), name in known, [_shown(each, row.get(each.key)) for each in columns])
            for row in rows
        ],
    }


def _label(column: Column) -> Value:
    """A form's label, unless that is a whole sentence."""
    return column.input.label if len(in_english(column.input.label)) <= LONGEST_LABEL else column.heading


def _shown(column: Column, value: object) -> Value:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(column.input, Choice) and value is not None:
        return column.input.options[value]
    return column.show(value)
