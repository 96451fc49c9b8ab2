"""Adding a house to an open battle: the upload, the page on which it is placed, and that page's preview."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from skirmish.battles import map_imports
from skirmish.battles.commands import CHANCE, perform
from skirmish.battles.map_uploads import Upload, read_upload
from skirmish.formats.maps.house_import import AddHouse, house_in, place_house, usual_placing, warnings_on
from skirmish.rules.engine.refusals import Refusal
from skirmish.web.access.requests import BattleAccess, open_as_gm
from skirmish.web.error_page import error_page
from skirmish.web.forms.house_import import PlacingForm
from skirmish.web.presenters.floor_sketches import floor_sketches
from skirmish.web.presenters.plan import plan_layers
from skirmish.web.rendering.frames import Frame
from skirmish.web.rendering.wording import as_text
from skirmish.web.uploads import refused_upload, uploaded_file


@require_POST
def upload_house(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_as_gm(request, battle_id)
    try:
        upload = read_upload(*uploaded_file(request))
        house_in(upload.source)
    except Refusal as refusal:
        return refused_upload(refusal)
    ticket = map_imports.hold(access.battle.owner, upload)
    return JsonResponse({"preview": reverse("import-house", args=[battle_id, ticket])})


@require_http_methods(["GET", "HEAD", "POST"])
def confirm_house(request: HttpRequest, battle_id: str, ticket: str) -> HttpResponse:
    access = open_as_gm(request, battle_id)
    if (upload := map_imports.held(access.battle.owner, ticket)) is None:
        reason = _("This file has been imported already, or cancelled, or has waited more than a day.")
        return error_page(request, 404, _("Nothing to import"), reason)
    is_sent = request.method == "POST"
    form = _form(access, upload, request.POST if is_sent else request.GET)
    if is_sent and ("cancel" in request.POST or _added(access, upload, form, ticket)):
        map_imports.release(access.battle.owner, ticket)
        return redirect(reverse("table", args=[battle_id], fragment="draw"))
    context = {
        **access.about,
        "form": form,
        "ticket": ticket,
        "upload": upload,
        "layers": Frame(plan_layers(battle_id, access.perspective)).html,
    }
    return render(request, "pages/import_house.html", context, status=400 if is_sent else 200)


@require_safe
def preview_house(request: HttpRequest, battle_id: str, ticket: str) -> HttpResponse:
    """What the answers so far would come to. A refusal is an answer too, so it comes with status 200."""
    access = open_as_gm(request, battle_id)
    if (upload := map_imports.held(access.battle.owner, ticket)) is None:
        raise Http404
    state, form = access.loaded.state, _form(access, upload, request.GET)
    context = {**access.about, "form": form}
    if form.is_valid():
        try:
            placed = place_house(state, house_in(upload.source), form.placing(), CHANCE)
            warnings = list(warnings_on(state, placed))
        except Refusal as refusal:
            form.add_error(None, as_text(refusal.reason, access.perspective.setting.measure))
        else:
            context |= {"site": placed.site, "sketches": floor_sketches(placed.things), "warnings": warnings}
    return render(request, "pages/import_house_preview.html", context)


def _form(access: BattleAccess, upload: Upload, data: QueryDict) -> PlacingForm:
    setting = access.perspective.setting
    return PlacingForm(usual_placing(upload.defaults.name, setting.grid), data, setting.measure)


def _added(access: BattleAccess, upload: Upload, form: PlacingForm, ticket: str) -> bool:
    """The ticket is the command's key, so one upload makes one house."""
    if form.is_valid():
        try:
            command = AddHouse(house=house_in(upload.source), placing=form.placing())
            perform(access.battle, access.actor, {"key": ticket, "revision": str(access.loaded.revision)}, command)
        except Refusal as refusal:
            form.add_error(None, as_text(refusal.reason, access.perspective.setting.measure))
    return not form.errors
