"""Error pages. A script's request for JSON gets the reason as JSON."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _


def error_page(request: HttpRequest, status: int, title: str, reason: str) -> HttpResponse:
    if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
        return JsonResponse({"code": f"http-{status}", "reason": reason}, status=status)
    return HttpResponse(render_to_string("pages/error.html", {"title": title, "reason": reason}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = _("The request could not be read, or it named a host that this server does not answer to.")
    return error_page(request, 400, _("Bad request"), reason)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 403, _("No way in"), str(exception) or _("That is not yours to see."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = _("There is nothing here. The link may have been replaced, or the battle deleted.")
    return error_page(request, 404, _("Not found"), reason)


def server_error(request: HttpRequest) -> HttpResponse:
    reason = _("The server met a fault, and has written it to its log. Try again.")
    return error_page(request, 500, _("Something broke"), reason)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("The page's security token is missing or out of date. Allow cookies, reload it and try again.")
    return error_page(request, 403, _("Reload the page"), advice)
