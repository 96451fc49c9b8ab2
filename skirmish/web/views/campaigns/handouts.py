"""Handouts: the GM's dialog for making and showing them, and the dialog in which they are read at a table."""

from pathlib import Path

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe

from skirmish.campaigns import handouts
from skirmish.campaigns.collection import chapter_of
from skirmish.campaigns.models import Campaign, Handout
from skirmish.pictures import store
from skirmish.rules import limits
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.engine.refusals import Refusal
from skirmish.web.access.campaigns import own_campaign
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.forms.campaigns import HandoutForm
from skirmish.web.rendering.wording import as_text
from skirmish.web.uploads import uploaded_file
from skirmish.web.views.pictures import picture_response


@require_safe
def manage_handouts(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return _dialog(request, campaign := own_campaign(request, campaign_id), HandoutForm(campaign))


@require_POST
def add_handout(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """A refused form comes back with status 200, since htmx is to show it."""
    form = HandoutForm(campaign := own_campaign(request, campaign_id), request)
    if form.is_valid():
        title, text, member = (form.cleaned_data[each] for each in ("title", "text", "member"))
        try:
            name, data = uploaded_file(request) if form.cleaned_data["file"] else ("", b"")
            title = title or Truncator(one_line(Path(name).stem or text)).chars(limits.NAME_LENGTH // 2)
            with store.storing(store.re_encode(data) if data else None) as picture:
                handout = handouts.add(campaign, title, text, picture, member)
        except Refusal as refusal:
            form.add_error(None, as_text(refusal.reason))
        else:
            if "keep" not in request.POST:
                handouts.show(handout)
            return redirect("campaign-handouts", campaign_id)
    return _dialog(request, campaign, form)


@require_POST
def change_handout(request: HttpRequest, campaign_id: str, handout_id: str) -> HttpResponse:
    act = {"put-away": handouts.put_away, "delete": handouts.delete}.get(request.POST.get("do", ""), handouts.show)
    for handout in own_campaign(request, campaign_id).handouts.filter(uid=handout_id):
        act(handout)
    return redirect("campaign-handouts", campaign_id)


@require_safe
def show_own_picture(request: HttpRequest, campaign_id: str, handout_id: str) -> HttpResponse:
    return picture_response(get_object_or_404(own_campaign(request, campaign_id).handouts, uid=handout_id).picture)


@require_safe
def read_handouts(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The list, or with `open` the one of that id."""
    theirs = _open_to(access := open_battle(request, battle_id))
    opened = theirs.filter(uid=one_line(request.GET.get("open", ""))).first()
    return render(request, "campaigns/reading.html", {**access.about, "handout": opened, "handouts": theirs})


@require_safe
def show_picture(request: HttpRequest, battle_id: str, handout_id: str) -> HttpResponse:
    return picture_response(get_object_or_404(_open_to(open_battle(request, battle_id)), uid=handout_id).picture)


def _open_to(access: BattleAccess) -> QuerySet[Handout]:
    if not (chapter := chapter_of(access.battle)):
        raise Http404
    return handouts.open_to(chapter.campaign, access.actor)


def _dialog(request: HttpRequest, campaign: Campaign, form: HandoutForm) -> HttpResponse:
    context = {"campaign": campaign, "form": form, "handouts": campaign.handouts.select_related("member")}
    return render(request, "campaigns/handouts.html", context)
