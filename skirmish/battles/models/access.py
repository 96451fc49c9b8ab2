"""Links and seats: the ways into a battle. They are outside history, revision and undo."""

from typing import ClassVar

from django.db import models

from skirmish.accounts.tokens import new_token as new_token  # The first migration imports it from here.
from skirmish.battles.models.battle import Battle
from skirmish.rules.limits import ID_LENGTH, NAME_LENGTH


class Link(models.Model):
    """The invitation to one viewpoint: a side's, or the spectators'."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="links", db_index=False)
    viewpoint = models.CharField(max_length=ID_LENGTH)
    token = models.CharField(max_length=64, unique=True, default=new_token)

    class Meta:
        constraints: ClassVar = [models.UniqueConstraint(fields=("battle", "viewpoint"), name="link_viewpoint")]

    def __str__(self) -> str:
        return f"Link for {self.viewpoint}"


class Seat(models.Model):
    """A player. Whoever holds the token holds the seat.

    `side` is a side's `uid` and no foreign key: a seat outlives its side, and works again if the removal is undone.
    """

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="seats")
    uid = models.CharField(max_length=ID_LENGTH, unique=True)
    side = models.CharField(max_length=ID_LENGTH)
    name = models.CharField(max_length=NAME_LENGTH)
    token = models.CharField(max_length=64, unique=True, default=new_token)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name
