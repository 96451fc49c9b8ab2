"""The owner's account, and one-use sign-in links."""

import hashlib
from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import AbstractBaseUser, AnonymousUser, User
from django.contrib.sessions.models import Session
from django.utils import timezone

from skirmish.accounts.models import SignInToken
from skirmish.accounts.tokens import new_token

OWNER_NAME = "owner"
TOKEN_LIFE = timedelta(hours=24)


def owner() -> User:
    """Whoever runs the server: the first account, made with no password if there is none."""
    first = User.objects.order_by("pk").first()
    return first or User.objects.get_or_create(username=OWNER_NAME, defaults={"password": make_password(None)})[0]


def is_owner(user: AbstractBaseUser | AnonymousUser) -> bool:
    return user.is_authenticated and user == owner()


def sign_out_everywhere(user: User) -> None:
    """Ends their sessions and sign-in links. Their open sockets close at the next heartbeat."""
    SignInToken.objects.filter(user=user).delete()
    theirs = [each.pk for each in Session.objects.all() if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue_token(user: User) -> str:
    SignInToken.objects.filter(expires_at__lte=timezone.now()).delete()
    token = new_token()
    SignInToken.objects.create(user=user, digest=digest(token), expires_at=timezone.now() + TOKEN_LIFE)
    return token


def find_token(token: str) -> SignInToken | None:
    return SignInToken.objects.filter(digest=digest(token), expires_at__gt=timezone.now(), user__is_active=True).first()


def use_token(token: str) -> User | None:
    """Spends a token and returns its user. Of two requests with it, only the one that deletes the row signs in."""
    found = find_token(token)
    return found.user if found and SignInToken.objects.filter(pk=found.pk).delete()[0] else None
