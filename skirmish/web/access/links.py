"""The addresses that are handed out."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from skirmish.accounts.sign_in import issue_token
from skirmish.battles.models import Battle
from skirmish.campaigns.models import Campaign, Member
from skirmish.rules.actor import SPECTATORS
from skirmish.server.tunnel import QUICK_ADDRESS

# The query field in which the GM chooses among the LAN addresses, and the cookie that remembers it.
ADDRESS = "address"


@dataclass(frozen=True)
class Invitation:
    """A link that lets someone in with a viewpoint."""

    viewpoint: str
    url: str

    @property
    def qr_code(self) -> SafeString:
        return mark_safe(segno.make(self.url, error="l").svg_inline(omitsize=True, border=3, svgclass="qr"))


def invitation_paths(battle: Battle) -> dict[str, str]:
    """The path of each invitation, by viewpoint."""
    return {
        link.viewpoint: reverse("watch" if link.viewpoint == SPECTATORS else "join", args=[battle.uid, link.token])
        for link in battle.links.all()
    }


def campaign_paths(campaign: Campaign) -> dict[str, str]:
    return {
        "players": reverse("campaign-join", args=[campaign.uid, campaign.players_token]),
        "tv": reverse("campaign-watch", args=[campaign.uid, campaign.tv_token]),
    }


def personal_path(member: Member) -> str:
    return reverse("campaign-seat", args=[member.campaign.uid, member.token])


def sign_in_path(user: User) -> str:
    return reverse("sign-in-link", args=[issue_token(user)])


def lan_addresses() -> dict[str, str]:
    """The origins that a GM may choose among, likeliest first, by their host and port."""
    origins = () if settings.IS_SHARED_HOST else filter(None, (settings.PUBLIC_URL, *settings.LAN_URLS))
    return {urlsplit(origin).netloc: origin for origin in origins}


def lan_address(request: HttpRequest) -> str:
    """The address for links: the one chosen, the public one, this browser's, or else the likeliest. Blank if none."""
    addresses, public = lan_addresses(), urlsplit(settings.PUBLIC_URL).netloc
    wanted = (request.GET.get(ADDRESS, ""), request.COOKIES.get(ADDRESS, ""), public, request.get_host(), *addresses)
    return next((each for each in wanted if each in addresses), "")


def shareable(request: HttpRequest, path: str) -> str:
    """An address that works from other devices, though the GM's own browser may be on loopback."""
    base = lan_addresses().get(lan_address(request), settings.PUBLIC_URL)
    return f"{base}{path}" if base else request.build_absolute_uri(path)


def invite_dialog(request: HttpRequest, template: str, context: dict[str, object]) -> HttpResponse:
    """Renders links, with what `addresses.html` says of where they work. It remembers an address that is chosen."""
    about_addresses = {
        "addresses": list(lan_addresses()),
        "address": lan_address(request),
        "is_quick_tunnel": bool(QUICK_ADDRESS.fullmatch(settings.PUBLIC_URL)),
        "is_loopback": not (settings.PUBLIC_URL or settings.LAN_URLS)
        and request.get_host().startswith(("127.", "localhost", "[::1]")),
    }
    response = render(request, template, about_addresses | context)
    if ADDRESS in request.GET:
        response.set_cookie(ADDRESS, lan_address(request), max_age=settings.SESSION_COOKIE_AGE, samesite="Lax")
    return response
