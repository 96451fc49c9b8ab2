"""Middleware that carries out a form once, however often it is sent.

A form's `once` field is random for each rendering. The first request with it claims a row, and leaves its answer there.
A repeat, in whichever process, waits for that answer and gets the same, cookies included.
"""

import hashlib
import json
import time
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from skirmish.battles.models import Submission
from skirmish.web.error_page import error_page
from skirmish.web.middleware.security import View

FIELD = "once"
KEPT_FOR = timedelta(days=1)
# A claim that is older and still has no answer was probably left by a process that died.
TIMEOUT = timedelta(seconds=30)
POLL_SECONDS = 0.05


def once_only(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or not request.POST.get(FIELD):
            return get_response(request)
        digest = _digest(request)
        Submission.objects.filter(made_at__lt=timezone.now() - KEPT_FOR).delete()
        while True:
            submission, is_first = Submission.objects.get_or_create(digest=digest)
            if is_first:
                return _store_answer(submission, get_response(request))
            if submission.status:
                return _repeat(submission)
            if submission.made_at < timezone.now() - TIMEOUT:
                reason = _("This was sent before and has had no answer yet. Reload the page to see if it was done.")
                return error_page(request, 409, _("Already sent"), reason)
            time.sleep(POLL_SECONDS)

    return respond


def _digest(request: HttpRequest) -> str:
    """A hash of all that was sent: the same form with another button, value or file is another request."""
    files = []
    for _name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((upload.name, hashlib.file_digest(upload, "sha256").hexdigest()))
            upload.seek(0)
    sent = (request.get_full_path(), sorted(request.POST.lists()), files)
    return hashlib.sha256(json.dumps(sent).encode()).hexdigest()


def _store_answer(submission: Submission, response: HttpResponse) -> HttpResponse:
    """Keeps a redirect or JSON, which is how a change is answered. After anything else the form may be sent again."""
    is_done = response.status_code in (302, 303) or (
        response.status_code == 200 and response["Content-Type"] == "application/json"
    )
    claim = Submission.objects.filter(pk=submission.pk)
    with suppress(DatabaseError):  # The sender must still hear what happened, and the claim alone stops a repeat.
        if is_done:
            cookies = [cookie.OutputString() for cookie in response.cookies.values()]
            headers = dict(response.headers)
            claim.update(status=response.status_code, headers=headers, cookies=cookies, body=response.content)
        else:
            claim.delete()
    return response


def _repeat(submission: Submission) -> HttpResponse:
    response = HttpResponse(bytes(submission.body), status=submission.status, headers=submission.headers)
    for cookie in submission.cookies:
        response.cookies.load(cookie)
    return response
