"""Handing out links, and taking them back."""

from dataclasses import dataclass

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_POST, require_safe

from skirmish.battles import seating
from skirmish.rules.actor import SPECTATORS
from skirmish.web.grants import grant_seat
from skirmish.web.links import invitation_paths, shareable
from skirmish.web.visits import Visit, grants_of, visit_as_gm, visit_battle


@dataclass(frozen=True)
class Invitation:
    viewpoint: str
    url: str

    @property
    def qr_code(self) -> SafeString:
        return mark_safe(segno.make(self.url, error="l").svg_inline(omitsize=True, border=3, svgclass="qr"))


@require_safe
def show_invitations(request: HttpRequest, battle_id: str) -> HttpResponse:
    """The GM gets every link, and a player their own personal one."""
    visit = visit_battle(request, battle_id)
    personal = {
        seat: shareable(request, reverse("seat", args=[battle_id, seat.token])) for seat in visit.doorkeeper.seats
    }
    context: dict[str, object] = {"battle_id": battle_id, "viewer": visit.viewer}
    if visit.actor.seat:
        url = next(url for seat, url in personal.items() if seat.uid == visit.actor.seat)
        return render(request, "table/personal_link.html", context | {"invitation": Invitation("", url)})

    visit.require_gm()
    links = {each: Invitation(each, shareable(request, path)) for each, path in invitation_paths(visit.battle).items()}
    context |= {
        "sides": [
            (side, links[side.id], [(seat, url) for seat, url in personal.items() if seat.side == side.id])
            for side in visit.perspective.sides.values()
        ],
        "spectators": links[SPECTATORS],
        "is_loopback": not (settings.PUBLIC_URL or settings.LAN_URL)
        and request.get_host().startswith(("127.", "localhost", "[::1]")),
    }
    return render(request, "table/invitations.html", context)


@require_POST
def replace_link(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_battle(request, battle_id)
    response = _back(visit)
    if visit.actor.seat:
        grant_seat(
            response, visit.battle, grants_of(request), seating.replace_personal_link(visit.battle, visit.actor.seat)
        )
    else:
        visit.require_gm()
        seating.replace_link(visit.battle, _named(request, "viewpoint"))
    return response


@require_POST
def remove_seat(request: HttpRequest, battle_id: str) -> HttpResponse:
    visit = visit_as_gm(request, battle_id)
    seating.remove_seat(visit.battle, _named(request, "seat"))
    return _back(visit)


def _named(request: HttpRequest, field: str) -> str:
    return request.POST.get(field, "").replace("\0", "")


def _back(visit: Visit) -> HttpResponse:
    return redirect(reverse("invitations", args=[visit.battle.uid], query={"as": visit.viewer.name}))
