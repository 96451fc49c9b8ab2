"""A roster on its way into the library."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from skirmish.battles import library
from skirmish.formats.rosters.reading import read_roster
from skirmish.rules.refusals import Refusal
from skirmish.web.presenters.rosters import roster_preview
from skirmish.web.uploads import refused_upload, uploaded_file
from skirmish.web.views.library import ruleset_or_404
from skirmish.web.visits import signed_in


@require_POST
def upload_roster(request: HttpRequest, key: str) -> HttpResponse:
    """Answers with a preview. The browser keeps the file, and sends it again with `confirm`."""
    owner = signed_in(request)
    try:
        name, data = uploaded_file(request)
        reading = read_roster(data, preferred=ruleset_or_404(key).key)
        found = reading.heading.ruleset.key
        if "confirm" not in request.POST:
            known = set(library.entries(owner, found).values_list("name", flat=True))
            context = {"file_name": name, **roster_preview(reading, known)}
            return JsonResponse({"preview": render_to_string("library/preview.html", context)})
        reading.require_sound()
        library.add(owner, found, reading.units)
    except Refusal as refusal:
        return refused_upload(refusal)
    count = len(reading.units)
    messages.info(request, ngettext("%(count)s unit imported.", "%(count)s units imported.", count) % {"count": count})
    return JsonResponse({"next": reverse("library", args=[found])})
