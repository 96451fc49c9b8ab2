"""Who a browser is in a campaign, and the way from there to the table that the group is at."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from skirmish.accounts.sign_in import digest
from skirmish.battles.models import Seat
from skirmish.campaigns.models import Campaign, Member
from skirmish.rules.actor import SPECTATORS
from skirmish.web.access.grants import Grants, grant_seat, set_signed, unsigned
from skirmish.web.access.links import invitation_paths
from skirmish.web.access.requests import NO_PLACE, signed_in

MEMBER_COOKIE = "member"
SEAT_REQUEST_COOKIE = "seat-request"


def own_campaign(request: HttpRequest, campaign_id: str) -> Campaign:
    return get_object_or_404(signed_in(request).campaigns, uid=campaign_id)


def member_of(request: HttpRequest, campaign: Campaign) -> Member | None:
    held = unsigned(request.COOKIES, MEMBER_COOKIE)
    return next((each for each in campaign.members.all() if digest(each.token) == held), None) if held else None


def as_member(request: HttpRequest, campaign_id: str) -> Member:
    if member := member_of(request, get_object_or_404(Campaign, uid=campaign_id)):
        return member
    raise PermissionDenied(NO_PLACE)


def remember(response: HttpResponse, campaign: Campaign, cookie: str, value: str) -> HttpResponse:
    set_signed(response, cookie, value, reverse("campaign", args=[campaign.uid]))
    return response


def grant_membership(response: HttpResponse, member: Member) -> HttpResponse:
    return remember(response, member.campaign, MEMBER_COOKIE, digest(member.token))


def to_the_table(request: HttpRequest, member: Member, with_them: Iterable[Member] = ()) -> HttpResponse:
    """Seats a member where the group is, or has them wait. Those `with_them` share the browser."""
    chapter = member.campaign.current_chapter()
    if not (chapter and (seat := member.seats.filter(battle=chapter.battle).first())):
        context = {"campaign": member.campaign, "member": member}
        return grant_membership(render(request, "campaigns/waiting.html", context), member)
    others = Seat.objects.filter(battle=chapter.battle, members__in=with_them)
    response = redirect(reverse("table", args=[chapter.battle.uid], query={"as": seat.uid}))
    grant_seat(response, chapter.battle, Grants(seats=tuple(digest(each.token) for each in others)), seat.token)
    return grant_membership(response, member)


def to_the_view(request: HttpRequest, campaign: Campaign, fragment: str = "") -> HttpResponse:
    """The same for a spectator."""
    if chapter := campaign.current_chapter():
        return redirect(invitation_paths(chapter.battle)[SPECTATORS] + fragment)
    return render(request, "campaigns/waiting.html", {"campaign": campaign})
