"""A campaign's heroes and squads: the GM's roster, and a player's choice of a hero."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from skirmish.campaigns import roster
from skirmish.campaigns.models import Campaign, Member, RosterUnit
from skirmish.formats.rosters.reader import ListedUnit
from skirmish.library import units as library
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.registry import RULESETS
from skirmish.web.access.campaigns import as_member, own_campaign
from skirmish.web.character_files import character_in, file_field
from skirmish.web.forms.face import FaceForm
from skirmish.web.forms.sheet import SheetForm
from skirmish.web.presenters.campaigns import roster_rows
from skirmish.web.rendering.wording import as_text
from skirmish.web.views.campaigns.overview import button
from skirmish.web.views.pictures import picture_response


@button
def rest_party(request: HttpRequest, campaign: Campaign) -> None:
    roster.rest(campaign)
    messages.info(request, _("The party has rested."))


@button
def add_from_library(request: HttpRequest, campaign: Campaign) -> None:
    shelf = library.owned_by(campaign.owner, campaign.ruleset)
    roster.add(campaign, library.listed(get_object_or_404(shelf, uid=one_line(request.POST.get("entry", "")))))


@button
def change_unit(request: HttpRequest, campaign: Campaign, unit_id: str) -> None:
    entry = _entry(roster.as_it_stands(campaign), unit_id)
    match request.POST.get("do"):
        case "leave":
            roster.leave_behind(entry)
        case "call":
            roster.call_up(entry)
        case "remove":
            roster.strike_off(entry)
        case _:
            roster.hand_over(entry, campaign.members.filter(uid=one_line(request.POST.get("member", ""))).first())


@require_http_methods(["GET", "HEAD", "POST"])
def create_unit(request: HttpRequest, campaign_id: str, starter: str) -> HttpResponse:
    return _new_sheet(request, own_campaign(request, campaign_id), starter, None)


@require_http_methods(["GET", "HEAD", "POST"])
def create_hero(request: HttpRequest, campaign_id: str, starter: str) -> HttpResponse:
    member = as_member(request, campaign_id)
    return _new_sheet(request, member.campaign, starter, member)


@require_http_methods(["GET", "HEAD", "POST"])
def choose_hero(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """A player takes a free unit, gives one up, or brings a hero in a file."""
    member, fault = as_member(request, campaign_id), ""
    campaign, ruleset = member.campaign, RULESETS[member.campaign.ruleset]
    if request.method == "POST":
        try:
            return _choose(request, member)
        except Refusal as refusal:
            fault = as_text(refusal.reason)
    rows = roster_rows(campaign, (each for each in _of_their_side(member) if each.travels))
    context = {
        "campaign": campaign,
        "member": member,
        "ruleset": ruleset,
        "measure": ruleset.measure,
        "roster": rows,
        "has_hero": any(row.entry.member == member for row in rows),
        "file_field": file_field(ruleset),
        "fault": fault,
    }
    return render(request, "campaigns/heroes.html", context, status=400 if fault else 200)


@require_safe
def show_portrait(request: HttpRequest, campaign_id: str, file: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, uid=campaign_id)
    is_gm = request.user.pk == campaign.owner_id
    entries = roster.as_it_stands(campaign) if is_gm else _of_their_side(as_member(request, campaign_id))
    if not any(each.portrait == file for each in entries):
        raise Http404
    return picture_response(file)


def _choose(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    if unit_id := request.POST.get("give_up"):
        roster.hand_over(_entry([each for each in _of_their_side(member) if each.member == member], unit_id), None)
        return redirect("campaign-hero", campaign.uid)
    if unit_id := request.POST.get("take"):
        roster.take(_entry(_of_their_side(member), unit_id), member)
    else:
        with character_in(request, RULESETS[campaign.ruleset]) as hero:
            _add(campaign, hero, member)
    return redirect("campaign-play", campaign.uid)


def _new_sheet(request: HttpRequest, campaign: Campaign, starter: str, member: Member | None) -> HttpResponse:
    sheets = RULESETS[campaign.ruleset].roster
    if starter not in sheets.starters:
        raise Http404
    (title, cells), data = sheets.starters[starter], request.POST if request.method == "POST" else None
    form, face = SheetForm(sheets, "", sheets.read(cells), set(), data), FaceForm(None, data)
    if form.is_valid() and face.is_valid():
        try:
            _add(campaign, face.put_on(form.unit), member)
        except Refusal as refusal:
            form.add_error(None, as_text(refusal.reason))
        else:
            return redirect("campaign-play" if member else "campaign", campaign.uid)
    context = {"form": form, "face": face, "title": as_text(title), "campaign": campaign, "member": member}
    return render(request, "campaigns/unit.html", context, status=400 if form.is_bound else 200)


def _add(campaign: Campaign, unit: ListedUnit, member: Member | None) -> None:
    if member:
        roster.require_no_hero(member)
    roster.add(campaign, unit, member)


def _of_their_side(member: Member) -> list[RosterUnit]:
    return [each for each in roster.as_it_stands(member.campaign) if each.side == member.side]


def _entry(entries: list[RosterUnit], unit_id: str) -> RosterUnit:
    for entry in entries:
        if entry.uid == unit_id:
            return entry
    raise Http404
