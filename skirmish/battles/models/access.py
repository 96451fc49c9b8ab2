"""Ways in. These are outside history, revision and undo."""

import secrets
from typing import ClassVar

from django.conf import settings
from django.db import models

from skirmish.battles.models.battle import ID_LENGTH, Battle
from skirmish.rules.limits import NAME_LENGTH


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Link(models.Model):
    """The invitation to one viewpoint: a side's, or the spectators'."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="links", db_index=False)
    viewpoint = models.CharField(max_length=ID_LENGTH)
    token = models.CharField(max_length=64, unique=True, default=new_token)

    class Meta:
        constraints: ClassVar = [models.UniqueConstraint(fields=("battle", "viewpoint"), name="link_viewpoint")]

    def __str__(self) -> str:
        return self.viewpoint


class Seat(models.Model):
    """A player. Whoever holds the token holds the seat."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="seats")
    uid = models.CharField(max_length=ID_LENGTH, unique=True)
    side = models.CharField(max_length=ID_LENGTH)
    name = models.CharField(max_length=NAME_LENGTH)
    token = models.CharField(max_length=64, unique=True, default=new_token)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name


class SignInToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"until {self.expires_at}"
