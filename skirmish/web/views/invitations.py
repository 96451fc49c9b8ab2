"""Handing out links, and taking them back."""

from dataclasses import dataclass

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles import seats as seating
from skirmish.battles.models import Seat
from skirmish.rules.actor import SPECTATORS
from skirmish.web.access.grants import grant_seat
from skirmish.web.access.links import ADDRESS, invitation_paths, lan_address, lan_addresses, shareable
from skirmish.web.access.requests import BattleAccess, grants_of, open_as_gm, open_battle


@dataclass(frozen=True)
class Invitation:
    """A link that lets someone in with a viewpoint."""

    viewpoint: str
    url: str

    @property
    def qr_code(self) -> SafeString:
        return mark_safe(segno.make(self.url, error="l").svg_inline(omitsize=True, border=3, svgclass="qr"))


@require_safe
def show_invitations(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The Invite dialog. The GM gets every link, and a player their own personal one."""
    access = open_battle(request, battle_id)
    if access.actor.seat:
        url = next(url for seat, url in _personal_links(request, access) if seat.uid == access.actor.seat)
        return render(
            request, "table/invitations/personal_link.html", {**access.about, "invitation": Invitation("", url)}
        )

    access.require_gm()
    links = {each: Invitation(each, shareable(request, path)) for each, path in invitation_paths(access.battle).items()}
    context = {
        **access.about,
        "sides": [(side, links[side.id]) for side in access.perspective.sides.values()],
        "seats": _personal_links(request, access),
        "spectators": links[SPECTATORS],
        "addresses": list(lan_addresses()),
        "address": lan_address(request),
        "is_loopback": not (settings.PUBLIC_URL or settings.LAN_URLS)
        and request.get_host().startswith(("127.", "localhost", "[::1]")),
    }
    response = render(request, "table/invitations/dialog.html", context)
    if ADDRESS in request.GET:
        response.set_cookie(ADDRESS, lan_address(request), max_age=settings.SESSION_COOKIE_AGE, samesite="Lax")
    return response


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
        grant_seat(
            response, access.battle, grants_of(request), seating.replace_personal_link(access.battle, access.actor.seat)
        )
    else:
        access.require_gm()
        seating.replace_link(access.battle, _named(request, "viewpoint"))
    return response


@require_POST
def remove_seat(request: HttpRequest, battle_id: str) -> HttpResponse:
    access = open_as_gm(request, battle_id)
    seating.remove_seat(access.battle, _named(request, "seat"), with_link="with_link" in request.POST)
    return _back(access)


def _personal_links(request: HttpRequest, access: BattleAccess) -> list[tuple[Seat, str]]:
    seats = access.checker.seats
    return [(seat, shareable(request, reverse("seat", args=[access.battle.uid, seat.token]))) for seat in seats]


def _named(request: HttpRequest, field: str) -> str:
    return request.POST.get(field, "").replace("\0", "")


def _back(access: BattleAccess) -> HttpResponse:
    return redirect(reverse("invitations", args=[access.battle.uid], query={"as": access.viewer.name}))
