"""The battle's own row, and the base of the rows that hold its other records."""

from typing import Any, ClassVar

from django.conf import settings
from django.db import models

from skirmish.battles.models.columns import choices_of, movement_limit_check, within
from skirmish.rules import limits
from skirmish.rules.records import battle as records


class WholeBattles(models.Manager["Battle"]):
    """The battles that are not drafts."""

    def get_queryset(self) -> models.QuerySet["Battle"]:
        return super().get_queryset().filter(is_draft=False)


class Battle(models.Model):
    """A battle. From `name` on, its fields are those of its settings record. For `invalid_values`, see `Row`."""

    uid = models.CharField(max_length=limits.ID_LENGTH, unique=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="battles")
    revision = models.PositiveIntegerField(default=0)
    # Raised when a backup is restored, after which revisions come round again.
    epoch = models.PositiveBigIntegerField(default=0)
    # Drawn afresh whenever its seats change, so that every process knows when to read them again.
    seating = models.PositiveBigIntegerField(default=0)
    # It is being written or erased, and nobody may see it: see `drafts`.
    is_draft = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    replay_open = models.BooleanField(default=False)
    played_at = models.DateTimeField(auto_now=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    invalid_values = models.JSONField(null=True, blank=True)

    name = models.CharField(max_length=limits.NAME_LENGTH)
    ruleset = models.CharField(max_length=20, default=records.Battle.ruleset)
    grid_kind = models.CharField(max_length=10, choices=choices_of(records.GridKind), default=records.Battle.grid_kind)
    cols = models.PositiveSmallIntegerField(default=records.Battle.cols, validators=within(limits.MAP_SIZE))
    rows = models.PositiveSmallIntegerField(default=records.Battle.rows, validators=within(limits.MAP_SIZE))
    cell_m = models.FloatField(default=records.Battle.cell_m, validators=within(limits.CELL_M))
    length_unit = models.CharField(max_length=2, choices=choices_of(records.LengthUnit), blank=True, default="")
    diagonals = models.CharField(max_length=20, choices=choices_of(records.Diagonals), default=records.Battle.diagonals)
    move_limit_m = models.FloatField(default=records.Battle.move_limit_m, validators=within(limits.MOVE_M))
    round_limit_m = models.FloatField(null=True, blank=True, validators=within(limits.MOVE_M))
    fog = models.BooleanField(default=records.Battle.fog)
    sight_range_m = models.FloatField(null=True, blank=True, validators=within(limits.SIGHT_M))
    light = models.CharField(max_length=10, choices=choices_of(records.Daylight), default=records.Battle.light)
    unexplored = models.BooleanField(default=records.Battle.unexplored)
    interiors_unexplored = models.BooleanField(default=records.Battle.interiors_unexplored)
    sheets_open = models.BooleanField(default=records.Battle.sheets_open)
    spectators_see = models.CharField(max_length=limits.ID_LENGTH, default=records.Battle.spectators_see)
    real_dice = models.BooleanField(default=records.Battle.real_dice)
    skip_downed = models.BooleanField(default=records.Battle.skip_downed)
    noise = models.BooleanField(default=records.Battle.noise)
    ground = models.CharField(max_length=20, choices=choices_of(records.GroundKind), default=records.Battle.ground)
    picture = models.JSONField(null=True, blank=True)
    house_rules = models.JSONField(default=dict, blank=True)

    objects: ClassVar[WholeBattles] = WholeBattles()
    with_drafts: ClassVar[models.Manager["Battle"]] = models.Manager()

    class Meta:
        constraints: ClassVar = [
            movement_limit_check("move_limit_m", "move_limit_in_range"),
            movement_limit_check("round_limit_m", "round_limit_in_range"),
        ]

    def __str__(self) -> str:
        return self.name

    def row_id(self, uid: str) -> str:
        """The primary key of the row that holds one of its records."""
        return f"{self.pk}-{uid}"


class Row(models.Model):
    """A record of a battle's forces or plan, in a table with that record's name and fields.

    `uid` is the record's id, which copies and branches of the battle share. The primary key joins it to the battle's,
    so a foreign key is known without a query, and a row that undo brings back has the key it had before. Foreign keys
    are checked at commit, so rows can be written in any order. `changed_in` is the revision that last wrote the row.

    A script or a ruleset can make a record that names something missing, or has a movement limit out of range. The
    column is then null and the value is kept in `invalid_values`, so that the record reads back as history has it.
    """

    id = models.CharField(primary_key=True, max_length=2 * limits.ID_LENGTH, editable=False)
    battle = models.ForeignKey(Battle, models.CASCADE, db_index=False)
    uid = models.CharField(max_length=limits.ID_LENGTH)
    changed_in = models.PositiveIntegerField(default=0)
    invalid_values = models.JSONField(null=True, blank=True)

    class Meta:
        abstract = True
        default_related_name = "%(class)ss"
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.UniqueConstraint(fields=("battle", "uid"), name="%(class)s_uid")
        ]

    def save(self, **options: Any) -> None:
        self.id = self.battle.row_id(self.uid)
        super().save(**options)
