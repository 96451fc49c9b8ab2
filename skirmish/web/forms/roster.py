"""What the GM has set in a roster's preview."""

import re

from django.http import QueryDict

from skirmish.formats.rosters.heading import ROWS_SEARCHED, Settings
from skirmish.formats.rosters.text import ENCODINGS
from skirmish.rules.engine.inputs import Choice, Whole
from skirmish.rules.registry import TITLES
from skirmish.rules.words import _

RULESET = Choice(_("Rules"), TITLES, optional=True)
ENCODING = Choice(_("Encoding"), ENCODINGS, optional=True)
ROW = Whole(_("Row of headings"), 0, ROWS_SEARCHED, optional=True)
COLUMN = re.compile(r"column-([0-9]{1,3})")


def roster_settings(form: QueryDict) -> Settings:
    """The settings for reading a roster, from the preview's fields, which are all optional."""
    return Settings(
        ruleset=RULESET.read(form.get("ruleset", "")) or "",
        encoding=ENCODING.read(form.get("encoding", "")) or "",
        sheet=form.get("sheet", ""),
        row=ROW.read(form.get("row", "")),
        columns={int(match[1]): form.get(name, "") for name in form if (match := COLUMN.fullmatch(name))},
    )
