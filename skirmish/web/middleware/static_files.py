"""Serves the static files, compressed, with no build step and nothing to collect."""

import gzip
import hashlib
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response

# Not from `mimetypes`, which on Windows may call a script plain text.
CONTENT_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

# Whole-line comments go and their lines stay, so an error in the browser still names the right line.
INDENT_OR_COMMENT = re.compile(rb"^ *(?://.*|/\*[^*\n]*\*/$)?", re.MULTILINE)

View = Callable[[HttpRequest], HttpResponseBase]


class Asset(NamedTuple):
    plain: bytes
    packed: bytes
    tag: str


def static_files(get_response: View) -> View:
    """Only the files found at start-up are served, so no address is ever turned into a path."""
    files = {
        f"{settings.STATIC_URL}{path.relative_to(folder).as_posix()}": path
        for folder in settings.STATICFILES_DIRS
        for path in Path(folder).rglob("*")
        if path.suffix in CONTENT_TYPES
    }

    def serve(request: HttpRequest) -> HttpResponseBase:
        path = files.get(request.path)
        if path is None or request.method not in ("GET", "HEAD"):
            return get_response(request)
        asset = _read(path, path.stat().st_mtime_ns)
        # A browser asks again each time, so that it never runs an old script against a new page.
        headers = {"ETag": asset.tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        if is_packed := "gzip" in request.headers.get("Accept-Encoding", ""):
            headers["Content-Encoding"] = "gzip"
        body = asset.packed if is_packed else asset.plain
        response = HttpResponse(body, CONTENT_TYPES[path.suffix], headers={**headers, "Content-Length": len(body)})
        return get_conditional_response(request, asset.tag, response=response) or response

    return serve


@lru_cache(256)
def _read(path: Path, modified: int) -> Asset:
    plain = path.read_bytes()
    if "vendor" not in path.parts[-3:]:
        plain = INDENT_OR_COMMENT.sub(b"", plain)
    return Asset(plain, gzip.compress(plain), f'W/"{hashlib.sha256(plain).hexdigest()[:12]}"')
