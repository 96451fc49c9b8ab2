"""An error as a page, or as JSON where that is asked for or is what the route answers in."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string

# How the paths end whose own answers are JSON.
JSON_ROUTES = ("/commands/", "/upload/", "/preview/", "/state.json", "/chat/", "/ping/", "/tv/", "/autopilot/step/")


def error_page(request: HttpRequest, status: int, title: str, reason: str) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse({"code": f"http-{status}", "reason": reason}, status=status)
    # Rendered without the request, whose user would be read from a database that may be the trouble.
    context = {"title": title, "reason": reason, "csrf_token": get_token(request)}
    return HttpResponse(render_to_string("pages/error.html", context), status=status)


def _wants_json(request: HttpRequest) -> bool:
    if request.path.endswith(JSON_ROUTES):
        return request.get_preferred_type(["application/json", "text/html"]) != "text/html"
    return request.get_preferred_type(["text/html", "application/json"]) == "application/json"
