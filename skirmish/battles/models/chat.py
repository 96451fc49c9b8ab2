"""The chat."""

from typing import ClassVar

from django.db import models

from skirmish.battles.models.battle import Battle
from skirmish.battles.models.history import KEY_LENGTH
from skirmish.rules.limits import ID_LENGTH, NAME_LENGTH


class Message(models.Model):
    """A line of chat. It is outside history: `revision` only places it among the log's lines."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="messages", db_index=False)
    uid = models.CharField(max_length=ID_LENGTH)
    revision = models.PositiveIntegerField()
    sender = models.CharField(max_length=ID_LENGTH)
    sender_name = models.CharField(max_length=NAME_LENGTH, blank=True)
    sender_side = models.CharField(max_length=ID_LENGTH, blank=True)
    key = models.CharField(max_length=KEY_LENGTH)
    # A side's id, a seat's or the GM's viewpoint. Blank is everyone.
    to = models.CharField(max_length=ID_LENGTH, blank=True)
    # The name of the player that it is whispered to, and otherwise blank.
    to_name = models.CharField(max_length=NAME_LENGTH, blank=True, default="")
    text = models.TextField(blank=True)
    roll = models.JSONField(null=True, blank=True)

    class Meta:
        constraints: ClassVar = [models.UniqueConstraint(fields=("battle", "sender", "key"), name="message_key")]
        indexes: ClassVar = [models.Index(fields=("battle", "-id"), name="messages_newest_first")]

    def __str__(self) -> str:
        return f"{self.sender_name or self.sender}: {self.text}"
