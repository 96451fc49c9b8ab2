"""Finding a roster's row of headings, and with it the sheet, the ruleset and what each column means."""

import csv
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice

from skirmish.formats.rosters.spreadsheets import Spreadsheet
from skirmish.rules.registry import RULESETS
from skirmish.rules.roster import NAME, Column, folded, spellings
from skirmish.rules.ruleset import Ruleset

ROWS_SEARCHED = 30
ROWS_SAMPLED = 30
MAX_COLUMNS = 200
LONGEST_TITLE = 100
IN_BRACKETS = re.compile(r"[(\[].*")


@dataclass(frozen=True)
class Settings:
    """What the user has said of a roster. Whatever is left unsaid is worked out from the file.

    `row` is 0 for a roster with no headings. `columns` has a column's key by its place, and a blank to leave it out.
    """

    ruleset: str = ""
    encoding: str = ""
    sheet: str = ""
    row: int | None = None
    columns: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Heading:
    """One reading of a row of headings: the ruleset, and the column under each title.

    `row` counts from 1, as a spreadsheet does. `columns` has None under each title that is not known.

    `sample` is the first rows under it.
    """

    ruleset: Ruleset
    sheet: Spreadsheet
    row: int
    titles: tuple[str, ...]
    columns: tuple[Column | None, ...]
    sample: Sequence[list[str]]

    @cached_property
    def known(self) -> int:
        return len({column for column in self.columns if column and not column.is_extra})

    @cached_property
    def fitting(self) -> int:
        """How many of the known columns mostly hold what the ruleset expects there."""
        telling = ((place, column) for place, column in enumerate(self.columns) if column and not column.is_extra)
        return len({column for place, column in telling if column.fits(self.under(place))})

    def under(self, place: int) -> list[str]:
        return [row[place] for row in self.sample if place < len(row) and row[place]]


def find_heading(sheets: Sequence[Spreadsheet], shelf: str, settings: Settings) -> Heading:
    """The likeliest row of headings.

    The shelf decides the ruleset, unless that can read only the names and another can read more.
    """

    def merit(heading: Heading) -> tuple[int, ...]:
        roster, is_shelf, is_usable = heading.ruleset.roster, heading.ruleset.key == shelf, heading.known > 1
        is_marked = is_usable and not spellings(roster.hallmarks).isdisjoint(map(folded, heading.titles))
        by_shelf = is_shelf and heading.fitting > 1, heading.fitting > 1, is_shelf
        return *by_shelf, is_usable, is_marked, heading.fitting, -sum(not each.is_extra for each in roster.columns)

    tops = [(sheet, _top_rows(sheet)) for sheet in sheets]
    rulesets = [RULESETS[settings.ruleset]] if settings.ruleset else RULESETS.values()
    best = max((_best_for(ruleset, tops, settings.row) for ruleset in rulesets), key=merit)
    by_key = {column.key: column for column in (NAME, *best.ruleset.roster.columns)}
    chosen = {place: by_key.get(key) for place, key in settings.columns.items()}
    guessed = (None if column in chosen.values() else column for column in best.columns)
    return replace(best, columns=tuple(chosen.get(place, column) for place, column in enumerate(guessed)))


def _top_rows(sheet: Spreadsheet) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):  # The wrong separator, or a fault that reading the rows will name.
        for row in islice(sheet.rows(strict=False), ROWS_SEARCHED + ROWS_SAMPLED):
            rows.append(row[:MAX_COLUMNS])
    return rows


def _best_for(ruleset: Ruleset, tops: Sequence[tuple[Spreadsheet, list[list[str]]]], row: int | None) -> Heading:
    """The first row that names the most columns or, if none names any, the first of the fullest."""

    def merit(heading: Heading) -> tuple[int, int]:
        filled = sum(map(bool, heading.titles)) if heading.row else len(heading.titles)
        return (heading.known, 0) if heading.known > 1 else (heading.known * (filled > 1), filled)

    candidates = (
        _heading(ruleset, sheet, rows, number)
        for sheet, rows in tops
        for number in (range(1, ROWS_SEARCHED + 1) if row is None else [row])
    )
    return max(candidates, key=merit)


def _heading(ruleset: Ruleset, sheet: Spreadsheet, rows: list[list[str]], number: int) -> Heading:
    sample = rows[number : number + ROWS_SAMPLED]
    if number:
        titles = tuple(rows[number - 1]) if number <= len(rows) else ()
    else:
        titles = ("",) * max(map(len, sample), default=0)
    heading = Heading(ruleset, sheet, number, titles, (), sample)
    return replace(heading, columns=_columns(heading))


def _columns(heading: Heading) -> tuple[Column | None, ...]:
    """A title that is sure of its column gets it. The others take what is left, the likeliest first."""
    columns: list[Column | None] = [None] * len(heading.titles)
    titles = [title.casefold() for title in heading.titles]
    claims = ((*claim, place) for place, title in enumerate(heading.titles) for claim in _claims(heading, title))
    for doubt, column, place in sorted(claims, key=lambda claim: claim[0]):
        is_free = column not in columns or titles[columns.index(column)] == titles[place]
        if columns[place] is None and (column not in columns if column.is_extra else is_free or not doubt):
            columns[place] = column
    by_key = {column.key: column for column in heading.ruleset.roster.columns}
    for place, each in enumerate(columns):
        signed = by_key.get(each.if_signed) if each else None
        if signed and signed not in columns and any(cell.startswith("+") for cell in heading.under(place)):
            columns[place] = signed
    return tuple(columns)


def _claims(heading: Heading, title: str) -> list[tuple[int, Column]]:
    """What a title may mean, each with how doubtful that is. Without its remark in brackets it is most doubtful."""
    if not title:
        return []
    meanings, title = _meanings(heading.ruleset.key), title[:LONGEST_TITLE]
    if whole := meanings.get(folded(title)):
        return whole
    return [(len(meanings), column) for _doubt, column in meanings.get(folded(IN_BRACKETS.sub("", title)), [])[:1]]


@cache
def _meanings(ruleset: str) -> dict[str, list[tuple[int, Column]]]:
    meanings: dict[str, list[tuple[int, Column]]] = {}
    for column in (NAME, *RULESETS[ruleset].roster.columns):
        doubts = dict.fromkeys(column.names, 0)
        doubts |= {folded(name): doubt for doubt, name in enumerate(column.loosely.split(","), start=1) if name}
        for name, doubt in doubts.items():
            meanings.setdefault(name, []).append((doubt, column))
    return meanings
