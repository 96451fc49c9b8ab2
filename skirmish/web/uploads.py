"""A file that the browser sends, and the answer to one that is refused."""

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, JsonResponse

from skirmish.formats.files import bad_file, check_size
from skirmish.rules.engine.refusals import Refusal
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


def refused_upload(refusal: Refusal) -> JsonResponse:
    return JsonResponse({"code": refusal.code, "reason": as_text(refusal.reason)}, status=400)
