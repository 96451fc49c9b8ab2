"""A file that the browser sends, and the answer to one that is refused."""

from dataclasses import replace
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, JsonResponse

from skirmish.formats.files import bad_file, check_size
from skirmish.pictures import store
from skirmish.rules.engine.command import Command, inputs_of
from skirmish.rules.engine.inputs import Upload
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.file_reader import WithPortrait
from skirmish.rules.ruleset import Ruleset
from skirmish.rules.words import _
from skirmish.web.rendering.wording import as_text


def sent_file(request: HttpRequest) -> "UploadedFile[bytes]":
    file = request.FILES.get("file")
    if not isinstance(file, UploadedFile):
        raise bad_file("no-file", _("Choose a file."))
    return file


def uploaded_file(request: HttpRequest) -> tuple[str, bytes]:
    """The name and contents of the request's `file`."""
    file = sent_file(request)
    check_size(file.size or 0)
    return file.name or "", file.read()


def uploaded_files(request: HttpRequest) -> list[tuple[str, bytes]]:
    """The name and contents of each `file` of a request that may have several."""
    files = request.FILES.getlist("file") or [sent_file(request)]
    check_size(sum(file.size or 0 for file in files))
    return [(file.name or "", file.read()) for file in files]


def with_files(command: Command, ruleset: Ruleset, request: HttpRequest, stored: list[str]) -> Command:
    """The command with the request's files read into it. Each portrait that is stored is added to a list."""
    readers = {reader.key: reader for reader in ruleset.file_readers}
    contents: dict[str, Any] = {}
    for name, field in inputs_of(type(command)).items():
        if isinstance(field, Upload) and isinstance(file := request.FILES.get(name), UploadedFile):
            check_size(file.size or 0)
            read = readers[field.reader].read(file.read(), file.name or "")
            contents[name] = _with_portrait(read, stored) if isinstance(read, WithPortrait) and read.picture else read
    return replace(command, **contents)


def _with_portrait(read: WithPortrait, stored: list[str]) -> WithPortrait:
    """What was read, with its picture stored. A bad picture is no reason to refuse the rest of the file."""
    try:
        stored.append(store.store(store.re_encode(read.picture, as_portrait=True)))
    except Refusal as refusal:
        return replace(read, picture=b"", portrait_fault=refusal.reason)
    return replace(read, picture=b"", portrait=stored[-1])


def refused_upload(refusal: Refusal) -> JsonResponse:
    return JsonResponse({"code": refusal.code, "reason": as_text(refusal.reason)}, status=400)
