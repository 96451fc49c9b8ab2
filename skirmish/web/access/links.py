"""The addresses that are handed out."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse

from skirmish.accounts.sign_in import issue_token
from skirmish.battles.models import Battle
from skirmish.rules.actor import SPECTATORS

# The query field in which the GM chooses among the LAN addresses, and the cookie that remembers it.
ADDRESS = "address"


def invitation_paths(battle: Battle) -> dict[str, str]:
    """The path of each invitation, by viewpoint."""
    return {
        link.viewpoint: reverse("watch" if link.viewpoint == SPECTATORS else "join", args=[battle.uid, link.token])
        for link in battle.links.all()
    }


def sign_in_path(user: User) -> str:
    return reverse("sign-in-link", args=[issue_token(user)])


def lan_addresses() -> dict[str, str]:
    """The origins that a GM may choose among, likeliest first, by their host and port."""
    return {} if settings.PUBLIC_URL else {urlsplit(origin).netloc: origin for origin in settings.LAN_URLS}


def lan_address(request: HttpRequest) -> str:
    """The LAN address for links: the one chosen, or else this browser's, or else the likeliest. Blank if none."""
    addresses = lan_addresses()
    wanted = (request.GET.get(ADDRESS, ""), request.COOKIES.get(ADDRESS, ""), request.get_host(), *addresses)
    return next((each for each in wanted if each in addresses), "")


def shareable(request: HttpRequest, path: str) -> str:
    """An address that works from other devices, though the GM's own browser may be on loopback."""
    base = settings.PUBLIC_URL or lan_addresses().get(lan_address(request))
    return f"{base}{path}" if base else request.build_absolute_uri(path)
