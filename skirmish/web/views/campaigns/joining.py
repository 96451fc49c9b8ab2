"""The links that lead into a campaign, and from one of its battles to the one that the group is in."""

import re

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_safe

from skirmish.battles.cache import load
from skirmish.battles.models import Battle
from skirmish.campaigns import members, seat_requests
from skirmish.campaigns.collection import chapter_of
from skirmish.campaigns.models import Campaign, Member
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _
from skirmish.web.access.campaigns import (
    SEAT_REQUEST_COOKIE,
    as_member,
    grant_membership,
    member_of,
    remember,
    to_the_table,
    to_the_view,
)
from skirmish.web.access.grants import unsigned
from skirmish.web.access.requests import NO_PLACE, access_checker_of, find_battle, grants_of, open_battle
from skirmish.web.forms.battles import SeatForm
from skirmish.web.rendering.wording import as_text

# In the query of the players' link: the browser has been found to hold no seat, or is to be asked anyway.
ASK = "ask"
PERSONAL_LINK = re.compile(r"/seat/([\w-]+)", re.ASCII)


@require_http_methods(["GET", "HEAD", "POST"])
@ensure_csrf_cookie
def join(request: HttpRequest, campaign_id: str, token: str) -> HttpResponse:
    """The players' link. A member goes straight on, even by one that has been replaced."""
    campaign = get_object_or_404(Campaign, uid=campaign_id)
    member, is_asking = member_of(request, campaign), request.method == "POST" or ASK in request.GET
    if member and not is_asking:
        return to_the_table(request, member)
    _require_link(campaign, token)
    if not is_asking and (first := campaign.listed_chapters().filter(joined_here=True).first()):
        return redirect("recognise", first.battle.uid, token)
    form, fault = SeatForm(request.POST if "name" in request.POST else None), ""
    try:
        if form.is_valid():
            joined = members.join(campaign, form.cleaned_data["name"])
            return grant_membership(redirect("campaign-hero", campaign_id), joined)
        if request.method == "POST" and not form.is_bound:
            return _come_back(request, campaign, token)
    except Refusal as refusal:
        fault = as_text(refusal.reason)
    context = {"campaign": campaign, "form": form, "member": member, "fault": fault, "link": request.POST.get("link")}
    return render(request, "campaigns/join.html", context, status=400 if request.method == "POST" else 200)


def _come_back(request: HttpRequest, campaign: Campaign, token: str) -> HttpResponse:
    """By a personal link, which may have an earlier address in it, or else by asking the GM."""
    if "link" in request.POST:
        found = PERSONAL_LINK.search(request.POST["link"])
        held = campaign.members.filter(token=found[1]) | campaign.members.filter(seats__token=found[1]) if found else ()
        for member in held:
            return grant_membership(redirect("campaign-play", campaign.uid), member)
        raise Refusal("unknown-link", _("That is no personal link of this campaign's, or it has been replaced."))
    asked = seat_requests.ask(get_object_or_404(campaign.members, uid=one_line(request.POST.get("member", ""))))
    return remember(redirect("campaign-asked", campaign.uid, token), campaign, SEAT_REQUEST_COOKIE, asked.token)


@require_safe
def await_approval(request: HttpRequest, campaign_id: str, token: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, uid=campaign_id)
    asked = seat_requests.unexpired(campaign).filter(token=unsigned(request.COOKIES, SEAT_REQUEST_COOKIE)).first()
    if asked and asked.is_approved:
        return grant_membership(redirect("campaign-play", campaign_id), asked.member)
    if asked:
        return render(request, "campaigns/asked.html", {"campaign": campaign, "asked": asked})
    return redirect(reverse("campaign-join", args=[campaign_id, token], query={ASK: "again"}))


@require_safe
def recognise(request: HttpRequest, battle_id: str, token: str) -> HttpResponse:
    """A detour from the players' link, since a browser shows its seats in a battle only to that battle's routes."""
    if not (chapter := chapter_of(battle := find_battle(battle_id))):
        raise Http404
    _require_link(campaign := chapter.campaign, token)
    for member in _members_held(request, battle):
        return grant_membership(redirect("campaign-play", campaign.uid), member)
    return redirect(reverse("campaign-join", args=[campaign.uid, token], query={ASK: ""}))


@require_http_methods(["GET", "HEAD", "POST"])
@ensure_csrf_cookie
def return_to_seat(request: HttpRequest, campaign_id: str, token: str) -> HttpResponse:
    member = get_object_or_404(Member, campaign__uid=campaign_id, token=token)
    if request.method == "POST":
        return grant_membership(redirect("campaign-play", campaign_id), member)
    return render(request, "pages/return.html", {"title": member.campaign.name, "name": member.name})


@require_safe
def play(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return to_the_table(request, as_member(request, campaign_id))


@require_safe
def watch(request: HttpRequest, campaign_id: str, token: str) -> HttpResponse:
    return to_the_view(request, get_object_or_404(Campaign, uid=campaign_id, tv_token=token), "#tv")


@require_safe
def follow_group(request: HttpRequest, battle_id: str) -> HttpResponse:
    """Leads whoever is at this table to the one that the group is at, as the same viewer."""
    access = open_battle(request, battle_id)
    actor, chapter = access.actor, chapter_of(access.battle)
    if chapter and (member := members.member_in(actor.seat)):
        if request.GET.get("to") == "hero":
            return grant_membership(redirect("campaign-hero", chapter.campaign.uid), member)
        return to_the_table(request, member, _members_held(request, access.battle))
    if chapter and actor.role == "spectator":
        return to_the_view(request, chapter.campaign)
    if chapter and access.viewer.is_owner and (current := chapter.campaign.current_chapter()):
        viewer = access.viewer.name if actor.is_gm else current.party_side
        return redirect(reverse("table", args=[current.battle.uid], query={"as": viewer}))
    raise PermissionDenied(NO_PLACE)


def _members_held(request: HttpRequest, battle: Battle) -> list[Member]:
    by_seat, held = members.members_by_seat(battle), access_checker_of(battle, load(battle)).held_seats
    return [by_seat[seat.uid] for seat in held(grants_of(request)) if seat.uid in by_seat]


def _require_link(campaign: Campaign, token: str) -> None:
    if not constant_time_compare(token, campaign.players_token):
        raise Http404
