"""The addresses that are handed out."""

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse

from skirmish.battles.accounts import issue_token
from skirmish.battles.models import Battle
from skirmish.rules.actor import SPECTATORS


def invitation_paths(battle: Battle) -> dict[str, str]:
    """By viewpoint."""
    return {
        link.viewpoint: reverse("watch" if link.viewpoint == SPECTATORS else "join", args=[battle.uid, link.token])
        for link in battle.links.all()
    }


def sign_in_path(user: User) -> str:
    return reverse("sign-in-link", args=[issue_token(user)])


def shareable(request: HttpRequest, path: str) -> str:
    """An address that works from other devices, though the GM's own browser may be on loopback."""
    base = settings.PUBLIC_URL or settings.LAN_URL
    return f"{base}{path}" if base else request.build_absolute_uri(path)
