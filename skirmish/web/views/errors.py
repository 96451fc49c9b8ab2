"""The views that Django calls for errors."""

import sys

from django.core.exceptions import DisallowedHost
from django.db import DataError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from skirmish.server.outages import Outage, outage_of
from skirmish.web.error_page import error_page
from skirmish.web.middleware.security import log_unknown_host, log_wrong_origin

UNKNOWN_ADDRESS = gettext_lazy(
    "This server does not answer to that address. Its owner can name it with --public-url, or in SKIRMISH_HOSTS."
)
RETRY_AFTER_SECONDS = 5


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = _("The request could not be read.")
    if isinstance(exception, DisallowedHost):
        log_unknown_host(request.headers.get("Host", "")[:100])
        reason = str(UNKNOWN_ADDRESS)
    return error_page(request, 400, _("Bad request"), reason)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 403, _("No way in"), str(exception) or _("That is not yours to see."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = _("There is nothing here. The link may have been replaced, or the battle deleted.")
    return error_page(request, 404, _("Not found"), reason)


def server_error(request: HttpRequest) -> HttpResponse:
    """The page for an unhandled exception.

    Django calls this while it handles the exception, whether a view or a middleware raised it.
    """
    if outage := outage_of(sys.exception()):
        return unavailable(request, outage)
    if isinstance(sys.exception(), DataError):  # PostgreSQL is stricter than SQLite.
        reason = _("That holds a character or a number that the database cannot store. Nothing was changed.")
        return error_page(request, 400, _("Bad request"), reason)
    reason = _("The server met a fault, and has written it to its log. Try again.")
    return error_page(request, 500, _("Something broke"), reason)


def unavailable(request: HttpRequest, outage: Outage) -> HttpResponse:
    reasons = {
        Outage.UNREACHABLE: _("The server cannot reach its database. Earlier actions are safe. Try again in a moment."),
        Outage.BUSY: _("The server's database is busy. Earlier actions are safe. Try again in a moment."),
        Outage.CANNOT_WRITE: _("The server cannot save, and its disk may be full. Earlier actions are safe."),
    }
    response = error_page(request, 503, _("Out of service"), reasons[outage])
    response["Retry-After"] = RETRY_AFTER_SECONDS
    return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith("Origin checking failed"):
        log_wrong_origin(request.headers["Origin"][:100])
        return error_page(request, 403, _("No way in"), str(UNKNOWN_ADDRESS))
    advice = _("The page's security token is missing or out of date. Allow cookies, reload it and try again.")
    return error_page(request, 403, _("Reload the page"), advice)
