"""One model for each kind of record in `rules`, with the same name and fields.

Rows name each other by `uid`, as records do, so that history can remove and restore them in any order.
"""

from typing import ClassVar

from django.db import models

from skirmish.battles.models.battle import ID_LENGTH, MOVE_LIMIT_VALIDATORS, Battle
from skirmish.rules.limits import NAME_LENGTH


class Row(models.Model):
    """`changed_in` is the revision that last wrote it."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="+", db_index=False)
    uid = models.CharField(max_length=ID_LENGTH)
    changed_in = models.PositiveIntegerField()

    class Meta:
        abstract = True
        constraints: ClassVar = [models.UniqueConstraint(fields=("battle", "uid"), name="%(class)s_uid")]

    def __str__(self) -> str:
        return self.uid


# The forces


class Side(Row):
    name = models.CharField(max_length=NAME_LENGTH)
    rank = models.PositiveSmallIntegerField()
    run_by_players = models.BooleanField()
    real_dice_seats = models.JSONField(blank=True)


class Unit(Row):
    name = models.CharField(max_length=NAME_LENGTH)
    side = models.CharField(max_length=ID_LENGTH)
    col = models.IntegerField()
    row = models.IntegerField()
    level = models.PositiveSmallIntegerField()
    spent_m = models.FloatField()
    move_limit_m = models.FloatField(null=True, blank=True, validators=MOVE_LIMIT_VALIDATORS)
    hidden = models.BooleanField()
    seat = models.CharField(max_length=NAME_LENGTH, blank=True)
    carrier = models.CharField(max_length=ID_LENGTH, blank=True)
    fate = models.CharField(max_length=20, blank=True)
    sheet = models.JSONField()


# The plan


class Shape(Row):
    points = models.JSONField()

    class Meta(Row.Meta):
        abstract = True


class Building(Shape):
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    roof_height_m = models.FloatField()
    roofed = models.BooleanField()


class Wall(Shape):
    height_m = models.FloatField()


class Opening(Row):
    host = models.CharField(max_length=ID_LENGTH)
    edge = models.PositiveIntegerField()
    along = models.FloatField()
    width_m = models.FloatField()
    kind = models.CharField(max_length=10)
    state = models.CharField(max_length=10)
    bar_side = models.SmallIntegerField()


class Terrain(Shape):
    kind = models.CharField(max_length=20)


class Ladder(Shape):
    building = models.CharField(max_length=ID_LENGTH)


class Prop(Shape):
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    blocks = models.BooleanField()


class Label(Shape):
    text = models.TextField()
    secret = models.BooleanField()


class Zone(Shape):
    side = models.CharField(max_length=ID_LENGTH)


# The course of play


class Turn(Row):
    phase = models.CharField(max_length=20)
    round = models.PositiveIntegerField()
    number = models.PositiveIntegerField()
    acting = models.JSONField(blank=True)


class Agenda(Row):
    data = models.JSONField(blank=True)


class Knowledge(Row):
    in_sight = models.JSONField(blank=True)
    markers = models.JSONField(blank=True)
    doors = models.JSONField(blank=True)


class LastMove(Row):
    side = models.CharField(max_length=ID_LENGTH)
    seat = models.CharField(max_length=ID_LENGTH, blank=True)
    before = models.JSONField()
    after = models.JSONField()
    spoiled_by = models.CharField(max_length=20, blank=True)


class Question(Row):
    query = models.JSONField()
    procedure = models.CharField(max_length=40)
    arguments = models.JSONField()
    participants = models.JSONField(blank=True)
    replies = models.JSONField(blank=True)
    told = models.PositiveIntegerField()


ROW_MODELS: dict[str, type[Row]] = {
    model.__name__.lower(): model
    for model in (
        *(Side, Unit),
        *(Building, Wall, Opening, Terrain, Ladder, Prop, Label, Zone),
        *(Turn, Agenda, Knowledge, LastMove, Question),
    )
}
