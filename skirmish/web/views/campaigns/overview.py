"""The GM's page for a campaign, and what its buttons do to the campaign and its battles."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from tempfile import TemporaryFile

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from skirmish.battles.models import Battle
from skirmish.campaigns import collection, moving, roster
from skirmish.campaigns.files import export_campaign
from skirmish.campaigns.models import Campaign, Chapter
from skirmish.campaigns.sides import likeliest_side, party_name
from skirmish.formats.battle_file import SUFFIX
from skirmish.library import units as library
from skirmish.rules.commands.setup import NAME
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.registry import RULESETS
from skirmish.web.access.campaigns import own_campaign
from skirmish.web.access.requests import signed_in
from skirmish.web.downloads import archive_download
from skirmish.web.error_page import error_page
from skirmish.web.forms.campaigns import CampaignForm
from skirmish.web.presenters.campaigns import roster_rows
from skirmish.web.progress import tracking
from skirmish.web.rendering.wording import as_text


def button(act: Callable[..., HttpResponse | None]) -> Callable[..., HttpResponse]:
    """Makes a view of what a button on the campaign's page does. That page follows, and says any refusal."""

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, campaign_id: str, **named: str) -> HttpResponse:
        try:
            answer = act(request, own_campaign(request, campaign_id), **named)
        except Refusal as refusal:
            answer = None
            messages.error(request, as_text(refusal.reason))
        return answer or redirect("campaign", campaign_id)

    return view


@login_required(redirect_field_name=None)
@require_http_methods(["GET", "HEAD", "POST"])
def create_campaign(request: HttpRequest) -> HttpResponse:
    battles = _lone_battles(owner := signed_in(request)).filter(ruleset__in=list(RULESETS))
    offered = battles.filter(uid=one_line(request.GET.get("battle", ""))).first()
    form = CampaignForm(request.POST if request.method == "POST" else None, battles, offered)
    if form.is_valid():
        name, first, ruleset = (form.cleaned_data[each] for each in ("name", "battle", "ruleset"))
        try:
            campaign = collection.start_from(first, name) if first else collection.start(owner, name, ruleset)
        except Refusal as refusal:
            form.add_error(None, as_text(refusal.reason))
        else:
            return redirect("campaign", campaign.uid)
    return render(request, "campaigns/new.html", {"form": form}, status=400 if form.is_bound else 200)


@login_required(redirect_field_name=None)
@require_safe
@ensure_csrf_cookie
def show_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    campaign = own_campaign(request, campaign_id)
    ruleset, party = RULESETS[campaign.ruleset], party_name(campaign)
    chapters = campaign.listed_chapters().prefetch_related("battle__sides", "battle__seats")
    context = {
        "campaign": campaign,
        "ruleset": ruleset,
        "measure": ruleset.measure,
        "chapters": [(each, likeliest_side(each, party)) for each in chapters],
        "lone_battles": _lone_battles(campaign.owner).filter(ruleset=campaign.ruleset),
        "roster": roster_rows(campaign, roster.as_it_stands(campaign)),
        "members": list(campaign.members.all()),
        "library": library.owned_by(campaign.owner, campaign.ruleset).only("uid", "name"),
    }
    return render(request, "campaigns/page.html", context)


@require_safe
def show_bringing(request: HttpRequest, campaign_id: str, battle_id: str) -> HttpResponse:
    """The dialog at a table that the group is not at."""
    chapter = _chapter(campaign := own_campaign(request, campaign_id), battle_id)
    context = {"campaign": campaign, "chapter": chapter, "likeliest": likeliest_side(chapter, party_name(campaign))}
    return render(request, "campaigns/bringing_dialog.html", context)


@button
def bring_everyone(request: HttpRequest, campaign: Campaign, battle_id: str) -> HttpResponse:
    moving.bring_everyone(_chapter(campaign, battle_id), request.POST.get("side", ""))
    return redirect("table", battle_id)


@button
def record_result(request: HttpRequest, campaign: Campaign, battle_id: str) -> None:
    roster.record(chapter := _chapter(campaign, battle_id))
    unfinished = _("“%(name)s” is not over. Its units are recorded as they stand.")
    messages.info(request, (unfinished if chapter.rounds is None else _("“%(name)s” is recorded.")) % {"name": chapter})


@button
def add_battle(request: HttpRequest, campaign: Campaign) -> None:
    battles = campaign.owner.battles.filter(deleted_at=None)
    collection.add_battle(campaign, get_object_or_404(battles, uid=one_line(request.POST.get("battle", ""))))


@button
def take_out(request: HttpRequest, campaign: Campaign, battle_id: str) -> None:
    collection.take_out(chapter := _chapter(campaign, battle_id))
    messages.info(request, _("“%(name)s” is out of the campaign, and still in your list.") % {"name": chapter})


@button
def rename_campaign(request: HttpRequest, campaign: Campaign) -> None:
    campaign.name = NAME.read(request.POST.get("name", ""))
    campaign.save(update_fields=["name"])


@button
def delete_campaign(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    collection.delete(campaign)
    return redirect("battles")


@require_safe
def download_campaign(request: HttpRequest, campaign_id: str) -> HttpResponseBase:
    campaign = own_campaign(request, campaign_id)
    with ExitStack() as unsent, tracking(request) as progress:
        try:
            export_campaign(file := unsent.enter_context(TemporaryFile()), campaign, progress)
        except Refusal as refusal:
            return error_page(request, 422, _("The campaign cannot be exported"), as_text(refusal.reason))
        unsent.pop_all()
    return archive_download(file, f"{campaign.name} campaign", SUFFIX.removeprefix("."), untitled=campaign.uid)


def _lone_battles(owner: User) -> QuerySet[Battle]:
    return owner.battles.filter(deleted_at=None, chapter=None).order_by("-played_at")


def _chapter(campaign: Campaign, battle_id: str) -> Chapter:
    return get_object_or_404(campaign.listed_chapters(), battle__uid=battle_id)
