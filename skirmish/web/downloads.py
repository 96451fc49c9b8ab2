"""Answers that the browser saves as files."""

from collections.abc import Iterable
from typing import IO

from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from skirmish.formats.rosters.reader import ListedUnit
from skirmish.formats.rosters.writer import write_roster
from skirmish.rules.ruleset import Ruleset

BLOCK_BYTES = 256 * 1024


def download(
    content: bytes | str, content_type: str, title: str, extension: str, untitled: str = "skirmish"
) -> HttpResponse:
    name = _file_name(title, extension, untitled)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    _announce(response := HttpResponse(content, content_type, headers=headers))
    return response


def archive_download(file: IO[bytes], title: str, extension: str, untitled: str) -> FileResponse:
    """Sends a file from its start, and closes it."""
    file.seek(0)
    name = _file_name(title, extension, untitled)
    response = FileResponse(file, as_attachment=True, filename=name, content_type="application/zip")
    response.block_size = BLOCK_BYTES
    _announce(response)
    return response


def _announce(response: HttpResponseBase) -> None:
    """Tells core/progress.js to stop waiting. A page has no other way to learn that a download has begun."""
    response.set_cookie("downloaded", "1", max_age=10, samesite="Lax")


def _file_name(title: str, extension: str, untitled: str) -> str:
    return f"{slugify(title, allow_unicode=True) or untitled}.{extension}"


def roster_download(ruleset: Ruleset, units: Iterable[ListedUnit], separator: str, title: str) -> HttpResponse:
    content = write_roster(ruleset.roster, units, ";" if separator == "semicolon" else ",")
    return download(content, "text/csv; charset=utf-8", title, "csv")
