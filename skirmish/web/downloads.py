"""Answers that the browser saves as files."""

from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from skirmish.formats.rosters.reader import ListedUnit
from skirmish.formats.rosters.writer import write_roster
from skirmish.rules.ruleset import Ruleset


def download(
    content: bytes | str, content_type: str, title: str, extension: str, untitled: str = "skirmish"
) -> HttpResponse:
    name = f"{slugify(title, allow_unicode=True) or untitled}.{extension}"
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})


def roster_download(ruleset: Ruleset, units: Iterable[ListedUnit], separator: str, title: str) -> HttpResponse:
    content = write_roster(ruleset.roster, units, ";" if separator == "semicolon" else ",")
    return download(content, "text/csv; charset=utf-8", title, "csv")
