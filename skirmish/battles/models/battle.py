from typing import ClassVar

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from skirmish.rules import limits

ID_LENGTH = 32
MOVE_LIMIT_RANGE = (limits.MOVE_M.low, limits.MOVE_M.high)
MOVE_LIMIT_VALIDATORS = [MinValueValidator(limits.MOVE_M.low), MaxValueValidator(limits.MOVE_M.high)]


class Battle(models.Model):
    """A battle, and from `name` on the fields of its settings record."""

    uid = models.CharField(max_length=ID_LENGTH, unique=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="battles")
    revision = models.PositiveIntegerField(default=0)
    # Raised when a backup is restored, after which revisions come round again.
    epoch = models.PositiveBigIntegerField(default=0)
    paused = models.BooleanField(default=False)
    replay_open = models.BooleanField(default=False)
    played_at = models.DateTimeField(auto_now=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    name = models.CharField(max_length=limits.NAME_LENGTH)
    ruleset = models.CharField(max_length=20)
    grid_kind = models.CharField(max_length=10)
    cols = models.PositiveSmallIntegerField()
    rows = models.PositiveSmallIntegerField()
    cell_m = models.FloatField()
    move_limit_m = models.FloatField(validators=MOVE_LIMIT_VALIDATORS)
    round_limit_m = models.FloatField(null=True, blank=True, validators=MOVE_LIMIT_VALIDATORS)
    fog = models.BooleanField()
    sight_range_m = models.FloatField(null=True, blank=True)
    sheets_open = models.BooleanField()
    spectators_see = models.CharField(max_length=ID_LENGTH)
    real_dice = models.BooleanField()
    picture = models.JSONField(null=True, blank=True)
    house_rules = models.JSONField(blank=True)

    class Meta:
        constraints: ClassVar = [
            models.CheckConstraint(condition=models.Q(move_limit_m__range=MOVE_LIMIT_RANGE), name="move_limit_in_range")
        ]

    def __str__(self) -> str:
        return self.name
