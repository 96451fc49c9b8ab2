"""The static files: collected and compressed into the data folder at start, and served by ServeStatic.

Their addresses have the hash as a folder, as in /static/0123456789ab/css/base.css, so browsers keep them for good.
A module's relative imports then carry it too. Django's hash for each file rewrites imports with regular expressions,
and fails on modules that name each other, even in a comment.
"""

import fnmatch
import hashlib
import re
import shutil
from functools import cache, partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from servestatic import ServeStaticASGI
from servestatic.storage import CompressedStaticFilesStorage

from skirmish.server.locks import data_folder_lock

IMPORT = re.compile(r'^@import "([\w-]+\.css)"(.*);$', re.MULTILINE)
# Indentation, and comments on lines of their own. The minifiers have no wheels for Windows or Macs.
LAYOUT = re.compile(r"^ *(//.*\n|/\*(?s:(?!\*/).)*\*/\n)?", re.MULTILINE)
# A browser never asks whether a file under the hash has changed, and these would be a tenth of a small one.
VALIDATORS = (b"etag", b"last-modified")


class HashedFolderStorage(CompressedStaticFilesStorage):  # type: ignore[misc]
    """Keeps the static files in a folder named by their hash."""

    def __init__(self) -> None:
        super().__init__(Path(settings.STATIC_ROOT, static_hash()), _hashed_url())

    def post_process(self, paths: dict[str, Any], **options: Any) -> Any:
        for name in fnmatch.filter(paths, "css/*.css"):
            _join_imports(Path(self.path(name)))
        for name in fnmatch.filter(paths, "css/*.css") + fnmatch.filter(paths, "js/*.js"):
            _strip_layout(Path(self.path(name)))
        return super().post_process(paths, **options)


def _join_imports(stylesheet: Path) -> None:
    """Replaces each `@import` of a file in the same folder with its text. A request's headers outweigh a small file."""

    def imported(found: re.Match[str]) -> str:
        text, media = stylesheet.with_name(found[1]).read_text("utf-8"), found[2]
        return f"@media{media} {{\n{text}}}" if media else text

    stylesheet.write_text(IMPORT.sub(imported, stylesheet.read_text("utf-8")), "utf-8")


def _strip_layout(file: Path) -> None:
    file.write_text(LAYOUT.sub("", file.read_text("utf-8")), "utf-8")


@cache
def static_hash() -> str:
    """A hash of the name and contents of every static file, the admin's and the rulesets' among them."""
    files = [(name, storage.path(name)) for finder in finders.get_finders() for name, storage in finder.list([".*"])]
    digest = hashlib.sha256()
    for name, path in sorted(files):
        digest.update(name.encode() + hashlib.sha256(Path(path).read_bytes()).digest())
    return digest.hexdigest()[:12]


def collect_static_files() -> Path:
    """Returns the folder of collected files. If it has to be made, it replaces any earlier one."""
    folder = Path(settings.STATIC_ROOT, static_hash())
    finished = folder.with_suffix(".finished")
    with data_folder_lock():
        if not (finished.exists() and folder.exists()):
            shutil.rmtree(settings.STATIC_ROOT, ignore_errors=True)
            call_command("collectstatic", interactive=False, verbosity=0)
            finished.touch()
    return folder


def with_static_files(application: Any) -> Any:
    """Serves the static files in front of an ASGI application. Without the hash, browsers must ask again each time."""
    if settings.DEBUG:
        return _with_source_files(application)
    folder, hashed_url = collect_static_files(), _hashed_url()
    server = ServeStaticASGI(
        application,
        max_age=0,
        allow_all_origins=False,
        immutable_file_test=lambda _path, url: url.startswith(hashed_url),
    )
    server.add_files(folder, hashed_url)
    server.add_files(folder, settings.STATIC_URL)

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        await server(scope, receive, partial(_send_bare, send) if scope["path"].startswith(hashed_url) else send)

    return serve


async def _send_bare(send: Any, message: dict[str, Any]) -> None:
    if "headers" in message:
        message["headers"] = [(name, value) for name, value in message["headers"] if name not in VALIDATORS]
    await send(message)


def _with_source_files(application: Any) -> Any:
    """Serves the files from where they are edited, so that a change needs no restart."""
    server = ServeStaticASGI(application, max_age=0, allow_all_origins=False, autorefresh=True)
    for folder in {storage.location for finder in finders.get_finders() for _name, storage in finder.list([])}:
        server.add_files(folder, settings.STATIC_URL)
    return server


def _hashed_url() -> str:
    return f"{settings.STATIC_URL}{static_hash()}/"
