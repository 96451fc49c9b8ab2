"""A roster on its way into the library."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from skirmish.formats.rosters.reader import BAD_CELLS, ParsedRoster, read_roster
from skirmish.library import units
from skirmish.rules.engine.refusals import Refusal
from skirmish.web.access.requests import signed_in
from skirmish.web.forms.roster import roster_settings
from skirmish.web.presenters.rosters import roster_preview
from skirmish.web.rendering.wording import as_text
from skirmish.web.uploads import refused_upload, uploaded_file
from skirmish.web.views.library import ruleset_or_404


@require_POST
def upload_roster(request: HttpRequest, key: str) -> HttpResponse:
    """Answers with a preview. The browser keeps the file, and sends it again with its settings and with `confirm`."""
    owner, shelf = signed_in(request), ruleset_or_404(key).key
    try:
        name, data = uploaded_file(request)
        reading = read_roster(data, shelf, roster_settings(request.POST))
        found = reading.heading.ruleset.key
        if "confirm" not in request.POST:
            return _preview(request, name, reading, set(units.owned_by(owner, found).values_list("name", flat=True)))
        reading.require_valid()
        units.add(owner, found, reading.units)
    except Refusal as refusal:
        return refused_upload(refusal)
    count = len(reading.units)
    messages.info(request, ngettext("%(count)s unit imported.", "%(count)s units imported.", count) % {"count": count})
    return JsonResponse({"next": reverse("library", args=[found])})


def _preview(request: HttpRequest, file_name: str, reading: ParsedRoster, existing_names: set[str]) -> HttpResponse:
    """A partial for htmx, or else JSON. A refused roster has a preview too, since other settings may mend it."""
    preview = render_to_string(
        "library/preview.html", {"file_name": file_name, **roster_preview(reading, existing_names)}
    )
    if "HX-Request" in request.headers:
        return HttpResponse(preview)
    if reading.code == BAD_CELLS:
        return JsonResponse({"preview": preview})
    return JsonResponse({"preview": preview, "code": reading.code, "reason": as_text(reading.faults[0])}, status=400)
