"""The model of a unit in a library."""

from typing import ClassVar

from django.conf import settings
from django.db import models

from skirmish.rules.limits import FILE_NAME_LENGTH, ID_LENGTH, NAME_LENGTH


class LibraryUnit(models.Model):
    """One of a GM's own units. Its sheet is in the form that `formats.records` gives at `version`."""

    uid = models.CharField(max_length=ID_LENGTH, unique=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="library")
    ruleset = models.CharField(max_length=20)
    name = models.CharField(max_length=NAME_LENGTH)
    version = models.PositiveSmallIntegerField()
    sheet = models.JSONField()
    portrait = models.CharField(max_length=FILE_NAME_LENGTH, blank=True, default="")
    emblem = models.CharField(max_length=ID_LENGTH, blank=True, default="")
    size = models.PositiveSmallIntegerField(default=1)
    deleted_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        db_table = "battles_libraryunit"
        constraints: ClassVar = [
            models.UniqueConstraint(
                fields=("owner", "ruleset", "name"), condition=models.Q(deleted_at=None), name="library_name"
            )
        ]

    def __str__(self) -> str:
        return self.name
