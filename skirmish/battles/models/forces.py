"""Sides, and their units with their placement."""

from typing import ClassVar

from django.db import models

from skirmish.battles.models.battle import Row
from skirmish.battles.models.columns import choices_of, movement_limit_check, reference_check, within
from skirmish.rules import limits
from skirmish.rules.records import forces as records


class Side(Row):
    name = models.CharField(max_length=limits.NAME_LENGTH)
    rank = models.PositiveSmallIntegerField(default=records.Side.rank, validators=within(limits.SIDE_RANK))
    run_by_players = models.BooleanField(default=records.Side.run_by_players)
    real_dice_seats = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return self.name


class Unit(Row):
    """One token. Its `seat` is no foreign key, because seats are outside history and undo cannot bring one back."""

    name = models.CharField(max_length=limits.NAME_LENGTH)
    side = models.ForeignKey(Side, models.CASCADE, null=True)
    col = models.IntegerField(validators=within(limits.CELL_INDEX))
    row = models.IntegerField(validators=within(limits.CELL_INDEX))
    level = models.SmallIntegerField(default=records.Unit.level, validators=within(limits.LEVEL))
    size = models.PositiveSmallIntegerField(default=records.Unit.size, validators=within(limits.UNIT_SIZE))
    spent_m = models.FloatField(default=records.Unit.spent_m, validators=within(limits.SPENT_M))
    odd_diagonal = models.BooleanField(default=records.Unit.odd_diagonal)
    dashed = models.BooleanField(default=records.Unit.dashed)
    move_limit_m = models.FloatField(null=True, blank=True, validators=within(limits.MOVE_M))
    light_m = models.FloatField(default=records.Unit.light_m, validators=within(limits.LIGHT_M))
    light_lit = models.BooleanField(default=records.Unit.light_lit)
    dark_sight_m = models.FloatField(default=records.Unit.dark_sight_m, validators=within(limits.LIGHT_M))
    hidden = models.BooleanField(default=records.Unit.hidden)
    seat = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    carrier = models.ForeignKey("self", models.SET_NULL, related_name="carried", null=True, blank=True)
    fate = models.CharField(max_length=20, choices=choices_of(records.Fate), blank=True)
    sheet = models.JSONField(default=dict, blank=True)
    portrait = models.CharField(max_length=limits.FILE_NAME_LENGTH, blank=True, default="")
    emblem = models.CharField(max_length=limits.ID_LENGTH, blank=True, default="")

    class Meta(Row.Meta):
        constraints: ClassVar = [
            *Row.Meta.constraints,
            movement_limit_check("move_limit_m", "unit_limit_in_range"),
            reference_check("unit_has_side", "side"),
        ]

    def __str__(self) -> str:
        return self.name
