"""Finding a roster's row of headings, and with it the separator and the ruleset."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from skirmish.rules.roster import NAME, Column, folded
from skirmish.rules.ruleset import Ruleset
from skirmish.rules.rulesets import RULESETS

SEPARATORS = (",", ";", "\t")
ROWS_SEARCHED = 30
MOST_COLUMNS = 200
IN_BRACKETS = re.compile(r"[(\[].*")


@dataclass(frozen=True)
class Heading:
    """`row` counts from 1, as a spreadsheet does. `columns` has None under each title that is not known."""

    ruleset: Ruleset
    separator: str
    row: int
    titles: tuple[str, ...]
    columns: tuple[Column | None, ...]


def rows_of(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    return ([cell.strip() for cell in row] for row in rows)


def find_heading(text: str, preferred: str = "") -> Heading | None:
    """The row that names the most columns. When two rulesets fit alike: the preferred one, or else the simpler."""

    def merit(heading: Heading) -> tuple[int, ...]:
        ruleset = heading.ruleset
        return len(set(heading.columns) - {None}), -heading.row, ruleset.key == preferred, -len(ruleset.roster.columns)

    return max((each for each in _candidates(text) if len(set(each.columns) - {None}) > 1), key=merit, default=None)


def _candidates(text: str) -> Iterator[Heading]:
    for separator in SEPARATORS:
        with suppress(csv.Error):  # The wrong separator, or a fault that reading the rows will name.
            for number, row in enumerate(islice(rows_of(text, separator, strict=False), ROWS_SEARCHED), start=1):
                titles = tuple(row[:MOST_COLUMNS])
                for ruleset in RULESETS.values():
                    columns = tuple(_column(title, (NAME, *ruleset.roster.columns)) for title in titles)
                    yield Heading(ruleset, separator, number, titles, columns)


def _column(title: str, columns: Sequence[Column]) -> Column | None:
    """A remark in brackets is no part of a title, unless a column is known by the whole of it."""
    names = folded(title[:100]), folded(IN_BRACKETS.sub("", title[:100]))
    return next((column for name in names for column in columns if name in column.names), None)
