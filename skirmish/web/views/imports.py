"""Importing a map: the upload, its preview, and the battle made from it. A battle file needs no preview."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from skirmish.battles import map_imports
from skirmish.battles.battle_files import import_from
from skirmish.battles.map_uploads import Upload, read_uploads
from skirmish.campaigns.files import import_campaign
from skirmish.formats.battle_file import ends_of, is_battle_file
from skirmish.formats.campaign_file import is_campaign_file
from skirmish.rules.engine.refusals import Refusal
from skirmish.web.access.requests import signed_in
from skirmish.web.error_page import error_page
from skirmish.web.forms.map_import import ImportForm
from skirmish.web.presenters.imports import import_preview
from skirmish.web.progress import tracking
from skirmish.web.rendering.wording import as_text
from skirmish.web.uploads import refused_upload, sent_file, uploaded_files

GONE = gettext_lazy("This file has been imported already, or cancelled, or has waited more than a day.")


@require_POST
def upload_map(request: HttpRequest) -> HttpResponse:
    owner = signed_in(request)
    try:
        if is_battle_file(ends_of(file := sent_file(request))) and len(request.FILES.getlist("file")) == 1:
            with tracking(request) as progress:
                return JsonResponse({"table": reverse("table", args=[import_from(owner, file, progress).uid])})
        if is_campaign_file(ends_of(file)) and len(request.FILES.getlist("file")) == 1:
            with tracking(request) as progress:
                return JsonResponse(
                    {"campaign": reverse("campaign", args=[import_campaign(owner, file, progress).uid])}
                )
        ticket = map_imports.hold(owner, read_uploads(uploaded_files(request)))
    except Refusal as refusal:
        return refused_upload(refusal)
    return JsonResponse({"preview": reverse("import", args=[ticket])})


@require_POST
def add_files(request: HttpRequest, ticket: str) -> HttpResponse:
    """A floor or a picture joins a held map. It gets a new ticket, so that no browser shows a picture it has cached."""
    owner = signed_in(request)
    if (upload := map_imports.held(owner, ticket)) is None:
        return JsonResponse({"code": "gone", "reason": str(GONE)}, status=404)
    try:
        enlarged = map_imports.hold(owner, read_uploads(uploaded_files(request), upload.files))
    except Refusal as refusal:
        return refused_upload(refusal)
    map_imports.release(owner, ticket)
    return JsonResponse({"preview": reverse("import", args=[enlarged])})


@login_required(redirect_field_name=None)
@require_http_methods(["GET", "HEAD", "POST"])
def confirm_import(request: HttpRequest, ticket: str) -> HttpResponse:
    owner = signed_in(request)
    if (upload := map_imports.held(owner, ticket)) is None:
        return error_page(request, 404, _("Nothing to import"), str(GONE))
    form = ImportForm(upload, request.POST if request.method == "POST" else None, initial=request.GET.dict())
    if form.is_valid():
        try:
            battle, _warnings = map_imports.add_map(owner, upload, form.options(), as_text)
        except Refusal as refusal:
            form.add_error(None, as_text(refusal.reason))
        else:
            map_imports.release(owner, ticket)
            return redirect(reverse("table", args=[battle.uid], fragment="draw"))
    context = {
        "form": form,
        "ticket": ticket,
        "upload": upload,
        "overview": upload.source.overview(upload.defaults),
    }
    return render(request, "pages/import.html", context, status=400 if form.is_bound else 200)


@require_safe
def preview_import(request: HttpRequest, ticket: str) -> HttpResponse:
    """What the answers so far would come to. A refusal is an answer too, so it comes with status 200."""
    upload = _held(request, ticket)
    form = ImportForm(upload, request.GET)
    context: dict[str, object] = {"ticket": ticket, "form": form}
    if form.is_valid():
        options = form.options()
        context["overview"] = upload.source.overview(options)
        try:
            context |= import_preview(map_imports.preview_map(upload, options, as_text))
        except Refusal as refusal:
            form.add_error(None, as_text(refusal.reason))
    return render(request, "pages/import_preview.html", context)


@require_safe
def show_held_picture(request: HttpRequest, ticket: str) -> HttpResponse:
    picture = _held(request, ticket).pictures.get(request.GET.get("floor", "0"))
    if picture is None:
        raise Http404
    return HttpResponse(picture.webp, "image/webp", headers={"Cache-Control": "private, max-age=3600"})


@require_POST
def cancel_import(request: HttpRequest, ticket: str) -> HttpResponse:
    map_imports.release(signed_in(request), ticket)
    return redirect("battles")


def _held(request: HttpRequest, ticket: str) -> Upload:
    upload = map_imports.held(signed_in(request), ticket)
    if upload is None:
        raise Http404
    return upload
