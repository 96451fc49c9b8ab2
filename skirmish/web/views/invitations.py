"""Handing out a battle's links, and taking them back. In a campaign, each of these acts on all its battles."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles import seats as seating
from skirmish.battles.models import Seat
from skirmish.campaigns import members
from skirmish.campaigns.collection import chapter_of
from skirmish.rules.actor import SPECTATORS
from skirmish.web.access.campaigns import grant_membership
from skirmish.web.access.grants import grant_seat
from skirmish.web.access.links import Invitation, invitation_paths, invite_dialog, personal_path, shareable
from skirmish.web.access.requests import BattleAccess, grants_of, open_as_gm, open_battle
from skirmish.web.views.campaigns.invitations import invitations_to


@require_safe
def show_invitations(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The Invite dialog. The GM gets every link, and a player their own personal one."""
    access = open_battle(request, battle_id)
    if access.actor.seat:
        url = next(url for seat, url in _personal_links(request, access) if seat.uid == access.actor.seat)
        if member := members.member_in(access.actor.seat):
            url = shareable(request, personal_path(member))
        return render(
            request, "table/invitations/personal_link.html", {**access.about, "invitation": Invitation("", url)}
        )

    access.require_gm()
    if chapter := chapter_of(access.battle):
        return invitations_to(request, chapter.campaign)
    links = {each: Invitation(each, shareable(request, path)) for each, path in invitation_paths(access.battle).items()}
    context = {
        **access.about,
        "sides": [(side, links[side.id]) for side in access.perspective.sides.values()],
        "seats": _personal_links(request, access),
        "spectators": links[SPECTATORS],
        "spectators_lack_ground": access.perspective.spectators_lack_ground,
    }
    return invite_dialog(request, "table/invitations/dialog.html", context)


@require_safe
def show_seats(request: HttpRequest, battle_id: str) -> HttpResponse:
    """Swaps that bring the open dialog's lists of players up to date."""
    access = open_as_gm(request, battle_id)
    context = {**access.about, "sides": access.perspective.sides.values(), "seats": _personal_links(request, access)}
    return render(request, "table/invitations/seat_swaps.html", context)


@require_POST
def replace_link(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_battle(request, battle_id)
    response = _back(access)
    if access.actor.seat:
        if member := members.member_in(access.actor.seat):
            members.replace_personal_link(member)
            grant_membership(response, member)
        token = seating.replace_personal_link(access.battle, access.actor.seat)
        grant_seat(response, access.battle, grants_of(request), token)
        return response
    access.require_gm()
    viewpoint = _named(request, "viewpoint")
    if chapter := chapter_of(access.battle):
        (members.replace_tv_link if viewpoint == SPECTATORS else members.replace_players_link)(chapter.campaign)
    else:
        seating.replace_link(access.battle, viewpoint)
    return response


@require_POST
def remove_seat(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_as_gm(request, battle_id)
    seat_id, with_link = _named(request, "seat"), "with_link" in request.POST
    if member := members.members_by_seat(access.battle).get(seat_id):
        members.remove(member, with_link=with_link)
    else:
        seating.remove_seat(access.battle, seat_id, with_link=with_link)
    return _back(access)


def _personal_links(request: HttpRequest, access: BattleAccess) -> list[tuple[Seat, str]]:
    seats = access.checker.seats
    return [(seat, shareable(request, reverse("seat", args=[access.battle.uid, seat.token]))) for seat in seats]


def _named(request: HttpRequest, field: str) -> str:
    return request.POST.get(field, "").replace("\0", "")


def _back(access: BattleAccess) -> HttpResponse:
    return redirect(reverse("invitations", args=[access.battle.uid], query={"as": access.viewer.name}))
