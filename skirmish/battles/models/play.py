"""The state of play, which only the rules read."""

from typing import ClassVar

from django.db import models

from skirmish.battles.models.battle import Battle
from skirmish.rules.limits import ID_LENGTH


class PlayRecord(models.Model):
    """A record whose fields are stored as JSON. All kinds share a table, so one statement writes all that change."""

    class Kind(models.TextChoices):
        TURN = "turn"
        TURN_ORDER = "agenda"
        KNOWLEDGE = "knowledge"
        LAST_MOVE = "lastmove"
        EXPLORED = "explored"
        EXPLORATION = "exploration"
        QUESTION = "question"
        AREA = "area"
        ORDERS = "orders"
        AIM = "aim"
        HEARD = "heard"

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="play_records", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    uid = models.CharField(max_length=ID_LENGTH)
    changed_in = models.PositiveIntegerField(default=0)
    data = models.JSONField()

    class Meta:
        constraints: ClassVar = [models.UniqueConstraint(fields=("battle", "kind", "uid"), name="playrecord_uid")]

    def __str__(self) -> str:
        return self.get_kind_display() + ("" if self.uid == self.kind else f" {self.uid}")
