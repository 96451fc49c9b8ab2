"""A GM's library of units, and its export as a roster."""

from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from skirmish.library import units as library
from skirmish.library.models import LibraryUnit
from skirmish.rules.cards import Card
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.forces import Unit
from skirmish.rules.registry import RULESETS
from skirmish.rules.ruleset import Ruleset
from skirmish.web.access.requests import signed_in
from skirmish.web.downloads import roster_download
from skirmish.web.forms.battles import BinForm
from skirmish.web.forms.face import FaceForm
from skirmish.web.forms.sheet import SheetForm
from skirmish.web.rendering.wording import as_text

SHOWN_IN_BIN = 50


@login_required(redirect_field_name=None)
@require_safe
def open_library(request: HttpRequest) -> HttpResponse:
    """Redirects to the library of the ruleset played last."""
    playable = signed_in(request).battles.filter(ruleset__in=list(RULESETS))
    played = playable.order_by("-played_at").values_list("ruleset", flat=True).first()
    return redirect("library", played or next(iter(RULESETS)))


@login_required(redirect_field_name=None)
@require_safe
def show_library(request: HttpRequest, key: str) -> HttpResponse:
    owner, ruleset = signed_in(request), ruleset_or_404(key)
    context = {
        "ruleset": ruleset,
        "measure": ruleset.measure,
        "rulesets": [(each, library.owned_by(owner, each.key).count()) for each in RULESETS.values()],
        "entries": [_shown(ruleset, entry) for entry in library.owned_by(owner, key)],
        "binned": library.binned(owner, key)[:SHOWN_IN_BIN],
    }
    return render(request, "library/library.html", context)


@require_safe
def export_library(request: HttpRequest, key: str) -> HttpResponse:
    units = map(library.listed, library.owned_by(signed_in(request), key))
    return roster_download(ruleset_or_404(key), units, request.GET.get("separator", ""), f"{key} roster")


@login_required(redirect_field_name=None)
@require_http_methods(["GET", "HEAD", "POST"])
def create_unit(request: HttpRequest, key: str, starter: str) -> HttpResponse:
    ruleset = ruleset_or_404(key)
    if starter not in ruleset.roster.starters:
        raise Http404
    title, cells = ruleset.roster.starters[starter]
    return _edit(request, ruleset, as_text(title), ruleset.roster.read(cells), None)


@login_required(redirect_field_name=None)
@require_http_methods(["GET", "HEAD", "POST"])
def edit_unit(request: HttpRequest, key: str, unit_id: str) -> HttpResponse:
    ruleset, entry = ruleset_or_404(key), get_object_or_404(library.owned_by(signed_in(request), key), uid=unit_id)
    return _edit(request, ruleset, entry.name, ruleset.roster.sheet(library.listed(entry).sheet), entry)


@require_POST
def delete_unit(request: HttpRequest, key: str, unit_id: str) -> HttpResponse:
    library.delete(entry := get_object_or_404(signed_in(request).library, ruleset=key, uid=unit_id))
    messages.info(request, _("“%(name)s” is in the bin, below.") % {"name": entry.name})
    return redirect("library", key)


@require_POST
def restore_unit(request: HttpRequest, key: str, unit_id: str) -> HttpResponse:
    try:
        library.restore(get_object_or_404(signed_in(request).library, ruleset=key, uid=unit_id))
    except Refusal as refusal:
        messages.error(request, as_text(refusal.reason))
    return redirect("library", key)


@require_POST
def empty_bin(request: HttpRequest, key: str) -> HttpResponse:
    library.empty_bin(signed_in(request), ruleset_or_404(key).key, BinForm(request.POST).seen_until())
    return redirect("library", key)


def _shown(ruleset: Ruleset, entry: LibraryUnit) -> tuple[Unit, Card]:
    """An entry as a unit with the emblem that it would have in a battle, and its card."""
    unit = Unit(id=entry.uid, side="", col=0, row=0, **vars(library.listed(entry)))
    card = ruleset.roster.card(ruleset.roster.sheet(unit.sheet), {})
    return replace(unit, emblem=unit.emblem or ruleset.emblem_of(unit)), card


def _edit(request: HttpRequest, ruleset: Ruleset, title: str, sheet: object, entry: LibraryUnit | None) -> HttpResponse:
    owner, name = signed_in(request), entry.name if entry else ""
    taken = set(library.owned_by(owner, ruleset.key).values_list("name", flat=True)) - {name}
    data = request.POST if request.method == "POST" else None
    form, face = SheetForm(ruleset.roster, name, sheet, taken, data), FaceForm(entry, data)
    if form.is_valid() and face.is_valid():
        try:
            library.add(owner, ruleset.key, [face.put_on(form.unit)], instead_of=entry)
        except Refusal as refusal:
            form.add_error(None, as_text(refusal.reason))
        else:
            return redirect("library", ruleset.key)
    context = {"form": form, "face": face, "title": title, "ruleset": ruleset}
    return render(request, "library/unit.html", context, status=400 if form.is_bound else 200)


def ruleset_or_404(key: str) -> Ruleset:
    """A key that units are stored under is no 404: its ruleset is unavailable, and the answer says why."""
    if key not in RULESETS and not LibraryUnit.objects.filter(ruleset=key).exists():
        raise Http404
    return RULESETS[key]
