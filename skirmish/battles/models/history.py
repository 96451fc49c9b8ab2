"""History: an entry for each command, and its lines in the log."""

from typing import ClassVar

from django.db import models

from skirmish.battles.models.battle import Battle
from skirmish.rules.limits import ID_LENGTH, NAME_LENGTH

KEY_LENGTH = 128


class Entry(models.Model):
    """One command and the records it changed, in the form that `formats.records` gives at `version`."""

    class Kind(models.TextChoices):
        SET_UP = "set-up"
        COMMAND = "command"
        IDLE = "idle"  # A command that changed nothing, so there is nothing to undo.
        UNDO = "undo"
        REDO = "redo"

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="entries", db_index=False)
    revision = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    # The round after it, which is 0 before the start.
    round = models.PositiveIntegerField()
    made_at = models.DateTimeField(auto_now_add=True)
    # A seat's id, or the GM's viewpoint.
    sender = models.CharField(max_length=ID_LENGTH)
    sender_name = models.CharField(max_length=NAME_LENGTH, blank=True)
    key = models.CharField(max_length=KEY_LENGTH)
    command = models.JSONField()
    version = models.PositiveSmallIntegerField()
    changes = models.JSONField()
    notice = models.JSONField(null=True, blank=True)
    # The revision that an undo or redo acts on, or that a rewind goes back to.
    target = models.PositiveIntegerField(null=True, blank=True)
    undone_in = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "entries"
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("battle", "revision"), name="entry_revision"),
            models.UniqueConstraint(fields=("battle", "sender", "key"), name="entry_key"),
        ]
        indexes: ClassVar = [
            models.Index(fields=("battle", "revision"), condition=models.Q(target__isnull=False), name="retracings")
        ]

    def __str__(self) -> str:
        return f"{self.revision}: {self.command.get('command', self.kind)}"


class LogLine(models.Model):
    """An entry's event as one viewpoint was told it. `number` counts that viewpoint's lines within the entry."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="+", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="lines")
    viewpoint = models.CharField(max_length=ID_LENGTH)
    number = models.PositiveIntegerField()
    event = models.JSONField()

    class Meta:
        indexes: ClassVar = [models.Index(fields=("battle", "viewpoint", "-id"), name="log_by_viewpoint")]

    def __str__(self) -> str:
        return f"{self.viewpoint}: {self.event['kind']}"
