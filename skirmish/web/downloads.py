"""Answers that the browser saves as files."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def download(content: bytes | str, content_type: str, title: str, extension: str) -> HttpResponse:
    name = f"{slugify(title, allow_unicode=True) or 'skirmish'}.{extension}"
    return HttpResponse(content, content_type, headers={"Content-Disposition": content_disposition_header(True, name)})
